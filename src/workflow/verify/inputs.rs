//! Checks each input, and what all of them reach and repeat.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::defect::{Defect, DefectKind};
use super::validators;
use crate::data::Data;
use crate::engine::{Activity, Workers};
use crate::files;
use crate::inputs::{Inputs, Placement, Shapes, Validity, cleaned};
use crate::judge::CaseRunner;
use crate::problem::{Case, GroupId, Problem};
use crate::shape::{Reach, Sample};

/// What one input showed.
#[derive(Default)]
struct Checked {
    defect: Option<Defect>,
    /// Stands for all that a solution is given.
    digest: Option<blake3::Hash>,
    /// By the problem's shape, and then by that of each group that narrows it.
    reaches: Vec<(Option<GroupId>, Reach)>,
}

pub fn check(workers: Workers, inputs: &Inputs) -> Result<Vec<Defect>> {
    let problem = inputs.problem;
    inputs.validators()?;
    let total = problem.cases.len();
    let mut checked = workers.for_each(Activity::CheckingInputs, total, 0..total, |runner, index| {
        let failed = |error| Checked { defect: Some(Defect::not_checked(&error)), ..Checked::default() };
        check_one(inputs, runner, index).unwrap_or_else(failed)
    });
    let mut defects = Vec::new();
    for (case, checked) in problem.cases.iter().zip(&mut checked) {
        defects.extend(checked.defect.take().map(|defect| defect.on(case)));
    }
    defects.extend(inputs.shapes.iter().flat_map(|shapes| unreached_bounds(problem, shapes, &checked)));
    defects.extend(duplicates(problem, &checked));

    let authoring = &problem.authoring;
    let not_run = authoring.unrunnable_validators.iter().cloned().map(DefectKind::ValidatorNotRun);
    defects.extend(not_run.map(Defect::warning));
    if authoring.unrunnable_validators.is_empty() {
        if inputs.shapes.is_none() && !inputs.has_validators() {
            defects.push(Defect::warning(DefectKind::NothingChecksInputs));
        }
        defects.extend(validators::check(workers, inputs));
    }
    Ok(defects)
}

fn check_one(inputs: &Inputs, runner: &mut CaseRunner, index: usize) -> Result<Checked> {
    let problem = inputs.problem;
    let case = &problem.cases[index];
    let clean = cleaned(problem, &case.input)?;
    let digest = digest_of(case, &clean)?;
    let mut reaches = Vec::new();
    let note_reach = |group, sample: &Sample| {
        reaches.extend(inputs.shapes.iter().map(|shapes| (group, shapes.shape(group).reach(sample))));
    };
    let defect = match inputs.check_and_read(
        runner,
        case,
        clean,
        Placement::In(&problem.groups_of(index)),
        note_reach,
    )? {
        Validity::Valid => None,
        Validity::Invalid(violation) if violation.is_certain() => {
            Some(Defect::error(DefectKind::InvalidInput(violation)))
        }
        Validity::Invalid(violation) | Validity::Doubtful(violation) => {
            Some(Defect::warning(DefectKind::DoubtfulInput(violation)))
        }
    };
    Ok(Checked { defect, digest, reaches })
}

/// A group without an `input` of its own answers only for the bounds that its `where` has moved.
fn unreached_bounds(problem: &Problem, shapes: &Shapes, checked: &[Checked]) -> Vec<Defect> {
    let mut reaches: BTreeMap<Option<GroupId>, Reach> = BTreeMap::new();
    for (group, reach) in checked.iter().flat_map(|checked| &checked.reaches) {
        reaches.entry(*group).or_default().add(reach);
    }
    let mut defects = Vec::new();
    for group in shapes.narrowed_groups().map(Some).filter(|group| !reaches.contains_key(group)) {
        defects.extend(shapes.stored(group, 0, 0, 0).err().as_ref().map(Defect::not_checked));
    }
    for (&group, reach) in &reaches {
        let mut bounds = shapes.shape(group).unreached(reach);
        if group.is_some() && !shapes.has_own_input(group) {
            let mut unnarrowed = Reach::default();
            let members = checked.iter().filter(|checked| checked.reaches.iter().any(|own| own.0 == group));
            members.for_each(|checked| unnarrowed.add(&checked.reaches[0].1));
            let not_moved = shapes.shape(None).unreached(&unnarrowed);
            bounds.retain(|bound| !not_moved.contains(bound));
        }
        for bound in bounds {
            let place = shapes.text(group).shown_place(bound.line);
            let group = group.map(|group| problem.group(group).name.clone());
            defects.push(Defect::warning(DefectKind::BoundNotReached { bound, place, group }));
        }
    }
    defects
}

/// `None` for a case that comes with files of its own.
fn digest_of(case: &Case, clean: &Data) -> Result<Option<blake3::Hash>> {
    let mut hasher = blake3::Hasher::new();
    if let Some(options) = &case.options {
        if options.files.is_some() {
            return Ok(None);
        }
        hasher.update(options.solution_arguments.join("\0").as_bytes());
    }
    hasher.update_reader(clean.open()?)?;
    Ok(Some(hasher.finalize()))
}

/// A case that is linked into several groups is one file, and so no duplicate. Nor is one that earns other points.
fn duplicates(problem: &Problem, checked: &[Checked]) -> Vec<Defect> {
    let mut first_with: HashMap<_, (&Case, Vec<PathBuf>)> = HashMap::new();
    let mut defects = Vec::new();
    for (case, checked) in problem.cases.iter().zip(checked) {
        let (Some(digest), Some(path)) = (checked.digest, case.input.path()) else { continue };
        let group = problem.scoring.as_ref().map(|_| &case.group_name);
        let (first, paths) = first_with.entry((digest, group)).or_insert((case, Vec::new()));
        let path = files::real(path);
        if paths.contains(&path) {
            continue;
        }
        if !paths.is_empty() {
            defects.push(Defect::warning(DefectKind::Duplicate(first.name.clone())).on(case));
        }
        paths.push(path);
    }
    defects
}
