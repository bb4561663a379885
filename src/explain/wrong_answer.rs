//! Recognises the common ways in which an output is wrong. A hint must account for every difference.

use std::collections::BTreeSet;
use std::io::{self, Seek, SeekFrom};

use super::excerpt::Gap;
use super::{Excerpt, Mismatch, words};
use crate::config::Comparison;
use crate::data::DataReader;
use crate::limits::MIB;
use crate::text;

/// Larger texts are only streamed, which keeps the judge's memory flat.
const LARGEST: u64 = 2 * MIB;
/// Fewer lines than this may agree by chance, unless they start the text.
const TELLING_LINES: usize = 3;

pub fn hint(
    expected: &mut DataReader,
    got: &mut DataReader,
    mismatch: &Mismatch,
    comparison: &Comparison,
) -> io::Result<Option<String>> {
    if let Some((wanted, found)) = &mismatch.gaps {
        return Ok(Some(format!("the words are right, but {}", spacing(wanted, found))));
    }
    if got.length == 0 {
        return Ok(Some(NOTHING.into()));
    }
    expected.seek(SeekFrom::Start(mismatch.word_starts.0))?;
    got.seek(SeekFrom::Start(mismatch.word_starts.1))?;
    if let Some(hint) = words::hint(&mut *expected, &mut *got, comparison)? {
        return Ok(Some(hint));
    }
    if expected.length.max(got.length) > LARGEST {
        return Ok(uneven_ends(mismatch));
    }
    let (expected, got) = (expected.slice(0, LARGEST)?, got.slice(0, LARGEST)?);
    Ok(pattern(&String::from_utf8_lossy(&expected), &String::from_utf8_lossy(&got)))
}

/// One text ends just where the other starts a new line.
fn uneven_ends(Mismatch { expected, got, .. }: &Mismatch) -> Option<String> {
    let has_ended = |text: &Excerpt| text.mark.is_some_and(|(row, _)| row >= text.lines.len());
    let starts_line = |text: &Excerpt| text.mark.is_some_and(|(_, offset)| offset == 0);
    if has_ended(got) && starts_line(expected) {
        Some("the output is right as far as it goes, but lines at the end are missing".into())
    } else {
        (has_ended(expected) && starts_line(got))
            .then(|| "the whole answer is there, followed by extra lines".into())
    }
}

pub const NOTHING: &str = "the program printed nothing; is its output flushed, and sent to stdout?";

fn spacing(wanted: &Gap, found: &Gap) -> &'static str {
    let breaks = |gap: &Gap| gap.bytes.iter().filter(|&&byte| byte == b'\n').count();
    let indent = |gap: &Gap| gap.bytes.iter().rev().take_while(|&&byte| byte != b'\n').count();
    let has_return = |gap: &Gap| gap.bytes.contains(&b'\r');
    match (breaks(wanted), breaks(found)) {
        (1, 0) if found.ends_text => "the final newline is missing",
        (0, 1) if found.ends_text => "the answer has no final newline",
        (1.., 0) if !found.starts_text => "a line break is missing",
        (0, 1..) if !found.starts_text => "a line is broken where the answer's goes on",
        (wanted, found) if wanted < found => "there is an extra empty line",
        (wanted, found) if wanted > found => "an empty line is missing",
        (0, 0) if !found.starts_text && !found.ends_text => "the blanks between two of them differ",
        _ if !found.ends_text && indent(wanted) > indent(found) => {
            "blanks are missing at the start of a line"
        }
        _ if !found.ends_text && indent(wanted) < indent(found) => {
            "there are extra blanks at the start of a line"
        }
        _ if has_return(wanted) != has_return(found) => {
            "one text ends its lines with CRLF and the other with LF"
        }
        _ if wanted.bytes.len() < found.bytes.len() => "there is an extra space at the end of a line",
        _ => "the blanks at the edge of a line differ",
    }
}

fn pattern(expected: &str, got: &str) -> Option<String> {
    if got.trim_ascii().is_empty() {
        return Some("the program printed nothing but white space".into());
    }
    invisible(expected, got).or_else(|| buried(expected, got)).or_else(|| line_by_line(expected, got))
}

fn invisible(expected: &str, got: &str) -> Option<String> {
    let is_hidden =
        |c: char| !c.is_ascii_whitespace() && (c.is_control() || c.is_whitespace() || text::is_invisible(c));
    let (culprit, whose) = got
        .chars()
        .find(|&c| is_hidden(c))
        .map(|c| (c, "output"))
        .or_else(|| Some((expected.chars().find(|&c| is_hidden(c))?, "answer")))?;
    let visible =
        |text: &str| text.chars().filter(|&c| !is_hidden(c) || c.is_whitespace()).collect::<String>();
    visible(expected).split_whitespace().eq(visible(got).split_whitespace()).then(|| {
        format!("the {whose} holds an invisible character, U+{:04X}; the rest is right", culprit as u32)
    })
}

/// The whole answer is there, in order, among text that reads like a prompt or a debug print.
fn buried(expected: &str, got: &str) -> Option<String> {
    let is_chatter = |line: &str| {
        let lower = line.to_lowercase();
        let is_labelled = line.contains([':', '=', '?', '>'])
            || ["debug", "enter ", "입력"].iter().any(|word| lower.contains(word));
        let is_collection = line.starts_with(['[', '{']) && line.ends_with([']', '}']) && line.contains(',');
        (is_labelled && line.contains(char::is_alphabetic)) || is_collection
    };
    // One `Case #3: 5` too many is no debug print.
    let lead = |line: &str| line.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().to_owned();
    let answer_leads: BTreeSet<String> = expected.lines().filter(|line| is_chatter(line)).map(lead).collect();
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
        (is_chatter(extra) && !answer_leads.contains(&lead(extra))).then_some(())?;
    }
    let example = text::clip(example.filter(|_| wanted.peek().is_none())?.trim(), 30);
    Some(format!(
        "the answer is there, but among other text such as `{example}`; remove prompts, and send debug prints to stderr"
    ))
}

fn line_by_line(expected: &str, got: &str) -> Option<String> {
    let [mut expected, mut got] =
        [expected, got].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if expected.len() != got.len() {
        return one_run_of_lines(&expected, &got);
    }
    expected.sort_unstable();
    got.sort_unstable();
    // Two wrong answers out of YES and NO look like a swap.
    let kinds = expected.chunk_by(|a, b| a == b).count();
    let is_telling = kinds > 2 || expected.iter().all(|line| line.trim().contains(' '));
    (expected == got && is_telling).then(|| "the lines are all right, but in another order".into())
}

/// The longer text is the shorter with one run of lines put in.
fn one_run_of_lines(expected: &[&str], got: &[&str]) -> Option<String> {
    let (shared, gap) = (expected.len().min(got.len()), expected.len().abs_diff(got.len()));
    let before = expected.iter().zip(got).take_while(|(a, b)| a == b).count();
    let after = expected.iter().rev().zip(got.iter().rev()).take_while(|(a, b)| a == b).count();
    let (lines, extra) = (text::count(gap, "line"), text::count(gap, "extra line"));
    let (verb, line) = (if gap == 1 { "is" } else { "are" }, before + 1);
    Some(match (before == shared, got.len() < expected.len()) {
        (true, true) => {
            format!("the output is right as far as it goes, but {lines} at the end {verb} missing")
        }
        (true, false) if shared == 0 => "the answer is empty, but the program printed something".into(),
        (true, false) => format!("the whole answer is there, followed by {extra}"),
        _ if before + after < shared || shared < TELLING_LINES => return None,
        (false, true) => format!("{lines} {verb} missing at line {line}; the rest is right"),
        (false, false) => format!("there {verb} {extra} at line {line}; the rest is right"),
    })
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
        assert_eq!(pattern(long, short).unwrap(), "2 lines are missing at line 2; the rest is right");
        assert_eq!(pattern(short, long).unwrap(), "there are 2 extra lines at line 2; the rest is right");
    }
}
