//! `--format json`. Fields may be added, never changed.

use std::time::Duration;

use serde::Serialize;

use super::plan_notes;
use super::screen::Console;
use super::wording::Worded;
use crate::engine::{Event, Judged, PlanError, Reporter, Status};
use crate::judge::CaseResult;
use crate::limits::KIB;
use crate::verdict::Verdict;

pub struct Json(pub Console);

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    ok: bool,
    results: Vec<Solution<'a>>,
    unsolved: Vec<&'a str>,
    errors: Vec<Error<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Error<'a> {
    problem: Option<&'a str>,
    message: &'a str,
}

#[derive(Serialize)]
struct Solution<'a> {
    problem: &'a str,
    solution: String,
    language: Option<&'a str>,
    verdict: Verdict,
    expected: &'a str,
    ok: bool,
    message: Option<String>,
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    notes: Vec<String>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    group: Option<&'a str>,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: Option<String>,
    hints: Vec<String>,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn all_words(values: &[impl Worded]) -> Vec<String> {
    values.iter().map(Worded::words).collect()
}

fn case<'a>(judged: &'a Judged, case: &'a CaseResult) -> Case<'a> {
    let problem = &judged.submission.problem;
    let group = case.index.and_then(|index| problem.group_of(&problem.cases[index]));
    Case {
        name: &case.name,
        group: group.map(|group| group.name.as_str()),
        verdict: case.verdict,
        cpu_ms: milliseconds(case.usage.cpu),
        wall_ms: milliseconds(case.usage.wall),
        memory_kib: case.usage.memory / KIB,
        message: case.reason.as_ref().map(Worded::words),
        hints: all_words(judged.hints(case)),
    }
}

fn solution(judged: &Judged) -> Solution<'_> {
    let Judged { submission, result, .. } = judged;
    let limits = result.limits.as_ref().map(|(limits, _)| limits);
    Solution {
        problem: &submission.problem.id,
        solution: submission.solution.shown(),
        language: submission.solution.language().map(|language| language.name.as_str()),
        verdict: result.verdict,
        expected: submission.solution.expectation.label(),
        ok: result.is_ok(),
        message: result.reason.as_ref().map(Worded::words),
        time_limit_ms: limits.map(|limits| milliseconds(limits.cpu)),
        memory_limit_kib: limits.map(|limits| limits.memory / KIB),
        notes: all_words(&result.notes),
        cases: result.cases.iter().map(|result| case(judged, result)).collect(),
    }
}

fn error(error: &PlanError) -> Error<'_> {
    Error { problem: error.problem.as_deref(), message: &error.message }
}

impl Reporter for Json {
    fn event(&mut self, event: Event) {
        let Event::Finished(plan, all) = event else { return };
        plan_notes::print_notes_and_errors(&mut self.0, plan);
        self.0.json(&Document {
            version: 1,
            ok: Status::of_run(plan, all) == Status::AsExpected,
            results: all.iter().map(solution).collect(),
            unsolved: plan.unsolved.iter().map(|problem| problem.id.as_str()).collect(),
            errors: plan.errors.iter().map(error).collect(),
            notes: all_words(&plan.notes),
        });
    }
}
