//! A case on which the solution runs several times. Each pass starts afresh, and knows only its input.

use anyhow::{Context, Result, bail};

use super::context::{CaseContext, Decision, Observation};
use super::result::Usage;
use super::{batch, interactive};
use crate::check::checker::NextPass;
use crate::data::Data;
use crate::exec::Runner;
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{PassKind, Passes};
use crate::verdict::Verdict;

pub struct Runners<'a> {
    pub solution: &'a mut Runner,
    pub interactor: &'a mut Runner,
}

/// Returns the pass that decided the case, with the most that any pass used.
pub fn run<'a>(mut runners: Runners, first: CaseContext<'a>) -> Result<(CaseContext<'a>, Observation)> {
    let mut most = Usage::default();
    let (context, mut seen) = match &first.solution.problem.jury.passes {
        Passes::Fixed(kinds) => run_fixed(&mut runners, first, kinds, &mut most)?,
        Passes::UpTo(_) => run_while_asked(&mut runners, first, &mut most)?,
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
    most: &mut Usage,
) -> Result<(CaseContext<'a>, Observation)> {
    loop {
        let answer = context.answer()?;
        let mut seen = match &context.solution.jury.interactor {
            Some(interactor) => {
                interactive::run(runners.solution, runners.interactor, &context, interactor, answer)?
            }
            None => batch::run(runners.solution, &context, answer)?,
        };
        *most = most.max(Usage::of(&seen.outcome));
        match seen.decision.next_pass.take() {
            Some(next) => context = context.for_next_pass(next)?,
            None => return Ok((context, seen)),
        }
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
            Some(interactor) => {
                interactive::talk(runners.solution, runners.interactor, &context, interactor)?
            }
            None => batch::run(runners.solution, &context, None)?,
        };
        *most = most.max(Usage::of(&seen.outcome));
        if !matches!(seen.decision.verdict, Verdict::Ran | Verdict::Accepted | Verdict::Partial) {
            return Ok((context, seen));
        }
        let output = seen.output.as_mut().context("a pass left no output")?;
        if context.pass == kinds.len() {
            let checked = match first.answer()? {
                Some(answer) => batch::check(runners.solution, &first, answer, output)?,
                None => Decision::plain(Verdict::Ran),
            };
            seen.decision = seen.decision.then(checked);
            return Ok((CaseContext { pass: context.pass, ..first }, seen));
        }
        if seen.decision.verdict == Verdict::Partial {
            bail!("the interactor gave a score in pass {}, which is not the last", context.pass);
        }
        let input = Data::of(output.slice(0, MAX_CASE_BYTES)?);
        context = context.for_next_pass(NextPass { input, feedback: Vec::new() })?;
    }
}
