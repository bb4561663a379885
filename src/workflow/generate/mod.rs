//! `judge gen`: writes the cases that a problem asks for, and its missing answers.

mod answer_path;
mod outcome;
mod pending;
mod programs;
mod record;
mod rerun;
mod shape_inputs;
mod update;
mod wanted;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};

pub use outcome::{CaseFault, Change, ChangeKind, Generation, Mode};
use programs::Programs;
use record::Record;
pub use rerun::{CLOCK_TICK, Rerun, rerun_generators};
use shape_inputs::{ShapeInput, ShapeInputs};
use update::CaseUpdater;
use wanted::{MadeBy, WantedCase};

use crate::engine::{Activity, Workers};
use crate::files;
use crate::inputs::Inputs;
use crate::judge::CaseRunner;
use crate::problem::Problem;

/// More failures than these would most likely have the same cause.
const MOST_FAILURES: usize = 3;

/// An error in the settings is found before anything is written.
pub fn run(workers: Workers, problem: &Arc<Problem>, mode: Mode) -> Result<Generation> {
    let record = Record::read(&problem.dir)?;
    let inputs = Inputs::of(workers.builder, problem)?;
    let mut cases = wanted::asked_for(problem, workers.builder.workspace, &record)?;
    for case in &cases {
        if let (MadeBy::Shape { group, seed, place: 0 }, Some(shapes)) = (&case.made_by, &inputs.shapes) {
            shapes.stored(*group, *seed, 0, 0)?;
        }
    }
    let mut left_out = input_paths(&cases);
    let obsolete = record.obsolete_files(problem, &left_out)?;
    left_out.extend(obsolete.iter().map(|path| path.as_path()));
    let mut unanswered = wanted::to_answer(problem, &record, &left_out);
    unanswered.retain(|case| mode == Mode::Write || case.answer.is_some());
    let asked = cases.len();
    cases.extend(unanswered);

    let programs = Programs::new(workers.builder, problem, &cases, &record);
    if mode == Mode::Write && !cases.is_empty() {
        programs.build_ahead(workers);
    }
    let updater = CaseUpdater { mode, inputs: &inputs, programs: &programs, record: &record };
    let changes = update_all(workers, &updater, &cases)?;
    let mut generation = Generation { changes, cases: cases.len(), reference: programs.reference_used() };

    let mut wanted = input_paths(&cases[..asked]);
    for change in generation.changes.iter().filter(|change| matches!(change.kind, ChangeKind::NoInputLeft)) {
        wanted.remove(change.path.as_path());
        generation.cases -= 1;
    }
    if workers.is_cancelled() {
        bail!("interrupted");
    }
    if !generation.has_failed() {
        for path in record.obsolete_files(problem, &wanted)? {
            generation.changes.push(if mode == Mode::Write {
                remove(&path)
            } else {
                ChangeKind::Removed.of(&path)
            });
        }
    }
    if mode == Mode::Write {
        record.tidy()?;
        generation.changes.extend(answer_from_interactor(problem));
    }
    Ok(generation)
}

/// The first answer that a checker needs after a dialogue, and that is missing.
fn answer_from_interactor(problem: &Problem) -> Option<Change> {
    problem.interactor().and(problem.jury.checkers.first())?;
    let recipe = problem.authoring.recipes.iter().find(|recipe| !recipe.answer.exists())?;
    Some(ChangeKind::Failed(CaseFault::AnswerFromInteractor).of(&recipe.answer))
}

fn input_paths(cases: &[WantedCase]) -> HashSet<&Path> {
    cases.iter().map(|case| case.input.as_path()).collect()
}

/// An empty answer counts only from a reference that prints something elsewhere, so such cases may get a second turn.
fn update_all(workers: Workers, updater: &CaseUpdater, cases: &[WantedCase]) -> Result<Vec<Change>> {
    let mut changes = update_some(workers, updater, cases, &Vec::from_iter(0..cases.len()))?;
    let is_put_off = |index: &usize| {
        changes[*index]
            .iter()
            .any(|change| matches!(change.kind, ChangeKind::Failed(CaseFault::OnlyEmptyAnswers(_))))
    };
    let put_off: Vec<usize> = (0..changes.len()).filter(is_put_off).collect();
    if !put_off.is_empty() && updater.programs.prints_something() {
        let mut again = update_some(workers, updater, cases, &put_off)?.into_iter();
        put_off.into_iter().for_each(|index| changes[index] = again.next().unwrap_or_default());
    }
    Ok(changes.into_iter().flatten().collect())
}

/// The changes to each of the cases with these indices, as far as it gets.
fn update_some(
    workers: Workers,
    updater: &CaseUpdater,
    cases: &[WantedCase],
    indices: &[usize],
) -> Result<Vec<Vec<Change>>> {
    let failures = AtomicUsize::new(0);
    let mut shape_inputs = ShapeInputs::new(updater.inputs, updater.record, cases)?;
    // Whether an input is a repeat depends on those before it, so they are made as the cases are handed out.
    let with_input = indices
        .iter()
        .map(|&index| &cases[index])
        .take_while(|_| failures.load(Relaxed) < MOST_FAILURES)
        .map(|case| (case, shape_inputs.next(case)));
    let update = |runner: &mut CaseRunner, (case, from_shape): (&WantedCase, Result<Option<ShapeInput>>)| {
        let changes =
            from_shape.map_err(CaseFault::from).and_then(|input| updater.update(runner, case, input));
        changes.unwrap_or_else(|fault| {
            failures.fetch_add(usize::from(!matches!(fault, CaseFault::OnlyEmptyAnswers(_))), Relaxed);
            vec![ChangeKind::Failed(fault).of(&case.input)]
        })
    };
    let activity =
        if updater.mode == Mode::Write { Activity::Generating } else { Activity::ComparingGenerated };
    Ok(workers.for_each(activity, indices.len(), with_input, update))
}

fn remove(path: &Path) -> Change {
    if let Err(error) = pending::remove(path) {
        return ChangeKind::Failed(error.into()).of(path);
    }
    // This takes only a folder that is left empty.
    let _ = fs::remove_dir(files::parent(path));
    ChangeKind::Removed.of(path)
}
