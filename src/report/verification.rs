//! Reports what `verify` found, with each solution's slowest time drawn against the limit.

use colored::Colorize;
use serde::Serialize;

use super::json::{milliseconds, print_with_plan};
use super::screen::{self, Console, paint};
use super::wording::{Detail, Worded, first_few};
use super::{Format, View, command_lines};
use crate::engine::{Plan, Status};
use crate::problem::Problem;
use crate::verdict::{Verdict, text_of_score};
use crate::workflow::verify::{
    Counterexample, Defect, NewCase, Severity, Slowest, TimeRequirement, Timing, Verification,
};
use crate::{files, text};

/// The columns of a bar that reaches the limit. It goes on for as many again past it.
const MOST_COLUMNS_TO_LIMIT: usize = 20;
const COLUMNS_BESIDE_NAME_AND_BAR: usize = 22;

pub struct VerificationReport {
    console: Console,
    format: Format,
    detail: Detail,
    json: VerificationJson,
}

#[derive(Default, Serialize)]
struct VerificationJson {
    findings: Vec<DefectJson>,
    problems: Vec<ProblemJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    created: Option<Vec<String>>,
}

#[derive(Serialize)]
struct DefectJson {
    problem: String,
    severity: String,
    case: Option<String>,
    message: String,
    counterexample: Option<CounterexampleJson>,
}

#[derive(Serialize)]
struct CounterexampleJson {
    input: String,
    answer: Option<String>,
    verdict: Verdict,
    group: Option<String>,
    confirmed: bool,
    command: Option<String>,
}

#[derive(Serialize)]
struct ProblemJson {
    problem: String,
    cases: usize,
    time_limit_ms: Option<f64>,
    least_time_limit_ms: Option<f64>,
    most_time_limit_ms: Option<f64>,
    solutions: Vec<SlowestJson>,
}

#[derive(Serialize)]
struct SlowestJson {
    solution: String,
    verdict: Verdict,
    score: Option<f64>,
    slowest_case: String,
    slowest_ms: f64,
    may_be_slower: bool,
    must_be_too_slow: bool,
}

impl VerificationReport {
    pub fn new(console: Console, format: Format, detail: Detail) -> Self {
        Self { console, format, detail, json: VerificationJson::default() }
    }

    pub fn add(&mut self, verification: &Verification, view: &View) {
        if self.format == Format::Text {
            return self.print(verification, view);
        }
        let problem = &verification.problem;
        self.json.problems.push(problem_json(verification));
        self.json.findings.extend(verification.defects.iter().map(|defect| {
            DefectJson {
                problem: problem.id.clone(),
                severity: defect.severity.words(),
                case: defect.case.clone(),
                message: Vec::from_iter(
                    [defect.kind.words()].into_iter().chain(command(defect, problem, view)),
                )
                .join("\n"),
                counterexample: counterexample_json(defect, problem, view),
            }
        }));
    }

    /// What a command that verifies first has gone on to write.
    pub fn add_created(&mut self, paths: Vec<String>) {
        if self.format == Format::Text {
            paths.iter().for_each(|path| self.console.line(&format!("created {}", text::escape(path))));
        }
        self.json.created = Some(paths);
    }

    pub fn finish(mut self, plan: &Plan, status: Status) {
        if self.format == Format::Text {
            return self.console.notes_and_errors(plan, self.detail);
        }
        print_with_plan(&mut self.console, status, self.json, plan, self.detail);
    }

    fn print(&mut self, verification: &Verification, view: &View) {
        let Verification { problem, defects, judged, timing } = verification;
        let id = text::escape(&problem.id);
        let cases = text::count(problem.cases.len(), "case");
        self.console.line(&format!("{}  {cases}, {}", id.bold(), text::count(judged.len(), "solution")));
        if let Some(timing) = timing {
            plot(timing).iter().for_each(|line| self.console.line(line));
            self.console.line(&format!("  {}", timing.words()));
        }
        for alike in defects.chunk_by(Defect::is_like) {
            let (shown, more) = first_few(
                alike
                    .iter()
                    .map(|defect| defect_lines(defect, command(defect, problem, view), self.detail))
                    .collect(),
                self.detail,
            );
            shown.iter().for_each(|lines| self.console.line(lines));
            more.iter().for_each(|more| self.console.line(&format!("  {}", more.dimmed())));
        }
        let errors = defects.iter().filter(|defect| defect.severity == Severity::Error).count();
        let counts =
            format!("{}, {}", text::count(errors, "error"), text::count(defects.len() - errors, "warning"));
        let counts = if errors == 0 { counts.green() } else { counts.red() };
        self.console.line(&format!("{id}: {}", counts.bold()));
    }
}

/// The one that the defect's words end by announcing.
fn command(defect: &Defect, problem: &Problem, view: &View) -> Option<String> {
    let Counterexample::Found { new_case: Ok(case), .. } = defect.counterexample()? else { return None };
    command_lines::add_command(problem, case, view).filter(|_| !case.is_repeat)
}

fn counterexample_json(defect: &Defect, problem: &Problem, view: &View) -> Option<CounterexampleJson> {
    let Counterexample::Found { result, group, is_confirmed, new_case: Ok(case), .. } =
        defect.counterexample()?
    else {
        return None;
    };
    let NewCase { input, answer, .. } = case;
    Some(CounterexampleJson {
        input: files::shown(input),
        answer: answer.as_deref().map(files::shown),
        verdict: result.verdict,
        group: group.clone(),
        confirmed: *is_confirmed,
        command: command_lines::add_command(problem, case, view),
    })
}

fn defect_lines(defect: &Defect, command: Option<String>, detail: Detail) -> String {
    let label = format!("{}:", defect.severity.words());
    let label = if defect.severity == Severity::Error { label.red() } else { label.yellow() };
    let case = defect.case.as_ref().map(|name| format!("case {}: ", text::escape(name))).unwrap_or_default();
    let mut lines = screen::message_lines(&defect.kind.words(), detail);
    lines.extend(command.map(|command| format!("  {command}")));
    format!("  {} {case}{}", label.bold(), lines.join("\n    "))
}

/// Each bar is to the scale of that solution's own limit, so the limits line up.
fn plot(timing: &Timing) -> Vec<String> {
    let name = |slowest: &Slowest| text::clip_start(&text::escape(&slowest.solution), screen::width() / 3);
    let column = timing.solutions.iter().map(|slowest| text::width(&name(slowest))).max().unwrap_or(0);
    let score = |slowest: &Slowest| slowest.score.map(text_of_score).unwrap_or_default();
    let score_column = timing.solutions.iter().map(|slowest| score(slowest).len()).max().unwrap_or(0);
    let room = screen::width().saturating_sub(column + score_column + COLUMNS_BESIDE_NAME_AND_BAR);
    let to_limit = (room / 2).clamp(1, MOST_COLUMNS_TO_LIMIT);
    let row = |slowest: &Slowest| {
        let length = (slowest.time.div_duration_f64(slowest.limit) * to_limit as f64).round() as usize;
        let within = if length == 0 { "▏".to_owned() } else { "█".repeat(length.min(to_limit)) };
        let past = "█".repeat(length.saturating_sub(to_limit).min(to_limit));
        let time =
            format!("{}{}", if slowest.may_be_slower { "≥ " } else { "" }, text::duration(slowest.time));
        format!(
            "  {}  {}{:>score_column$}  {time:>9}  {}│{}",
            text::pad(&name(slowest), column),
            paint(slowest.verdict, &format!("{:<4}", slowest.verdict)),
            score(slowest),
            text::pad(&within, to_limit).cyan(),
            past.yellow()
        )
    };
    timing.solutions.iter().map(row).collect()
}

fn problem_json(verification: &Verification) -> ProblemJson {
    let timing = verification.timing.as_ref();
    let slowest_json = |slowest: &Slowest| SlowestJson {
        solution: slowest.solution.clone(),
        verdict: slowest.verdict,
        score: slowest.score,
        slowest_case: slowest.case.clone(),
        slowest_ms: milliseconds(slowest.time),
        may_be_slower: slowest.may_be_slower,
        must_be_too_slow: slowest.requirement == TimeRequirement::TooSlow,
    };
    ProblemJson {
        problem: verification.problem.id.clone(),
        cases: verification.problem.cases.len(),
        time_limit_ms: timing.map(|timing| milliseconds(timing.limit)),
        least_time_limit_ms: timing.and_then(|timing| timing.least).map(milliseconds),
        most_time_limit_ms: timing.and_then(|timing| timing.most).map(milliseconds),
        solutions: timing.iter().flat_map(|timing| &timing.solutions).map(slowest_json).collect(),
    }
}
