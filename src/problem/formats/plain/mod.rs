//! An ordinary problem folder: cases in any naming, perhaps with programs beside them.

mod contest;
mod listing;
mod programs;

use std::sync::Arc;

use anyhow::Result;

use self::listing::Listing;
use crate::config::PROBLEM_FILE;
use crate::problem::context::ReadContext;
use crate::problem::jury::ProvidedJury;
use crate::problem::{CaseFolder, Format, Note, Problem, Unused, pairing};

pub const FORMAT: Format = Format {
    name: "plain",
    markers: &[PROBLEM_FILE],
    is_package: false,
    new_cases: Some(CaseFolder { path: "", name_prefix: "", answer_extension: "out" }),
};

pub fn read(context: &ReadContext) -> Result<Problem> {
    let ReadContext { dir, workspace, .. } = *context;
    let extras = Arc::new(context.base_extras());
    let listing = Listing::of(dir, workspace)?;
    let keys = programs::keys_with_jury(context, &listing)?.over(&workspace.defaults);
    let pairing::Paired { cases, groups, lone_answers, mut roles } =
        pairing::pair(dir, &listing.data, keys.encoding.unwrap_or_default())?;
    let graders = programs::graders(context, &listing)?;
    let found = programs::solutions(context, &listing, &keys, &graders, &extras, &mut roles)?;
    let authoring = programs::validators(context, &listing, &extras);
    listing.record(dir, &mut roles);
    let (task, jury) = ProvidedJury { graders, ..ProvidedJury::default() }.resolve(
        dir,
        &keys,
        &workspace.languages,
        &extras,
    )?;

    let mut notes = Vec::from_iter(Note::about(dir, &lone_answers, Note::EmptyInputs));
    let mut solutions = found.beside_cases;
    if let Some(shares) = contest::share_out(&solutions, &cases) {
        for (solution, own_cases) in solutions.iter_mut().zip(shares.own_cases) {
            solution.own_cases = own_cases;
        }
        for case in shares.unowned.iter().map(|&index| &cases[index]) {
            if let Some(input) = case.input.path() {
                roles.add_unused(input, Unused::NoSourceOfItsName);
            }
        }
        if shares.has_several_problems {
            notes.push(Note::CasesSharedOut);
        }
    }
    solutions.extend(found.in_solution_folders);

    // An empty answer is not assumed: a checker that compares would accept a silent program.
    let has_no_answers = !cases.is_empty() && cases.iter().all(|case| case.answer.is_none());
    if has_no_answers && keys.checker.is_some() && keys.interactor.is_none() {
        notes.push(Note::CheckerNeedsAnswers);
    }
    Ok(Problem {
        id: context.id.to_owned(),
        dir: dir.to_owned(),
        format: FORMAT,
        keys,
        task,
        jury,
        groups,
        cases,
        scoring: None,
        solutions,
        derived_time: None,
        files: roles,
        notes,
        extras,
        authoring,
    })
}
