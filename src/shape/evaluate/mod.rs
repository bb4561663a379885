//! Makes one input from a shape: asks a chooser for each choice, records it and writes the text.
//!
//! A number's guards are the later conditions that it must leave possible. An item that still has no
//! possible value is a dead end, and the innermost block that drew a number it depends on tries again.
//! What the retries throw away is counted, never timed, so an input is the same on every machine.

mod distinct;
mod guards;
mod items;
mod lists;
mod orders;
mod sums;

use std::ops::Range;

use super::bounds::Bounds;
use super::choices::{ChoiceColumn, Choices, Chooser, Sample};
use super::expr::ResolvedExpr;
use super::limits::MAX_INPUT_BYTES;
use super::resolved::{
    Block, Construct, Either, Graph, LINE_LEVEL, NodeId, Repeat, Require, RequireKind, ResolvedItem,
    ResolvedShape, ShapeNode,
};
use super::tree::Position;
use super::{ShapeError, limits};
use distinct::{DistinctRounds, Odometer};
use orders::{OrderState, PLAN_HALVINGS};
use sums::SumBudget;

const UNMET_NARROWING: &str = "no values were found here that meet `where`";
/// A block is tried this often before its dead end is passed to the block around it.
const MAX_ATTEMPTS: u64 = 256;
/// What a block may throw away, with the blocks inside it, before it gives up. The unit of waste and
/// effort is about the time that one byte of a list of integers takes, a few nanoseconds.
const MAX_WASTE_OF_BLOCK: u64 = 64 << 20;
/// Bounds the retries of a whole input, in which every round may need a few.
const MAX_WASTE: u64 = 16 * MAX_WASTE_OF_BLOCK;
const EFFORT_PER_ATTEMPT: u64 = 64;
const EFFORT_PER_STATEMENT: u64 = 24;
/// Bounds the time and memory that go into items and repeats, whatever they yield.
const MAX_STEPS: u64 = 2 * MAX_INPUT_BYTES;
/// What yielding nothing costs, so that a repeat that prints nothing is stopped early.
const IDLE_STEPS: u64 = 32;

pub fn evaluate(shape: &ResolvedShape, chooser: &mut dyn Chooser) -> Result<Sample, ShapeError> {
    let (sample, outcome) = evaluate_partly(shape, chooser);
    outcome.map(|()| sample)
}

/// Like `evaluate`, but also gives what was made up to an error.
pub fn evaluate_partly(shape: &ResolvedShape, chooser: &mut dyn Chooser) -> (Sample, Result<(), ShapeError>) {
    let mut evaluator = Evaluator::new(shape, chooser);
    let outcome = evaluator.block(&shape.root);
    let Evaluator { text, columns, .. } = evaluator;
    (Sample::new(&shape.nodes, text, Choices { columns }), outcome.map_err(|failure| failure.error))
}

type Evaluated<T = ()> = Result<T, EvaluationError>;

struct EvaluationError {
    error: ShapeError,
    /// The node that had no possible value, if other draws before it might give it one.
    dead_end: Option<NodeId>,
}

impl From<ShapeError> for EvaluationError {
    fn from(error: ShapeError) -> EvaluationError {
        EvaluationError { error, dead_end: None }
    }
}

fn failed_at(node: NodeId, error: ShapeError) -> EvaluationError {
    EvaluationError { dead_end: error.is_dead_end.then_some(node), error }
}

fn dead_end(node: NodeId, at: Position, message: impl Into<String>) -> EvaluationError {
    failed_at(node, at.dead_end(message))
}

fn is_dead_end(outcome: &Evaluated) -> bool {
    outcome.as_ref().is_err_and(|failure| failure.dead_end.is_some())
}

struct Evaluator<'a> {
    nodes: &'a [ShapeNode],
    chooser: &'a mut dyn Chooser,
    text: Vec<u8>,
    /// Which of its separators goes before the next item.
    level: usize,
    columns: Vec<ChoiceColumn>,
    /// The latest value of each number.
    cells: Vec<Bounds>,
    /// For each block, the rounds finished so far, which is the number of rows in its body.
    rows: Vec<usize>,
    budgets: Vec<SumBudget>,
    orders: Vec<OrderState>,
    /// Takes the place of the chooser while the rounds of a distinct repeat are counted through.
    odometer: Option<Odometer>,
    /// The numbers for which, when last drawn, every value was sure to lead to a dead end.
    is_stuck: Vec<bool>,
    steps: u64,
    /// What the input so far has cost besides its bytes.
    effort: u64,
    /// The bytes and effort that were thrown away.
    waste: u64,
}

/// A place in the text to go back to.
#[derive(Clone, Copy)]
struct RetryPoint {
    len: usize,
    level: usize,
    effort: u64,
    waste: u64,
}

impl<'a> Evaluator<'a> {
    fn new(shape: &'a ResolvedShape, chooser: &'a mut dyn Chooser) -> Self {
        let len = shape.nodes.len();
        Evaluator {
            nodes: &shape.nodes,
            chooser,
            text: Vec::new(),
            level: 0,
            columns: vec![ChoiceColumn::default(); len],
            cells: vec![Bounds::only(0); len],
            rows: vec![0; len],
            budgets: vec![SumBudget::default(); len],
            orders: vec![OrderState::default(); len],
            odometer: None,
            is_stuck: vec![false; len],
            steps: 0,
            effort: 0,
            waste: 0,
        }
    }

    /// Makes one round of a block, again if its own draws lead to a dead end. Retrying the whole
    /// input instead would never get through a long repeat.
    fn block(&mut self, block: &Block) -> Evaluated {
        let start = self.retry_point();
        let Err(first) = self.statements(&block.body) else {
            return Ok(());
        };
        let mut latest = None;
        let mut redraws = Vec::new();
        let mut starts = vec![start];
        let mut attempt = 0;
        while self.waste <= MAX_WASTE {
            // Later attempts stray further. Costly ones skip ahead, so as to get as far within the limit.
            attempt = (attempt + 1).max((self.waste - start.waste) * MAX_ATTEMPTS / MAX_WASTE_OF_BLOCK);
            let failure: &EvaluationError = latest.as_ref().unwrap_or(&first);
            let Some(dead_end) = failure.dead_end else {
                break;
            };
            let involved = self.add_redraws(dead_end, block.node, &mut redraws);
            if !involved || attempt >= MAX_ATTEMPTS || !self.chooser.retry(&redraws, attempt as u32) {
                break;
            }
            latest = self.remake(block, &redraws, &mut starts).err();
            if latest.is_none() {
                self.chooser.end_retries(&redraws);
                return Ok(());
            }
        }
        self.chooser.end_retries(&redraws);
        match latest {
            // If the same node failed again, the first error is reported, as its values are the simplest.
            Some(latest) if latest.dead_end != first.dead_end => Err(latest),
            _ => Err(first),
        }
    }

    /// Makes a block again from the first statement that has one of `redraws`, to spare the long lists
    /// before it. `starts` holds where its statements began, as far as that is known.
    fn remake(&mut self, block: &Block, redraws: &[NodeId], starts: &mut Vec<RetryPoint>) -> Evaluated {
        let ends = block.body.iter().map(Construct::end).take(starts.len() - 1);
        let kept = ends.clone().take_while(|end| redraws.iter().all(|node| node >= end)).count();
        starts.truncate(kept + 1);
        self.undo(starts[kept], ends.take(kept).fold(block.node + 1, NodeId::max)..block.end);
        for statement in block.body[kept..].chunks(1) {
            self.statements(statement)?;
            starts.push(self.retry_point());
        }
        Ok(())
    }

    /// Notes the numbers of `block` that `dead_end` depends on; false if none of them can help.
    fn add_redraws(&self, dead_end: NodeId, block: NodeId, redraws: &mut Vec<NodeId>) -> bool {
        let causes = &self.nodes[dead_end].depends_on;
        // A number can be stuck through one that the dead end itself does not depend on.
        let stuck = causes.iter().chain([&dead_end]).filter(|node| self.is_stuck[**node]);
        let guarded = stuck.flat_map(|node| &self.nodes[*node].guards).flat_map(|guard| &guard.nodes);
        // A list in which no value can stand may yet be drawn empty.
        let may_be_empty = self.is_stuck[dead_end] && self.nodes[dead_end].is_list();
        let mut involved = false;
        for &node in causes.iter().chain(guarded) {
            let was_drawn = self.columns[node].values.len() > self.rows[block];
            if was_drawn && self.nodes[node].owner == block {
                involved |= may_be_empty || !self.is_stuck[node];
                if !redraws.contains(&node) {
                    redraws.push(node);
                }
            }
        }
        involved
    }

    fn retry_point(&self) -> RetryPoint {
        RetryPoint { len: self.text.len(), level: self.level, effort: self.effort, waste: self.waste }
    }

    fn cost_since(&self, start: RetryPoint) -> u64 {
        (self.text.len() - start.len) as u64 + self.effort - start.effort
    }

    /// Drops the text since `start`, and what `nodes` chose in the rounds that are not finished.
    fn undo(&mut self, start: RetryPoint, nodes: Range<NodeId>) {
        self.waste += EFFORT_PER_ATTEMPT + nodes.len() as u64 + self.cost_since(start);
        self.effort = start.effort;
        self.text.truncate(start.len);
        self.level = start.level;
        for id in nodes {
            let node = &self.nodes[id];
            self.columns[id].truncate(self.rows[node.owner], node.is_list());
            self.rows[id] = self.columns[id].ends.last().map_or(0, |end| *end as usize);
            self.budgets[id].used = 0;
            self.orders[id].pending = None;
        }
    }

    fn statements(&mut self, body: &[Construct]) -> Evaluated {
        for statement in body {
            let start = self.text.len();
            self.effort += EFFORT_PER_STATEMENT;
            self.statement(statement)?;
            let is_silent = matches!(
                statement,
                Construct::Let(_) | Construct::Require(_) | Construct::Sum(_) | Construct::Order(_)
            );
            self.steps += if self.text.len() == start && !is_silent { IDLE_STEPS } else { 1 };
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Construct) -> Evaluated {
        match statement {
            Construct::Line(at, parts) => {
                self.statements(parts)?;
                self.end_line();
                self.check_size(*at, 0)
            }
            Construct::Join { level, parts } => {
                self.statements(parts)?;
                self.level = self.level.min(*level);
                Ok(())
            }
            Construct::Item(item) => items::make_item(self, item),
            Construct::Grid(grid) => items::make_grid(self, grid),
            Construct::Graph(graph) => self.graph(graph),
            Construct::Repeat(repeat) => self.repeat(repeat),
            Construct::Either(either) => self.either(either),
            Construct::Let(number) => items::make_number(self, number, Bounds::ALL).map(drop),
            Construct::Require(require) => self.require(require),
            Construct::Sum(sum) => sums::spend(self, sum),
            Construct::Order(check) => orders::check(self, check),
        }
    }

    fn require(&mut self, require: &Require) -> Evaluated {
        let holds = |cells: &[Bounds]| match require.kind {
            RequireKind::Written => require.condition.integer(cells).map(|truth| truth != 0),
            RequireKind::Narrowing => Ok(require.condition.may_hold(cells)),
        };
        let outcome = match require.each {
            None => holds(&self.cells),
            Some(list) => {
                let span = self.cells[list];
                let mut outcomes = self.columns[list].last_row().iter().map(|value| {
                    self.cells[list] = Bounds::only(*value);
                    holds(&self.cells)
                });
                let outcome = outcomes.find(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true));
                self.cells[list] = span;
                outcome
            }
        };
        let message = match require.kind {
            _ if outcome.map_err(|error| failed_at(require.node, error))? => return Ok(()),
            RequireKind::Written => "no values were found that meet this condition",
            RequireKind::Narrowing => UNMET_NARROWING,
        };
        Err(dead_end(require.node, require.at, message))
    }

    fn graph(&mut self, graph: &Graph) -> Evaluated {
        let edges = items::draw_edges(self, graph)?;
        let columns = &graph.edges.block;
        self.columns[columns.node].end_row(edges.len());
        for (index, [from, to]) in edges.iter().enumerate() {
            self.write_integer(*from as i64 + graph.kind.first_vertex());
            self.text.push(b' ');
            self.write_integer(*to as i64 + graph.kind.first_vertex());
            self.level = LINE_LEVEL;
            self.chooser.begin_round(columns.node, index, edges.len());
            self.block(columns)?;
            self.rows[columns.node] += 1;
            self.end_line();
            self.check_size(graph.edges.at, 0)?;
        }
        Ok(())
    }

    /// Makes the block that is chosen or, if that is a dead end, the next one that is not.
    fn either(&mut self, either: &Either) -> Evaluated {
        let start = self.retry_point();
        let len = either.branches.len();
        let chosen = self.chooser.number(either.node, Bounds::indexes(len)) as usize;
        let mut outcome = self.branch(either, chosen);
        for other in 1..len {
            if !is_dead_end(&outcome) {
                break;
            }
            self.undo(start, either.node..either.branches[len - 1].end);
            outcome = self.branch(either, (chosen + other) % len);
        }
        outcome
    }

    /// Each branch is kept like a repeat of one round or none.
    fn branch(&mut self, either: &Either, chosen: usize) -> Evaluated {
        self.columns[either.node].values.push(chosen as i64);
        for (index, branch) in either.branches.iter().enumerate() {
            self.columns[branch.node].end_row((index == chosen).into());
        }
        let branch = &either.branches[chosen];
        self.chooser.begin_round(branch.node, 0, 1);
        self.block(branch)?;
        self.rows[branch.node] += 1;
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Evaluated {
        let block = &repeat.block;
        let count = items::make_count(self, &repeat.count)?;
        if count > 1 {
            let each = limits::least_round_bytes(repeat, &self.cells);
            self.check_size(repeat.at, count.saturating_mul(each))?;
        }
        if count > MAX_STEPS {
            return Err(limits::too_many_steps(repeat.at).into());
        }
        let count = count as usize;
        self.columns[block.node].end_row(count);
        let (start, rows) = (self.retry_point(), self.rows[block.node]);
        let mut outcome = self.rounds(repeat, count, PLAN_HALVINGS[0]);
        for halvings in &PLAN_HALVINGS[1..] {
            if !is_dead_end(&outcome) || !orders::has_sorted_plan(self, repeat) {
                break;
            }
            self.rows[block.node] = rows;
            self.undo(start, block.node + 1..block.end);
            outcome = self.rounds(repeat, count, *halvings);
        }
        outcome
    }

    fn rounds(&mut self, repeat: &Repeat, count: usize, halvings: u32) -> Evaluated {
        let block = &repeat.block;
        repeat.sums.iter().try_for_each(|sum| sums::open_budget(self, sum, block.node))?;
        orders::begin_repeat(self, repeat, count, halvings);
        let mut distinct = repeat.is_distinct.then(|| DistinctRounds::new(self.retry_point()));
        for index in 0..count {
            if let Some(counter) = &repeat.counter {
                self.cells[counter.node] =
                    Bounds::only(self.integer(block.node, &counter.range.low)? + index as i64);
            }
            repeat.sums.iter().for_each(|sum| sums::allow(self, sum, (count - index) as i64));
            repeat.orders.iter().for_each(|order| orders::begin_round(self, order, index, count));
            self.chooser.begin_round(block.node, index, count);
            let start = self.text.len();
            match &mut distinct {
                Some(distinct) => distinct.make_round(self, repeat)?,
                None => self.block(block)?,
            }
            self.rows[block.node] += 1;
            self.steps += if self.text.len() == start { IDLE_STEPS } else { 0 };
            if self.steps > MAX_STEPS {
                return Err(limits::too_many_steps(repeat.at).into());
            }
        }
        Ok(())
    }

    fn integer(&self, node: NodeId, expr: &ResolvedExpr) -> Evaluated<i64> {
        expr.integer(&self.cells).map_err(|error| failed_at(node, error))
    }
}

// Writing the text. `items` calls these for every value, and long lists are slower unless they are inlined.
impl Evaluator<'_> {
    /// Fails if `bytes` more would make the input too large.
    #[inline]
    fn check_size(&self, at: Position, bytes: u64) -> Evaluated {
        if bytes.saturating_add(self.text.len() as u64) > MAX_INPUT_BYTES {
            return Err(limits::too_large(at).into());
        }
        Ok(())
    }

    /// Writes what goes before a value of `item`.
    #[inline]
    fn separate(&mut self, item: &ResolvedItem) {
        self.text.extend_from_slice(item.separators[self.level].as_bytes());
        self.level = item.level();
    }

    fn end_line(&mut self) {
        self.text.push(b'\n');
        self.level = 0;
    }

    #[inline]
    fn write_integer(&mut self, value: i64) {
        if value < 0 {
            self.text.push(b'-');
        }
        self.write_digits(value.unsigned_abs(), 1);
    }

    /// Pads with zeros to `width`. Several times faster than `write!`.
    #[inline]
    fn write_digits(&mut self, mut value: u64, width: usize) {
        let mut digits = [b'0'; 20];
        let mut start = digits.len();
        while value > 0 {
            start -= 1;
            digits[start] += (value % 10) as u8;
            value /= 10;
        }
        self.text.extend_from_slice(&digits[start.min(digits.len() - width)..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

    #[test]
    fn giving_up_on_a_condition_takes_bounded_work() {
        // The first is ruled out before its list is made. The second has to make a list for each attempt.
        for (source, most) in [
            ("n = 1..2e4, k = 1..9\na = ints(n, 1..1e9)", MAX_WASTE_OF_BLOCK / 4),
            ("n = 1..2e4\na = ints(n, 1..1e9)\nk = 1..9", MAX_WASTE_OF_BLOCK * 9 / 8),
        ] {
            let shape = Shape::parse(source).unwrap().narrowed("abs(a - k) < 0").unwrap();
            let resolved = &shape.resolved;
            let mut random = shape.ways().random(&resolved.nodes, &shape.way(1, 1));
            let mut evaluator = Evaluator::new(resolved, &mut random);
            let failure = evaluator.block(&resolved.root).err().unwrap();
            assert_eq!((failure.dead_end.is_some(), &*failure.error.message), (true, UNMET_NARROWING));
            assert!(evaluator.waste + evaluator.effort < most, "{source}");
        }
    }
}
