//! `--format json`. Fields may be added, never changed.

use std::time::Duration;

use serde::Serialize;

use super::screen;
use crate::engine::{CaseResult, Event, Reporter, SolutionResult, Status, Submission};
use crate::limits::KIB;
use crate::verdict::Verdict;

pub struct Json;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    ok: bool,
    results: Vec<Solution<'a>>,
    unsolved: Vec<&'a str>,
    errors: Vec<Error<'a>>,
    notes: &'a [String],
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
    message: Option<&'a str>,
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    notes: &'a [String],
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
    message: Option<&'a str>,
    hints: &'a [String],
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn solution<'a>((entry, report): (&'a Submission, &'a SolutionResult)) -> Solution<'a> {
    let case = |case: &'a CaseResult| Case {
        name: &case.name,
        group: entry.problem.cases.get(case.index).and_then(|case| case.group.as_deref()),
        verdict: case.verdict,
        cpu_ms: milliseconds(case.cpu),
        wall_ms: milliseconds(case.wall),
        memory_kib: case.memory / KIB,
        message: case.message.as_deref(),
        hints: &case.hints,
    };
    Solution {
        problem: &entry.problem.id,
        solution: entry.solution.shown(),
        language: entry.solution.language().map(|language| language.name.as_str()),
        verdict: report.verdict,
        expected: entry.solution.expectation.label(),
        ok: report.is_ok(),
        message: report.message.as_deref(),
        time_limit_ms: report.limits.map(|limits| milliseconds(limits.cpu)),
        memory_limit_kib: report.limits.map(|limits| limits.memory / KIB),
        notes: &report.notes,
        cases: report.cases.iter().map(case).collect(),
    }
}

impl Reporter for Json {
    fn event(&mut self, event: Event) {
        let Event::Finished(plan, reports) = event else { return };
        super::print_notes_and_errors(plan);
        screen::print_json(&Document {
            version: 1,
            ok: Status::of_run(plan, reports) == Status::AsExpected,
            results: plan.entries.iter().zip(reports).map(solution).collect(),
            unsolved: plan.unsolved.iter().map(|problem| problem.id.as_str()).collect(),
            errors: plan
                .errors
                .iter()
                .map(|(problem, message)| Error { problem: problem.as_deref(), message })
                .collect(),
            notes: &plan.notes,
        });
    }
}
