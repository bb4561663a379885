//! Collects one solution's results as workers finish them, and settles them in order.
//!
//! Whether the remaining cases are skipped depends only on settled results, so a solution gets the
//! same report whatever the number of workers.

use std::collections::BTreeMap;

use super::{CaseResult, StopRule, Submission};
use crate::verdict::Verdict;

const TIME_LIMITS_BEFORE_SKIPPING: usize = 3;
const UNCHECKED_OUTPUTS_KEPT: usize = 20;

#[derive(Default)]
pub struct Tally {
    started: usize,
    running: usize,
    /// By position, until all before them have finished.
    early: BTreeMap<usize, CaseResult>,
    pub settled: Vec<CaseResult>,
    first_failure: Option<usize>,
    time_limits: usize,
    unchecked: usize,
}

impl Tally {
    /// The position of the next case to run, if any is left.
    pub fn start(&mut self, entry: &Submission) -> Option<usize> {
        (self.started < entry.cases.len()).then(|| {
            (self.started, self.running) = (self.started + 1, self.running + 1);
            self.started - 1
        })
    }

    pub fn is_complete(&self, entry: &Submission) -> bool {
        self.running == 0 && self.settled.len() == entry.cases.len()
    }

    pub fn finish(&mut self, entry: &Submission, stop: StopRule, position: usize, result: CaseResult) {
        self.running -= 1;
        self.early.insert(position, result);
        while let Some(result) = self.early.remove(&self.settled.len()) {
            let (verdict, expectation) = (result.verdict, &entry.solution.expectation);
            self.settle(result);
            let is_decisive =
                verdict.is_failure() && (!expectation.permits(verdict) || expectation.is_met_by(&[verdict]));
            let reason = match stop {
                StopRule::FirstFailure if is_decisive => "skipped after the first failure",
                StopRule::ThreeTimeLimits
                    if self.time_limits >= TIME_LIMITS_BEFORE_SKIPPING && !self.awaits_its_failure(entry) =>
                {
                    "skipped after three TLEs; --all-cases runs it"
                }
                _ => continue,
            };
            let skip = |&index: &usize| {
                CaseResult::without_run(
                    index,
                    &entry.problem.cases[index].name,
                    Verdict::Skipped,
                    Some(reason.into()),
                )
            };
            self.settled.extend(entry.cases[self.settled.len()..].iter().map(skip));
            self.started = entry.cases.len();
        }
    }

    /// A solution filed under crashes may be slow on the way to the case that it crashes on.
    fn awaits_its_failure(&self, entry: &Submission) -> bool {
        let verdicts: Vec<Verdict> = self.settled.iter().map(|case| case.verdict).collect();
        entry.solution.expectation.is_still_open(&verdicts)
    }

    /// Drops the evidence that will not be shown.
    fn settle(&mut self, mut result: CaseResult) {
        self.time_limits += usize::from(result.verdict == Verdict::TimeLimit);
        self.unchecked += usize::from(result.verdict == Verdict::Ran);
        if result.verdict.is_failure()
            && self.first_failure.is_none_or(|first| result.index < self.settled[first].index)
        {
            if let Some(previous) = self.first_failure.replace(self.settled.len()) {
                self.settled[previous].evidence = None;
            }
        } else if result.verdict != Verdict::Ran || self.unchecked > UNCHECKED_OUTPUTS_KEPT {
            result.evidence = None;
        }
        self.settled.push(result);
    }
}
