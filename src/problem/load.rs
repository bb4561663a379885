//! Loads a problem: its format's reader, then the steps that are the same for every format.

use std::path::Path;

use anyhow::{Result, bail};

use super::authoring::{Validator, ValidatorProtocol, is_validator_script};
use super::context::ReadContext;
use super::graders::{grader_at, takes_grader};
use super::solution_finder::SolutionFinder;
use super::{Note, Problem, ProblemFolder, formats, inventory, stated_groups, stated_scores};
use crate::config::{PROBLEM_FILE, ProblemKeys, Workspace};
use crate::files;
use crate::limits::MAX_CASES;

impl Problem {
    pub fn load(folder: &ProblemFolder, workspace: &Workspace, flags: &ProblemKeys) -> Result<Self> {
        let is_one_file = folder.dir.is_file();
        let dir = if is_one_file { formats::one_file::home_of(&folder.dir) } else { &folder.dir };
        let user_keys = flags.clone().over(&own_keys(dir, workspace)?);
        let context = ReadContext { id: &folder.id, dir, workspace, user_keys };
        let mut problem = if is_one_file {
            formats::one_file::read(&context, &folder.dir)?
        } else {
            formats::read(&context)?
        };
        if problem.cases.len() > MAX_CASES {
            bail!("{} has more than the limit of {MAX_CASES} cases; split it", files::shown(&folder.dir));
        }

        let mut finder =
            SolutionFinder::new(workspace, &problem.extras, &mut problem.files).for_problem(&folder.id);
        problem.solutions.extend(finder.in_workspace(folder)?);

        let generators: Vec<_> = problem.keys.generate_commands().map(|command| &*command.program).collect();
        problem.solutions.retain(|solution| solution.path().is_none_or(|path| !generators.contains(&path)));
        problem.authoring.groups = stated_groups::find(&problem);
        stated_groups::name_groups_of_cases(&mut problem);
        stated_scores::use_points_of_groups(&mut problem);
        if let Some(scoring) = &mut problem.scoring {
            scoring.complete(&problem.cases);
        }
        use_named_validator(&mut problem, workspace);
        use_named_grader(&mut problem, workspace)?;
        stated_scores::expect_scores(&mut problem)?;

        problem.files = inventory::of(&problem, workspace);
        problem.notes.extend(Note::for_unused_files(&problem.dir, &problem.files));
        if !problem.jury.checkers.is_empty() && (flags.tolerance.is_some() || flags.compare.is_some()) {
            problem.notes.push(Note::CheckerOverridesFlags);
        }
        Ok(problem)
    }
}

/// It replaces those that the format provides.
fn use_named_validator(problem: &mut Problem, workspace: &Workspace) {
    let Some(path) = problem.keys.validator.clone() else { return };
    problem.authoring.validators.clear();
    problem.authoring.unrunnable_validators.clear();
    if is_validator_script(&path) {
        problem.authoring.unrunnable_validators.push(path);
    } else {
        let source = problem.source(path, workspace);
        problem.authoring.validators.push(Validator { source, protocol: ValidatorProtocol::Own });
    }
}

/// It replaces the one that the format provides for its language.
fn use_named_grader(problem: &mut Problem, workspace: &Workspace) -> Result<()> {
    let Some(path) = &problem.keys.grader else { return Ok(()) };
    let language = workspace.languages.for_extension(files::extension(path));
    let Some(language) = language.filter(|language| takes_grader(language) && path.is_file()) else {
        bail!("the grader {} is not a source file in C, C++, Java, Python or Rust", files::shown(path));
    };
    problem.jury.graders.retain(|other| !language.reads(&other.path));
    problem.jury.graders.push(grader_at(path, &problem.id));
    problem.solutions.retain(|solution| solution.path() != Some(path));
    Ok(())
}

fn own_keys(dir: &Path, workspace: &Workspace) -> Result<ProblemKeys> {
    let path = dir.join(PROBLEM_FILE);
    // A dangling link is an error, not a missing file.
    if path.symlink_metadata().is_ok() {
        ProblemKeys::read(&path, workspace)
    } else {
        Ok(ProblemKeys::default())
    }
}
