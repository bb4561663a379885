//! Searches for the input on which a solution is slowest.
//!
//! The fixed ways of being largest come first. The slowest few are then mutated at a size where a trial is
//! cheap, and a mutation that takes longer replaces its parent. Further ways compete with them, since some
//! slow inputs have no slower neighbours that lead to them. A clear gain is tried at full size at once.
//!
//! The measure of work is CPU time, which every system gives without privileges. Other load on a machine only
//! adds to it, so a gain counts only if a second run confirms it, and the lesser of the two is kept. The kept
//! ways are timed again now and then, since a time from a busy moment would hide every gain over it.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::hunt::{Budget, shrunk_if_wrong};
use super::likely::hunt_for_likeliest;
use super::outcome::{SearchEnd, SearchFault, SearchNote, Searched, TrialCounts};
use super::trial::{FailedRun, Pass, Tester, Trial};
use crate::engine::{Activity, with_progress};
use crate::inputs::{Input, InputWay};
use crate::judge::CaseRunner;

const USUAL_TIME: Duration = Duration::from_secs(30);
const KEPT_WAYS: usize = 4;
/// A trial is cheap if it takes at most twice as long as one of the smallest size, or this much longer.
const CHEAP: Duration = Duration::from_millis(40);
/// A single trial may be slow by chance.
const TRIALS_OF_COSTLY_SIZE: u32 = 3;
/// At a smaller part of the full size, even quadratic work would be lost in the time that a program takes to start.
const MOST_HALVINGS: u32 = 6;
/// A smaller gain is taken for noise: this part of the time, and `LEAST_GAIN` on top.
const PARTS_PER_GAIN: u32 = 16;
const LEAST_GAIN: Duration = Duration::from_millis(1);
/// A way is tried at full size when it has gained this part of the time of the last that was.
const PARTS_PER_SCALING: u32 = 4;
/// The search ends after this many trials without a gain for each level of the shape's factors, or `MOST_PATIENCE`.
const PATIENCE_PER_LEVEL: u64 = 10;
const MOST_PATIENCE: u64 = 900;
const MUTATIONS_PER_RETIMING: u64 = 16;
const FULL_SIZE: u64 = u64::MAX;

struct KeptWay<'a> {
    way: InputWay<'a>,
    time: Duration,
    was_scaled_up: bool,
}

struct SlowSearch<'a> {
    tester: &'a Tester<'a>,
    size: u64,
    log: Mutex<SlowLog<'a>>,
}

/// What the workers share.
struct SlowLog<'a> {
    /// Slowest first.
    kept: Vec<KeptWay<'a>>,
    mutations: u64,
    /// The number of the last mutation that gained on the slowest.
    last_gain: u64,
    /// Of the inputs at full size.
    counts: TrialCounts,
    end: Option<Result<(Input<'a>, Box<FailedRun>), SearchFault>>,
}

/// The budget, which is for the largest inputs, holds for the fixed ways and the mutations together.
pub fn hunt_for_slowest(tester: &Tester, budget: Budget) -> Searched {
    let Tester { source, seed, .. } = *tester;
    let started = Instant::now();
    let fixed = source.ways_of_being_largest();
    let can_mutate = source.way(seed, 0).is_some();
    let runs = budget.runs.map(|runs| if can_mutate { runs.min(fixed) } else { runs });
    let mut searched = hunt_for_likeliest(tester, Budget { runs, ..budget }, TrialCounts::default());
    let time = budget.time.map_or(USUAL_TIME, |time| time.saturating_sub(started.elapsed()));
    let mutations = budget.runs.map(|runs| runs.saturating_sub(fixed));
    if !matches!(searched.end, SearchEnd::NoFailure) || mutations == Some(0) || time.is_zero() {
        return searched;
    }
    searched.counts.largest_times.sort_by_key(|(time, _)| Reverse(*time));
    let ways = searched.counts.largest_times.iter().filter_map(|(_, index)| source.way(seed, *index));
    let ways: Vec<InputWay> = ways.take(KEPT_WAYS).collect();
    let Some(full) = ways.iter().find_map(|way| way.input(FULL_SIZE)) else { return searched };

    let log = SlowLog { kept: Vec::new(), mutations: 0, last_gain: 0, counts: searched.counts, end: None };
    let mut search = SlowSearch { tester, size: FULL_SIZE, log: Mutex::new(log) };
    let (full_size, size_name) = full.size();
    search.start_from(ways, full_size);
    search.mutate(mutations, time);
    let SlowLog { mutations, counts, end, .. } = search.log.into_inner().unwrap();
    let note = SearchNote::Mutated { times: mutations, size: (search.size, size_name.to_owned()) };
    let mut notes = Vec::from_iter((mutations > 0).then_some(note));
    let end = match end {
        Some(Ok((input, run))) => {
            SearchEnd::Found { number: None, run: shrunk_if_wrong(tester, input, run, &counts, &mut notes) }
        }
        Some(Err(fault)) => SearchEnd::Fault(fault),
        None => SearchEnd::NoFailure,
    };
    Searched { end, counts, notes }
}

fn is_gain(time: Duration, over: Duration, parts: u32) -> bool {
    time > over + over / parts + LEAST_GAIN
}

impl<'a> SlowSearch<'a> {
    /// Settles the size by the first of `ways`, and times them all at it.
    fn start_from(&mut self, ways: Vec<InputWay<'a>>, full_size: u64) {
        let mut runner = CaseRunner::new(self.tester.workers.builder);
        let mut took = |size| {
            let started = Instant::now();
            ways[0].input(size).and_then(|input| self.time(&mut runner, &input));
            started.elapsed()
        };
        let least = full_size >> MOST_HALVINGS;
        // The smallest size is timed anew beside each trial, since the machine's load may change.
        let mut is_costly = |size| {
            let start = took(1);
            took(size) > start + CHEAP.max(start)
        };
        // Growing from below never waits for more than one costly size.
        let mut sizes = (0..MOST_HALVINGS).rev().map(|halvings| full_size >> halvings);
        let costly = sizes.find(|size| (0..TRIALS_OF_COSTLY_SIZE).all(|_| is_costly(*size)));
        self.size = costly.map_or(full_size, |costly| (costly / 2).max(least)).max(1);
        for way in ways {
            let Some(time) = self.confirmed_time(&mut runner, &way, Duration::ZERO) else { continue };
            self.log.lock().unwrap().keep(KeptWay { way, time, was_scaled_up: true }, None);
        }
    }

    fn mutate(&self, most: Option<u64>, time: Duration) {
        let Tester { workers, name, seed, .. } = *self.tester;
        let started = Instant::now();
        let Some(levels) = self.log.lock().unwrap().kept.first().map(|kept| kept.way.level_count()) else {
            return;
        };
        let patience = (levels * PATIENCE_PER_LEVEL).min(MOST_PATIENCE);
        let last = |log: &SlowLog| most.unwrap_or(log.last_gain + patience);
        let next = || {
            let mut log = self.log.lock().unwrap();
            let is_late = most.is_none() && started.elapsed() > time;
            let goes_on =
                log.mutations < last(&log) && log.end.is_none() && !is_late && !workers.is_cancelled();
            log.mutations += u64::from(goes_on);
            goes_on.then_some(log.mutations)
        };
        let work = || {
            let mut runner = CaseRunner::new(workers.builder);
            while let Some(number) = next() {
                if number % MUTATIONS_PER_RETIMING == 0 {
                    self.time_again(&mut runner, (number / MUTATIONS_PER_RETIMING) as usize);
                }
                self.try_mutation(&mut runner, number);
            }
            while self.scale_up_next(&mut runner) {}
        };
        with_progress(workers.options.jobs, &work, || {
            let log = self.log.lock().unwrap();
            workers.report(
                log.mutations as usize,
                last(&log) as usize,
                Activity::Hunting { solution: name, seed },
            );
        });
    }

    /// The kept ways take turns.
    fn time_again(&self, runner: &mut CaseRunner, turn: usize) {
        let log = self.log.lock().unwrap();
        let KeptWay { way, time: before, .. } = &log.kept[turn % log.kept.len()];
        let (way, before) = (way.clone(), *before);
        drop(log);
        let Some(time) = way.input(self.size).and_then(|input| self.time(runner, &input)) else { return };
        let kept = &mut self.log.lock().unwrap().kept;
        kept.iter_mut().filter(|kept| kept.time == before).for_each(|kept| kept.time = time.min(before));
        kept.sort_by_key(|kept| Reverse(kept.time));
    }

    fn try_mutation(&self, runner: &mut CaseRunner, number: u64) {
        let log = self.log.lock().unwrap();
        let weakest = &log.kept[log.kept.len() - 1];
        // In turn: the next neighbour of the slowest, a kept way changed at random, and a further way.
        let (slowest, turn) = (&log.kept[0], number / 3);
        let (way, to_beat) = match number % 3 {
            0 => (slowest.way.neighbour(turn), slowest.time),
            1 => {
                let place = if turn % 2 == 0 { 0 } else { turn as usize / 2 % log.kept.len() };
                (log.kept[place].way.mutated(number), log.kept[place].time)
            }
            _ => (slowest.way.other(self.tester.seed, turn).mutated(number), weakest.time),
        };
        drop(log);
        let Some(time) = self.confirmed_time(runner, &way, to_beat) else { return };
        let mut log = self.log.lock().unwrap();
        let scaled = log.kept.iter().filter(|kept| kept.was_scaled_up).map(|kept| kept.time).max();
        let is_clear = is_gain(time, scaled.unwrap_or(to_beat), PARTS_PER_SCALING);
        if is_gain(time, log.kept[0].time, PARTS_PER_GAIN) {
            log.last_gain = log.mutations;
        }
        log.keep(KeptWay { way, time, was_scaled_up: false }, Some(to_beat));
        drop(log);
        if is_clear {
            self.scale_up_next(runner);
        }
    }

    /// The lesser time of two runs, if both gain on `to_beat`.
    fn confirmed_time(
        &self,
        runner: &mut CaseRunner,
        way: &InputWay<'a>,
        to_beat: Duration,
    ) -> Option<Duration> {
        let input = way.input(self.size)?;
        let gains = |time: &Duration| to_beat.is_zero() || is_gain(*time, to_beat, PARTS_PER_GAIN);
        let first = self.time(runner, &input).filter(gains)?;
        Some(self.time(runner, &input).filter(gains)?.min(first))
    }

    /// Runs the slowest kept way that has not been at full size. False if there is none, or the search is over.
    fn scale_up_next(&self, runner: &mut CaseRunner) -> bool {
        let mut log = self.log.lock().unwrap();
        let is_over = log.end.is_some() || self.tester.workers.is_cancelled();
        let Some(next) = log.kept.iter_mut().find(|kept| !kept.was_scaled_up && !is_over) else {
            return false;
        };
        next.was_scaled_up = true;
        let way = next.way.clone();
        drop(log);
        if let Some(input) = way.input(FULL_SIZE)
            && let Some(pass) = self.pass(runner, &input)
        {
            let counts = &mut self.log.lock().unwrap().counts;
            counts.made += 1;
            counts.add_pass(&input, pass);
        }
        true
    }

    fn time(&self, runner: &mut CaseRunner, input: &Input<'a>) -> Option<Duration> {
        self.pass(runner, input).map(|pass| pass.usage.cpu)
    }

    /// Runs it anew, whatever is known of it. A failure ends the search.
    fn pass(&self, runner: &mut CaseRunner, input: &Input<'a>) -> Option<Pass> {
        let tester = self.tester.with_only(self.tester.solution.clone());
        let end = match tester.try_input(runner, &input.text) {
            Trial::Passed(pass) => return Some(pass),
            Trial::Invalid(_) => return None,
            Trial::Unanswered(fault)
                if tester.may_drop_input(&fault) || fault.is_reference_out_of_resources() =>
            {
                return None;
            }
            Trial::Unanswered(fault) => Err(fault),
            Trial::Failed(run) => Ok((input.clone(), run)),
        };
        self.log.lock().unwrap().end.get_or_insert(end);
        None
    }
}

impl<'a> SlowLog<'a> {
    /// It takes the place of the way whose time was `beaten`, or of the quickest if another has replaced that.
    fn keep(&mut self, way: KeptWay<'a>, beaten: Option<Duration>) {
        if let Some(place) = self.kept.iter().position(|kept| Some(kept.time) == beaten) {
            self.kept.remove(place);
        }
        self.kept.push(way);
        self.kept.sort_by_key(|kept| Reverse(kept.time));
        self.kept.truncate(KEPT_WAYS);
    }
}
