//! Checks what involves a `let`, whose value no text states.
//!
//! While the validator reads, a `let` has a range of values left, and it is open until that is sure to be
//! one value. An item whose bounds name an open `let` is read within their widest values, and the true
//! bounds become a check. A check that is monotone in its only open `let` narrows that range. Any other
//! waits until its numbers are known, or else to the end of its block, where each value left is tried.

use std::collections::BTreeMap;

use super::formulas::{Formulas, quoted};
use crate::shape::ShapeError;
use crate::shape::expr::{Operation, Predicate, ResolvedExpr};
use crate::shape::resolved::NodeId;
use crate::shape::tree::{Operator, Position};

/// How many values, or combinations of them, one check may have to try.
const MAX_TRIED: u64 = 10_000;

pub struct Check {
    pub at: Position,
    pub reason: String,
    pub test: Test,
}

pub enum Test {
    Holds(ResolvedExpr),
    /// The condition holds of each value of this list.
    HoldsOfEach(ResolvedExpr, NodeId),
    /// The same for one end of the list's range, where only its least and greatest value matter.
    Bounds(ResolvedExpr, NodeId),
    /// A step that needs the values of these nodes.
    Step(String, Vec<NodeId>),
}

#[derive(Clone)]
pub struct Lets<'a> {
    formulas: Formulas<'a>,
    /// For each `let`, how many values can be left to it at this place.
    widths: BTreeMap<NodeId, u64>,
}

impl<'a> Lets<'a> {
    pub fn new(formulas: Formulas<'a>) -> Self {
        Lets { formulas, widths: BTreeMap::new() }
    }

    pub fn open(&mut self, node: NodeId, width: u64) {
        self.widths.insert(node, width);
    }

    /// Each once, the widest last.
    fn open_among(&self, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
        nodes.retain(|node| self.widths.get(node).is_some_and(|width| *width > 1));
        nodes.sort_by_key(|node| (self.widths[node], *node));
        nodes.dedup();
        nodes
    }

    pub fn is_open(&self, expr: &ResolvedExpr) -> bool {
        !self.open_among(expr.named()).is_empty()
    }

    /// Whether `check` can be made without trying values.
    pub fn is_ready(&self, check: &Check) -> bool {
        match self.open_among(check.test.named())[..] {
            [] => true,
            [only] => check.test.narrows(only),
            _ => false,
        }
    }

    /// The steps that make `check`.
    pub fn steps(&mut self, Check { at, reason, test }: Check) -> Result<Vec<String>, ShapeError> {
        let (condition, over) = match &test {
            Test::Holds(condition) => (condition, None),
            Test::HoldsOfEach(condition, list) => (condition, Some((*list, "values"))),
            Test::Bounds(condition, list) => (condition, Some((*list, "ends"))),
            Test::Step(step, needed) => {
                return Ok([self.tried(at, needed.clone())?, vec![step.clone()]].concat());
            }
        };
        let formulas = Formulas { each: over.map(|(list, _)| list), ..self.formulas };
        let arguments = |condition: &ResolvedExpr| {
            let mut holds = formulas.integer(condition)?;
            if let Some((list, part)) = over {
                holds = format!("all({holds} for v in c[{}].{part})", formulas.key(list));
            }
            Ok(format!("lambda c: {holds}, {}", quoted(&reason)))
        };
        let mut open = self.open_among(test.named());
        let Some(widest) = open.pop() else {
            return Ok(vec![format!("Require({})", arguments(condition)?)]);
        };
        let key = formulas.key(widest);
        if !test.narrows(widest) {
            let mut steps = self.tried(at, test.named())?;
            steps[open.len()] = format!("Try({key}, {})", arguments(condition)?);
            return Ok(steps);
        }
        let mut steps = self.tried(at, open)?;
        let sides = match &condition.kind {
            Operation::Truth(Predicate::Equal, left, right) => {
                let width = values_alike(left, widest).min(values_alike(right, widest));
                self.widths.entry(widest).and_modify(|before| *before = width.min(*before));
                [(left, right), (right, left)].map(|(a, b)| a.clone().at_most((**b).clone())).to_vec()
            }
            _ => vec![condition.clone()],
        };
        for side in &sides {
            steps.push(format!("Narrow({key}, {})", arguments(side)?));
        }
        Ok(steps)
    }

    /// A step for each open `let` among `needed`, the widest last, that goes on with each of its values.
    pub fn tried(&mut self, at: Position, needed: Vec<NodeId>) -> Result<Vec<String>, ShapeError> {
        let open = self.open_among(needed);
        if open.iter().map(|node| self.widths[node]).fold(1, u64::saturating_mul) > MAX_TRIED {
            let names = open.iter().map(|node| match &self.formulas.nodes[*node].name {
                Some(name) => format!("`{name}`"),
                None => "the number of vertices".to_owned(),
            });
            return Err(at.error(format!(
                "an exported validator cannot check this: no input states {}, which leaves over {MAX_TRIED} \
                 values to try; print it, or describe what is printed without `let`",
                names.collect::<Vec<_>>().join(" or ")
            )));
        }
        self.widths.extend(open.iter().map(|node| (*node, 1)));
        Ok(open
            .iter()
            .map(|node| format!("Try({}, lambda c: True, \"\")", self.formulas.key(*node)))
            .collect())
    }
}

impl Test {
    fn named(&self) -> Vec<NodeId> {
        match self {
            Test::Holds(condition) | Test::HoldsOfEach(condition, _) | Test::Bounds(condition, _) => {
                condition.named()
            }
            Test::Step(_, needed) => needed.clone(),
        }
    }

    /// Whether the values of `node` that pass are a range, which bisection finds.
    fn narrows(&self, node: NodeId) -> bool {
        let (Test::Holds(condition) | Test::Bounds(condition, _)) = self else {
            return false;
        };
        match &condition.kind {
            Operation::Truth(Predicate::Equal, left, right) => is_monotone_in_one(left, right, node),
            _ => is_monotone(condition, node),
        }
    }
}

fn names(expr: &ResolvedExpr, node: NodeId) -> bool {
    expr.named().contains(&node)
}

/// Whether it never falls or never rises with `node`, which it names, whatever its other names stand for.
fn is_monotone(expr: &ResolvedExpr, node: NodeId) -> bool {
    use Operator::{Add, Divide, Max, Min, Multiply, Subtract};
    match &expr.kind {
        Operation::Name(_) => true,
        Operation::Whole(inner) => is_monotone(inner, node),
        Operation::Binary(Divide, left, right) => !names(right, node) && is_monotone(left, node),
        Operation::Binary(Add | Subtract | Multiply | Min | Max, left, right)
        | Operation::Truth(Predicate::Less | Predicate::AtMost, left, right) => {
            is_monotone_in_one(left, right, node)
        }
        _ => false,
    }
}

fn is_monotone_in_one(left: &ResolvedExpr, right: &ResolvedExpr, node: NodeId) -> bool {
    match (names(left, node), names(right, node)) {
        (true, false) => is_monotone(left, node),
        (false, true) => is_monotone(right, node),
        _ => false,
    }
}

/// At most how many values of `node` give `expr` one value, where it names `node` no more than once.
fn values_alike(expr: &ResolvedExpr, node: NodeId) -> u64 {
    let literal = |expr: &ResolvedExpr| match expr.kind {
        Operation::Literal(value) => u64::try_from(value.numerator()).ok().filter(|value| *value > 0),
        _ => None,
    };
    match &expr.kind {
        Operation::Name(named) if *named == node => 1,
        Operation::Whole(inner) => values_alike(inner, node),
        Operation::Binary(operator, left, right) => match (operator, literal(left), literal(right)) {
            (Operator::Add | Operator::Subtract, ..)
            | (Operator::Multiply, Some(_), _)
            | (Operator::Multiply, _, Some(_)) => values_alike(left, node).min(values_alike(right, node)),
            // The quotient 0 comes from both sides of zero.
            (Operator::Divide, _, Some(divisor)) => {
                values_alike(left, node).saturating_mul(divisor).saturating_mul(2)
            }
            _ => u64::MAX,
        },
        _ => u64::MAX,
    }
}
