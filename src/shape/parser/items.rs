//! Parses items and their arguments.

use std::collections::HashSet;

use super::super::error::ShapeError;
use super::super::lexer::Token;
use super::super::node::NodeId;
use super::super::syntax::{Item, ItemKind, Number, Range, Rule};
use super::expressions::Domain;
use super::names::{ITEMS, ItemFunction};
use super::state::Parser;

const MAX_ALPHABET: usize = 1 << 16;

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Result<Item, ShapeError> {
        let at = self.position();
        let kind = self.item_kind()?;
        let (bounds, counts): (Vec<_>, Vec<NodeId>) = match &kind {
            ItemKind::Integer(number) => {
                let node = number.node;
                return Ok(Item { node, at, kind });
            }
            ItemKind::Real { range, digits } => (vec![&range.low, &range.high, digits], vec![]),
            ItemKind::Integers { count, range, .. } => (vec![&range.low, &range.high], vec![count.node]),
            ItemKind::Permutation(length) | ItemKind::Word { length, .. } => (vec![], vec![length.node]),
            ItemKind::Choice(_) => (vec![], vec![]),
            ItemKind::Grid { height, width, .. } => (vec![], vec![height.node, width.node]),
            ItemKind::Graph { vertices, edges } => {
                let counts = edges.iter().chain([vertices]);
                (vec![], counts.map(|count| count.node).collect())
            }
        };
        let node = self.add_node(at, &bounds, &counts)?;
        Ok(Item { node, at, kind })
    }

    fn item_kind(&mut self) -> Result<ItemKind, ShapeError> {
        let called = self.name_before('(');
        match ITEMS.iter().find(|item| Some(item.0) == called) {
            Some(&(name, arguments, function)) => {
                self.token += 2;
                self.item_form = Some(format!("{name}({arguments})"));
                let kind = self.arguments(function)?;
                self.expect(Token::Symbol(')'))?;
                self.item_form = None;
                Ok(kind)
            }
            None if matches!(self.peek(), Token::Text(_)) => Ok(ItemKind::Choice(vec![self.text()?])),
            None => self.number().map(ItemKind::Integer),
        }
    }

    fn arguments(&mut self, function: ItemFunction) -> Result<ItemKind, ShapeError> {
        match function {
            ItemFunction::Real => self.real(),
            ItemFunction::Integers(rule) => self.integers(rule),
            ItemFunction::Permutation => self.count().map(ItemKind::Permutation),
            ItemFunction::Word => self.word(),
            ItemFunction::Choice => self.choice(),
            ItemFunction::Grid => self.grid(),
            ItemFunction::Tree => self.tree(),
            ItemFunction::Graph => self.graph(),
        }
    }

    fn number(&mut self) -> Result<Number, ShapeError> {
        let at = self.position();
        let low = self.expression(Domain::Integers)?;
        let high = if self.accept(Token::Dots) { Some(self.expression(Domain::Integers)?) } else { None };
        let bounds: Vec<_> = high.iter().chain([&low]).collect();
        let node = self.add_node(at, &bounds, &[])?;
        Ok(Number { node, at, low, high })
    }

    pub(super) fn count(&mut self) -> Result<Number, ShapeError> {
        let count = self.number()?;
        self.nodes[count.node].sets_size = true;
        for node in self.nodes[count.node].depends_on.clone() {
            self.nodes[node].sets_size = true;
        }
        Ok(count)
    }

    fn count_and_comma(&mut self) -> Result<Number, ShapeError> {
        let count = self.count()?;
        self.expect(Token::Symbol(','))?;
        Ok(count)
    }

    fn range(&mut self, domain: Domain) -> Result<Range, ShapeError> {
        let low = self.expression(domain)?;
        self.expect(Token::Dots)?;
        let high = self.expression(domain)?;
        Ok(Range { low, high })
    }

    fn text(&mut self) -> Result<String, ShapeError> {
        let Token::Text(text) = self.peek() else {
            return Err(self.expected("a string in quotes"));
        };
        self.token += 1;
        Ok(text.clone())
    }

    fn alphabet(&mut self) -> Result<Vec<char>, ShapeError> {
        let at = self.position();
        expand_alphabet(&self.text()?).map_err(|message| at.error(message))
    }

    fn real(&mut self) -> Result<ItemKind, ShapeError> {
        let range = self.range(Domain::Decimals)?;
        self.expect(Token::Symbol(','))?;
        let digits = self.expression(Domain::Integers)?;
        Ok(ItemKind::Real { range, digits })
    }

    fn integers(&mut self, rule: Rule) -> Result<ItemKind, ShapeError> {
        let count = self.count_and_comma()?;
        let range = self.range(Domain::Integers)?;
        Ok(ItemKind::Integers { count, range, rule })
    }

    fn word(&mut self) -> Result<ItemKind, ShapeError> {
        let length = self.count_and_comma()?;
        let alphabet = self.alphabet()?;
        Ok(ItemKind::Word { length, alphabet })
    }

    fn choice(&mut self) -> Result<ItemKind, ShapeError> {
        let mut words = vec![self.text()?];
        while self.accept(Token::Symbol(',')) {
            words.push(self.text()?);
        }
        Ok(ItemKind::Choice(words))
    }

    fn grid(&mut self) -> Result<ItemKind, ShapeError> {
        Ok(ItemKind::Grid {
            height: self.count_and_comma()?,
            width: self.count_and_comma()?,
            alphabet: self.alphabet()?,
        })
    }

    fn tree(&mut self) -> Result<ItemKind, ShapeError> {
        Ok(ItemKind::Graph { vertices: self.count()?, edges: None })
    }

    fn graph(&mut self) -> Result<ItemKind, ShapeError> {
        Ok(ItemKind::Graph { vertices: self.count_and_comma()?, edges: Some(self.count()?) })
    }
}

/// The letters in the order written, each once.
fn expand_alphabet(text: &str) -> Result<Vec<char>, String> {
    let written: Vec<char> = text.chars().collect();
    let mut rest = written.as_slice();
    let mut letters = Vec::new();
    loop {
        rest = match rest {
            [first, '-', last, ..] if first > last => {
                return Err(format!(
                    "the range {}-{} runs backwards; for a plain `-`, put it first or last",
                    first.escape_debug(),
                    last.escape_debug()
                ));
            }
            [first, '-', last, rest @ ..] => {
                letters.extend(*first..=*last);
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
            [] if letters.is_empty() => return Err("the alphabet is empty".to_owned()),
            [] => break,
        };
        if letters.len() > MAX_ALPHABET {
            return Err(format!("an alphabet has at most {MAX_ALPHABET} letters"));
        }
    }
    let mut seen = HashSet::new();
    letters.retain(|letter| seen.insert(*letter));
    Ok(letters)
}
