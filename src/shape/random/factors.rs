//! What can differ between a shape's largest inputs: its factors, and the levels that each can take.
//!
//! The first three levels of every factor make the first three ways: all highest, all random, and all lowest.

use super::forms::{HardNumber, Mask, Slope, TwoValues};
use super::graphs::{EdgeDirection, EdgeOrder, ExtraEdges, GraphProfile, Labels, TreeForm};
use super::profile::{Branches, CountShare, InputProfile, Split, Texture, ValuePattern};
use crate::shape::edges::GraphKind;
use crate::shape::resolved::{Construct, ListRule, NodeId, Number, ROOT, ResolvedShape, ShapeNode, Yield};
use ValuePattern::*;

/// How many branches of an `either` get inputs of their own.
const MAX_BRANCHES_ALONE: usize = 8;
/// So near to the highest, a number still takes any remainder.
const CLOSE: u64 = 60;
const UP: ValuePattern = Slope(Slope::Up);
const DOWN: ValuePattern = Slope(Slope::Down);

/// Each with its weight: how much it is worth, to have it beside the levels of other factors.
type Weighted<T> = &'static [(u32, T)];

const PARAMETERS: Weighted<ValuePattern> = &[
    (6, Highest),
    (4, Uniform),
    (2, Lowest),
    (3, Magnitudes),
    (3, Near(10)),
    (2, Middle),
    (3, NearHighest(CLOSE)),
];
const HARD_NUMBERS: Weighted<ValuePattern> = &[
    (1, Hard(HardNumber::Prime)),
    (1, Hard(HardNumber::ManyDivisors)),
    (1, Hard(HardNumber::AllOnes)),
    (1, Hard(HardNumber::PowerOfTwo)),
];
const INTEGERS: Weighted<ValuePattern> = &[
    (3, Highest),
    (6, Uniform),
    (2, Lowest),
    (3, Near(2)),
    (3, Mixed),
    (2, Extremes),
    (2, Magnitudes),
    (2, NearHighest(CLOSE)),
    (2, Near(1000)),
];
const ORDERS: Weighted<ValuePattern> =
    &[(4, UP), (4, DOWN), (1, Slope(Slope::Mountain)), (1, Slope(Slope::Valley)), (1, Slope(Slope::Zigzag))];
const ODD_INTEGERS: Weighted<ValuePattern> =
    &[(2, Consecutive), (1, Mask(Mask::Last)), (1, Mask(Mask::Scattered(20))), (1, NearPrevious(2))];
const PERMUTATIONS: Weighted<ValuePattern> = &[(0, UP), (6, Uniform), (0, DOWN), (2, Slope(Slope::Rotated))];
const LETTERS: Weighted<ValuePattern> = &[
    (2, Highest),
    (6, Uniform),
    (3, Lowest),
    (3, Mixed),
    (3, Mask(Mask::Scattered(2))),
    (3, Mask(Mask::Scattered(20))),
    (2, Mask(Mask::Alternating)),
    (2, Mask(Mask::SecondHalf)),
    (1, UP),
    (1, DOWN),
];
const WORDS: Weighted<ValuePattern> = &[
    (3, Mask(Mask::Last)),
    (2, Mask(Mask::Fibonacci)),
    (1, Mask(Mask::ThueMorse)),
    (1, Mask(Mask::First)),
    (1, Mask(Mask::Middle)),
];
const TABLES: Weighted<ValuePattern> = &[
    (3, Mask(Mask::Snake)),
    (3, Mask(Mask::Scattered(4))),
    (2, Mask(Mask::Checkerboard)),
    (2, Mask(Mask::Spiral)),
    (2, Mask(Mask::Maze)),
    (1, Mask(Mask::Rings)),
    (1, Mask(Mask::Scattered(500))),
];
const TEXTURES: Weighted<Texture> =
    &[(2, Texture::Pool), (2, Texture::Blocks), (1, Texture::Periodic(7)), (1, Texture::Palindrome)];
/// In the order in which they are drawn. The two are the same in only one level, since that often asks nothing.
const PAIRS: Weighted<[ValuePattern; 2]> = &[
    (2, [Wide(u64::MAX); 2]),
    (6, [Uniform; 2]),
    (3, [UP, Step(1)]),
    (5, [Wide(16); 2]),
    (2, [Uniform, NearPrevious(8)]),
    (2, [Lowest, UP]),
    (2, [Mixed; 2]),
    (1, [UP, Highest]),
    (1, [UP, DOWN]),
    (1, [DOWN, Step(1)]),
    (1, [UP, Lowest]),
    (1, [Uniform, Step(0)]),
];
const TREE_FORMS: Weighted<TreeForm> = &[
    (6, TreeForm::Path),
    (5, TreeForm::Random),
    (3, TreeForm::Star),
    (3, TreeForm::Caterpillar),
    (2, TreeForm::Binary),
    (2, TreeForm::Deep),
    (2, TreeForm::Broom),
    (2, TreeForm::Comb),
    (1, TreeForm::Spider),
];
const LABELS: Weighted<Labels> =
    &[(3, Labels::InOrder), (3, Labels::Shuffled), (2, Labels::Reversed), (2, Labels::ShuffledWithin)];
const EDGE_ORDERS: Weighted<EdgeOrder> =
    &[(2, EdgeOrder::Outward), (3, EdgeOrder::Shuffled), (2, EdgeOrder::Inward)];
const DIRECTIONS: Weighted<EdgeDirection> = &[
    (4, EdgeDirection::Outward),
    (2, EdgeDirection::Any),
    (1, EdgeDirection::Inward),
    (2, EdgeDirection::OutwardTree),
    (1, EdgeDirection::OneBack),
    (1, EdgeDirection::OneTwoWay),
];
const EXTRA_EDGES: Weighted<ExtraEdges> = &[
    (4, ExtraEdges::Local),
    (4, ExtraEdges::Anywhere),
    (1, ExtraEdges::AtHubs),
    (2, ExtraEdges::Bipartite),
    (1, ExtraEdges::Clique),
];
const PARTS: Weighted<usize> = &[(6, 1), (0, 1), (2, 2), (1, 300)];
const SPLITS: Weighted<Split> =
    &[(6, Split::FewLarge), (0, Split::FewLarge), (3, Split::ManySmall), (2, Split::Between)];
/// Of counts that stand side by side, as a grid's height and width do.
const SPLITS_OF_SIDES: Weighted<Split> = &[
    (0, Split::ManySmall),
    (8, Split::Between),
    (2, Split::FewLarge),
    (2, Split::ManySmall),
    (2, Split::Half),
];
const TWO_VALUES: Weighted<TwoValues> = &[
    (2, TwoValues::LowAndNext),
    (1, TwoValues::NextAndLow),
    (1, TwoValues::LowAndHigh),
    (1, TwoValues::HighAndLow),
];
const SHARES: [CountShare; 4] =
    [CountShare::All, CountShare::Half, CountShare::SquareRoot, CountShare::Least];

pub struct Factor {
    pub node: NodeId,
    /// Each with its weight.
    pub levels: Vec<(u32, Level)>,
    /// Whether its node has many values, so that a stretch of them can differ.
    pub has_stretches: bool,
}

#[derive(Clone, Copy)]
pub enum Level {
    Values(ValuePattern, Texture),
    /// The patterns of the factor's node, and of this other one.
    Pair(NodeId, [ValuePattern; 2]),
    Branches(Branches),
    TreeForm(TreeForm),
    Labels(Labels),
    EdgeOrder(EdgeOrder),
    EdgeDirection(EdgeDirection),
    ExtraEdges(ExtraEdges),
    Parts(usize),
    Split(Split),
    TwoValues(TwoValues),
    Share(CountShare),
}

impl Factor {
    pub fn is_of_values(&self) -> bool {
        matches!(self.levels[0].1, Level::Values(..))
    }

    pub fn apply(&self, level: usize, profile: &mut InputProfile) {
        let own = &mut profile.nodes[self.node];
        let graph = own.graph.get_or_insert(GraphProfile::SIMPLEST);
        match self.levels[level].1 {
            Level::Values(Mixed, _) => (own.pattern, own.texture) = (Mixed, None),
            Level::Values(pattern, texture) => (own.pattern, own.texture) = (pattern, Some(texture)),
            Level::Pair(other, patterns) => {
                for (node, pattern) in [self.node, other].into_iter().zip(patterns) {
                    let end = &mut profile.nodes[node];
                    (end.pattern, end.texture) = (pattern, Some(Texture::Independent));
                }
            }
            Level::Branches(branches) => own.branches = branches,
            Level::TreeForm(form) => graph.form = form,
            Level::Labels(labels) => graph.labels = labels,
            Level::EdgeOrder(order) => graph.order = order,
            Level::EdgeDirection(direction) => graph.direction = direction,
            Level::ExtraEdges(extra) => graph.extra = extra,
            Level::Parts(parts) => graph.parts = parts,
            Level::Split(split) => own.split = split,
            Level::TwoValues(two_values) => profile.two_values = two_values,
            Level::Share(share) => own.share = share,
        }
    }
}

/// The factors of the values, and those of the counts.
pub fn factors(shape: &ResolvedShape) -> (Vec<Factor>, Vec<Factor>) {
    let nodes = &shape.nodes;
    let mut finder = FactorFinder { nodes, factors: Vec::new(), paired: Vec::new(), is_in_repeat: false };
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.leaves_room_at.is_some()) {
        let is_beside =
            |later: &ShapeNode| later.sets_size && later.measures_size && later.owner == node.owner;
        finder.add(
            id,
            if nodes[id + 1..].iter().any(is_beside) { SPLITS_OF_SIDES } else { SPLITS },
            Level::Split,
        );
    }
    finder.visit(&shape.root.body);
    let has_mask = |factor: &Factor| factor.levels.iter().any(|it| matches!(it.1, Level::Values(Mask(_), _)));
    if finder.factors.iter().any(has_mask) {
        finder.add(ROOT, TWO_VALUES, Level::TwoValues);
    }
    // The split decides the counts that share a limit.
    let is_free =
        |id: &NodeId| nodes[*id].sets_size && nodes[*id].measures_size && nodes[*id].leaves_room_at.is_none();
    let levels = SHARES.map(|share| (1, Level::Share(share)));
    let count = |node| Factor { node, levels: levels.to_vec(), has_stretches: false };
    (finder.factors, (0..nodes.len()).filter(is_free).map(count).collect())
}

struct FactorFinder<'a> {
    nodes: &'a [ShapeNode],
    factors: Vec<Factor>,
    /// The second ends of the pairs so far.
    paired: Vec<NodeId>,
    is_in_repeat: bool,
}

impl FactorFinder<'_> {
    fn visit(&mut self, constructs: &[Construct]) {
        for construct in constructs {
            match construct {
                Construct::Line(_, parts) | Construct::Join { parts, .. } => self.visit(parts),
                Construct::Item(item) => self.item(item.node, &item.kind),
                Construct::Let(number) => self.number(number),
                Construct::Grid(grid) => self.add_values(grid.node, &[LETTERS, TABLES], TEXTURES),
                Construct::Graph(graph) => {
                    self.graph(graph.node, graph.kind);
                    self.visit_rounds(&graph.edges.block.body);
                }
                Construct::Repeat(repeat) => self.visit_rounds(&repeat.block.body),
                Construct::Either(either) => {
                    self.either(either.node, either.branches.len());
                    either.branches.iter().for_each(|branch| self.visit(&branch.body));
                }
                Construct::Require(_) | Construct::Sum(_) | Construct::Order(_) => {}
            }
        }
    }

    fn visit_rounds(&mut self, body: &[Construct]) {
        let was_in_repeat = std::mem::replace(&mut self.is_in_repeat, true);
        self.visit(body);
        self.is_in_repeat = was_in_repeat;
    }

    fn add<T: Copy>(&mut self, node: NodeId, levels: &[(u32, T)], level: impl Fn(T) -> Level) {
        let levels = levels.iter().map(|(weight, it)| (*weight, level(*it))).collect();
        self.factors.push(Factor { node, levels, has_stretches: false });
    }

    fn add_values(&mut self, node: NodeId, patterns: &[Weighted<ValuePattern>], textures: &[(u32, Texture)]) {
        let plain =
            patterns.iter().copied().flatten().map(|it| (it.0, Level::Values(it.1, Texture::Independent)));
        let textured = textures.iter().map(|(weight, texture)| (*weight, Level::Values(Uniform, *texture)));
        let has_stretches = self.is_in_repeat || self.nodes[node].is_list();
        self.factors.push(Factor { node, levels: plain.chain(textured).collect(), has_stretches });
    }

    fn item(&mut self, node: NodeId, kind: &Yield) {
        match kind {
            Yield::Integer(number) => self.number(number),
            Yield::Real(_) if self.is_in_repeat => self.add_values(node, &[INTEGERS, ORDERS], TEXTURES),
            Yield::Real(_) => self.add_values(node, &[PARAMETERS], &[]),
            Yield::Choice(_) if self.is_in_repeat => self.add_values(node, &[LETTERS], &[]),
            Yield::Choice(_) => self.add_values(node, &[&INTEGERS[..3]], &[]),
            Yield::Word { alphabet, .. } if alphabet.rule == ListRule::Balanced => {
                self.add_values(node, &[&LETTERS[..4]], &[]);
            }
            Yield::Word { count, .. } => {
                let textures = [TEXTURES, &[(2, Texture::Common)]].concat();
                self.add_values(node, &[LETTERS, WORDS, self.as_table(count)], &textures);
            }
            Yield::Integers(list) => match list.rule {
                ListRule::Parents => self.add(node, TREE_FORMS, Level::TreeForm),
                _ if !self.nodes[node].is_drawn_integer() => {
                    self.add_values(node, &[PERMUTATIONS, ORDERS], &[])
                }
                rule if rule.is_sorted() => self.add_values(node, &[INTEGERS], &TEXTURES[..1]),
                ListRule::Distinct => self.add_values(node, &[INTEGERS, ORDERS], &[]),
                _ => {
                    let (hard, table) = (self.hard_numbers(node), self.as_table(&list.count));
                    self.add_values(node, &[INTEGERS, ORDERS, ODD_INTEGERS, hard, table], TEXTURES);
                }
            },
        }
    }

    /// Lists of one length, down the rounds of a repeat, are a grid.
    fn as_table(&self, count: &Number) -> Weighted<ValuePattern> {
        let ShapeNode { owner, ref depends_on, .. } = self.nodes[count.node];
        let is_fixed = !count.is_drawn && depends_on.iter().all(|node| self.nodes[*node].owner != owner);
        if self.is_in_repeat && is_fixed { TABLES } else { &[] }
    }

    /// Positions have no use for them, and a bound that changes in each round would make them costly.
    fn hard_numbers(&self, node: NodeId) -> Weighted<ValuePattern> {
        if self.nodes[node].bounded_by.is_empty() { HARD_NUMBERS } else { &[] }
    }

    fn number(&mut self, number: &Number) {
        let (id, node) = (number.node, &self.nodes[number.node]);
        if !number.is_drawn || node.sets_size || self.paired.contains(&id) {
            return;
        }
        let is_end = |other: &NodeId| {
            self.nodes[*other].widens_toward.is_some() && self.nodes[*other].owner == node.owner
        };
        let other_end = (id + 1..self.nodes.len()).find(is_end).filter(|_| is_end(&id));
        let hard = self.hard_numbers(id);
        match other_end.filter(|other| !self.nodes[*other].bounded_by.is_empty()) {
            Some(other) => {
                self.paired.push(other);
                let levels =
                    PAIRS.iter().map(|(weight, pair)| (*weight, Level::Pair(other, *pair))).collect();
                self.factors.push(Factor { node: id, levels, has_stretches: self.is_in_repeat });
            }
            // Where there are only a few numbers, the time often depends on their factors or their remainders.
            None if !self.is_in_repeat && !self.nodes.iter().any(ShapeNode::is_list) => {
                self.add_values(id, &[PARAMETERS, hard, &[(3, NearHighest(CLOSE)); 3]], &[]);
            }
            None if node.is_parameter => self.add_values(id, &[PARAMETERS, hard], &[]),
            None => self.add_values(id, &[INTEGERS, ORDERS, ODD_INTEGERS, hard], TEXTURES),
        }
    }

    fn either(&mut self, node: NodeId, branches: usize) {
        let mut levels = vec![(6, Branches::Even), (0, Branches::Even)];
        if self.is_in_repeat {
            levels.extend([(3, Branches::InOrder), (2, Branches::InReverse)]);
        }
        levels.extend((0..branches.min(MAX_BRANCHES_ALONE)).map(|branch| (3, Branches::Only(branch))));
        self.add(node, &levels, Level::Branches);
        self.factors.last_mut().into_iter().for_each(|factor| factor.has_stretches = self.is_in_repeat);
    }

    fn graph(&mut self, node: NodeId, kind: GraphKind) {
        self.add(node, TREE_FORMS, Level::TreeForm);
        self.add(node, LABELS, Level::Labels);
        self.add(node, EDGE_ORDERS, Level::EdgeOrder);
        self.add(
            node,
            if kind.allows.directed { DIRECTIONS } else { &DIRECTIONS[..3] },
            Level::EdgeDirection,
        );
        self.add(node, EXTRA_EDGES, Level::ExtraEdges);
        if kind.allows.disconnected {
            self.add(node, PARTS, Level::Parts);
        }
    }
}
