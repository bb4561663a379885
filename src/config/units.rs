//! Times, sizes and tolerances as people type them.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::limits::{GIB, KIB, MIB};

const LONGEST: Duration = Duration::from_secs(3600);
const LARGEST: u64 = 1024 * GIB;

/// A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time(pub Duration);

/// A bare number is MiB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance(pub f64);

/// Splits `"1,024 MB"` into the number and the unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let unit = text.trim_end_matches('.').trim_end_matches(char::is_alphabetic).len();
    let (number, unit) = text.split_at(unit);
    let mut groups = number.trim().split(',');
    let first = groups.next()?;
    // Anything else after a comma may be a decimal fraction, which is not guessed at.
    let grouped = groups.all(|group| group.len() == 3 && first != "0");
    let number: f64 = number.trim().replace([',', '_'], "").parse().ok()?;
    (grouped && number.is_finite()).then(|| (number, unit.trim_end_matches('.').to_lowercase()))
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = quantity(text).and_then(|(number, unit)| match unit.as_str() {
            "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" | "秒" => Some(number),
            "ms" | "msec" | "millisecond" | "milliseconds" | "밀리초" => Some(number / 1000.0),
            "min" | "minute" | "minutes" | "분" => Some(number * 60.0),
            _ => None,
        });
        match seconds {
            None => {
                Err(format!("`{text}` is not a time; write seconds such as 2, or \"500ms\" or \"1.5 s\""))
            }
            Some(..0.001) => Err(format!("a time limit must be more than 0 (1 ms at least), not {text}")),
            Some(seconds) if seconds > LONGEST.as_secs_f64() => {
                Err(format!("a time limit may be one hour at most, not {text}; a bare number is in seconds"))
            }
            Some(seconds) => Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64))),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = quantity(text).and_then(|(number, unit)| {
            let unit = match unit.trim_end_matches('s') {
                "b" | "byte" => 1,
                "k" | "kb" | "kib" | "kilobyte" => KIB,
                "" if unit.is_empty() => MIB,
                "m" | "mb" | "mib" | "megabyte" | "mebibyte" | "메가" | "메가바이트" => MIB,
                "g" | "gb" | "gib" | "gigabyte" | "기가" => GIB,
                _ => return None,
            };
            Some(number * unit as f64)
        });
        match bytes {
            None => Err(format!("`{text}` is not a size; write MiB such as 256, or \"512 MB\" or \"1GiB\"")),
            Some(..1.0) => Err(format!("a size limit must be more than 0, not {text}")),
            Some(bytes) if bytes > LARGEST as f64 => {
                Err(format!("a size limit may be 1024 GB at most, not {text}; a bare number is in MiB"))
            }
            Some(bytes) => Ok(Self(bytes as u64)),
        }
    }
}

impl FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().replace("10^", "1e").parse::<f64>() {
            Ok(error) if error.is_finite() && error >= 0.0 => Ok(Self(error)),
            _ => Err(format!("`{text}` is not a tolerance; write a number of 0 or more, such as 1e-6")),
        }
    }
}

/// Reads a number or a string through `FromStr`.
struct Typed<T>(PhantomData<T>);

impl<T: FromStr<Err = String>> Visitor<'_> for Typed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a number with its unit in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! typed {
    ($($name:ty),+) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Typed(PhantomData))
            }
        }
    )+};
}
typed!(Time, Size, Tolerance);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn times_as_statements_print_them() {
        for (text, millis) in [
            ("2", 2000),
            ("500ms", 500),
            ("1.5 s", 1500),
            ("2 sec", 2000),
            ("1 초", 1000),
            ("2,000 MS", 2000),
        ] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(millis))), "{text}");
        }
        for text in ["0", "-1", "", "fast", "nan", "inf", "1,5 s", "0,500 s", "1e99", "2 MB"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_as_statements_print_them() {
        for (text, mib) in
            [("256", 256), ("512 MB", 512), ("1GiB", 1024), ("65536 KB", 64), ("256 megabytes", 256)]
        {
            assert_eq!(text.parse(), Ok(Size(mib * MIB)), "{text}");
        }
        for text in ["0", "-5", "2 s", "268435456", "big"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_is_refused_or_within_bounds(text in "[-0-9.,e ]{0,8}(ms|s|MB|초|\\PC)?") {
            prop_assert!(text.parse::<Time>().ok().is_none_or(|time| !time.0.is_zero() && time.0 <= LONGEST));
            prop_assert!(text.parse::<Size>().ok().is_none_or(|size| (1..=LARGEST).contains(&size.0)));
        }

        #[test]
        fn a_shown_limit_reads_back(millis in 1..3_600_000u64) {
            let time = Duration::from_millis(millis);
            prop_assert_eq!(crate::text::seconds(time).parse(), Ok(Time(time)));
        }
    }
}
