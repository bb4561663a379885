//! Parses expressions, by precedence: or, and, not, comparisons, sums, products, signs, powers, atoms.

use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind, Operator};
use super::super::lexer::Token;
use super::names::{function_names, nearest};
use super::state::Parser;

/// Bounds the depth of an expression, and so the recursion over it.
const MAX_TOKENS: usize = 200;
/// Bounds what `abs` and the names of `let` can grow to, as each stands for a copy of an expression.
const MAX_PARTS: usize = 3 * MAX_TOKENS;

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

    pub(super) fn condition(&mut self) -> Result<Expr, ShapeError> {
        let last_token = self.token + MAX_TOKENS;
        ExprReader { last_token, parser: self, domain: Domain::Integers }.any_of()
    }
}

struct ExprReader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    domain: Domain,
    last_token: usize,
}

impl ExprReader<'_, '_> {
    fn any_of(&mut self) -> Result<Expr, ShapeError> {
        self.chain(&[(Token::Name("or".into()), Operator::Or)], Self::all_of)
    }

    fn all_of(&mut self) -> Result<Expr, ShapeError> {
        self.chain(&[(Token::Name("and".into()), Operator::And)], Self::test)
    }

    fn test(&mut self) -> Result<Expr, ShapeError> {
        self.check_length()?;
        if !self.parser.is_named("not") && self.parser.accept_word("not") {
            return self.test().map(negated);
        }
        if self.opens_condition() {
            self.parser.token += 1;
            let inner = self.any_of()?;
            self.parser.expect(Token::Symbol(')'))?;
            return Ok(inner);
        }
        // As in a statement, 1 <= a <= n is two comparisons.
        let mut left = self.sum()?;
        let mut all = Vec::new();
        while let (Token::Comparison(symbol), at) = self.parser.look(0) {
            self.parser.token += 1;
            let right = self.sum()?;
            all.push(compared(*at, symbol, left, right.clone()));
            left = right;
        }
        let all = all.into_iter().reduce(|all, next| all.with(Operator::And, next));
        all.ok_or_else(|| self.parser.expected("one of == != < <= > >="))
    }

    /// Whether a bracket opens here with a comparison inside it.
    fn opens_condition(&self) -> bool {
        let mut depth = 0;
        for ahead in 0.. {
            match self.parser.look(ahead).0 {
                Token::Symbol('(') => depth += 1,
                Token::Symbol(')') => depth -= 1,
                Token::Comparison(_) => return depth > 0,
                Token::End => break,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        false
    }

    fn check_length(&self) -> Result<(), ShapeError> {
        if self.parser.token > self.last_token {
            return Err(too_long(self.parser.position()));
        }
        Ok(())
    }

    fn sum(&mut self) -> Result<Expr, ShapeError> {
        let operators = [(Token::Symbol('+'), Operator::Add), (Token::Symbol('-'), Operator::Subtract)];
        let sum = self.chain(&operators, Self::product)?;
        if sum.parts() > MAX_PARTS {
            return Err(too_long(sum.at));
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expr, ShapeError> {
        let operators = [
            (Token::Symbol('*'), Operator::Multiply),
            (Token::Symbol('/'), Operator::Divide),
            (Token::Symbol('%'), Operator::Remainder),
        ];
        self.chain(&operators, Self::signed)
    }

    fn chain(
        &mut self,
        operators: &[(Token, Operator)],
        operand: fn(&mut Self) -> Result<Expr, ShapeError>,
    ) -> Result<Expr, ShapeError> {
        let mut left = operand(self)?;
        loop {
            let (token, at) = self.parser.look(0);
            let found = operators.iter().find(|(written, _)| token == written);
            let Some(&(_, operator)) = found else {
                return Ok(left);
            };
            self.parser.token += 1;
            left = Expr::binary(*at, operator, left, operand(self)?);
        }
    }

    fn signed(&mut self) -> Result<Expr, ShapeError> {
        let at = self.parser.position();
        self.check_length()?;
        if self.parser.accept(Token::Symbol('+')) {
            return self.signed();
        }
        if self.parser.accept(Token::Symbol('-')) {
            return Ok(Expr::literal(at, 0).with(Operator::Subtract, self.signed()?));
        }
        let base = self.atom()?;
        let at = self.parser.position();
        if self.parser.accept(Token::Symbol('^')) {
            return Ok(Expr::binary(at, Operator::Power, base, self.signed()?));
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
            Token::Name(name) => self.parser.resolve(name, at)?,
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

    fn absolute(&mut self, at: Position) -> Result<Expr, ShapeError> {
        self.parser.token += 2;
        let inner = self.sum()?;
        self.parser.expect(Token::Symbol(')'))?;
        let opposite = Expr::literal(at, 0).with(Operator::Subtract, inner.clone());
        Ok(Expr::binary(at, Operator::Max, inner, opposite))
    }

    fn call(&mut self, name: &str, at: Position) -> Result<Expr, ShapeError> {
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "abs" => return self.absolute(at),
            _ => return Err(at.error(not_a_function(name))),
        };
        self.parser.token += 2;
        let mut result = self.sum()?;
        self.parser.expect(Token::Symbol(','))?;
        loop {
            result = Expr::binary(at, operator, result, self.sum()?);
            if !self.parser.accept(Token::Symbol(',')) {
                self.parser.expect(Token::Symbol(')'))?;
                return Ok(result);
            }
        }
    }
}

fn too_long(at: Position) -> ShapeError {
    at.error(format!("an expression has at most {MAX_TOKENS} parts"))
}

fn negated(condition: Expr) -> Expr {
    Expr::literal(condition.at, 1).with(Operator::Subtract, condition)
}

fn compared(at: Position, symbol: &str, left: Expr, right: Expr) -> Expr {
    match symbol {
        "<" => Expr::binary(at, Operator::Less, left, right),
        "<=" => Expr::binary(at, Operator::AtMost, left, right),
        ">" => Expr::binary(at, Operator::Less, right, left),
        ">=" => Expr::binary(at, Operator::AtMost, right, left),
        "==" => Expr::binary(at, Operator::Equal, left, right),
        _ => negated(Expr::binary(at, Operator::Equal, left, right)),
    }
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
