//! Times a solution at doubling sizes.

use std::time::{Duration, Instant};

use super::fit::{self, Fit};
use super::outcome::{SearchEnd, SearchFault, Searched, TrialCounts};
use super::trial::{FailedRun, Tester, Trial};
use crate::engine::Activity;
use crate::inputs::Doubt;
use crate::judge::{CaseRunner, Usage};
use crate::verdict::Verdict;

const FIRST_SIZE: u64 = 4;
/// The first way of being large has the deepest trees, whose cost may show late, so it is always tried.
const DEEPEST_WAY: u64 = 0;
/// A way that has passed at this many sizes makes valid inputs, so a crash after that comes from the size.
const PASSES_OF_VALID_WAY: u32 = 4;
const TIME_ALLOWED: Duration = Duration::from_secs(25);
/// Once a run takes this much longer than the quickest, the ways of being large that are far quicker are left out.
const CLEARLY_SLOWER: Duration = Duration::from_millis(60);
/// The sizes tried between the last that was within the limit and the first that was not.
const MOST_REFINEMENTS: usize = 3;
/// Beyond this, a size is the value of a number rather than a count, and may grow in larger steps.
const LARGEST_COUNT: u64 = 1 << 22;

/// How a solution's time grows with the size of its input.
#[derive(Clone, Debug)]
pub struct Growth {
    /// What is counted, such as `n`.
    pub size_name: String,
    /// The slowest run at each size, smallest first.
    pub points: Vec<GrowthPoint>,
    pub exponent: Option<f64>,
    /// The size near which the time limit is exceeded.
    pub limit_at: Option<u64>,
    pub limit: Duration,
    /// The largest valid inputs were timed.
    reaches_largest: bool,
    /// The size of the largest input and its name, where a shape or a statement gives it.
    pub largest: Option<(u64, String)>,
}

impl Growth {
    /// Whether the largest inputs are within the limits. A curve alone settles nothing.
    pub fn fits(&self) -> Option<bool> {
        match self.points.last()?.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => self.largest.is_some().then_some(false),
            verdict => (self.reaches_largest && !verdict.is_failure()).then_some(true),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GrowthPoint {
    pub size: u64,
    pub usage: Usage,
    pub verdict: Verdict,
}

struct Timer<'a> {
    tester: &'a Tester<'a>,
    runner: CaseRunner,
    /// The ways of being large that are still tried, slowest first.
    ways: Vec<u64>,
    /// For each way, at how many sizes it has passed.
    passes: Vec<u32>,
    points: Vec<GrowthPoint>,
    /// The last point's failure may come from an input that the statement forbids.
    is_in_doubt: bool,
    /// The run that ended the growth, if one failed.
    failure: Option<Box<FailedRun>>,
    /// The first failure that other inputs of its size got past.
    first_in_doubt: Option<Box<FailedRun>>,
    size_name: String,
    /// The shape allows an input that could not be made.
    has_unmade_input: bool,
    counts: TrialCounts,
}

/// The run of one way at one size.
struct TimedRun {
    way: u64,
    point: GrowthPoint,
    failure: Option<Box<FailedRun>>,
    /// It failed in a way that may come from an input that the statement forbids.
    is_in_doubt: bool,
}

/// One run at a time, so that they do not slow each other down. There is no growth after a fault.
pub fn measure_growth(tester: &Tester) -> (Searched, Option<Growth>) {
    let mut timer = Timer {
        tester,
        runner: CaseRunner::new(tester.workers.builder),
        ways: (0..tester.source.ways_of_growing()).collect(),
        passes: vec![0; tester.source.ways_of_being_largest() as usize],
        points: Vec::new(),
        is_in_doubt: false,
        failure: None,
        size_name: String::new(),
        first_in_doubt: None,
        has_unmade_input: false,
        counts: TrialCounts::default(),
    };
    let stated = tester.source.largest_size();
    let is_exhausted = match timer.time_all_sizes(stated.as_ref().map(|(size, _)| *size)) {
        Ok(is_exhausted) => is_exhausted,
        Err(fault) => return (fault.into(), None),
    };
    let Timer { points, failure, size_name, first_in_doubt, has_unmade_input, mut counts, .. } = timer;
    counts.worst = points.iter().map(|point| point.usage).fold(Usage::default(), Usage::max);
    // A failure that other inputs got past is taken for that of an invalid input, unless a statement gave the bounds.
    let is_last = points.last().is_some_and(|last| last.verdict.is_failure());
    let failure = if is_last { failure } else { first_in_doubt.or(failure).filter(|_| stated.is_some()) };
    let end = match failure {
        Some(run) => SearchEnd::Found { number: None, run },
        None => counts.end(),
    };
    let limit = tester.solution.limits.cpu;
    let Fit { exponent, limit_at } = fit::fit(&points, limit);
    let reaches_largest = is_exhausted
        && tester.source.knows_largest()
        && !matches!(tester.source.doubt, Some(Doubt::ReadsNoCase(..)))
        && counts.invalid == 0
        && !has_unmade_input;
    let growth = Growth { size_name, points, exponent, limit_at, limit, reaches_largest, largest: stated };
    let has_fault = matches!(end, SearchEnd::Fault(_));
    (Searched { end, counts, notes: Vec::new() }, (!has_fault).then_some(growth))
}

impl Timer<'_> {
    /// Returns whether the source has no larger input.
    fn time_all_sizes(&mut self, stated: Option<u64>) -> Result<bool, SearchFault> {
        let workers = self.tester.workers;
        let started = Instant::now();
        let may_go_on = || started.elapsed() < TIME_ALLOWED && !workers.is_cancelled();
        let mut size = FIRST_SIZE;
        let mut is_exhausted = false;
        while !is_exhausted && !self.is_stopped() && may_go_on() {
            // That the largest input fits is said of all the ways.
            if stated.is_some_and(|stated| size >= stated) {
                let others = (0..self.passes.len() as u64).filter(|way| !self.ways.contains(way));
                self.ways.extend(Vec::from_iter(others));
            }
            let reached = self.time(size)?;
            // A shape's least size may lie above the first few tried.
            is_exhausted = reached.is_none_or(|reached| reached <= size / 2) || size == u64::MAX;
            let is_all_noise = size >= LARGEST_COUNT && fit::usable(&self.points).is_empty();
            size = size.max(reached.unwrap_or(0)).saturating_mul(if is_all_noise { 8 } else { 2 });
        }
        for _ in 0..MOST_REFINEMENTS {
            let Some(size) = self.size_before_limit().filter(|_| may_go_on()) else { break };
            self.time(size)?;
        }
        Ok(is_exhausted)
    }

    /// Small inputs may be invalid in a way that larger ones are not.
    fn is_stopped(&self) -> bool {
        let Some(last) = self.points.last() else { return false };
        last.verdict.is_failure() && !(self.is_in_doubt && self.points.len() <= 2)
    }

    fn may_be_invalid(&self, way: u64, run: &FailedRun) -> bool {
        !run.is_out_of_resources()
            && !self.tester.source.is_confirmed()
            && self.passes[way as usize] < PASSES_OF_VALID_WAY
    }

    /// Where the time leaps past the limit, a size in between gives the fit more to go by.
    fn size_before_limit(&self) -> Option<u64> {
        let [.., within, past] = self.points.as_slice() else { return None };
        let between = (within.size as f64 * past.size as f64).sqrt().round() as u64;
        let is_wanted = past.verdict == Verdict::TimeLimit && fit::usable(&self.points).len() < 3;
        (is_wanted && within.size < between && between < past.size).then_some(between)
    }

    /// Runs each way at `size`, and returns the largest size that an input had. Once there are valid
    /// inputs, only those count, so that a validator's upper bound ends the growth.
    fn time(&mut self, size: u64) -> Result<Option<u64>, SearchFault> {
        let Tester { workers, source, seed, name, .. } = *self.tester;
        workers.report(0, 0, Activity::Timing { solution: name, size });
        let mut runs = Vec::new();
        let mut reached = None;
        for &way in &self.ways {
            let input = match source.at_size(&mut self.runner, seed, way, size) {
                Ok(input) => input,
                // The input has outgrown the most that a shape may make.
                Err(_) if !self.points.is_empty() && source.generator().is_none() => {
                    self.has_unmade_input = true;
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            self.counts.made += 1;
            let (size, size_name) = input.size();
            let trial = self.tester.try_input(&mut self.runner, &input.text);
            if self.points.is_empty() || !matches!(trial, Trial::Invalid(_)) {
                reached = reached.max(Some(size));
            }
            let (usage, verdict, failure) = match trial {
                Trial::Unanswered(fault) => return Err(fault),
                Trial::Invalid(violation) => {
                    self.counts.add_invalid(self.counts.made, violation);
                    continue;
                }
                Trial::Passed(pass) => {
                    if !self.counts.add_pass(&input, pass) {
                        continue;
                    }
                    self.passes[way as usize] += 1;
                    (pass.usage, pass.verdict, None)
                }
                Trial::Failed(run) => (run.result.usage, run.result.verdict, Some(run)),
            };
            size_name.clone_into(&mut self.size_name);
            let is_in_doubt = failure.as_ref().is_some_and(|run| self.may_be_invalid(way, run));
            runs.push(TimedRun { way, point: GrowthPoint { size, usage, verdict }, failure, is_in_doubt });
            if verdict.is_failure() && !is_in_doubt {
                break;
            }
        }
        self.record(runs);
        Ok(reached)
    }

    /// Keeps the worst of the runs at one size as its point.
    fn record(&mut self, mut runs: Vec<TimedRun>) {
        if !runs.iter().all(|run| run.is_in_doubt) {
            let first = runs.iter_mut().find(|run| run.is_in_doubt).and_then(|run| run.failure.take());
            self.first_in_doubt = self.first_in_doubt.take().or(first);
            runs.retain(|run| !run.is_in_doubt);
        }
        runs.sort_by_key(|run| std::cmp::Reverse((run.failure.is_some(), run.point.usage.cpu)));
        let Some(slowest) = runs.first().map(|run| run.point.usage.cpu) else { return };
        let start_up = self.points.iter().map(|point| point.usage.cpu).min().unwrap_or(slowest);
        if slowest > 2 * start_up + CLEARLY_SLOWER && !self.tester.source.has_several_groups() {
            let is_close =
                |run: &&TimedRun| run.point.usage.cpu.saturating_sub(start_up) * 2 > slowest - start_up;
            self.ways = runs.iter().filter(is_close).map(|run| run.way).take(3).collect();
            self.ways.extend((!self.ways.contains(&DEEPEST_WAY)).then_some(DEEPEST_WAY));
        }
        let TimedRun { point, failure, is_in_doubt, .. } = runs.swap_remove(0);
        self.is_in_doubt = is_in_doubt;
        // What lies beyond a failure, or at the same size, is replaced.
        self.points
            .retain(|other| other.size != point.size && !(failure.is_some() && other.size > point.size));
        self.points.insert(self.points.partition_point(|other| other.size < point.size), point);
        self.failure = failure.or(self.failure.take());
    }
}
