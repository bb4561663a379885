//! `--from`: shrinks a case that is known to fail.

use super::attempt::{Attempt, Setup, Subject};
use super::hunt::{HuntEnd, HuntResult, Passes};
use super::shrink::shrink;
use crate::engine::{Activity, HuntFault, HuntNote};
use crate::judge::CaseRunner;
use crate::problem::Case;
use crate::verdict::Verdict;
use crate::workflow::inputs::Input;

/// `input` is the case's input, as the shape has read it.
pub fn run(
    setup: &Setup,
    subject: &Subject,
    case: &Case,
    input: &Input,
    tell: &mut dyn FnMut(Activity),
) -> HuntResult {
    let attempt = match first_attempt(setup, subject, case, input) {
        Ok(attempt) if attempt.has_failed() => attempt,
        Ok(attempt) => return HuntEnd::Passed(Passes::of(&attempt)).into(),
        Err(fault) => return HuntEnd::Fault(fault).into(),
    };
    let (attempt, note) = shrink(setup, input.clone(), attempt, None, tell);
    let bytes_after = attempt.case.input.open().map_or(0, |input| input.length);
    let shrunk = HuntNote::Shrunk { from: case.name.clone(), bytes_before: input.length(), bytes_after };
    HuntResult {
        end: HuntEnd::Found { number: None, attempt: Box::new(attempt) },
        notes: [shrunk].into_iter().chain(note).collect(),
    }
}

/// A stored answer spares a brute force the large case.
fn first_attempt(setup: &Setup, subject: &Subject, case: &Case, input: &Input) -> Result<Attempt, HuntFault> {
    let mut runner = CaseRunner::new(setup.builder);
    if case.answer.is_none() {
        return setup.attempt(&mut runner, subject, &input.text);
    }
    let solution = &subject.solution;
    let result = runner.judge(solution, case);
    let is_wrong = matches!(result.verdict, Verdict::WrongAnswer | Verdict::Presentation | Verdict::Partial);
    if result.verdict == Verdict::JudgeError {
        Err(HuntFault::NotJudged(Box::new(result)))
    } else if is_wrong && setup.reference.is_none() && solution.problem.interactor().is_none() {
        // An overflow or an invalid output may show without an answer.
        setup
            .attempt(&mut runner, subject, &input.text)
            .ok()
            .filter(Attempt::has_failed)
            .ok_or(HuntFault::NeedsReference)
    } else {
        Ok(Attempt { case: case.clone(), result, solution: solution.clone() })
    }
}
