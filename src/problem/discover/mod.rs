//! Finds the problems that the user's targets stand for.

mod named;
mod walk;

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};

use self::named::counterpart_in_problems;
pub use self::walk::Discovery;
use self::walk::ProblemSearch;
use crate::config::{SETTINGS_FILE, Workspace};
use crate::problem::file_roles::resembles_source;
use crate::problem::pairing::Confidence;
use crate::problem::solution_finder::{may_be_solution, without_brute_force_suffix};
use crate::problem::{ProblemFolder, ProblemNote, Unused, formats, recognise};
use crate::{files, text};

pub use named::UnknownName;
pub use walk::ProblemTarget;

/// How many folders [`ProblemFinder::any_nearby`] looks at.
const MOST_NEARBY: usize = 200;
/// How many subfolders of one folder it looks at. Few are taken, so that it gets to deeper levels.
const MOST_NEARBY_SIBLINGS: usize = 10;

pub struct ProblemFinder<'a> {
    workspace: &'a Workspace,
    all_problems: OnceCell<Vec<ProblemFolder>>,
}

impl<'a> ProblemFinder<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, all_problems: OnceCell::new() }
    }

    /// With no names, it finds the problem that the current folder belongs to, or else all.
    pub fn discover(&self, names: &[String]) -> Discovery {
        let mut search = ProblemSearch::new(self.workspace);
        let outcomes = match names {
            [] => vec![self.find_default(&mut search)],
            _ => names.iter().map(|name| self.find_named(name, &mut search)).collect(),
        };
        search.found.errors.extend(outcomes.into_iter().filter_map(Result::err));
        // Notepad adds this ending, and Windows hides it.
        let misnamed = self.workspace.root.join(SETTINGS_FILE).with_added_extension("txt");
        if self.workspace.search_root() != self.workspace.root && misnamed.is_file() {
            search.found.notes.push(ProblemNote::PassedOver(Unused::OtherSettings, vec![misnamed]));
        }
        search.finish()
    }

    /// The one problem that `name` stands for. A source that has several stands for its folder's.
    pub fn one(&self, name: &str) -> Result<ProblemTarget> {
        let mut discovery = self.discover(&[name.to_owned()]);
        if let Some(target) = discovery.targets.pop_if(|target| target.source.is_some()) {
            return Ok(target);
        }
        if let Some(error) = discovery.errors.pop() {
            return Err(error);
        }
        if discovery.targets.iter().any(|target| target.named) {
            discovery.targets.retain(|target| target.named);
        }
        match discovery.targets.as_slice() {
            [target] => Ok(target.clone()),
            targets => bail!("`{name}` holds {}; name one", text::count(targets.len(), "problem")),
        }
    }

    /// As [`Self::one`], but a folder of sources that has no case yet is taken for a problem too.
    pub fn one_for_new_case(&self, name: &str) -> Result<ProblemFolder> {
        let workspace = self.workspace;
        let path = files::absolute(Path::new(name));
        let dir =
            if path.is_file() && workspace.languages.is_source(&path) { files::parent(&path) } else { &path };
        let awaits_cases = || {
            // A workspace keeps its cases in the problems folder.
            let is_workspaces = dir == workspace.root || dir.starts_with(&workspace.solutions);
            let is_source =
                |entry: &files::Found| !entry.is_dir && workspace.languages.is_source(&entry.path);
            !(is_workspaces && workspace.problems.is_dir())
                && dir != workspace.problems
                && files::list(dir).is_ok_and(|entries| entries.iter().any(is_source))
                && self.discover(&[dir.to_string_lossy().into_owned()]).targets.is_empty()
        };
        match self.one(name) {
            Err(_) if awaits_cases() => Ok(recognise::problem_at(workspace, dir, dir)),
            found => found.map(|target| target.folder),
        }
    }

    /// How sure it is that `dir` is or holds a problem.
    pub fn confidence_in(&self, dir: &Path) -> Confidence {
        let mut search = ProblemSearch::new(self.workspace);
        let is_sure = |target: &ProblemTarget| {
            let place = &target.folder.dir;
            place.is_file() || recognise::is_problem(self.workspace, place, Confidence::High)
        };
        match search.walk_named(dir) {
            Err(_) => Confidence::None,
            Ok(()) if search.found.targets.iter().any(is_sure) => Confidence::High,
            Ok(()) => Confidence::Low,
        }
    }

    /// A problem near the root, if there is one. The search is cut short, as the root may be a home folder.
    pub fn any_nearby(&self) -> Option<PathBuf> {
        let mut pending = VecDeque::from([self.workspace.root.clone()]);
        for _ in 0..MOST_NEARBY {
            let dir = pending.pop_front()?;
            if recognise::is_problem(self.workspace, &dir, Confidence::High) {
                return Some(dir);
            }
            let folders = files::list(&dir).unwrap_or_default().into_iter().filter(|entry| entry.is_dir);
            pending.extend(folders.map(|entry| entry.path).take(MOST_NEARBY_SIBLINGS));
        }
        None
    }

    fn find_default(&self, search: &mut ProblemSearch) -> Result<()> {
        let workspace = self.workspace;
        let here = files::current_dir();
        if here != workspace.root {
            let owner = named::owner_of(workspace, here);
            if owner.as_ref().is_some_and(|folder| folder.dir == here)
                || !formats::one_file::all_in(here).is_empty()
            {
                return search.walk_named(here);
            }
            if let Some(folder) = owner {
                search.add_named(folder, None);
                return Ok(());
            }
            if here.starts_with(&workspace.problems) {
                return search.walk_named(here);
            }
        }
        search.walk_workspace();
        if search.results() == 0 {
            return Err(no_problems_error(workspace));
        }
        let (orphans, others): (Vec<_>, Vec<_>) = solutions_without_problem(workspace, &search.found.targets)
            .into_iter()
            .partition(|path| workspace.languages.is_source(path));
        if !others.is_empty() {
            search.found.notes.push(ProblemNote::PassedOver(Unused::NotSource, others));
        }
        if !orphans.is_empty() {
            search.found.notes.push(ProblemNote::SolutionsWithoutProblem(orphans));
        }
        if !workspace.problems.is_dir() && workspace.problems != workspace.root.join("problems") {
            search.found.notes.push(ProblemNote::ProblemsFolderMissing(workspace.problems.clone()));
        }
        Ok(())
    }

    /// A name is tried as an id, as a file, as a folder of solutions, as any folder, and as part of an id.
    fn find_named(&self, name: &str, search: &mut ProblemSearch) -> Result<()> {
        let workspace = self.workspace;
        let as_id = files::absolute(&workspace.search_root().join(name));
        let as_path = files::absolute(Path::new(name));
        let may_be_id = files::stays_inside(name) && !name.starts_with('.') && workspace.problems.is_dir();
        if may_be_id && as_id.is_dir() {
            return search.walk_named(&as_id);
        }
        if as_path.is_file() {
            if formats::is_marker(&as_path) {
                return search.walk_named(files::parent(&as_path));
            }
            return self.find_for_file(as_path, search);
        }
        let counterpart = counterpart_in_problems(workspace, &as_path).filter(|_| as_path.is_dir());
        if counterpart.is_some()
            && let Some(folder) = named::owner_of(workspace, &as_path)
        {
            let is_one_solution = as_path != workspace.solutions.join(&folder.id);
            search.add_named(folder, is_one_solution.then_some(as_path));
            return Ok(());
        }
        let mut folders = counterpart.map(|dir| files::absolute(&dir)).into_iter().chain([as_path, as_id]);
        if let Some(dir) = folders.find(|dir| dir.is_dir() && !name.is_empty()) {
            return search.walk_named(&dir);
        }
        search.add_named(named::by_short_name(workspace, self.all_problems(), name)?, None);
        Ok(())
    }

    fn find_for_file(&self, source: PathBuf, search: &mut ProblemSearch) -> Result<()> {
        let workspace = self.workspace;
        // A Cargo package lies two folders above its `src/bin`.
        let homes = source.ancestors().skip(1).take(3);
        let mut problems: Vec<_> = homes
            .flat_map(|home| recognise::problem_files(workspace, home, home))
            .filter_map(|(problem, own)| (own == source || problem.dir == source).then_some(problem))
            .collect();
        // The command that repeats a run names the problem's own file.
        if let Some(problem) = problems.iter().find(|problem| problem.dir == source) {
            search.add_named(problem.clone(), None);
            return Ok(());
        } else if let Some(own) = formats::one_file::source_of(&source) {
            // A stale file is judged only when it is named.
            let id = recognise::problem_at(workspace, &own.with_extension(""), files::parent(&own)).id;
            search.add_named(ProblemFolder { id, dir: source }, None);
            return Ok(());
        }
        let is_in_workspace = workspace.problems.is_dir() && source.starts_with(&workspace.solutions);
        if problems.is_empty() {
            problems.push(named::problem_of_source(workspace, &source)?);
        } else if is_in_workspace
            || recognise::is_problem(workspace, files::parent(&source), Confidence::High)
        {
            // An editor keeps cases for every source that it runs, so they replace no others.
            problems.extend(named::owner_of(workspace, &source));
        }
        self.add_namesake(&source, &mut problems, search);
        for problem in problems {
            search.add_named(problem, Some(source.clone()));
        }
        Ok(())
    }

    /// Puts the workspace's problem that `source` is named after before the `problems` that it lies in.
    ///
    /// The cases beside it may be a student's own, and its name may be a coincidence, so it gets both.
    fn add_namesake(&self, source: &Path, problems: &mut Vec<ProblemFolder>, search: &mut ProblemSearch) {
        let workspace = self.workspace;
        let Some(own) = problems.last().map(|problem| problem.dir.clone()) else { return };
        let home = if own.is_file() { files::parent(source) } else { &own };
        let is_tools_project = own.is_file() && formats::one_file::home_of(&own) != home;
        if !workspace.problems.is_dir() || own.starts_with(&workspace.problems) || is_tools_project {
            return;
        }
        let is_bare = own.is_dir() && !recognise::is_problem(workspace, home, Confidence::High);
        let by_id = named::namesake_of(workspace, source);
        let namesakes: Vec<&ProblemFolder> = if by_id.is_some() {
            by_id.iter().collect()
        } else {
            let names = [files::stem(source), files::name(home)].map(|name| name.to_lowercase());
            self.all_problems()
                .iter()
                .filter(|problem| names.contains(&problem.name().to_lowercase()))
                .collect()
        };
        match namesakes.as_slice() {
            [] => {}
            [namesake] if !formats::has_marker(home) => {
                // People leave an `input.txt` beside any source, so it gives way to a whole id.
                if is_bare && by_id.is_some() {
                    problems.pop();
                }
                problems.insert(0, (*namesake).clone());
                search.note_namesake_used(home.to_owned());
            }
            several if is_bare => {
                let ids: Vec<_> = several.iter().map(|problem| &problem.id).collect();
                let (shown, ids) = (files::shown(source), text::some_of(&ids));
                search.found.errors.push(anyhow!(
                    "{shown} could be for {ids}; use `judge ID -s {shown}`, or name its folder for the case beside it"
                ));
            }
            _ => search.note_namesake_unused(source.to_owned()),
        }
    }

    fn all_problems(&self) -> &[ProblemFolder] {
        self.all_problems.get_or_init(|| {
            let mut search = ProblemSearch::new(self.workspace);
            search.walk_workspace();
            search.found.targets.into_iter().map(|target| target.folder).collect()
        })
    }
}

fn no_problems_error(workspace: &Workspace) -> Error {
    let folder = files::shown(&workspace.problems);
    if workspace.problems.is_dir() {
        anyhow!("there are no problems in {folder} yet; add one with `judge new ID`")
    } else if workspace.has_settings {
        anyhow!(
            "there is no {folder} folder; add a problem with `judge new ID`, or set `problems` in {SETTINGS_FILE}"
        )
    } else {
        anyhow!("there is no problems folder here, and no cases below; start a workspace with `judge init`")
    }
}

/// The files in the solutions folder that may be solutions, and that none of the `targets` takes.
fn solutions_without_problem(workspace: &Workspace, targets: &[ProblemTarget]) -> Vec<PathBuf> {
    if !workspace.problems.is_dir() || workspace.problems.starts_with(&workspace.solutions) {
        return Vec::new();
    }
    let problems: BTreeSet<&Path> = targets.iter().map(|target| &*target.folder.dir).collect();
    let has_problem =
        |path: &Path| counterpart_in_problems(workspace, path).is_some_and(|dir| problems.contains(&*dir));
    let entries = files::walk(&workspace.solutions, |dir, _| !has_problem(dir)).unwrap_or_default();
    let mut orphans: Vec<PathBuf> = entries
        .into_iter()
        .filter(|entry| !entry.is_dir)
        .map(|entry| entry.path)
        .filter(|path| {
            if workspace.languages.is_source(path) {
                let is_reference = without_brute_force_suffix(path).is_some_and(|place| has_problem(&place));
                return !is_reference && !has_problem(&path.with_extension(""));
            }
            let is_unknown_language = may_be_solution(path) && has_problem(&path.with_extension(""));
            resembles_source(path, &workspace.languages) || (is_unknown_language && !files::is_binary(path))
        })
        .collect();
    orphans.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    orphans
}
