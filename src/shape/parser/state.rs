//! The parser's place in the tokens, and the names and nodes that it has seen so far.

use super::super::error::{Position, ShapeError};
use super::super::expr::Expr;
use super::super::lexer::{Line, Token};
use super::super::node::{Node, NodeId};
use super::names::{function_names, nearest};

/// Bounds the dependency lists, which can grow with its square.
const MAX_NODES: usize = 2000;

pub struct Binding {
    pub name: String,
    pub node: NodeId,
    pub is_integer: bool,
    /// False once its repeat has ended.
    pub in_scope: bool,
}

pub struct Parser<'a> {
    pub lines: &'a [Line],
    pub line: usize,
    pub token: usize,
    pub nodes: Vec<Node>,
    pub bindings: Vec<Binding>,
    pub repeat_lines: Vec<usize>,
    /// How the item whose arguments are being read is written, as in `perm(n)`.
    pub item_form: Option<String>,
}

impl<'a> Parser<'a> {
    /// Reading past the line's end keeps giving `Token::End`.
    pub fn look(&self, ahead: usize) -> &'a (Token, Position) {
        let tokens = &self.lines[self.line].tokens;
        &tokens[(self.token + ahead).min(tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'a Token {
        &self.look(0).0
    }

    pub fn position(&self) -> Position {
        self.look(0).1
    }

    /// The name here, if `symbol` comes right after it.
    pub fn name_before(&self, symbol: char) -> Option<&'a str> {
        match self.peek() {
            Token::Name(name) if self.look(1).0 == Token::Symbol(symbol) => Some(name),
            _ => None,
        }
    }

    pub fn accept(&mut self, token: Token) -> bool {
        let found = *self.peek() == token;
        self.token += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: Token) -> Result<(), ShapeError> {
        if self.accept(token.clone()) {
            return Ok(());
        }
        Err(self.expected(&token.to_string()))
    }

    pub fn expected(&self, what: &str) -> ShapeError {
        let mut message = format!("expected {what}, found {}", self.peek());
        if let Some(form) = &self.item_form {
            message += &format!("; the form is {form}");
        }
        self.position().error(message)
    }

    pub fn end_line(&mut self, expected: &str) -> Result<(), ShapeError> {
        if *self.peek() != Token::End {
            return Err(self.expected(expected));
        }
        self.line += 1;
        self.token = 0;
        Ok(())
    }

    pub fn add_node(
        &mut self,
        at: Position,
        bounds: &[&Expr],
        counts: &[NodeId],
    ) -> Result<NodeId, ShapeError> {
        if self.nodes.len() == MAX_NODES {
            let message = format!("a shape holds at most {MAX_NODES} items and counts");
            return Err(at.error(message));
        }
        let mut named = Vec::new();
        for bound in bounds {
            bound.names(&mut |node| named.push(node));
        }
        self.nodes.push(Node {
            repeat_line: self.repeat_lines.last().copied(),
            depends_on: self.with_dependencies(&[&named, counts].concat()),
            bounded_by: self.with_dependencies(&named),
            sets_size: false,
            is_list: !counts.is_empty(),
        });
        Ok(self.nodes.len() - 1)
    }

    fn with_dependencies(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut all = nodes.to_vec();
        for &node in nodes {
            all.extend(&self.nodes[node].depends_on);
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn resolve(&self, name: &str, at: Position) -> Result<NodeId, ShapeError> {
        let visible = || self.bindings.iter().rev().filter(|known| known.in_scope);
        let message = match visible().find(|known| known.name == name) {
            Some(known) if known.is_integer => return Ok(known.node),
            Some(_) => format!("`{name}` is not a single integer, so it cannot be computed with"),
            None if self.bindings.iter().any(|known| known.name == name) => {
                format!("`{name}` was named inside a repeat and is not known after it")
            }
            None if function_names().any(|known| known == name) => {
                format!("`{name}` needs its arguments in brackets")
            }
            None => {
                let names = visible().map(|known| known.name.as_str());
                match nearest(name, names.chain(["repeat"])) {
                    Some(near) => format!("unknown name `{name}`; did you mean `{near}`?"),
                    None => format!("unknown name `{name}`: name an earlier item with `{name} =`"),
                }
            }
        };
        Err(at.error(message))
    }
}
