//! The solutions, each as one file in the folder of what it gets in the package.

use anyhow::Result;

use super::data::CaseTree;
use super::obstacle::{NotBundled, Obstacle};
use super::package::{NewPackage, numbered};
use crate::build::Builder;
use crate::engine::{Judged, Submission};
use crate::files;
use crate::lang::{DEFAULT_MAIN, Family};
use crate::source::Source;
use crate::verdict::{Verdict, is_same_score, text_of_score};
use crate::workflow::bundle::{self, BundleNote};

const ACCEPTED: &str = "accepted";

/// Returns the size of the largest.
pub fn add(package: &mut NewPackage, all: &[Judged], tree: &CaseTree, builder: &Builder) -> Result<u64> {
    let (mut largest, mut scores) = (0, String::new());
    for (index, judged) in all.iter().enumerate() {
        let Judged { submission, result, .. } = judged;
        let solution = submission.solution.shown();
        let Some((source, category)) = submission.solution.source().zip(category(judged, tree)) else {
            package.obstacles.push(Obstacle::Unlabelled { solution, verdict: result.verdict });
            continue;
        };
        let text = match one_file(submission, source, builder) {
            Ok(text) => text,
            Err(reason) => {
                package.obstacles.push(Obstacle::NotBundled { solution, reason });
                continue;
            }
        };
        let extension = match source.language.as_deref() {
            Some(language) if language.name == "pypy" => "py",
            language => language.and_then(|it| it.extensions.first()).map_or("txt", String::as_str),
        };
        // These are started by the name of their file, so they get a folder to be named after them.
        let is_in_folder = matches!(source.family(), Family::Java | Family::Kotlin);
        let stem = format!("{category}/{}", numbered(index, all.len(), &files::stem(&source.path)));
        let name = if is_in_folder { stem } else { format!("{stem}.{extension}") };
        let inner = if is_in_folder { format!("/{DEFAULT_MAIN}.{extension}") } else { String::new() };
        package.add(&format!("submissions/{name}{inner}"), &text)?;
        largest = largest.max(text.len() as u64);
        let score = result.score.as_ref().and_then(|score| score.total);
        if let Some(score) = score.filter(|_| submission.solution.rules.iter().any(|it| it.score.is_some())) {
            scores += &format!("{name}:\n  score: {}\n", text_of_score(score));
        }
    }
    if !all.iter().any(|judged| category(judged, tree) == Some(ACCEPTED)) {
        package.obstacles.push(Obstacle::NoAcceptedSolution);
    }
    // The later versions of the format read this file, and the legacy one passes over it.
    if !scores.is_empty() {
        package.add("submissions/submissions.yaml", scores)?;
    }
    Ok(largest)
}

fn category(Judged { submission, result, .. }: &Judged, tree: &CaseTree) -> Option<&'static str> {
    let mut verdicts = vec![Verdict::Skipped; submission.problem.cases.len()];
    for case in &result.cases {
        verdicts[case.index?] = case.verdict;
    }
    let is_partial = |(total, max)| !is_same_score(total, max);
    let score = result.score.as_ref().and_then(|score| score.total.zip(score.max));
    match (result.verdict, tree.failure(&verdicts)) {
        (Verdict::Accepted, _) => Some(ACCEPTED),
        (Verdict::CompileError, _) => None,
        (_, None) => score.is_some_and(is_partial).then_some("partially_accepted"),
        (_, Some(Verdict::TimeLimit)) => Some("time_limit_exceeded"),
        (_, Some(Verdict::RuntimeError | Verdict::MemoryLimit)) => Some("run_time_error"),
        (_, Some(_)) => Some("wrong_answer"),
    }
}

/// A contest system has none of the user's libraries and flags, just as a site has none.
fn one_file(submission: &Submission, source: &Source, builder: &Builder) -> Result<String, NotBundled> {
    let made = bundle::make(submission, source, builder, false);
    let made = made.map_err(|error| NotBundled::Error(format!("{error:#}")))?.map_err(NotBundled::Refused)?;
    for note in made.notes {
        if let BundleNote::NeedsPackages(names) = note {
            return Err(NotBundled::NeedsPackages(names));
        }
    }
    Ok(made.text)
}
