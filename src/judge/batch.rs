//! The usual kind of task: the solution reads the whole input, and its output is checked afterwards.

use std::io::Seek;

use anyhow::Result;

use super::context::{CaseContext, Decision, Observation};
use super::feed::{self, Scratch};
use super::trust::{self, Decider};
use crate::check::compare;
use crate::data::DataReader;
use crate::exec::Runner;
use crate::verdict::Verdict;

pub fn run(runner: &mut Runner, context: &CaseContext, answer: Option<DataReader>) -> Result<Observation> {
    let keys = &context.solution.problem.keys;
    let scratch = Scratch::for_case(runner, context)?;
    let mut stdin = feed::stdin_for(runner, context)?;
    let stdout = runner.spool(context.limits.output)?;
    let mut outcome = runner.run(&context.job(scratch.placed_bytes), &stdin, &stdout)?;
    let mut output = match &keys.output_file {
        Some(name) => feed::collect(runner, &scratch.dir.join(&name.0), &mut outcome, &context.limits)?,
        None => DataReader::file(stdout)?,
    };
    let decision = match (context.run_failure(&outcome), answer) {
        (Some(failure), _) => failure,
        (None, None) => Decision::plain(Verdict::Ran),
        (None, Some(answer)) => check(runner, context, answer, &mut output)?,
    };
    let ignored_stdin =
        decision.verdict.is_failure() && stdin.stream_position()? == 0 && stdin.metadata()?.len() > 0;
    Ok(Observation { outcome, decision, output: Some(output), dialogue: None, ignored_stdin })
}

/// By the problem's checkers or, if it has none, by comparison.
pub fn check(
    runner: &mut Runner,
    context: &CaseContext,
    mut answer: DataReader,
    output: &mut DataReader,
) -> Result<Decision> {
    let checkers = &context.solution.jury.checkers;
    if checkers.is_empty() {
        return compare_with_answer(runner, context, answer, output);
    }
    let mut decision = Decision::plain(Verdict::Accepted);
    for checker in checkers {
        let ruling = context.jury_call(checker).check(runner, &mut context.input()?, &mut answer, output)?;
        decision = decision.then(ruling.into());
        if !decision.verdict.earns_points() {
            break;
        }
    }
    Ok(trust::confirm(runner, context, Decider::Checkers(checkers), decision))
}

fn compare_with_answer(
    runner: &mut Runner,
    context: &CaseContext,
    mut answer: DataReader,
    output: &mut DataReader,
) -> Result<Decision> {
    // An output that matches the answer as it is stored is right in any encoding, and most do.
    let mut difference = compare(&mut answer, &mut *output, &context.comparison)?;
    if difference.is_some()
        && let Some(cleaned) = feed::cleaned(runner, &mut answer, context.cleaning)?
    {
        answer = DataReader::file(cleaned)?;
        output.rewind()?;
        difference = compare(&mut answer, output, &context.comparison)?;
    }
    let Some(difference) = difference else { return Ok(Decision::plain(Verdict::Accepted)) };
    let is_presentation = difference.only_layout && !context.comparison.icpc;
    let verdict = if is_presentation { Verdict::Presentation } else { Verdict::WrongAnswer };
    Ok(Decision { difference: Some((difference, answer)), ..Decision::plain(verdict) })
}
