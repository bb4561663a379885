//! What the user asked for, and the solutions and cases that this picks out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::plan::PlanNote;
use crate::config::{Flags, Language, Workspace};
use crate::exec::os;
use crate::pattern::Pattern;
use crate::problem::{
    self, Case, Confidence, FileRole, Problem, ProblemFinder, ProblemTarget, Solution, SolutionKind, Unused,
};
use crate::source::Source;
use crate::verdict::Expectation;
use crate::{files, text};

#[derive(Clone, Default)]
pub struct Selection {
    pub targets: Vec<String>,
    pub solutions: Vec<PathBuf>,
    pub command: Option<Vec<String>>,
    pub cases: Vec<Pattern>,
    pub language: Option<Arc<Language>>,
    pub flags: Flags,
}

/// The solutions that the user means by `path`. The problem's own keep what is expected of them.
pub fn solutions_at(
    problem: &Problem,
    path: &Path,
    workspace: &Workspace,
    notes: &mut Vec<PlanNote>,
) -> Vec<Solution> {
    let holds_it = |solution: &&Solution| {
        solution.path().is_some_and(|own| own == path || (path.starts_with(own) && own != problem.dir))
    };
    let holder = problem.solutions.iter().filter(holds_it).max_by_key(|solution| solution.path());
    let has_others = || {
        problem.solutions.iter().filter_map(Solution::path).any(|own| own != path && own.starts_with(path))
    };
    // A second program in a solution's folder is no part of that solution.
    let is_apart = |(file, role): (&Path, FileRole)| {
        role == FileRole::Unused(Unused::OtherSource) && file.starts_with(path)
    };
    match holder {
        Some(solution) if !has_others() && !problem.files.iter().any(is_apart) => vec![solution.clone()],
        _ if path.is_dir() => {
            let (solutions, about_folder) = problem::in_named_folder(problem, path, workspace);
            notes.extend(
                about_folder.into_iter().map(|note| PlanNote::Problem { id: problem.id.clone(), note }),
            );
            solutions
        }
        _ => {
            let source = problem.source(path.to_owned(), workspace);
            vec![users_solution(files::name(path), SolutionKind::Source(source))]
        }
    }
}

/// The same, where only one will do.
pub fn solution_at(
    problem: &Problem,
    path: &Path,
    workspace: &Workspace,
    notes: &mut Vec<PlanNote>,
) -> Result<Solution> {
    match solutions_at(problem, path, workspace, notes).as_slice() {
        [only] => Ok(only.clone()),
        several => {
            let shown: Vec<_> = several.iter().map(Solution::shown).collect();
            bail!("{} holds several programs; name one of {}", files::shown(path), text::some_of(&shown))
        }
    }
}

pub fn users_solution(name: String, kind: SolutionKind) -> Solution {
    Solution { sets_time_limit: false, ..Solution::new(name, kind, Expectation::Accepted) }
}

impl Selection {
    /// A shell turns `sum -s */sol.py` or `sum -s class/*` into one solution and further targets, which are
    /// meant as solutions. A folder that could be meant either way is both.
    pub(super) fn with_globbed_solutions(&self, workspace: &Workspace) -> Self {
        let is_source = |path: &Path| path.is_file() && workspace.languages.is_source(path);
        let is_alike = |path: &Path| {
            path.is_dir()
                && self.solutions.iter().any(|named| named.is_dir() && differ_in_one_name(named, path))
        };
        let paths: Vec<_> = self.targets.iter().map(|name| files::absolute(name.as_ref())).collect();
        // In `1000 1001 -s mine`, only their cases tell the problems from the solutions.
        let has_other_target = paths.iter().any(|path| !is_source(path) && !is_alike(path));
        let mut selection = Self { targets: Vec::new(), ..self.clone() };
        for (name, path) in self.targets.iter().zip(paths) {
            let may_be_globbed = is_alike(&path)
                && !path.starts_with(&workspace.problems)
                && !problem::has_marker(&path)
                && files::all_below(&path).is_ok_and(|below| below.iter().any(|file| is_source(file)));
            let confidence = may_be_globbed.then(|| ProblemFinder::new(workspace).confidence_in(&path));
            let is_solution = is_source(&path)
                || confidence.is_some_and(|found| found == Confidence::None || has_other_target);
            // In a class's folder, a bare `input.txt` is only a student's own trial.
            let least =
                if files::parent(&path) == workspace.root { Confidence::Low } else { Confidence::High };
            if !is_solution || confidence >= Some(least) {
                selection.targets.push(name.clone());
            }
            selection.solutions.extend(is_solution.then_some(path));
        }
        if self.solutions.is_empty() || selection.targets.is_empty() { self.clone() } else { selection }
    }

    pub(super) fn solutions_for(
        &self,
        problem: &Problem,
        target: &ProblemTarget,
        workspace: &Workspace,
        notes: &mut Vec<PlanNote>,
    ) -> Vec<Solution> {
        let named = self.solutions.iter().chain(&target.source);
        let mut chosen: Vec<_> =
            named.flat_map(|path| solutions_at(problem, path, workspace, notes)).collect();
        if let Some(words) = &self.command {
            chosen.push(users_solution(os::join_command(words), SolutionKind::Command(words.clone())));
        }
        if chosen.is_empty() {
            chosen.clone_from(&problem.solutions);
        }
        if let Some(wanted) = &self.language {
            chosen.retain_mut(|solution| match &mut solution.program {
                SolutionKind::Source(source) => self.takes_as(wanted, source),
                SolutionKind::Command(_) => true,
            });
        }
        chosen
    }

    /// Whether `--lang` keeps the source, whose language it may change.
    fn takes_as(&self, wanted: &Arc<Language>, source: &mut Source) -> bool {
        // `--lang pypy` takes `.py` files, and any language takes a named file that no other claims.
        let is_adopted = (wanted.reads(&source.path) && files::extension(&source.path) == "py")
            || (source.language.is_none() && self.solutions.contains(&source.path));
        if is_adopted && source.language.as_ref().is_none_or(|own| own.name != "python2") {
            source.language = Some(wanted.clone());
        }
        source.language.as_ref().is_some_and(|own| own.name == wanted.name)
    }

    pub(super) fn wants(&self, case: &Case) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|pattern| matches(pattern, case))
    }
}

fn differ_in_one_name(first: &Path, second: &Path) -> bool {
    first.iter().count() == second.iter().count()
        && first.iter().zip(second).filter(|(a, b)| a != b).count() <= 1
}

/// A pattern may match a case's name, any part of its path, or its input file.
pub(super) fn matches(pattern: &Pattern, case: &Case) -> bool {
    let name = case.name.as_str();
    let mut parts = name.match_indices('/').flat_map(|(slash, _)| [&name[..slash], &name[slash + 1..]]);
    let matches_file = |path| pattern.matches(&files::name(path)) || pattern.matches(&files::shown(path));
    pattern.matches(name)
        || parts.any(|part| pattern.matches(part))
        || case.input.path().is_some_and(matches_file)
}
