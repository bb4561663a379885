//! `judge verify`: checks that a problem itself is sound, and writes nothing in the workspace.

mod answers;
mod checker;
mod defect;
mod generators;
mod inputs;
mod new_case;
mod solutions;
mod timing;
mod validators;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

pub use defect::{Counterexample, Defect, DefectKind, JunkInput, Severity};
pub use new_case::NewCase;
pub use timing::{Slowest, TimeRequirement, Timing};

use super::generate::{self, CaseFault, ChangeKind, Mode};
use crate::data::Data;
use crate::engine::{self, Event, Judged, Plan, SolutionNote, Status, Submission, Workers};
use crate::inputs::{Inputs, has_answers};
use crate::judge::PreparedProblem;
use crate::problem::Problem;
use crate::source::Source;
use crate::verdict::{Expectation, Verdict};

pub struct Verification {
    pub problem: Arc<Problem>,
    /// The errors come first.
    pub defects: Vec<Defect>,
    pub judged: Vec<Judged>,
    /// `None` if no solution was run.
    pub timing: Option<Timing>,
}

/// It is incomplete if the work was cancelled.
pub fn run(workers: Workers, problem: &Arc<Problem>) -> Verification {
    let mut verification =
        Verification { problem: problem.clone(), defects: Vec::new(), judged: Vec::new(), timing: None };
    if let Err(error) = verification.check_all(workers, problem) {
        verification.defects.push(Defect::not_checked(&error));
    }
    verification.defects.sort_by_key(|defect| defect.severity);
    verification
}

impl Verification {
    pub fn status(&self) -> Status {
        self.defects.iter().map(Defect::status).fold(Status::AsExpected, Status::max)
    }

    fn check_all(&mut self, workers: Workers, problem: &Arc<Problem>) -> Result<()> {
        let inputs = Inputs::of(workers.builder, problem)?;
        let stale = stale_files(workers, problem)?;
        if let Err(error) = problem.require_all_cases() {
            self.defects.push(Defect::error(DefectKind::CasesMissing(format!("{error:#}"))));
            return Ok(());
        }
        self.defects.extend(stale);
        if problem.cases.is_empty() {
            self.defects.push(Defect::error(DefectKind::NoCases));
            return Ok(());
        }
        if has_answers(problem) {
            let unanswered = problem.cases.iter().filter(|case| case.answer.is_none());
            self.defects.extend(unanswered.map(|case| Defect::error(DefectKind::NoAnswer).on(case)));
        }
        let validators = problem.authoring.validators.iter().map(|validator| &validator.source);
        let jury: Vec<&Source> =
            validators.chain(&problem.jury.checkers).chain(problem.interactor()).collect();
        workers.build_ahead(problem, &jury, || {});
        match inputs::check(workers, &inputs) {
            Ok(defects) => self.defects.extend(defects),
            Err(error) => self.defects.push(Defect::not_checked(&error)),
        }
        self.check_solutions(workers, problem, &inputs);
        self.defects.extend(generators::check(workers, problem)?);
        Ok(())
    }

    fn check_solutions(&mut self, workers: Workers, problem: &Arc<Problem>, inputs: &Inputs) {
        let submissions =
            problem.solutions.iter().map(|solution| Submission::on_all_cases(problem, solution.clone()));
        let submissions = submissions.filter(|submission| !submission.cases.is_empty()).collect();
        let plan = Plan { submissions, ..Plan::default() };
        let Some(all) = engine::run(&plan, workers, &mut |_: Event| {}) else { return };
        let is_right = |judged: &Judged| {
            judged.submission.solution.expectation == Expectation::Accepted
                || judged.result.verdict == Verdict::Accepted
        };
        if !all.iter().any(is_right) {
            self.defects.push(Defect::warning(DefectKind::NoRightSolution));
        }
        let mut notes = all.iter().flat_map(|judged| &judged.result.notes);
        if problem.interactor().is_some() && notes.any(|note| matches!(note, SolutionNote::LaxJury)) {
            self.defects.push(Defect::error(DefectKind::InteractorAcceptsJunk));
        }

        let settled = all.iter().find_map(|judged| Some(judged.result.limits.as_ref()?.1.time));
        let stated = PreparedProblem::with_stated_limit(problem);
        let prepared = settled.map_or_else(|| stated.clone(), |limit| stated.with_time_limit(limit));
        if has_answers(problem) {
            let has_checker = !problem.jury.checkers.is_empty();
            let check = || prepared.jury(workers.builder).map(|jury| checker::check(workers, &jury));
            match if has_checker { check() } else { Ok(Vec::new()) } {
                Ok(of_checker) => {
                    let same_answers = answers::check(problem, &of_checker);
                    self.defects.extend(of_checker.into_iter().chain(same_answers));
                }
                // Each solution's result says so too.
                Err(_) if !all.is_empty() => {}
                Err(failure) => self.defects.push(Defect::error(DefectKind::NotChecked(failure.message))),
            }
        }
        if let Some(limit) = settled {
            let timing = Timing::measure(workers, &prepared, limit.time, &all);
            self.defects.extend(timing.defects());
            self.timing = Some(timing);
        }
        self.defects.extend(solutions::check(workers, &prepared, inputs, &all));
        self.judged = all;
    }
}

fn stale_files(workers: Workers, problem: &Arc<Problem>) -> Result<Vec<Defect>> {
    let mut case_names = HashMap::new();
    for case in &problem.cases {
        let paths = case.answer.iter().chain([&case.input]).filter_map(Data::path);
        case_names.extend(paths.map(|path| (path, &case.name)));
    }
    let mut defects = Vec::new();
    for change in generate::run(workers, problem, Mode::Compare)?.changes {
        let severity = match change.kind {
            // Judging the reference shows these, and `gen` has said that there are fewer cases.
            ChangeKind::Failed(CaseFault::Reference(_) | CaseFault::OnlyEmptyAnswers(_))
            | ChangeKind::NoInputLeft => continue,
            ChangeKind::KeptAsEdited | ChangeKind::KeptAsUsers => Severity::Warning,
            ChangeKind::Created | ChangeKind::Replaced | ChangeKind::Removed | ChangeKind::Failed(_) => {
                Severity::Error
            }
        };
        let case = case_names.get(change.path.as_path()).map(|name| name.to_string());
        defects.push(Defect { severity, case, kind: DefectKind::Stale(change) });
    }
    Ok(defects)
}
