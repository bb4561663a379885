//! Writes a shape as the steps that the modules in `python` define.

use super::formulas::{Arithmetic, Formulas, letters, quoted};
use super::lets::{Check, Lets, Test};
use crate::shape::ShapeError;
use crate::shape::bounds::{Bounds, End};
use crate::shape::expr::{Operation, Predicate, ResolvedExpr, ResolvedRange};
use crate::shape::resolved::{
    Block, Construct, Graph, Grid, IntegerList, LINE_LEVEL, ListRule, NodeId, Number, Repeat, Require,
    RequireKind, ResolvedItem, ResolvedShape, Yield,
};
use crate::shape::tree::{ColumnOrder, Position};

type Written<T = ()> = Result<T, ShapeError>;

pub fn of(shape: &ResolvedShape, text: &str) -> Written<String> {
    let mut widest = vec![Bounds::ALL; shape.nodes.len()];
    for (id, node) in shape.nodes.iter().enumerate() {
        widest[id] = node.range.as_ref().and_then(|range| range.bounds(&widest)).unwrap_or(Bounds::ALL);
    }
    let formulas = Formulas { nodes: &shape.nodes, each: None };
    let lets = Lets::new(formulas);
    let mut writer =
        BlockWriter { text, widest: &widest, formulas, lets, steps: Vec::new(), waiting: Vec::new() };
    writer.constructs(&shape.root.body)?;
    writer.finish("Shape")
}

/// A call with each argument on a line of its own. A text holds no line end, as it is [`quoted`].
fn tall_call(function: &str, arguments: &[String]) -> String {
    let lines = arguments.iter().map(|argument| format!("    {},\n", argument.replace('\n', "\n    ")));
    format!("{function}(\n{})", lines.collect::<String>())
}

fn constant(number: &Number) -> Option<i64> {
    let value = &number.range.low;
    (!number.is_drawn && value.named().is_empty()).then(|| value.integer(&[]).ok())?
}

struct BlockWriter<'a> {
    text: &'a str,
    /// For each node, the values that it can have in any input.
    widest: &'a [Bounds],
    formulas: Formulas<'a>,
    lets: Lets<'a>,
    steps: Vec<String>,
    /// The checks that are not yet among the steps.
    waiting: Vec<Check>,
}

// Blocks and checks.
impl BlockWriter<'_> {
    /// What an inner block finds out about a `let` is not known after it, as it may not be reached.
    fn inner(&self, write: impl FnOnce(&mut Self) -> Written) -> Written<String> {
        let mut inner =
            BlockWriter { lets: self.lets.clone(), steps: Vec::new(), waiting: Vec::new(), ..*self };
        write(&mut inner)?;
        inner.finish("Block")
    }

    fn block(&self, block: &Block) -> Written<String> {
        self.inner(|inner| inner.constructs(&block.body))
    }

    fn finish(mut self, function: &str) -> Written<String> {
        while !self.waiting.is_empty() {
            self.make_check(0)?;
            self.make_ready_checks()?;
        }
        Ok(tall_call(function, &self.steps))
    }

    fn make_check(&mut self, index: usize) -> Written {
        self.steps.extend(self.lets.steps(self.waiting.remove(index))?);
        Ok(())
    }

    fn make_ready_checks(&mut self) -> Written {
        while let Some(index) = self.waiting.iter().position(|check| self.lets.is_ready(check)) {
            self.make_check(index)?;
        }
        Ok(())
    }

    /// Adds a step, and after it the checks that it makes possible.
    fn step(&mut self, step: String) -> Written {
        self.steps.push(step);
        self.make_ready_checks()
    }

    fn reason(&self, at: Position) -> String {
        format!("this breaks `{}`", self.text.lines().nth(at.line - 1).unwrap_or_default().trim())
    }

    fn check(&mut self, at: Position, test: Test) {
        self.waiting.push(Check { at, reason: self.reason(at), test });
    }

    fn condition(&mut self, at: Position, condition: &ResolvedExpr, reason: &str) {
        match &condition.kind {
            Operation::Truth(Predicate::And, left, right) => {
                self.condition(at, left, reason);
                self.condition(at, right, reason);
            }
            _ => self.waiting.push(Check {
                at,
                reason: reason.to_owned(),
                test: Test::Holds(condition.clone()),
            }),
        }
    }

    fn require(&mut self, Require { at, condition, kind, each, .. }: &Require) {
        let reason = match kind {
            RequireKind::Written => self.reason(*at),
            RequireKind::Narrowing => "this breaks the `where`".to_owned(),
        };
        match each {
            Some(list) => {
                self.waiting.push(Check {
                    at: *at,
                    reason,
                    test: Test::HoldsOfEach(condition.clone(), *list),
                });
            }
            None => self.condition(*at, condition, &reason),
        }
    }

    /// Makes sure that the cells which `exprs` name hold single values from here on.
    fn need(&mut self, at: Position, exprs: &[&ResolvedExpr]) -> Written {
        self.steps.extend(self.lets.tried(at, exprs.iter().flat_map(|expr| expr.named()).collect())?);
        Ok(())
    }
}

// Ranges. Where one names an open `let`, its widest values stand in for it until a check is made.
impl BlockWriter<'_> {
    fn is_open(&self, range: &ResolvedRange) -> bool {
        self.lets.is_open(&range.low) || self.lets.is_open(&range.high)
    }

    fn end(&self, expr: &ResolvedExpr, end: End) -> Written<String> {
        if self.lets.is_open(expr) {
            return Ok(expr.bounds(self.widest).unwrap_or(Bounds::ALL).end(end).to_string());
        }
        self.formulas.integer(expr)
    }

    fn range(&self, range: &ResolvedRange) -> Written<String> {
        Ok(format!("lambda c: ({}, {})", self.end(&range.low, End::Low)?, self.end(&range.high, End::High)?))
    }

    /// The conditions that put the value of `node` within those ends of `range` that are open.
    fn within(&self, at: Position, node: NodeId, range: &ResolvedRange) -> Vec<ResolvedExpr> {
        let value = ResolvedExpr::name(at, node);
        let ends = [range.low.clone().at_most(value.clone()), value.at_most(range.high.clone())];
        let is_open = [&range.low, &range.high].map(|end| self.lets.is_open(end));
        ends.into_iter().zip(is_open).filter_map(|(end, is_open)| is_open.then_some(end)).collect()
    }

    /// If the range of `number` is open, asks for its check and gives the argument that names its cell.
    fn checked_later(&mut self, number: &Number, parameter: &str) -> Option<String> {
        let Number { node, at, ref range, is_drawn } = *number;
        if !self.is_open(range) {
            return None;
        }
        let equality = || vec![ResolvedExpr::name(at, node).test(Predicate::Equal, range.low.clone())];
        for condition in if is_drawn { self.within(at, node, range) } else { equality() } {
            self.check(at, Test::Holds(condition));
        }
        Some(self.cell(parameter, node))
    }

    fn cell(&self, parameter: &str, node: NodeId) -> String {
        format!("{parameter}={}", self.formulas.key(node))
    }

    fn open(&mut self, number: &Number) -> Written {
        let (key, range) = (self.formulas.key(number.node), self.range(&number.range)?);
        self.checked_later(number, "name");
        self.lets.open(number.node, self.widest[number.node].span().saturating_add(1));
        self.step(format!("Let({key}, {range}, {})", quoted(&self.reason(number.at))))
    }
}

// Constructs.
impl BlockWriter<'_> {
    fn constructs(&mut self, constructs: &[Construct]) -> Written {
        constructs.iter().try_for_each(|construct| self.construct(construct))
    }

    fn construct(&mut self, construct: &Construct) -> Written {
        match construct {
            Construct::Line(_, parts) => {
                self.constructs(parts)?;
                self.step("EndOfLine()".to_owned())?;
            }
            Construct::Join { level, parts } => {
                self.constructs(parts)?;
                self.step(format!("EndOfJoin({level})"))?;
            }
            Construct::Item(item) => self.item(item)?,
            Construct::Grid(grid) => self.grid(grid)?,
            Construct::Graph(graph) => self.graph(graph)?,
            Construct::Repeat(repeat) => {
                if let Some(counter) = &repeat.counter {
                    self.need(repeat.at, &[&counter.range.low])?;
                }
                let step = self.repeat(repeat, self.block(&repeat.block)?)?;
                self.step(step)?;
            }
            Construct::Either(either) => {
                let blocks: Written<Vec<_>> = either.branches.iter().map(|block| self.block(block)).collect();
                self.step(tall_call("Either", &blocks?))?;
            }
            Construct::Let(number) => self.open(number)?,
            Construct::Require(require) => self.require(require),
            Construct::Sum(sum) => self.over_rounds("Sum", sum.at, &[&sum.term.expr, &sum.limit])?,
            Construct::Order(check) => {
                let function = if check.kind == ColumnOrder::Sorted { "Sorted" } else { "Distinct" };
                self.over_rounds(function, check.at, &[&check.value])?;
            }
        }
        self.make_ready_checks()
    }

    fn over_rounds(&mut self, function: &str, at: Position, exprs: &[&ResolvedExpr]) -> Written {
        let formulas = exprs.iter().map(|expr| Ok(format!("lambda c: {}, ", self.formulas.integer(expr)?)));
        let step =
            format!("{function}({}{})", formulas.collect::<Written<String>>()?, quoted(&self.reason(at)));
        self.check(at, Test::Step(step, exprs.iter().flat_map(|expr| expr.named()).collect()));
        Ok(())
    }

    fn item(&mut self, item: &ResolvedItem) -> Written {
        let is_named = self.formulas.nodes[item.node].name.is_some();
        let (function, mut arguments) = match &item.kind {
            // As a word, an end marker or a kind of query is told by a look ahead, without a fork.
            Yield::Integer(number) if !is_named && constant(number).is_some() => {
                ("Choice", constant(number).iter().map(|value| quoted(&value.to_string())).collect())
            }
            Yield::Integer(number) => {
                let name =
                    self.checked_later(number, "name").or(is_named.then(|| self.cell("name", item.node)));
                ("Integer", [self.range(&number.range)?].into_iter().chain(name).collect())
            }
            Yield::Real(real) => {
                let ResolvedRange { low, high } = &real.range;
                self.need(item.at, &[low, high, &real.digits])?;
                let [low, high] =
                    [low, high].map(|end| self.formulas.in_arithmetic(end, Arithmetic::Fractions));
                let digits = self.formulas.integer(&real.digits)?;
                ("Real", vec![format!("lambda c: ({}, {})", low?, high?), format!("lambda c: {digits}")])
            }
            Yield::Integers(list) => ("Integers", self.list(item, list)?),
            Yield::Word { count, alphabet } => {
                let mut arguments = vec![self.range(&count.range)?, letters(alphabet)];
                arguments.extend(self.checked_later(count, "counted"));
                ("Word", arguments)
            }
            Yield::Choice(words) => ("Choice", words.iter().map(|word| quoted(word)).collect()),
        };
        if item.level() > LINE_LEVEL {
            let joins: Vec<_> = item.separators[LINE_LEVEL + 1..].iter().map(|text| quoted(text)).collect();
            arguments.push(format!("joins=[{}]", joins.join(", ")));
        }
        self.step(format!("{function}({})", arguments.join(", ")))
    }

    fn list(&mut self, item: &ResolvedItem, list: &IntegerList) -> Written<Vec<String>> {
        let IntegerList { count, range, rule, aggregates } = list;
        // The values of a `perm` or `parents` go up to its own count, which is known only after them.
        let is_numbered = range.high.named().contains(&count.node);
        let high = if is_numbered { &count.range.high } else { &range.high };
        let values = ResolvedRange { low: range.low.clone(), high: high.clone() };
        let mut arguments = vec![self.range(&count.range)?, self.range(&values)?];
        let rules = [
            ("sorted", rule.is_sorted()),
            ("distinct", rule.is_distinct()),
            ("parents", *rule == ListRule::Parents),
            ("perm", is_numbered && *rule != ListRule::Parents),
        ];
        arguments.extend(rules.iter().filter(|(_, applies)| *applies).map(|(rule, _)| quoted(rule)));
        arguments.extend(self.checked_later(count, "counted"));
        if aggregates.is_some() || self.is_open(range) {
            arguments.push(self.cell("name", item.node));
        }
        for condition in self.within(item.at, item.node, range) {
            self.check(item.at, Test::Bounds(condition, item.node));
        }
        Ok(arguments)
    }

    fn grid(&mut self, Grid { at, height, width, alphabet, .. }: &Grid) -> Written {
        if self.widest[height.node].low <= 0 {
            // A grid without rows shows no width.
            self.need(*at, &[&width.range.low, &width.range.high])?;
        }
        let mut arguments = vec![self.range(&height.range)?, self.range(&width.range)?, letters(alphabet)];
        arguments.extend(self.checked_later(height, "rows"));
        arguments.extend(self.checked_later(width, "columns"));
        self.step(format!("Grid({})", arguments.join(", ")))
    }

    fn repeat(&mut self, repeat: &Repeat, body: String) -> Written<String> {
        let mut arguments = vec![self.range(&repeat.count.range)?, body];
        if let Some(counter) = &repeat.counter {
            let (key, first) = (self.formulas.key(counter.node), self.formulas.integer(&counter.range.low)?);
            arguments.push(format!("counter=({key}, lambda c: {first})"));
        }
        arguments.extend(repeat.is_distinct.then(|| "distinct=True".to_owned()));
        arguments.extend(self.checked_later(&repeat.count, "counted"));
        Ok(tall_call("Repeat", &arguments))
    }

    fn graph(&mut self, Graph { node, vertices, ends, kind, edges }: &Graph) -> Written {
        if vertices.is_drawn {
            self.open(vertices)?;
        }
        let body = self.inner(|inner| {
            let end = format!("Integer({})", inner.range(ends)?);
            inner.steps.extend([end.clone(), end]);
            inner.constructs(&edges.block.body)?;
            inner.step("EndOfLine()".to_owned())
        })?;
        let mut arguments = vec![self.formulas.key(*node), self.repeat(edges, body)?];
        let options = [
            ("directed", kind.allows.directed),
            ("disconnected", kind.allows.disconnected),
            ("loops", kind.allows.loops),
            ("multi", kind.allows.multi),
            ("zero-based", kind.allows.zero_based),
            ("acyclic", kind.acyclic),
        ];
        arguments.extend(options.iter().filter(|(_, applies)| *applies).map(|(option, _)| quoted(option)));
        // The step looks only at the vertices up to the highest that has an edge.
        let (highest, all) = (ResolvedExpr::name(edges.at, *node), vertices.value());
        if kind.allows.disconnected {
            self.check(edges.at, Test::Holds(highest.at_most(all)));
        } else {
            self.condition(edges.at, &highest.test(Predicate::Equal, all), "the graph is not connected");
        }
        self.step(tall_call("Graph", &arguments))
    }
}
