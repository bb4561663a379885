//! The parser's place in the tokens, and the names and nodes that it has seen so far.

use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind};
use super::super::lexer::{Line, Token};
use super::super::node::{Lookahead, Node, NodeId, ROOT, Role};
use super::super::syntax::{Block, Statement, Sum};
use super::names::{function_names, nearest};

/// Bounds the dependency lists, which can grow with its square.
const MAX_NODES: usize = 2000;

/// Bounds recursion, here and in everything that walks a shape.
pub const MAX_DEPTH: usize = 16;

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    /// `None` if it is not a single integer.
    pub value: Option<ExprKind>,
    /// Its node, if it is a list of integers.
    pub list: Option<NodeId>,
    pub owner: NodeId,
    /// False once its block has ended.
    pub in_scope: bool,
}

/// Numbers that share a limit with later counts.
pub enum Rival {
    /// The count of a repeat, with one of its sums.
    Rounds(NodeId, Sum),
    /// The numbers of one condition.
    Named(Vec<NodeId>),
}

/// A block that is being parsed.
pub struct Scope {
    pub node: NodeId,
    /// The node of its count, if it repeats.
    pub count: Option<NodeId>,
    pub sums: Vec<Sum>,
}

pub struct Parser<'a> {
    pub lines: &'a [Line],
    pub line: usize,
    pub token: usize,
    pub nodes: Vec<Node>,
    pub bindings: Vec<Binding>,
    /// The blocks around this place, but for the whole shape.
    pub scopes: Vec<Scope>,
    pub separators: Vec<String>,
    pub rivals: Vec<Rival>,
    /// The conditions that narrow the shape, and the indexes of those that have found a place.
    pub clauses: &'a [Line],
    pub placed_clauses: Vec<usize>,
    /// How the item whose arguments are being read is written, as in `perm(n)`.
    pub item_form: Option<String>,
}

impl<'a> Parser<'a> {
    pub fn new(lines: &'a [Line], clauses: &'a [Line]) -> Parser<'a> {
        Parser {
            lines,
            line: 0,
            token: 0,
            nodes: vec![Node::default()],
            bindings: Vec::new(),
            scopes: Vec::new(),
            separators: vec![String::new(), " ".to_owned()],
            rivals: Vec::new(),
            clauses,
            placed_clauses: Vec::new(),
            item_form: None,
        }
    }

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

    pub fn accept_word(&mut self, word: &str) -> bool {
        self.accept(Token::Name(word.to_owned()))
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
        role: Role,
        bounds: &[&Expr],
        counts: &[NodeId],
    ) -> Result<NodeId, ShapeError> {
        if self.nodes.len() > MAX_NODES {
            let message = format!("a shape holds at most {MAX_NODES} items and counts");
            return Err(at.error(message));
        }
        let mut named = Vec::new();
        for bound in bounds {
            bound.names(&mut |node| named.push(node));
        }
        self.nodes.push(Node {
            owner: self.owner(),
            at,
            role,
            depends_on: self.with_dependencies(&[&named, counts].concat()),
            bounded_by: self.with_dependencies(&named),
            ..Node::default()
        });
        Ok(self.nodes.len() - 1)
    }

    pub fn owner(&self) -> NodeId {
        self.scopes.last().map_or(ROOT, |scope| scope.node)
    }

    /// Parses a block with names of its own. Also gives the sums over its rounds.
    pub fn scoped(
        &mut self,
        at: Position,
        count: Option<NodeId>,
        body: impl FnOnce(&mut Self) -> Result<Vec<Statement>, ShapeError>,
    ) -> Result<(Block, Vec<Sum>), ShapeError> {
        if self.scopes.len() == MAX_DEPTH {
            return Err(at.error(format!("blocks nest at most {MAX_DEPTH} deep")));
        }
        let role = if count.is_some() { Role::Repeat } else { Role::Other };
        let node = self.add_node(at, role, &[], count.as_slice())?;
        let outer_bindings = self.bindings.len();
        self.scopes.push(Scope { node, count, sums: Vec::new() });
        let body = body(self)?;
        let sums = self.scopes.pop().map(|scope| scope.sums).unwrap_or_default();
        for binding in &mut self.bindings[outer_bindings..] {
            binding.in_scope = false;
        }
        Ok((Block { node, end: self.nodes.len(), body }, sums))
    }

    pub fn lookahead(&self, expr: Expr) -> Lookahead {
        Lookahead { nodes: self.with_dependencies(&expr.named()), expr }
    }

    /// Has the numbers of block `owner` drawn so that `condition` stays possible.
    pub fn guard(&mut self, owner: NodeId, condition: Expr) {
        let guard = self.lookahead(condition);
        for &node in &guard.nodes {
            let node = &mut self.nodes[node];
            if node.owner == owner && matches!(node.role, Role::Drawn | Role::Integers) {
                node.guards.push(guard.clone());
            }
        }
    }

    pub fn bind(&mut self, name: &str, value: Option<ExprKind>, list: Option<NodeId>) {
        self.bindings.push(Binding {
            name: name.to_owned(),
            value,
            list,
            owner: self.owner(),
            in_scope: true,
        });
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().rev().find(|known| known.in_scope && known.name == name)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.binding(name).is_some()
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

    pub fn resolve(&self, name: &str, at: Position) -> Result<ExprKind, ShapeError> {
        let visible = || self.bindings.iter().rev().filter(|known| known.in_scope);
        let message = match self.binding(name) {
            Some(Binding { value: Some(value), .. }) => return Ok(value.clone()),
            Some(_) => format!("`{name}` is not a single integer, so it cannot be computed with"),
            None if self.bindings.iter().any(|known| known.name == name) => {
                format!("`{name}` was named inside a repeat or another block, and is not known after it")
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
