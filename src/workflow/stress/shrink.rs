//! Makes a failing input as small as it can be while it still fails in the same way, and surely so.

use std::time::{Duration, Instant};

use super::attempt::{Attempt, Setup};
use super::reference::Reference;
use crate::engine::{Activity, HuntNote};
use crate::judge::{CaseRunner, PreparedSolution};
use crate::limits::Limits;
use crate::verdict::Verdict;
use crate::workflow::inputs::{Input, Oracle};

const SHRINK_FOR: Duration = Duration::from_secs(15);
const TELL_EVERY: Duration = Duration::from_millis(100);
/// A shorter limit than this would be all noise.
const SHORTEST_LIMIT: Duration = Duration::from_millis(50);

/// Asks whether smaller inputs still get `verdict`.
struct Search<'a> {
    setup: &'a Setup<'a>,
    /// The same, with less time for the reference.
    hurried: Setup<'a>,
    /// Longer inputs than this are too much for the reference.
    longest_answerable: u64,
    runner: CaseRunner,
    solution: PreparedSolution,
    verdict: Verdict,
    /// The search is given up when an input passes but takes longer than this.
    too_slow: Duration,
    is_given_up: bool,
    shortest: u64,
    started: Instant,
    told: Instant,
    tell: &'a mut dyn FnMut(Activity),
}

/// `quickest` is the least time that any input has taken. Also returns what the user should know.
pub fn shrink(
    setup: &Setup,
    mut input: Input,
    mut attempt: Attempt,
    quickest: Option<Duration>,
    tell: &mut dyn FnMut(Activity),
) -> (Attempt, Option<HuntNote>) {
    let solution = &attempt.solution.clone();
    let hurried = setup.reference.map(Reference::hurried);
    let limits = solution.limits;
    let verdict = attempt.result.verdict;
    let mut search = Search {
        setup,
        hurried: Setup { reference: hurried.as_ref(), ..*setup },
        longest_answerable: u64::MAX,
        runner: CaseRunner::new(setup.builder),
        solution: solution.clone(),
        verdict,
        too_slow: Duration::MAX,
        is_given_up: false,
        shortest: input.length(),
        started: Instant::now(),
        told: Instant::now(),
        tell,
    };
    // An endless loop shows under any limit, so a short one saves most of the waiting.
    if verdict == Verdict::TimeLimit {
        let start_up = quickest.unwrap_or(limits.cpu / 8);
        let short = (limits.cpu / 10).max(start_up * 4).max(SHORTEST_LIMIT).min(limits.cpu);
        let guess = search.descend(&input, limits.with_cpu(short), short / 2);
        if guess.text != input.text
            && let Some(confirmed) = search.failure(&guess, solution)
        {
            input = guess.clone();
            attempt = confirmed;
        }
        if !search.is_given_up && guess.text == input.text {
            return (attempt, None);
        }
    }
    // An input just at a limit would pass every other time.
    let with_margin = match verdict {
        Verdict::TimeLimit => limits.with_cpu(limits.cpu * 3 / 2),
        Verdict::MemoryLimit => Limits { memory: limits.memory / 4 * 5, ..limits },
        _ => limits,
    };
    let smallest = search.descend(&input, with_margin, Duration::MAX);
    match search.failure(&smallest, solution) {
        Some(confirmed) => (confirmed, search.is_given_up.then_some(HuntNote::ShrinkingStopped(SHRINK_FOR))),
        None => (attempt, Some(HuntNote::FailsOnlySometimes)),
    }
}

impl Search<'_> {
    fn failure(&mut self, input: &Input, solution: &PreparedSolution) -> Option<Attempt> {
        let attempt = self.setup.attempt_on(&mut self.runner, solution, &input.text).ok();
        attempt.filter(|attempt| attempt.result.verdict == self.verdict)
    }

    /// The smallest input found that fails under `limits`.
    fn descend(&mut self, from: &Input, limits: Limits, too_slow: Duration) -> Input {
        self.solution.limits = limits;
        self.too_slow = too_slow;
        self.is_given_up = false;
        self.shortest = from.length();
        self.setup.inputs.shrink(self.setup.seed, from.clone(), self)
    }
}

impl Oracle for Search<'_> {
    fn runner(&mut self) -> &mut CaseRunner {
        &mut self.runner
    }

    fn should_go_on(&mut self) -> bool {
        if self.told.elapsed() > TELL_EVERY {
            (self.tell)(Activity::Shrinking { verdict: self.verdict, bytes: self.shortest });
            self.told = Instant::now();
        }
        self.is_given_up |= self.started.elapsed() > SHRINK_FOR || self.setup.builder.cancel.is_cancelled();
        !self.is_given_up
    }

    fn still_fails(&mut self, text: &[u8]) -> bool {
        if text.len() as u64 > self.longest_answerable {
            return false;
        }
        let result = match self.hurried.attempt_on(&mut self.runner, &self.solution, text) {
            Ok(attempt) => attempt.result,
            // An input on which the reference fails is no use.
            Err(fault) => {
                if fault.is_reference_out_of_resources() {
                    self.longest_answerable = text.len() as u64 / 4;
                }
                return false;
            }
        };
        if result.verdict == self.verdict {
            self.shortest = text.len() as u64;
        } else if result.usage.cpu > self.too_slow {
            self.is_given_up = true;
        }
        result.verdict == self.verdict
    }
}
