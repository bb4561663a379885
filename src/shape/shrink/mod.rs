//! Looks for the simplest input that still fails, by editing choices and replaying them.

mod cuts;
mod values;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Sample;
use super::choices::{Choices, simplest};
use super::evaluate::{evaluate, evaluate_partly};
use super::random::Random;
use super::replay::{Cut, Replay, Shortened};
use super::syntax::{Program, SiteId};

/// How many misses in a row a pass puts up with. Impatient rounds come first, so that the large
/// gains are made early even if the caller cannot wait for the rest.
const PATIENCE: [usize; 3] = [4, 24, 256];
const MAX_CALLS: usize = 20_000;
/// Bounds the time between calls, in choices replayed: only a call lets the caller stop us.
const MAX_UNASKED_WORK: usize = 50_000_000;
const WORK_PER_CANDIDATE: usize = 100;
/// How many of a hunt's first inputs may stand in for a finding that edits cannot improve.
const FRESH_STARTS: u64 = 64;

/// The caller or a budget has ended the search.
struct Stop;

/// One value among the choices.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    site: SiteId,
    index: usize,
}

pub fn shrink(
    program: &Program,
    found: Sample,
    still_fails: &mut dyn FnMut(&[u8]) -> Option<bool>,
) -> Sample {
    if found.choices.columns.len() != program.sites.len() {
        return found;
    }
    let mut shrinker = Shrinker {
        program,
        still_fails,
        offered: HashSet::from([fingerprint(&found.text)]),
        best: found,
        gains: 0,
        unasked_work: 0,
        patience: 0,
    };
    match shrinker.run() {
        Ok(()) | Err(Stop) => shrinker.best,
    }
}

struct Shrinker<'a> {
    program: &'a Program,
    still_fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    best: Sample,
    offered: HashSet<u64>,
    gains: usize,
    unasked_work: usize,
    patience: usize,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        self.fresh_starts(1)?;
        while self.improve()? {}
        Ok(())
    }

    /// Runs ever costlier passes until one gains something.
    fn improve(&mut self) -> Result<bool, Stop> {
        let gains = self.gains;
        for patience in PATIENCE {
            self.patience = patience;
            self.cut_counts()?;
            self.reset_values()?;
            self.lower_equal_values()?;
            self.lower_each_value()?;
            self.trade_between_values()?;
            if self.gains > gains {
                return Ok(true);
            }
        }
        self.fresh_starts(FRESH_STARTS)?;
        if self.gains == gains {
            self.cut_and_adjust()?;
        }
        Ok(self.gains > gains)
    }

    fn fresh_starts(&mut self, count: u64) -> Result<(), Stop> {
        for index in 0..count {
            if let Ok(sample) = evaluate(self.program, &mut Random::hunting(0, index)) {
                self.spend(&sample.choices)?;
                self.offer(sample)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn spend(&mut self, choices: &Choices) -> Result<(), Stop> {
        self.unasked_work += WORK_PER_CANDIDATE + choices.len();
        if self.unasked_work > MAX_UNASKED_WORK {
            return Err(Stop);
        }
        Ok(())
    }

    /// Makes `candidate` the best if it is simpler and still fails.
    fn offer(&mut self, candidate: Sample) -> Result<bool, Stop> {
        if !candidate.choices.is_simpler_than(&self.best.choices)
            || !self.offered.insert(fingerprint(&candidate.text))
        {
            return Ok(false);
        }
        if self.offered.len() > MAX_CALLS {
            return Err(Stop);
        }
        self.unasked_work = 0;
        let fails = (self.still_fails)(&candidate.text).ok_or(Stop)?;
        if fails {
            self.best = candidate;
            self.gains += 1;
        }
        Ok(fails)
    }

    fn replay(&mut self, choices: &Choices, cut: Cut) -> Result<(Option<Sample>, Shortened), Stop> {
        self.spend(choices)?;
        let mut replay = Replay::new(choices, cut);
        let (sample, outcome) = evaluate_partly(self.program, &mut replay);
        // Lowering `n` in `ints(1e6 - n, ..)` makes far more than was replayed.
        self.unasked_work += sample.choices.len().saturating_sub(choices.len());
        Ok((outcome.is_ok().then_some(sample), replay.shortened))
    }

    fn try_choices(&mut self, choices: &Choices, cut: Cut) -> Result<(bool, Shortened), Stop> {
        let (candidate, shortened) = self.replay(choices, cut)?;
        let gained = candidate.map_or(Ok(false), |candidate| self.offer(candidate))?;
        Ok((gained, shortened))
    }

    fn try_values(&mut self, edits: impl IntoIterator<Item = (Slot, i64)>) -> Result<bool, Stop> {
        let choices = edited(&self.best.choices, edits);
        Ok(self.try_choices(&choices, Cut::END)?.0)
    }

    /// `None` if a gain has since removed the slot.
    fn value(&self, slot: Slot) -> Option<i64> {
        let column = &self.best.choices.columns[slot.site];
        column.values.get(slot.index).copied()
    }

    /// The values at `site` that could be simpler, each with the simplest it could be.
    fn unsettled(&mut self, site: SiteId) -> Result<Vec<(Slot, i64)>, Stop> {
        if self.best.choices.columns[site].values.is_empty() {
            return Ok(Vec::new());
        }
        let mut choices = self.best.choices.clone();
        self.spend(&choices)?;
        let sets_size = self.program.sites[site].sets_size;
        choices.columns[site].values.fill(simplest(sets_size));
        // The goal is worth knowing even if it leads to a dead end: a value near it may not.
        let (reset, _) = evaluate_partly(self.program, &mut Replay::new(&choices, Cut::END));
        let goals = &reset.choices.columns[site].values;
        let values = self.best.choices.columns[site].values.iter().enumerate();
        let unsettled = values.filter_map(|(index, value)| {
            let goal = goals.get(index).copied().unwrap_or(0);
            (goal != *value).then_some((Slot { site, index }, goal))
        });
        Ok(unsettled.collect())
    }
}

fn edited(choices: &Choices, edits: impl IntoIterator<Item = (Slot, i64)>) -> Choices {
    let mut choices = choices.clone();
    for (slot, value) in edits {
        if let Some(old) = choices.columns[slot.site].values.get_mut(slot.index) {
            *old = value;
        }
    }
    choices
}

/// `value` moved `distance` toward `goal`.
fn toward(value: i64, goal: i64, distance: u64) -> i64 {
    if value > goal {
        value.saturating_sub_unsigned(distance)
    } else {
        value.saturating_add_unsigned(distance)
    }
}

/// A collision only skips a candidate.
fn fingerprint(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
