//! What an expression can come to while its names are known only as ranges.
//!
//! The result may be wider than the truth, never narrower, and is exact for single values.

use super::bounds::Bounds;
use super::expr::{Expr, ExprKind, Operator, Range};

#[derive(Clone, Copy)]
struct Interval {
    low: i128,
    high: i128,
}

/// Half the range of the type, so that the ends can be negated and divided.
const WIDEST: Interval = Interval { low: -(i128::MAX / 2), high: i128::MAX / 2 };

impl Expr {
    /// `None` if it has no value, as after a division by zero.
    pub fn bounds(&self, cells: &[Bounds]) -> Option<Bounds> {
        let narrow = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        self.interval(cells).map(|Interval { low, high }| Bounds { low: narrow(low), high: narrow(high) })
    }

    /// Whether a condition can be true.
    pub fn may_hold(&self, cells: &[Bounds]) -> bool {
        self.interval(cells).is_some_and(|truth| truth.high > 0)
    }

    fn interval(&self, cells: &[Bounds]) -> Option<Interval> {
        let (operator, left, right) = match &self.kind {
            ExprKind::Literal(value) => return Some(around([value.numerator()])),
            ExprKind::Name(node) => {
                return Some(Interval { low: cells[*node].low.into(), high: cells[*node].high.into() });
            }
            ExprKind::Whole(inner) => return inner.interval(cells),
            ExprKind::Binary(operator, left, right) => (*operator, left, right),
        };
        let a = left.interval(cells)?;
        let Some(b) = right.interval(cells) else {
            return operator.settled_by().filter(|truth| a.contains(*truth)).map(|truth| around([truth]));
        };
        Some(match operator {
            Operator::Add => around([a.low + b.low, a.high + b.high]),
            Operator::Subtract => around([a.low - b.high, a.high - b.low]),
            Operator::Multiply => corners(a, b, i128::saturating_mul),
            Operator::Divide | Operator::Remainder if b.low == 0 && b.high == 0 => return None,
            Operator::Divide => quotient(a, b),
            Operator::Remainder => remainder(a, b),
            Operator::Power if b.high < 0 => return None,
            Operator::Power => power(a, Interval { low: b.low.max(0), ..b }),
            Operator::Min | Operator::And => around([a.low.min(b.low), a.high.min(b.high)]),
            Operator::Max | Operator::Or => around([a.low.max(b.low), a.high.max(b.high)]),
            Operator::Less => around([(a.high < b.low).into(), (a.low < b.high).into()]),
            Operator::AtMost => around([(a.high <= b.low).into(), (a.low <= b.high).into()]),
            Operator::Equal => {
                let must = a.low == b.high && a.high == b.low;
                let may = a.low <= b.high && b.low <= a.high;
                around([must.into(), may.into()])
            }
        })
    }
}

impl Interval {
    fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    fn magnitude(self) -> i128 {
        self.high.max(-self.low)
    }
}

fn around<const N: usize>(values: [i128; N]) -> Interval {
    let mut low = WIDEST.high;
    let mut high = WIDEST.low;
    for value in values {
        low = low.min(value);
        high = high.max(value);
    }
    Interval { low: low.max(WIDEST.low), high: high.min(WIDEST.high) }
}

fn corners(a: Interval, b: Interval, apply: fn(i128, i128) -> i128) -> Interval {
    around([apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)])
}

fn quotient(a: Interval, b: Interval) -> Interval {
    let divisor = Interval { low: b.low + i128::from(b.low == 0), high: b.high - i128::from(b.high == 0) };
    if divisor.contains(0) {
        return around([-a.magnitude(), a.magnitude()]);
    }
    corners(a, divisor, |a, b| a / b)
}

fn remainder(a: Interval, b: Interval) -> Interval {
    if b.low == b.high && a.low / b.low == a.high / b.low {
        return around([a.low % b.low, a.high % b.low]);
    }
    let most = b.magnitude() - 1;
    around([a.low.clamp(-most, 0), a.high.clamp(0, most)])
}

fn power(base: Interval, exponent: Interval) -> Interval {
    let raise = |base: i128, exponent: i128| base.saturating_pow(exponent.try_into().unwrap_or(u32::MAX));
    if base.low >= 0 || (base.low == base.high && exponent.low == exponent.high) {
        return corners(base, exponent, raise);
    }
    let most = raise(base.magnitude(), exponent.high);
    around([-most, most])
}

impl Range {
    /// Every value it can hold, or `None` if it is sure to be empty.
    pub fn bounds(&self, cells: &[Bounds]) -> Option<Bounds> {
        let low = self.low.bounds(cells)?.low;
        let high = self.high.bounds(cells)?.high;
        (low <= high).then_some(Bounds { low, high })
    }
}
