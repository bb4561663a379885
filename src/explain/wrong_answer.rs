//! Recognises the common ways in which an output is wrong. A hint must account for every difference.

use std::collections::BTreeSet;
use std::io::{self, Seek, SeekFrom};

use super::excerpt::Excerpt;
use super::hint::{Hint, LineRun, Spacing};
use super::mismatch::{Gap, Mismatch};
use super::words;
use crate::config::Comparison;
use crate::data::DataReader;
use crate::limits::MIB;
use crate::text;

/// Larger texts are only streamed, which keeps the judge's memory flat.
const LARGEST: u64 = 2 * MIB;
/// Fewer lines than this may agree by chance, unless they start the text.
const LINES_BEYOND_CHANCE: usize = 3;

pub fn hint(
    expected: &mut DataReader,
    got: &mut DataReader,
    mismatch: &Mismatch,
    comparison: &Comparison,
) -> io::Result<Option<Hint>> {
    if let Some((wanted, found)) = &mismatch.gaps {
        return Ok(Some(Hint::Spacing(spacing(wanted, found))));
    }
    if got.length == 0 {
        return Ok(Some(Hint::NothingPrinted));
    }
    expected.seek(SeekFrom::Start(mismatch.word_starts.0))?;
    got.seek(SeekFrom::Start(mismatch.word_starts.1))?;
    if let Some(mistake) = words::mistake(&mut *expected, &mut *got, comparison)? {
        return Ok(Some(Hint::Words(mistake)));
    }
    if expected.length.max(got.length) > LARGEST {
        return Ok(uneven_ends(mismatch));
    }
    let (expected, got) = (expected.slice(0, LARGEST)?, got.slice(0, LARGEST)?);
    Ok(pattern(&String::from_utf8_lossy(&expected), &String::from_utf8_lossy(&got)))
}

/// One text ends just where the other starts a new line.
fn uneven_ends(Mismatch { expected, got, .. }: &Mismatch) -> Option<Hint> {
    let has_ended = |text: &Excerpt| text.mark.is_some_and(|(row, _)| row >= text.lines.len());
    let starts_line = |text: &Excerpt| text.mark.is_some_and(|(_, offset)| offset == 0);
    if has_ended(got) && starts_line(expected) {
        Some(Hint::MissingLines(LineRun::AtEnd { count: None }))
    } else {
        (has_ended(expected) && starts_line(got)).then_some(Hint::ExtraLines(LineRun::AtEnd { count: None }))
    }
}

fn spacing(wanted: &Gap, found: &Gap) -> Spacing {
    let breaks = |gap: &Gap| gap.bytes.iter().filter(|&&byte| byte == b'\n').count();
    let indent = |gap: &Gap| gap.bytes.iter().rev().take_while(|&&byte| byte != b'\n').count();
    let has_return = |gap: &Gap| gap.bytes.contains(&b'\r');
    match (breaks(wanted), breaks(found)) {
        (1, 0) if found.ends_text => Spacing::FinalNewlineMissing,
        (0, 1) if found.ends_text => Spacing::AnswerHasNoFinalNewline,
        (1.., 0) if !found.starts_text => Spacing::LineBreakMissing,
        (0, 1..) if !found.starts_text => Spacing::ExtraLineBreak,
        (wanted, found) if wanted < found => Spacing::ExtraEmptyLine,
        (wanted, found) if wanted > found => Spacing::EmptyLineMissing,
        (0, 0) if !found.starts_text && !found.ends_text => Spacing::BetweenWords,
        _ if !found.ends_text && indent(wanted) > indent(found) => Spacing::IndentMissing,
        _ if !found.ends_text && indent(wanted) < indent(found) => Spacing::ExtraIndent,
        _ if has_return(wanted) != has_return(found) => Spacing::LineEnds,
        _ if wanted.bytes.len() < found.bytes.len() => Spacing::TrailingSpace,
        _ => Spacing::AtEdgeOfLine,
    }
}

fn pattern(expected: &str, got: &str) -> Option<Hint> {
    if got.trim_ascii().is_empty() {
        return Some(Hint::OnlyWhiteSpacePrinted);
    }
    invisible(expected, got)
        .or_else(|| among_other_text(expected, got))
        .or_else(|| line_by_line(expected, got))
}

fn invisible(expected: &str, got: &str) -> Option<Hint> {
    let is_hidden =
        |c: char| !c.is_ascii_whitespace() && (c.is_control() || c.is_whitespace() || text::is_invisible(c));
    let in_output = got.chars().find(|&c| is_hidden(c));
    let character = in_output.or_else(|| expected.chars().find(|&c| is_hidden(c)))?;
    let visible =
        |text: &str| text.chars().filter(|&c| !is_hidden(c) || c.is_whitespace()).collect::<String>();
    let is_rest_right = visible(expected).split_whitespace().eq(visible(got).split_whitespace());
    is_rest_right.then_some(Hint::Invisible { character, is_in_answer: in_output.is_none() })
}

/// The whole answer is there, in order, among text that reads like a prompt or a debug print.
fn among_other_text(expected: &str, got: &str) -> Option<Hint> {
    let reads_like_prompt = |line: &str| {
        let lower = line.to_lowercase();
        let is_labelled = line.contains([':', '=', '?', '>'])
            || ["debug", "enter ", "입력"].iter().any(|word| lower.contains(word));
        let is_collection = line.starts_with(['[', '{']) && line.ends_with([']', '}']) && line.contains(',');
        (is_labelled && line.contains(char::is_alphabetic)) || is_collection
    };
    // One `Case #3: 5` too many is no debug print.
    let lead = |line: &str| line.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().to_owned();
    let answer_leads: BTreeSet<String> =
        expected.lines().filter(|line| reads_like_prompt(line)).map(lead).collect();
    let mut wanted = expected.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    wanted.peek()?;
    let mut example = None;
    let lines: Vec<&str> = got.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    // A debug line may end with the same value as the answer, so whole lines are preferred.
    let stands_alone: BTreeSet<&str> = lines.iter().copied().collect();
    for line in lines {
        let prompt = wanted
            .peek()
            .filter(|next| !stands_alone.contains(*next))
            .and_then(|next| line.strip_suffix(next));
        let extra = match prompt.filter(|prompt| prompt.ends_with([' ', ':', '=', '?', '>'])) {
            _ if wanted.next_if_eq(&line).is_some() => continue,
            Some(prompt) => wanted.next().map_or(prompt, |_| prompt),
            None => line,
        };
        example = example.or(Some(extra));
        (reads_like_prompt(extra) && !answer_leads.contains(&lead(extra))).then_some(())?;
    }
    let example = text::clip(example.filter(|_| wanted.peek().is_none())?.trim(), 30);
    Some(Hint::OtherText { example })
}

fn line_by_line(expected: &str, got: &str) -> Option<Hint> {
    let [mut expected, mut got] =
        [expected, got].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if expected.len() != got.len() {
        return one_run_of_lines(&expected, &got);
    }
    let has_same_words = |(expected, got): (&&str, &&str)| sorted_words(expected) == sorted_words(got);
    if expected != got && expected.iter().zip(&got).all(has_same_words) {
        return Some(Hint::WordsInAnotherOrder);
    }
    expected.sort_unstable();
    got.sort_unstable();
    // Two wrong answers out of YES and NO look like a swap.
    let kinds = expected.chunk_by(|a, b| a == b).count();
    let is_no_accident = kinds > 2 || expected.iter().all(|line| line.trim().contains(' '));
    (expected == got && is_no_accident).then_some(Hint::LinesInAnotherOrder)
}

fn sorted_words(line: &str) -> Vec<&str> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    words.sort_unstable();
    words
}

/// The longer text is the shorter with one run of lines put in.
fn one_run_of_lines(expected: &[&str], got: &[&str]) -> Option<Hint> {
    let shared = expected.len().min(got.len());
    let count = expected.len().abs_diff(got.len());
    let before = expected.iter().zip(got).take_while(|(a, b)| a == b).count();
    let after = expected.iter().rev().zip(got.iter().rev()).take_while(|(a, b)| a == b).count();
    let run = if expected.is_empty() {
        return Some(Hint::AnswerIsEmpty);
    } else if before == shared {
        LineRun::AtEnd { count: Some(count) }
    } else if before + after >= shared && shared >= LINES_BEYOND_CHANCE {
        LineRun::Inside { count, line: before + 1 }
    } else {
        return None;
    };
    Some(if got.len() < expected.len() { Hint::MissingLines(run) } else { Hint::ExtraLines(run) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_get_no_hint() {
        let table = [
            ("3", "1 2 3"),
            ("Case 1: 5", "Case 1: 6"),
            ("5", "x = 15"),
            ("1\n2", "2"),
            ("Case 2: 5", "Case 1: 4\nCase 2: 5"),
            ("1\n2\n3\n4\n5", "1\n2\n9\n5"),
        ];
        for (expected, got) in table {
            assert_eq!(pattern(expected, got), None, "{expected} / {got}");
        }
    }

    #[test]
    fn a_run_of_lines_is_placed_and_counted() {
        let (long, short) = ("a\nb\nc\nd\ne", "a\nd\ne");
        assert_eq!(pattern(long, short).unwrap(), Hint::MissingLines(LineRun::Inside { count: 2, line: 2 }));
        assert_eq!(pattern(short, long).unwrap(), Hint::ExtraLines(LineRun::Inside { count: 2, line: 2 }));
    }
}
