//! Makes a failing input one of the problem's cases.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::request::Request;
use crate::config::Workspace;
use crate::engine::{HuntNote, Submission};
use crate::files;
use crate::import::CaseWriter;
use crate::problem::{Case, Problem};

const PREFIX: &str = "stress-";

/// Returns the submission on the problem as it now is, with that case alone.
pub fn save(
    request: &Request,
    workspace: &Workspace,
    submission: &Submission,
    case: &Case,
) -> Result<(Submission, HuntNote)> {
    let load = || Problem::load(&request.folder, workspace, &request.flags);
    let before = load()?;
    let (path, note) = match saved_earlier(&before, case) {
        Some(path) => (path.clone(), HuntNote::AlreadySaved(path)),
        None => {
            let mut writer = CaseWriter::new(&before)?;
            let name = writer.next_free(&name_prefix(submission));
            let path = writer.write(&name, &case.input, case.answer.as_ref())?.remove(0);
            (path.clone(), HuntNote::Saved(path))
        }
    };
    let problem = load()?;
    let index = problem.cases.iter().position(|case| case.input.path() == Some(&path));
    let index = index.with_context(|| format!("{} is not found as a case", files::shown(&path)))?;
    Ok((Submission { problem: Arc::new(problem), cases: vec![index], ..submission.clone() }, note))
}

/// Where cases go by the names of sources, the new one must too.
fn name_prefix(submission: &Submission) -> String {
    match submission.solution.own_cases.iter().flatten().next() {
        Some(&own) => format!("{}-{PREFIX}", submission.problem.cases[own].name),
        None => PREFIX.to_owned(),
    }
}

fn saved_earlier(problem: &Problem, finding: &Case) -> Option<PathBuf> {
    let digests = |case: &Case| {
        Some((case.input.digest().ok()?, case.answer.as_ref().and_then(|answer| answer.digest().ok())))
    };
    let wanted = digests(finding)?;
    let is_same = |case: &&Case| case.name.contains(PREFIX) && digests(case) == Some(wanted);
    Some(problem.cases.iter().find(is_same)?.input.path()?.to_owned())
}
