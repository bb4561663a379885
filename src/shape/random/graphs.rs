//! Draws trees and graphs. Vertices count from 0.
//!
//! A graph grows outward from vertex 0: first a tree, in which each parent is an earlier vertex, and then the
//! extra edges. Last, its edges are turned and ordered, and its vertices are labelled.

use fastrand::Rng;

use super::{index_in, shuffle};
use crate::shape::edges::{Edge, EdgeSet, GraphKind};

/// Extra edges are proposed as the profile says this often each, and then anywhere, to fill a dense graph.
const PROPOSALS_PER_EDGE: usize = 4;
/// A local edge joins vertices at least this near, which keeps the graph's paths long.
const LOCAL_REACH: usize = 4;

#[derive(Clone, Copy)]
pub struct GraphProfile {
    pub form: TreeForm,
    pub labels: Labels,
    pub order: EdgeOrder,
    pub direction: EdgeDirection,
    pub extra: ExtraEdges,
    /// Where the graph may be disconnected, vertices are joined only within this many runs of them.
    pub parts: usize,
    /// Where it may be disconnected, any number of the tree's edges is left out.
    pub has_gaps: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TreeForm {
    Path,
    Random,
    Star,
    Binary,
    /// A long spine with short branches.
    Deep,
    /// A path with all the other vertices at its end.
    Broom,
    /// A path with a leaf at each of its vertices.
    Caterpillar,
    /// A path with a path as long at each of its vertices. With local edges, it is a square lattice.
    Comb,
    /// As many paths from one vertex as each is long.
    Spider,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    InOrder,
    Reversed,
    Shuffled,
    /// The first and the last stay, as they are often the source and the target.
    ShuffledWithin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeOrder {
    Outward,
    Inward,
    Shuffled,
}

/// Which end of an edge comes first.
#[derive(Clone, Copy, PartialEq)]
pub enum EdgeDirection {
    /// The earlier vertex, so that a directed graph has no cycle.
    Outward,
    Inward,
    /// Outward, but for one edge from the last vertex to the first.
    OneBack,
    /// Outward, but one edge also has its reverse. That makes the only cycle.
    OneTwoWay,
    /// Outward in the tree, and either in the extra edges.
    OutwardTree,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExtraEdges {
    Anywhere,
    Local,
    /// Between an odd and an even depth of the tree.
    Bipartite,
    /// One end is among the first few vertices.
    AtHubs,
    /// Among as few of the last vertices as can hold them.
    Clique,
}

impl GraphProfile {
    pub const SIMPLEST: GraphProfile = GraphProfile {
        form: TreeForm::Star,
        labels: Labels::InOrder,
        order: EdgeOrder::Outward,
        direction: EdgeDirection::Outward,
        extra: ExtraEdges::Anywhere,
        parts: 1,
        has_gaps: false,
    };

    /// An orderly graph keeps its labels, order and directions as they grew.
    pub fn any(rng: &mut Rng, is_orderly: bool) -> GraphProfile {
        use EdgeDirection::*;
        use TreeForm::*;
        fn pick<T: Copy, const N: usize>(rng: &mut Rng, all: [T; N]) -> T {
            all[index_in(rng, N)]
        }
        let (anywhere, local) = (ExtraEdges::Anywhere, ExtraEdges::Local);
        let orderly = GraphProfile {
            form: pick(rng, [Path, Random, Random, Star, Binary, Deep, Broom, Caterpillar, Comb, Spider]),
            direction: pick(rng, [Outward, OutwardTree]),
            extra: pick(rng, [anywhere, anywhere, anywhere, anywhere, local, local, ExtraEdges::Bipartite]),
            parts: pick(rng, [1, 1, 1, 2, 3, 4]),
            ..GraphProfile::SIMPLEST
        };
        if is_orderly {
            return orderly;
        }
        GraphProfile {
            labels: pick(rng, [Labels::Shuffled, Labels::Shuffled, Labels::ShuffledWithin]),
            order: EdgeOrder::Shuffled,
            direction: pick(rng, [Any, Any, Any, OutwardTree, OutwardTree, Outward, Outward, OneTwoWay]),
            has_gaps: rng.bool(),
            ..orderly
        }
    }
}

impl TreeForm {
    /// The parent of `child`, among the vertices before it.
    pub fn parent(self, rng: &mut Rng, child: usize, vertices: usize) -> usize {
        let side = vertices.isqrt();
        match self {
            TreeForm::Random => index_in(rng, child),
            TreeForm::Star => 0,
            TreeForm::Binary => (child - 1) / 2,
            TreeForm::Deep => child - 1 - index_in(rng, child.min(3)),
            TreeForm::Broom => (child - 1).min(vertices / 2),
            TreeForm::Caterpillar => (child - 1) / 2 * 2,
            TreeForm::Comb if child.is_multiple_of(side) => child - side,
            TreeForm::Spider if (child - 1).is_multiple_of(side) => 0,
            TreeForm::Path | TreeForm::Comb | TreeForm::Spider => child - 1,
        }
    }
}

/// `count` edges of a graph of that `kind`.
pub fn graph_edges(
    rng: &mut Rng,
    mut profile: GraphProfile,
    kind: GraphKind,
    vertices: usize,
    count: usize,
) -> Vec<Edge> {
    profile.parts = if kind.allows.disconnected { profile.parts.min(vertices) } else { 1 };
    let mut growth =
        GraphGrowth { rng, profile, vertices, edges: Vec::with_capacity(count), is_odd_depth: vec![false] };
    growth.add_tree();
    if kind.allows.disconnected && profile.has_gaps {
        shuffle(growth.rng, &mut growth.edges);
        // A forest that took every edge would leave none for a cycle.
        growth.edges.truncate(index_in(growth.rng, count + 1));
    }
    growth.edges.truncate(count);
    let direction = profile.direction;
    let is_undirected = !kind.allows.directed && !kind.acyclic;
    if direction == EdgeDirection::Any && kind.allows.directed {
        growth.turn_at_random();
    }
    growth.add_extra(kind, count);
    if is_undirected && matches!(direction, EdgeDirection::Any) {
        growth.turn_at_random();
    }

    let mut edges = growth.edges;
    if direction == EdgeDirection::Inward {
        edges.iter_mut().for_each(|edge| edge.reverse());
    }
    match profile.order {
        EdgeOrder::Outward => {}
        EdgeOrder::Inward => edges.reverse(),
        EdgeOrder::Shuffled => shuffle(rng, &mut edges),
    }
    let mut labels: Vec<usize> = (0..vertices).collect();
    match profile.labels {
        Labels::InOrder => {}
        Labels::Reversed => labels.reverse(),
        Labels::Shuffled => shuffle(rng, &mut labels),
        Labels::ShuffledWithin => shuffle(rng, labels.get_mut(1..vertices - 1).unwrap_or_default()),
    }
    edges.into_iter().map(|edge| edge.map(|end| labels[end])).collect()
}

struct GraphGrowth<'a> {
    rng: &'a mut Rng,
    profile: GraphProfile,
    vertices: usize,
    edges: Vec<Edge>,
    is_odd_depth: Vec<bool>,
}

impl GraphGrowth<'_> {
    /// The run of vertices that `vertex` may be joined to.
    fn part(&self, vertex: usize) -> (usize, usize) {
        let (vertices, parts) = (self.vertices as u64, self.profile.parts as u64);
        let part = vertex as u64 * parts / vertices;
        let start = |part: u64| (part * vertices).div_ceil(parts) as usize;
        (start(part), start(part + 1))
    }

    fn add_tree(&mut self) {
        for child in 1..self.vertices {
            let (start, end) = self.part(child);
            let parent = (child > start)
                .then(|| start + self.profile.form.parent(self.rng, child - start, end - start));
            self.edges.extend(parent.map(|parent| [parent, child]));
            self.is_odd_depth.push(parent.is_some_and(|parent| !self.is_odd_depth[parent]));
        }
    }

    fn turn_at_random(&mut self) {
        self.edges.iter_mut().for_each(|edge| shuffle(self.rng, edge));
    }

    fn add_extra(&mut self, mut kind: GraphKind, count: usize) {
        if self.edges.len() == count {
            return;
        }
        let direction = self.profile.direction;
        let mut one_way = kind;
        (one_way.allows.directed, one_way.allows.loops) = (false, false);
        let has_no_cycle = kind.allows.directed
            && !matches!(direction, EdgeDirection::OutwardTree | EdgeDirection::Any)
            && count as u64 <= one_way.most_edges(self.vertices as u64);
        if has_no_cycle {
            kind = one_way;
        }
        let mut seen = EdgeSet::new(kind);
        self.edges.retain(|edge| seen.add(*edge));
        let back = [self.vertices - 1, 0];
        if has_no_cycle && direction == EdgeDirection::OneBack && seen.add(back) {
            self.edges.push(back);
        }
        if has_no_cycle && direction == EdgeDirection::OneTwoWay {
            // No longer path leads from a vertex to the next.
            let reverse = self.edges.iter().rfind(|[from, to]| from + 1 == *to).map(|&[from, to]| [to, from]);
            self.edges.extend(reverse);
        }
        let extra = count - self.edges.len();
        let has_odd_edges = self.profile.extra != ExtraEdges::Bipartite && self.rng.bool();
        let mut proposals = PROPOSALS_PER_EDGE * count;
        while self.edges.len() < count {
            let proposed = match proposals.checked_sub(1) {
                Some(left) => {
                    proposals = left;
                    let odd = has_odd_edges.then(|| self.propose_odd()).flatten();
                    odd.or_else(|| self.propose(extra))
                }
                None => Some([0; 2].map(|_| index_in(self.rng, self.vertices))),
            };
            self.edges.extend(proposed.map(|edge| kind.key(edge)).filter(|edge| seen.add(*edge)));
        }
    }

    /// Now and then a repeat, a reverse or a loop.
    fn propose_odd(&mut self) -> Option<Edge> {
        let [a, b] = *self.edges.get(index_in(self.rng, self.edges.len().max(1)))?;
        [[a, b], [b, a], [b, b]].get(index_in(self.rng, 8)).copied()
    }

    /// One of `extra` edges.
    fn propose(&mut self, extra: usize) -> Option<Edge> {
        let from = index_in(self.rng, self.vertices);
        let (start, end) = self.part(from);
        let mut within =
            |low: usize, high: usize| low.max(start) + index_in(self.rng, high.min(end) - low.max(start));
        let per_vertex = extra / self.vertices;
        match self.profile.extra {
            ExtraEdges::Anywhere => Some([from, within(start, end)]),
            ExtraEdges::Local if self.profile.form == TreeForm::Comb => {
                let below = from + (end - start).isqrt();
                let to = within(below.min(end - 1), below + per_vertex + 1);
                (below < end).then(|| if self.rng.bool() { [from, to] } else { [to, from] })
            }
            ExtraEdges::Local => {
                let reach = LOCAL_REACH + 2 * per_vertex;
                Some([from, within(from.saturating_sub(reach), from + reach + 1)])
            }
            ExtraEdges::Bipartite => {
                let to = within(start, end);
                (self.is_odd_depth[from] != self.is_odd_depth[to]).then_some([from, to])
            }
            ExtraEdges::AtHubs => Some([within(start, start + 3 + 2 * per_vertex), from]),
            ExtraEdges::Clique => {
                let low = end.saturating_sub(2 * (extra / self.profile.parts).isqrt() + 2);
                Some([within(low, end), within(low, end)])
            }
        }
    }
}
