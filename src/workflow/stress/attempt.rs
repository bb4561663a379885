//! Tries a solution on one generated input.

use super::reference::Reference;
use super::request::Goal;
use crate::build::Builder;
use crate::data::Data;
use crate::engine::HuntFault;
use crate::judge::{CaseResult, CaseRunner, PreparedSolution};
use crate::problem::Case;
use crate::verdict::Verdict;
use crate::workflow::inputs::Inputs;

/// What every attempt of a hunt shares.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub builder: &'a Builder<'a>,
    pub goal: &'a Goal,
    pub inputs: &'a Inputs,
    /// Without one, only crashes, broken limits and the checker's rejections are found.
    pub reference: Option<&'a Reference>,
    pub seed: u64,
}

/// The solution that is tried.
#[derive(Clone)]
pub struct Subject {
    pub solution: PreparedSolution,
    /// A build with sanitizers, to be tried first. Its time and memory prove nothing.
    pub checked: Option<PreparedSolution>,
}

/// A generated case, and how one build of the solution did on it.
pub struct Attempt {
    pub case: Case,
    pub result: CaseResult,
    pub solution: PreparedSolution,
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
        subject: &Subject,
        input: &[u8],
    ) -> Result<Attempt, HuntFault> {
        if let Some(checked) = &subject.checked {
            let attempt = self.attempt_on(runner, checked, input)?;
            if !matches!(attempt.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
                return Ok(attempt);
            }
        }
        self.attempt_on(runner, &subject.solution, input)
    }

    pub fn attempt_on(
        &self,
        runner: &mut CaseRunner,
        solution: &PreparedSolution,
        input: &[u8],
    ) -> Result<Attempt, HuntFault> {
        let mut case = solution.problem.new_case(Data::of(input));
        let result = match self.reference {
            Some(reference) => {
                case.answer = Some(reference.answer(runner, &case)?);
                let result = runner.judge(solution, &case);
                if result.verdict.is_failure() {
                    reference.check_own_answer(runner, &case)?;
                }
                result
            }
            None if solution.has_checker() && solution.problem.interactor().is_none() => {
                ask_checker_alone(runner, solution, &case, self.goal)
            }
            None => runner.judge(solution, &case),
        };
        if result.verdict == Verdict::JudgeError {
            return Err(HuntFault::NotJudged(Box::new(result)));
        }
        Ok(Attempt { case, result, solution: solution.clone() })
    }
}

/// With the output standing in for the answer, a checker can tell that it is invalid but not that it is right.
fn ask_checker_alone(
    runner: &mut CaseRunner,
    solution: &PreparedSolution,
    case: &Case,
    goal: &Goal,
) -> CaseResult {
    let (output, usage) = match runner.output_of(solution, case) {
        Ok(run) => run,
        Err(failure) => return *failure,
    };
    let answered = Case { answer: Some(output.clone()), ..case.clone() };
    let mut result = CaseResult { usage, ..runner.check_output(solution, &answered, &output) };
    // Some checkers ask more of an answer than of an output, which is no reason to stop timing.
    if result.verdict == Verdict::JudgeError && !goal.compares_answers() {
        return CaseResult { usage, ..CaseResult::without_run(&case.name, Verdict::Ran, None) };
    }
    if result.verdict == Verdict::Accepted {
        result.verdict = Verdict::Ran;
    }
    result.evidence.iter_mut().for_each(|evidence| evidence.expected = None);
    result
}
