//! Takes each step of a program: rounds, branches, edges and conditions.

use super::super::bounds::Bounds;
use super::super::choices::round_fingerprint;
use super::super::edges::{Components, topological_order};
use super::super::limits::MAX_INPUT_BYTES;
use super::super::syntax::{Either, Graph, Item, ItemKind, LINE_LEVEL, Origin, Repeat, Require, Sum};
use super::misfit::{Departure, Expected};
use super::program::Step;
use super::state::{Mode, Reader, Rejected};
use super::words::Follows;

impl Reader<'_> {
    pub fn take(&mut self, step: &Step) -> Result<(), Rejected> {
        match step {
            Step::Item(item) => self.item(item, Follows::Anything)?,
            Step::LastItem(item) => self.item(item, Follows::EndOfLine)?,
            Step::LeaveJoin(level) => self.place.level = self.place.level.min(*level),
            Step::EndLine => self.end_line()?,
            Step::Grid(grid) => self.grid(grid)?,
            Step::BeginRepeat(repeat) => {
                self.set(repeat.count.node, Bounds::only(0));
                repeat.sums.iter().for_each(|sum| self.set(sum.node, Bounds::only(0)));
            }
            Step::NextRound { repeat, exit } => self.next_round(repeat, *exit)?,
            Step::EndRound { repeat, next } => {
                self.end_round(repeat)?;
                self.place.step = *next;
            }
            Step::Edge(graph) => self.edge(graph)?,
            Step::EndGraph(graph) => self.end_graph(graph)?,
            Step::Either { either, starts } => self.place.step = starts[self.branch(either)?],
            Step::Jump(step) => self.place.step = *step,
            Step::Open(number) => self.open(number)?,
            Step::Settle(number) => {
                self.settle(number)?;
            }
            Step::Require(require) => self.check(require)?,
            Step::Sum(sum) => self.add(sum)?,
            Step::EndInput => self.end_input()?,
        }
        Ok(())
    }

    fn item(&mut self, item: &Item, follows: Follows) -> Result<(), Rejected> {
        match &item.kind {
            ItemKind::Integer(number) => self.integer(item, number),
            ItemKind::Real(real) => self.real(item, real),
            ItemKind::Integers { count, range, rule } => self.integers(item, count, range, *rule),
            ItemKind::Word { count, alphabet } => self.word(item, count, alphabet, follows),
            ItemKind::Choice(words) => self.choice(item, words),
        }
    }

    /// Blames the line that was read last.
    fn pass_on_last_line(&mut self, reason: Departure) -> Result<(), Rejected> {
        let before = &self.text[..self.place.offset.saturating_sub(1)];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        self.pass(start, reason)
    }

    fn branch(&mut self, either: &Either) -> Result<usize, Rejected> {
        let chosen = self.fork(either.branches.len())?;
        self.column(either.node).values.push(chosen as i64);
        for (index, branch) in either.branches.iter().enumerate() {
            self.column(branch.node).end_row((index == chosen).into());
        }
        Ok(chosen)
    }

    /// Where the count is not known, another round is tried before the end.
    fn next_round(&mut self, repeat: &Repeat, exit: usize) -> Result<(), Rejected> {
        let done = self.cells[repeat.count.node].low;
        let allowed = self.allowed(&repeat.count)?;
        let goes_on = if allowed.is_single() && !repeat.count.is_drawn {
            done < allowed.low
        } else if self.mode == Mode::Exact && done < allowed.low {
            true
        } else {
            let is_full = self.mode == Mode::Exact && done >= allowed.high;
            !is_full && !self.is_at_end() && self.fork(2)? == 0
        };
        if !goes_on {
            self.place.step = exit;
            self.column(repeat.block.node).end_row(done as usize);
            if self.is_within(&repeat.count.range, done) {
                self.keep(&repeat.count, done);
                return Ok(());
            }
            return self.pass_on_last_line(Departure::Count { count: done as u64, allowed });
        }
        self.set(repeat.block.node, Bounds::only(self.place.offset as i64));
        if let Some(counter) = &repeat.counter {
            let first = counter.first.bounds(&self.cells).unwrap_or(Bounds::ALL);
            self.set(
                counter.node,
                Bounds { low: first.low.saturating_add(done), high: first.high.saturating_add(done) },
            );
        }
        Ok(())
    }

    fn end_round(&mut self, repeat: &Repeat) -> Result<(), Rejected> {
        let start = self.cells[repeat.block.node].low as usize;
        let done = self.cells[repeat.count.node].low;
        // More rounds that read nothing would never end.
        if start == self.place.offset && done >= self.allowed(&repeat.count)?.low {
            return Err(Rejected);
        }
        self.set(repeat.count.node, Bounds::only(done + 1));
        if repeat.is_distinct {
            let is_new =
                self.is_new(repeat.block.node, round_fingerprint(&self.text[start..self.place.offset]));
            self.require(is_new, start, Departure::RepeatedRound)?;
        }
        Ok(())
    }

    fn check(&mut self, require: &Require) -> Result<(), Rejected> {
        let holds = match require.origin {
            Origin::Narrowing { list: Some(_) } => require.may_hold(&self.cells, &self.columns),
            _ => self.admits(&[&require.condition], |cells| require.condition.may_hold(cells)),
        };
        match require.origin {
            _ if holds => Ok(()),
            Origin::Shape => self.pass_on_last_line(Departure::Require(require.at.line)),
            Origin::Narrowing { .. } => self.pass_on_last_line(Departure::Narrowing),
        }
    }

    fn add(&mut self, sum: &Sum) -> Result<(), Rejected> {
        let term = sum.term.expr.bounds(&self.cells).map_or(0, |term| term.low);
        let total = self.cells[sum.node].low.saturating_add(term);
        self.set(sum.node, Bounds::only(total));
        if self
            .admits(&[&sum.limit], |cells| sum.limit.bounds(cells).is_some_and(|limit| total <= limit.high))
        {
            return Ok(());
        }
        self.pass_on_last_line(Departure::Sum(sum.at.line))
    }

    fn vertex(&mut self, graph: &Graph) -> Result<usize, Rejected> {
        let start = self.after_blanks(self.place.offset);
        let len = self.digits(start).len();
        if len == 0 || !self.is_at_break(start + len) {
            return Err(self.broken(start, Departure::Unexpected(Expected::Integer)));
        }
        let vertex = self.integer_at(start, len, &graph.ends)?;
        self.column(graph.node).values.push(vertex);
        Ok(vertex as usize)
    }

    fn edge(&mut self, graph: &Graph) -> Result<(), Rejected> {
        let start = self.place.offset;
        let edge = [self.vertex(graph)?, self.vertex(graph)?];
        self.place.level = LINE_LEVEL;
        self.require(graph.kind.loops || edge[0] != edge[1], start, Departure::Loop)?;
        let is_allowed = graph.kind.multi || self.is_new(graph.node, graph.kind.key(edge));
        self.require(is_allowed, start, Departure::RepeatedEdge)
    }

    fn end_graph(&mut self, graph: &Graph) -> Result<(), Rejected> {
        let fewest = self.cells[graph.vertices.node];
        self.set(graph.vertices.node, fewest.toward(Bounds { low: 1, high: i64::MAX }));
        let vertices = self.settle(&graph.vertices)?;
        if self.passed.is_some() {
            // Only the structure matters any more, and the ends may not be vertices.
            return Ok(());
        }
        if !(1..=MAX_INPUT_BYTES as i64).contains(&vertices) {
            let allowed = Bounds { low: 1, high: MAX_INPUT_BYTES as i64 };
            return self.pass_on_last_line(Departure::Count { count: vertices.max(0) as u64, allowed });
        }
        let vertices = vertices as usize;
        let column = self.column(graph.node);
        let ends = &column.values[column.ends.last().map_or(0, |end| *end as usize)..];
        let len = ends.len();
        let edges = ends.chunks_exact(2).map(|ends| [ends[0] as usize - 1, ends[1] as usize - 1]);
        let has_cycle = graph.kind.acyclic && topological_order(edges.clone(), vertices).len() < vertices;
        let is_apart = !graph.kind.disconnected && {
            let mut components = Components::new(vertices);
            edges.filter(|[a, b]| components.merge_into(*a, *b)).count() + 1 < vertices
        };
        column.end_row(len);
        column.heights.push(vertices as u32);
        self.work += len;
        match (has_cycle, is_apart) {
            (true, _) => self.pass_on_last_line(Departure::Cycle),
            (_, true) => self.pass_on_last_line(Departure::Disconnected),
            _ => Ok(()),
        }
    }
}
