//! Runs a program: asks a source for each choice, records it and writes the text.

mod items;

use super::choices::{Choices, Column, Culprit, Source};
use super::syntax::{Item, Position, Program, Repeat, SiteId, Statement};
use super::{MAX_INPUT_BYTES, Sample, ShapeError, limits};

/// Tries at one block before its dead end is passed to the block around it.
const MAX_ATTEMPTS: u32 = 256;
/// Bounds all the retries of one input, in bytes thrown away.
const MAX_WASTE: u64 = 2 * MAX_INPUT_BYTES;
const WASTE_PER_ATTEMPT: u64 = 32;
/// Bounds the time and memory that go into items and repeats, whatever they yield.
const MAX_STEPS: u64 = 2 * MAX_INPUT_BYTES;
/// What yielding nothing costs, so that a spinning repeat is stopped early.
const IDLE_STEPS: u64 = 32;

pub fn evaluate(program: &Program, source: &mut impl Source) -> Result<Sample, ShapeError> {
    let (sample, outcome) = evaluate_partly(program, source);
    outcome.map(|()| sample)
}

/// Like `evaluate`, but also gives what was made up to an error.
pub fn evaluate_partly<S: Source>(program: &Program, source: &mut S) -> (Sample, Result<(), ShapeError>) {
    let mut run = Run {
        program,
        source,
        text: Vec::new(),
        columns: vec![Column::default(); program.sites.len()],
        values: vec![0; program.sites.len()],
        rows: vec![0; program.sites.len()],
        steps: 0,
        waste: 0,
    };
    let outcome = run.block(&program.body, None, S::OUTERMOST);
    let Run { text, columns, .. } = run;
    let choices = Choices { columns };
    (Sample { text, choices }, outcome.map_err(|stop| stop.error))
}

struct Failure {
    error: ShapeError,
    /// The site that had no possible value, if other draws before it might give it one.
    dead_end: Option<SiteId>,
}

impl From<ShapeError> for Failure {
    fn from(error: ShapeError) -> Failure {
        let dead_end = None;
        Failure { error, dead_end }
    }
}

struct Run<'a, S> {
    program: &'a Program,
    source: &'a mut S,
    text: Vec<u8>,
    columns: Vec<Column>,
    /// The latest value of each number.
    values: Vec<i64>,
    /// For each repeat, the rounds finished so far, which is the number of rows in its body.
    rows: Vec<usize>,
    steps: u64,
    waste: u64,
}

impl<S: Source> Run<'_, S> {
    /// Makes one round of a block, again if its own draws lead to a dead end. Retrying the whole
    /// input instead would never get through a long repeat.
    fn block(&mut self, body: &[Statement], repeat: Option<&Repeat>, round: S::Round) -> Result<(), Failure> {
        let start = self.text.len();
        let Err(first) = self.statements(body, round) else {
            return Ok(());
        };
        let mut latest = None;
        let mut culprits = Vec::new();
        let mut succeeded = false;
        for attempt in 1..MAX_ATTEMPTS {
            let failure: &Failure = latest.as_ref().unwrap_or(&first);
            let Some(dead_end) = failure.dead_end else {
                break;
            };
            let involved = self.add_culprits(dead_end, repeat, &mut culprits);
            self.waste += WASTE_PER_ATTEMPT + (self.text.len() - start) as u64;
            if !involved || self.waste > MAX_WASTE || !self.source.retry(&culprits, attempt) {
                break;
            }
            self.text.truncate(start);
            self.forget(body, repeat.map_or(0, |repeat| self.rows[repeat.site]));
            latest = self.statements(body, round).err();
            succeeded = latest.is_none();
            if succeeded {
                break;
            }
        }
        self.source.settle(&culprits);
        match latest {
            _ if succeeded => Ok(()),
            // For one and the same mistake, the first values are the easiest to follow.
            Some(latest) if latest.dead_end != first.dead_end => Err(latest),
            _ => Err(first),
        }
    }

    /// Notes the numbers of this block that `dead_end` depends on; false if there are none.
    fn add_culprits(&self, dead_end: SiteId, repeat: Option<&Repeat>, culprits: &mut Vec<Culprit>) -> bool {
        let sites = &self.program.sites;
        let line = repeat.map(|repeat| repeat.at.line);
        let mut involved = false;
        for &site in &sites[dead_end].depends_on {
            let was_drawn = !self.columns[site].values.is_empty();
            if was_drawn && sites[site].repeat_line == line {
                involved = true;
                let sets_size = sites[site].sets_size;
                let culprit = Culprit { site, sets_size };
                if !culprits.contains(&culprit) {
                    culprits.push(culprit);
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
                        self.forget_sites(item.first_site()..=item.site, rows);
                    }
                }
                Statement::Repeat(repeat) => {
                    self.forget_sites(repeat.count.site..=repeat.site, rows);
                    let rounds = self.columns[repeat.site].ends.last();
                    self.rows[repeat.site] = rounds.map_or(0, |end| *end as usize);
                    self.forget(&repeat.body, self.rows[repeat.site]);
                }
            }
        }
    }

    fn forget_sites(&mut self, sites: impl Iterator<Item = SiteId>, rows: usize) {
        for site in sites {
            self.columns[site].truncate(rows, self.program.sites[site].is_list);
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
            self.make_room(repeat.at, count.saturating_mul(each))?;
        }
        if count > MAX_STEPS {
            return Err(limits::too_idle(repeat.at).into());
        }
        let count = count as usize;
        self.columns[repeat.site].end_row(count);
        let start = self.text.len();
        for index in 0..count {
            let round = self.source.round((repeat.site, outer), index, count);
            self.block(&repeat.body, Some(repeat), round)?;
            self.rows[repeat.site] += 1;
            if self.steps > MAX_STEPS {
                return Err(limits::too_idle(repeat.at).into());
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
            self.make_room(item.at, 0)?;
        }
        Ok(())
    }

    fn step(&mut self, text_before: usize) {
        let is_idle = self.text.len() == text_before;
        self.steps += if is_idle { IDLE_STEPS } else { 1 };
    }

    fn make_room(&self, at: Position, bytes: u64) -> Result<(), Failure> {
        if bytes.saturating_add(self.text.len() as u64) > MAX_INPUT_BYTES {
            return Err(limits::too_large(at).into());
        }
        Ok(())
    }
}
