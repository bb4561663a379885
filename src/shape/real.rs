//! Decimals, which are drawn and read as whole numbers of their last digit.

use super::bounds::Bounds;
use super::expr::{Expr, Range, Undefined};
use super::fraction::Fraction;

const MAX_DIGITS: u32 = 18;

pub struct Real {
    pub range: Range,
    pub digits: Expr,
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
    pub fn scale(&self, cells: &[Bounds]) -> Result<Scale, Undefined> {
        let asked = self.digits.integer(cells)?;
        let digits = u32::try_from(asked).ok().filter(|digits| *digits <= MAX_DIGITS);
        let digits = digits.ok_or(Undefined::Digits { at: self.digits.at, asked, most: MAX_DIGITS })?;
        let from = self.range.low.fraction(cells)?;
        let to = self.range.high.fraction(cells)?;
        let scale = (0..=digits).rev().find_map(|drawn| {
            let (_, low) = from.round_both_ways(drawn)?;
            let (high, _) = to.round_both_ways(drawn)?;
            let units = (low <= high).then_some(Bounds { low, high });
            Some(Scale { from, to, digits, drawn, units })
        });
        scale.ok_or(Undefined::Overflow(self.range.low.at))
    }
}
