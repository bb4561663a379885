//! The choices behind an input, and the interface of whatever makes them.

use std::cmp::Ordering;
use std::ops::Range;

use super::node::NodeId;
use super::syntax::Rule;

/// A range of integers that is not empty, both ends included.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    /// The indexes of a slice that is not empty.
    pub fn indexes(len: usize) -> Bounds {
        Bounds { low: 0, high: len as i64 - 1 }
    }

    /// One less than the number of values, so that it always fits.
    pub fn span(self) -> u64 {
        self.high.abs_diff(self.low)
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }

    pub fn contains(self, value: i64) -> bool {
        self.clamp(value) == value
    }
}

/// What a node's values shrink toward; clamping gives the nearest one in range.
pub fn simplest(sets_size: bool) -> i64 {
    if sets_size { i64::MIN } else { 0 }
}

/// A number to draw again, because its value may have left a later node with no possible one.
#[derive(Clone, Copy, PartialEq)]
pub struct Redraw {
    pub node: NodeId,
    pub sets_size: bool,
}

/// Makes the choices of one input. Whatever it returns meets the constraints it was given.
pub trait Chooser {
    /// Which round of the enclosing repeats is being made.
    type Round: Copy;
    const OUTERMOST: Self::Round;

    /// Round `index` of the `count` that the repeat at `at` makes.
    fn round(&mut self, at: At<Self>, index: usize, count: usize) -> Self::Round;
    fn number(&mut self, at: At<Self>, bounds: Bounds, sets_size: bool) -> i64;
    fn list(&mut self, at: At<Self>, len: usize, bounds: Bounds, rule: Rule) -> Vec<i64>;
    /// Cells in reading order.
    fn grid(&mut self, at: At<Self>, height: usize, width: usize, bounds: Bounds) -> Vec<i64>;
    /// The two ends of each edge of a simple connected graph, vertices from 1.
    fn graph(&mut self, at: At<Self>, vertices: usize, edges: usize) -> Vec<i64>;
    /// Asks for other values at `redraws`, which have led to a dead end `attempt` times.
    /// False if this chooser has no others.
    fn retry(&mut self, redraws: &[Redraw], attempt: u32) -> bool;
    /// Goes back to ordinary draws at `redraws`.
    fn end_retries(&mut self, _culprits: &[Redraw]) {}
}

pub type At<S> = (NodeId, <S as Chooser>::Round);

/// One input, with the choices that made it.
#[derive(Clone)]
pub struct Sample {
    pub text: Vec<u8>,
    pub(super) choices: Choices,
}

/// Choices are kept node by node, so that changing one never shifts the meaning of another.
#[derive(Clone)]
pub struct Choices {
    pub columns: Vec<Column>,
}

/// All that was chosen at one node. It has a row for each time the node was reached.
#[derive(Clone, Default)]
pub struct Column {
    /// A number has one value a row; a repeat has none.
    pub values: Vec<i64>,
    /// Where each row ends: for a list, in `values`; for a repeat, in the rows of its body.
    pub ends: Vec<u32>,
    /// For a grid, the height of each row's grid.
    pub heights: Vec<u32>,
}

impl Column {
    pub fn row(&self, row: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(row)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(start as usize..end as usize)
    }

    /// The limits on size and steps keep the total far below 2^32.
    pub fn end_row(&mut self, len: usize) {
        let start = self.ends.last().copied().unwrap_or(0);
        self.ends.push(start + len as u32);
    }

    pub fn push_row(&mut self, values: Vec<i64>) {
        self.end_row(values.len());
        if self.values.is_empty() {
            self.values = values;
        } else {
            self.values.extend(values);
        }
    }

    /// Forgets every row from `rows` on.
    pub fn truncate(&mut self, rows: usize, is_list: bool) {
        self.ends.truncate(rows);
        self.heights.truncate(rows);
        let list_values = self.ends.last().map_or(0, |end| *end as usize);
        self.values.truncate(if is_list { list_values } else { rows });
    }
}

impl Choices {
    pub fn len(&self) -> usize {
        let sizes = self.columns.iter();
        sizes.map(|column| column.values.len() + column.ends.len()).sum()
    }

    /// Fewer choices first, then values nearer zero, earlier nodes first. No chain of ever
    /// simpler choices is endless, so shrinking ends.
    pub fn is_simpler_than(&self, other: &Choices) -> bool {
        let by_values = || self.distances().cmp(other.distances());
        self.len().cmp(&other.len()).then_with(by_values) == Ordering::Less
    }

    fn distances(&self) -> impl Iterator<Item = (u64, bool)> {
        let values = self.columns.iter().flat_map(|column| &column.values);
        values.map(|value| (value.unsigned_abs(), *value < 0))
    }
}
