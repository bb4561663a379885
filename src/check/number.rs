//! Numbers in outputs.

use crate::config::Comparison;

/// A finite decimal such as `-1`, `1.`, `.5` or `1e6`; never `nan` or `inf`.
pub fn decimal(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn integer(token: &[u8]) -> Option<&str> {
    str::from_utf8(token).ok().filter(|token| !token.contains(['.', 'e', 'E']))
}

/// C's `%lf` reads `0x1.8p3`, so the ICPC default validator does.
fn hexadecimal(token: &[u8]) -> Option<f64> {
    let token = str::from_utf8(token).ok()?.to_ascii_lowercase();
    let digits = token.strip_prefix(['-', '+']).unwrap_or(&token).strip_prefix("0x")?;
    let (mantissa, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let value = whole
        .chars()
        .chain(fraction.chars())
        .try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let value = value * 2f64.powi(exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32));
    (value.is_finite() && whole.len() + fraction.len() > 0).then_some(if token.starts_with('-') {
        -value
    } else {
        value
    })
}

/// Whether both are numbers, within the tolerance of each other.
pub fn are_close(expected: &[u8], got: &[u8], comparison: &Comparison) -> bool {
    let read = |token| decimal(token).or_else(|| comparison.icpc.then(|| hexadecimal(token)).flatten());
    let integers = integer(expected).zip(integer(got)).filter(|_| !comparison.icpc);
    let (Some(expected), Some(got)) = (read(expected), read(got)) else { return false };
    let allowed = comparison
        .absolute_error
        .unwrap_or(0.0)
        .max(comparison.relative_error.unwrap_or(0.0) * expected.abs());
    // Doubles cannot tell large integers apart.
    if let Some((left, right)) = integers.filter(|_| allowed < f64::EPSILON * expected.abs()) {
        let gap = left.parse::<i128>().ok().zip(right.parse().ok()).map(|(left, right)| left.abs_diff(right));
        return gap.is_some_and(|gap| gap as f64 <= allowed);
    }
    // An error of exactly the tolerance passes, though binary fractions may put it a hair above.
    let rounding = if comparison.icpc {
        0.0
    } else {
        (f64::EPSILON * expected.abs().max(got.abs())).min(allowed * 1e-3)
    };
    (got - expected).abs() <= allowed + rounding
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn hexadecimal_numbers_read_as_in_c(whole: u16, fraction: u16, exponent in -40..40) {
            let value = (f64::from(whole) + f64::from(fraction) / 65536.0) * 2f64.powi(exponent);
            prop_assert_eq!(hexadecimal(format!("-0X{whole:x}.{fraction:04X}p{exponent}").as_bytes()), Some(-value));
        }

        #[test]
        fn large_integers_are_compared_exactly(value: i128, shift in 0..70u32, gap in 1..4i128) {
            let comparison = Comparison { absolute_error: Some(1.0), ..Comparison::default() };
            let [expected, got] = [0, gap].map(|gap| i128::saturating_add(value >> 1 >> shift, gap).to_string());
            prop_assert_eq!(are_close(expected.as_bytes(), got.as_bytes(), &comparison), gap == 1);
        }

        #[test]
        fn no_word_reads_as_an_infinite_number(word in "[-+]?(0x)?[0-9a-fin.]{0,4}([ep][-+]?[0-9]{0,11})?") {
            prop_assert!(decimal(word.as_bytes()).or(hexadecimal(word.as_bytes())).is_none_or(f64::is_finite));
        }
    }
}
