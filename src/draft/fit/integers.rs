//! The bounds of a column of integers.

use super::super::formula::{self, Formula, Term, Variable};
use super::super::model::{Bounds, Scored, Seen};
use super::super::price;
use super::fitter::{Cell, Fitter};

/// A size that is never passed stays as a second bound, unless it is this many bits worse than the number.
const CAP_MARGIN: f64 = 9.0;
/// A bound that no value reaches stands alone only if it is this many bits better than the number.
const SURE_MARGIN: f64 = 3.0;
const NEIGHBOUR_HAS_IT: f64 = -3.0;
/// A hunt loses much by wrongly binding one size by another, so that takes this many values.
const VALUES_TO_BIND_SIZE: usize = 4;
const SIZE_DEPENDS: f64 = 3.0;
const START_OF_RANGE: f64 = 2.5;
/// Two positions in order are nearly always a range, and a reversed range breaks most solutions.
const START_OF_POSITIONS: f64 = 0.5;
const STRICTLY: f64 = 0.5;
const NUMBERS_ROUNDS: f64 = 12.0;

// The prices of upper bounds, by what they are made of.
const FIRST_SIZE: f64 = 0.5;
const LATER_SIZE: f64 = 2.5;
const OTHER_VALUE: f64 = 5.0;
const NUMBER_OF_TESTS: f64 = 7.0;
const VALUE_OF_SAME_ROUND: f64 = 8.0;
const MULTIPLE_OF_SIZE: f64 = 15.0;
const ROUND_OF_PARENTS: f64 = 5.0;
/// Any sorted column stays below the number of its round.
const ROUND: f64 = 30.0;
const LATER_VARIABLE: f64 = 0.3;
const ONE_BELOW: f64 = 3.5;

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
        let is_free = self.is_size(context) && seen.count < VALUES_TO_BIND_SIZE;
        let context = if is_free { Context { scope: &[], ..context } } else { context };
        let mut lows = self.lows(seen, context);
        lows.retain(|low| self.holds(cells, low.value, |value, low| value >= low));
        // Signed values and flags are not positions in anything.
        let mut highs =
            if seen.least < -1 || seen.most <= 1 { Vec::new() } else { self.highs(cells, context) };
        highs.retain(|high| self.holds(cells, high.value, |value, high| value <= high));

        let mut choices = Vec::new();
        for low in &lows {
            let above = seen.most as f64 - low.value.as_number().unwrap_or(0).max(0) as f64;
            // The bound is one of the values, so that value need not be told again.
            let told = ((above.abs() + 1.0) / seen.count as f64).log2().max(0.0);
            let number =
                Scored { value: Formula::number(seen.most), bits: 1.0 + price::number(above) - told };
            for high in highs.iter().chain([&number]) {
                let bounds = Bounds { low: low.value, high: high.value, cap: None, seen };
                choices
                    .push(Scored { value: bounds, bits: low.bits + high.bits + self.draws(cells, &bounds) });
            }
        }
        let is_cap =
            |high: Formula| high.offset <= 0 && high.variable().is_some_and(|n| self.is_like_size(n));
        let with_cap = choices.iter().filter(|choice| is_cap(choice.value.high));
        let cap =
            Scored::cheapest(with_cap.map(|choice| Scored { value: choice.value.high, bits: choice.bits }));
        choices.extend(self.exact(cells, seen, context));

        let as_number = choices.iter().filter(|choice| choice.value.high.as_number().is_some());
        let as_number = as_number.map(|choice| choice.bits).fold(f64::INFINITY, f64::min);
        let mut best = Scored::cheapest(choices)?;
        let high = best.value.high;
        let is_reached = cells.iter().any(|(value, place)| high.value(self.table, place) == Some(*value));
        if !is_reached && context.neighbour != Some(high) && as_number < best.bits + SURE_MARGIN {
            best.value.high = Formula::number(seen.most);
            best.value.cap = Some(high).filter(|_| seen.most > 1);
        } else if best.value.high.as_number().is_some() {
            let may_cap = !self.is_size(context) && seen.least >= 0 && seen.most > 1;
            best.value.cap =
                cap.filter(|cap| may_cap && cap.bits < best.bits + CAP_MARGIN).map(|cap| cap.value);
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

    fn is_like_size(&self, variable: Variable) -> bool {
        self.sizes.contains(&variable) || (variable == Variable::FIRST && !self.sizes.is_empty())
    }

    fn holds(&self, cells: &[Cell<i64>], bound: Formula, test: impl Fn(i64, i64) -> bool) -> bool {
        cells
            .iter()
            .all(|(value, place)| bound.value(self.table, place).is_some_and(|bound| test(*value, bound)))
    }

    fn lows(&self, seen: Seen, context: Context) -> Vec<Scored<Formula>> {
        let usual = matches!(seen.least, 0 | 1);
        let bits = if usual { 1.0 } else { 2.0 + price::number(seen.least as f64) };
        let mut lows = vec![Scored { value: Formula::number(seen.least), bits }];
        if seen.least > 1 {
            if self.is_size(context) {
                // A size goes down to 1 in the end, whatever was seen.
                lows.clear();
            }
            lows.push(Scored { value: Formula::number(1), bits: 1.0 });
        }
        let before = context.scope.last().filter(|last| context.comes_right_after(**last));
        let are_sizes = |before: &Variable| self.sizes.contains(before) && self.is_size(context);
        if let Some(&before) = before.filter(|before| !self.sizes.contains(before) || are_sizes(before)) {
            let is_position =
                seen.count > 1 && context.neighbour.is_some_and(|high| high.variable().is_some());
            let bits = if is_position { START_OF_POSITIONS } else { START_OF_RANGE };
            lows.push(Scored { value: Formula::of(before), bits });
            lows.push(Scored { value: Term::Plain(before).plus(1), bits: bits + STRICTLY });
        }
        lows
    }

    fn highs(&self, cells: &[Cell<i64>], context: Context) -> Vec<Scored<Formula>> {
        let scope = formula::likeliest(context.scope);
        let has_zero = cells.iter().any(|cell| cell.0 == 0);
        let mut highs = Vec::new();
        for (index, &variable) in scope.iter().enumerate() {
            let bits = self.price_as_high(variable, cells, context) + LATER_VARIABLE * index as f64;
            let is_from_zero = self.from_zero.contains(&variable);
            let below = if has_zero || is_from_zero { 0.0 } else { ONE_BELOW };
            let up_to = if is_from_zero { ONE_BELOW } else { 0.0 };
            highs.push(Scored { value: Formula::of(variable), bits: bits + up_to });
            highs.push(Scored { value: Term::Plain(variable).plus(-1), bits: bits + below });
            if self.sizes.contains(&variable) {
                highs.push(Scored { value: Term::Times(2, variable).plus(0), bits: MULTIPLE_OF_SIZE });
                let sides = scope[..=index].iter().filter(|other| self.sizes.contains(other));
                highs.extend(sides.map(|&side| Scored {
                    value: Term::Product(side, variable).plus(0),
                    bits: MULTIPLE_OF_SIZE,
                }));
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

    fn price_as_high(&self, variable: Variable, cells: &[Cell<i64>], context: Context) -> f64 {
        let (_, last) = cells[cells.len() - 1];
        let has_one_more = |size: &Variable| size.value(self.table, last) == Some(i64::from(last.round) + 1);
        match variable {
            Variable::Round if context.scope.iter().any(has_one_more) => ROUND_OF_PARENTS,
            Variable::Round => ROUND,
            _ if self.tests.contains(&variable) => NUMBER_OF_TESTS,
            Variable::Token { at: 0, .. } if self.is_like_size(variable) => FIRST_SIZE,
            _ if self.is_like_size(variable) => LATER_SIZE,
            _ if last.round > 0 && context.is_on_same_line(variable) => VALUE_OF_SAME_ROUND,
            _ => OTHER_VALUE,
        }
    }

    /// A column that only numbers its rounds.
    fn exact(&self, cells: &[Cell<i64>], seen: Seen, context: Context) -> Option<Scored<Bounds>> {
        let offset = cells[0].0.checked_sub(cells[0].1.round.into())?;
        let formula = Term::Plain(Variable::Round).plus(offset);
        let is_possible = context.scope.contains(&Variable::Round) && (-1..=1).contains(&offset);
        let bounds = Bounds { low: formula, high: formula, cap: None, seen };
        (is_possible && self.holds(cells, formula, |value, round| value == round))
            .then_some(Scored { value: bounds, bits: NUMBERS_ROUNDS })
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
