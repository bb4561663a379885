//! The reporter for people: a table, then cards, then a summary.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use colored::Colorize;

use super::card::{Card, limits_line};
use super::table::Table;
use super::{View, screen};
use crate::engine::{Event, Plan, Reporter, SolutionResult, Status, Submission};
use crate::exec::Cancel;
use crate::text;
use crate::verdict::{Expectation, Verdict};

/// A run that is nearly done still ends with its true status; a long one is not kept up for nobody.
const UNREAD_FOR_AT_MOST: Duration = Duration::from_secs(3);
/// Each write wakes the reader, which takes a twentieth of a tiny case's time.
const ROWS_EVERY: Duration = Duration::from_millis(20);

pub struct Terminal {
    view: View,
    cancel: Cancel,
    table: Table,
    shows_cases: bool,
    /// Of the solutions that are still to be reported.
    expectations: VecDeque<Expectation>,
    skipped: usize,
    /// The last row closed one solution's cases.
    ends_block: bool,
    /// Rows of cases, until they are due or another event comes.
    held_rows: Vec<String>,
    rows_due: Instant,
    started: Instant,
}

impl Terminal {
    pub fn new(view: View, cancel: Cancel) -> Self {
        Self {
            view,
            cancel,
            table: Table::default(),
            shows_cases: false,
            expectations: Default::default(),
            skipped: 0,
            ends_block: false,
            held_rows: Vec::new(),
            rows_due: Instant::now(),
            started: Instant::now(),
        }
    }

    fn print_held_rows(&mut self) {
        if !self.held_rows.is_empty() {
            screen::print(&std::mem::take(&mut self.held_rows).join("\n"));
            self.rows_due = Instant::now() + ROWS_EVERY;
        }
    }

    fn judged(&mut self, entry: &Submission, report: &SolutionResult) {
        if std::mem::take(&mut self.skipped) > 0 {
            let skipped: Vec<_> =
                report.cases.iter().filter(|case| case.verdict == Verdict::Skipped).collect();
            let reason = skipped.first().and_then(|case| case.message.as_deref()).unwrap_or_default();
            screen::print(&format!(
                "  {}  {}",
                screen::paint(Verdict::Skipped, "SKIP"),
                format!("{} {reason}", text::count(skipped.len(), "case")).dimmed()
            ));
        }
        screen::print(&self.table.solution_row(entry, report));
        // The usual two groups are only worth their lines when they tell something.
        let is_usual = entry
            .problem
            .cases
            .iter()
            .all(|case| case.group.as_deref().is_none_or(|group| ["sample", "secret"].contains(&group)));
        if !is_usual || !report.is_ok() || self.shows_cases {
            self.table.group_rows(entry, report).iter().for_each(|row| screen::print(row));
        }
        // The site alone explains nothing: it has left the limits as they are stated.
        let has_story = report.terms.iter().any(|term| self.view.verbose || !term.starts_with("site "));
        let is_wanted = self.shows_cases && (has_story || !self.table.shows_limits);
        if let Some(limits) = report.limits.filter(|_| is_wanted) {
            print_aside(&format!("limits: {}", limits_line(&limits, report)));
        }
        if self.view.is_hunt {
            let near = report.cases.iter().filter(|_| report.is_ok()).flat_map(|case| &case.hints);
            report.notes.iter().chain(near).for_each(|note| print_aside(note));
        }
        self.ends_block = self.shows_cases;
    }

    fn finished(&self, plan: &Plan, reports: &[SolutionResult]) {
        plan.unsolved.iter().for_each(|problem| screen::print(&self.table.unsolved_row(problem)));
        let mut notes = Vec::new();
        let mut last_reason = None;
        for (entry, report) in plan.entries.iter().zip(reports) {
            let unchecked =
                report.cases.iter().filter(|case| case.verdict == Verdict::Ran && case.evidence.is_some());
            let shown_unchecked = if entry.problem.is_package() {
                0
            } else if self.shows_cases {
                usize::MAX
            } else {
                1
            };
            unchecked
                .take(shown_unchecked)
                .for_each(|case| screen::print(&Card::of_unchecked(entry, case, &self.view)));
            // One broken checker or missing compiler is worth one card, not one for each solution.
            let reason =
                (report.standing == Status::NotJudged && report.cases.is_empty()).then_some(&report.message);
            if !report.is_ok() && (reason.is_none() || reason != last_reason) {
                screen::print(&Card::of_report(entry, report, &self.view));
            }
            last_reason = reason.or(last_reason);
            let near = report
                .cases
                .iter()
                .filter(|case| case.verdict == Verdict::Accepted && report.verdict == Verdict::Accepted);
            let near = near
                .filter(|case| !case.hints.is_empty())
                .max_by_key(|case| case.cpu)
                .map(|case| format!("{} on {}", case.hints.join(" and "), case.name));
            notes.extend(
                report
                    .notes
                    .iter()
                    .cloned()
                    .chain(near)
                    .filter(|_| !self.view.is_hunt)
                    .map(|note| format!("{}: {note}", entry.solution.shown())),
            );
            if let Some(limits) = report
                .limits
                .filter(|_| entry.problem.derived_time.is_some() && !self.shows_cases && report.is_ok())
            {
                let note = format!("{}: limits {}", entry.problem.id, limits_line(&limits, report));
                notes.extend(
                    (!notes
                        .iter()
                        .any(|known: &String| known.starts_with(&format!("{}: limits ", entry.problem.id))))
                    .then_some(note),
                );
            }
        }
        if screen::is_interactive()
            && !reports.is_empty()
            && !(notes.is_empty() && plan.notes.is_empty() && plan.errors.is_empty())
        {
            screen::print("");
        }
        notes.iter().for_each(|note| screen::note(note));
        super::print_notes_and_errors(plan);
        if !reports.is_empty() {
            screen::print(&format!(
                "\n{} in {:.1} s",
                summary(plan, reports, self.view.is_hunt),
                self.started.elapsed().as_secs_f64()
            ));
        }
    }
}

/// A dim remark under a row.
fn print_aside(remark: &str) {
    let lines = text::wrap(&text::escape(remark), screen::edge().map_or(usize::MAX, |edge| edge - 2));
    lines.iter().for_each(|line| screen::print(&format!("  {}", line.dimmed())));
}

fn summary(plan: &Plan, reports: &[SolutionResult], is_hunt: bool) -> String {
    let count = |wanted: fn(&SolutionResult) -> bool| reports.iter().filter(|report| wanted(report)).count();
    let parts = [
        (
            count(|report| report.is_ok() && !report.verdict.is_failure()),
            if is_hunt { "passed" } else { "accepted" },
            "green",
        ),
        (count(|report| report.is_ok() && report.verdict.is_failure()), "rejected as expected", "green"),
        (count(|report| report.standing == Status::Failed), "failed", "red"),
        (count(|report| report.standing == Status::NotJudged) + plan.errors.len(), "not judged", "yellow"),
    ];
    let said = parts
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, what, colour)| format!("{count} {what}").color(colour).bold().to_string());
    said.collect::<Vec<_>>().join(", ")
}

impl Reporter for Terminal {
    fn event(&mut self, event: Event) {
        if matches!(event, Event::Case(_) | Event::Judged(..)) && std::mem::take(&mut self.ends_block) {
            screen::print("");
        }
        if !matches!(event, Event::Case(_)) {
            self.print_held_rows();
        }
        match event {
            Event::Planned(plan) => {
                self.expectations =
                    plan.entries.iter().map(|entry| entry.solution.expectation.clone()).collect();
                (self.table, self.shows_cases) = (
                    Table::new(plan, self.view.is_hunt),
                    !self.view.is_hunt && (self.view.verbose || plan.entries.len() == 1),
                )
            }
            Event::Progress { .. } if screen::unread_for() > UNREAD_FOR_AT_MOST => self.cancel.cancel(),
            Event::Progress { done, total, doing } => screen::progress(done, total, doing),
            Event::Case(_) if !self.shows_cases => {}
            Event::Case(case) if case.verdict == Verdict::Skipped => self.skipped += 1,
            Event::Case(case) => {
                let is_calm =
                    self.expectations.front().is_some_and(|expected| expected.permits(case.verdict));
                self.held_rows.push(self.table.case_row(case, is_calm && case.verdict.is_failure()));
                if Instant::now() >= self.rows_due {
                    self.print_held_rows();
                }
            }
            Event::Judged(entry, report) => {
                self.expectations.pop_front();
                self.judged(entry, report)
            }
            Event::Finished(plan, reports) => self.finished(plan, reports),
        }
    }
}
