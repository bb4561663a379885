//! One student's page: their marks, verdicts and sources.
//!
//! A program can print its input, into its output or into the message of a crash. So of a case that is no
//! sample, the page has only words that the judge chose, and lines of the student's own source.

use std::path::PathBuf;

use maud::{Markup, html};

use super::page::{class_of, document, score_cell};
use super::{mark_cell, name_in_table, total_cell};
use crate::check::Speaker;
use crate::explain::{Excerpt, Hint, visible};
use crate::judge::{CaseResult, Evidence};
use crate::limits::{KIB, MAX_SOURCE_BYTES};
use crate::report::wording::grading::{hint_on_secret_case, verdict_and_score};
use crate::report::wording::{Worded, all_words, limits_alone};
use crate::text::{self, escape, escape_lines};
use crate::verdict::{Verdict, text_of_score};
use crate::workflow::grade::{Attempt, ClassMarks, GradedProblem, ProblemMark, StudentMarks};
use crate::{case_names, files};

/// Of one attempt's sources together.
const MOST_SOURCE_SHOWN: usize = 256 * KIB as usize;
/// A case is secret if it has one of these words, even beside `example`.
const SECRET_WORDS: [&str; 4] = ["secret", "hidden", "private", "counter"];

pub fn page(student: &StudentMarks, class: &ClassMarks) -> String {
    let by_problem = || class.problems.iter().zip(&student.marks);
    let unjudged = || student.unmatched.iter().chain(&student.passed_over);
    let body = html! {
        table.marks {
            @for (at, (graded, mark)) in by_problem().enumerate() {
                tr {
                    th { a href={ "#problem-" (at) } { (title_of(graded)) } }
                    (score_cell(&mark_cell(mark)))
                    td.dim { "of " (text_of_score(graded.max)) }
                }
            }
            tr { th { "total" } (score_cell(&total_cell(student, class))) td.dim { "of " (text_of_score(class.max_total())) } }
        }
        @if unjudged().next().is_some() {
            h2 { "Files that were not judged" }
            ul { @for file in unjudged() { li { (escape(&file.name)) ": " (escape(file.cause.words())) } } }
        }
        @for (at, (graded, mark)) in by_problem().enumerate() {
            h2 id={ "problem-" (at) } { (title_of(graded)) }
            (problem(mark))
        }
    };
    document(&name_in_table(student), body)
}

fn title_of(GradedProblem { problem, .. }: &GradedProblem) -> String {
    escape(
        problem
            .settings
            .title
            .as_ref()
            .map_or(problem.id.clone(), |title| format!("{}: {title}", problem.id)),
    )
}

fn problem(mark: &ProblemMark) -> Markup {
    html! {
        @if mark.score.is_none() { p.blank { "This mark is left to your teacher." } }
        @if mark.is_missing() { p { "Nothing was handed in for this problem." } }
        @for (at, it) in mark.attempts.iter().enumerate() {
            h3 {
                (escape(it.name())) " "
                span class=(class_of(it.judged.result.verdict)) { (verdict_and_score(it)) }
                @if mark.attempts.len() > 1 && mark.score.is_some() {
                    span.dim { @if at == 0 { " counts, as your best" } @else { " does not count" } }
                }
            }
            // The reason for a fault of the jury may quote a secret case.
            @if it.score.is_some() { (results(it)) }
            (sources(&it.files))
        }
    }
}

fn results(attempt: &Attempt) -> Markup {
    let result = &attempt.judged.result;
    let compiler_output = result.reason.as_ref().filter(|_| result.verdict == Verdict::CompileError);
    let groups: Vec<_> = result.score.iter().flat_map(|score| score.shown_groups()).collect();
    let warnings = result.warnings.iter().filter(|warning| attempt.files.contains(&warning.location.path));
    html! {
        @if let Some(output) = compiler_output { p { "It does not compile:" } pre { (lines(&output.words())) } }
        @for warning in warnings { p { "Warning: " (escape(warning.words())) } }
        @if let Some((limits, _)) = &result.limits { p.dim { "The limits are " (limits_alone(limits)) "." } }
        @if !groups.is_empty() && !result.cases.is_empty() {
            table {
                @for group in groups {
                    tr {
                        th { "group " (escape(&group.name)) }
                        td class=(class_of(group.verdict)) { (group.verdict) }
                        td.score { @if let Some(score) = group.score { (text_of_score(score)) } }
                        td.dim {
                            @if let Some(max) = group.max { "of " (text_of_score(max)) }
                            @if let Some(needed) = &group.failed_need { ", as it needs " (escape(needed)) }
                        }
                    }
                }
            }
        }
        @if !result.cases.is_empty() {
            details open[result.verdict != Verdict::Accepted] {
                summary { (text::count(result.cases.len(), "case")) }
                table.cases { @for it in &result.cases { (case(attempt, it)) } }
            }
        }
    }
}

fn is_shown_to_students(case: &CaseResult) -> bool {
    let name = case.name.to_lowercase();
    case_names::is_sample(&case.name) && !SECRET_WORDS.iter().any(|word| name.contains(word))
}

fn explanation(attempt: &Attempt, case: &CaseResult) -> Vec<String> {
    let own_line = |hint: &Hint| match hint {
        Hint::At(place) if attempt.files.contains(&place.path) && !place.code.is_empty() => {
            Some(hint.words())
        }
        _ => None,
    };
    let hints = attempt.judged.hints(case).iter().filter(|hint| !matches!(hint, Hint::FasterLanguage(_)));
    match case.verdict {
        Verdict::Skipped => vec!["not run, as it could not change the mark".into()],
        verdict if !verdict.is_failure() => Vec::new(),
        _ if is_shown_to_students(case) => {
            [all_words(case.reason.as_slice()), hints.map(Worded::words).collect()].concat()
        }
        _ => hints.filter_map(|hint| own_line(hint).or_else(|| hint_on_secret_case(hint))).collect(),
    }
}

fn case(attempt: &Attempt, case: &CaseResult) -> Markup {
    let explanation = explanation(attempt, case);
    let shows_data = is_shown_to_students(case) && case.verdict.is_failure();
    html! {
        tr {
            th { (escape(&case.name)) }
            td class=(class_of(case.verdict)) { (case.verdict) " " span.dim { (meaning(case.verdict)) } }
            td.score.dim { @if case.verdict != Verdict::Skipped { (text::duration(case.usage.cpu)) } }
        }
        @if shows_data || !explanation.is_empty() {
            tr.why {
                td colspan="3" {
                    @for line in &explanation { p { (lines(line)) } }
                    @if shows_data {
                        @if let Some(evidence) = &case.evidence { (texts(evidence)) }
                        @if let Some(stderr) = &case.stderr { figure { figcaption { "stderr" } pre { (lines(stderr)) } } }
                    }
                }
            }
        }
    }
}

/// Students may not know the judge's codes.
fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::Partial => "partly right",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::Presentation => "wrong spacing",
        Verdict::TimeLimit => "too slow",
        Verdict::MemoryLimit => "too much memory",
        Verdict::OutputLimit => "too much output",
        Verdict::RuntimeError => "crashed",
        Verdict::Ran => "not checked",
        Verdict::CompileError | Verdict::JudgeError | Verdict::Skipped => "",
    }
}

fn lines(message: &str) -> String {
    escape_lines(message).join("\n")
}

fn texts(evidence: &Evidence) -> Markup {
    let texts = [
        ("input", Some(&evidence.input)),
        ("expected", evidence.expected.as_ref()),
        ("got", evidence.got.as_ref()),
    ];
    html! {
        div.texts {
            @for (label, text) in texts {
                @if let Some(text) = text { figure { figcaption { (label) } (excerpt(text, evidence.only_layout)) } }
            }
        }
        @if let Some(dialogue) = &evidence.dialogue {
            figure {
                figcaption { "dialogue" }
                pre {
                    @for (speaker, line) in &dialogue.lines {
                        span.dim { @if *speaker == Speaker::Solution { "  you: " } @else { "judge: " } } (escape(line)) "\n"
                    }
                }
            }
        }
    }
}

/// The first difference is marked to the end of its line.
fn excerpt(excerpt: &Excerpt, shows_spaces: bool) -> Markup {
    let shown = |bytes: &[u8]| if shows_spaces { visible(bytes).replace(' ', "·") } else { visible(bytes) };
    html! {
        pre {
            // A browser drops a line break that comes first.
            span.dim { @if excerpt.first > 1 { "…\n" } @else if excerpt.lines.is_empty() { "(empty)" } }
            @for (row, line) in excerpt.lines.iter().enumerate() {
                @let offset = excerpt.mark.filter(|(marked, _)| *marked == row).map(|(_, offset)| offset);
                @let (before, after) = line.bytes.split_at(text::char_start(&line.bytes, offset.unwrap_or(line.bytes.len())));
                (shown(before)) @if offset.is_some() { mark { (shown(after)) } } "\n"
            }
            @if excerpt.has_more { span.dim { "…" } }
        }
    }
}

fn sources(paths: &[PathBuf]) -> Markup {
    let mut room = MOST_SOURCE_SHOWN;
    let shown = paths.iter().map(|path| {
        let mut text = files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default();
        let left_out = text.split_off(text.floor_char_boundary(room)).len();
        room -= text.len();
        (files::shown(path), text, left_out)
    });
    html! {
        @for (name, text, left_out) in shown {
            figure {
                figcaption { (escape(name)) }
                pre.source { @for line in escape_lines(&text) { code { (line) } "\n" } }
                @if left_out > 0 { p.dim { "and " (text::size(left_out as u64)) " more" } }
            }
        }
    }
}
