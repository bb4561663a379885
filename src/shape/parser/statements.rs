//! Parses blocks, and the lines that start with a keyword.

use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind, Operator};
use super::super::lexer::Token;
use super::super::node::Role;
use super::super::syntax::{Counter, Either, ItemKind, Origin, Repeat, Require, Statement, Sum};
use super::expressions::Domain;
use super::state::{Parser, Rival};

/// Bounds the depth of the expression for how many different rounds a repeat has.
const MAX_VARIETY_PARTS: usize = 200;

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self, indent: &str) -> Result<Vec<Statement>, ShapeError> {
        let mut body = Vec::new();
        while self.indent(0) == Some(indent) {
            let at = self.position();
            let Some(keyword) = self.keyword(indent) else {
                body.push(self.line_of_items()?);
                continue;
            };
            self.token += 1;
            match keyword {
                "repeat" => body.push(Statement::Repeat(self.repeat(at, indent)?)),
                "for" => body.push(Statement::Repeat(self.counted(at, indent)?)),
                "either" => body.push(self.either(at, indent)?),
                "let" => self.lets(&mut body)?,
                "require" => body.push(self.require(at)?),
                "sum" => body.push(self.sum(at)?),
                _ => return Err(at.error("this `or` follows no `either` with the same indentation")),
            }
        }
        Ok(body)
    }

    fn indent(&self, ahead: usize) -> Option<&'a str> {
        self.lines.get(self.line + ahead).map(|line| line.indent.as_str())
    }

    /// The word that starts this line, unless it can be a name here.
    fn keyword(&self, indent: &str) -> Option<&'a str> {
        let Token::Name(word) = self.peek() else {
            return None;
        };
        let next = &self.look(1).0;
        let is_unused = !self.is_named(word);
        let compares =
            self.lines[self.line].tokens.iter().any(|(token, _)| matches!(token, Token::Comparison(_)));
        let has_block = self.indent(1).is_some_and(|inner| is_deeper(inner, indent));
        let is_keyword = match word.as_str() {
            _ if *next == Token::Symbol('=') => false,
            "repeat" => true,
            "let" | "for" => is_unused || matches!(next, Token::Name(_)),
            "require" | "sum" => is_unused || compares,
            "either" | "or" => is_unused || has_block,
            _ => false,
        };
        is_keyword.then_some(word)
    }

    /// Ends the line of `keyword`, and parses the lines indented under it.
    fn indented(&mut self, at: Position, keyword: &str, outer: &str) -> Result<Vec<Statement>, ShapeError> {
        self.end_line("the end of the line")?;
        let Some(inner) = self.indent(0).filter(|inner| is_deeper(inner, outer)) else {
            let verb = if matches!(keyword, "repeat" | "for") { "repeat" } else { "choose" };
            return Err(at.error(format!("nothing to {verb}: indent the lines under this `{keyword}`")));
        };
        self.block(inner)
    }

    fn repeat(&mut self, at: Position, outer: &str) -> Result<Repeat, ShapeError> {
        let count = self.count()?;
        let is_distinct = self.accept_word("distinct");
        let repeat = self.rounds(at, count, |parser| parser.indented(at, "repeat", outer))?;
        if is_distinct && let Some(variety) = variety(at, &repeat.block.body) {
            self.guard(self.owner(), Expr::name(at, repeat.count.node).with(Operator::AtMost, variety));
        }
        Ok(Repeat { is_distinct, ..repeat })
    }

    fn counted(&mut self, at: Position, outer: &str) -> Result<Repeat, ShapeError> {
        let (Token::Name(name), true) = (self.peek(), self.look(1).0 == Token::Name("in".into())) else {
            return Err(self.position().error("the form is `for i in 1..n`"));
        };
        self.token += 2;
        let range = self.range(Domain::Integers)?;
        let first = range.low.clone();
        let rounds = range.high.clone().with(Operator::Subtract, first.clone()).plus(1);
        let count = self.computed(at, rounds.with(Operator::Max, Expr::literal(at, 0)))?;
        let count = self.make_count(count);
        let mut counter = None;
        let repeat = self.rounds(at, count, |parser| {
            let node = parser.add_number(at, Role::Other, range)?.node;
            parser.bind(name, Some(ExprKind::Name(node)), None);
            counter = Some(Counter { node, first });
            parser.indented(at, "for", outer)
        })?;
        Ok(Repeat { counter, ..repeat })
    }

    fn either(&mut self, at: Position, outer: &str) -> Result<Statement, ShapeError> {
        let node = self.add_node(at, Role::Other, &[], &[])?;
        let mut branches = vec![self.scoped(at, None, |parser| parser.indented(at, "either", outer))?.0];
        while self.indent(0) == Some(outer) && self.keyword(outer) == Some("or") {
            let at = self.position();
            self.token += 1;
            branches.push(self.scoped(at, None, |parser| parser.indented(at, "or", outer))?.0);
        }
        if branches.len() == 1 {
            return Err(at.error("this `either` needs an `or` after its block, with the same indentation"));
        }
        self.nodes[node].role = Role::Either(branches.len());
        Ok(Statement::Either(Either { node, branches }))
    }

    fn lets(&mut self, body: &mut Vec<Statement>) -> Result<(), ShapeError> {
        loop {
            let Some(name) = self.name_before('=') else {
                return Err(self.position().error("the form is `let k = 1..n`"));
            };
            let at = self.position();
            self.token += 2;
            let number = self.number()?;
            self.refuse_counting(name, &number)?;
            if number.is_drawn {
                self.nodes[number.node].name = Some(name.to_owned());
                self.nodes[number.node].is_let = true;
                self.bind(name, Some(ExprKind::Name(number.node)), None);
                body.push(Statement::Let(number));
            } else {
                // The name stands for its expression, so that reading can see through it.
                self.bind(name, Some(ExprKind::Whole(Box::new(number.range.low))), None);
            }
            body.extend(self.narrow(name, at)?);
            if !self.accept(Token::Symbol(',')) {
                return self.end_line("`,` or the end of the line");
            }
        }
    }

    fn require(&mut self, at: Position) -> Result<Statement, ShapeError> {
        let condition = self.condition()?;
        self.end_line("`and`, `or` or the end of the line")?;
        let node = self.add_node(at, Role::Other, &[&condition], &[])?;
        self.guard(self.owner(), condition.clone());
        self.rivals.push(Rival::Named(condition.named()));
        Ok(Statement::Require(Require { node, at, condition, origin: Origin::Shape }))
    }

    fn sum(&mut self, at: Position) -> Result<Statement, ShapeError> {
        let mut scopes = self.scopes.iter().enumerate().rev();
        let Some((depth, count)) = scopes.find_map(|(depth, scope)| Some((depth, scope.count?))) else {
            return Err(at.error("a `sum` adds up the rounds of a repeat, so it belongs inside one"));
        };
        let repeat = self.scopes[depth].node;
        let term = self.expression(Domain::Integers)?;
        self.expect(Token::Comparison("<="))?;
        let limit = self.expression(Domain::Integers)?;
        if limit.named().iter().any(|node| *node > repeat) {
            return Err(limit.at.error("the limit of a `sum` can use only names from before its repeat"));
        }
        self.end_line("the end of the line")?;
        let node = self.add_node(at, Role::Other, &[&term, &limit], &[count])?;
        // While a round is made, the cell of the sum holds what that round may use.
        self.guard(self.owner(), term.clone().with(Operator::AtMost, Expr::name(at, node)));
        let is_in_every_round = self.owner() == repeat;
        if is_in_every_round {
            let total = Expr::name(at, count).with(Operator::Multiply, term.clone());
            self.guard(self.nodes[count].owner, total.with(Operator::AtMost, limit.clone()));
        }
        self.rivals.push(Rival::Named(term.named()));
        let sum = Sum { node, at, term: self.lookahead(term), limit, is_in_every_round };
        self.rivals.push(Rival::Rounds(count, sum.clone()));
        self.scopes[depth].sums.push(sum.clone());
        Ok(Statement::Sum(sum))
    }
}

fn is_deeper(inner: &str, outer: &str) -> bool {
    inner.len() > outer.len() && inner.starts_with(outer)
}

/// No fewer than the different texts that `body` can print, if that is easy to tell.
fn variety(at: Position, body: &[Statement]) -> Option<Expr> {
    let mut product = Expr::literal(at, 1);
    for statement in body {
        let factor = match statement {
            Statement::Line(_, parts) | Statement::Join { parts, .. } => variety(at, parts)?,
            Statement::Item(item) => item_variety(at, &item.kind)?,
            Statement::Require(_) | Statement::Sum(_) => continue,
            _ => return None,
        };
        product =
            Some(product.with(Operator::Multiply, factor)).filter(|all| all.parts() <= MAX_VARIETY_PARTS)?;
    }
    Some(product)
}

fn item_variety(at: Position, kind: &ItemKind) -> Option<Expr> {
    match kind {
        ItemKind::Integer(number) if number.is_drawn => {
            Some(number.range.high.clone().with(Operator::Subtract, number.range.low.clone()).plus(1))
        }
        ItemKind::Integer(_) => Some(Expr::literal(at, 1)),
        ItemKind::Choice(words) => Some(Expr::literal(at, words.len() as i64)),
        ItemKind::Word { count, alphabet } if !count.is_drawn && alphabet.letters_per_count() == 1 => {
            Some(Expr::literal(at, alphabet.letters.len() as i64).with(Operator::Power, count.value()))
        }
        _ => None,
    }
}
