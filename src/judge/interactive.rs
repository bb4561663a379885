//! An interactive task: the solution talks with the interactor, which has the input.

use std::io::Seek;

use anyhow::{Context, Result};

use super::batch;
use super::context::{CaseContext, Decision, Observation};
use super::feed::Scratch;
use super::trust::{self, Decider};
use crate::build::Program;
use crate::check::interact::{self, Interaction, Sides};
use crate::config::Protocol;
use crate::data::{Data, DataReader};
use crate::exec::Runner;
use crate::verdict::Verdict;

pub fn run(
    solution_runner: &mut Runner,
    interactor_runner: &mut Runner,
    context: &CaseContext,
    interactor: &Program,
    answer: Option<DataReader>,
) -> Result<Observation> {
    let call = context.jury_call(interactor);
    let mut answer = answer.map_or_else(|| Data::of("").open(), Ok)?;
    let files = call.write_files(interactor_runner, &mut context.input()?, &mut answer)?;
    answer.rewind()?;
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
    let mut decision = decision.context("the dialogue ended without a verdict")?;

    let mut output = None;
    if decision.verdict == Verdict::Accepted {
        // A testlib interactor may leave the real check to a checker or a comparison, of what it wrote.
        let is_testlib = call.protocol == Protocol::Testlib;
        let mut written = files.interactor_output().map_or_else(|| Data::of("").open(), Ok)?;
        if is_testlib && !context.solution.jury.checkers.is_empty() {
            decision = batch::check(solution_runner, context, answer, &mut written)?;
        } else if is_testlib && written.length > 0 && answer.length > 0 {
            let compared = batch::check(solution_runner, context, answer, &mut written)?;
            if compared.difference.as_ref().is_some_and(|(difference, _)| !difference.only_layout) {
                decision = compared;
                output = Some(written);
            }
        } else {
            decision = trust::confirm(interactor_runner, context, Decider::Interactor(interactor), decision);
        }
    }
    Ok(Observation { outcome, decision, output, dialogue: Some(dialogue), ignored_stdin: false })
}
