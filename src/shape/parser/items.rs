//! Parses items and their arguments.

use super::super::edges::GraphKind;
use super::super::error::{Position, ShapeError};
use super::super::expr::{Expr, ExprKind, Range};
use super::super::lexer::Token;
use super::super::node::Role;
use super::super::real::Real;
use super::super::syntax::{Alphabet, Graph, Grid, Item, ItemKind, Number, Repeat, Rule, Statement};
use super::alphabet::expand_alphabet;
use super::expressions::Domain;
use super::names::{ITEMS, ItemFunction};
use super::state::{MAX_DEPTH, Parser};

impl Parser<'_> {
    pub(super) fn line_of_items(&mut self) -> Result<Statement, ShapeError> {
        let at = self.position();
        let first = self.named_item()?;
        let line = match first {
            Statement::Grid(_) if *self.peek() == Token::Symbol(',') => return Err(needs_own_line(at)),
            Statement::Grid(_) | Statement::Graph(_) => first,
            _ => {
                let mut parts = vec![first];
                parts.extend(self.further_items()?);
                Statement::Line(at, parts)
            }
        };
        self.end_line("`,` or the end of the line")?;
        Ok(line)
    }

    /// Any number of items, each after a comma.
    fn further_items(&mut self) -> Result<Vec<Statement>, ShapeError> {
        let mut items = Vec::new();
        while self.accept(Token::Symbol(',')) {
            let at = self.position();
            match self.named_item()? {
                Statement::Grid(_) | Statement::Graph(_) => return Err(needs_own_line(at)),
                item => items.push(item),
            }
        }
        Ok(items)
    }

    fn inner_items(&mut self) -> Result<Vec<Statement>, ShapeError> {
        if *self.peek() != Token::Symbol(',') {
            return Err(self.expected("`,`"));
        }
        self.further_items()
    }

    fn named_item(&mut self) -> Result<Statement, ShapeError> {
        let Some(name) = self.name_before('=') else {
            return self.item();
        };
        self.token += 2;
        let statement = self.item()?;
        let Statement::Item(item) = &statement else {
            self.bind(name, None, None);
            return Ok(statement);
        };
        self.nodes[item.node].name = Some(name.to_owned());
        match &item.kind {
            ItemKind::Integer(number) => {
                self.refuse_counting(name, number)?;
                self.bind(name, Some(ExprKind::Name(item.node)), None);
            }
            ItemKind::Integers { range, .. } => {
                self.nodes[item.node].range = Some(range.clone());
                self.bind(name, None, Some(item.node));
            }
            _ => self.bind(name, None, None),
        }
        let mut parts = self.narrow(name, item.at)?;
        if parts.is_empty() {
            return Ok(statement);
        }
        // A join at the item's own level groups it with its conditions, and changes no separator.
        let level = item.level();
        parts.insert(0, statement);
        Ok(Statement::Join { level, parts })
    }

    fn item(&mut self) -> Result<Statement, ShapeError> {
        let at = self.position();
        let called = self.name_before('(');
        let Some(&(name, arguments, function)) = ITEMS.iter().find(|item| Some(item.0) == called) else {
            let kind = match self.peek() {
                Token::Text(_) => ItemKind::Choice(vec![self.text()?]),
                _ => ItemKind::Integer(self.number()?),
            };
            return self.add_item(at, kind);
        };
        self.token += 2;
        let outer_form = self.item_form.replace(format!("{name}({arguments})"));
        let statement = self.call(at, function)?;
        // A graph has closed its own bracket, to go on with its columns.
        if !matches!(statement, Statement::Graph(_)) {
            self.expect(Token::Symbol(')'))?;
        }
        self.item_form = outer_form;
        Ok(statement)
    }

    fn call(&mut self, at: Position, function: ItemFunction) -> Result<Statement, ShapeError> {
        let kind = match function {
            ItemFunction::Grid => return self.grid(at),
            ItemFunction::Tree | ItemFunction::Graph | ItemFunction::Dag => return self.graph(at, function),
            ItemFunction::Join => return self.join(at),
            ItemFunction::Times => {
                let count = self.count()?;
                return self.rounds(at, count, Self::inner_items).map(Statement::Repeat);
            }
            ItemFunction::Real => self.real()?,
            ItemFunction::Integers(rule) => ItemKind::Integers {
                count: self.count_and_comma()?,
                range: self.range(Domain::Integers)?,
                rule,
            },
            ItemFunction::Permutation => self.numbered(Rule::Distinct)?,
            ItemFunction::Parents => self.numbered(Rule::Parents)?,
            ItemFunction::Word => {
                ItemKind::Word { count: self.count_and_comma()?, alphabet: self.alphabet()? }
            }
            ItemFunction::Brackets => ItemKind::Word {
                count: self.count()?,
                alphabet: Alphabet::new(vec!['(', ')'], Rule::Balanced),
            },
            ItemFunction::Choice => self.choice()?,
        };
        self.add_item(at, kind)
    }

    fn add_item(&mut self, at: Position, kind: ItemKind) -> Result<Statement, ShapeError> {
        let node = match &kind {
            ItemKind::Integer(number) => number.node,
            ItemKind::Real(Real { range, digits }) => {
                self.add_node(at, Role::Other, &[&range.low, &range.high, digits], &[])?
            }
            ItemKind::Integers { count, range, .. } if range.high.named() == [count.node] => {
                self.add_node(at, Role::List, &[], &[count.node])?
            }
            ItemKind::Integers { count, range, .. } => {
                self.add_node(at, Role::Integers, &[&range.low, &range.high], &[count.node])?
            }
            ItemKind::Word { count, .. } => self.add_node(at, Role::List, &[], &[count.node])?,
            ItemKind::Choice(_) => self.add_node(at, Role::Other, &[], &[])?,
        };
        Ok(Statement::Item(Item { node, at, separators: self.separators.clone(), kind }))
    }

    pub(super) fn rounds(
        &mut self,
        at: Position,
        count: Number,
        body: impl FnOnce(&mut Self) -> Result<Vec<Statement>, ShapeError>,
    ) -> Result<Repeat, ShapeError> {
        let (block, sums) = self.scoped(at, Some(count.node), body)?;
        Ok(Repeat { at, count, counter: None, is_distinct: false, sums, block })
    }

    fn text(&mut self) -> Result<String, ShapeError> {
        let Token::Text(text) = self.peek() else {
            return Err(self.expected("a string in quotes"));
        };
        self.token += 1;
        Ok(text.clone())
    }

    fn letters(&mut self) -> Result<Vec<char>, ShapeError> {
        let at = self.position();
        expand_alphabet(&self.text()?).map_err(|message| at.error(message))
    }

    fn alphabet(&mut self) -> Result<Alphabet, ShapeError> {
        let at = self.position();
        let mut letters = self.letters()?;
        if !self.accept(Token::Symbol(',')) {
            return Ok(Alphabet::new(letters, Rule::Any));
        }
        if !(self.accept_word("once") && self.accept(Token::Symbol('='))) {
            return Err(self.expected("once = \"letters\""));
        }
        let once = Alphabet::new(self.letters()?, Rule::Any);
        letters.retain(|letter| once.index(*letter).is_none());
        if letters.is_empty() {
            return Err(at.error("the alphabet needs a letter besides those of `once`"));
        }
        letters.extend(&once.letters);
        Ok(Alphabet::new(letters, Rule::Once(once.letters.len())))
    }

    fn real(&mut self) -> Result<ItemKind, ShapeError> {
        let range = self.range(Domain::Decimals)?;
        self.expect(Token::Symbol(','))?;
        let digits = self.expression(Domain::Integers)?;
        Ok(ItemKind::Real(Real { range, digits }))
    }

    /// A list of values from 1 to its own count.
    fn numbered(&mut self, rule: Rule) -> Result<ItemKind, ShapeError> {
        let count = self.count()?;
        let range = Range { low: Expr::literal(count.at, 1), high: Expr::name(count.at, count.node) };
        Ok(ItemKind::Integers { count, range, rule })
    }

    fn choice(&mut self) -> Result<ItemKind, ShapeError> {
        let mut words = vec![self.text()?];
        while self.accept(Token::Symbol(',')) {
            words.push(self.text()?);
        }
        Ok(ItemKind::Choice(words))
    }

    fn join(&mut self, at: Position) -> Result<Statement, ShapeError> {
        let level = self.separators.len() - 1;
        if level > MAX_DEPTH {
            return Err(at.error(format!("joins nest at most {MAX_DEPTH} deep")));
        }
        let separator = self.text()?;
        self.separators.push(separator);
        let parts = self.inner_items()?;
        self.separators.pop();
        Ok(Statement::Join { level, parts })
    }

    fn grid(&mut self, at: Position) -> Result<Statement, ShapeError> {
        let height = self.count_and_comma()?;
        let width = self.count_and_comma()?;
        let alphabet = self.alphabet()?;
        let node = self.add_node(at, Role::List, &[], &[height.node, width.node])?;
        Ok(Statement::Grid(Grid { node, at, height, width, alphabet }))
    }

    fn graph(&mut self, at: Position, function: ItemFunction) -> Result<Statement, ShapeError> {
        let vertices = self.count()?;
        let count = if matches!(function, ItemFunction::Tree) {
            let edges = self.computed(at, vertices.value().plus(-1))?;
            self.make_count(edges)
        } else {
            self.expect(Token::Symbol(','))?;
            self.count()?
        };
        let kind = match function {
            ItemFunction::Graph => self.graph_kind()?,
            ItemFunction::Dag => GraphKind { acyclic: true, disconnected: true, ..GraphKind::default() },
            _ => GraphKind::default(),
        };
        self.expect(Token::Symbol(')'))?;
        self.item_form = None;
        let node = self.add_node(at, Role::List, &[], &[vertices.node, count.node])?;
        let ends = Range { low: Expr::literal(at, 1), high: vertices.value() };
        let edges = self.rounds(at, count, Self::further_items)?;
        Ok(Statement::Graph(Box::new(Graph { node, vertices, ends, kind, edges })))
    }

    fn graph_kind(&mut self) -> Result<GraphKind, ShapeError> {
        let mut kind = GraphKind::default();
        while self.accept(Token::Symbol(',')) {
            let at = self.position();
            match self.text()?.as_str() {
                "directed" => kind.directed = true,
                "disconnected" => kind.disconnected = true,
                "loops" => kind.loops = true,
                "multi" => kind.multi = true,
                _ => return Err(at.error(r#"a graph may be "directed", "disconnected", "loops" or "multi""#)),
            }
        }
        Ok(kind)
    }
}

fn needs_own_line(at: Position) -> ShapeError {
    at.error("this item yields whole lines, so it needs a line of its own")
}
