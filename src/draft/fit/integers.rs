//! The bounds of a column of integers.

use super::super::formula::{self, Formula, Term, Variable};
use super::super::model::{Bounds, Scored, Seen};
use super::super::price;
use super::fitter::{Cell, Fitter};

/// A size that is never passed stays as a second bound, unless it is this many bits worse than the number.
const CAP_MARGIN: f64 = 9.0;
const NEIGHBOUR_HAS_IT: f64 = -3.0;
/// A size is seldom bound by another, and a hunt loses much by wrongly thinking so.
const SIZE_DEPENDS: f64 = 7.0;
const EQUALS_FORMULA: f64 = 9.0;

/// What a column's bounds may be made of.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: &'a [Variable],
    /// `None` for the values of a list.
    pub variable: Option<Variable>,
    /// The upper bound of the column beside it.
    pub neighbour: Option<Formula>,
}

impl Context<'_> {
    fn is_on_same_line(&self, other: Variable) -> bool {
        matches!((self.variable, other), (Some(Variable::Token { line: a, .. }), Variable::Token { line: b, .. }) if a == b)
    }

    fn comes_right_after(&self, other: Variable) -> bool {
        matches!(other, Variable::Token { line, at } if self.variable == Some(Variable::Token { line, at: at + 1 }))
    }
}

impl Fitter<'_> {
    pub(super) fn bounds(&self, cells: &[Cell<i64>], context: Context) -> Option<Scored<Bounds>> {
        let seen = Seen::of(cells.iter().map(|cell| cell.0))?;
        let mut lows = self.lows(seen, context);
        lows.retain(|low| self.holds(cells, low.value, |value, low| value >= low));
        let mut highs = self.highs(cells, context);
        highs.retain(|high| self.holds(cells, high.value, |value, high| value <= high));

        let mut choices = Vec::new();
        for low in &lows {
            let above = seen.most as f64 - low.value.as_number().unwrap_or(0).max(0) as f64;
            let number = Scored { value: Formula::number(seen.most), bits: 1.0 + price::number(above) };
            for high in highs.iter().chain([&number]) {
                let bounds = Bounds { low: low.value, high: high.value, cap: None, seen };
                choices.push(Scored { value: bounds, bits: low.bits + high.bits + self.draws(cells, &bounds) });
            }
        }
        let is_cap = |high: Formula| high.offset <= 0 && high.variable().is_some_and(|n| self.is_like_size(n));
        let with_cap = choices.iter().filter(|choice| is_cap(choice.value.high));
        let cap = Scored::cheapest(with_cap.map(|choice| Scored { value: choice.value.high, bits: choice.bits }));
        choices.extend(self.exact(cells, seen, context));

        let mut best = Scored::cheapest(choices)?;
        if best.value.high.as_number().is_some() {
            let may_cap = !self.is_size(context) && seen.least >= 0 && seen.most > 1;
            best.value.cap = cap.filter(|cap| may_cap && cap.bits < best.bits + CAP_MARGIN).map(|cap| cap.value);
            if best.value.low.as_number().is_some() && best.value.cap.is_none() {
                best.value.low = Formula::number(seen.least);
            }
        }
        // A few large values among small ones must not make it worth splitting the column.
        let by_magnitude: f64 = cells.iter().map(|cell| 1.0 + price::number(cell.0 as f64)).sum();
        best.bits = best.bits.min(by_magnitude + 6.0);
        Some(best)
    }

    fn is_size(&self, context: Context) -> bool {
        context.variable.is_some_and(|variable| self.sizes.contains(&variable))
    }

    /// The very first number is often a size that counts nothing, such as the number of vertices.
    fn is_like_size(&self, variable: Variable) -> bool {
        self.sizes.contains(&variable) || (variable == Variable::Token { line: 0, at: 0 } && !self.sizes.is_empty())
    }

    fn holds(&self, cells: &[Cell<i64>], bound: Formula, test: impl Fn(i64, i64) -> bool) -> bool {
        cells.iter().all(|(value, place)| bound.value(self.table, place).is_some_and(|bound| test(*value, bound)))
    }

    fn lows(&self, seen: Seen, context: Context) -> Vec<Scored<Formula>> {
        let usual = matches!(seen.least, 0 | 1);
        let bits = if usual { 1.0 } else { 2.0 + price::number(seen.least as f64) };
        let mut lows = vec![Scored { value: Formula::number(seen.least), bits }];
        if seen.least > 1 {
            lows.push(Scored { value: Formula::number(1), bits: 1.0 });
        }
        let before = context.scope.last().filter(|last| context.comes_right_after(**last));
        if let Some(&before) = before.filter(|before| !self.sizes.contains(before)) {
            let bits = if self.is_size(context) { SIZE_DEPENDS + 3.0 } else { 3.0 };
            lows.push(Scored { value: Formula::of(before), bits });
            lows.push(Scored { value: Term::Plain(before).plus(1), bits: bits + 0.5 });
        }
        lows
    }

    fn highs(&self, cells: &[Cell<i64>], context: Context) -> Vec<Scored<Formula>> {
        let scope = formula::likeliest(context.scope);
        let has_zero = cells.iter().any(|cell| cell.0 == 0);
        let in_repeat = cells[0].1.round > 0;
        let mut highs = Vec::new();
        for (index, &variable) in scope.iter().enumerate() {
            let kind = match variable {
                Variable::Round => 6.0,
                _ if self.is_like_size(variable) => 0.5,
                _ if in_repeat && context.is_on_same_line(variable) => 7.0,
                _ => 3.5,
            };
            let bits = kind + 0.7 * index.min(4) as f64;
            highs.push(Scored { value: Formula::of(variable), bits });
            let below = if has_zero { 0.0 } else { 3.5 };
            highs.push(Scored { value: Term::Plain(variable).plus(-1), bits: bits + below });
            if self.sizes.contains(&variable) {
                highs.push(Scored { value: Term::Times(2, variable).plus(0), bits: 9.0 });
                let sides = scope[..=index].iter().filter(|other| self.sizes.contains(other));
                highs.extend(sides.map(|&side| Scored { value: Term::Product(side, variable).plus(0), bits: 9.0 }));
            }
        }
        for high in &mut highs {
            if context.neighbour == Some(high.value) {
                high.bits += NEIGHBOUR_HAS_IT;
            }
            if self.is_size(context) {
                high.bits += SIZE_DEPENDS;
            }
        }
        highs
    }

    /// A column that only numbers its rounds.
    fn exact(&self, cells: &[Cell<i64>], seen: Seen, context: Context) -> Option<Scored<Bounds>> {
        let offset = cells[0].0.checked_sub(cells[0].1.round.into())?;
        let formula = Term::Plain(Variable::Round).plus(offset);
        let is_possible = context.scope.contains(&Variable::Round) && (-1..=1).contains(&offset);
        let bounds = Bounds { low: formula, high: formula, cap: None, seen };
        (is_possible && self.holds(cells, formula, |value, round| value == round))
            .then_some(Scored { value: bounds, bits: EQUALS_FORMULA })
    }

    /// How many values the bounds allow where this cell was read.
    pub(super) fn choices(&self, cell: &Cell<i64>, bounds: &Bounds) -> f64 {
        let at = |bound: Formula| i128::from(bound.value(self.table, cell.1).unwrap_or(cell.0));
        (at(bounds.high) - at(bounds.low) + 1).max(1) as f64
    }

    fn draws(&self, cells: &[Cell<i64>], bounds: &Bounds) -> f64 {
        let runs = cells.chunk_by(|a, b| std::ptr::eq(a.1, b.1));
        runs.map(|run| run.len() as f64 * self.choices(&run[0], bounds).log2()).sum()
    }
}
