//! An interactive task: the solution talks with the interactor, which has the input.

use anyhow::{Context, Result};

use super::batch;
use super::context::{CaseContext, Decision, Observation};
use super::feed::Scratch;
use super::jury::JuryProgram;
use super::trust::{self, Decider};
use crate::check::interact::{self, Interaction, Sides};
use crate::config::Protocol;
use crate::data::{Data, DataReader};
use crate::exec::Runner;

pub fn run(
    solution_runner: &mut Runner,
    interactor_runner: &mut Runner,
    context: &CaseContext,
    interactor: &JuryProgram,
    answer: Option<DataReader>,
) -> Result<Observation> {
    let mut seen = talk(solution_runner, interactor_runner, context, interactor)?;
    let Some(mut written) = seen.output.take() else { return Ok(seen) };
    let answer = answer.map_or_else(|| Data::of("").open(), Ok)?;
    // A testlib interactor may leave the real check to a checker or a comparison, of what it wrote.
    let is_testlib = context.solution.problem.protocol() == Protocol::Testlib;
    if is_testlib && !context.solution.jury.checkers.is_empty() {
        seen.decision = seen.decision.then(batch::check(solution_runner, context, answer, &mut written)?);
    } else if is_testlib && written.length > 0 && answer.length > 0 {
        let compared = batch::check(solution_runner, context, answer, &mut written)?;
        if compared.difference.as_ref().is_some_and(|(difference, _)| !difference.only_layout) {
            seen.decision = compared;
            seen.output = Some(written);
        }
    } else {
        seen.decision =
            trust::confirm(interactor_runner, context, Decider::Interactor(interactor), seen.decision);
    }
    Ok(seen)
}

/// The dialogue alone. If the interactor accepts it, the output is the file that the interactor wrote.
pub fn talk(
    solution_runner: &mut Runner,
    interactor_runner: &mut Runner,
    context: &CaseContext,
    interactor: &JuryProgram,
) -> Result<Observation> {
    let call = context.jury_call(interactor);
    let mut answer = context.answer()?.map_or_else(|| Data::of("").open(), Ok)?;
    let files = call.write_files(interactor_runner, &mut context.input()?, &mut answer)?;
    let scratch = Scratch::for_case(solution_runner, context)?;
    let sides = Sides {
        solution: &context.solution.program,
        job: context.job(scratch.placed_bytes),
        interactor: &call,
        files: &files,
    };
    let Interaction { outcome, ruling, dialogue } =
        interact::run(&sides, solution_runner, interactor_runner)?;
    let decision = ruling.map(Decision::from).or_else(|| context.run_failure(&outcome));
    let decision = decision.context("the dialogue ended without a verdict")?;
    let mut output = None;
    if decision.verdict.earns_points() {
        output = Some(files.interactor_output().map_or_else(|| Data::of("").open(), Ok)?);
    }
    Ok(Observation { outcome, decision, output, dialogue: Some(dialogue), ignored_stdin: false })
}
