//! Runs a crashed case once more on a debug build, to learn where and why. The verdict stays.

use super::prepared::{BuildMode, PreparedProblem};
use super::result::CaseResult;
use super::runner::CaseRunner;
use crate::build::Builder;
use crate::explain::Hint;
use crate::explain::crash::Crash;
use crate::limits::Limits;
use crate::problem::{Case, Solution};
use crate::verdict::Verdict;

/// Better hints for one case than its result has.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub case_name: String,
    pub hints: Vec<Hint>,
}

/// `result` is what `solution` got on `case` under `limits`. `None` if there is nothing to add.
pub fn diagnose(
    builder: &Builder,
    problem: &PreparedProblem,
    solution: &Solution,
    limits: &Limits,
    case: &Case,
    result: &CaseResult,
) -> Option<Diagnosis> {
    let mut crash = result.unexplained_crash()?.clone();
    let debug = problem.prepare(builder, solution, BuildMode::FindCrash).ok()?;
    let mut runner = CaseRunner::new(builder);
    let rerun = runner.judge(&debug, case);
    let mut seen = Hint::crash_among(&rerun.hints);
    // A debug build has a larger stack, where a local array that overflowed the usual one may fit.
    if seen.is_none() && debug.program.is_sanitized {
        let with_usual_stack = debug.with_limits(Limits { stack: limits.stack, ..debug.limits });
        seen =
            Hint::crash_among(&runner.judge(&with_usual_stack, case).hints).filter(Crash::is_stack_overflow);
    }
    let ran_to_its_end = seen.is_none() && matches!(rerun.verdict, Verdict::Accepted | Verdict::WrongAnswer);
    if let Some(seen) = seen {
        crash.refine(seen);
    }
    let mut hints = Hint::of_crash(&crash);
    if !debug.program.is_sanitized && crash.location.is_none() {
        hints.push(Hint::NoSanitizers);
    } else if ran_to_its_end && crash.cause.is_none() {
        hints.push(Hint::DebugBuildDoesNotCrash);
    }
    hints.extend(result.hints.iter().filter(|hint| !matches!(hint, Hint::Crash(_) | Hint::At(_))).cloned());
    Some(Diagnosis { case_name: result.name.clone(), hints })
}
