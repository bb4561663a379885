//! Tries a source's inputs on all cores. The lowest-numbered failure wins, so a seed always finds the same one.

use std::collections::BTreeMap;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use super::outcome::{SearchEnd, SearchFault, SearchNote, Searched, TrialCounts};
use super::shrink::shrink;
use super::slow_inputs::SlowInputs;
use super::trial::{FailedRun, Tester, Trial};
use crate::engine::{Activity, with_progress};
use crate::inputs::{Drawing, Input, InputSizes, Reference};
use crate::judge::CaseRunner;

const USUAL_RUNS: u64 = 1000;
/// A shape may have few inputs, so no more than this many are made for each run that was asked for.
const MOST_INPUTS_PER_RUN: u64 = 4;

#[derive(Clone, Copy)]
pub struct Budget {
    pub sizes: InputSizes,
    /// By default 1,000 growing inputs, or one for each way of being largest.
    pub runs: Option<u64>,
    /// When to stop short of that.
    pub time: Option<Duration>,
}

struct Hunt<'a> {
    tester: &'a Tester<'a>,
    budget: Budget,
    runs: u64,
    /// How many inputs an earlier hunt made. The numbers of this one's go on from there.
    made_before: u64,
    started: Instant,
    log: Mutex<HuntLog<'a>>,
}

/// What the workers share.
#[derive(Default)]
struct HuntLog<'a> {
    counts: TrialCounts,
    /// The inputs that have used up no run: the repeats, and those that were passed over.
    spared: u64,
    /// What ends the hunt, by the input's number.
    stops: BTreeMap<u64, Result<(Input<'a>, Box<FailedRun>), SearchFault>>,
    last_unanswered: Option<SearchFault>,
    slow_inputs: SlowInputs,
    /// The reference has run out on one of the largest inputs, and is not asked for the others.
    is_past_reference: bool,
}

/// `before` are the counts of an earlier hunt that this one continues.
pub fn hunt(tester: &Tester, budget: Budget, before: TrialCounts) -> Searched {
    let Tester { workers, source, seed, name, .. } = *tester;
    let is_growing = budget.sizes == InputSizes::Growing;
    let hunt = Hunt {
        tester,
        budget,
        runs: budget.runs.unwrap_or(if is_growing { USUAL_RUNS } else { source.ways_of_being_largest() }),
        made_before: before.made,
        started: Instant::now(),
        log: Mutex::new(HuntLog { counts: before, ..HuntLog::default() }),
    };
    let first = Once::new();
    let work = || {
        let mut runner = CaseRunner::new(workers.builder);
        // The smallest input runs alone, and shows how long the reference takes at the least.
        if is_growing && tester.reference.is_some() {
            first.call_once(|| _ = hunt.try_next(&mut runner));
        }
        while hunt.try_next(&mut runner) {}
    };
    with_progress(workers.options.jobs, &work, || {
        let done = hunt.runs_used(&hunt.log.lock().unwrap());
        workers.report(done as usize, hunt.runs as usize, Activity::Hunting { solution: name, seed });
    });

    let HuntLog { counts, mut stops, last_unanswered, .. } = hunt.log.into_inner().unwrap();
    let mut notes = Vec::new();
    let end = match (stops.pop_first(), last_unanswered) {
        (Some((number, Ok((input, run)))), _) => {
            let run = match is_growing {
                true => shrink(tester, input, run, counts.quickest, &mut notes),
                false => shrunk_if_wrong(tester, input, run, &counts, &mut notes),
            };
            SearchEnd::Found { number: Some(number), run }
        }
        (Some((number, Err(fault))), _) => {
            SearchEnd::Fault(SearchFault::OnInput { number, seed, fault: Box::new(fault) })
        }
        (None, Some(fault)) if counts.passed() == 0 => {
            SearchEnd::Fault(SearchFault::AllUnanswered(Box::new(fault)))
        }
        (None, _) => counts.end(),
    };
    Searched { end, counts, notes }
}

/// One of the largest inputs is worth keeping whole if it was found for its time or memory.
pub(super) fn shrunk_if_wrong(
    tester: &Tester,
    input: Input,
    run: Box<FailedRun>,
    counts: &TrialCounts,
    notes: &mut Vec<SearchNote>,
) -> Box<FailedRun> {
    let is_wrong = run.case.answer.is_some() && !run.is_out_of_resources();
    if is_wrong { shrink(tester, input, run, counts.quickest, notes) } else { run }
}

impl<'a> Hunt<'a> {
    fn is_growing(&self) -> bool {
        self.budget.sizes == InputSizes::Growing
    }

    fn runs_used(&self, log: &HuntLog) -> u64 {
        let made = log.counts.made - self.made_before;
        // Each input of a generator costs a run of that, and each of the largest stands for a way.
        if self.is_growing() && self.tester.source.generator().is_none() {
            (made - log.spared).max(made / MOST_INPUTS_PER_RUN)
        } else {
            made
        }
    }

    /// The number of the next input, from 1, unless the hunt is over.
    fn next_number(&self) -> Option<u64> {
        let mut log = self.log.lock().unwrap();
        let is_late = self.budget.time.is_some_and(|allowed| self.started.elapsed() > allowed);
        let is_over = self.runs_used(&log) >= self.runs
            || !log.stops.is_empty()
            || self.tester.workers.is_cancelled()
            || (log.counts.made > self.made_before && is_late);
        if is_over {
            return None;
        }
        log.counts.made += 1;
        Some(log.counts.made)
    }

    /// False if the hunt is over.
    fn try_next(&self, runner: &mut CaseRunner) -> bool {
        let Some(number) = self.next_number() else { return false };
        let Tester { source, seed, .. } = *self.tester;
        match source.make(runner, seed, number - self.made_before - 1, self.budget.sizes) {
            Ok(input) if self.is_growing() => self.try_growing(runner, number, input),
            Ok(input) => self.try_largest(runner, number, input),
            Err(error) => _ = self.log.lock().unwrap().stops.insert(number, Err(error.into())),
        }
        true
    }

    /// In a hunt that ends at a time, one input must not take a large part of it for the reference alone.
    fn time_limited_tester(&self, log: &HuntLog) -> Tester<'a> {
        let is_first = self.is_growing() && log.counts.made == self.made_before + 1;
        match self.budget.time {
            Some(_) if !is_first => self.tester.with_time_for_reference(
                log.slow_inputs
                    .time_for_reference(self.tester.solution.limits.cpu.max(Reference::SHORT_TIME)),
            ),
            _ => self.tester.clone(),
        }
    }

    fn try_growing(&self, runner: &mut CaseRunner, number: u64, input: Input<'a>) {
        let extent = input.extent();
        let mut log = self.log.lock().unwrap();
        if !log.slow_inputs.has_time_for(&extent) {
            log.counts.passed_over += 1;
            log.spared += 1;
            return;
        }
        let tester = self.time_limited_tester(&log);
        drop(log);
        let started = Instant::now();
        let trial = tester.try_input(runner, &input.text);
        // A hunt that has no time to keep does the same on a busy machine as on an idle one.
        let took = self.budget.time.map_or(Duration::ZERO, |_| started.elapsed());

        let mut log = self.log.lock().unwrap();
        if let Some(reference) = tester.reference.as_ref().filter(|_| trial.is_too_much_for_reference()) {
            log.slow_inputs.add_slow(&extent, took.max(reference.time_limit()));
        } else if log.slow_inputs.is_slow(took) {
            log.slow_inputs.add_slow(&extent, took);
        } else if matches!(trial, Trial::Passed(_)) && !log.counts.has_passed(&input) {
            log.slow_inputs.add_quick(extent, took);
        }
        self.record(&mut log, number, input, trial);
    }

    /// What a brute force cannot answer may still crash the solution, or take it past a limit.
    fn try_largest(&self, runner: &mut CaseRunner, number: u64, input: Input<'a>) {
        let log = self.log.lock().unwrap();
        let comparing = (!log.is_past_reference).then(|| self.time_limited_tester(&log));
        drop(log);
        let compared = comparing.map(|tester| tester.try_input(runner, &input.text));
        let trial = compared.filter(|trial| !trial.is_too_much_for_reference()).unwrap_or_else(|| {
            let mut log = self.log.lock().unwrap();
            log.is_past_reference = true;
            log.counts.beyond_reference += 1;
            drop(log);
            Tester { reference: None, is_timing: true, ..self.tester.clone() }.try_input(runner, &input.text)
        });
        let mut log = self.log.lock().unwrap();
        if let Trial::Passed(pass) = &trial {
            log.counts.largest_times.push((pass.usage.cpu, number - self.made_before - 1));
        }
        self.record(&mut log, number, input, trial);
    }

    fn record(&self, log: &mut HuntLog<'a>, number: u64, input: Input<'a>, trial: Trial) {
        log.counts.stand_ins += u64::from(input.drawing == Drawing::StandIn);
        match trial {
            Trial::Passed(pass) => log.spared += u64::from(!log.counts.add_pass(&input, pass)),
            Trial::Invalid(violation) => log.counts.add_invalid(number, violation),
            Trial::Unanswered(fault) if fault.is_reference_out_of_resources() => {
                log.counts.beyond_reference += 1;
                log.last_unanswered = Some(fault);
            }
            Trial::Unanswered(fault) if self.tester.may_drop_input(&fault) => {
                log.counts.unanswered += 1;
                log.last_unanswered = Some(fault);
            }
            Trial::Unanswered(fault) => _ = log.stops.insert(number, Err(fault)),
            Trial::Failed(run) => _ = log.stops.insert(number, Ok((input, run))),
        }
    }
}
