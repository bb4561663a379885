//! Collects one solution's results as workers finish them, and settles them in order.
//!
//! Whether the remaining cases are skipped depends only on settled results, so a solution gets the
//! same report whatever the number of workers.

use std::collections::BTreeMap;

use super::options::StopRule;
use super::submission::Submission;
use crate::judge::{CaseResult, Reason};
use crate::verdict::Verdict;

const TIME_LIMITS_BEFORE_SKIPPING: usize = 3;
const OTHER_OUTPUTS_KEPT: usize = 20;
const STDERR_BYTES_KEPT: usize = 4 << 20;

#[derive(Default)]
pub struct Tally {
    started: usize,
    running: usize,
    /// By position, until all before them have finished.
    early: BTreeMap<usize, CaseResult>,
    pub settled: Vec<CaseResult>,
    first_failure: Option<usize>,
    time_limits: usize,
    /// How many results other than the first failure have kept their evidence.
    outputs: usize,
    stderr_bytes: usize,
}

impl Tally {
    /// The position of the next case to run, if any is left.
    pub fn start(&mut self, submission: &Submission) -> Option<usize> {
        if self.started == submission.cases.len() {
            return None;
        }
        self.started += 1;
        self.running += 1;
        Some(self.started - 1)
    }

    pub fn is_complete(&self, submission: &Submission) -> bool {
        self.running == 0 && self.settled.len() == submission.cases.len()
    }

    pub fn finish(&mut self, submission: &Submission, stop: StopRule, position: usize, result: CaseResult) {
        self.running -= 1;
        self.early.insert(position, result);
        while let Some(result) = self.early.remove(&self.settled.len()) {
            let verdict = result.verdict;
            self.settle(result);
            if let Some(reason) = self.reason_to_stop(submission, stop, verdict) {
                self.skip_rest(submission, &reason);
            }
        }
    }

    fn reason_to_stop(&self, submission: &Submission, stop: StopRule, last: Verdict) -> Option<Reason> {
        let expectation = &submission.solution.expectation;
        let is_decisive = last.is_failure() && (!expectation.permits(last) || expectation.is_met_by(&[last]));
        let is_too_slow =
            || self.time_limits >= TIME_LIMITS_BEFORE_SKIPPING && !self.awaits_its_failure(submission);
        match stop {
            StopRule::FirstFailure if is_decisive => Some(Reason::SkippedAfterFailure),
            StopRule::ThreeTimeLimits if is_too_slow() => Some(Reason::SkippedAfterTimeLimits),
            _ => None,
        }
    }

    fn skip_rest(&mut self, submission: &Submission, reason: &Reason) {
        for &index in &submission.cases[self.settled.len()..] {
            let name = &submission.problem.cases[index].name;
            let skipped = CaseResult::without_run(name, Verdict::Skipped, Some(reason.clone()));
            self.settled.push(CaseResult { index: Some(index), ..skipped });
        }
        self.started = submission.cases.len();
    }

    /// A solution filed under crashes may be slow on the way to the case that it crashes on.
    fn awaits_its_failure(&self, submission: &Submission) -> bool {
        let verdicts: Vec<Verdict> = self.settled.iter().map(|case| case.verdict).collect();
        submission.solution.expectation.is_still_open(&verdicts)
    }

    /// Drops the texts that will not be shown, so that memory does not grow with the number of cases.
    fn settle(&mut self, mut result: CaseResult) {
        self.time_limits += usize::from(result.verdict == Verdict::TimeLimit);
        self.stderr_bytes += result.stderr.as_ref().map_or(0, String::len);
        result.stderr.take_if(|_| self.stderr_bytes > STDERR_BYTES_KEPT);
        let is_whole = |result: &CaseResult| {
            result.evidence.as_ref().is_some_and(|evidence| evidence.whole_output.is_some())
        };
        let is_first_failure = result.verdict.is_failure()
            && self.first_failure.is_none_or(|first| result.index < self.settled[first].index);
        if is_first_failure {
            if let Some(previous) =
                self.first_failure.replace(self.settled.len()).filter(|_| !is_whole(&result))
            {
                self.settled[previous].evidence = None;
            }
        } else if (result.verdict == Verdict::Ran || is_whole(&result)) && self.outputs < OTHER_OUTPUTS_KEPT {
            self.outputs += 1;
        } else {
            result.evidence = None;
        }
        self.settled.push(result);
    }
}
