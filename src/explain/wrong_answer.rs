//! Recognises the common ways in which an output is wrong. A hint must account for every difference.

use std::collections::BTreeSet;
use std::io;

use super::Mismatch;
use super::excerpt::Gap;
use crate::check::number::{self, decimal};
use crate::config::Comparison;
use crate::limits::MIB;
use crate::problem::Opened;
use crate::text;

/// Larger texts are not searched for a pattern, which keeps the judge's memory flat.
const LARGEST: u64 = 2 * MIB;

pub fn hint(
    expected: &mut Opened,
    got: &mut Opened,
    mismatch: &Mismatch,
    comparison: &Comparison,
) -> io::Result<Option<String>> {
    if let Some((wanted, found)) = &mismatch.gaps {
        return Ok(Some(format!("the words are right, but {}", spacing(wanted, found))));
    }
    if got.length == 0 {
        return Ok(Some(NOTHING.into()));
    }
    if expected.length.max(got.length) > LARGEST {
        return Ok(None);
    }
    let (expected, got) = (expected.slice(0, LARGEST)?, got.slice(0, LARGEST)?);
    Ok(pattern(&String::from_utf8_lossy(&expected), &String::from_utf8_lossy(&got), comparison))
}

const NOTHING: &str = "the program printed nothing; is its output flushed, and sent to stdout?";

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

fn words(text: &str) -> std::str::SplitAsciiWhitespace<'_> {
    text.split_ascii_whitespace()
}

fn pattern(expected: &str, got: &str, comparison: &Comparison) -> Option<String> {
    if words(got).next().is_none() {
        return Some(NOTHING.into());
    }
    let agree = |(a, b): &(&str, &str)| {
        a == b
            || (comparison.ignore_case && a.eq_ignore_ascii_case(b))
            || (comparison.has_tolerance() && number::are_close(a.as_bytes(), b.as_bytes(), comparison))
    };
    let differing = || words(expected).zip(words(got)).filter(|pair| !agree(pair));
    let word_by_word = || {
        let (first_expected, first_got) =
            differing().next().filter(|_| words(expected).count() == words(got).count())?;
        if differing().all(|(a, b)| a.to_lowercase() == b.to_lowercase()) {
            return Some(
                "only the letter case differs; if the site ignores it, set `ignore_case = true`".into(),
            );
        }
        if let Some(bits) =
            [64, 32].into_iter().find(|&bits| differing().all(|(a, b)| is_wrapped(a, b, bits)))
        {
            let remedy = if bits == 32 { "use 64-bit integers" } else { "use 128-bit or big integers" };
            return Some(format!(
                "{bits}-bit overflow: {first_got} is {first_expected} wrapped around; {remedy}"
            ));
        }
        floats(differing(), comparison)
    };
    invisible(expected, got)
        .or_else(word_by_word)
        .or_else(|| buried(expected, got))
        .or_else(|| line_by_line(expected, got))
}

/// Whether `got` is what is left of `expected` in a signed or unsigned integer of this width.
fn is_wrapped(expected: &str, got: &str, bits: u32) -> bool {
    let digits = expected.strip_prefix('-').unwrap_or(expected);
    let magnitude = digits
        .chars()
        .try_fold(0u64, |value, digit| Some(value.wrapping_mul(10).wrapping_add(digit.to_digit(10)?.into())));
    let (Some(magnitude), Ok(got)) = (magnitude, got.parse::<i128>()) else { return false };
    let low = (if digits == expected { magnitude } else { magnitude.wrapping_neg() }) << (64 - bits);
    let forms = [i128::from(low >> (64 - bits)), i128::from(low as i64 >> (64 - bits))];
    // Many large round numbers wrap to 0, which is also what a program prints when it found nothing.
    let is_chance = got == 0 && expected.parse::<u128>().ok().is_none_or(|value| !value.is_power_of_two());
    !digits.is_empty() && expected.parse() != Ok(got) && forms.contains(&got) && !is_chance
}

fn floats<'a>(
    differing: impl Iterator<Item = (&'a str, &'a str)>,
    comparison: &Comparison,
) -> Option<String> {
    let (mut worst, mut exponent) = (0f64, false);
    for (expected, got) in differing {
        let (wanted, found) = (decimal(expected.as_bytes())?, decimal(got.as_bytes())?);
        if ![expected, got].iter().any(|word| word.contains(['.', 'e', 'E'])) {
            return None;
        }
        let error = (wanted - found).abs() / wanted.abs().max(f64::MIN_POSITIVE);
        // Cut short: it is the answer to the digits that it shows, and shows fewer.
        let places = |word: &str| word.split_once('.').map_or(0, |(_, digits)| digits.len() as i32);
        let shorter = places(got).min(places(expected));
        let is_rounded = shorter > 0
            && places(got) != places(expected)
            && (wanted - found).abs() <= 0.5001 * 10f64.powi(-shorter)
            && error < 0.05;
        if error > 1e-5 && !is_rounded {
            return None;
        }
        (worst, exponent) =
            (worst.max(error), exponent || (got.contains(['e', 'E']) && !expected.contains(['e', 'E'])));
    }
    let setting =
        if comparison.has_tolerance() { "" } else { ", or set `tolerance` if the problem allows an error" };
    Some(match (exponent, worst == 0.0) {
        (true, _) => {
            format!("float format: a number is printed with an exponent; print it in fixed notation{setting}")
        }
        (false, true) => {
            format!("float format: the values are equal but written differently; match the digits{setting}")
        }
        (false, false) => format!(
            "float precision: the values are off by a relative {worst:.0e} at most; check the digits printed and the type{setting}"
        ),
    })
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
        line.contains(char::is_alphabetic)
            && (line.contains([':', '=', '?', '>', '['])
                || ["debug", "enter ", "입력"].iter().any(|word| lower.contains(word)))
    };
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
        is_chatter(extra).then_some(())?;
    }
    let example = text::clip(example.filter(|_| wanted.peek().is_none())?.trim(), 30);
    Some(format!(
        "the answer is there, but among other text such as `{example}`; remove prompts, and send debug prints to stderr"
    ))
}

fn line_by_line(expected: &str, got: &str) -> Option<String> {
    let [mut expected, mut got] =
        [expected, got].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    let gap = expected.len().abs_diff(got.len());
    let lines = text::count(gap, "line");
    if gap > 0 {
        return match (expected.starts_with(&got), got.starts_with(&expected)) {
            (true, _) => Some(format!(
                "the output is right as far as it goes, but {lines} at the end {} missing",
                if gap == 1 { "is" } else { "are" }
            )),
            (_, true) => {
                Some(format!("the whole answer is there, followed by {}", text::count(gap, "extra line")))
            }
            _ if got.len() > 2 && expected.ends_with(&got) => {
                Some(format!("the output is right, but for {lines} missing at the start"))
            }
            _ if expected.len() > 2 && got.ends_with(&expected) => {
                Some(format!("the whole answer is there, after {}", text::count(gap, "extra line")))
            }
            _ => None,
        };
    }
    expected.sort_unstable();
    got.sort_unstable();
    // Two wrong answers out of YES and NO look like a swap.
    let kinds = expected.chunk_by(|a, b| a == b).count();
    let is_telling = kinds > 2 || expected.iter().all(|line| words(line).count() > 1);
    (expected == got && is_telling).then(|| "the lines are all right, but in another order".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_get_no_hint() {
        let table = [
            ("602", "003"),
            ("POSSIBLE", "NOT POSSIBLE"),
            ("3", "1 2 3"),
            ("YES\nNO", "NO\nYES"),
            ("1000001", "1000002"),
            ("7", "007"),
            ("2.5", "2"),
            ("0.50", "0.75"),
            ("12884901888", "0"),
            ("4294967297 5", "1 6"),
            ("Case 1: 5", "Case 1: 6"),
            ("5", "x = 15"),
        ];
        for (expected, got) in table {
            assert_eq!(pattern(expected, got, &Comparison::default()), None, "{expected} / {got}");
        }
    }

    #[test]
    fn wrapped_values_are_recognised_in_both_signs() {
        let table = [
            ("5000000000", "705032704", 32),
            ("3000000000", "-1294967296", 32),
            ("-1", "4294967295", 32),
            ("51090942171709440000", "-4249290049419214848", 64),
        ];
        for (expected, got, bits) in table {
            assert!(
                pattern(expected, got, &Comparison::default()).unwrap().starts_with(&format!("{bits}-bit")),
                "{expected}"
            );
        }
    }
}
