//! Parses integers, ranges and counts, and gives them their nodes.

use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind, Operator, Range};
use super::super::lexer::Token;
use super::super::node::Role;
use super::super::syntax::Number;
use super::expressions::Domain;
use super::state::Parser;

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Result<Number, ShapeError> {
        let at = self.position();
        let low = self.expression(Domain::Integers)?;
        if !self.accept(Token::Dots) {
            return self.computed(at, low);
        }
        let high = self.expression(Domain::Integers)?;
        self.guard(self.owner(), low.clone().with(Operator::AtMost, high.clone()));
        self.add_number(at, Role::Drawn, Range { low, high })
    }

    pub(super) fn computed(&mut self, at: Position, value: Expr) -> Result<Number, ShapeError> {
        self.add_number(at, Role::Other, Range { low: value.clone(), high: value })
    }

    pub(super) fn add_number(
        &mut self,
        at: Position,
        role: Role,
        range: Range,
    ) -> Result<Number, ShapeError> {
        let node = self.add_node(at, role, &[&range.low, &range.high], &[])?;
        self.nodes[node].range = Some(range.clone());
        Ok(Number { node, at, range, is_drawn: role == Role::Drawn })
    }

    pub(super) fn count(&mut self) -> Result<Number, ShapeError> {
        self.number().map(|number| self.make_count(number))
    }

    pub(super) fn make_count(&mut self, count: Number) -> Number {
        self.nodes[count.node].sets_size = true;
        for node in self.nodes[count.node].depends_on.clone() {
            self.nodes[node].sets_size = true;
        }
        count
    }

    pub(super) fn count_and_comma(&mut self) -> Result<Number, ShapeError> {
        let count = self.count()?;
        self.expect(Token::Symbol(','))?;
        Ok(count)
    }

    pub(super) fn range(&mut self, domain: Domain) -> Result<Range, ShapeError> {
        let low = self.expression(domain)?;
        self.expect(Token::Dots)?;
        let high = self.expression(domain)?;
        Ok(Range { low, high })
    }

    /// Refuses `i = i+1` on a name from outside the repeat, which would give every round one value.
    pub(super) fn refuse_counting(&self, name: &str, number: &Number) -> Result<(), ShapeError> {
        let ExprKind::Binary(Operator::Add | Operator::Subtract, left, right) = &number.range.low.kind else {
            return Ok(());
        };
        let repeat = self.scopes.iter().rfind(|scope| scope.count.is_some());
        let (Some(repeat), Some(known)) = (repeat, self.binding(name)) else {
            return Ok(());
        };
        let is_itself = |operand: &Expr| self.name_at(operand.at) == Some(name);
        if number.is_drawn || known.owner >= repeat.node || !(is_itself(left) || is_itself(right)) {
            return Ok(());
        }
        Err(number.at.error(format!(
            "`{name}` starts again from the same value in every round; to count the rounds, \
             write `for {name} in 1..n` in place of `repeat`"
        )))
    }

    fn name_at(&self, at: Position) -> Option<&str> {
        match self.lines[self.line].tokens.iter().find(|(_, place)| place.column == at.column) {
            Some((Token::Name(name), _)) => Some(name),
            _ => None,
        }
    }
}
