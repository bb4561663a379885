//! Finds the problem that a source file, a folder or a short name stands for.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::config::{SETTINGS_FILE, Workspace};
use crate::problem::ProblemFolder;
use crate::problem::pairing::Confidence;
use crate::problem::recognise::{self, is_case_folder, is_problem, problem_at};
use crate::problem::solution_finder::without_brute_force_suffix;
use crate::{files, text};

/// From a package's `submissions/accepted/folder/file` up to the package.
const LEVELS_OUTSIDE_WORKSPACE: usize = 5;

/// A name that is no problem, folder or file.
#[derive(Debug)]
pub struct UnknownName {
    pub name: String,
    pub advice: String,
    /// It is a plain word, and no slip in typing an id.
    pub may_be_command: bool,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "there is no problem or file `{}`; {}", self.name, self.advice)
    }
}

impl std::error::Error for UnknownName {}

/// The path in the problems folder that matches one in the solutions folder.
pub fn counterpart_in_problems(workspace: &Workspace, path: &Path) -> Option<PathBuf> {
    Some(workspace.problems.join(path.strip_prefix(&workspace.solutions).ok()?))
}

/// The problem whose folder, or whose folder of solutions, holds `path`.
pub fn owner_of(workspace: &Workspace, path: &Path) -> Option<ProblemFolder> {
    let [in_problems, around] = possible_owners(workspace, path);
    // Even a problem with a bare `input.txt` comes before cases that lie among the solutions.
    owner_among(workspace, path, &in_problems)
        .or_else(|| owner_among(workspace, path, &[in_problems, around].concat()))
}

fn owner_among(workspace: &Workspace, path: &Path, candidates: &[PathBuf]) -> Option<ProblemFolder> {
    // A folder such as `tests` belongs to the problem above it, unless it lies directly in the problems
    // folder or directly holds the file.
    let may_be_problem = |dir: &Path| {
        !is_case_folder(dir)
            || files::parent(dir) == workspace.problems
            || (files::parent(path) == dir && path.is_file())
    };
    let holds_path = |dir: &Path| {
        !recognise::other_problems_in(workspace, dir).iter().any(|other| path.starts_with(other))
    };
    let certain =
        candidates.iter().find(|dir| may_be_problem(dir) && is_problem(workspace, dir, Confidence::High));
    let certain = certain.filter(|dir| files::parent(path) == *dir || holds_path(dir));
    let nearest = || candidates.first().filter(|dir| is_problem(workspace, dir, Confidence::Low));
    certain.or_else(nearest).map(|dir| problem_at(workspace, dir, dir))
}

/// The folders that could own `path`, the likeliest first: those that it stands for in the problems
/// folder, and those that it lies in.
fn possible_owners(workspace: &Workspace, path: &Path) -> [Vec<PathBuf>; 2] {
    let mut in_problems = Vec::new();
    if let Some(counterpart) = counterpart_in_problems(workspace, path) {
        if path.is_file() {
            in_problems.push(counterpart.with_extension(""));
            in_problems.extend(without_brute_force_suffix(&counterpart));
        }
        in_problems
            .extend(counterpart.ancestors().take_while(|dir| *dir != workspace.problems).map(Path::to_owned));
    }
    let levels = match path.strip_prefix(&workspace.root) {
        Ok(relative) => relative.iter().count() + 1,
        Err(_) => LEVELS_OUTSIDE_WORKSPACE,
    };
    let around = path.ancestors().take(levels).map(Path::to_owned).collect();
    [in_problems, around].map(|dirs| dirs.into_iter().filter(|dir| dir.is_dir()).collect())
}

/// The workspace's problem whose id is in the name of a source that lies outside the problems folder.
pub fn namesake_of(workspace: &Workspace, source: &Path) -> Option<ProblemFolder> {
    if source.starts_with(&workspace.problems) || !workspace.languages.is_source(source) {
        return None;
    }
    by_id_in_name(workspace, &files::stem(source))
        .filter(|problem| is_problem(workspace, &problem.dir, Confidence::Low))
}

/// A source belongs to the problem where it lies, or else to one whose id is in its name.
pub fn problem_of_source(workspace: &Workspace, path: &Path) -> Result<ProblemFolder> {
    let shown = files::shown(path);
    if !workspace.languages.is_source(path) {
        bail!(
            "{shown} is not a source file; bring in cases with `judge import`, or add its language to {SETTINGS_FILE}"
        );
    }
    match owner_of(workspace, path).or_else(|| by_id_in_name(workspace, &files::stem(path))) {
        Some(folder) => Ok(folder),
        None => bail!(
            "there are no cases beside {shown}, and its name is no problem's id; use `judge ID -s {shown}`"
        ),
    }
}

/// Tries the whole name, then its long numbers as in `p1000`, then its first word as in `sum - fast`.
fn by_id_in_name(workspace: &Workspace, stem: &str) -> Option<ProblemFolder> {
    let mut ids = vec![stem];
    ids.extend(stem.split(|c: char| !c.is_ascii_digit()).filter(|number| number.len() >= 3));
    ids.push(first_word(stem));
    // Java's `Sum.java` is meant for `sum`, and `a.cpp` for `A`.
    let spellings = ids.into_iter().flat_map(|id| [id.to_owned(), id.to_lowercase(), id.to_uppercase()]);
    let mut dirs = spellings.filter(|id| !id.is_empty()).map(|id| workspace.problems.join(id));
    // A contest's folder is not one problem with all their cases.
    let is_contest = |dir: &Path| !is_problem(workspace, dir, Confidence::Low) && holds_folders(dir);
    dirs.find(|dir| dir.is_dir() && !is_contest(dir)).map(|dir| problem_at(workspace, &dir, &dir))
}

fn holds_folders(dir: &Path) -> bool {
    files::list(dir)
        .is_ok_and(|entries| entries.iter().any(|entry| entry.is_dir && !is_case_folder(&entry.path)))
}

fn first_word(name: &str) -> &str {
    name.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

/// `a` stands for `abc300/a` and `1039` for `Gold/1039. Swap`, if no other problem fits.
pub fn by_short_name(workspace: &Workspace, all: &[ProblemFolder], name: &str) -> Result<ProblemFolder> {
    let is_numbered = name.starts_with(|c: char| c.is_ascii_digit());
    let fits = |problem: &&ProblemFolder| {
        let folder_name = problem.name();
        folder_name == name || problem.id == name || (is_numbered && first_word(&folder_name) == name)
    };
    let mut fitting: Vec<&ProblemFolder> = all.iter().filter(fits).collect();
    // In a contest's folder, or in its folder of solutions, `a` is that contest's.
    let here =
        counterpart_in_problems(workspace, files::current_dir()).unwrap_or(files::current_dir().to_owned());
    let nearness = |problem: &ProblemFolder| files::shared_depth(&problem.dir, &here);
    let nearest = fitting.iter().map(|problem| nearness(problem)).max();
    fitting.retain(|problem| Some(nearness(problem)) == nearest);
    match fitting.as_slice() {
        [only] => Ok((*only).clone()),
        [] => {
            let nearest = text::nearest(name, all.iter().map(|problem| problem.id.as_str()), 3).join(", ");
            let advice = if all.is_empty() {
                format!("there is no problem at all yet, so add it with `judge new {name}`")
            } else {
                format!("the nearest ids are {nearest} (`judge list` shows all)")
            };
            let is_slip = all.iter().any(|problem| strsim::damerau_levenshtein(name, &problem.id) == 1);
            let may_be_command =
                name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_slip;
            Err(UnknownName { name: name.to_owned(), advice, may_be_command }.into())
        }
        several => {
            let ids: Vec<_> = several.iter().map(|problem| &problem.id).collect();
            bail!("`{name}` could be {}; give the whole id", text::some_of(&ids))
        }
    }
}
