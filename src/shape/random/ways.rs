//! The ways in which an input can be largest, and the order in which hunts and stored cases take them.
//!
//! A way is a level for each of the shape's factors, some patches and a seed. None of that depends on a size,
//! so a search can change a way while it is cheap to try, and then make the same input at full size.

use std::sync::Mutex;

use fastrand::Rng;

use super::cover::PairCover;
use super::factors::{Factor, Level, factors};
use super::forms::Slope;
use super::profile::{CountPattern, FULL_SIZE_INDEX, InputProfile, Patch, ValuePattern};
use super::{Random, index_in, seeded};
use crate::shape::resolved::{ResolvedShape, ShapeNode};

/// The first ways have the same level of every factor.
const PLAIN_WAYS: usize = 3;
/// The levels of further factors are drawn, which bounds the work on each way.
const MAX_COVERED_FACTORS: usize = 16;
/// After this many ways they come round again, with other seeds.
const MAX_WAYS: u64 = 512;
/// One way in this many has a count below its largest, if another count can stay there.
const WAYS_PER_LOWER_COUNT: u64 = 4;
const MAX_PATCHES: usize = 48;
const PATCH_PATTERNS: [ValuePattern; 8] = [
    ValuePattern::Uniform,
    ValuePattern::Uniform,
    ValuePattern::Lowest,
    ValuePattern::Highest,
    ValuePattern::Near(2),
    ValuePattern::Step(1),
    ValuePattern::Slope(Slope::Up),
    ValuePattern::Slope(Slope::Down),
];
/// From this input of a hunt on, one in `INPUTS_PER_FORMED` has the forms of some way at its own size.
const FIRST_FORMED_INDEX: u64 = 24;
const INPUTS_PER_FORMED: u32 = 5;
/// The stored cases that lie between take these shares of the bits of their counts in turn.
const PERCENTS_BETWEEN: [u64; 7] = [25, 0, 60, 85, 0, 40, 100];
/// This many attempts at a stored case keep its size. A shape that needs more has few inputs of that size.
const ATTEMPTS_AT_SAME_SIZE: u64 = 24;

#[derive(Clone)]
pub struct Way {
    levels: Vec<usize>,
    patches: Vec<Patch>,
    seed: u64,
}

pub struct Ways {
    /// Those of the counts are last.
    factors: Vec<Factor>,
    value_factors: usize,
    cover: Mutex<PairCover>,
}

/// The number of the way that stored case number `case` has, unless it is the smallest or lies between.
pub fn way_of_case(case: u64) -> Option<u64> {
    let later = case.checked_sub(1)?;
    (later % 3 != 1).then(|| later - (later + 1) / 3)
}

impl Ways {
    pub fn of(shape: &ResolvedShape) -> Ways {
        let (mut factors, of_counts) = factors(shape);
        let covered = &factors[..factors.len().min(MAX_COVERED_FACTORS)];
        let weights = covered.iter().map(|factor| factor.levels.iter().map(|level| level.0).collect());
        let cover = Mutex::new(PairCover::new(weights.collect(), first_rows(covered, &shape.nodes)));
        let value_factors = factors.len();
        factors.extend(of_counts);
        Ways { factors, value_factors, cover }
    }

    pub fn level_count(&self) -> u64 {
        self.factors.iter().map(|factor| factor.levels.len() as u64).sum()
    }

    /// Way number `index`, with every count at its largest.
    pub fn full(&self, seed: u64, index: u64) -> Way {
        let mut rng = seeded(seed, index);
        let mut levels = self.cover.lock().unwrap().row((index % MAX_WAYS) as usize).to_vec();
        for factor in &self.factors[levels.len()..self.value_factors] {
            levels.push(if index < PLAIN_WAYS as u64 { index as usize } else { any_level(factor, &mut rng) });
        }
        levels.resize(self.factors.len(), 0);
        Way { levels, patches: Vec::new(), seed: rng.u64(..) }
    }

    /// The same, but the counts take turns at being lower.
    pub fn nth(&self, seed: u64, index: u64) -> Way {
        let mut way = self.full(seed, index);
        let counts = (self.factors.len() - self.value_factors) as u64;
        if counts > 1 && index > WAYS_PER_LOWER_COUNT && index % WAYS_PER_LOWER_COUNT == 1 {
            let turn = index / WAYS_PER_LOWER_COUNT - 1;
            let factor = self.factors.len() - 1 - (turn % counts) as usize;
            let lower_shares = self.factors[factor].levels.len() as u64 - 1;
            way.levels[factor] = 1 + ((turn / counts + turn % counts) % lower_shares) as usize;
        }
        way
    }

    /// `way` with a few changes, which differ for each `seed`.
    pub fn mutated(&self, way: &Way, seed: u64) -> Way {
        self.changed(way, &mut seeded(way.seed, seed), &self.factors)
    }

    /// `way` with one other level. As `turn` counts up, every level of every factor comes round.
    pub fn neighbour(&self, way: &Way, turn: u64) -> Way {
        let most = self.factors.iter().map(|factor| factor.levels.len()).max().unwrap_or(0);
        let with_level = |level| {
            let has_level = move |factor: &usize| level < self.factors[*factor].levels.len();
            (0..self.factors.len()).filter(has_level).map(move |factor| (factor, level))
        };
        let mut way = way.clone();
        if let Some((factor, level)) =
            (0..most).flat_map(with_level).nth((turn % self.level_count().max(1)) as usize)
        {
            way.levels[factor] = level;
        }
        way
    }

    /// It changes none but `factors`, which are the first.
    fn changed(&self, way: &Way, rng: &mut Rng, factors: &[Factor]) -> Way {
        let mut way = way.clone();
        let changes = if factors.is_empty() { 0 } else { [1, 1, 2, 3][index_in(rng, 4)] };
        for _ in 0..changes {
            let chosen = index_in(rng, factors.len());
            let factor = &factors[chosen];
            match rng.u32(0..12) {
                0 => way.seed = rng.u64(..),
                1 if !way.patches.is_empty() => _ = way.patches.remove(index_in(rng, way.patches.len())),
                1..=4 if factor.has_stretches && way.patches.len() < MAX_PATCHES => {
                    way.patches.push(any_patch(factor, rng));
                }
                _ => {
                    let others = factor.levels.len() - 1;
                    way.levels[chosen] = (way.levels[chosen] + 1 + index_in(rng, others)) % (others + 1);
                }
            }
        }
        way
    }

    fn any(&self, rng: &mut Rng) -> Way {
        let mut levels: Vec<usize> =
            self.factors[..self.value_factors].iter().map(|factor| any_level(factor, rng)).collect();
        levels.resize(self.factors.len(), 0);
        Way { levels, patches: Vec::new(), seed: rng.u64(..) }
    }

    fn profile(&self, nodes: &[ShapeNode], way: &Way) -> InputProfile {
        let mut profile = InputProfile::plain(nodes, CountPattern::Largest, ValuePattern::Uniform);
        self.factors.iter().zip(&way.levels).for_each(|(factor, level)| factor.apply(*level, &mut profile));
        InputProfile { patches: way.patches.clone(), ..profile }
    }

    pub fn random<'a>(&self, nodes: &'a [ShapeNode], way: &Way) -> Random<'a> {
        Random::new(nodes, Rng::with_seed(way.seed), self.profile(nodes, way))
    }

    /// Input number `index` of a hunt.
    pub fn hunting<'a>(&self, nodes: &'a [ShapeNode], seed: u64, index: u64) -> Random<'a> {
        let mut rng = seeded(seed, index);
        let profile = self.hunting_profile(nodes, &mut rng, index);
        Random::new(nodes, rng, profile)
    }

    fn hunting_profile(&self, nodes: &[ShapeNode], rng: &mut Rng, index: u64) -> InputProfile {
        let usual = InputProfile::hunting(nodes, rng, index);
        if index < FIRST_FORMED_INDEX || rng.u32(..INPUTS_PER_FORMED) > 0 {
            return usual;
        }
        InputProfile {
            counts: usual.counts,
            is_modest: usual.is_modest,
            ..self.profile(nodes, &self.any(rng))
        }
    }

    /// Case number `case` of those to be stored. Each further `attempt` gives another of about its size.
    pub fn stored<'a>(&self, nodes: &'a [ShapeNode], seed: u64, case: u64, attempt: u64) -> Random<'a> {
        let mut rng = seeded(seed, attempt << u32::BITS | case);
        if let Some(index) = way_of_case(case).filter(|_| attempt < ATTEMPTS_AT_SAME_SIZE) {
            let mut way = self.nth(seed, index);
            // The first attempts stay near the way, so that its pairs are mostly kept.
            for _ in 0..attempt {
                way = Way {
                    seed: rng.u64(..),
                    ..self.changed(&way, &mut rng, &self.factors[..self.value_factors])
                };
            }
            return self.random(nodes, &way);
        } else if case == 0 && attempt == 0 {
            return Random::new(nodes, rng, InputProfile::smallest(nodes, ValuePattern::Lowest));
        }
        let turn = case / 3 + attempt.saturating_sub(ATTEMPTS_AT_SAME_SIZE);
        let counts =
            CountPattern::Between { percent: PERCENTS_BETWEEN[turn as usize % PERCENTS_BETWEEN.len()] };
        let profile = InputProfile { counts, ..self.hunting_profile(nodes, &mut rng, FULL_SIZE_INDEX) };
        Random::new(nodes, rng, profile)
    }
}

/// The plain ways, and then those that are too common to wait for their turn: a high limit over random and over
/// low values, and a high column beside a random one.
fn first_rows(factors: &[Factor], nodes: &[ShapeNode]) -> Vec<Vec<usize>> {
    let of_values = Vec::from_iter((0..factors.len()).filter(|it| factors[*it].is_of_values()));
    let limits = Vec::from_iter(of_values.iter().copied().filter(|it| nodes[factors[*it].node].is_parameter));
    let columns = Vec::from_iter(of_values.iter().copied().rev().step_by(2));
    let mut rows = Vec::from_iter((0..PLAIN_WAYS).map(|level| vec![level; factors.len()]));
    for (level, highest) in [(1, &limits), (2, &limits), (1, &columns)] {
        let row = Vec::from_iter((0..factors.len()).map(|it| if highest.contains(&it) { 0 } else { level }));
        if highest.len() < of_values.len() && !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}

/// Each is as likely as it is heavy.
fn any_level(factor: &Factor, rng: &mut Rng) -> usize {
    let mut left = rng.u32(..factor.levels.iter().map(|level| level.0).sum::<u32>());
    factor
        .levels
        .iter()
        .take_while(|level| left.checked_sub(level.0).map(|rest| left = rest).is_some())
        .count()
}

fn any_patch(factor: &Factor, rng: &mut Rng) -> Patch {
    let node = match factor.levels[0].1 {
        Level::Pair(other, _) if rng.bool() => other,
        _ => factor.node,
    };
    let len = u16::MAX >> [1, 1, 2, 3, 4, 6, 9, 15][index_in(rng, 8)];
    let start = [0, u16::MAX - len, rng.u16(..=u16::MAX - len), rng.u16(..=u16::MAX - len)][index_in(rng, 4)];
    Patch {
        node,
        start,
        len,
        pattern: PATCH_PATTERNS[index_in(rng, PATCH_PATTERNS.len())],
        seed: rng.u64(..),
    }
}
