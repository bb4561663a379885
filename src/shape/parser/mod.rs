//! Turns lines of tokens into a `Program`: blocks, names and what depends on what.

mod expressions;
mod items;

use super::ShapeError;
use super::expr::Expr;
use super::lexer::{self, Line, Token};
use super::syntax::{Item, ItemKind, Position, Program, Repeat, Site, SiteId, Statement};

/// Bounds recursion, here and in everything that walks a program.
const MAX_REPEAT_DEPTH: usize = 16;
/// Bounds the dependency lists, which can grow with its square.
const MAX_SITES: usize = 2000;

pub fn parse(text: &str) -> Result<Program, ShapeError> {
    let lines = lexer::lex(text)?;
    let Some(first) = lines.first() else {
        let start = Position { line: 1, column: 1 };
        return Err(start.error("the shape is empty: describe a line of input, as in n = 1..100"));
    };
    let mut parser = Parser {
        lines: &lines,
        line: 0,
        token: 0,
        sites: Vec::new(),
        bindings: Vec::new(),
        repeat_lines: Vec::new(),
    };
    let body = parser.block(&first.indent)?;
    if parser.line < lines.len() {
        return Err(parser.misaligned());
    }
    let sites = parser.sites;
    Ok(Program { body, sites })
}

struct Binding {
    name: String,
    site: SiteId,
    is_integer: bool,
    /// False once its repeat has ended.
    in_scope: bool,
}

struct Parser<'a> {
    lines: &'a [Line],
    line: usize,
    token: usize,
    sites: Vec<Site>,
    bindings: Vec<Binding>,
    repeat_lines: Vec<usize>,
}

impl<'a> Parser<'a> {
    /// Reading past the line's end keeps giving `Token::End`.
    fn look(&self, ahead: usize) -> &'a (Token, Position) {
        let tokens = &self.lines[self.line].tokens;
        &tokens[(self.token + ahead).min(tokens.len() - 1)]
    }

    fn peek(&self) -> &'a Token {
        &self.look(0).0
    }

    fn position(&self) -> Position {
        self.look(0).1
    }

    /// The name here, if `symbol` comes right after it.
    fn name_before(&self, symbol: char) -> Option<&'a str> {
        match self.peek() {
            Token::Name(name) if self.look(1).0 == Token::Symbol(symbol) => Some(name),
            _ => None,
        }
    }

    fn accept(&mut self, token: Token) -> bool {
        let found = *self.peek() == token;
        self.token += usize::from(found);
        found
    }

    fn expect(&mut self, token: Token) -> Result<(), ShapeError> {
        if self.accept(token.clone()) {
            return Ok(());
        }
        Err(self.expected(&token.to_string()))
    }

    fn expected(&self, what: &str) -> ShapeError {
        let message = format!("expected {what}, found {}", self.peek());
        self.position().error(message)
    }

    fn end_line(&mut self, expected: &str) -> Result<(), ShapeError> {
        if *self.peek() != Token::End {
            return Err(self.expected(expected));
        }
        self.line += 1;
        self.token = 0;
        Ok(())
    }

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
        let site = self.add_site(at, &[], &[count.site])?;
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
        Ok(Repeat { site, at, count, body })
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
            site: item.site,
            is_integer: matches!(item.kind, ItemKind::Integer(_)),
            in_scope: true,
        });
        Ok(item)
    }

    fn add_site(&mut self, at: Position, bounds: &[&Expr], counts: &[SiteId]) -> Result<SiteId, ShapeError> {
        if self.sites.len() == MAX_SITES {
            let message = format!("a shape holds at most {MAX_SITES} items and counts");
            return Err(at.error(message));
        }
        let mut named = Vec::new();
        for bound in bounds {
            bound.names(&mut |site| named.push(site));
        }
        self.sites.push(Site {
            repeat_line: self.repeat_lines.last().copied(),
            depends_on: self.with_dependencies(&[&named, counts].concat()),
            bounded_by: self.with_dependencies(&named),
            sets_size: false,
            is_list: !counts.is_empty(),
        });
        Ok(self.sites.len() - 1)
    }

    fn with_dependencies(&self, sites: &[SiteId]) -> Vec<SiteId> {
        let mut all = sites.to_vec();
        for &site in sites {
            all.extend(&self.sites[site].depends_on);
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    fn resolve(&self, name: &str, at: Position) -> Result<SiteId, ShapeError> {
        let visible = || self.bindings.iter().rev().filter(|known| known.in_scope);
        let message = match visible().find(|known| known.name == name) {
            Some(known) if known.is_integer => return Ok(known.site),
            Some(_) => format!("`{name}` is not a single integer, so it cannot be computed with"),
            None if self.bindings.iter().any(|known| known.name == name) => {
                format!("`{name}` was named inside a repeat and is not known after it")
            }
            None if items::function_names().any(|known| known == name) => {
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

/// The candidate that `word` is most likely a slip for.
fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = word.chars().count().div_ceil(3);
    candidates
        .map(|candidate| {
            let lowered = candidate.to_lowercase();
            let distance = strsim::osa_distance(&word, &lowered);
            let is_spelled_out = lowered.len() > 2 && word.starts_with(&lowered);
            (if is_spelled_out { distance.min(allowed) } else { distance }, candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
