//! `--format json`. Fields may be added, never changed.

use std::time::Duration;

use serde::Serialize;
use serde_json::Number;

use super::HuntReporter;
use super::screen::Console;
use super::wording::{Detail, Worded, all_words, hints_on, inputs_tried, open_point};
use crate::data::Data;
use crate::engine::{Event, GroupScore, Judged, Plan, PlanError, Reporter, Score, Status};
use crate::judge::{CaseResult, Usage};
use crate::limits::KIB;
use crate::statement::Coverage;
use crate::verdict::Verdict;
use crate::workflow::stress::{self, HuntEnd, HuntListener, HuntResult};
use crate::{files, search};

const LONGEST_TEXT: u64 = 64 * KIB;

pub struct Json(pub Console);

#[derive(Serialize)]
struct RunFields<'a> {
    results: Vec<SolutionJson<'a>>,
    unsolved: Vec<&'a str>,
}

#[derive(Serialize)]
struct WithPlan<'a, T> {
    #[serde(flatten)]
    fields: T,
    errors: &'a [PlanError],
    notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct SolutionJson<'a> {
    problem: &'a str,
    pub solution: String,
    language: Option<&'a str>,
    verdict: Verdict,
    expected: &'a str,
    ok: bool,
    message: Option<String>,
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    notes: Vec<String>,
    warnings: Vec<String>,
    cases: Vec<CaseJson<'a>>,
    score: Option<Number>,
    max_score: Option<Number>,
    groups: Vec<GroupJson<'a>>,
    finding: Option<FindingJson>,
    growth: Option<GrowthJson>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Option<Number>,
    max_score: Option<Number>,
    failed_need: Option<&'a str>,
}

#[derive(Serialize)]
struct FindingJson {
    input: String,
    answer: Option<String>,
    saved: Option<String>,
    confirmed: bool,
    unlike_cases: Vec<String>,
    statement: Option<String>,
    unchecked: Vec<String>,
    contradicted: Vec<String>,
    doubtful: Vec<String>,
}

#[derive(Serialize)]
struct GrowthJson {
    points: Vec<GrowthPointJson>,
    exponent: Option<f64>,
    limit_at: Option<u64>,
    largest: Option<u64>,
    fits: Option<bool>,
    message: String,
}

#[derive(Serialize)]
struct GrowthPointJson {
    size: u64,
    cpu_ms: f64,
    memory_kib: u64,
    verdict: Verdict,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    name: String,
    group: Option<&'a str>,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: Option<String>,
    hints: Vec<String>,
    score: Option<Number>,
    pass: Option<usize>,
    stderr: Option<&'a str>,
    /// Only where the whole output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout: Option<String>,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A whole number is written as one.
pub(super) fn number(score: Option<f64>) -> Option<Number> {
    let score = score?;
    let whole = score as i64;
    if whole as f64 == score { Some(whole.into()) } else { Number::from_f64(score) }
}

fn group(group: &GroupScore) -> GroupJson<'_> {
    GroupJson {
        name: &group.name,
        verdict: group.verdict,
        score: number(group.score),
        max_score: number(group.max),
        failed_need: group.failed_need.as_deref(),
    }
}

fn case<'a>(judged: &'a Judged, case: &'a CaseResult) -> CaseJson<'a> {
    let problem = &judged.submission.problem;
    let group = case.index.and_then(|index| problem.cases[index].group_name.as_deref());
    let whole_output = case.evidence.as_ref().and_then(|evidence| evidence.whole_output.as_ref());
    CaseJson {
        name: case.name.clone(),
        group,
        verdict: case.verdict,
        score: number(judged.result.score_of(case)),
        pass: case.pass,
        cpu_ms: milliseconds(case.usage.cpu),
        wall_ms: milliseconds(case.usage.wall),
        memory_kib: case.usage.memory / KIB,
        message: case.reason.as_ref().map(Worded::words),
        hints: hints_on(judged, case),
        stderr: case.stderr.as_deref(),
        stdout: whole_output.map(|output| String::from_utf8_lossy(&output.bytes).into_owned()),
    }
}

fn finding(finding: &stress::Finding) -> FindingJson {
    let text = |data: &Data| {
        let start =
            data.open().ok().and_then(|mut data| data.slice(0, LONGEST_TEXT).ok()).unwrap_or_default();
        String::from_utf8_lossy(&start).into_owned()
    };
    let Coverage { unchecked, contradicted, doubtful, .. } = finding.coverage.clone().unwrap_or_default();
    FindingJson {
        input: text(&finding.input),
        answer: finding.answer.as_ref().map(text),
        saved: finding.saved.as_deref().map(files::shown),
        confirmed: finding.is_confirmed,
        unlike_cases: all_words(&finding.oddities),
        statement: finding.coverage.as_ref().map(|coverage| files::shown(&coverage.path)),
        unchecked,
        contradicted,
        doubtful,
    }
}

fn growth(growth: &search::Growth) -> GrowthJson {
    let point = |point: &search::GrowthPoint| GrowthPointJson {
        size: point.size,
        cpu_ms: milliseconds(point.usage.cpu),
        memory_kib: point.usage.memory / KIB,
        verdict: point.verdict,
    };
    GrowthJson {
        points: growth.points.iter().map(point).collect(),
        exponent: growth.exponent.map(|exponent| (exponent * 100.0).round() / 100.0),
        limit_at: growth.limit_at,
        largest: growth.largest.as_ref().map(|(size, _)| *size),
        fits: growth.fits(),
        message: growth.words(),
    }
}

pub(super) fn solution(judged: &Judged) -> SolutionJson<'_> {
    let Judged { submission, result, .. } = judged;
    let limits = result.limits.as_ref().map(|(limits, _)| limits);
    SolutionJson {
        problem: &submission.problem.id,
        solution: submission.solution.shown(),
        language: result
            .language
            .as_deref()
            .or(submission.solution.language())
            .map(|language| language.name.as_str()),
        verdict: result.verdict,
        score: number(result.score.as_ref().and_then(|score| score.total)),
        max_score: number(result.score.as_ref().and_then(|score| score.max)),
        groups: result.score.iter().flat_map(Score::shown_groups).map(group).collect(),
        expected: submission.solution.expectation.label(),
        ok: result.is_ok(),
        message: result.reason.as_ref().map(Worded::words),
        time_limit_ms: limits.map(|limits| milliseconds(limits.cpu)),
        memory_limit_kib: limits.map(|limits| limits.memory / KIB),
        notes: all_words(&result.notes),
        warnings: all_words(&result.warnings),
        cases: result.cases.iter().map(|result| case(judged, result)).collect(),
        finding: None,
        growth: None,
    }
}

/// A hunt with no failure has one case, which stands for all its inputs.
fn hunted(result: &HuntResult) -> SolutionJson<'_> {
    let mut solution = solution(&result.judged);
    solution.notes.extend(all_words(&result.notes));
    solution.growth = result.growth.as_ref().map(growth);
    solution.message = open_point(result).or(solution.message);
    match &result.end {
        HuntEnd::NotRun => {}
        HuntEnd::Fault(fault) => solution.message = Some(fault.words()),
        HuntEnd::Found(found) => solution.finding = Some(finding(found)),
        HuntEnd::NoFailure { counts, near_limits, .. } => {
            let Usage { cpu, wall, memory } = counts.worst;
            solution.cases.push(CaseJson {
                name: inputs_tried(counts, result.growth.as_ref()),
                group: None,
                verdict: solution.verdict,
                cpu_ms: milliseconds(cpu),
                wall_ms: milliseconds(wall),
                memory_kib: memory / KIB,
                message: None,
                hints: all_words(near_limits),
                score: None,
                pass: None,
                stderr: None,
                stdout: None,
            });
        }
    }
    solution
}

/// Prints `fields` with the errors and notes of finding the problems, which also go to stderr.
pub fn print_with_plan(
    console: &mut Console,
    status: Status,
    fields: impl Serialize,
    plan: &Plan,
    detail: Detail,
) {
    console.notes_and_errors(plan, detail);
    let fields = WithPlan { fields, errors: &plan.errors, notes: all_words(&plan.notes) };
    console.json(status == Status::AsExpected, fields);
}

impl Json {
    fn print(&mut self, plan: &Plan, status: Status, results: Vec<SolutionJson>) {
        let unsolved = plan.unsolved.iter().map(|problem| problem.id.as_str()).collect();
        print_with_plan(&mut self.0, status, RunFields { results, unsolved }, plan, Detail::FirstFew);
    }
}

impl Reporter for Json {
    fn event(&mut self, event: Event) {
        if let Event::Finished(plan, all) = event {
            self.print(plan, Status::of_run(plan, all), all.iter().map(solution).collect());
        }
    }
}

impl HuntListener for Json {}

impl HuntReporter for Json {
    fn all_hunts_ended(&mut self, plan: &Plan, results: &[HuntResult]) {
        let status = Status::of_run(plan, results.iter().map(|result| &result.judged));
        self.print(plan, status, results.iter().map(hunted).collect());
    }
}
