//! Reports what `verify` found, with each solution's slowest time drawn against the limit.

use std::time::Duration;

use colored::Colorize;
use serde_json::{Value, json};

use super::format::Format;
use super::plan_notes::print_notes_and_errors;
use super::problem_work::{first_few, print_document};
use super::screen::{self, Console, paint};
use super::wording::{Detail, Worded};
use crate::engine::{Plan, Status};
use crate::text;
use crate::verdict::text_of_score;
use crate::workflow::verify::{Finding, Pace, Severity, Slowest, Timing, Verification};

/// The columns of a bar that reaches the limit. It goes on for as many again past it.
const MOST_COLUMNS_TO_LIMIT: usize = 20;
const COLUMNS_BESIDE_NAME_AND_BAR: usize = 22;

pub struct VerificationReport {
    console: Console,
    format: Format,
    detail: Detail,
    findings: Vec<Value>,
    problems: Vec<Value>,
}

impl VerificationReport {
    pub fn new(console: Console, format: Format, detail: Detail) -> Self {
        Self { console, format, detail, findings: Vec::new(), problems: Vec::new() }
    }

    pub fn add(&mut self, verification: &Verification) {
        if self.format == Format::Text {
            return self.print(verification);
        }
        self.problems.push(problem_fields(verification));
        self.findings.extend(verification.findings.iter().map(|finding| {
            json!({
                "problem": verification.problem.id,
                "severity": finding.severity.words(),
                "case": finding.case,
                "message": finding.fault.words(),
            })
        }));
    }

    pub fn finish(mut self, plan: &Plan, status: Status) {
        if self.format == Format::Text {
            return print_notes_and_errors(&mut self.console, plan, self.detail);
        }
        let fields = json!({"findings": self.findings, "problems": self.problems});
        print_document(&mut self.console, fields, plan, status, self.detail);
    }

    fn print(&mut self, verification: &Verification) {
        let Verification { problem, findings, judged, timing } = verification;
        let id = text::escape(&problem.id);
        let cases = text::count(problem.cases.len(), "case");
        self.console.line(&format!("{}  {cases}, {}", id.bold(), text::count(judged.len(), "solution")));
        if let Some(timing) = timing {
            plot(timing).iter().for_each(|line| self.console.line(line));
            self.console.line(&format!("  {}", timing.words()));
        }
        for alike in findings.chunk_by(Finding::is_like) {
            let (shown, more) = first_few(alike.iter().map(finding_lines).collect(), self.detail);
            shown.iter().for_each(|lines| self.console.line(lines));
            more.iter().for_each(|more| self.console.line(&format!("  {}", more.dimmed())));
        }
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        let counts =
            format!("{}, {}", text::count(errors, "error"), text::count(findings.len() - errors, "warning"));
        let counts = if errors == 0 { counts.green() } else { counts.red() };
        self.console.line(&format!("{id}: {}", counts.bold()));
    }
}

fn finding_lines(finding: &Finding) -> String {
    let label = format!("{}:", finding.severity.words());
    let label = if finding.severity == Severity::Error { label.red() } else { label.yellow() };
    let case = finding.case.as_ref().map(|name| format!("case {}: ", text::escape(name))).unwrap_or_default();
    format!("  {} {case}{}", label.bold(), text::escape_lines(&finding.fault.words()).join("\n    "))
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

fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn problem_fields(verification: &Verification) -> Value {
    let timing = verification.timing.as_ref();
    let solution_fields = |slowest: &Slowest| {
        json!({
            "solution": slowest.solution,
            "verdict": slowest.verdict,
            "score": slowest.score,
            "slowest_case": slowest.case,
            "slowest_ms": millis(slowest.time),
            "may_be_slower": slowest.may_be_slower,
            "must_be_too_slow": slowest.pace == Pace::MustBeTooSlow,
        })
    };
    json!({
        "problem": verification.problem.id,
        "cases": verification.problem.cases.len(),
        "time_limit_ms": timing.map(|timing| millis(timing.limit)),
        "least_time_limit_ms": timing.and_then(|timing| timing.least).map(millis),
        "most_time_limit_ms": timing.and_then(|timing| timing.most).map(millis),
        "solutions": timing.iter().flat_map(|timing| &timing.solutions).map(solution_fields).collect::<Value>(),
    })
}
