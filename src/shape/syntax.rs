//! A parsed shape.

use super::error::Position;
use super::expr::Expr;
use super::node::{Node, NodeId};

pub struct ParsedShape {
    pub body: Vec<Statement>,
    pub nodes: Vec<Node>,
}

pub enum Statement {
    Line(Vec<Item>),
    Repeat(Repeat),
}

pub struct Repeat {
    pub node: NodeId,
    pub at: Position,
    pub count: Number,
    pub body: Vec<Statement>,
}

pub struct Item {
    pub node: NodeId,
    pub at: Position,
    pub kind: ItemKind,
}

impl Item {
    /// The nodes of an item's counts come right before its own.
    pub fn first_node(&self) -> NodeId {
        match &self.kind {
            ItemKind::Integer(_) | ItemKind::Real { .. } | ItemKind::Choice(_) => self.node,
            ItemKind::Integers { count, .. }
            | ItemKind::Permutation(count)
            | ItemKind::Word { length: count, .. }
            | ItemKind::Grid { height: count, .. }
            | ItemKind::Graph { vertices: count, .. } => count.node,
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
    pub node: NodeId,
    pub at: Position,
    pub low: Expr,
    pub high: Option<Expr>,
}

pub struct Range {
    pub low: Expr,
    pub high: Expr,
}
