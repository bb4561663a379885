//! `judge gen`: writes the cases that a problem asks for, and its missing answers.

mod answer_path;
mod answer_tally;
mod outcome;
mod pending;
mod programs;
mod record;
mod rerun;
mod shape_inputs;
mod turns;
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
use shape_inputs::{Chosen, ShapeInput, ShapeInputs};
use turns::{Turn, Turns};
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

/// An empty answer counts only from a reference that prints something elsewhere, so such cases may be tried again.
fn update_all(workers: Workers, updater: &CaseUpdater, cases: &[WantedCase]) -> Result<Vec<Change>> {
    let mut changes = update_some(workers, updater, cases, |_| true)?;
    let is_empty =
        |change: &Change| matches!(change.kind, ChangeKind::Failed(CaseFault::OnlyEmptyAnswers(_)));
    let put_off: HashSet<usize> =
        (0..changes.len()).filter(|index| changes[*index].iter().any(is_empty)).collect();
    if !put_off.is_empty() && updater.programs.prints_something() {
        let mut again = update_some(workers, updater, cases, |index| put_off.contains(&index))?;
        again.resize_with(cases.len(), Vec::new);
        put_off.into_iter().for_each(|index| changes[index] = std::mem::take(&mut again[index]));
    }
    Ok(changes.into_iter().flatten().collect())
}

/// The changes to each case, as far as it gets. One whose index is not due only counts toward the choice of others.
fn update_some(
    workers: Workers,
    updater: &CaseUpdater,
    cases: &[WantedCase],
    is_due: impl Fn(usize) -> bool + Sync,
) -> Result<Vec<Vec<Change>>> {
    let failures = AtomicUsize::new(0);
    let shape_inputs = ShapeInputs::new(updater, cases)?;
    let mut turns = Turns::new(Chosen::default());
    let with_turns = (0..cases.len())
        .take_while(|_| failures.load(Relaxed) < MOST_FAILURES)
        .map(|index| (index, matches!(cases[index].made_by, MadeBy::Shape { .. }).then(|| turns.next())));
    let update = |runner: &mut CaseRunner, (index, turn): (usize, Option<Turn<Chosen>>)| {
        let case = &cases[index];
        let update = |runner: &mut CaseRunner, from_shape: Option<Result<ShapeInput>>| match is_due(index) {
            true => updater.update(runner, case, from_shape.transpose()?.as_ref()),
            false => Ok(Vec::new()),
        };
        let changes = match turn {
            Some(turn) => shape_inputs.with_input(runner, case, turn, |runner, it| update(runner, Some(it))),
            None => update(runner, None),
        };
        changes.unwrap_or_else(|fault| {
            failures.fetch_add(usize::from(!matches!(fault, CaseFault::OnlyEmptyAnswers(_))), Relaxed);
            vec![ChangeKind::Failed(fault).of(&case.input)]
        })
    };
    let activity =
        if updater.mode == Mode::Write { Activity::Generating } else { Activity::ComparingGenerated };
    Ok(workers.for_each(activity, cases.len(), with_turns, update))
}

fn remove(path: &Path) -> Change {
    if let Err(error) = pending::remove(path) {
        return ChangeKind::Failed(error.into()).of(path);
    }
    // This takes only a folder that is left empty.
    let _ = fs::remove_dir(files::parent(path));
    ChangeKind::Removed.of(path)
}
