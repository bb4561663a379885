//! Draws lists, words and grids that keep their rule.

use super::forms::{Place, Slope};
use super::profile::{Texture, ValuePattern};
use super::{Random, shuffle};
use crate::shape::bounds::Bounds;
use crate::shape::resolved::ListRule;

/// `first` is the place of its first value.
pub fn ruled_list(random: &mut Random, first: Place, bounds: Bounds, rule: ListRule) -> Vec<i64> {
    let pattern = list_pattern(random);
    let mut values = match rule {
        ListRule::Parents => return parents(random, first.len),
        ListRule::Balanced => return brackets(random, pattern, first.len),
        ListRule::Distinct | ListRule::Increasing => return distinct(random, pattern, first, bounds),
        ListRule::Any | ListRule::Sorted | ListRule::Once(_) => {
            textured_values(random, pattern, first, bounds)
        }
    };
    match pattern {
        ValuePattern::Slope(Slope::Up) => values.sort_unstable(),
        ValuePattern::Slope(Slope::Down) => values.sort_unstable_by(|a, b| b.cmp(a)),
        _ => {}
    }
    patch(random, &mut values, bounds);
    match rule {
        ListRule::Sorted => values.sort_unstable(),
        ListRule::Once(letters) => place_once(random, pattern, &mut values, bounds.high + 1, letters),
        _ => {}
    }
    values
}

fn list_pattern(random: &mut Random) -> ValuePattern {
    if random.pattern() != ValuePattern::Mixed {
        return random.pattern();
    }
    match random.rng.u32(0..16) {
        0 => ValuePattern::Highest,
        1 => ValuePattern::Lowest,
        2 => ValuePattern::Slope(Slope::Up),
        3 => ValuePattern::Slope(Slope::Down),
        4 => ValuePattern::Extremes,
        5..=8 => ValuePattern::Uniform,
        _ => ValuePattern::Mixed,
    }
}

fn any_texture(random: &mut Random) -> Texture {
    match random.rng.u32(0..16) {
        0 | 1 => Texture::Few(1 + random.index(4)),
        2 => Texture::Periodic(2 + random.index(3)),
        3 | 4 => Texture::Sparse(random.rng.u32(2..10)),
        5 => Texture::Runs(2 + random.index(4)),
        6 => Texture::Palindrome,
        _ => Texture::Independent,
    }
}

fn textured_values(random: &mut Random, pattern: ValuePattern, first: Place, bounds: Bounds) -> Vec<i64> {
    // Lists with a stated texture draw from one seed, so that one list can be found in another.
    let (texture, seed) = match random.texture() {
        Some(Texture::Common) => (Texture::Common, random.common_seed),
        Some(texture) => (texture, random.common_seed ^ first.first_row as u64),
        None => (any_texture(random), random.rng.u64(..)),
    };
    // A list that is then sorted is better off with uneven steps and ties.
    let is_sorted = matches!(pattern, ValuePattern::Slope(Slope::Up | Slope::Down));
    let pattern = if is_sorted { ValuePattern::Uniform } else { pattern };
    (0..first.len)
        .map(|index| random.textured(pattern, texture, seed, Place { index, ..first }, bounds))
        .collect()
}

fn patch(random: &mut Random, values: &mut [i64], bounds: Bounds) {
    for patch in random.own_patches() {
        let stretch = patch.stretch(values.len());
        for index in stretch.clone() {
            random.previous = values[index.saturating_sub(1)];
            values[index] = random.patched(patch, index - stretch.start, stretch.len(), bounds);
        }
    }
}

/// Spreading out sorted draws needs no set, however full the range.
fn distinct(random: &mut Random, pattern: ValuePattern, first: Place, bounds: Bounds) -> Vec<i64> {
    let len = first.len;
    let high = bounds.high - len.saturating_sub(1) as i64;
    let mut ascending = textured_values(random, pattern, first, Bounds { high, ..bounds });
    ascending.sort_unstable();
    for (value, offset) in ascending.iter_mut().zip(0..) {
        *value += offset;
    }
    let places = Bounds::indexes(len.max(1));
    let mut ranks: Vec<i64> = (0..len as i64).collect();
    match pattern {
        ValuePattern::Simplest => {}
        ValuePattern::Slope(slope) => {
            ranks = (0..len).map(|index| slope.value(Place { index, ..first }, places)).collect()
        }
        _ => shuffle(&mut random.rng, &mut ranks),
    }
    if !random.own_patches().is_empty() {
        patch(random, &mut ranks, places);
        let mut by_rank: Vec<usize> = (0..len).collect();
        by_rank.sort_by_key(|index| ranks[*index]);
        by_rank.into_iter().zip(0..).for_each(|(index, rank)| ranks[index] = rank);
    }
    ranks.into_iter().map(|rank| ascending[rank as usize]).collect()
}

fn parents(random: &mut Random, len: usize) -> Vec<i64> {
    let form = random.graph_profile().form;
    (1..=len).map(|child| form.parent(&mut random.rng, child, len + 1) as i64 + 1).collect()
}

fn brackets(random: &mut Random, pattern: ValuePattern, len: usize) -> Vec<i64> {
    let mut depth = 0;
    let mut brackets = Vec::with_capacity(len);
    for left in (1..=len as u64).rev() {
        let closes = match pattern {
            ValuePattern::Simplest | ValuePattern::Highest | ValuePattern::Slope(Slope::Up) => depth == left,
            ValuePattern::Lowest => depth > 0,
            // These odds make every balanced string as likely as any other.
            _ => random.rng.u64(..2 * left * (depth + 1)) < depth * (left + depth + 2),
        };
        depth = if closes { depth - 1 } else { depth + 1 };
        brackets.push(closes.into());
    }
    brackets
}

/// In an orderly input the letters go to the two ends, which in a grid are far apart.
fn place_once(random: &mut Random, pattern: ValuePattern, values: &mut [i64], first: i64, letters: usize) {
    let is_orderly = pattern.is_orderly();
    for (turn, letter) in (first..).take(letters).enumerate() {
        let mut place = match (is_orderly, turn % 2) {
            (true, 0) => turn / 2,
            (true, _) => values.len() - 1 - turn / 2,
            (false, _) => random.index(values.len()),
        };
        while values[place] >= first {
            place = (place + 1) % values.len();
        }
        values[place] = letter;
    }
}
