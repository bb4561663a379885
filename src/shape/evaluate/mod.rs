//! Makes one input from a shape: asks a chooser for each choice, records it and writes the text.

mod items;
mod state;

use super::choices::{Choices, Chooser, Column, Redraw, Sample};
use super::error::ShapeError;
use super::limits::{self, MAX_INPUT_BYTES};
use super::node::NodeId;
use super::syntax::{Item, ParsedShape, Repeat, Statement};
use state::{Evaluator, Failure};

/// A dead end is an item left with no possible value by earlier draws. A block is tried this often
/// before its dead end is passed to the block around it.
const MAX_ATTEMPTS: u32 = 256;
/// Bounds all the retries of one input, in bytes thrown away.
const MAX_WASTE: u64 = 2 * MAX_INPUT_BYTES;
const WASTE_PER_ATTEMPT: u64 = 32;
/// Bounds the time and memory that go into items and repeats, whatever they yield.
const MAX_STEPS: u64 = 2 * MAX_INPUT_BYTES;
/// What yielding nothing costs, so that a repeat that prints nothing is stopped early.
const IDLE_STEPS: u64 = 32;

pub fn evaluate(shape: &ParsedShape, chooser: &mut impl Chooser) -> Result<Sample, ShapeError> {
    let (sample, outcome) = evaluate_partly(shape, chooser);
    outcome.map(|()| sample)
}

/// Like `evaluate`, but also gives what was made up to an error.
pub fn evaluate_partly<S: Chooser>(shape: &ParsedShape, chooser: &mut S) -> (Sample, Result<(), ShapeError>) {
    let mut evaluator = Evaluator {
        shape,
        chooser,
        text: Vec::new(),
        columns: vec![Column::default(); shape.nodes.len()],
        values: vec![0; shape.nodes.len()],
        rows: vec![0; shape.nodes.len()],
        steps: 0,
        waste: 0,
    };
    let outcome = evaluator.block(&shape.body, None, S::OUTERMOST);
    let Evaluator { text, columns, .. } = evaluator;
    let choices = Choices { columns };
    (Sample { text, choices }, outcome.map_err(|stop| stop.error))
}

impl<S: Chooser> Evaluator<'_, S> {
    /// Makes one round of a block, again if its own draws lead to a dead end. Retrying the whole
    /// input instead would never get through a long repeat.
    fn block(&mut self, body: &[Statement], repeat: Option<&Repeat>, round: S::Round) -> Result<(), Failure> {
        let start = self.text.len();
        let Err(first) = self.statements(body, round) else {
            return Ok(());
        };
        let mut latest = None;
        let mut redraws = Vec::new();
        let mut succeeded = false;
        for attempt in 1..MAX_ATTEMPTS {
            let failure: &Failure = latest.as_ref().unwrap_or(&first);
            let Some(dead_end) = failure.dead_end else {
                break;
            };
            let involved = self.add_redraws(dead_end, repeat, &mut redraws);
            self.waste += WASTE_PER_ATTEMPT + (self.text.len() - start) as u64;
            if !involved || self.waste > MAX_WASTE || !self.chooser.retry(&redraws, attempt) {
                break;
            }
            self.text.truncate(start);
            self.forget(body, repeat.map_or(0, |repeat| self.rows[repeat.node]));
            latest = self.statements(body, round).err();
            succeeded = latest.is_none();
            if succeeded {
                break;
            }
        }
        self.chooser.end_retries(&redraws);
        if succeeded {
            return Ok(());
        }
        match latest {
            // If the same node failed again, the first error is reported, as its values are the simplest.
            Some(latest) if latest.dead_end != first.dead_end => Err(latest),
            _ => Err(first),
        }
    }

    /// Notes the numbers of this block that `dead_end` depends on; false if there are none.
    fn add_redraws(&self, dead_end: NodeId, repeat: Option<&Repeat>, redraws: &mut Vec<Redraw>) -> bool {
        let nodes = &self.shape.nodes;
        let line = repeat.map(|repeat| repeat.at.line);
        let mut involved = false;
        for &node in &nodes[dead_end].depends_on {
            let was_drawn = !self.columns[node].values.is_empty();
            if was_drawn && nodes[node].repeat_line == line {
                involved = true;
                let sets_size = nodes[node].sets_size;
                let redraw = Redraw { node, sets_size };
                if !redraws.contains(&redraw) {
                    redraws.push(redraw);
                }
            }
        }
        involved
    }

    /// Drops the choices of `body` from row `rows` on.
    fn forget(&mut self, body: &[Statement], rows: usize) {
        for statement in body {
            match statement {
                Statement::Line(items) => {
                    for item in items {
                        self.forget_nodes(item.first_node()..=item.node, rows);
                    }
                }
                Statement::Repeat(repeat) => {
                    self.forget_nodes(repeat.count.node..=repeat.node, rows);
                    let rounds = self.columns[repeat.node].ends.last();
                    self.rows[repeat.node] = rounds.map_or(0, |end| *end as usize);
                    self.forget(&repeat.body, self.rows[repeat.node]);
                }
            }
        }
    }

    fn forget_nodes(&mut self, nodes: impl Iterator<Item = NodeId>, rows: usize) {
        for node in nodes {
            self.columns[node].truncate(rows, self.shape.nodes[node].is_list);
        }
    }

    fn statements(&mut self, body: &[Statement], round: S::Round) -> Result<(), Failure> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(items) => self.line(items, round),
            Statement::Repeat(repeat) => self.repeat(repeat, round),
        })
    }

    fn repeat(&mut self, repeat: &Repeat, outer: S::Round) -> Result<(), Failure> {
        let count = self.count(&repeat.count, outer)?;
        if count > 1 {
            let each = limits::least_round_bytes(repeat, &self.values);
            self.check_size(repeat.at, count.saturating_mul(each))?;
        }
        if count > MAX_STEPS {
            return Err(limits::too_many_steps(repeat.at).into());
        }
        let count = count as usize;
        self.columns[repeat.node].end_row(count);
        let start = self.text.len();
        for index in 0..count {
            let round = self.chooser.round((repeat.node, outer), index, count);
            self.block(&repeat.body, Some(repeat), round)?;
            self.rows[repeat.node] += 1;
            if self.steps > MAX_STEPS {
                return Err(limits::too_many_steps(repeat.at).into());
            }
        }
        self.step(start);
        Ok(())
    }

    fn line(&mut self, items: &[Item], round: S::Round) -> Result<(), Failure> {
        let line_start = self.text.len();
        for (index, item) in items.iter().enumerate() {
            let start = self.text.len();
            if start > line_start {
                self.text.push(b' ');
            }
            let after_space = self.text.len();
            self.item(item, round)?;
            if self.text.len() == after_space {
                self.text.truncate(start);
            }
            if index + 1 == items.len() && !item.kind.yields_whole_lines() {
                self.text.push(b'\n');
            }
            self.step(start);
            self.check_size(item.at, 0)?;
        }
        Ok(())
    }

    fn step(&mut self, text_before: usize) {
        let is_idle = self.text.len() == text_before;
        self.steps += if is_idle { IDLE_STEPS } else { 1 };
    }
}
