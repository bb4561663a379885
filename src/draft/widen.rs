//! Moves a model's bounds outward, since a statement nearly always allows more than its samples show.

use super::formula::{Formula, Variable};
use super::model::{self, Bounds, Count, Item, Part, Seen};
use super::sizes;

/// How many times further each wider draft goes. Much more would overflow right solutions.
pub const FACTORS: [i64; 3] = [3, 10, 100];
/// Counts grow by no more than this, so that a brute force can still answer.
const LARGEST_FACTOR_OF_COUNTS: i64 = 10;
/// Small values are taken for all the kinds there are once each has been seen about this often.
const SIGHTINGS_OF_KIND: u64 = 3;
const LARGEST_SMALL_VALUE: i64 = 9;
/// Arithmetic on a bound must not overflow.
const LARGEST_VALUE: i64 = 1_000_000_000_000_000_000;

pub fn widen(parts: &mut [Part], factor: i64) {
    let sizes = sizes::of(parts);
    model::each_item_mut(parts, |item| widen_item(item, &sizes, factor));
    model::walk_mut(parts, 0, &mut |part, _| {
        if let Part::Repeat(repeat) = part {
            widen_count(&mut repeat.count, factor);
        }
    });
}

fn widen_item(item: &mut Item, sizes: &[Variable], factor: i64) {
    item.counts_mut().into_iter().for_each(|count| widen_count(count, factor));
    match item {
        Item::Integer(variable, bounds) if sizes.contains(variable) => widen_size(bounds, factor),
        Item::Integer(_, bounds) | Item::List { bounds, .. } if !are_kinds(bounds.seen) => {
            bounds.low = moved(bounds.low, |low| lowered(low, factor));
            bounds.high = moved(bounds.high, |high| raised(high, factor));
        }
        Item::Number { seen, digits: 0 } if !are_kinds(*seen) => {
            seen.least = lowered(seen.least, factor);
            seen.most = raised(seen.most, factor);
        }
        _ => {}
    }
}

fn widen_count(count: &mut Count, factor: i64) {
    if let Count::Unstated(bounds) = count {
        widen_size(bounds, factor);
    }
}

/// A size that never varies is part of the format.
fn widen_size(bounds: &mut Bounds, factor: i64) {
    if bounds.low != bounds.high {
        bounds.high = moved(bounds.high, |high| raised(high, factor.min(LARGEST_FACTOR_OF_COUNTS)));
    }
}

fn are_kinds(seen: Seen) -> bool {
    let kinds = seen.most.abs_diff(seen.least).saturating_add(1);
    seen.least >= -1 && seen.most <= LARGEST_SMALL_VALUE && seen.count as u64 >= SIGHTINGS_OF_KIND * kinds
}

/// A bound that depends on another number follows that number.
fn moved(bound: Formula, change: impl Fn(i64) -> i64) -> Formula {
    bound.as_number().map_or(bound, |number| Formula::number(change(number)))
}

/// A bound that is 1 followed by many zeros is likely to be the statement's own.
fn raised(high: i64, factor: i64) -> i64 {
    let is_stated = high >= 10_000 && 10i64.pow(high.ilog10()) == high;
    if is_stated { high } else { high.saturating_mul(factor).min(LARGEST_VALUE).max(high) }
}

/// No value changes its sign, and -1 is often a mark rather than a number.
fn lowered(low: i64, factor: i64) -> i64 {
    match low {
        ..-1 => -raised(low.saturating_neg(), factor),
        -1..=2 => low,
        _ => (low / factor).max(2),
    }
}
