//! What a hunt was asked to do, and which solutions that means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::config::{ProblemKeys, Workspace};
use crate::engine::{Coverage, Options, Plan, Submission, solution_at};
use crate::problem::{Problem, ProblemFolder, Solution};
use crate::verdict::Expectation;
use crate::{files, text};

pub struct Request {
    pub folder: ProblemFolder,
    pub flags: ProblemKeys,
    /// The solutions to try; if there are none, all but the reference.
    pub solutions: Vec<PathBuf>,
    /// As it was typed: a path, or the name of one of the problem's solutions.
    pub against: Option<PathBuf>,
    pub seed: u64,
    pub runs: Option<u64>,
    pub largest_only: bool,
    pub options: Options,
}

/// The solutions that take part.
pub struct Subjects {
    /// A submission for each solution to try. There is at least one.
    pub plan: Plan,
    pub(super) reference: Option<Solution>,
}

impl Subjects {
    pub fn choose(request: &Request, workspace: &Workspace) -> Result<Self> {
        let problem = Arc::new(Problem::load(&request.folder, workspace, &request.flags)?);
        let mut tried: Vec<_> =
            request.solutions.iter().map(|path| solution_at(&problem, path, workspace)).collect();
        let reference = match &request.against {
            _ if request.largest_only || problem.interactor().is_some() => None,
            Some(path) => Some(named_reference(&problem, path, workspace)?),
            None => Some(implied_reference(&problem, &tried)?),
        };
        let is_reference =
            |solution: &Solution| reference.as_ref().is_some_and(|other| other.path() == solution.path());
        if let Some(same) = tried.iter().find(|solution| is_reference(solution)) {
            bail!("{} cannot be its own reference; name another with --against", same.shown());
        }
        if tried.is_empty() {
            let is_other = |solution: &&Solution| {
                !is_reference(solution) && solution.path() != request.flags.generator.as_deref()
            };
            tried = problem.solutions.iter().filter(is_other).cloned().collect();
        }
        if tried.is_empty() {
            bail!("{} has no solution to try; name one with -s", problem.id);
        }
        let submission = |solution| Submission {
            problem: problem.clone(),
            solution: Solution { expectation: Expectation::Accepted, rules: Vec::new(), ..solution },
            cases: Vec::new(),
            coverage: Coverage::GeneratedInputs,
        };
        Ok(Self {
            plan: Plan { submissions: tried.into_iter().map(submission).collect(), ..Plan::default() },
            reference,
        })
    }
}

fn named_reference(problem: &Problem, path: &Path, workspace: &Workspace) -> Result<Solution> {
    match problem.solutions.iter().find(|solution| path.as_os_str() == solution.name.as_str()) {
        Some(solution) if !path.exists() => Ok(solution.clone()),
        _ => Ok(solution_at(problem, &files::existing(path)?, workspace)),
    }
}

fn names<'a>(solutions: impl IntoIterator<Item = &'a Solution>) -> String {
    text::some_of(&solutions.into_iter().map(|solution| &solution.name).collect::<Vec<_>>())
}

/// The `reference` key, else the only other solution that is expected to pass.
fn implied_reference(problem: &Problem, tried: &[Solution]) -> Result<Solution> {
    let is_tried = |solution: &Solution| tried.iter().any(|other| other.path() == solution.path());
    if let Some(name) = &problem.keys.reference {
        let is_it = |solution: &&Solution| {
            solution.name == *name || solution.path().is_some_and(|path| path.ends_with(name))
        };
        match problem.solutions.iter().find(is_it) {
            // To try the reference itself, another one is needed.
            Some(solution) if is_tried(solution) => {}
            Some(solution) => return Ok(solution.clone()),
            None => bail!(
                "the `reference` {name} is not among the solutions of {}: {}",
                problem.id,
                names(&problem.solutions)
            ),
        }
    }
    let is_candidate =
        |solution: &&Solution| solution.expectation == Expectation::Accepted && !is_tried(solution);
    match problem.solutions.iter().filter(is_candidate).collect::<Vec<_>>().as_slice() {
        [only] => Ok((*only).clone()),
        [] => bail!(
            "{} has no other solution to compare with; write a slow but sure one and name it with --against, or use --max",
            problem.id
        ),
        several => bail!(
            "any of {} could be the reference; name one with --against, or `reference` in problem.toml",
            names(several.iter().copied())
        ),
    }
}
