//! `--growth`: times a solution at doubling sizes.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Setup};
use super::fit::{self, Fit};
use crate::engine::{Activity, Growth, GrowthPoint, HuntFault};
use crate::judge::{CaseRunner, PreparedSolution};
use crate::verdict::Verdict;

const FIRST_SIZE: u64 = 4;
const TIME_ALLOWED: Duration = Duration::from_secs(25);
/// Once a run takes this much longer than the quickest, the ways of being large that are far quicker are left out.
const CLEARLY_SLOWER: Duration = Duration::from_millis(60);
/// The sizes tried between the last that was within the limit and the first that was not.
const MOST_REFINEMENTS: usize = 3;
/// Beyond this, a size is the value of a number rather than a count, and may grow in larger steps.
const LARGEST_COUNT: u64 = 1 << 22;

pub struct Measured {
    pub growth: Growth,
    /// The run that ended the growth, if one failed.
    pub failure: Option<Attempt>,
}

struct Timer<'a> {
    setup: &'a Setup<'a>,
    solution: &'a PreparedSolution,
    runner: CaseRunner,
    /// The ways of being large that are still tried, slowest first.
    ways: Vec<u64>,
    points: Vec<GrowthPoint>,
    failure: Option<Attempt>,
    size_name: String,
    seen: HashSet<blake3::Hash>,
}

/// One run at a time, so that they do not slow each other down.
pub fn measure(
    setup: &Setup,
    solution: &PreparedSolution,
    tell: &mut dyn FnMut(Activity),
) -> Result<Measured, HuntFault> {
    let mut timer = Timer {
        setup,
        solution,
        runner: CaseRunner::new(setup.builder),
        ways: (0..setup.inputs.ways_of_growing()).collect(),
        points: Vec::new(),
        failure: None,
        size_name: String::new(),
        seen: HashSet::new(),
    };
    let started = Instant::now();
    let may_go_on = || started.elapsed() < TIME_ALLOWED && !setup.builder.cancel.is_cancelled();
    let mut size = FIRST_SIZE;
    let mut is_exhausted = false;
    while !is_exhausted && !timer.is_stopped() && may_go_on() {
        tell(Activity::Timing { size });
        let reached = timer.time(size)?;
        // A shape's least size may lie above the first few tried.
        is_exhausted = reached.is_none_or(|reached| reached <= size / 2) || size == u64::MAX;
        let is_all_noise = size >= LARGEST_COUNT && fit::usable(&timer.points).is_empty();
        size = size.max(reached.unwrap_or(0)).saturating_mul(if is_all_noise { 8 } else { 2 });
    }
    for _ in 0..MOST_REFINEMENTS {
        let Some(size) = timer.size_before_limit().filter(|_| may_go_on()) else { break };
        tell(Activity::Timing { size });
        timer.time(size)?;
    }
    let limit = solution.limits.cpu;
    let Fit { exponent, limit_at } = fit::fit(&timer.points, limit);
    let reaches_largest = is_exhausted && !setup.inputs.is_drafted();
    let growth = Growth {
        size_name: timer.size_name,
        points: timer.points,
        exponent,
        limit_at,
        limit,
        reaches_largest,
    };
    Ok(Measured { growth, failure: timer.failure })
}

impl Timer<'_> {
    /// A draft's small inputs may be invalid in a way that its larger ones are not.
    fn is_stopped(&self) -> bool {
        let Some(last) = self.points.last() else { return false };
        let may_be_invalid =
            self.setup.inputs.is_drafted() && last.verdict == Verdict::RuntimeError && self.points.len() <= 2;
        last.verdict.is_failure() && !may_be_invalid
    }

    /// Where the time leaps past the limit, a size in between gives the fit more to go by.
    fn size_before_limit(&self) -> Option<u64> {
        let [.., within, past] = self.points.as_slice() else { return None };
        let between = (within.size as f64 * past.size as f64).sqrt().round() as u64;
        let is_wanted = past.verdict == Verdict::TimeLimit && fit::usable(&self.points).len() < 3;
        (is_wanted && within.size < between && between < past.size).then_some(between)
    }

    /// Runs each way at `size`, and returns the largest size that an input had.
    fn time(&mut self, size: u64) -> Result<Option<u64>, HuntFault> {
        let mut runs: Vec<(u64, u64, Attempt)> = Vec::new();
        let mut reached = None;
        for &way in &self.ways {
            let sized = match self.setup.inputs.at_size(&mut self.runner, self.setup.seed, way, size) {
                Ok(sized) => sized,
                // The input has outgrown the most that a shape may make.
                Err(_) if !self.points.is_empty() && !self.setup.inputs.is_generated() => continue,
                Err(error) => return Err(HuntFault::NoInput(format!("{error:#}"))),
            };
            reached = reached.max(Some(sized.size));
            if !self.seen.insert(blake3::hash(&sized.input.text)) {
                continue;
            }
            self.size_name = sized.name;
            let attempt = self.setup.attempt_on(&mut self.runner, self.solution, &sized.input.text)?;
            let is_conclusive = attempt.has_failed() && !self.may_be_invalid(&attempt);
            runs.push((way, sized.size, attempt));
            if is_conclusive {
                break;
            }
        }
        self.record(runs);
        Ok(reached)
    }

    fn may_be_invalid(&self, attempt: &Attempt) -> bool {
        self.setup.inputs.is_drafted()
            && !matches!(attempt.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// Keeps the worst of the runs at one size as its point. Each run has its way and its size.
    fn record(&mut self, mut runs: Vec<(u64, u64, Attempt)>) {
        if runs.iter().any(|(.., attempt)| !attempt.has_failed()) {
            runs.retain(|(.., attempt)| !attempt.has_failed() || !self.may_be_invalid(attempt));
        }
        runs.sort_by_key(|(.., attempt)| std::cmp::Reverse((attempt.has_failed(), attempt.result.usage.cpu)));
        let Some((_, _, worst)) = runs.first() else { return };
        let slowest = worst.result.usage.cpu;
        let start_up = self.points.iter().map(|point| point.usage.cpu).min().unwrap_or(slowest);
        if slowest > 2 * start_up + CLEARLY_SLOWER {
            let is_close = |cpu: Duration| cpu.saturating_sub(start_up) * 2 > slowest - start_up;
            self.ways = runs
                .iter()
                .filter(|(.., attempt)| is_close(attempt.result.usage.cpu))
                .map(|run| run.0)
                .take(3)
                .collect();
        }
        let (_, size, worst) = runs.swap_remove(0);
        let point = GrowthPoint { size, usage: worst.result.usage, verdict: worst.result.verdict };
        // What lies beyond a failure, or at the same size, is replaced.
        self.points.retain(|other| other.size != size && !(worst.has_failed() && other.size > size));
        self.points.insert(self.points.partition_point(|other| other.size < size), point);
        if worst.has_failed() {
            self.failure = Some(worst);
        }
    }
}
