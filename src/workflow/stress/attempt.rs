//! Tries a solution on one generated input, with the reference's output as the answer.

use std::time::{Duration, Instant};

use super::inputs::Inputs;
use crate::build::Builder;
use crate::data::Data;
use crate::engine::HuntFault;
use crate::judge::{CaseResult, CaseRunner, PreparedSolution};
use crate::limits::{KIB, Limits};
use crate::problem::Case;
use crate::verdict::Verdict;

/// A reference may be a brute force, so it gets at least this long.
const REFERENCE_TIME: Duration = Duration::from_secs(10);
/// For the same reason, it is checked on a few small cases only.
const CHECKED_BYTES: u64 = KIB;
const CHECKED_CASES: usize = 20;
const CHECKING_TIME: Duration = Duration::from_secs(1);

/// The solution whose outputs are trusted.
pub struct Reference {
    pub name: String,
    solution: PreparedSolution,
}

/// A generated case, and how the solution did on it.
pub struct Attempt {
    pub case: Case,
    pub result: CaseResult,
}

/// What every attempt of a hunt shares.
pub struct Setup<'a> {
    pub builder: &'a Builder<'a>,
    pub inputs: &'a Inputs,
    /// Without one, only crashes and broken limits are found.
    pub reference: Option<&'a Reference>,
    pub seed: u64,
}

impl Reference {
    pub fn new(name: &str, solution: &PreparedSolution) -> Self {
        let usual = solution.limits;
        let limits = Limits::new(REFERENCE_TIME.max(usual.cpu * 2), usual.memory * 4, usual.output);
        Self { name: name.to_owned(), solution: solution.with_limits(limits) }
    }

    /// A difference only counts if the reference is right where the answers are known.
    pub fn check_on_known_cases(&self, builder: &Builder) -> Result<(), HuntFault> {
        let problem = &self.solution.problem;
        if problem.shares_out_cases() {
            return Ok(());
        }
        let mut runner = CaseRunner::new(builder);
        let is_small = |case: &&Case| case.input.open().is_ok_and(|input| input.length <= CHECKED_BYTES);
        let started = Instant::now();
        let cases = problem.cases.iter().filter(is_small).take(CHECKED_CASES);
        for case in cases.take_while(|_| started.elapsed() < CHECKING_TIME) {
            let result = runner.judge(&self.solution, case);
            if result.verdict == Verdict::WrongAnswer {
                return Err(HuntFault::ReferenceIsWrong {
                    name: self.name.clone(),
                    result: Box::new(result),
                });
            }
        }
        Ok(())
    }
}

impl Attempt {
    pub fn has_failed(&self) -> bool {
        self.result.verdict.is_failure()
    }
}

impl Setup<'_> {
    pub fn attempt(
        &self,
        runner: &mut CaseRunner,
        solution: &PreparedSolution,
        input: &[u8],
    ) -> Result<Attempt, HuntFault> {
        // A package's arguments for its last group hold for a new case too.
        let options = solution.problem.cases.last().and_then(|case| case.options.clone());
        let mut case = Case { options, ..Case::new("", Data::of(input), None) };
        if let Some(Reference { name, solution }) = self.reference {
            let output = runner.output_of(solution, &case);
            case.answer =
                Some(output.map_err(|result| HuntFault::ReferenceFailed { name: name.clone(), result })?);
        }
        let result = runner.judge(solution, &case);
        if result.verdict == Verdict::JudgeError {
            return Err(HuntFault::NotJudged(Box::new(result)));
        }
        Ok(Attempt { case, result })
    }
}
