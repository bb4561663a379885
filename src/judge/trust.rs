//! A program that accepts everything looks just like one that agrees, so the jury must first reject something.

use std::time::Duration;

use anyhow::Result;

use super::context::{CaseContext, Decision};
use super::jury::JuryProgram;
use super::prepared::PreparedSolution;
use super::result::Reason;
use crate::check::Mark;
use crate::check::checker::JuryCall;
use crate::data::Data;
use crate::exec::Runner;
use crate::problem::Case;
use crate::verdict::Verdict;

/// No problem has either as its answer to every case.
const WRONG_OUTPUTS: [&str; 2] = ["?junk -987654321 !\n", ""];
/// A sound jury rejects junk on the first case that it is asked about, so the others cost nothing.
const MOST_CASES: usize = 20;
/// A program that hangs on junk has not accepted it.
const PROBE_TIME: Duration = Duration::from_secs(1);

/// The part of the jury that has the last word.
#[derive(Clone, Copy)]
pub enum Decider<'a> {
    Checkers(&'a [JuryProgram]),
    Interactor(&'a JuryProgram),
}

/// An acceptance, unless it comes from a jury that accepts anything. Where the user or a package has
/// said how the jury speaks, that is only noted in the solution's result.
pub fn confirm(runner: &mut Runner, context: &CaseContext, decider: Decider, decision: Decision) -> Decision {
    if decision.verdict != Verdict::Accepted || decision.next_pass.is_some() {
        return decision;
    }
    let solution = context.solution;
    // A case that cannot be read gets its own JE.
    let probe = || accepts_anything(runner, solution, decider, &context.case).unwrap_or(false);
    let is_protocol_known = solution.problem.keys.protocol.is_some() || solution.problem.is_package();
    if !*solution.jury.accepts_anything.get_or_init(probe) || is_protocol_known {
        return decision;
    }
    let is_interactor = matches!(decider, Decider::Interactor(_));
    Decision {
        reason: Some(Reason::JuryAcceptsAnything { is_interactor }),
        ..Decision::plain(Verdict::JudgeError)
    }
}

/// Whether `decider` accepts both junk and nothing on each case tried. `case` is the one at hand.
fn accepts_anything(
    runner: &mut Runner,
    solution: &PreparedSolution,
    decider: Decider,
    case: &Case,
) -> Result<bool> {
    let is_usable = |case: &&Case| case.answer.is_some() || matches!(decider, Decider::Interactor(_));
    let mut cases: Vec<&Case> = solution.problem.cases.iter().filter(is_usable).take(MOST_CASES).collect();
    cases.sort_by_cached_key(|case| case.input.open().map_or(u64::MAX, |input| input.length));
    if cases.is_empty() {
        cases.push(case);
    }
    for case in cases {
        for output in WRONG_OUTPUTS {
            if !accepts(runner, &CaseContext::new(solution, case, None), decider, &Data::of(output))? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn accepts(runner: &mut Runner, context: &CaseContext, decider: Decider, output: &Data) -> Result<bool> {
    let programs = match decider {
        Decider::Checkers(checkers) => checkers,
        Decider::Interactor(interactor) => std::slice::from_ref(interactor),
    };
    let mut answer = context.case.answer.as_ref().unwrap_or(&Data::of("")).open()?;
    for program in programs {
        let usual = context.jury_call(program);
        let limits = usual.limits.with_cpu(PROBE_TIME);
        let call = JuryCall { limits, ..usual };
        let (input, output) = (&mut context.input()?, &mut output.open()?);
        let ruling = match decider {
            Decider::Checkers(_) => call.check(runner, input, &mut answer, output)?,
            Decider::Interactor(_) => call.interact_with_recording(runner, input, &mut answer, output)?,
        };
        // A share of 0 is a rejection, and one that asks for another pass has not decided yet.
        let earns_nothing = ruling.mark.is_some_and(Mark::is_zero);
        if ruling.verdict != Verdict::Accepted || earns_nothing || ruling.next_pass.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
