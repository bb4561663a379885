//! Makes an edited list keep its rule again.

use std::collections::HashSet;

use super::super::bounds::Bounds;
use super::super::syntax::Rule;
use super::gap::Gap;

/// `values` are what was left of a list after `gap` was cut out.
pub fn mend(mut values: Vec<i64>, gap: Gap, bounds: Bounds, rule: Rule) -> Vec<i64> {
    if let Rule::Once(letters) = rule {
        keep_once(&mut values, bounds, letters);
        return values;
    }
    if rule == Rule::Distinct {
        if gap.len > 0 && !values.iter().all(|value| bounds.contains(*value)) {
            renumber_in_order(&mut values, bounds);
        }
        make_distinct(&mut values, bounds);
    }
    for value in &mut values {
        *value = bounds.clamp(*value);
    }
    if rule == Rule::Sorted {
        values.sort_unstable();
    }
    values
}

/// The children of a vertex that is removed go to its parent.
pub fn parents(old: &[i64], len: usize, removed: Gap) -> Vec<i64> {
    // The new number of each old vertex, or of the ancestor that stands in for it.
    let mut renamed = vec![1];
    let mut parents = Vec::with_capacity(len);
    for (index, parent) in old.iter().enumerate() {
        let parent = renamed[(*parent).clamp(1, renamed.len() as i64) as usize - 1];
        if removed.new_position(index).is_some() {
            parents.push(parent);
            renamed.push(parents.len() as i64 + 1);
        } else {
            renamed.push(parent);
        }
    }
    parents.resize(len, 1);
    parents
}

/// Removes pairs, counted by their opening brackets, and turns any bracket that breaks the balance.
pub fn brackets(old: &[i64], len: usize, removed: Gap) -> Vec<i64> {
    let mut open = Vec::new();
    let mut pairs = 0;
    let mut kept = Vec::with_capacity(len);
    for &bracket in old {
        let pair = if bracket <= 0 {
            open.push(pairs);
            pairs += 1;
            Some(pairs - 1)
        } else {
            open.pop()
        };
        if pair.is_none_or(|pair| removed.new_position(pair).is_some()) {
            kept.push(bracket);
        }
    }
    kept.resize(len, 0);
    let mut depth = 0;
    for (index, bracket) in kept.iter_mut().enumerate() {
        let closes = depth > 0 && (*bracket > 0 || depth == len - index);
        *bracket = closes.into();
        depth = if closes { depth - 1 } else { depth + 1 };
    }
    kept
}

/// Keeps the first of each letter that comes once, and puts those that are missing last.
fn keep_once(values: &mut [i64], free: Bounds, letters: usize) {
    let mut missing: Vec<i64> = (free.high + 1..).take(letters).collect();
    for value in values.iter_mut().filter(|value| !free.contains(**value)) {
        match missing.iter().position(|letter| letter == value) {
            Some(position) => {
                missing.remove(position);
            }
            None => *value = free.low,
        }
    }
    let free_places = values.iter_mut().rev().filter(|value| free.contains(**value));
    for (place, letter) in free_places.zip(missing.into_iter().rev()) {
        *place = letter;
    }
}

/// Keeps the relative order of a permutation that has lost some of its values.
fn renumber_in_order(values: &mut [i64], bounds: Bounds) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|index| values[*index]);
    for (index, value) in order.into_iter().zip(bounds.low..=bounds.high) {
        values[index] = value;
    }
}

/// Replaces repeated and out-of-range values with the unused ones nearest zero.
fn make_distinct(values: &mut [i64], bounds: Bounds) {
    let mut used = HashSet::with_capacity(values.len());
    let misfits: Vec<_> =
        values.iter_mut().filter(|value| !(bounds.contains(**value) && used.insert(**value))).collect();
    let centre = bounds.clamp(0);
    let unused = (0..=bounds.span())
        .flat_map(|far| [centre.checked_add_unsigned(far), centre.checked_sub_unsigned(far)])
        .flatten()
        .filter(|value| bounds.contains(*value) && used.insert(*value));
    for (misfit, value) in misfits.into_iter().zip(unused) {
        *misfit = value;
    }
}
