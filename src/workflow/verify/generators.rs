//! Runs the generators again, to see that their arguments decide what they print.

use std::sync::Arc;
use std::thread;

use anyhow::Result;

use super::defect::{Defect, DefectKind};
use crate::engine::Workers;
use crate::files;
use crate::inputs::{Generator, IgnoredSeed};
use crate::judge::CaseRunner;
use crate::problem::Problem;
use crate::source::Source;
use crate::workflow::generate::{self, CLOCK_TICK, Rerun};

/// The arguments with which a hunt's generator is run before and after the clock has ticked.
const SEED: u64 = 1;
const SIZE: u64 = 50;

pub fn check(workers: Workers, problem: &Arc<Problem>) -> Result<Vec<Defect>> {
    let mut defects = Vec::new();
    for rerun in generate::rerun_generators(workers, problem)? {
        defects.push(Defect::warning(match rerun {
            Rerun::Differs { command, input } => DefectKind::CommandNotRepeatable { command, input },
            Rerun::Failed(error) => DefectKind::GeneratorNotRerun(format!("{error:#}")),
        }));
    }
    let has_no_command = |source: &&Source| problem.generate_commands().all(|it| it.program != source.path);
    if let Some(source) = problem.jury.generator.as_ref().filter(has_no_command) {
        let kind = match is_repeatable(workers, problem, source) {
            Ok(true) => None,
            Ok(false) => Some(DefectKind::GeneratorNotRepeatable(files::shown(&source.path))),
            Err(error) => Some(DefectKind::GeneratorNotRerun(format!("{error:#}"))),
        };
        defects.extend(kind.map(Defect::warning));
    }
    Ok(defects)
}

/// For the generator of hunts.
fn is_repeatable(workers: Workers, problem: &Problem, source: &Source) -> Result<bool> {
    let generator = Generator::build(workers.builder, problem, source)?;
    let mut runner = CaseRunner::new(workers.builder);
    Ok(match generator.ignored_seed(&mut runner)? {
        None => true,
        Some(IgnoredSeed::DiffersForOne(_)) => false,
        // It may have no use for a seed, or take the time for one.
        Some(IgnoredSeed::SameForAll(_)) => {
            let before = generator.sized(&mut runner, SEED, SIZE)?;
            thread::sleep(CLOCK_TICK);
            before == generator.sized(&mut runner, SEED, SIZE)?
        }
    })
}
