//! Runs a crashed case once more on a debug build, to learn where and why. The verdict stays.

use super::{CaseRunner, Jury, PreparedSolution, SolutionResult, Submission};
use crate::build::Builder;
use crate::explain::crash::Crash;
use crate::problem::Case;
use crate::verdict::Verdict;

impl SolutionResult {
    pub(super) fn needs_diagnosis(&self) -> bool {
        !self.is_ok()
            && self
                .first_failure()
                .and_then(|case| case.evidence.as_ref())
                .is_some_and(|evidence| evidence.is_unexplained)
    }
}

/// `case` is the report's first failure.
pub fn diagnose(
    builder: &Builder,
    bench: &mut CaseRunner,
    entry: &Submission,
    case: &Case,
    report: &mut SolutionResult,
) {
    let time = report.limits.map_or(entry.problem.keys.time(), |limits| limits.cpu);
    let Some(result) = report.cases.iter_mut().find(|case| case.verdict.is_failure()) else { return };
    let Some(mut crash) = result
        .evidence
        .as_ref()
        .filter(|evidence| evidence.is_unexplained)
        .and_then(|evidence| evidence.crash.clone())
    else {
        return;
    };
    let jury = Jury::build(builder, &entry.problem);
    let Ok(mut trial) = jury.and_then(|jury| {
        PreparedSolution::prepare(builder, &entry.problem, jury, &entry.solution, time, true)
    }) else {
        return;
    };
    // A harmless overflow on the way must not hide the crash.
    trial.program.halts_on_undefined = false;
    let mut rerun = |trial: &PreparedSolution| {
        let rerun = bench.judge(trial, case, result.index);
        (rerun.verdict, rerun.evidence.and_then(|evidence| evidence.crash))
    };
    let (verdict, mut seen) = rerun(&trial);
    // A debug build has a larger stack, where a local array that overflowed the usual one may fit.
    if let (None, Some(limits), true) = (&seen, report.limits, trial.program.is_sanitized) {
        trial.limits.stack = limits.stack;
        seen = rerun(&trial).1.filter(Crash::is_stack_overflow);
    }
    let others = result.hints.split_off(crash.hints().len());
    let has_passed = seen.is_none() && matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer);
    seen.into_iter().for_each(|seen| crash.refine(seen));
    result.hints = crash.hints();
    if !trial.program.is_sanitized && crash.location.is_none() {
        result.hints.push("the compiler's sanitizers are not installed, so the line is not known".into());
    } else if has_passed && crash.cause.is_none() {
        result.hints.push("a debug build does not crash here, which points to undefined behaviour".into());
    }
    result.hints.extend(others);
}
