//! Decides which solutions are run on which cases.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::pattern::Pattern;

use crate::config::{Language, ProblemKeys, Workspace};
use crate::exec::os;
use crate::problem::{Case, Problem, ProblemFinder, ProblemFolder, Solution, SolutionKind, Target};
use crate::verdict::Expectation;
use crate::{files, text};

/// What the user asked for.
#[derive(Default)]
pub struct Selection {
    pub targets: Vec<String>,
    pub solutions: Vec<PathBuf>,
    pub command: Option<Vec<String>>,
    pub cases: Vec<Pattern>,
    pub language: Option<Arc<Language>>,
    pub flags: ProblemKeys,
}

/// One solution on one problem.
#[derive(Clone)]
pub struct Submission {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// Indices of the problem's cases, in the order to run them.
    pub cases: Vec<usize>,
    /// Some of its cases are left out.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct Plan {
    pub entries: Vec<Submission>,
    pub unsolved: Vec<Arc<Problem>>,
    /// What cannot be judged, with the id of the problem at fault if there is one.
    pub errors: Vec<(Option<String>, String)>,
    pub notes: Vec<String>,
    /// All that was found, broken problems included.
    pub places: Vec<ProblemFolder>,
}

impl Submission {
    pub fn whole(problem: &Arc<Problem>, solution: Solution) -> Self {
        let cases = solution.own_cases.clone().unwrap_or_else(|| (0..problem.cases.len()).collect());
        Self { problem: problem.clone(), solution, cases, is_partial: false }
    }

    pub fn keep_cases(&mut self, wanted: impl Fn(&Case) -> bool) {
        let before = self.cases.len();
        self.cases.retain(|&index| wanted(&self.problem.cases[index]));
        self.is_partial |= self.cases.len() < before;
    }
}

impl Selection {
    /// The problem's own solution at `path`, with what is expected of it, or else a new one.
    pub fn solution_at(problem: &Problem, path: &std::path::Path, workspace: &Workspace) -> Solution {
        let is_it = |solution: &&Solution| {
            solution.path().is_some_and(|own| own == path || (path.starts_with(own) && own != problem.dir))
        };
        problem.solutions.iter().find(is_it).cloned().unwrap_or_else(|| {
            let source = SolutionKind::Source(problem.source(path.to_owned(), workspace));
            Solution {
                sets_time_limit: false,
                ..Solution::new(files::name(path), source, Expectation::Accepted)
            }
        })
    }

    fn solutions_for(&self, problem: &Problem, target: &Target, workspace: &Workspace) -> Vec<Solution> {
        let mut chosen: Vec<_> = self
            .solutions
            .iter()
            .chain(&target.source)
            .map(|path| Self::solution_at(problem, path, workspace))
            .collect();
        chosen.extend(self.command.clone().map(|words| Solution {
            sets_time_limit: false,
            ..Solution::new(os::join_command(&words), SolutionKind::Command(words), Expectation::Accepted)
        }));
        if chosen.is_empty() {
            chosen.clone_from(&problem.solutions);
        }
        if let Some(wanted) = &self.language {
            chosen.retain_mut(|solution| match &mut solution.program {
                SolutionKind::Source(source) => {
                    // `--lang pypy` takes `.py` files, and any language a named file that none claims.
                    let is_adopted = (wanted.reads(&source.path) && files::extension(&source.path) == "py")
                        || (source.language.is_none() && self.solutions.contains(&source.path));
                    if is_adopted && source.language.as_ref().is_none_or(|own| own.name != "python2") {
                        source.language = Some(wanted.clone());
                    }
                    source.language.as_ref().is_some_and(|own| own.name == wanted.name)
                }
                SolutionKind::Command(_) => true,
            });
        }
        chosen
    }
}

/// A pattern may match a case's name, any part of its path, or its input file.
fn matches(pattern: &Pattern, case: &Case) -> bool {
    let folders =
        case.name.match_indices('/').flat_map(|(slash, _)| [&case.name[..slash], &case.name[slash + 1..]]);
    let file = case.input.path().into_iter().flat_map(|path| [files::name(path), files::shown(path)]);
    let mut spellings = [case.name.as_str()].into_iter().chain(folders).map(str::to_owned).chain(file);
    spellings.any(|spelling| pattern.matches(&spelling))
}

impl Plan {
    pub fn new(selection: &Selection, workspace: &Workspace) -> Self {
        let survey = ProblemFinder::new(workspace).discover(&selection.targets);
        let mut plan = Self { notes: survey.notes, ..Self::default() };
        plan.errors.extend(survey.errors.iter().map(|error| (None, format!("{error:#}"))));
        let mut loaded: HashMap<PathBuf, Option<Arc<Problem>>> = HashMap::new();
        let mut seen = std::collections::HashSet::new();
        for target in survey.targets {
            let problem = loaded
                .entry(target.folder.dir.clone())
                .or_insert_with(|| plan.load(&target, selection, workspace));
            if let Some(problem) =
                problem.clone().filter(|_| seen.insert((target.folder.dir.clone(), target.source.clone())))
            {
                plan.add(&problem, &target, selection, workspace);
            }
        }
        if !plan.entries.is_empty() {
            plan.report_unused(selection);
        } else if plan.errors.is_empty() {
            let reason = match (&selection.language, selection.cases.first()) {
                (_, Some(pattern)) => format!("no case matches `{}`", pattern.as_str()),
                (Some(language), _) => format!("there is no solution in {}", language.name),
                _ => format!(
                    "there is nothing to judge; put a solution at {}/ID.EXT",
                    files::shown(&workspace.solutions)
                ),
            };
            plan.errors.push((None, reason));
        }
        plan
    }

    /// What was asked for by name must not be left out in silence.
    fn report_unused(&mut self, selection: &Selection) {
        let is_judged = |path: &&PathBuf| {
            self.entries.iter().any(|entry| entry.solution.path().is_some_and(|own| path.starts_with(own)))
        };
        let other_language = selection.language.iter().flat_map(|language| {
            let left_out = selection.solutions.iter().filter(|path| !is_judged(path));
            left_out.map(|path| format!("{} is not in {}", files::shown(path), language.name))
        });
        let cases =
            || self.entries.iter().flat_map(|entry| entry.cases.iter().map(|&at| &entry.problem.cases[at]));
        let unmatched = selection.cases.iter().filter(|pattern| !cases().any(|case| matches(pattern, case)));
        let errors: Vec<_> = other_language
            .chain(unmatched.map(|pattern| format!("no case matches `{}`", pattern.as_str())))
            .collect();
        self.errors.extend(errors.into_iter().map(|error| (None, error)));
    }

    fn load(
        &mut self,
        target: &Target,
        selection: &Selection,
        workspace: &Workspace,
    ) -> Option<Arc<Problem>> {
        self.places.push(target.folder.clone());
        let loaded = Problem::load(&target.folder, workspace, &selection.flags);
        let problem = loaded
            .map_err(|error| self.errors.push((Some(target.folder.id.clone()), format!("{error:#}"))))
            .ok()?;
        self.notes.extend(problem.notes.iter().map(|note| format!("{}: {note}", problem.id)));
        Some(Arc::new(problem))
    }

    fn add(&mut self, problem: &Arc<Problem>, target: &Target, selection: &Selection, workspace: &Workspace) {
        let (id, solutions) = (&problem.id, selection.solutions_for(problem, target, workspace));
        let mut error = |message: String| self.errors.push((Some(id.clone()), message));
        if problem.cases.is_empty()
            && (target.named
                || !solutions.is_empty()
                || !problem.dir.join(crate::config::PROBLEM_FILE).exists())
        {
            let add = os::join_command(&["judge".into(), "add".into(), id.clone()]);
            return error(format!(
                "there are no cases in {}; add one with `{add}`, or put 1.in and 1.out there",
                files::shown(&problem.dir)
            ));
        }
        if solutions.is_empty() {
            let place = files::shown(&workspace.solutions.join(id));
            match (&selection.language, target.named) {
                (Some(language), true) => error(format!("{id} has no solution in {}", language.name)),
                (None, true) => {
                    error(format!("{id} has no solution yet; write one as {place}.EXT, or name one with -s"))
                }
                (None, false) => self.unsolved.push(problem.clone()),
                (Some(_), false) => {}
            }
            return;
        }
        let mut entries: Vec<_> =
            solutions.into_iter().map(|solution| Submission::whole(problem, solution)).collect();
        for entry in entries.extract_if(.., |entry| entry.cases.is_empty()) {
            let message = format!("{} is not judged, as no case bears its name", entry.solution.shown());
            let is_asked_for = target.source.is_some() || !selection.solutions.is_empty();
            if is_asked_for { error(message) } else { self.notes.push(message) }
        }
        if !selection.cases.is_empty() {
            let is_wanted = |case: &Case| selection.cases.iter().any(|pattern| matches(pattern, case));
            entries.iter_mut().for_each(|entry| entry.keep_cases(is_wanted));
            entries.retain(|entry| !entry.cases.is_empty());
            if entries.is_empty() && target.named {
                let pattern = selection.cases[0].as_str();
                let names =
                    text::nearest(pattern, problem.cases.iter().map(|case| case.name.as_str()), 3).join(", ");
                return error(format!("no case of {id} matches `{pattern}`; the nearest are {names}"));
            }
        }
        self.entries.extend(entries);
    }

    /// The real paths that no solution may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let problems = self.entries.chunk_by(|a, b| Arc::ptr_eq(&a.problem, &b.problem));
        problems.flat_map(|entries| entries[0].problem.secrets()).collect()
    }
}
