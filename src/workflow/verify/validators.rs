//! Shows the validators inputs that they must refuse.

use std::time::Duration;

use anyhow::Result;

use super::defect::{Defect, DefectKind, JunkInput};
use crate::data::Data;
use crate::engine::{Activity, Workers};
use crate::inputs::{Inputs, Placement, cleaned};
use crate::judge::CaseRunner;
use crate::problem::Case;

/// Any printable text is the input of some problem, and so is an empty file. Control characters are not.
const JUNK: &[u8] = b"?\x01junk\x02 #\x03\n\x04% \x7f\n";
/// A validator may hang on junk.
const TIME_ON_JUNK: Duration = Duration::from_secs(2);

/// For a problem whose validators can all be run.
pub fn check(workers: Workers, inputs: &Inputs) -> Vec<Defect> {
    let invalid = &inputs.problem.authoring.invalid_inputs;
    let check = |runner: &mut CaseRunner, case| check_invalid(inputs, runner, case);
    let listed = workers.for_each(Activity::CheckingInputs, invalid.len(), invalid.iter(), check);
    let junk = accepted_junk(inputs, &mut CaseRunner::new(workers.builder))
        .unwrap_or_else(|error| Some(Defect::not_checked(&error)));
    listed.into_iter().flatten().chain(junk).collect()
}

fn check_invalid(inputs: &Inputs, runner: &mut CaseRunner, case: &Case) -> Option<Defect> {
    // The format asks this of the validators alone, and the fault may be in the very bytes that cleaning would mend.
    let defect = match inputs.refusal(runner, case, Placement::In(&[])) {
        Ok(Some(_)) => return None,
        Ok(None) => Defect::error(DefectKind::InvalidInputAccepted),
        Err(error) => Defect::not_checked(&error),
    };
    Some(defect.on(case))
}

/// Junk takes the place of the smallest case that has only the validators to check it. Behind a shape they never
/// see junk, and may well check a single promise.
fn accepted_junk(inputs: &Inputs, runner: &mut CaseRunner) -> Result<Option<Defect>> {
    let problem = inputs.problem;
    let has_no_shape = |index: &usize| {
        inputs.shapes.as_ref().is_none_or(|shapes| !shapes.applies_to(&problem.groups_of(*index)))
    };
    let cases = (0..problem.cases.len()).filter(has_no_shape).map(|index| &problem.cases[index]);
    let length = |case: &&Case| case.input.open().map_or(u64::MAX, |input| input.length);
    let Some(case) = inputs.has_validators().then(|| cases.min_by_key(length)).flatten() else {
        return Ok(None);
    };
    let Data::Bytes(text) = cleaned(problem, &case.input)? else { return Ok(None) };
    if text.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return Ok(None);
    }
    let junks = [(JunkInput::Alone, &[][..]), (JunkInput::After(case.name.clone()), &text)];
    let accepted = junks.into_iter().find(|(_, start)| {
        let with_junk = Case { input: Data::of([start, JUNK].concat()), ..case.clone() };
        inputs.validators_accept(runner, &with_junk, TIME_ON_JUNK)
    });
    let validators = problem.authoring.validators.iter().map(|it| it.source.path.clone()).collect();
    Ok(accepted.map(|(junk, _)| Defect::warning(DefectKind::ValidatorsAcceptJunk { validators, junk })))
}
