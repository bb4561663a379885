//! The card that shows one failure.

use colored::Colorize;

use super::screen::{self, paint};
use super::{View, excerpt, table};
use crate::check::interact::{Dialogue, Speaker};
use crate::engine::{CaseResult, Entry, Evidence, Report};
use crate::exec::os;
use crate::files;
use crate::problem::Program;
use crate::text::{self, clip, escape, pad};
use crate::verdict::Verdict;

const LABEL: usize = 10;
const INDENT: usize = LABEL + 2;
const STDERR_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;

pub struct Card<'a> {
    entry: &'a Entry,
    view: &'a View,
    columns: usize,
    lines: Vec<String>,
}

/// Keeps the first `head` and the last `tail` lines.
fn shorten(mut lines: Vec<String>, head: usize, tail: usize) -> Vec<String> {
    if lines.len() > head + tail + 1 {
        let gap = format!("… {} more lines (-v shows them)", lines.len() - head - tail).dimmed().to_string();
        lines.splice(head..lines.len() - tail, [gap]);
    }
    lines
}

impl<'a> Card<'a> {
    fn new(entry: &'a Entry, view: &'a View, verdict: Verdict, case: Option<&CaseResult>) -> Self {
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
            entry,
            view,
            columns: screen::width().saturating_sub(INDENT).max(8),
            lines: vec![String::new(), heading],
        }
    }

    /// For a solution that did not get what was expected.
    pub fn of_report(entry: &'a Entry, report: &Report, view: &'a View) -> String {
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
            card.again(case);
        }
        card.lines.join("\n")
    }

    /// For an output that there is no answer to compare with.
    pub fn of_unchecked(entry: &'a Entry, case: &CaseResult, view: &'a View) -> String {
        let mut card = Self::new(entry, view, case.verdict, Some(case));
        card.describe(case);
        card.lines.join("\n")
    }

    fn field(&mut self, label: &str, lines: Vec<String>) {
        for (number, line) in lines.iter().enumerate() {
            let label = if number == 0 && !label.is_empty() {
                pad(label, LABEL).dimmed().to_string()
            } else {
                " ".repeat(LABEL)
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
            let stderr = text::escape_lines(evidence.stderr.trim_end())
                .iter()
                .map(|line| clip(line, self.columns))
                .collect();
            self.field(
                "stderr",
                if self.view.verbose { stderr } else { shorten(stderr, STDERR_LINES / 2, STDERR_LINES / 2) },
            );
        }
        if let Some(message) = &case.message {
            self.prose("why", message);
        }
        for hint in &case.hints {
            match hint.strip_prefix("at ") {
                Some(place) => self.field("at", vec![escape(place)]),
                None => self.prose("hint", hint),
            }
        }
    }

    fn data(&mut self, evidence: &Evidence, verdict: Verdict) {
        let (columns, spaces) = (self.columns, evidence.only_layout);
        self.field("input", excerpt::draw(&evidence.input, false, false, columns));
        if let Some(dialogue) = &evidence.dialogue {
            self.dialogue(dialogue);
        }
        let marked = evidence
            .expected
            .as_ref()
            .zip(evidence.got.as_ref())
            .filter(|(expected, _)| expected.mark.is_some() && !spaces);
        if let Some(grid) = marked.and_then(|(expected, got)| excerpt::side_by_side(expected, got, columns)) {
            return self.field("output", grid);
        }
        // After a crash or a timeout, an empty output says nothing.
        let is_about_output = matches!(verdict, Verdict::WrongAnswer | Verdict::Presentation | Verdict::Ran);
        if let Some(got) = evidence.got.as_ref().filter(|got| is_about_output || !got.lines.is_empty()) {
            evidence
                .expected
                .iter()
                .for_each(|expected| self.field("expected", excerpt::draw(expected, spaces, false, columns)));
            self.field("got", excerpt::draw(got, spaces, true, columns));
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

    fn again(&mut self, case: &CaseResult) {
        let problem = &self.entry.problem;
        if problem.cases.get(case.index).is_none() {
            return;
        }
        let as_operand = |path: String| if path.starts_with('-') { format!("./{path}") } else { path };
        let is_id = self.view.problems.join(&problem.id) == problem.dir && !problem.id.starts_with('-');
        let target = if is_id { problem.id.clone() } else { as_operand(files::shown(&problem.dir)) };
        let program = match &self.entry.solution.program {
            Program::Source(source) => ["-s".into(), as_operand(files::shown(&source.path))],
            Program::Command(words) => ["-c".into(), os::join_command(words)],
        };
        let pattern = globset::escape(&case.name);
        let case = if pattern.starts_with('-') {
            vec![format!("--case={pattern}")]
        } else {
            vec!["--case".into(), pattern]
        };
        // A problem may be called `list`.
        let verb = target.chars().all(|c| c.is_ascii_lowercase()).then(|| "run".to_owned());
        let words = [
            &["judge".into()],
            &self.view.rerun_prefix[..],
            verb.as_slice(),
            &[target],
            &program,
            &case,
            &self.view.rerun_flags,
        ]
        .concat();
        self.field("again", vec![escape(os::join_command(&words))]);
    }
}

pub fn limits_line(limits: &crate::limits::Limits, report: &Report) -> String {
    let terms =
        if report.terms.is_empty() { String::new() } else { format!(" ({})", report.terms.join("; ")) };
    table::limits(limits) + &terms
}
