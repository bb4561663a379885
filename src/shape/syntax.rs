//! A parsed shape.

use super::ShapeError;
use super::expr::Expr;

#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn error(self, message: impl Into<String>) -> ShapeError {
        ShapeError { line: self.line, column: self.column, message: message.into() }
    }
}

pub struct Program {
    pub body: Vec<Statement>,
    pub sites: Vec<Site>,
}

/// An index into `Program::sites`. A site comes after all those it depends on.
pub type SiteId = usize;

/// An item, a count or a repeat: anything that choices or a name can be attached to.
pub struct Site {
    /// The line of the innermost repeat around it.
    pub repeat_line: Option<usize>,
    /// The numbers its bounds and counts are computed from, directly or not.
    pub depends_on: Vec<SiteId>,
    /// The part of `depends_on` that comes from its bounds.
    pub bounded_by: Vec<SiteId>,
    /// Whether it is a count, or a count depends on it.
    pub sets_size: bool,
    /// Whether it holds many values each time it is reached.
    pub is_list: bool,
}

pub enum Statement {
    Line(Vec<Item>),
    Repeat(Repeat),
}

pub struct Repeat {
    pub site: SiteId,
    pub at: Position,
    pub count: Number,
    pub body: Vec<Statement>,
}

pub struct Item {
    pub site: SiteId,
    pub at: Position,
    pub kind: ItemKind,
}

impl Item {
    /// The sites of an item's counts come right before its own.
    pub fn first_site(&self) -> SiteId {
        match &self.kind {
            ItemKind::Integer(_) | ItemKind::Real { .. } | ItemKind::Choice(_) => self.site,
            ItemKind::Integers { count, .. }
            | ItemKind::Permutation(count)
            | ItemKind::Word { length: count, .. }
            | ItemKind::Grid { height: count, .. }
            | ItemKind::Graph { vertices: count, .. } => count.site,
        }
    }
}

pub enum ItemKind {
    Integer(Number),
    Real {
        range: Range,
        digits: Expr,
    },
    Integers {
        count: Number,
        range: Range,
        rule: Rule,
    },
    Permutation(Number),
    Word {
        length: Number,
        alphabet: Vec<char>,
    },
    Choice(Vec<String>),
    Grid {
        height: Number,
        width: Number,
        alphabet: Vec<char>,
    },
    /// A tree is the graph with no edge count.
    Graph {
        vertices: Number,
        edges: Option<Number>,
    },
}

impl ItemKind {
    pub fn yields_whole_lines(&self) -> bool {
        matches!(self, ItemKind::Grid { .. } | ItemKind::Graph { .. })
    }
}

/// What the values of a list must satisfy besides their range.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Any,
    Sorted,
    Distinct,
}

/// One integer: drawn from `low..high`, or just `low`.
pub struct Number {
    pub site: SiteId,
    pub at: Position,
    pub low: Expr,
    pub high: Option<Expr>,
}

pub struct Range {
    pub low: Expr,
    pub high: Expr,
}
