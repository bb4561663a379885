//! The solution whose outputs a hunt trusts.

use std::time::{Duration, Instant};

use crate::data::Data;
use crate::engine::HuntFault;
use crate::judge::{CaseRunner, PreparedSolution};
use crate::limits::{KIB, Limits};
use crate::problem::Case;
use crate::verdict::Verdict;

/// A reference may be a brute force, so it gets at least this long.
const LEAST_TIME: Duration = Duration::from_secs(10);
/// An input that takes it longer than this is not worth the wait, if another will do.
const HURRIED_TIME: Duration = Duration::from_secs(1);
/// It is checked on the smallest of the known cases only, for about this long.
const CHECKING_TIME: Duration = Duration::from_secs(1);
const CHECKED_BYTES: u64 = 64 * KIB;
const CHECKED_CASES: usize = 50;

#[derive(Clone)]
pub struct Reference {
    pub name: String,
    solution: PreparedSolution,
}

impl Reference {
    pub fn new(name: &str, solution: &PreparedSolution) -> Self {
        let usual = solution.limits;
        let limits = Limits::new(LEAST_TIME.max(usual.cpu * 2), usual.memory * 4, usual.output);
        Self { name: name.to_owned(), solution: solution.with_limits(limits) }
    }

    /// For inputs that can be done without.
    pub fn hurried(&self) -> Self {
        Self {
            name: self.name.clone(),
            solution: self.solution.with_limits(self.solution.limits.with_cpu(HURRIED_TIME)),
        }
    }

    /// `case` has no answer yet.
    pub fn answer(&self, runner: &mut CaseRunner, case: &Case) -> Result<Data, HuntFault> {
        let output = runner.output_of(&self.solution, case);
        output
            .map(|(output, _)| output)
            .map_err(|result| HuntFault::ReferenceFailed { name: self.name.clone(), result })
    }

    /// An answer that the checker would not take as an output must not be held against a solution.
    pub fn check_own_answer(&self, runner: &mut CaseRunner, case: &Case) -> Result<(), HuntFault> {
        let Some(answer) = case.answer.as_ref().filter(|_| self.solution.has_checker()) else {
            return Ok(());
        };
        match runner.check_output(&self.solution, case, answer) {
            result if result.verdict == Verdict::Accepted => Ok(()),
            result => Err(HuntFault::ReferenceRejected { name: self.name.clone(), result: Box::new(result) }),
        }
    }

    /// A difference only counts if the reference is right where the answers are known.
    pub fn check_on_known_cases(&self, runner: &mut CaseRunner, known: &[usize]) -> Result<(), HuntFault> {
        let cases = known.iter().take(CHECKED_CASES).map(|&index| &self.solution.problem.cases[index]);
        let mut small: Vec<(u64, &Case)> =
            cases.filter_map(|case| Some((case.input.open().ok()?.length, case))).collect();
        small.retain(|(length, case)| *length <= CHECKED_BYTES && case.answer.is_some());
        small.sort_by_key(|(length, _)| *length);
        let hurried = self.hurried().solution;
        let started = Instant::now();
        for (_, case) in small.into_iter().take_while(|_| started.elapsed() < CHECKING_TIME) {
            let result = runner.judge(&hurried, case);
            if matches!(
                result.verdict,
                Verdict::WrongAnswer | Verdict::Presentation | Verdict::Partial | Verdict::RuntimeError
            ) {
                return Err(HuntFault::ReferenceIsWrong {
                    name: self.name.clone(),
                    result: Box::new(result),
                });
            }
        }
        Ok(())
    }
}
