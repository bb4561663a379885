//! An outline together with what holds for its values: all that a draft says, before it is written.

use super::formula::{Formula, Variable};

/// Values that stay within this may name kinds of thing, so their range is never widened to a size.
pub const LARGEST_KIND: i64 = 2;

/// A description, and the bits that it and the values that it describes take.
pub struct Scored<T> {
    pub value: T,
    pub bits: f64,
}

impl<T> Scored<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Scored<U> {
        Scored { value: change(self.value), bits: self.bits }
    }

    pub fn cheapest(choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        choices.into_iter().min_by(|a, b| a.bits.total_cmp(&b.bits))
    }
}

/// The least and greatest of some values, and how many there were.
#[derive(Clone, Copy, PartialEq)]
pub struct Seen {
    pub least: i64,
    pub most: i64,
    pub count: usize,
}

impl Seen {
    pub fn of(values: impl Iterator<Item = i64>) -> Option<Self> {
        let each = values.map(|value| Self { least: value, most: value, count: 1 });
        each.reduce(|a, b| Self { least: a.least.min(b.least), most: a.most.max(b.most), count: a.count + 1 })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub low: Formula,
    pub high: Formula,
    /// A second upper bound.
    pub cap: Option<Formula>,
    pub seen: Seen,
}

impl Bounds {
    pub fn as_seen(seen: Seen) -> Self {
        Self { low: Formula::number(seen.least), high: Formula::number(seen.most), cap: None, seen }
    }

    pub fn formulas(&self) -> impl Iterator<Item = Formula> + use<> {
        [self.low, self.high].into_iter().chain(self.cap)
    }
}

#[derive(Clone, Copy)]
pub enum Count {
    Exactly(Formula),
    /// The input does not state it.
    Unstated(Bounds),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Any,
    Sorted,
    Distinct,
    Permutation,
    Parents,
}

#[derive(Clone)]
pub struct Letters {
    pub alphabet: Vec<char>,
    pub once: Vec<char>,
}

#[derive(Clone)]
pub enum Item {
    Integer(Variable, Bounds),
    /// A number that nothing depends on. Its bounds are in units of its last digit.
    Number {
        seen: Seen,
        digits: u32,
    },
    List {
        count: Count,
        bounds: Bounds,
        order: Order,
    },
    Choice(Vec<String>),
    Word {
        length: Count,
        letters: Letters,
    },
    Brackets {
        pairs: Count,
    },
    Joined {
        separator: String,
        items: Vec<Item>,
    },
    Grid {
        height: Count,
        width: Count,
        letters: Letters,
    },
    Graph {
        vertices: Variable,
        edges: Formula,
        kind: GraphKind,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum GraphKind {
    Tree,
    Acyclic,
    General(Allowed),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Allowed {
    pub directed: bool,
    pub disconnected: bool,
    pub loops: bool,
    pub multi: bool,
}

#[derive(Clone)]
pub enum Part {
    Line(Vec<Item>),
    /// At least one of these pairs differs.
    Differ(Vec<(Variable, Formula)>),
    Equal(Formula, i64),
    Either(Vec<Vec<Part>>),
    Repeat(Repeat),
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Count,
    pub is_distinct: bool,
    pub body: Vec<Part>,
}

impl Item {
    pub fn literal(text: &str) -> Self {
        Self::Choice(vec![text.to_owned()])
    }

    /// The counts whose product is its size.
    pub fn counts(&self) -> Vec<Count> {
        match self {
            Self::Integer(..) | Self::Number { .. } | Self::Choice(_) | Self::Joined { .. } => Vec::new(),
            Self::List { count, .. } | Self::Word { length: count, .. } | Self::Brackets { pairs: count } => {
                vec![*count]
            }
            Self::Grid { height, width, .. } => vec![*height, *width],
            Self::Graph { edges, .. } => vec![Count::Exactly(*edges)],
        }
    }

    pub fn bounds(&self) -> Option<&Bounds> {
        match self {
            Self::Integer(_, bounds) | Self::List { bounds, .. } => Some(bounds),
            _ => None,
        }
    }
}

impl Count {
    pub fn formula(self) -> Option<Formula> {
        match self {
            Self::Exactly(formula) => Some(formula),
            Self::Unstated(_) => None,
        }
    }

    pub fn variables(self) -> impl Iterator<Item = Variable> {
        self.formula().into_iter().flat_map(Formula::variables)
    }
}

/// Calls `visit` on every part, with the repeats around it.
pub fn walk<'a>(
    parts: &'a [Part],
    around: &mut Vec<&'a Repeat>,
    visit: &mut impl FnMut(&'a Part, &[&'a Repeat]),
) {
    for part in parts {
        visit(part, around);
        match part {
            Part::Either(blocks) => blocks.iter().for_each(|block| walk(block, around, visit)),
            Part::Repeat(repeat) => {
                around.push(repeat);
                walk(&repeat.body, around, visit);
                around.pop();
            }
            Part::Line(_) | Part::Differ(_) | Part::Equal(..) => {}
        }
    }
}

/// Calls `visit` on every item, with the repeats around it.
pub fn each_item<'a>(parts: &'a [Part], mut visit: impl FnMut(&'a Item, &[&'a Repeat])) {
    walk(parts, &mut Vec::new(), &mut |part, around| {
        if let Part::Line(items) = part {
            items.iter().for_each(|item| visit(item, around));
        }
    });
}

/// The variables that these parts use, leaving out the bodies of repeats.
pub fn variables_in(parts: &[Part]) -> Vec<Variable> {
    let mut found = Vec::new();
    walk(parts, &mut Vec::new(), &mut |part, around| {
        if around.is_empty() {
            found.extend(part.variables());
        }
    });
    found
}

impl Part {
    /// The variables that it uses itself, apart from the parts within it.
    pub fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        match self {
            Self::Line(items) => {
                for item in items {
                    found.extend(item.counts().into_iter().flat_map(Count::variables));
                    found.extend(
                        item.bounds().into_iter().flat_map(Bounds::formulas).flat_map(Formula::variables),
                    );
                    if let Item::Graph { vertices, .. } = item {
                        found.push(*vertices);
                    }
                }
            }
            Self::Differ(pairs) => {
                for (variable, other) in pairs {
                    found.push(*variable);
                    found.extend(other.variables());
                }
            }
            Self::Equal(formula, _) => found.extend(formula.variables()),
            Self::Repeat(repeat) => found.extend(repeat.count.variables()),
            Self::Either(_) => {}
        }
        found
    }
}

/// Calls `visit` on every part, with the number of repeats around it.
pub fn walk_mut(parts: &mut [Part], depth: usize, visit: &mut impl FnMut(&mut Part, usize)) {
    for part in parts {
        visit(part, depth);
        match part {
            Part::Either(blocks) => blocks.iter_mut().for_each(|block| walk_mut(block, depth, visit)),
            Part::Repeat(repeat) => walk_mut(&mut repeat.body, depth + 1, visit),
            Part::Line(_) | Part::Differ(_) | Part::Equal(..) => {}
        }
    }
}

pub fn each_item_mut(parts: &mut [Part], mut visit: impl FnMut(&mut Item)) {
    walk_mut(parts, 0, &mut |part, _| {
        if let Part::Line(items) = part {
            items.iter_mut().for_each(&mut visit);
        }
    });
}

impl Item {
    pub fn counts_mut(&mut self) -> Vec<&mut Count> {
        match self {
            Self::List { count, .. } | Self::Word { length: count, .. } | Self::Brackets { pairs: count } => {
                vec![count]
            }
            Self::Grid { height, width, .. } => vec![height, width],
            Self::Joined { items, .. } => items.iter_mut().flat_map(Self::counts_mut).collect(),
            Self::Integer(..) | Self::Number { .. } | Self::Choice(_) | Self::Graph { .. } => Vec::new(),
        }
    }
}
