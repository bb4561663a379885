//! Fresh choices: answers each question of the evaluator at random, by the profile of the input.

mod cover;
mod factors;
mod forms;
mod graphs;
mod lists;
mod profile;
mod vary;
mod ways;

use std::collections::HashMap;

use fastrand::Rng;

use super::bounds::Bounds;
use super::choices::{Chooser, simplest};
use super::edges::Edge;
use super::resolved::{Graph, ListRule, NodeId, ROOT, Role, ShapeNode};
use forms::{HardNumber, Place};
use graphs::GraphProfile;
use profile::{
    Branches, CountPattern, CountShare, InputProfile, NodeProfile, Patch, Split, TINY_REACH, Texture,
    ValuePattern,
};
pub use vary::varied;
pub use ways::{Way, Ways, way_of_case};

/// A count with no more values than this is cheap to fill, and a full buffer is where bugs hide.
const MODEST_SPAN: u64 = 1000;
/// A count that lies between the smallest and the largest may always exceed its lowest by this.
const LEAST_REACH_BETWEEN: u64 = 8;
/// At a dead end, the largest input redraws only its other values this often before its counts.
const ATTEMPTS_AT_FULL_SIZE: u32 = 48;
/// After this many, a value that has led to a dead end is always moved.
const ATTEMPTS_NEAR_PLAN: u32 = 16;
/// Rounds that come out alike get other values this often before they get other counts.
const COLLISIONS_AT_PLANNED_SIZE: usize = 3;

pub struct Random<'a> {
    nodes: &'a [ShapeNode],
    rng: Rng,
    profile: InputProfile,
    /// The node that is being drawn.
    node: NodeId,
    /// Gives the values that must come out alike in several places.
    common_seed: u64,
    hard_numbers: HashMap<(HardNumber, i64), i64>,
    /// What the numbers that measure the input's size keep within, if they can.
    cap: Bounds,
    /// The last value drawn. Some draws repeat it, to make ties.
    previous: i64,
    /// For each block, the round being made of the innermost repeat that it is or lies in.
    rounds: Vec<Round>,
    /// The nodes being drawn again, each with its attempt.
    retries: Vec<(NodeId, u32)>,
    /// How often the round being made has come out like an earlier one.
    collisions: usize,
}

impl<'a> Random<'a> {
    /// Input number `index` of a hunt, without the forms that the shape's ways add.
    pub fn hunting(nodes: &'a [ShapeNode], seed: u64, index: u64) -> Random<'a> {
        let mut rng = seeded(seed, index);
        let profile = InputProfile::hunting(nodes, &mut rng, index);
        Random::new(nodes, rng, profile)
    }

    pub fn up_to(self, size: u64) -> Random<'a> {
        Random { cap: i64::try_from(size).map_or(Bounds::ALL, |high| Bounds { low: -high, high }), ..self }
    }

    fn new(nodes: &'a [ShapeNode], mut rng: Rng, profile: InputProfile) -> Random<'a> {
        let rounds = vec![Round { index: 0, count: 1 }; nodes.len()];
        Random {
            nodes,
            common_seed: rng.u64(..),
            rng,
            profile,
            node: ROOT,
            hard_numbers: HashMap::new(),
            cap: Bounds::ALL,
            previous: 0,
            rounds,
            retries: Vec::new(),
            collisions: 0,
        }
    }

    fn own(&self) -> &NodeProfile {
        &self.profile.nodes[self.node]
    }

    /// The node's pattern, unless that has just made a round twice. The same goes for the next three.
    fn pattern(&self) -> ValuePattern {
        match self.own().pattern {
            pattern if self.collisions == 0 => pattern,
            ValuePattern::Simplest | ValuePattern::Near(_) => ValuePattern::Near(self.collision_reach()),
            _ => ValuePattern::Uniform,
        }
    }

    fn texture(&self) -> Option<Texture> {
        self.own().texture.filter(|_| self.collisions == 0)
    }

    fn own_patches(&self) -> Vec<Patch> {
        let is_own = |patch: &&Patch| patch.node == self.node && self.collisions == 0;
        self.profile.patches.iter().filter(is_own).copied().collect()
    }

    fn graph_profile(&mut self) -> GraphProfile {
        let pattern = self.pattern();
        self.own().graph.filter(|_| self.collisions == 0).unwrap_or_else(|| {
            let is_orderly =
                pattern.is_orderly() || (pattern != ValuePattern::Uniform && self.rng.u32(0..4) == 0);
            GraphProfile::any(&mut self.rng, is_orderly)
        })
    }

    fn collision_reach(&self) -> u64 {
        1 << self.collisions.min(63)
    }

    fn uniform(&mut self, bounds: Bounds) -> i64 {
        self.rng.i64(bounds.low..=bounds.high)
    }

    fn near(&mut self, centre: i64, distance: u64, bounds: Bounds) -> i64 {
        let centre = bounds.clamp(centre);
        let low = bounds.clamp(centre.saturating_sub_unsigned(distance));
        let high = bounds.clamp(centre.saturating_add_unsigned(distance));
        self.uniform(Bounds { low, high })
    }

    fn size(&mut self, node: &ShapeNode, bounds: Bounds) -> i64 {
        let (percent, reach) = match self.profile.counts {
            CountPattern::Smallest => return bounds.low,
            CountPattern::Largest => return largest(node, bounds, self.own()),
            CountPattern::Between { percent } => return self.between(bounds, percent),
            CountPattern::Filled if bounds.span() <= MODEST_SPAN => return bounds.high,
            CountPattern::Filled => (self.rng.u64(0..=100), TINY_REACH),
            CountPattern::Scaled { percent, reach } => (percent, reach),
        };
        let span = if self.profile.is_modest { bounds.span().min(MODEST_SPAN) } else { bounds.span() };
        let reach = reach.max(part_of_bits(span, percent));
        match self.rng.u32(0..16) {
            0 => bounds.low,
            1..=5 => bounds.clamp(bounds.low.saturating_add_unsigned(reach)),
            _ => self.near(bounds.low, reach, bounds),
        }
    }

    fn between(&mut self, bounds: Bounds, percent: u64) -> i64 {
        let reach = part_of_bits(bounds.span(), percent);
        let distance = self.rng.u64(reach / 2..=reach.max(bounds.span().min(LEAST_REACH_BETWEEN)));
        bounds.low.saturating_add_unsigned(distance)
    }

    fn value(&mut self, pattern: ValuePattern, place: Place, bounds: Bounds) -> i64 {
        self.previous = match pattern {
            ValuePattern::Simplest => bounds.clamp(simplest(false)),
            ValuePattern::Highest => bounds.high,
            ValuePattern::Lowest => bounds.low,
            ValuePattern::Middle => bounds.low.midpoint(bounds.high),
            ValuePattern::Slope(slope) if place.len > 1 => slope.value(place, bounds),
            ValuePattern::Uniform | ValuePattern::Slope(_) => self.uniform(bounds),
            ValuePattern::Extremes if self.rng.bool() => bounds.low,
            ValuePattern::Extremes => bounds.high,
            ValuePattern::Magnitudes => self.of_any_magnitude(bounds),
            ValuePattern::Near(distance) => self.near(0, distance, bounds),
            ValuePattern::NearHighest(distance) => self.near(bounds.high, distance, bounds),
            ValuePattern::NearPrevious(distance) => self.near(self.previous, distance, bounds),
            ValuePattern::Consecutive => {
                bounds.clamp(bounds.high.saturating_sub_unsigned((place.len - 1 - place.index) as u64))
            }
            ValuePattern::Step(step) => bounds.clamp(self.previous.saturating_add(step)),
            ValuePattern::Wide(parts) => match self.nodes[self.node].widens_toward {
                Some(end) => self.near(bounds.end(end), bounds.span() / parts, bounds),
                None => self.uniform(bounds),
            },
            ValuePattern::Mask(mask) => {
                let seed = self.common_seed ^ self.node as u64;
                self.profile.two_values.within(bounds)[usize::from(mask.has_second(place, seed))]
            }
            ValuePattern::Hard(kind) => {
                let known = self.hard_numbers.entry((kind, bounds.high));
                bounds.clamp(*known.or_insert_with(|| kind.up_to(bounds.high)))
            }
            ValuePattern::Mixed => self.mixed(bounds),
        };
        self.previous
    }

    /// Places that `texture` makes alike get one key, and `seed` gives each key its value.
    fn textured(
        &mut self,
        pattern: ValuePattern,
        texture: Texture,
        seed: u64,
        place: Place,
        bounds: Bounds,
    ) -> i64 {
        let Place { index, len, width, .. } = place;
        let key = match texture {
            Texture::Independent => return self.value(pattern, place, bounds),
            Texture::Few(few) => self.index(few),
            Texture::Pool => self.index(len.isqrt()),
            Texture::Periodic(period) => index % period,
            Texture::Sparse(odds) if self.rng.u32(0..odds) > 0 => len,
            Texture::Sparse(_) | Texture::Common => index,
            Texture::Runs(run) => index / run,
            Texture::Blocks => index / width / width.isqrt() * width + index % width / width.isqrt(),
            Texture::Palindrome => index.min(len - 1 - index),
        };
        self.previous = bounds.low;
        self.drawn_by(seeded(seed, key as u64), pattern, place, bounds)
    }

    /// Value `index` of the `len` in a patch.
    fn patched(&mut self, patch: Patch, index: usize, len: usize, bounds: Bounds) -> i64 {
        self.drawn_by(seeded(patch.seed, index as u64), patch.pattern, Place::in_line(index, len), bounds)
    }

    /// It leaves the draws of all other values as they would be.
    fn drawn_by(&mut self, rng: Rng, pattern: ValuePattern, place: Place, bounds: Bounds) -> i64 {
        let usual = std::mem::replace(&mut self.rng, rng);
        let value = self.value(pattern, place, bounds);
        self.rng = usual;
        value
    }

    fn of_any_magnitude(&mut self, bounds: Bounds) -> i64 {
        let bits = u64::BITS - bounds.span().leading_zeros();
        let distance = bounds.span() >> self.rng.u32(0..bits.max(1));
        self.near(0, distance, bounds)
    }

    fn mixed(&mut self, bounds: Bounds) -> i64 {
        match self.rng.u32(0..16) {
            0 | 1 => bounds.low,
            2 | 3 => bounds.high,
            4 => bounds.clamp(0),
            5 | 6 if bounds.contains(self.previous) => self.previous,
            7 => {
                let centre = [bounds.low, bounds.high, 0, self.previous][self.index(4)];
                self.near(centre, 2, bounds)
            }
            8 | 9 => self.of_any_magnitude(bounds),
            _ => self.uniform(bounds),
        }
    }

    fn index(&mut self, len: usize) -> usize {
        index_in(&mut self.rng, len)
    }

    /// Moves a draw that led to a dead end, a little at first, so that the smallest input stays
    /// small and the largest large.
    fn move_from_dead_end(&mut self, value: i64, bounds: Bounds, attempt: u32, gently: bool) -> i64 {
        // With several redraws, moving all alike could keep them in the same dead end.
        if self.retries.len() > 1 && (gently || attempt <= ATTEMPTS_NEAR_PLAN) && self.rng.bool() {
            return value;
        }
        let growth = if gently { 4 } else { 1 };
        let distance = (1..attempt).fold(1u64, |far, _| far.saturating_add((far / growth).max(1)));
        let up = value.checked_add_unsigned(distance);
        let down = value.checked_sub_unsigned(distance);
        match [up, down].map(|moved| moved.filter(|moved| bounds.contains(*moved))) {
            [Some(up), Some(_)] if self.rng.bool() => up,
            [_, Some(moved)] | [Some(moved), _] => moved,
            [None, None] => self.mixed(bounds),
        }
    }

    fn capped(&self, node: NodeId, bounds: Bounds) -> Bounds {
        if self.nodes[node].measures_size { bounds.toward(self.cap) } else { bounds }
    }

    fn pick_branch(&mut self, len: usize, round: Round) -> usize {
        let branches = self.own().branches;
        match branches {
            _ if self.collisions > 0 => self.index(len),
            Branches::Only(branch) => branch % len,
            Branches::Mostly(branch) if self.rng.u32(0..4) > 0 => branch % len,
            Branches::InOrder if round.count > 1 => round.index * len / round.count,
            Branches::InReverse if round.count > 1 => len - 1 - round.index * len / round.count,
            _ => self.index(len),
        }
    }

    fn count(&mut self, node: &ShapeNode, bounds: Bounds) -> i64 {
        let planned = self.size(node, bounds);
        let reach = self.collisions.saturating_sub(COLLISIONS_AT_PLANNED_SIZE) as u64;
        if reach == 0 { planned } else { self.near(planned, reach, bounds) }
    }

    fn single(&mut self, node: &ShapeNode, bounds: Bounds, round: Round) -> i64 {
        let pattern = match self.pattern() {
            // Positions would otherwise stay near the start of however long a list.
            ValuePattern::Near(_) if !node.bounded_by.is_empty() && self.rng.bool() => ValuePattern::Uniform,
            pattern => pattern,
        };
        let texture = self.texture().unwrap_or(Texture::Independent);
        self.textured(pattern, texture, self.common_seed, Place::in_line(round.index, round.count), bounds)
    }

    /// What takes the place of `value` in this round. `before` is the value that came before it.
    fn under_patches(&mut self, value: i64, before: i64, bounds: Bounds, round: Round) -> i64 {
        let covers = |patch: &Patch| patch.stretch(round.count).contains(&round.index);
        let Some(patch) = self.own_patches().into_iter().rfind(covers) else { return value };
        let stretch = patch.stretch(round.count);
        self.previous = before;
        self.patched(patch, round.index - stretch.start, stretch.len(), bounds)
    }

    fn table(&mut self, node: NodeId, first: Place, bounds: Bounds, rule: ListRule) -> Vec<i64> {
        self.node = node;
        let len = first.len;
        let mut capped = self.capped(node, bounds);
        // Values that a count depends on, as in `repeat sum(a)`, grow as counts do.
        if self.nodes[node].sets_size {
            let least = capped.low.saturating_add(if rule == ListRule::Distinct { len as i64 } else { 0 });
            capped.high = capped.clamp(self.count(&self.nodes[node], capped).max(least));
        }
        let has_room = rule != ListRule::Distinct || capped.span() >= len.saturating_sub(1) as u64;
        lists::ruled_list(self, first, if has_room { capped } else { bounds }, rule)
    }
}

/// Draws in 64 bits, so that a seed means the same on every platform.
fn index_in(rng: &mut Rng, len: usize) -> usize {
    rng.u64(..len as u64) as usize
}

fn shuffle<T>(rng: &mut Rng, values: &mut [T]) {
    for last in 1..values.len() {
        values.swap(last, index_in(rng, last + 1));
    }
}

/// Scrambles the seed first, so that neighbouring seeds share no inputs.
fn seeded(seed: u64, index: u64) -> Rng {
    let scramble = |state| Rng::with_seed(state).u64(..);
    Rng::with_seed(scramble(scramble(seed) ^ index))
}

/// `span` with only `percent` of its bits left.
fn part_of_bits(span: u64, percent: u64) -> u64 {
    let bits = u64::from(u64::BITS - span.leading_zeros());
    span.checked_shr((bits * (100 - percent) / 100) as u32).unwrap_or(0)
}

fn largest(node: &ShapeNode, bounds: Bounds, profile: &NodeProfile) -> i64 {
    let few = bounds.clamp(node.leaves_room_at.unwrap_or(bounds.high));
    let most = match profile.split {
        Split::FewLarge => few,
        Split::ManySmall => bounds.high,
        Split::Half => few.midpoint(bounds.high),
        Split::Between => (i128::from(few.max(1)) * i128::from(bounds.high.max(1))).isqrt() as i64,
    };
    bounds.clamp(match profile.share {
        CountShare::All => most,
        CountShare::Half => most / 2,
        CountShare::SquareRoot => most.max(0).isqrt(),
        CountShare::Least => bounds.low,
    })
}

#[derive(Clone, Copy)]
struct Round {
    index: usize,
    count: usize,
}

impl Chooser for Random<'_> {
    fn begin_round(&mut self, block: NodeId, index: usize, count: usize) {
        let ShapeNode { role, owner, .. } = self.nodes[block];
        self.rounds[block] = if role == Role::Repeat { Round { index, count } } else { self.rounds[owner] };
    }

    fn number(&mut self, id: NodeId, bounds: Bounds) -> i64 {
        self.node = id;
        let node = &self.nodes[id];
        let (round, before, capped) = (self.rounds[node.owner], self.previous, self.capped(id, bounds));
        let value = match node.role {
            Role::Either(len) => self.pick_branch(len, round) as i64,
            _ if node.sets_size => self.count(node, capped),
            _ => self.single(node, capped, round),
        };
        let value = self.under_patches(value, before, capped, round);
        match self.retries.iter().find(|retry| retry.0 == id) {
            Some(&(_, attempt)) => {
                let gently = node.sets_size || self.own().pattern == ValuePattern::Simplest;
                self.move_from_dead_end(value, bounds, attempt, gently)
            }
            None => value,
        }
    }

    fn list(&mut self, node: NodeId, len: usize, bounds: Bounds, rule: ListRule) -> Vec<i64> {
        let Round { index, count } = self.rounds[self.nodes[node].owner];
        self.table(node, Place { first_row: index, height: count, ..Place::in_line(0, len) }, bounds, rule)
    }

    fn plan(&mut self, node: NodeId, len: usize, bounds: Bounds, rule: ListRule) -> Option<Vec<i64>> {
        Some(self.table(node, Place::in_line(0, len), bounds, rule))
    }

    fn grid(
        &mut self,
        node: NodeId,
        height: usize,
        width: usize,
        bounds: Bounds,
        rule: ListRule,
    ) -> Vec<i64> {
        self.table(node, Place { width, height, ..Place::in_line(0, height * width) }, bounds, rule)
    }

    fn graph(&mut self, graph: &Graph, vertices: usize, edges: usize) -> Vec<Edge> {
        self.node = graph.node;
        let profile = self.graph_profile();
        graphs::graph_edges(&mut self.rng, profile, graph.kind, vertices, edges)
    }

    fn allowance(&mut self, shares: Bounds) -> i64 {
        // In the largest input, the split has already decided how many rounds share the limit.
        if self.profile.counts == CountPattern::Largest {
            shares.low
        } else if self.rng.u32(0..8) == 0 {
            shares.high
        } else {
            shares.clamp(shares.low.saturating_mul(2))
        }
    }

    fn retry(&mut self, redraws: &[NodeId], attempt: u32) -> bool {
        self.end_retries(redraws);
        let is_count = |node: &NodeId| self.nodes[*node].sets_size;
        let spares_counts = self.profile.counts == CountPattern::Largest && !redraws.iter().all(is_count);
        for node in redraws {
            let delay = if spares_counts && self.nodes[*node].sets_size { ATTEMPTS_AT_FULL_SIZE } else { 0 };
            if attempt > delay {
                self.retries.push((*node, attempt - delay));
            }
        }
        true
    }

    fn end_retries(&mut self, redraws: &[NodeId]) {
        self.retries.retain(|(node, _)| !redraws.contains(node));
    }

    fn vary(&mut self, collisions: usize) -> bool {
        self.collisions = collisions;
        true
    }
}
