//! Patterns that show word by word: letter case, overflow and floats. Texts of any size are streamed.

use std::io::{self, BufRead, BufReader, Read};

use super::hint::{FloatMistake, WordMistake, WordPair};
use crate::check::is_space;
use crate::check::number::{self, decimal};
use crate::config::Comparison;
use crate::text;

/// A longer word is read in pieces.
const LONGEST_WORD: usize = 4096;
/// From here on a double no longer holds every integer.
const EXACT_IN_A_DOUBLE: f64 = (1u64 << 53) as f64;

/// What would turn an expected word into the printed one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Explanation {
    LetterCase,
    Unsigned,
    Wrapped(u32),
    ThroughDouble,
    NotANumber,
    NegativeZero,
    Float,
}

/// If several fit every difference, the first is named.
const EXPLANATIONS: [Explanation; 8] = [
    Explanation::LetterCase,
    Explanation::Unsigned,
    Explanation::Wrapped(64),
    Explanation::Wrapped(32),
    Explanation::ThroughDouble,
    Explanation::NotANumber,
    Explanation::NegativeZero,
    Explanation::Float,
];

impl Explanation {
    fn fits(self, expected: &str, got: &str) -> bool {
        let value = decimal(expected.as_bytes());
        match self {
            Self::LetterCase => {
                !expected.contains(char::REPLACEMENT_CHARACTER)
                    && expected.to_lowercase() == got.to_lowercase()
            }
            Self::Unsigned => {
                let as_unsigned = [
                    expected.parse::<i32>().ok().map(|value| u64::from(value as u32)),
                    expected.parse::<i64>().ok().map(|value| value as u64),
                ];
                expected.starts_with('-')
                    && got.parse().is_ok_and(|got| got > i32::MAX as u64 && as_unsigned.contains(&Some(got)))
            }
            Self::Wrapped(bits) => is_wrapped(expected, got, bits),
            Self::ThroughDouble => value.is_some_and(|value| {
                let is_integer = !expected.contains(['.', 'e', 'E']);
                let spellings = || [format!("{value}"), format!("{value:.0}")];
                is_integer && value.abs() >= EXACT_IN_A_DOUBLE && spellings().iter().any(|form| form == got)
            }),
            Self::NotANumber => {
                let is_signed_or_not = |name| got.trim_start_matches('-').eq_ignore_ascii_case(name);
                // A bare INF is what many problems ask for when there is no path.
                value.is_some()
                    && (is_signed_or_not("nan")
                        || (expected.contains('.')
                            && (is_signed_or_not("inf") || is_signed_or_not("infinity"))))
            }
            Self::NegativeZero => value == Some(0.0) && got.strip_prefix('-') == Some(expected),
            Self::Float => float_error(expected, got).is_some(),
        }
    }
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

/// The relative error, if rounding or the way of printing accounts for it.
fn float_error(expected: &str, got: &str) -> Option<f64> {
    let (wanted, found) = (decimal(expected.as_bytes())?, decimal(got.as_bytes())?);
    let gap = (wanted - found).abs();
    let error = gap / wanted.abs().max(f64::MIN_POSITIVE);
    let places = |word: &str| word.split_once('.').map_or(0, |(_, digits)| digits.len() as i32);
    // One is the other, to the digits that it shows.
    let shorter = places(got).min(places(expected));
    let is_rounded = shorter > 0
        && places(got) != places(expected)
        && gap <= 0.5001 * 10f64.powi(-shorter)
        && error < 0.05;
    // 1000001.0 for 1000000.0 is a miscount.
    let is_miscount = gap >= 1.0 && gap.fract() == 0.0 && error > 1e-7 && !got.contains(['e', 'E']);
    let is_float = [expected, got].iter().any(|word| word.contains(['.', 'e', 'E']));
    (is_float && !is_miscount && (error <= 1e-5 || is_rounded)).then_some(error)
}

fn significant_digits(number: &str) -> usize {
    number.trim_matches(['0', '.', '-']).matches(char::is_numeric).count()
}

/// Leaves `word` empty at the end of the text.
fn read_word(source: &mut impl BufRead, word: &mut Vec<u8>) -> io::Result<()> {
    word.clear();
    loop {
        let piece = source.fill_buf()?;
        let skipped =
            if word.is_empty() { piece.iter().take_while(|&&byte| is_space(byte)).count() } else { 0 };
        let letters = piece[skipped..].iter().take(LONGEST_WORD - word.len());
        let used = skipped + letters.take_while(|&&byte| !is_space(byte)).count();
        word.extend_from_slice(&piece[skipped..used]);
        let is_whole = piece.is_empty() || used < piece.len();
        source.consume(used);
        if is_whole {
            return Ok(());
        }
    }
}

/// What the differing words have in common, if they are all floats.
#[derive(Default)]
struct FloatDifferences {
    worst_error: f64,
    has_exponent: bool,
    has_more_digits_than_a_double: bool,
}

impl FloatDifferences {
    fn add(&mut self, expected: &str, got: &str) {
        self.worst_error = self.worst_error.max(float_error(expected, got).unwrap_or(0.0));
        self.has_exponent |= got.contains(['e', 'E']) && !expected.contains(['e', 'E']);
        self.has_more_digits_than_a_double |=
            [expected, got].iter().any(|word| significant_digits(word) > f64::DIGITS as usize);
    }

    fn mistake(&self) -> FloatMistake {
        if self.has_exponent {
            FloatMistake::Exponent
        } else if self.worst_error > 0.0 {
            FloatMistake::RelativeError(self.worst_error)
        } else if self.has_more_digits_than_a_double {
            FloatMistake::LateDigits
        } else {
            FloatMistake::WrittenDifferently
        }
    }
}

/// The mistake that accounts for every differing word, if there is one.
pub fn mistake(
    expected: impl Read,
    got: impl Read,
    comparison: &Comparison,
) -> io::Result<Option<WordMistake>> {
    let mut expected = BufReader::new(expected);
    let mut got = BufReader::new(got);
    let mut wanted = Vec::new();
    let mut found = Vec::new();
    let mut fitting = EXPLANATIONS.to_vec();
    let mut example = None;
    let mut floats = FloatDifferences::default();
    loop {
        read_word(&mut expected, &mut wanted)?;
        read_word(&mut got, &mut found)?;
        if wanted.is_empty() && found.is_empty() {
            break;
        }
        if wanted == found
            || (comparison.ignore_case && wanted.eq_ignore_ascii_case(&found))
            || (comparison.has_tolerance() && number::are_close(&wanted, &found, comparison))
        {
            continue;
        }
        let wanted = String::from_utf8_lossy(&wanted);
        let found = String::from_utf8_lossy(&found);
        fitting.retain(|explanation| explanation.fits(&wanted, &found));
        if fitting.is_empty() {
            return Ok(None);
        }
        if fitting.contains(&Explanation::Float) {
            floats.add(&wanted, &found);
        }
        example.get_or_insert_with(|| WordPair {
            expected: text::clip(&wanted, 42),
            got: text::clip(&found, 42),
        });
    }
    Ok(example.map(|example| match fitting[0] {
        Explanation::LetterCase => WordMistake::LetterCase,
        Explanation::Unsigned => WordMistake::Unsigned(example),
        Explanation::Wrapped(bits) => WordMistake::Wrapped { bits, example },
        Explanation::ThroughDouble => WordMistake::ThroughDouble(example),
        Explanation::NotANumber => WordMistake::NotANumber(example.got),
        Explanation::NegativeZero => WordMistake::NegativeZero(example.got),
        Explanation::Float => {
            WordMistake::Float { mistake: floats.mistake(), has_tolerance: comparison.has_tolerance() }
        }
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn named(expected: &str, got: &str) -> Option<WordMistake> {
        mistake(expected.as_bytes(), got.as_bytes(), &Comparison::default()).unwrap()
    }

    fn is_wrapped_at(expected: &str, got: &str, width: u32) -> bool {
        matches!(named(expected, got), Some(WordMistake::Wrapped { bits, .. }) if bits == width)
    }

    #[test]
    fn lookalikes_get_no_hint() {
        let table = [
            ("602", "003"),
            ("1000001", "1000002"),
            ("1000001.0", "1000002.0"),
            ("999999998000000001", "999999998000000002"),
            ("7", "007"),
            ("2.5", "2"),
            ("12884901888", "0"),
            ("4294967297 5", "1 6"),
            ("4294967297 5", "1"),
            ("12", "INF"),
        ];
        for (expected, got) in table {
            assert_eq!(named(expected, got), None, "{expected} / {got}");
        }
    }

    #[test]
    fn words_are_whole_across_reads() {
        let [expected, got] = ["5000000000 ", "705032704\n"].map(|word| word.repeat(5000));
        assert!(is_wrapped_at(&expected, &got, 32));
        assert_eq!(named(&"A".repeat(20_000), &"a".repeat(20_000)), Some(WordMistake::LetterCase));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_wrapped_value_is_named_and_its_neighbour_is_not(value in (1i128 << 31)..(1 << 90), negate: bool) {
            let value = if negate { -value - 1 } else { value } >> (value % 50);
            let forms = [(32, i128::from(value as i32)), (64, i128::from(value as i64))];
            for (bits, wrapped) in forms.into_iter().filter(|(_, wrapped)| ![0, value].contains(wrapped)) {
                let expected = value.to_string();
                prop_assert!(is_wrapped_at(&expected, &wrapped.to_string(), bits));
                prop_assert_eq!(named(&expected, &(wrapped + 1).to_string()), None);
            }
        }
    }
}
