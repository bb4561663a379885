//! A program that accepts everything looks just like one that agrees, so the jury must first reject something.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::context::{CheckContext, Decision};
use super::jury::{BuiltJury, JuryProgram};
use super::result::Reason;
use crate::check::Mark;
use crate::check::checker::JuryCall;
use crate::data::Data;
use crate::encoding;
use crate::exec::Runner;
use crate::problem::Case;
use crate::verdict::Verdict;

/// So much of an answer is enough to make a wrong output of its form.
const MOST_ANSWER_BYTES: u64 = crate::limits::MIB;
/// A sound jury rejects junk on the first case that it is asked about, so the others cost nothing.
const MOST_CASES: usize = 20;
/// A program may hang on junk.
const PROBE_TIME: Duration = Duration::from_secs(1);

/// The part of the jury that has the last word.
#[derive(Clone, Copy)]
pub enum Decider<'a> {
    Checkers(&'a [JuryProgram]),
    Interactor(&'a JuryProgram),
}

/// An acceptance, unless it comes from a jury that accepts anything. Where the user or a package has
/// said how the jury speaks, that is only noted in the solution's result.
pub fn confirm(
    runner: &mut Runner,
    context: &CheckContext,
    decider: Decider,
    decision: Decision,
) -> Result<Decision> {
    if decision.verdict != Verdict::Accepted || decision.next_pass.is_some() {
        return Ok(decision);
    }
    let jury = context.jury;
    let probe =
        || accepts_anything(runner, jury, decider, &context.case).map_err(|error| format!("{error:#}"));
    let is_lax = (jury.accepts_anything.get_or_init(probe).clone())
        .map_err(|cause| anyhow!("cannot try whether the jury rejects a wrong output: {cause}"))?;
    let is_protocol_known = jury.problem.settings.is_protocol_stated || jury.problem.is_package();
    if !is_lax || is_protocol_known {
        return Ok(decision);
    }
    let is_interactor = matches!(decider, Decider::Interactor(_));
    Ok(Decision {
        reason: Some(Reason::JuryAcceptsAnything { is_interactor }),
        ..Decision::plain(Verdict::JudgeError)
    })
}

/// Whether `decider` accepts wrong outputs and rejects none, on the cases tried. `case` is the one at hand.
fn accepts_anything(runner: &mut Runner, jury: &BuiltJury, decider: Decider, case: &Case) -> Result<bool> {
    let is_usable = |case: &&Case| {
        // A case that cannot be read gets its own JE.
        (case.answer.is_some() || matches!(decider, Decider::Interactor(_)))
            && case.answer.iter().chain([&case.input]).all(|data| data.open().is_ok())
    };
    let mut cases: Vec<&Case> = jury.problem.cases.iter().filter(is_usable).take(MOST_CASES).collect();
    cases.sort_by_cached_key(|case| case.input.open().map_or(u64::MAX, |input| input.length));
    if cases.is_empty() {
        cases.push(case);
    }
    for case in cases {
        let context = CheckContext::new(jury, case);
        let mut has_accepted = false;
        for junk in [Junk::OtherValues, Junk::Nonsense, Junk::Nothing] {
            match react(runner, &context, decider, junk, PROBE_TIME)? {
                Reaction::Rejects | Reaction::GivesPart => return Ok(false),
                Reaction::RejectsUnheard => return Ok(true),
                Reaction::Accepts => has_accepted = true,
                Reaction::Fails(_) => {}
            }
        }
        if !has_accepted {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The answer with each word changed. A jury that cannot even parse junk must still reject this.
fn with_other_values(case: &Case) -> Result<Data> {
    let answer = case.answer.as_ref().map(|answer| anyhow::Ok(answer.open()?.slice(0, MOST_ANSWER_BYTES)?));
    let answer = encoding::decode(&answer.transpose()?.unwrap_or_default(), None);
    let other = |word: &str| if word.parse::<f64>().is_ok() { "-987654321" } else { "junk" };
    let lines =
        answer.lines().map(|line| line.split_whitespace().map(other).collect::<Vec<_>>().join(" ") + "\n");
    let changed: String = lines.collect();
    Ok(Data::of(if changed.trim().is_empty() { "-987654321\n" } else { &changed }))
}

/// An output that no jury should accept.
#[derive(Clone, Copy)]
pub enum Junk {
    OtherValues,
    Nonsense,
    Nothing,
    /// One that it may accept, but must not fail on.
    Odd(&'static str),
}

pub enum Reaction {
    Accepts,
    GivesPart,
    Rejects,
    /// It prints a score of nothing, but by its protocol it accepts.
    RejectsUnheard,
    /// It crashes or hangs, which says nothing of how it would reject. This is the account of that.
    Fails(String),
}

/// Each of the decider's programs gets `time`.
pub fn react(
    runner: &mut Runner,
    context: &CheckContext,
    decider: Decider,
    junk: Junk,
    time: Duration,
) -> Result<Reaction> {
    let output = match junk {
        Junk::OtherValues => with_other_values(&context.case)?,
        Junk::Nonsense => Data::of("?junk -987654321 !\n"),
        Junk::Nothing => Data::of(""),
        Junk::Odd(text) => Data::of(text),
    };
    let programs = match decider {
        Decider::Checkers(checkers) => checkers,
        Decider::Interactor(interactor) => std::slice::from_ref(interactor),
    };
    let mut answer = context.case.answer.as_ref().unwrap_or(&Data::of("")).open()?;
    for program in programs {
        let usual = context.jury_call(program);
        let limits = usual.limits.with_cpu(time);
        let call = JuryCall { limits, ..usual };
        let (input, output) = (&mut context.input()?, &mut output.open()?);
        let ruling = match decider {
            Decider::Checkers(_) => call.check(runner, input, &mut answer, output)?,
            Decider::Interactor(_) => call.interact_with_recording(runner, input, &mut answer, output)?,
        };
        // A share of 0 is a rejection, and one that asks for another pass has not decided yet.
        let earns_nothing = ruling.mark.is_some_and(Mark::is_zero);
        if ruling.verdict == Verdict::JudgeError {
            return Ok(Reaction::Fails(ruling.message));
        } else if ruling.verdict == Verdict::Partial {
            return Ok(Reaction::GivesPart);
        } else if ruling.verdict != Verdict::Accepted || earns_nothing || ruling.next_pass.is_some() {
            return Ok(Reaction::Rejects);
        } else if ruling.printed_zero {
            return Ok(Reaction::RejectsUnheard);
        }
    }
    Ok(Reaction::Accepts)
}
