//! Repeated lines that start with the edges of a tree or a graph.

use super::super::formula::{self, Formula, Place, Term, Variable};
use super::super::model::{Allowed, Count, GraphKind, Item, Part, Scored};
use super::super::outline::{Line, Tail};
use super::blocks::runs;
use super::fitter::{Fitter, all_differ};

/// Edges that join all the vertices seldom do so by accident.
const CONNECTED: f64 = -3.0;
const TREE: f64 = -3.5;
/// The number of vertices is stated before the number of edges, and is seldom the same variable.
const VERTICES_NOT_FIRST: f64 = 2.8;

struct Graph {
    vertices: usize,
    /// The vertices are numbered from 0.
    edges: Vec<(usize, usize)>,
}

impl Fitter<'_> {
    /// The items that replace the repeat, and the bits that this adds to those of its `body`.
    pub(super) fn graph(
        &self,
        line: &Line,
        count: Count,
        body: &[Part],
        scope: &[Variable],
    ) -> Option<Scored<Vec<Item>>> {
        let edges = count.formula()?;
        let Some(Part::Line(items)) = body.first().filter(|_| line.tail == Tail::Nothing) else {
            return None;
        };
        let [Item::Integer(first, from), Item::Integer(_, to), ..] = &items[..] else {
            return None;
        };
        let is_range = to.low.variable() == Some(*first);
        let kinds = formula::likeliest(scope).into_iter().filter_map(|vertices| {
            let kind =
                kind_of(&self.graphs(line, edges, vertices)?, edges == Term::Plain(vertices).plus(-1))?;
            let is_bound =
                [from, to].iter().all(|end| end.formulas().any(|bound| bound.variable() == Some(vertices)));
            let bits = match kind {
                GraphKind::Tree => TREE,
                GraphKind::General(Allowed { disconnected: false, loops: false, multi: false, .. }) => {
                    CONNECTED
                }
                GraphKind::General(Allowed { loops: true, multi: true, .. }) => return None,
                GraphKind::General(Allowed { disconnected: false, .. }) if is_bound => 0.0,
                _ if is_bound && !is_range => 0.0,
                _ => return None,
            };
            let starts_line = matches!(vertices, Variable::Token { at: 0, .. });
            let is_first = kind == GraphKind::Tree || edges.variables().all(|edges| vertices < edges);
            if !starts_line && !is_first {
                return None;
            }
            Some(Scored {
                value: (vertices, kind),
                bits: if is_first { bits } else { bits + VERTICES_NOT_FIRST },
            })
        });
        let Scored { value: (vertices, kind), bits } =
            Scored::cheapest(kinds).filter(|best| best.bits <= 0.0)?;
        let places: Vec<&Place> = self.reader.visits[line.id].iter().collect();
        let mut items = vec![Item::Graph { vertices, edges, kind }];
        for at in 2..line.singles {
            items.push(self.column(line, at, &places, scope, None)?.value);
        }
        Some(Scored { value: items, bits: self.in_full(bits) })
    }

    /// `None` if an end is not a vertex, or no graph was noted whole.
    fn graphs(&self, line: &Line, edges: Formula, vertices: Variable) -> Option<Vec<Graph>> {
        let mut graphs = Vec::new();
        for run in runs(&self.reader.visits[line.id]) {
            let count = vertices.value(self.table, &run[0])?;
            let end = |place: &Place, at: usize| {
                let vertex =
                    self.tokens(line.id, place)[at].integer.filter(|end| (1..=count).contains(end))?;
                usize::try_from(vertex - 1).ok()
            };
            let ends =
                run.iter().map(|place| Some((end(place, 0)?, end(place, 1)?))).collect::<Option<_>>()?;
            if edges.value(self.table, &run[0]) == Some(run.len() as i64) {
                graphs.push(Graph { vertices: count.try_into().ok()?, edges: ends });
            }
        }
        (!graphs.is_empty()).then_some(graphs)
    }
}

/// The narrowest kind that has them all. `None` if that says no more than their bounds do.
fn kind_of(graphs: &[Graph], has_edges_of_tree: bool) -> Option<GraphKind> {
    let multi = !graphs.iter().all(|graph| all_differ(graph.edges.clone()));
    let unordered = |graph: &Graph| graph.edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    let allowed = Allowed {
        directed: !multi && !graphs.iter().all(|graph| all_differ(unordered(graph))),
        disconnected: !graphs.iter().all(Graph::is_connected),
        loops: graphs.iter().any(|graph| graph.edges.iter().any(|(a, b)| a == b)),
        multi,
    };
    if !allowed.disconnected {
        return Some(if has_edges_of_tree { GraphKind::Tree } else { GraphKind::General(allowed) });
    }
    if allowed.loops || allowed.multi {
        return None;
    }
    Some(if graphs.iter().all(Graph::is_acyclic) { GraphKind::Acyclic } else { GraphKind::General(allowed) })
}

impl Graph {
    fn is_connected(&self) -> bool {
        if self.vertices > self.edges.len() + 1 {
            return false;
        }
        let mut parents: Vec<usize> = (0..self.vertices).collect();
        let mut components = self.vertices;
        for &(a, b) in &self.edges {
            let a = root(&mut parents, a);
            let b = root(&mut parents, b);
            parents[a] = b;
            components -= usize::from(a != b);
        }
        components == 1
    }

    fn is_acyclic(&self) -> bool {
        let mut edges = self.edges.clone();
        edges.sort_unstable();
        let mut entering: std::collections::HashMap<usize, usize> =
            edges.iter().map(|edge| (edge.0, 0)).collect();
        edges.iter().for_each(|edge| *entering.entry(edge.1).or_default() += 1);
        let mut ready: Vec<usize> =
            entering.iter().filter(|entry| *entry.1 == 0).map(|entry| *entry.0).collect();
        let mut left = edges.len();
        while let Some(vertex) = ready.pop() {
            let first = edges.partition_point(|edge| edge.0 < vertex);
            for &(_, to) in edges[first..].iter().take_while(|edge| edge.0 == vertex) {
                left -= 1;
                let count = entering.entry(to).or_default();
                *count -= 1;
                if *count == 0 {
                    ready.push(to);
                }
            }
        }
        left == 0
    }
}

fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
