//! Places conditions that were written apart from a shape right after the names they are about.

use super::super::error::{Position, ShapeError};
use super::super::expr::ExprKind;
use super::super::lexer::{self, Line, Token};
use super::super::node::{NodeId, Role};
use super::super::syntax::{Origin, Require, Statement};
use super::state::Parser;

/// The parts of `condition` between its outermost `and`s, as each may be about another block.
pub fn clauses(condition: &str) -> Result<Vec<Line>, ShapeError> {
    let mut tokens: Vec<_> = lexer::lex(condition)?.into_iter().flat_map(|line| line.tokens).collect();
    let end = tokens.pop().ok_or_else(|| Position { line: 1, column: 1 }.error("the condition is empty"))?;
    let mut clauses = vec![Vec::new()];
    let mut whole = Vec::new();
    let mut depth = 0;
    let mut has_or = false;
    for (token, at) in tokens.into_iter().filter(|(token, _)| *token != Token::End) {
        whole.push((token.clone(), at));
        match &token {
            Token::Symbol('(') => depth += 1,
            Token::Symbol(')') => depth -= 1,
            Token::Name(word) if depth == 0 && word == "or" => has_or = true,
            Token::Name(word) if depth == 0 && word == "and" => {
                clauses.push(Vec::new());
                continue;
            }
            _ => {}
        }
        let last = clauses.len() - 1;
        clauses[last].push((token, at));
    }
    let line = |mut tokens: Vec<_>| {
        tokens.push(end.clone());
        Line { indent: String::new(), tokens }
    };
    Ok(if has_or { vec![line(whole)] } else { clauses.into_iter().map(line).collect() })
}

fn names(clause: &Line) -> impl Iterator<Item = &str> {
    clause.tokens.windows(2).filter_map(|pair| match (&pair[0].0, &pair[1].0) {
        (Token::Name(name), next) if *next != Token::Symbol('(') => Some(name.as_str()),
        _ => None,
    })
}

impl Parser<'_> {
    /// The clauses that have all their names now that `name` is given, at `at`.
    pub(super) fn narrow(&mut self, name: &str, at: Position) -> Result<Vec<Statement>, ShapeError> {
        let mut requires = Vec::new();
        for index in 0..self.clauses.len() {
            let clause = &self.clauses[index];
            let is_known = |word| matches!(word, "and" | "or" | "not") || self.is_named(word);
            if names(clause).any(|word| word == name) && names(clause).all(is_known) {
                requires.push(self.clause(index, at)?);
            }
        }
        Ok(requires)
    }

    /// The clauses that found no place. Parsing them here says which name is unknown.
    pub(super) fn narrow_at_end(&mut self, at: Position) -> Result<Vec<Statement>, ShapeError> {
        let left: Vec<_> =
            (0..self.clauses.len()).filter(|index| !self.placed_clauses.contains(index)).collect();
        left.into_iter().map(|index| self.clause(index, at)).collect()
    }

    fn clause(&mut self, index: usize, at: Position) -> Result<Statement, ShapeError> {
        self.placed_clauses.push(index);
        let mut reader = Parser::new(&self.clauses[index..=index], &[]);
        reader.bindings = self.bindings.clone();
        for binding in &mut reader.bindings {
            binding.value = binding.value.take().or(binding.list.map(ExprKind::Name));
        }
        let condition = reader.condition()?;
        reader.end_line("`and`, `or` or the end of the condition")?;
        let lists: Vec<NodeId> =
            condition.named().into_iter().filter(|node| self.nodes[*node].is_list()).collect();
        if lists.iter().any(|list| *list != lists[0]) {
            return Err(condition.at.error("a comparison can be about the values of only one list"));
        }
        let node = self.add_node(at, Role::Other, &[&condition], &[])?;
        self.guard(self.owner(), condition.clone());
        let origin = Origin::Narrowing { list: lists.first().copied() };
        Ok(Statement::Require(Require { node, at, condition, origin }))
    }
}
