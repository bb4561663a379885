//! Keeps a graph of its kind while it loses vertices and edges. Vertices count from 0.

use super::super::edges::{Components, Edge, EdgeSet, GraphKind, topological_order};
use super::gap::Gap;

/// An edge, and its place among the recorded ones.
type Recorded = (Edge, usize);

/// Merges each removed vertex into a neighbour, which keeps paths, branches and cycles.
pub fn contract(edges: &[Recorded], kind: GraphKind, vertices: usize, removed: Gap) -> Vec<Recorded> {
    let survives = |vertex| removed.new_position(vertex).is_some();
    let mut groups = Components::new(vertices);
    for &([a, b], _) in edges {
        let a = groups.root(a);
        let b = groups.root(b);
        if !survives(a) {
            groups.merge_into(a, b);
        } else if !survives(b) {
            groups.merge_into(b, a);
        }
    }
    let mut renamed = |vertex| removed.new_position(groups.root(vertex));
    let mut seen = EdgeSet::new(kind);
    let mut kept = Vec::new();
    for &([a, b], origin) in edges {
        if let (Some(from), Some(to)) = (renamed(a), renamed(b))
            && (from != to || a == b)
            && seen.add([from, to])
        {
            kept.push(([from, to], origin));
        }
    }
    kept
}

/// A graph of exactly this size that keeps as many of the `old` edges as it can, in their order.
/// The `unwanted` ones are the first to go. An edge that stands in for another takes its origin.
pub fn mend(
    old: &[Recorded],
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    unwanted: Gap,
) -> Vec<(Edge, Option<usize>)> {
    let (mut by_priority, last_resort): (Vec<_>, Vec<_>) =
        (0..old.len()).partition(|index| unwanted.new_position(*index).is_some());
    by_priority.extend(last_resort);

    let ranks = kind.acyclic.then(|| ranks(old, vertices));
    let goes_forward = |[a, b]: Edge| ranks.as_ref().is_none_or(|ranks| ranks[a] < ranks[b]);
    let mut components = Components::new(vertices);
    let mut seen = EdgeSet::new(kind);
    let mut spare = edges - kind.least_edges(vertices as u64) as usize;
    let mut is_kept = vec![false; old.len()];
    for index in by_priority {
        let [a, b] = old[index].0;
        let is_needed = !kind.disconnected && components.merge_into(b, a);
        // A tree has no room for an edge that could repeat another, so it need not remember them.
        let is_extra = spare > 0 && goes_forward([a, b]) && seen.add([a, b]) && !is_needed;
        spare -= usize::from(is_extra);
        is_kept[index] = is_needed || is_extra;
    }

    let mut added = Vec::new();
    for vertex in (1..vertices).filter(|vertex| !kind.disconnected && components.merge_into(*vertex, 0)) {
        seen.add([0, vertex]);
        added.push([0, vertex]);
    }
    let every_pair = (0..vertices).flat_map(|a| (0..vertices).map(move |b| [a, b]));
    // Only a graph that may repeat its edges needs to go round again.
    added.extend(every_pair.cycle().filter(|edge| goes_forward(*edge) && seen.add(*edge)).take(spare));

    let mut added = added.into_iter();
    let mut mended = Vec::with_capacity(edges);
    for (&(edge, origin), is_kept) in old.iter().zip(is_kept) {
        if let Some(edge) = if is_kept { Some(edge) } else { added.next() } {
            mended.push((edge, Some(origin)));
        }
    }
    mended.extend(added.map(|edge| (edge, None)));
    mended
}

/// A different rank for each vertex, rising along every edge that no cycle comes before.
fn ranks(edges: &[Recorded], vertices: usize) -> Vec<usize> {
    let mut ranks: Vec<usize> = (vertices..2 * vertices).collect();
    for (rank, vertex) in topological_order(edges.iter().map(|edge| edge.0), vertices).into_iter().enumerate()
    {
        ranks[vertex] = rank;
    }
    ranks
}
