//! Runs the commands of the stored inputs again, which `gen` does only when one has changed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result};

use super::programs::Programs;
use super::record::{Digest, FileState, Record};
use super::wanted::{self, GeneratorCall, MadeBy, WantedCase};
use crate::data::Data;
use crate::engine::{Activity, Workers};
use crate::judge::CaseRunner;
use crate::problem::Problem;

/// A generator that is seeded with `time(0)` repeats itself for this long.
pub const CLOCK_TICK: Duration = Duration::from_secs(1);

/// How a command did not give its stored input again.
pub enum Rerun {
    Differs { command: String, input: PathBuf },
    Failed(Error),
}

/// The first such command of each generator. Inputs that are stale or edited are passed over.
pub fn rerun_generators(workers: Workers, problem: &Arc<Problem>) -> Result<Vec<Rerun>> {
    let record = Record::read(&problem.dir)?;
    let cases = wanted::asked_for(problem, workers.builder.workspace, &record)?;
    let programs = Programs::new(workers.builder, problem, &cases, &record);
    let calls: Vec<(&WantedCase, &GeneratorCall)> = cases
        .iter()
        .filter_map(|case| if let MadeBy::Command(call) = &case.made_by { Some((case, call)) } else { None })
        .collect();
    let age = |(case, _): &(&WantedCase, _)| case.input.metadata().ok()?.modified().ok()?.elapsed().ok();
    thread::sleep(CLOCK_TICK.saturating_sub(calls.iter().filter_map(age).min().unwrap_or(CLOCK_TICK)));

    let differs = |runner: &mut CaseRunner, case: &WantedCase, call: &GeneratorCall| {
        let FileState::Generated(stored) = record.state_of(&case.input)? else { return Ok(false) };
        anyhow::Ok(
            stored.provenance.program == Some(programs.command_digest(call)?)
                && stored.version.digest != Digest::of(&Data::of(programs.run(runner, call)?))?,
        )
    };
    let at_fault = Mutex::new(HashSet::new());
    let left = calls.iter().filter(|(_, call)| !at_fault.lock().unwrap().contains(&call.generator.path));
    let faults =
        workers.for_each(Activity::ComparingGenerated, calls.len(), left, |runner, &(case, call)| {
            let rerun = match differs(runner, case, call) {
                Ok(false) => return None,
                Ok(true) => Rerun::Differs { command: call.text.clone(), input: case.input.clone() },
                Err(error) => Rerun::Failed(error),
            };
            at_fault.lock().unwrap().insert(&call.generator.path);
            Some((&call.generator.path, rerun))
        });
    // Later commands of a generator may have been under way when its first one ended.
    let mut seen = HashSet::new();
    Ok(faults.into_iter().flatten().filter(|(path, _)| seen.insert(*path)).map(|(_, rerun)| rerun).collect())
}
