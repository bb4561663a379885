//! The card that shows one failure.

use colored::{ColoredString, Colorize};

use super::View;
use super::draw_excerpt::{self, Style};
use super::screen::{self, paint};
use super::wording::{Detail, Worded, all_words, file_and_line, limits_and_origin, quotations};
use super::{command_lines, grid};
use crate::check::{Dialogue, Speaker};
use crate::engine::{Judged, SolutionReason, Submission};
use crate::explain::{Excerpt, Hint, crash};
use crate::files;
use crate::judge::{CaseResult, Evidence, WholeOutput};
use crate::text::{self, clip, escape, pad};
use crate::verdict::Verdict;
use crate::workflow::stress::Finding;

const LABEL: usize = 10;
const INDENT: usize = LABEL + 2;
const STDERR_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;
/// Whoever is asked about an input must see all of it, if it is no longer than this.
const QUESTION_LINES: usize = 40;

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
    fn new(submission: &'a Submission, view: &'a View, verdict: Verdict, case: Option<&CaseResult>) -> Self {
        Self::headed(submission, view, paint(verdict, verdict.code()), case)
    }

    fn headed(
        submission: &'a Submission,
        view: &'a View,
        code: ColoredString,
        case: Option<&CaseResult>,
    ) -> Self {
        let mut heading =
            format!("{}  {}", escape(&submission.problem.id), escape(&submission.solution.name));
        if let Some(case) = case {
            heading += &format!("  on {}", escape(&case.name));
            if let Some(pass) = case.pass {
                heading += &format!(", pass {pass}");
            }
        }
        let room = screen::edge().unwrap_or(usize::MAX).saturating_sub(code.len() + 2);
        let file = case
            .and_then(|case| submission.problem.cases.get(case.index?)?.input.path())
            .map(|path| format!("  ({})", escape(files::shown(path))));
        let file = file
            .filter(|file| text::width(&heading) + text::width(file) <= room)
            .map(|file| file.dimmed().to_string());
        let heading =
            format!("{code}  {}{}", text::clip_start(&heading, room).bold(), file.unwrap_or_default());
        Self {
            view,
            columns: screen::width().saturating_sub(INDENT).max(8),
            lines: vec![String::new(), heading],
        }
    }

    /// For a solution that did not get what was expected.
    pub fn of_failure(judged: &'a Judged, view: &'a View) -> String {
        let Judged { submission, result, .. } = judged;
        let failure = result.first_failure().filter(|_| result.verdict != Verdict::Skipped);
        let mut card = Self::new(submission, view, result.verdict, failure);
        match &result.reason {
            // The case will say it.
            Some(SolutionReason::Case(reason))
                if failure.is_some_and(|case| case.reason.as_ref() == Some(reason)) => {}
            Some(reason) => card.message(&reason.words(), result.verdict),
            None => {}
        }
        if let Some(case) = failure {
            card.describe(case, judged.hints(case));
            judged.invalid_finding.iter().for_each(|invalid| card.prose("hint", &invalid.words()));
            card.leeways(judged);
            card.limits(judged, case);
            if case.index.is_some() {
                card.field("again", vec![command_lines::command(submission, result, case, view)]);
            }
        }
        card.lines.join("\n")
    }

    /// For a finding that is a failure only if its input is allowed.
    pub fn of_question(judged: &'a Judged, finding: &Finding, view: &'a View) -> String {
        let mut case = judged.result.cases[0].clone();
        let code = screen::paint_question(&format!("{}?", case.verdict));
        let mut card = Self::headed(&judged.submission, view, code, Some(&case));
        if let Some((evidence, whole)) =
            case.evidence.as_mut().zip(Excerpt::whole(&finding.text, QUESTION_LINES))
        {
            evidence.input = whole;
        }
        card.describe(&case, judged.hints(&case));
        card.limits(judged, &case);
        if !finding.oddities.is_empty() {
            card.prose(
                "unusual",
                &format!("unlike in any case, {}", all_words(&finding.oddities).join("; ")),
            );
        }
        for (label, sentences) in finding.coverage.iter().flat_map(quotations) {
            card.prose(label, &sentences.join("\n"));
        }
        card.lines.join("\n")
    }

    /// For an output that differs from the answer, and may be right all the same.
    pub fn of_excused(judged: &'a Judged, case: &CaseResult, view: &'a View) -> String {
        let mut card = Self::new(&judged.submission, view, case.verdict, None);
        card.describe(case, &case.hints);
        card.leeways(judged);
        card.lines.join("\n")
    }

    fn leeways(&mut self, judged: &Judged) {
        judged.leeways.iter().for_each(|leeway| self.prose("hint", &leeway.words()));
    }

    fn limits(&mut self, judged: &Judged, case: &CaseResult) {
        if let (Verdict::TimeLimit | Verdict::MemoryLimit, Some((limits, origin))) =
            (case.verdict, &judged.result.limits)
        {
            self.prose("limits", &limits_and_origin(limits, origin));
        }
    }

    /// For a solution that could not be judged.
    pub fn of_message(submission: &'a Submission, verdict: Verdict, message: &str, view: &'a View) -> String {
        let mut card = Self::new(submission, view, verdict, None);
        card.message(message, verdict);
        card.lines.join("\n")
    }

    /// For a run whose input and output the user has just seen.
    pub fn explanation_alone(judged: &'a Judged, view: &'a View) -> String {
        let mut card = Self::new(&judged.submission, view, judged.result.verdict, None);
        card.lines.clear();
        judged.result.cases.iter().for_each(|case| card.explain(case, judged.hints(case)));
        card.lines.join("\n")
    }

    /// For a case that a message has just named.
    pub fn without_heading(submission: &'a Submission, case: &CaseResult, view: &'a View) -> String {
        let mut card = Self::new(submission, view, case.verdict, None);
        card.lines.clear();
        card.describe(case, &case.hints);
        card.lines.join("\n")
    }

    /// A compiler's output keeps its own layout, and the whole width.
    fn message(&mut self, message: &str, verdict: Verdict) {
        if !message.contains('\n') && verdict != Verdict::CompileError {
            return self.prose("why", message);
        }
        let lines = match verdict {
            Verdict::CompileError if !self.view.verbose => {
                shorten(text::escape_lines(message), MESSAGE_LINES, 0)
            }
            _ => screen::message_lines(message, Detail::of_verbose(self.view.verbose)),
        };
        self.lines.extend(lines.iter().map(|line| format!("  {line}")));
    }

    /// For a case other than the first failure: one with no answer, or one whose whole output was asked for.
    pub fn of_case(submission: &'a Submission, case: &CaseResult, view: &'a View) -> String {
        let mut card = Self::new(submission, view, case.verdict, Some(case));
        card.describe(case, &case.hints);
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
        let half = MESSAGE_LINES / 2;
        self.field(label, if self.view.verbose { lines } else { shorten(lines, half, half) });
    }

    fn describe(&mut self, case: &CaseResult, hints: &[Hint]) {
        if let Some(evidence) = &case.evidence {
            self.data(evidence, case.verdict);
            if let Some(output) = evidence.whole_output.as_ref().filter(|_| evidence.dialogue.is_none()) {
                self.whole_output(output);
            }
            self.stderr(
                evidence.brief_stderr.as_ref().filter(|_| !self.view.verbose).unwrap_or(&evidence.stderr),
            );
        }
        self.explain(case, hints);
    }

    fn explain(&mut self, case: &CaseResult, hints: &[Hint]) {
        if let Some(award) = case.award {
            self.prose("earned", &award.words());
        }
        if let Some(reason) = &case.reason {
            self.prose("why", &reason.words());
        }
        for hint in hints {
            match hint {
                Hint::At(location) => self.location(location),
                other => self.prose("hint", &other.words()),
            }
        }
    }

    fn whole_output(&mut self, output: &WholeOutput) {
        let text = output.bytes.strip_suffix(b"\n").unwrap_or(&output.bytes);
        let mut lines: Vec<String> = text.split(|&byte| byte == b'\n').map(escape).collect();
        if output.bytes.is_empty() {
            lines = vec!["(empty)".dimmed().to_string()];
        } else if output.bytes_left_out > 0 {
            lines.push(
                format!("… {} more, with `judge try`", text::size(output.bytes_left_out))
                    .dimmed()
                    .to_string(),
            );
        }
        self.field("stdout", lines);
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
    fn location(&mut self, location: &crash::Location) {
        let code = clip(&escape(&location.code), self.columns);
        self.field("at", vec![escape(file_and_line(location)).bold().to_string(), code]);
    }

    fn data(&mut self, evidence: &Evidence, verdict: Verdict) {
        let (columns, spaces) = (self.columns, evidence.only_layout);
        self.field("input", draw_excerpt::draw(&evidence.input, Style::default(), columns));
        if let Some(dialogue) = &evidence.dialogue {
            self.dialogue(dialogue);
        }
        // Where no difference is to be pointed at, the whole output says it all.
        if evidence.whole_output.is_some() && evidence.got.as_ref().is_none_or(|got| got.mark.is_none()) {
            return;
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
        let is_about_output =
            matches!(verdict, Verdict::WrongAnswer | Verdict::Presentation | Verdict::Partial | Verdict::Ran);
        if let Some(got) = evidence.got.as_ref().filter(|got| is_about_output || !got.lines.is_empty()) {
            let style = Style { shows_spaces: spaces, is_output: false };
            evidence
                .expected
                .iter()
                .for_each(|expected| self.field("expected", draw_excerpt::draw(expected, style, columns)));
            self.field("got", draw_excerpt::draw(got, Style { is_output: true, ..style }, columns));
        }
    }

    fn dialogue(&mut self, dialogue: &Dialogue) {
        let columns = if self.view.verbose { usize::MAX } else { self.columns };
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
            let name = if *speaker == Speaker::Solution { "  solution:" } else { "interactor:" };
            format!("{} {}", name.dimmed(), clip(&escape(bytes), columns.saturating_sub(name.len() + 1)))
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
