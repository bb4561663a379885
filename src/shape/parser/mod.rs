//! Turns lines of tokens into a `ParsedShape`: blocks, names and what depends on what.

mod expressions;
mod items;
mod names;
mod state;

use super::error::{Position, ShapeError};
use super::lexer::{self, Token};
use super::syntax::{Item, ItemKind, ParsedShape, Repeat, Statement};
use state::{Binding, Parser};

/// Bounds recursion, here and in everything that walks a shape.
const MAX_REPEAT_DEPTH: usize = 16;
pub fn parse(text: &str) -> Result<ParsedShape, ShapeError> {
    let lines = lexer::lex(text)?;
    let Some(first) = lines.first() else {
        let start = Position { line: 1, column: 1 };
        return Err(start.error("the shape is empty: describe a line of input, as in n = 1..100"));
    };
    let mut parser = Parser {
        lines: &lines,
        line: 0,
        token: 0,
        nodes: Vec::new(),
        bindings: Vec::new(),
        repeat_lines: Vec::new(),
        item_form: None,
    };
    let body = parser.block(&first.indent)?;
    if parser.line < lines.len() {
        return Err(parser.misaligned());
    }
    let nodes = parser.nodes;
    Ok(ParsedShape { body, nodes })
}

impl<'a> Parser<'a> {
    fn misaligned(&self) -> ShapeError {
        self.position().error(
            "this indentation matches no block: indent only under a `repeat`, \
             with the same spaces or tabs on each of its lines",
        )
    }

    fn block(&mut self, indent: &str) -> Result<Vec<Statement>, ShapeError> {
        let mut body = Vec::new();
        while self.next_indent() == Some(indent) {
            let repeats = matches!(self.peek(), Token::Name(name) if name == "repeat");
            body.push(if repeats && self.name_before('=').is_none() {
                Statement::Repeat(self.repeat(indent)?)
            } else {
                Statement::Line(self.line_of_items()?)
            });
        }
        Ok(body)
    }

    fn next_indent(&self) -> Option<&'a str> {
        self.lines.get(self.line).map(|line| line.indent.as_str())
    }

    fn repeat(&mut self, outer: &str) -> Result<Repeat, ShapeError> {
        let at = self.position();
        if self.repeat_lines.len() == MAX_REPEAT_DEPTH {
            return Err(at.error(format!("repeats nest at most {MAX_REPEAT_DEPTH} deep")));
        }
        self.token += 1;
        let count = self.count()?;
        let node = self.add_node(at, &[], &[count.node])?;
        self.end_line("the end of the line after the count")?;
        let inner = self
            .next_indent()
            .filter(|inner| inner.len() > outer.len() && inner.starts_with(outer))
            .ok_or_else(|| at.error("nothing to repeat: indent the lines under this `repeat`"))?;

        let outer_bindings = self.bindings.len();
        self.repeat_lines.push(at.line);
        let body = self.block(inner)?;
        self.repeat_lines.pop();
        for binding in &mut self.bindings[outer_bindings..] {
            binding.in_scope = false;
        }
        Ok(Repeat { node, at, count, body })
    }

    fn line_of_items(&mut self) -> Result<Vec<Item>, ShapeError> {
        let mut items = vec![self.named_item()?];
        while self.accept(Token::Symbol(',')) {
            items.push(self.named_item()?);
        }
        self.end_line("`,` or the end of the line")?;
        match items.iter().find(|item| item.kind.yields_whole_lines()) {
            Some(item) if items.len() > 1 => {
                Err(item.at.error("this item yields whole lines, so it needs a line of its own"))
            }
            _ => Ok(items),
        }
    }

    fn named_item(&mut self) -> Result<Item, ShapeError> {
        let Some(name) = self.name_before('=') else {
            return self.item();
        };
        self.token += 2;
        let item = self.item()?;
        self.bindings.push(Binding {
            name: name.to_owned(),
            node: item.node,
            is_integer: matches!(item.kind, ItemKind::Integer(_)),
            in_scope: true,
        });
        Ok(item)
    }
}
