//! What kind of input to make, decided before any of its values.

use std::ops::Range;

use fastrand::Rng;

use super::forms::{HardNumber, Mask, Slope, TwoValues};
use super::graphs::GraphProfile;
use crate::shape::resolved::{NodeId, ShapeNode};

/// The index from which a hunt reaches the whole of every range.
pub const FULL_SIZE_INDEX: u64 = 200;
/// A tiny input's counts exceed their lowest by at most this.
pub const TINY_REACH: u64 = 10;

#[derive(Clone)]
pub struct InputProfile {
    pub counts: CountPattern,
    /// Scaled and filled counts stay modest, however large they could be.
    pub is_modest: bool,
    pub nodes: Vec<NodeProfile>,
    pub two_values: TwoValues,
    /// A later one lies over an earlier one.
    pub patches: Vec<Patch>,
}

/// Each node looks only at what applies to its kind.
#[derive(Clone, Copy)]
pub struct NodeProfile {
    pub pattern: ValuePattern,
    /// `None` picks anew for each list.
    pub texture: Option<Texture>,
    pub split: Split,
    pub share: CountShare,
    pub branches: Branches,
    /// `None` picks anew for each tree or graph.
    pub graph: Option<GraphProfile>,
}

/// A stretch of a node's values that has a pattern of its own. It keeps its share of them at any size.
#[derive(Clone, Copy)]
pub struct Patch {
    pub node: NodeId,
    /// Both in units of 2^-16 of the whole.
    pub start: u16,
    pub len: u16,
    pub pattern: ValuePattern,
    pub seed: u64,
}

impl Patch {
    /// Its places among `len`. There is at least one, unless there are none.
    pub fn stretch(&self, len: usize) -> Range<usize> {
        let place = |units: u64| ((units * len as u64) >> u16::BITS) as usize;
        let start = place(self.start.into());
        start..place(u64::from(self.start) + u64::from(self.len) + 1).max(start + 1).min(len)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ValuePattern {
    Simplest,
    Highest,
    Lowest,
    Middle,
    Uniform,
    /// Only the two ends of the range.
    Extremes,
    /// Each number of digits is as likely as any other.
    Magnitudes,
    /// Uniform values among boundaries, repeats and values of every magnitude.
    Mixed,
    /// Within this distance of the simplest value.
    Near(u64),
    /// Within this distance of the highest value.
    NearHighest(u64),
    /// One after another, up to the highest.
    Consecutive,
    /// This much more than the value before it.
    Step(i64),
    /// Within this distance of the value before it.
    NearPrevious(u64),
    /// The end of a pair lies in the outer part of its range, which has this many parts.
    Wide(u64),
    Slope(Slope),
    Mask(Mask),
    Hard(HardNumber),
}

impl ValuePattern {
    /// Whether what goes with such values is better laid out plainly than at random.
    pub fn is_orderly(self) -> bool {
        matches!(self, Self::Simplest | Self::Highest | Self::Lowest | Self::Mask(_))
    }
}

/// Which values of a list or a column are the same, whatever each is drawn from.
#[derive(Clone, Copy, PartialEq)]
pub enum Texture {
    Independent,
    /// Each is one of a few.
    Few(usize),
    /// Each is one of about the square root of their number.
    Pool,
    /// A few come round in turn.
    Periodic(usize),
    /// One value, and another in about one place of this many.
    Sparse(u32),
    /// Runs of this length.
    Runs(usize),
    /// Squares in a grid, or runs in a list, with a side of about the square root of its own.
    Blocks,
    Palindrome,
    /// Every list with this texture starts with the same values.
    Common,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CountPattern {
    Smallest,
    /// Counts use `percent` of the bits of their range, or exceed their lowest by up to `reach`.
    Scaled {
        percent: u64,
        reach: u64,
    },
    /// Modest counts are at their largest, and the others anywhere.
    Filled,
    /// Counts use about `percent` of the bits of their range.
    Between {
        percent: u64,
    },
    Largest,
}

/// How counts share a limit that they cannot all reach, as the tests and their lengths do.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    FewLarge,
    ManySmall,
    /// Even if the limit is on a product.
    Between,
    /// Even if it is on a sum.
    Half,
}

/// How much of its range one count of a largest input takes.
#[derive(Clone, Copy, PartialEq)]
pub enum CountShare {
    All,
    Half,
    SquareRoot,
    Least,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Branches {
    Even,
    /// This one, counting round again if there are fewer.
    Only(usize),
    /// This one in three rounds of four.
    Mostly(usize),
    /// The first in the first rounds, and the last in the last.
    InOrder,
    /// The last in the first rounds.
    InReverse,
}

impl InputProfile {
    /// With the same pattern at every node.
    pub fn plain(nodes: &[ShapeNode], counts: CountPattern, pattern: ValuePattern) -> InputProfile {
        let node = NodeProfile {
            pattern,
            texture: None,
            split: Split::FewLarge,
            share: CountShare::All,
            branches: Branches::Even,
            graph: None,
        };
        InputProfile {
            counts,
            is_modest: false,
            nodes: vec![node; nodes.len()],
            two_values: TwoValues::LowAndNext,
            patches: Vec::new(),
        }
    }

    pub fn smallest(nodes: &[ShapeNode], pattern: ValuePattern) -> InputProfile {
        let mut profile = InputProfile::plain(nodes, CountPattern::Smallest, pattern);
        for node in &mut profile.nodes {
            node.branches = Branches::Only(0);
            node.graph = Some(GraphProfile::SIMPLEST);
        }
        profile
    }

    /// The profile of input `index` of a hunt.
    pub fn hunting(nodes: &[ShapeNode], rng: &mut Rng, index: u64) -> InputProfile {
        if index == 0 {
            return InputProfile::smallest(nodes, ValuePattern::Simplest);
        }
        let ceiling = index.min(FULL_SIZE_INDEX) * 100 / FULL_SIZE_INDEX;
        let percent = match index % 8 {
            0 => ceiling,
            2 | 4 | 6 => rng.u64(0..=ceiling),
            _ => 0,
        };
        let reach = rng.u64(1..=(1 + index / 4).min(TINY_REACH));
        let counts = match index {
            1 | 2 => CountPattern::Smallest,
            FULL_SIZE_INDEX.. if index % 4 == 2 => CountPattern::Filled,
            _ => CountPattern::Scaled { percent, reach },
        };
        let pattern = match (index, rng.u32(0..16)) {
            (1, _) => ValuePattern::Highest,
            (2, _) => ValuePattern::Lowest,
            (_, 0..=4) if counts == CountPattern::Filled => ValuePattern::Uniform,
            (_, 0..=4) => ValuePattern::Near(rng.u64(1..=TINY_REACH)),
            (_, 5) => ValuePattern::Near(1 << rng.u32(4..10)),
            (_, 6) => ValuePattern::NearHighest(rng.u64(1..=TINY_REACH)),
            (_, 7 | 8) => ValuePattern::Uniform,
            _ => ValuePattern::Mixed,
        };
        // A limit such as k often matters only when it is a few times the values it is about.
        let of_parameters = match (pattern, rng.u32(0..8)) {
            (ValuePattern::Near(distance), 0..=2) => ValuePattern::Near(distance * rng.u64(2..=TINY_REACH)),
            (ValuePattern::Near(_) | ValuePattern::NearHighest(_), 3) => ValuePattern::Mixed,
            _ => pattern,
        };
        let favourite = rng.u16(..).into();
        let branches = match (index, rng.u32(0..8)) {
            (1 | 2, _) => Branches::Only(index as usize),
            (_, 0) => Branches::Only(favourite),
            (_, 1 | 2) => Branches::Mostly(favourite),
            (_, 3) => Branches::InOrder,
            _ => Branches::Even,
        };
        let mut profile = InputProfile::plain(nodes, counts, pattern);
        // A large input takes the time of hundreds of others, so once the whole range is reached they are rare.
        profile.is_modest = index > FULL_SIZE_INDEX && !matches!(index % 32, 4 | 8 | 22);
        for (own, node) in profile.nodes.iter_mut().zip(nodes) {
            own.branches = branches;
            own.pattern = if node.is_parameter { of_parameters } else { pattern };
        }
        profile
    }
}
