//! Runs a crashed case once more on a debug build, to learn where and why. The verdict stays.

use super::{Bench, Entry, Jury, Report, Trial};
use crate::build::Builder;
use crate::problem::Case;
use crate::verdict::Verdict;

impl Report {
    pub(super) fn needs_diagnosis(&self) -> bool {
        !self.is_ok()
            && self
                .first_failure()
                .and_then(|case| case.evidence.as_ref())
                .is_some_and(|evidence| evidence.is_unexplained)
    }
}

/// `case` is the report's first failure.
pub fn diagnose(builder: &Builder, bench: &mut Bench, entry: &Entry, case: &Case, report: &mut Report) {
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
    let Ok(mut trial) =
        jury.and_then(|jury| Trial::prepare(builder, &entry.problem, jury, &entry.solution, time, true))
    else {
        return;
    };
    // A harmless overflow on the way must not hide the crash.
    trial.program.halts_on_undefined = false;
    let rerun = bench.judge(&trial, case, result.index);
    let others = result.hints.split_off(crash.hints().len());
    let crashed = matches!(rerun.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
    let seen = rerun.evidence.and_then(|evidence| evidence.crash).filter(|_| crashed);
    let agrees = seen.is_some_and(|seen| crash.refine(seen));
    result.hints = crash.hints();
    if !trial.program.is_sanitized && crash.place.is_none() {
        result.hints.push("the compiler's sanitizers are not installed, so the line is not known".into());
    } else if !agrees && !crashed && crash.cause.is_none() && rerun.verdict != Verdict::JudgeError {
        result.hints.push(format!(
            "a debug build does not crash here ({}), which points to undefined behaviour",
            rerun.verdict
        ));
    }
    result.hints.extend(others);
}
