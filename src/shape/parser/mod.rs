//! Turns lines of tokens into a `ParsedShape`: blocks, names and what depends on what.

mod alphabet;
mod expressions;
mod items;
mod names;
mod narrowing;
mod numbers;
mod sizes;
mod state;
mod statements;

use super::error::{Position, ShapeError};
use super::lexer;
use super::node::ROOT;
use super::syntax::{Block, ParsedShape};
use state::Parser;

/// `conditions` narrow the shape.
pub fn parse(text: &str, conditions: &[String]) -> Result<ParsedShape, ShapeError> {
    let lines = lexer::lex(text)?;
    let Some(first) = lines.first() else {
        let start = Position { line: 1, column: 1 };
        return Err(start.error("the shape is empty: describe a line of input, as in n = 1..100"));
    };
    let mut clauses = Vec::new();
    for condition in conditions {
        clauses.extend(narrowing::clauses(condition)?);
    }
    let mut parser = Parser::new(&lines, &clauses);
    let mut body = parser.block(&first.indent)?;
    if parser.line < lines.len() {
        return Err(parser.position().error(
            "this indentation matches no block: indent only under a `repeat`, `for`, `either` or `or`, \
             with the same spaces or tabs on each of its lines",
        ));
    }
    body.extend(parser.narrow_at_end(first.tokens[0].1)?);
    parser.study_sizes();
    let nodes = parser.nodes;
    Ok(ParsedShape { root: Block { node: ROOT, end: nodes.len(), body }, nodes })
}
