//! Decimals, which are drawn and read as whole numbers of their last digit, and the exact fractions
//! that bound them.

use std::fmt;

use super::ShapeError;
use super::bounds::Bounds;
use super::expr::{ResolvedExpr, ResolvedRange, overflow};
use super::tree::Decimal;

const MAX_DIGITS: u32 = 18;

pub struct Real {
    pub range: ResolvedRange,
    pub digits: ResolvedExpr,
}

pub struct Scale {
    pub from: Fraction,
    pub to: Fraction,
    pub digits: u32,
    /// The digits that fit in 64 bits. The others are zeros.
    pub drawn: u32,
    /// The range in units of the last digit drawn, unless it is empty.
    pub units: Option<Bounds>,
}

impl Real {
    pub fn scale(&self, cells: &[Bounds]) -> Result<Scale, ShapeError> {
        let asked = self.digits.integer(cells)?;
        let digits = u32::try_from(asked).ok().filter(|digits| *digits <= MAX_DIGITS);
        let digits = digits.ok_or_else(|| {
            self.digits.at.error(format!("a real has 0 to {MAX_DIGITS} digits after the point, not {asked}"))
        })?;
        let from = self.range.low.fraction(cells)?;
        let to = self.range.high.fraction(cells)?;
        let scale = (0..=digits).rev().find_map(|drawn| {
            let (_, low) = from.round_both_ways(drawn)?;
            let (high, _) = to.round_both_ways(drawn)?;
            let units = (low <= high).then_some(Bounds { low, high });
            Some(Scale { from, to, digits, drawn, units })
        });
        scale.ok_or_else(|| overflow(self.range.low.at))
    }
}

/// In lowest terms, with a positive denominator. Operations give `None` on overflow.
#[derive(Clone, Copy, PartialEq)]
pub struct Fraction {
    numerator: i128,
    denominator: i128,
}

impl Fraction {
    pub fn whole(numerator: i128) -> Fraction {
        Fraction { numerator, denominator: 1 }
    }

    pub fn of(number: Decimal) -> Option<Fraction> {
        Fraction::reduced(number.units.try_into().ok()?, 10i128.checked_pow(number.places)?)
    }

    fn reduced(numerator: i128, denominator: i128) -> Option<Fraction> {
        let mut divisor = denominator.checked_abs()?;
        let mut rest = numerator.checked_abs()?;
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        divisor *= denominator.signum();
        Some(Fraction {
            numerator: numerator.checked_div(divisor)?,
            denominator: denominator.checked_div(divisor)?,
        })
    }

    pub fn numerator(self) -> i128 {
        self.numerator
    }

    pub fn denominator(self) -> i128 {
        self.denominator
    }

    pub fn is_whole(self) -> bool {
        self.denominator == 1
    }

    pub fn plus(self, other: Fraction) -> Option<Fraction> {
        let left = self.numerator.checked_mul(other.denominator)?;
        let right = other.numerator.checked_mul(self.denominator)?;
        let denominator = self.denominator.checked_mul(other.denominator)?;
        Fraction::reduced(left.checked_add(right)?, denominator)
    }

    pub fn minus(self, other: Fraction) -> Option<Fraction> {
        self.plus(other.times(Fraction::whole(-1))?)
    }

    pub fn times(self, other: Fraction) -> Option<Fraction> {
        Fraction::reduced(
            self.numerator.checked_mul(other.numerator)?,
            self.denominator.checked_mul(other.denominator)?,
        )
    }

    pub fn remainder(self, divisor: Fraction) -> Option<Fraction> {
        let quotient = self.times(divisor.power(-1)?)?;
        self.minus(divisor.times(Fraction::whole(quotient.numerator / quotient.denominator))?)
    }

    pub fn power(self, exponent: i128) -> Option<Fraction> {
        let size = u32::try_from(exponent.unsigned_abs()).ok()?;
        let numerator = self.numerator.checked_pow(size)?;
        let denominator = self.denominator.checked_pow(size)?;
        if exponent < 0 {
            Fraction::reduced(denominator, numerator)
        } else {
            Fraction::reduced(numerator, denominator)
        }
    }

    /// The nearest multiples of 10^-digits below and above, in that unit.
    pub fn round_both_ways(self, digits: u32) -> Option<(i64, i64)> {
        let scaled = self.numerator.checked_mul(10i128.checked_pow(digits)?)?;
        let below = i64::try_from(scaled.div_euclid(self.denominator)).ok()?;
        let above = below.checked_add((scaled % self.denominator != 0).into())?;
        Some((below, above))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.numerator as f64 / self.denominator as f64)
    }
}
