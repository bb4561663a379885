//! Decimal arithmetic without rounding, for the few comparisons that doubles cannot settle.

/// Keeps the digits between the largest and the smallest place few enough to walk.
const LARGEST_EXPONENT: u32 = 10_000;

/// A sum of digits, each with its own sign, times powers of ten.
#[derive(Clone)]
pub struct Exact {
    /// The lowest place comes first. Nothing is carried, so a digit may be of any size.
    digits: Vec<i64>,
    /// The power of ten of the first digit.
    exponent: i32,
}

impl Exact {
    /// `word` must be a finite decimal. `None` if its exponent is out of reach.
    pub fn parse(word: &str) -> Option<Self> {
        let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
        let exponent =
            exponent.parse().ok().filter(|exponent: &i32| exponent.unsigned_abs() <= LARGEST_EXPONENT)?;
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let sign = if mantissa.starts_with('-') { -1 } else { 1 };
        let digits = mantissa.chars().rev().filter_map(|digit| digit.to_digit(10));
        Some(Self {
            digits: digits.map(|digit| sign * i64::from(digit)).collect(),
            exponent: exponent - decimals as i32,
        })
    }

    pub fn minus(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let mut digits = Vec::new();
        for (number, sign) in [(self, 1), (other, -1)] {
            let shift = (number.exponent - exponent) as usize;
            digits.resize(digits.len().max(shift + number.digits.len()), 0);
            for (sum, digit) in digits[shift..].iter_mut().zip(&number.digits) {
                *sum += sign * digit;
            }
        }
        Self { digits, exponent }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut digits = vec![0; self.digits.len() + other.digits.len()];
        for (shift, factor) in self.digits.iter().enumerate() {
            for (sum, digit) in digits[shift..].iter_mut().zip(&other.digits) {
                *sum += factor * digit;
            }
        }
        Self { digits, exponent: self.exponent + other.exponent }
    }

    /// Carrying leaves each digit from 0 to 9, so the last carry has the sign of the whole.
    pub fn is_negative(&self) -> bool {
        self.digits.iter().fold(0, |carry, digit| (carry + digit).div_euclid(10)) < 0
    }

    pub fn abs(mut self) -> Self {
        if self.is_negative() {
            self.digits.iter_mut().for_each(|digit| *digit = -*digit);
        }
        self
    }
}
