//! Parses expressions, by precedence: sums, products, signs, powers, atoms.

use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind, Fraction, Operator};
use super::super::lexer::Token;
use super::names::{function_names, nearest};
use super::state::Parser;

/// Bounds the depth of an expression, and so the recursion over it.
const MAX_TOKENS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Integers,
    Decimals,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self, domain: Domain) -> Result<Expr, ShapeError> {
        let mut reader = ExprReader { last_token: self.token + MAX_TOKENS, parser: self, domain };
        reader.sum()
    }
}

struct ExprReader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    domain: Domain,
    last_token: usize,
}

impl ExprReader<'_, '_> {
    fn sum(&mut self) -> Result<Expr, ShapeError> {
        let operators = [('+', Operator::Add), ('-', Operator::Subtract)];
        self.chain(&operators, Self::product)
    }

    fn product(&mut self) -> Result<Expr, ShapeError> {
        let operators = [('*', Operator::Multiply), ('/', Operator::Divide)];
        self.chain(&operators, Self::signed)
    }

    fn chain(
        &mut self,
        operators: &[(char, Operator)],
        operand: fn(&mut Self) -> Result<Expr, ShapeError>,
    ) -> Result<Expr, ShapeError> {
        let mut left = operand(self)?;
        loop {
            let (token, at) = self.parser.look(0);
            let found = operators.iter().find(|(c, _)| *token == Token::Symbol(*c));
            let Some(&(_, operator)) = found else {
                return Ok(left);
            };
            self.parser.token += 1;
            left = binary(*at, operator, left, operand(self)?);
        }
    }

    fn signed(&mut self) -> Result<Expr, ShapeError> {
        let at = self.parser.position();
        if self.parser.token > self.last_token {
            return Err(at.error(format!("an expression has at most {MAX_TOKENS} parts")));
        }
        if self.parser.accept(Token::Symbol('+')) {
            return self.signed();
        }
        if self.parser.accept(Token::Symbol('-')) {
            let kind = ExprKind::Literal(Fraction::whole(0));
            let zero = Expr { at, kind };
            return Ok(binary(at, Operator::Subtract, zero, self.signed()?));
        }
        let base = self.atom()?;
        let at = self.parser.position();
        if self.parser.accept(Token::Symbol('^')) {
            return Ok(binary(at, Operator::Power, base, self.signed()?));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<Expr, ShapeError> {
        let at = self.parser.position();
        if let Some(name) = self.parser.name_before('(') {
            return self.call(name, at);
        }
        let kind = match self.parser.peek() {
            Token::Number(value) if self.domain == Domain::Integers && !value.is_whole() => {
                let message = format!("{value} is not an integer; use real(lo..hi, digits)");
                return Err(at.error(message));
            }
            Token::Number(value) => ExprKind::Literal(*value),
            Token::Name(name) => ExprKind::Name(self.parser.resolve(name, at)?),
            Token::Symbol('(') => {
                self.parser.token += 1;
                let inner = self.sum()?;
                self.parser.expect(Token::Symbol(')'))?;
                return Ok(inner);
            }
            _ => return Err(self.parser.expected("a number or a name")),
        };
        self.parser.token += 1;
        Ok(Expr { at, kind })
    }

    fn call(&mut self, name: &str, at: Position) -> Result<Expr, ShapeError> {
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            _ => return Err(at.error(not_a_function(name))),
        };
        self.parser.token += 2;
        let mut result = self.sum()?;
        self.parser.expect(Token::Symbol(','))?;
        loop {
            result = binary(at, operator, result, self.sum()?);
            if !self.parser.accept(Token::Symbol(',')) {
                self.parser.expect(Token::Symbol(')'))?;
                return Ok(result);
            }
        }
    }
}

fn binary(at: Position, operator: Operator, left: Expr, right: Expr) -> Expr {
    let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
    Expr { at, kind }
}

fn not_a_function(name: &str) -> String {
    match nearest(name, function_names().chain(["repeat"])) {
        Some("repeat") if name == "repeat" => "`repeat` must start its line".to_owned(),
        Some(near) if near == name => {
            format!("`{name}` is an item of its own and cannot be part of an expression")
        }
        Some(near) => format!("unknown item `{name}`; did you mean `{near}`?"),
        None => {
            let known: Vec<_> = function_names().collect();
            format!("unknown item `{name}`; there are {}", known.join(", "))
        }
    }
}
