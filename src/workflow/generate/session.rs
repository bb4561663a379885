//! `gen` on one problem.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};

use super::from_shape::ShapeInputs;
use super::maker::Maker;
use super::obsolete;
use super::orders::{self, Making, Order};
use super::outcome::{Change, Failure, Fate, Generation, Mode};
use super::programs::Programs;
use super::record::Record;
use crate::judge::CaseRunner;
use crate::problem::Problem;
use crate::workflow::group_shapes::GroupShapes;
use crate::workflow::work::{Step, Work};

/// More failures than these would most likely have the same cause.
const MOST_FAILURES: usize = 3;

/// An error in the settings is found before anything is written.
pub fn run(work: &Work, problem: &Arc<Problem>, mode: Mode) -> Result<Generation> {
    let record = Record::read(&problem.dir)?;
    let shapes = GroupShapes::of(problem)?;
    let mut orders = orders::asked_for(problem, work.builder.workspace, &record)?;
    for order in &orders {
        if let (Making::Shape { group, seed, place: 0 }, Some(shapes)) = (&order.making, &shapes) {
            shapes.stored(*group, *seed, 0, 0)?;
        }
    }
    let mut left_out = inputs_of(&orders);
    let going = obsolete::find(problem, &record, &left_out)?;
    left_out.extend(going.iter().map(|path| path.as_path()));
    let mut unanswered = orders::to_answer(problem, &record, &left_out);
    unanswered.retain(|order| mode == Mode::Write || order.answer.is_some());
    let asked = orders.len();
    orders.extend(unanswered);

    let programs = Programs::new(work.builder, problem, &orders, &record);
    if mode == Mode::Write && !orders.is_empty() {
        programs.build_ahead(work);
    }
    let maker = Maker { mode, problem, shapes: shapes.as_ref(), programs: &programs, record: &record };
    let changes = make_all(work, &maker, &orders);
    let mut generation = Generation { changes, cases: orders.len(), reference: programs.reference_used() };

    let mut wanted = inputs_of(&orders[..asked]);
    for change in generation.changes.iter().filter(|change| matches!(change.fate, Fate::NoInputLeft)) {
        wanted.remove(change.path.as_path());
        generation.cases -= 1;
    }
    if work.is_cancelled() {
        bail!("interrupted");
    }
    if !generation.has_failed() {
        for path in obsolete::find(problem, &record, &wanted)? {
            generation.changes.push(if mode == Mode::Write {
                obsolete::remove(&path)
            } else {
                Fate::Removed.of(&path)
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
    Some(Fate::Failed(Failure::AnswerFromInteractor).of(&recipe.answer))
}

fn inputs_of(orders: &[Order]) -> HashSet<&Path> {
    orders.iter().map(|order| order.input.as_path()).collect()
}

fn make_all(work: &Work, maker: &Maker, orders: &[Order]) -> Vec<Change> {
    let failures = AtomicUsize::new(0);
    let mut shape_inputs = maker.shapes.map(ShapeInputs::new);
    // Whether an input is a repeat depends on those before it, so they are made as the orders are handed out.
    let with_input =
        orders.iter().take_while(|_| failures.load(Relaxed) < MOST_FAILURES).map(|order| {
            match (&order.making, &mut shape_inputs) {
                (Making::Shape { group, seed, place }, Some(inputs)) => {
                    (order, inputs.next(*group, *seed, *place))
                }
                _ => (order, Ok(None)),
            }
        });
    let make = |runner: &mut CaseRunner, (order, from_shape): (&Order, Result<Option<Vec<u8>>>)| {
        let made = match from_shape {
            Ok(None) if matches!(order.making, Making::Shape { .. }) => {
                Ok(vec![Fate::NoInputLeft.of(&order.input)])
            }
            Ok(from_shape) => maker.make(runner, order, from_shape),
            Err(error) => Err(error.into()),
        };
        made.unwrap_or_else(|failure| {
            failures.fetch_add(1, Relaxed);
            vec![Fate::Failed(failure).of(&order.input)]
        })
    };
    let step = if maker.mode == Mode::Write { Step::Generating } else { Step::ComparingGenerated };
    work.for_each(step, orders.len(), with_input, make).into_iter().flatten().collect()
}
