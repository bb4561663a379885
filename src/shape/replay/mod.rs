//! Replays edited choices, mending whatever no longer fits, so that any edit gives a valid input.

mod gap;
mod graph;

use std::collections::HashSet;

use super::choices::{At, Bounds, Choices, Chooser, Redraw, simplest};
use super::node::NodeId;
use super::syntax::Rule;
use gap::Gap;

/// Where lists, repeats, grids and graphs that have become shorter lose their surplus.
#[derive(Clone, Copy)]
pub struct Cut {
    pub start: usize,
    /// Cut just this node at `start`, and the others at their ends.
    pub only: Option<NodeId>,
}

impl Cut {
    pub const END: Cut = Cut::at(usize::MAX);

    pub const fn at(start: usize) -> Cut {
        Cut { start, only: None }
    }
}

/// What a replay had to shorten.
#[derive(Default)]
pub struct Shortened {
    pub nodes: Vec<NodeId>,
    /// A cut that starts later than this gives the same input.
    pub last_start: usize,
}

pub struct Replay<'a> {
    choices: &'a Choices,
    cut: Cut,
    pub shortened: Shortened,
}

impl<'a> Replay<'a> {
    pub fn new(choices: &'a Choices, cut: Cut) -> Replay<'a> {
        let shortened = Shortened::default();
        Replay { choices, cut, shortened }
    }

    fn recorded(&self, (node, row): At<Self>) -> &'a [i64] {
        let column = &self.choices.columns[node];
        let range = row.and_then(|row| column.row(row));
        range.map_or(&[], |range| &column.values[range])
    }

    fn gap(&mut self, node: NodeId, old_len: usize, new_len: usize) -> Gap {
        let len = old_len.saturating_sub(new_len);
        if len > 0 {
            self.shortened.last_start = self.shortened.last_start.max(new_len);
            if !self.shortened.nodes.contains(&node) {
                self.shortened.nodes.push(node);
            }
        }
        let start = match self.cut.only {
            Some(only) if only != node => new_len,
            _ => self.cut.start.min(new_len),
        };
        Gap { start, len }
    }
}

impl Chooser for Replay<'_> {
    /// The recorded row to follow, if there is one.
    type Round = Option<usize>;
    const OUTERMOST: Self::Round = Some(0);

    fn round(&mut self, (node, row): At<Self>, index: usize, count: usize) -> Self::Round {
        let mut rows = self.choices.columns[node].row(row?)?;
        let gap = self.gap(node, rows.len(), count);
        rows.nth(gap.old_position(index))
    }

    fn number(&mut self, (node, row): At<Self>, bounds: Bounds, sets_size: bool) -> i64 {
        let recorded = row.and_then(|row| self.choices.columns[node].values.get(row));
        bounds.clamp(recorded.copied().unwrap_or(simplest(sets_size)))
    }

    fn list(&mut self, at: At<Self>, len: usize, bounds: Bounds, rule: Rule) -> Vec<i64> {
        let old = self.recorded(at);
        let gap = self.gap(at.0, old.len(), len);
        let kept = (0..len).map(|index| old.get(gap.old_position(index)));
        let mut values: Vec<i64> = kept.map(|value| value.copied().unwrap_or(0)).collect();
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

    fn grid(&mut self, at: At<Self>, height: usize, width: usize, bounds: Bounds) -> Vec<i64> {
        let (node, row) = at;
        let old = self.recorded(at);
        let old_height = row.and_then(|row| self.choices.columns[node].heights.get(row));
        let old_height = old_height.map_or(0, |height| *height as usize);
        let old_width = old.len().checked_div(old_height).unwrap_or(0);
        let rows = self.gap(node, old_height, height);
        let columns = self.gap(node, old_width, width);
        let cell = |index: usize| {
            let y = rows.old_position(index / width);
            let x = columns.old_position(index % width);
            let was_there = y < old_height && x < old_width;
            bounds.clamp(if was_there { old[y * old_width + x] } else { 0 })
        };
        (0..height * width).map(cell).collect()
    }

    fn graph(&mut self, at: At<Self>, vertices: usize, edges: usize) -> Vec<i64> {
        let vertex = |end: i64| end.max(1) as usize - 1;
        let pairs = self.recorded(at).chunks_exact(2);
        let mut old: Vec<_> = pairs.map(|ends| [vertex(ends[0]), vertex(ends[1])]).collect();
        // An edit may put any number here, but a connected graph has no more vertices than this.
        let last_vertex = old.len();
        old.retain(|edge| edge.iter().all(|end| *end <= last_vertex));
        let old_vertices = old.iter().flatten().max().map_or(1, |last| last + 1);
        let removed = self.gap(at.0, old_vertices, vertices);
        if removed.len > 0 {
            old = graph::contract(&old, old_vertices, removed);
        }
        let unwanted = self.gap(at.0, old.len(), edges);
        let mended = graph::mend(&old, vertices, edges, unwanted);
        mended.iter().flatten().map(|end| *end as i64 + 1).collect()
    }

    fn retry(&mut self, _: &[Redraw], _: u32) -> bool {
        false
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
