//! The card that shows one failure.

use colored::Colorize;

use super::excerpt::{self, Style};
use super::screen::{self, paint};
use super::{View, grid, rerun, table};
use crate::check::interact::{Dialogue, Speaker};
use crate::engine::{CaseResult, Evidence, SolutionResult, Submission};
use crate::explain::crash;
use crate::files;
use crate::text::{self, clip, escape, pad};
use crate::verdict::Verdict;

const LABEL: usize = 10;
const INDENT: usize = LABEL + 2;
const STDERR_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;

pub struct Card<'a> {
    view: &'a View,
    columns: usize,
    lines: Vec<String>,
}

/// Keeps the first `head` and the last `tail` lines.
fn shorten(mut lines: Vec<String>, head: usize, tail: usize) -> Vec<String> {
    if lines.len() > head + tail + 1 {
        let gap = format!("… {} more lines, with -v", lines.len() - head - tail).dimmed().to_string();
        lines.splice(head..lines.len() - tail, [gap]);
    }
    lines
}

impl<'a> Card<'a> {
    fn new(entry: &'a Submission, view: &'a View, verdict: Verdict, case: Option<&CaseResult>) -> Self {
        let mut heading = format!("{}  {}", escape(&entry.problem.id), escape(&entry.solution.name));
        if let Some(case) = case {
            heading += &format!("  on {}", escape(&case.name));
        }
        let room = screen::edge().unwrap_or(usize::MAX).saturating_sub(verdict.code().len() + 2);
        let file = case
            .and_then(|case| entry.problem.cases.get(case.index)?.input.path())
            .map(|path| format!("  ({})", escape(files::shown(path))));
        let file = file
            .filter(|file| text::width(&heading) + text::width(file) <= room)
            .map(|file| file.dimmed().to_string());
        let heading = format!(
            "{}  {}{}",
            paint(verdict, verdict.code()),
            text::clip_start(&heading, room).bold(),
            file.unwrap_or_default()
        );
        Self {
            view,
            columns: screen::width().saturating_sub(INDENT).max(8),
            lines: vec![String::new(), heading],
        }
    }

    /// For a solution that did not get what was expected.
    pub fn of_report(entry: &'a Submission, report: &SolutionResult, view: &'a View) -> String {
        let failure = report.first_failure().filter(|_| report.verdict != Verdict::Skipped);
        let mut card = Self::new(entry, view, report.verdict, failure);
        let own_message = report
            .message
            .as_ref()
            .filter(|message| failure.is_none_or(|case| case.message.as_ref() != Some(message)));
        match own_message {
            Some(message) if message.contains('\n') || report.verdict == Verdict::CompileError => {
                let lines = text::escape_lines(message).iter().map(|line| format!("  {line}")).collect();
                card.lines.extend(if view.verbose { lines } else { shorten(lines, MESSAGE_LINES, 0) });
            }
            Some(message) => card.prose("why", message),
            None => {}
        }
        if let Some(case) = failure {
            card.describe(case);
            if matches!(case.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
                report.limits.iter().for_each(|limits| card.prose("limits", &limits_line(limits, report)));
            }
            if entry.problem.cases.get(case.index).is_some() {
                card.field("again", vec![rerun::command(entry, case, view)]);
            }
        }
        card.lines.join("\n")
    }

    /// For an output that there is no answer to compare with.
    pub fn of_unchecked(entry: &'a Submission, case: &CaseResult, view: &'a View) -> String {
        let mut card = Self::new(entry, view, case.verdict, Some(case));
        card.describe(case);
        card.lines.join("\n")
    }

    fn field(&mut self, label: &str, lines: Vec<String>) {
        for (number, line) in lines.iter().enumerate() {
            let label = match (number, label) {
                (1.., _) => " ".repeat(LABEL).normal(),
                (_, "hint" | "at") => pad(label, LABEL).cyan().bold(),
                _ => pad(label, LABEL).dimmed(),
            };
            self.lines.push(format!("  {label}{line}").trim_end().to_owned());
        }
    }

    fn prose(&mut self, label: &str, message: &str) {
        let columns = screen::edge().map_or(usize::MAX, |_| self.columns);
        let lines = text::escape_lines(message).iter().flat_map(|line| text::wrap(line, columns)).collect();
        self.field(label, if self.view.verbose { lines } else { shorten(lines, MESSAGE_LINES, 0) });
    }

    fn describe(&mut self, case: &CaseResult) {
        if let Some(evidence) = &case.evidence {
            self.data(evidence, case.verdict);
            self.stderr(&evidence.stderr);
        }
        if let Some(message) = &case.message {
            self.prose("why", message);
        }
        for hint in &case.hints {
            match hint.strip_prefix("at ") {
                Some(place) => self.place(&escape(place)),
                None => self.prose("hint", hint),
            }
        }
    }

    fn stderr(&mut self, stderr: &str) {
        let mut lines = text::escape_lines(stderr.trim_end().trim_start_matches(['\r', '\n']));
        if !self.view.verbose {
            lines.retain(|line| !line.is_empty() && !crash::is_runtime_noise(line));
            let fold = |run: &[String]| match run {
                [line, _, _, ..] => {
                    vec![
                        clip(line, self.columns),
                        format!("… {} more of the same", run.len() - 1).dimmed().to_string(),
                    ]
                }
                _ => run.iter().map(|line| clip(line, self.columns)).collect(),
            };
            lines = shorten(
                lines.chunk_by(|a, b| a == b).flat_map(fold).collect(),
                STDERR_LINES / 2,
                STDERR_LINES / 2,
            );
        }
        self.field("stderr", lines);
    }

    /// `file:line` is never cut, as terminals and editors make a link of it.
    fn place(&mut self, place: &str) {
        let ends_line_number = |(at, _): &(usize, &str)| {
            place[..*at].rsplit_once(':').is_some_and(|(_, number)| number.parse::<usize>().is_ok())
        };
        let lines = match place.match_indices(": ").find(ends_line_number) {
            Some((at, _)) => vec![place[..at].bold().to_string(), clip(&place[at + 2..], self.columns)],
            None => vec![place.to_owned()],
        };
        self.field("at", lines);
    }

    fn data(&mut self, evidence: &Evidence, verdict: Verdict) {
        let (columns, spaces) = (self.columns, evidence.only_layout);
        self.field("input", excerpt::draw(&evidence.input, Style::default(), columns));
        if let Some(dialogue) = &evidence.dialogue {
            self.dialogue(dialogue);
        }
        let marked = evidence
            .expected
            .as_ref()
            .zip(evidence.got.as_ref())
            .filter(|(expected, _)| expected.mark.is_some() && !spaces);
        if let Some(grid) = marked.and_then(|(expected, got)| grid::side_by_side(expected, got, columns)) {
            return self.field("output", grid);
        }
        // After a crash or a timeout, an empty output says nothing.
        let is_about_output = matches!(verdict, Verdict::WrongAnswer | Verdict::Presentation | Verdict::Ran);
        if let Some(got) = evidence.got.as_ref().filter(|got| is_about_output || !got.lines.is_empty()) {
            let style = Style { shows_spaces: spaces, is_output: false };
            evidence
                .expected
                .iter()
                .for_each(|expected| self.field("expected", excerpt::draw(expected, style, columns)));
            self.field("got", excerpt::draw(got, Style { is_output: true, ..style }, columns));
        }
    }

    fn dialogue(&mut self, dialogue: &Dialogue) {
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
            let name = if *speaker == Speaker::Solution { "  solution:" } else { "interactor:" };
            format!("{} {}", name.dimmed(), clip(&escape(bytes), self.columns.saturating_sub(name.len() + 1)))
        };
        let lead = if dialogue.lines.is_empty() {
            Some("(nothing was said)")
        } else {
            dialogue.is_cut.then_some("…")
        };
        self.field(
            "dialogue",
            lead.map(|lead| lead.dimmed().to_string())
                .into_iter()
                .chain(dialogue.lines.iter().map(line))
                .collect(),
        );
    }
}

pub fn limits_line(limits: &crate::limits::Limits, report: &SolutionResult) -> String {
    let terms =
        if report.terms.is_empty() { String::new() } else { format!(" ({})", report.terms.join("; ")) };
    table::limits(limits) + &terms
}
