//! Writes expressions and texts in Python.

use crate::shape::ShapeError;
use crate::shape::aggregates::Aggregates;
use crate::shape::alphabet::Alphabet;
use crate::shape::bounds::End;
use crate::shape::expr::{Operation, Predicate, ResolvedExpr};
use crate::shape::resolved::{ListRule, NodeId, Role, ShapeNode};
use crate::shape::tree::Operator;

/// Python before 3.9 parses about 90 brackets within each other, and blocks take up to 34.
const MAX_NESTING: usize = 52;

/// A string literal in printable ASCII.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.to_string(),
        ..='\u{ffff}' => format!("\\u{:04x}", u32::from(letter)),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub fn letters(alphabet: &Alphabet) -> String {
    let mut sorted = alphabet.letters.clone();
    sorted.sort_unstable();
    let runs = sorted.chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b));
    let mut parts: Vec<_> = runs
        .map(|run| match run {
            [first, .., last] => quoted(&format!("{first}-{last}")),
            _ => quoted(&String::from_iter(run)),
        })
        .collect();
    match alphabet.rule {
        ListRule::Balanced => parts.push("balanced=True".to_owned()),
        ListRule::Once(_) => {
            parts.push(format!("once={}", quoted(&String::from_iter(&alphabet.letters[alphabet.free()..]))));
        }
        _ => {}
    }
    format!("Letters({})", parts.join(", "))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Integers,
    /// That of the bounds of a `real`.
    Fractions,
}

/// In what it writes, `c` holds the cells, and `v` is each value of a list.
#[derive(Clone, Copy)]
pub struct Formulas<'a> {
    pub nodes: &'a [ShapeNode],
    /// The list whose name stands for `v`.
    pub each: Option<NodeId>,
}

impl Formulas<'_> {
    /// The key of a node's cell: its name, with its number unless it alone has that name.
    pub fn key(self, node: NodeId) -> String {
        match &self.nodes[node].name {
            Some(name)
                if self.nodes.iter().filter(|other| other.name.as_ref() == Some(name)).count() == 1 =>
            {
                quoted(name)
            }
            name => quoted(&format!("{}#{node}", name.as_deref().unwrap_or_default())),
        }
    }

    pub fn integer(self, expr: &ResolvedExpr) -> Result<String, ShapeError> {
        self.write(expr, Arithmetic::Integers, 0)
    }

    pub fn in_arithmetic(self, expr: &ResolvedExpr, arithmetic: Arithmetic) -> Result<String, ShapeError> {
        self.write(expr, arithmetic, 0)
    }

    /// Those of the list that `node` is an aggregate of.
    fn aggregates(self, node: NodeId) -> Aggregates {
        let list = self.nodes[..node].iter().rposition(|earlier| earlier.role != Role::Aggregate);
        Aggregates { list: list.expect("a list comes before its aggregates") }
    }

    fn write(
        self,
        expr: &ResolvedExpr,
        arithmetic: Arithmetic,
        nesting: usize,
    ) -> Result<String, ShapeError> {
        if nesting > MAX_NESTING {
            return Err(expr.at.error(format!(
                "an exported validator cannot check an expression that nests over {MAX_NESTING} operations"
            )));
        }
        let part = |part| self.write(part, arithmetic, nesting + 1);
        let is_exact = arithmetic == Arithmetic::Fractions;
        Ok(match &expr.kind {
            Operation::Literal(value) if value.is_whole() => value.numerator().to_string(),
            Operation::Literal(value) => format!("fraction({}, {})", value.numerator(), value.denominator()),
            Operation::Name(node) if self.each == Some(*node) => "v".to_owned(),
            Operation::Name(node) if self.nodes[*node].role == Role::Aggregate => {
                // Python's integers hold the whole sum, so nothing is carried.
                let aggregates = self.aggregates(*node);
                let is_carry = *node == aggregates.carry();
                if is_carry { "0".to_owned() } else { format!("c[{}].sum", self.key(aggregates.list)) }
            }
            Operation::Name(node) => format!("c[{}]", self.key(*node)),
            Operation::Extreme { node, .. } => {
                let aggregates = self.aggregates(*node);
                let end = usize::from(*node == aggregates.extreme(End::High));
                format!("c[{}].end({end})", self.key(aggregates.list))
            }
            Operation::Whole(inner) => self.write(inner, Arithmetic::Integers, nesting)?,
            Operation::Binary(operator, left, right) => {
                let (a, b) = (part(left)?, part(right)?);
                match operator {
                    Operator::Add => format!("({a} + {b})"),
                    Operator::Subtract => format!("({a} - {b})"),
                    Operator::Multiply => format!("({a} * {b})"),
                    Operator::Divide if is_exact => format!("fraction({a}, {b})"),
                    Operator::Divide => format!("div({a}, {b})"),
                    Operator::Remainder => format!("rem({a}, {b})"),
                    Operator::Power if is_exact => format!("exact_power({a}, {b})"),
                    Operator::Power => format!("power({a}, {b})"),
                    Operator::Min => format!("min({a}, {b})"),
                    Operator::Max => format!("max({a}, {b})"),
                }
            }
            Operation::Truth(predicate, left, right) => {
                let operator = match predicate {
                    Predicate::Less => "<",
                    Predicate::AtMost => "<=",
                    Predicate::Equal => "==",
                    Predicate::And => "and",
                    Predicate::Or => "or",
                };
                format!("({} {operator} {})", part(left)?, part(right)?)
            }
        })
    }
}
