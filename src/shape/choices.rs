//! The choices behind an input, and the interface of whatever makes them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::bounds::Bounds;
use super::edges::Edge;
use super::resolved::{Graph, ListRule, NodeId, ShapeNode};

/// What a node's values shrink toward; clamping gives the nearest one in range.
pub fn simplest(sets_size: bool) -> i64 {
    if sets_size { i64::MIN } else { 0 }
}

/// Makes the choices of one input. Whatever it returns meets the constraints it was given.
pub trait Chooser {
    /// The choices within `block` are now those of round `index` of its `count`. The branch that an
    /// `either` takes has one round.
    fn begin_round(&mut self, block: NodeId, index: usize, count: usize);
    fn number(&mut self, node: NodeId, bounds: Bounds) -> i64;
    fn list(&mut self, node: NodeId, len: usize, bounds: Bounds, rule: ListRule) -> Vec<i64>;
    /// The values that the number `node` should take in `len` rounds, if this chooser can tell in advance.
    fn plan(&mut self, _node: NodeId, _len: usize, _bounds: Bounds, _rule: ListRule) -> Option<Vec<i64>> {
        None
    }
    /// Cells in reading order.
    fn grid(&mut self, node: NodeId, height: usize, width: usize, bounds: Bounds, rule: ListRule)
    -> Vec<i64>;
    fn graph(&mut self, graph: &Graph, vertices: usize, edges: usize) -> Vec<Edge>;
    /// How much of a `sum` one round may use, from its even share up to the most that is left.
    fn allowance(&mut self, shares: Bounds) -> i64 {
        shares.high
    }
    /// Asks for other values at `redraws`, which have led to a dead end `attempt` times.
    /// False if this chooser has no others.
    fn retry(&mut self, _redraws: &[NodeId], _attempt: u32) -> bool {
        false
    }
    /// Goes back to ordinary draws at `redraws`.
    fn end_retries(&mut self, _redraws: &[NodeId]) {}
    /// Asks for unlike values from here on, since a round has come out like an earlier one
    /// `collisions` times; 0 goes back to ordinary draws. False if this chooser has no others.
    fn vary(&mut self, _collisions: usize) -> bool {
        false
    }
}

/// One input, with the choices that made it.
#[derive(Clone)]
pub struct Sample {
    pub text: Vec<u8>,
    pub(super) choices: Choices,
    size: u64,
    size_name: Option<String>,
}

impl Sample {
    pub(super) fn new(nodes: &[ShapeNode], text: Vec<u8>, choices: Choices) -> Sample {
        let mut size = 0;
        let mut size_name = None;
        for (node, column) in nodes.iter().zip(&choices.columns).filter(|(node, _)| node.measures_size) {
            let largest = column.values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
            if largest > size || (largest == size && size_name.is_none()) {
                size = largest;
                size_name = node.name.as_ref();
            }
        }
        Sample { text, choices, size, size_name: size_name.cloned() }
    }

    /// The largest number drawn that is a count or that a count depends on. If the shape draws
    /// none, the largest integer.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// How many choices it took, and then the greatest magnitude that was chosen at each node.
    pub fn extent(&self) -> Vec<u64> {
        let greatest = |column: &ChoiceColumn| column.values.iter().map(|value| value.unsigned_abs()).max();
        let of_nodes = self.choices.columns.iter().map(|column| greatest(column).unwrap_or(0));
        [self.choices.len() as u64].into_iter().chain(of_nodes).collect()
    }

    /// The name of the number that `size` gives, if it has one.
    pub fn size_name(&self) -> Option<&str> {
        self.size_name.as_deref()
    }
}

/// Stands for `value` in a set of those already seen.
pub fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The same for two rounds that differ only in the blanks that end their lines.
pub fn round_fingerprint(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.split(|byte| *byte == b'\n').for_each(|line| line.trim_ascii_end().hash(&mut hasher));
    hasher.finish()
}

/// Choices are kept node by node, so that changing one never shifts the meaning of another.
#[derive(Clone)]
pub struct Choices {
    pub columns: Vec<ChoiceColumn>,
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

/// All that was chosen at one node. It has a row for each time the node was reached.
#[derive(Clone, Default)]
pub struct ChoiceColumn {
    /// A number has one value a row; a block has none.
    pub values: Vec<i64>,
    /// Where each row ends: for a list, in `values`; for a block, in the rows of its body.
    pub ends: Vec<u32>,
    /// For each row, the height of its grid or the vertices of its graph.
    pub heights: Vec<u32>,
}

impl ChoiceColumn {
    pub fn row(&self, row: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(row)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(start as usize..end as usize)
    }

    pub fn last_row(&self) -> &[i64] {
        self.row(self.ends.len().saturating_sub(1)).map_or(&[], |row| &self.values[row])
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
