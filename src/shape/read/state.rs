//! The reader's place and what it has learned, and how it goes back to try another reading.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::super::bounds::Bounds;
use super::super::column::Column;
use super::super::node::NodeId;
use super::misfit::Departure;
use super::program::Program;

/// This reading has failed, and another is to be tried.
pub struct Rejected;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Any departure ends a reading.
    Exact,
    /// Only lines and items must be as the shape says.
    Structure,
}

#[derive(Clone, Copy, Default, Hash)]
pub struct Place {
    pub step: usize,
    pub offset: usize,
    /// Which of its separators goes before the next item.
    pub level: usize,
}

#[derive(Clone)]
pub struct Fault {
    pub offset: usize,
    /// How far reading had come.
    pub reached: usize,
    pub reason: Departure,
}

/// A step that can be read in another way.
struct Fork {
    place: Place,
    option: usize,
    changes: usize,
}

/// What to undo when going back.
enum Change {
    Cell(NodeId, Bounds),
    Column { node: NodeId, values: u32, ends: u32, heights: u32 },
    Seen(u64),
    Passed,
}

pub struct Reader<'a> {
    pub program: &'a Program<'a>,
    /// The text with its last line ended, and one more empty line.
    pub text: &'a [u8],
    pub mode: Mode,
    pub place: Place,
    /// The values that each number can still have. While a repeat is read, the cell of its count
    /// holds the rounds so far, and that of its block where the round began.
    pub cells: Vec<Bounds>,
    pub has_open_numbers: bool,
    pub columns: Vec<Column>,
    /// The furthest departures of any reading: from the structure, and from anything else.
    pub furthest_broken: Option<Fault>,
    pub furthest_passed: Option<Fault>,
    /// The first departure of this reading.
    pub passed: Option<Fault>,
    /// Steps taken and bytes looked at.
    pub work: usize,
    step_start: Place,
    option: usize,
    forks: Vec<Fork>,
    changes: Vec<Change>,
    seen: HashSet<u64>,
    /// The forks that have been gone back to. Reaching one again can lead nowhere new.
    tried: HashSet<u64>,
}

impl<'a> Reader<'a> {
    pub fn new(program: &'a Program<'a>, nodes: usize, text: &'a [u8], mode: Mode) -> Reader<'a> {
        Reader {
            program,
            text,
            mode,
            place: Place::default(),
            cells: vec![Bounds::only(0); nodes],
            has_open_numbers: false,
            columns: vec![Column::default(); nodes],
            furthest_broken: None,
            furthest_passed: None,
            passed: None,
            work: 0,
            step_start: Place::default(),
            option: 0,
            forks: Vec::new(),
            changes: Vec::new(),
            seen: HashSet::new(),
            tried: HashSet::new(),
        }
    }

    /// Gives the step to take, and points at the one after it.
    pub fn begin_step(&mut self) -> usize {
        self.step_start = self.place;
        self.place.step += 1;
        self.work += 1;
        self.step_start.step
    }

    /// Which of `options` ways to read this step. It is asked once, before the step changes anything.
    pub fn fork(&mut self, options: usize) -> Result<usize, Rejected> {
        let option = std::mem::take(&mut self.option);
        if option == 1 {
            self.tried.insert(self.situation());
        } else if option == 0
            && options > 1
            && !self.tried.is_empty()
            && self.tried.contains(&self.situation())
        {
            return Err(Rejected);
        }
        if option + 1 < options {
            self.forks.push(Fork { place: self.step_start, option: option + 1, changes: self.changes.len() });
        }
        Ok(option)
    }

    fn situation(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.step_start.hash(&mut hasher);
        for node in &self.program.live[self.step_start.step] {
            self.cells[*node].hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Returns to the latest step that has another way to be read; false if there is none.
    pub fn go_back(&mut self) -> bool {
        let Some(fork) = self.forks.pop() else {
            return false;
        };
        self.place = fork.place;
        self.option = fork.option;
        for change in self.changes.drain(fork.changes..).rev() {
            match change {
                Change::Cell(node, value) => self.cells[node] = value,
                Change::Column { node, values, ends, heights } => {
                    let column = &mut self.columns[node];
                    column.values.truncate(values as usize);
                    column.ends.truncate(ends as usize);
                    column.heights.truncate(heights as usize);
                }
                Change::Seen(key) => {
                    self.seen.remove(&key);
                }
                Change::Passed => self.passed = None,
            }
        }
        true
    }

    fn record(&mut self, change: Change) {
        if !self.forks.is_empty() {
            self.changes.push(change);
        }
    }

    pub fn set(&mut self, node: NodeId, value: Bounds) {
        self.record(Change::Cell(node, self.cells[node]));
        self.cells[node] = value;
    }

    /// A column to add to.
    pub fn column(&mut self, node: NodeId) -> &mut Column {
        let column = &self.columns[node];
        let [values, ends, heights] =
            [column.values.len(), column.ends.len(), column.heights.len()].map(|len| len as u32);
        self.record(Change::Column { node, values, ends, heights });
        &mut self.columns[node]
    }

    /// Whether `value` is new in the row of `node` that is being read.
    pub fn is_new(&mut self, node: NodeId, value: impl Hash) -> bool {
        let mut hasher = DefaultHasher::new();
        (node, self.columns[node].ends.len(), value).hash(&mut hasher);
        let key = hasher.finish();
        let is_new = self.seen.insert(key);
        if is_new {
            self.record(Change::Seen(key));
        }
        is_new
    }

    /// The text does not have the shape's lines and items at `offset`.
    pub fn broken(&mut self, offset: usize, reason: Departure) -> Rejected {
        let is_past_end = offset + 1 >= self.text.len();
        let reason =
            if is_past_end && reason != Departure::NegativeCount { Departure::InputEnds } else { reason };
        keep_furthest(&mut self.furthest_broken, Fault { offset, reached: offset, reason });
        Rejected
    }

    /// The text passes a bound or a condition at `offset`.
    pub fn pass(&mut self, offset: usize, reason: Departure) -> Result<(), Rejected> {
        let fault = Fault { offset, reached: self.place.offset, reason };
        if self.mode == Mode::Exact {
            keep_furthest(&mut self.furthest_passed, fault);
            return Err(Rejected);
        }
        if self.passed.is_none() {
            self.passed = Some(fault);
            self.record(Change::Passed);
        }
        Ok(())
    }

    pub fn require(&mut self, holds: bool, offset: usize, reason: Departure) -> Result<(), Rejected> {
        if holds { Ok(()) } else { self.pass(offset, reason) }
    }
}

fn keep_furthest(furthest: &mut Option<Fault>, fault: Fault) {
    if furthest.as_ref().is_none_or(|known| fault.reached > known.reached) {
        *furthest = Some(fault);
    }
}
