//! The passes of one case. In each, the solution reads the whole input or talks with an interactor.
//!
//! Most problems have one pass. Where there are more, each starts afresh and knows only its own input.

use std::io::Seek;

use anyhow::{Context, Result, bail};

use super::context::{CaseContext, CheckContext, Decision, Observation};
use super::feed::{self, Scratch};
use super::junk::{self, Decider};
use super::jury::JuryProgram;
use super::prepared::PreparedSolution;
use super::result::Usage;
use crate::check::interact::{self, Interaction, Sides};
use crate::check::{NextPass, compare};
use crate::config::Protocol;
use crate::data::{Data, DataReader};
use crate::exec::Runner;
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{Case, PassKind, PassesPerCase};
use crate::verdict::Verdict;

pub struct Runners<'a> {
    pub solution: &'a mut Runner,
    pub interactor: &'a mut Runner,
}

/// Returns the pass that decided the case, with the most that any pass used.
pub fn run<'a>(
    mut runners: Runners,
    solution: &'a PreparedSolution,
    case: &'a Case,
) -> Result<(CaseContext<'a>, Observation)> {
    let answer = case.answer.as_ref().map(Data::open).transpose()?;
    let first = CaseContext::new(solution, case, answer.as_ref());
    let mut most = Usage::default();
    let (context, mut seen) = match &solution.problem.jury.passes {
        PassesPerCase::Fixed(kinds) => run_fixed(&mut runners, first, kinds, &mut most)?,
        PassesPerCase::UpTo(_) => run_while_asked(&mut runners, first, answer, &mut most)?,
    };
    seen.outcome.cpu = most.cpu;
    seen.outcome.wall = most.wall;
    seen.outcome.memory = most.memory;
    Ok((context, seen))
}

/// The jury checks each pass, and may then write the input of another. Most problems allow it only one.
fn run_while_asked<'a>(
    runners: &mut Runners,
    mut context: CaseContext<'a>,
    mut answer: Option<DataReader>,
    most: &mut Usage,
) -> Result<(CaseContext<'a>, Observation)> {
    loop {
        let mut seen = match &context.solution.jury.interactor {
            Some(interactor) => {
                run_interactive(runners.solution, runners.interactor, &context, interactor, answer)?
            }
            None => run_batch(runners.solution, &context, answer)?,
        };
        *most = most.max(Usage::of(&seen.outcome));
        let Some(next) = seen.decision.next_pass.take() else { return Ok((context, seen)) };
        context = context.for_next_pass(next)?;
        answer = context.answer()?;
    }
}

/// What the solution or the interactor wrote is the next input. Only the last output is checked.
fn run_fixed<'a>(
    runners: &mut Runners,
    first: CaseContext<'a>,
    kinds: &[PassKind],
    most: &mut Usage,
) -> Result<(CaseContext<'a>, Observation)> {
    let mut context = first.clone();
    loop {
        let interactor = context.solution.jury.interactor.as_ref();
        let mut seen = match interactor.filter(|_| kinds[context.pass - 1] == PassKind::Dialogue) {
            Some(interactor) => talk(runners.solution, runners.interactor, &context, interactor)?,
            None => run_batch(runners.solution, &context, None)?,
        };
        *most = most.max(Usage::of(&seen.outcome));
        if !matches!(seen.decision.verdict, Verdict::Ran | Verdict::Accepted | Verdict::Partial) {
            return Ok((context, seen));
        }
        let output = seen.output.as_mut().context("a pass left no output")?;
        if context.pass == kinds.len() {
            let checked = match first.answer()? {
                Some(answer) => check(runners.solution, &first, answer, output)?,
                None => Decision::plain(Verdict::Ran),
            };
            seen.decision = seen.decision.then(checked);
            return Ok((first.in_pass(context.pass), seen));
        }
        if seen.decision.verdict == Verdict::Partial {
            bail!("the interactor gave a score in pass {}, which is not the last", context.pass);
        }
        let input = Data::of(output.slice(0, MAX_CASE_BYTES)?);
        context = context.for_next_pass(NextPass { input, feedback: Vec::new() })?;
    }
}

fn run_batch(runner: &mut Runner, context: &CaseContext, answer: Option<DataReader>) -> Result<Observation> {
    let named = &context.solution.problem.settings.named_files;
    let scratch = Scratch::for_case(runner, context)?;
    let mut stdin = feed::stdin_for(runner, context)?;
    let stdout = runner.spool(context.limits.output)?;
    let mut outcome = runner.run(&context.job(scratch.placed_bytes), &stdin, &stdout)?;
    let mut output = match &named.output {
        Some(name) => feed::collect(runner, &scratch.dir.join(&name.0), &mut outcome, &context.limits)?,
        None => runner.read_spool(stdout)?,
    };
    let decision = match (context.run_failure(&outcome), answer) {
        (Some(failure), _) => failure,
        (None, None) => Decision::plain(Verdict::Ran),
        (None, Some(answer)) => check(runner, context, answer, &mut output)?,
    };
    let ignored_stdin =
        decision.verdict.is_failure() && stdin.stream_position()? == 0 && stdin.metadata()?.len() > 0;
    runner.discard(stdin);
    Ok(Observation { outcome, decision, output: Some(output), dialogue: None, ignored_stdin })
}

/// By the problem's checkers or, if it has none, by comparison.
pub fn check(
    runner: &mut Runner,
    context: &CheckContext,
    mut answer: DataReader,
    output: &mut DataReader,
) -> Result<Decision> {
    let checkers = &context.jury.checkers;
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
    junk::confirm(runner, context, Decider::Checkers(checkers), decision)
}

fn compare_with_answer(
    runner: &mut Runner,
    context: &CheckContext,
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

fn run_interactive(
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
    let is_testlib = context.solution.problem.settings.protocol == Protocol::Testlib;
    if is_testlib && !context.solution.jury.checkers.is_empty() {
        seen.decision = seen.decision.then(check(solution_runner, context, answer, &mut written)?);
    } else if is_testlib && written.length > 0 && answer.length > 0 {
        let compared = check(solution_runner, context, answer, &mut written)?;
        if compared.difference.as_ref().is_some_and(|(difference, _)| !difference.only_layout) {
            seen.decision = compared;
            seen.output = Some(written);
        }
    } else {
        seen.decision =
            junk::confirm(interactor_runner, context, Decider::Interactor(interactor), seen.decision)?;
    }
    Ok(seen)
}

/// The dialogue alone. If the interactor accepts it, the output is the file that the interactor wrote.
fn talk(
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
    // The job may have had more time than the limit.
    let is_late = outcome.cpu > context.limits.cpu;
    let ruling = ruling.filter(|ruling| !(is_late && ruling.verdict.earns_points()));
    let decision = ruling.map(Decision::from).or_else(|| context.run_failure(&outcome));
    let decision = decision.context("the dialogue ended without a verdict")?;
    let mut output = None;
    if decision.verdict.earns_points() {
        output = Some(files.interactor_output().map_or_else(|| Data::of("").open(), Ok)?);
    }
    Ok(Observation { outcome, decision, output, dialogue: Some(dialogue), ignored_stdin: false })
}
