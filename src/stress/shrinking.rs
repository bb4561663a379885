//! Makes a finding as small as it can be while it still fails in the same way, and surely so.

use std::time::{Duration, Instant};

use super::hunt::{Finding, Hunt};
use super::inputs::Input;
use crate::engine::{CaseRunner, PreparedSolution};
use crate::limits::Limits;
use crate::text;
use crate::verdict::Verdict;

const SHRINK_FOR: Duration = Duration::from_secs(15);
const TELL_EVERY: Duration = Duration::from_millis(100);
/// A shorter limit than this would be all noise.
const SHORTEST_LIMIT: Duration = Duration::from_millis(50);

struct Search<'a> {
    hunt: &'a Hunt<'a>,
    bench: CaseRunner,
    trial: &'a mut PreparedSolution,
    verdict: Verdict,
    started: Instant,
    tell: &'a mut dyn FnMut(&str),
}

fn with_cpu(limits: Limits, cpu: Duration) -> Limits {
    Limits { cpu, wall: Limits::new(cpu, limits.memory, limits.output).wall, ..limits }
}

impl Hunt<'_> {
    /// `quickest` is the least time that any input has taken. Also returns what the user should know.
    pub(super) fn shrink(
        &self,
        trial: &mut PreparedSolution,
        mut input: Input,
        mut finding: Finding,
        quickest: Option<Duration>,
        tell: &mut dyn FnMut(&str),
    ) -> (Finding, Option<String>) {
        let (limits, verdict, bench) = (trial.limits, finding.result.verdict, CaseRunner::new(self.builder));
        let mut search = Search { hunt: self, bench, trial, verdict, started: Instant::now(), tell };
        // An endless loop shows under any limit, so a short one saves most of the waiting.
        if verdict == Verdict::TimeLimit {
            let start_up = quickest.unwrap_or(limits.cpu / 8);
            let short = (limits.cpu / 10).max(start_up * 4).max(SHORTEST_LIMIT).min(limits.cpu);
            let (guess, is_settled) = search.descend(&input, with_cpu(limits, short), short / 2);
            if guess.text != input.text
                && let Some(confirmed) = search.failure(&guess, limits)
            {
                (input, finding) = (guess.clone(), confirmed);
            }
            if is_settled && guess.text == input.text {
                return (finding, None);
            }
        }
        // An input just at a limit would pass every other time.
        let sure = match verdict {
            Verdict::TimeLimit => with_cpu(limits, limits.cpu * 3 / 2),
            Verdict::MemoryLimit => Limits { memory: limits.memory / 4 * 5, ..limits },
            _ => limits,
        };
        let (smallest, is_settled) = search.descend(&input, sure, Duration::MAX);
        let unfinished = || format!("shrinking was stopped after {}", text::seconds(SHRINK_FOR));
        match search.failure(&smallest, limits) {
            Some(confirmed) => (confirmed, (!is_settled).then(unfinished)),
            None => (finding, Some("the solution does not fail on the same input every time".into())),
        }
    }
}

impl Search<'_> {
    fn failure(&mut self, input: &Input, limits: Limits) -> Option<Finding> {
        self.trial.limits = limits;
        let finding = self.hunt.attempt(&mut self.bench, self.trial, &input.text).ok();
        finding.filter(|finding| finding.result.verdict == self.verdict)
    }

    /// The smallest failing input found, and whether the search came to its natural end. It is
    /// given up when an input passes but takes longer than `slow`.
    fn descend(&mut self, from: &Input, limits: Limits, slow: Duration) -> (Input, bool) {
        let Self { hunt, bench, trial, verdict, started, tell } = self;
        trial.limits = limits;
        let (mut shortest, mut told, mut is_settled) = (from.length(), Instant::now(), true);
        let smallest = hunt.inputs.shrink(bench, hunt.seed, from.clone(), |bench, candidate| {
            if told.elapsed() > TELL_EVERY {
                tell(&format!("shrinking a {verdict}, now {}", text::size(shortest)));
                told = Instant::now();
            }
            is_settled &= started.elapsed() < SHRINK_FOR && !hunt.builder.cancel.is_cancelled();
            let Some(candidate) = candidate.filter(|_| is_settled) else {
                return is_settled.then_some(false);
            };
            // An input on which the reference fails is no use.
            let Ok(Finding { result, .. }) = hunt.attempt(bench, trial, candidate) else {
                return Some(false);
            };
            if result.verdict == *verdict {
                shortest = candidate.len() as u64;
            } else if result.cpu > slow {
                is_settled = false;
            }
            Some(result.verdict == *verdict)
        });
        (smallest, is_settled)
    }
}
