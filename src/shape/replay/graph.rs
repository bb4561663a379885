//! Keeps a graph simple and connected while it loses vertices and edges. Vertices count from 0.

use std::collections::HashSet;

use super::gap::Gap;

type Edge = [usize; 2];

/// Merges each removed vertex into a neighbour, which keeps paths, branches and cycles.
pub fn contract(edges: &[Edge], vertices: usize, removed: Gap) -> Vec<Edge> {
    let survives = |vertex| removed.new_position(vertex).is_some();
    let mut groups = Components::new(vertices);
    for &[a, b] in edges {
        let a = groups.root(a);
        let b = groups.root(b);
        if !survives(a) {
            groups.merge_into(a, b);
        } else if !survives(b) {
            groups.merge_into(b, a);
        }
    }
    let mut renamed = |vertex| removed.new_position(groups.root(vertex));
    let mut seen = HashSet::new();
    edges
        .iter()
        .filter_map(|&[a, b]| Some([renamed(a)?, renamed(b)?]))
        .filter(|edge| is_new_link(&mut seen, *edge))
        .collect()
}

/// A simple connected graph of exactly this size that keeps as many of the `old` edges as it can,
/// in their order. The `unwanted` ones are the first to go.
pub fn mend(old: &[Edge], vertices: usize, edges: usize, unwanted: Gap) -> Vec<Edge> {
    let (mut by_priority, last_resort): (Vec<_>, Vec<_>) =
        (0..old.len()).partition(|index| unwanted.new_position(*index).is_some());
    by_priority.extend(last_resort);

    let mut components = Components::new(vertices);
    let mut seen = HashSet::new();
    let mut spare = edges - (vertices - 1);
    let mut kept = vec![None; old.len()];
    for index in by_priority {
        let [a, b] = old[index];
        if components.merge_into(b, a) {
            is_new_link(&mut seen, [a, b]);
        } else if spare > 0 && is_new_link(&mut seen, [a, b]) {
            spare -= 1;
        } else {
            continue;
        }
        kept[index] = Some([a, b]);
    }

    let mut added: Vec<Edge> =
        (1..vertices).filter(|vertex| components.merge_into(*vertex, 0)).map(|vertex| [0, vertex]).collect();
    seen.extend(&added);
    let every_pair = (0..vertices).flat_map(|a| (a + 1..vertices).map(move |b| [a, b]));
    added.extend(every_pair.filter(|edge| !seen.contains(edge)).take(spare));

    let mut added = added.into_iter();
    let in_place = kept.into_iter().filter_map(|edge| edge.or_else(|| added.next()));
    let mut mended: Vec<Edge> = in_place.collect();
    mended.extend(added);
    mended
}

fn is_new_link(seen: &mut HashSet<Edge>, [a, b]: Edge) -> bool {
    a != b && seen.insert([a.min(b), a.max(b)])
}

/// Union-find.
struct Components {
    parents: Vec<usize>,
}

impl Components {
    fn new(vertices: usize) -> Components {
        let parents = (0..vertices).collect();
        Components { parents }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// The root of `into` becomes the root of both. False if they were already together.
    fn merge_into(&mut self, from: usize, into: usize) -> bool {
        let from = self.root(from);
        let into = self.root(into);
        self.parents[from] = into;
        from != into
    }
}
