//! Turns what a run showed into a result, with evidence and hints if it failed.

use anyhow::Result;

use super::context::{CaseContext, Observation};
use super::result::{CaseResult, Evidence, Reason, Usage};
use crate::data::{Data, DataReader};
use crate::encoding::Cleaning;
use crate::explain::crash::Crash;
use crate::explain::named_files::{self, UnusedStreams};
use crate::explain::{self, CaseFile, Excerpt, Hint, Mismatch, wrong_answer};
use crate::verdict::Verdict;

pub fn conclude(context: &CaseContext, mut seen: Observation) -> Result<CaseResult> {
    let verdict = seen.decision.verdict;
    let mut result = CaseResult::without_run(&context.case.name, verdict, seen.decision.reason.take());
    result.usage = Usage::of(&seen.outcome);
    if verdict == Verdict::Accepted {
        result.hints = explain::near_limit(result.usage.cpu, result.usage.memory, &context.limits);
    }
    if matches!(verdict, Verdict::Accepted | Verdict::Skipped) {
        return Ok(result);
    }
    seen.outcome.stderr = context.solution.program.names.restore(&seen.outcome.stderr);
    let mut evidence = starts_of_texts(context, &mut seen)?;
    if let (Some((difference, answer)), Some(output)) = (&mut seen.decision.difference, &mut seen.output) {
        let mismatch = Mismatch::describe(answer, output, *difference)?;
        result.hints.extend(mismatch_hint(context, answer, output, &mismatch)?);
        result.reason = Some(Reason::Differs(mismatch.first_difference));
        evidence.expected = Some(mismatch.expected);
        evidence.got = Some(mismatch.got);
        evidence.only_layout = difference.only_layout;
    }
    if verdict == Verdict::TimeLimit {
        result.hints.push(explain::too_slow(&seen.outcome, seen.dialogue.is_some()));
    }
    let crash = crash_of(context, &seen);
    if let Some(crash) = &crash {
        result.hints = Hint::of_crash(crash);
        let needs_debug_run = verdict != Verdict::WrongAnswer
            && crash.needs_debug_run(&context.solution.program, &seen.outcome);
        evidence.unexplained_crash = needs_debug_run.then(|| crash.clone());
    }
    if verdict.is_failure() && verdict != Verdict::JudgeError {
        if let Some(hint) = named_file_hint(context, &seen) {
            // It says more than that nothing was printed, or that some file is missing.
            let is_missing_file = crash.is_some_and(|crash| crash.is_missing_file());
            let is_replaced = |other: &Hint| {
                *other == Hint::NothingPrinted || (is_missing_file && matches!(other, Hint::Crash(_)))
            };
            result.hints.retain(|other| !is_replaced(other));
            result.hints.push(hint);
        }
        if !result.hints.iter().any(|hint| matches!(hint, Hint::Invisible { .. })) {
            result.hints.extend(explain::copied_from_page(
                &evidence.input,
                evidence.expected.as_ref(),
                evidence.got.as_ref(),
            ));
        }
        result.hints.extend(encoding_hint(context)?);
    }
    evidence.dialogue = seen.dialogue;
    result.evidence = Some(Box::new(evidence));
    Ok(result)
}

fn starts_of_texts(context: &CaseContext, seen: &mut Observation) -> Result<Evidence> {
    let start_of = |data: &Data| anyhow::Ok(Excerpt::head(&mut data.open()?, context.cleaning)?);
    let answer = context.case.answer.as_ref().filter(|_| seen.dialogue.is_none());
    Ok(Evidence {
        input: start_of(&context.case.input)?,
        expected: answer.map(start_of).transpose()?,
        got: seen.output.as_mut().map(|output| Excerpt::head(output, Cleaning::Off)).transpose()?,
        stderr: seen.outcome.stderr.clone(),
        ..Evidence::default()
    })
}

fn mismatch_hint(
    context: &CaseContext,
    answer: &mut DataReader,
    output: &mut DataReader,
    mismatch: &Mismatch,
) -> Result<Option<Hint>> {
    Ok(match &context.solution.problem.keys.output_file {
        Some(name) if output.length == 0 => Some(Hint::OutputFileEmpty(name.0.clone())),
        _ => wrong_answer::hint(answer, output, mismatch, &context.comparison)?,
    })
}

fn crash_of(context: &CaseContext, seen: &Observation) -> Option<Crash> {
    let program = &context.solution.program;
    match seen.decision.verdict {
        Verdict::RuntimeError | Verdict::MemoryLimit => {
            Some(Crash::read(program, &seen.outcome, &context.limits))
        }
        Verdict::WrongAnswer => Crash::in_thread(program, &seen.outcome, &context.limits),
        _ => None,
    }
}

fn named_file_hint(context: &CaseContext, seen: &Observation) -> Option<Hint> {
    if seen.dialogue.is_some() {
        return None;
    }
    let printed_nothing = seen.output.as_ref().is_some_and(|output| output.length == 0);
    let unused = UnusedStreams {
        stdin: seen.ignored_stdin,
        stdout: printed_nothing && seen.decision.verdict == Verdict::WrongAnswer,
    };
    named_files::hint(&context.solution.program, &context.solution.problem.keys, &unused)
}

/// A wrong guess at an encoding can fail a right solution, so a failure names the guess.
fn encoding_hint(context: &CaseContext) -> Result<Option<Hint>> {
    let files =
        [(CaseFile::Input, Some(&context.case.input)), (CaseFile::Answer, context.case.answer.as_ref())];
    for (file, data) in files {
        let Some(data) = data else { continue };
        if let Some(guess) = context.cleaning.conversion_of(&mut data.open()?)?.guess() {
            return Ok(Some(Hint::GuessedEncoding { file, guess }));
        }
    }
    Ok(None)
}
