//! Decides whether one folder is a problem, and what its id is.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::case_names;
use crate::config::Workspace;
use crate::files::{self, Found};
use crate::problem::pairing::{self, Confidence};
use crate::problem::{ProblemFolder, formats};

/// The id is the path from the problems folder, else from the root, else from `top`, where the search began.
pub fn problem_at(workspace: &Workspace, dir: &Path, top: &Path) -> ProblemFolder {
    let bases = [&*workspace.problems, &workspace.root, top];
    let id = match bases.into_iter().find_map(|base| dir.strip_prefix(base).ok()).map(files::slashed) {
        Some(relative) if !relative.is_empty() => relative,
        _ => files::name(dir),
    };
    ProblemFolder { id, dir: dir.to_owned() }
}

/// Each problem that is kept in one file in `dir`, with its source. The id ends in the source's name.
pub fn problem_files(workspace: &Workspace, dir: &Path, top: &Path) -> Vec<(ProblemFolder, PathBuf)> {
    let mut problems: Vec<(ProblemFolder, PathBuf)> = Vec::new();
    for file in formats::one_file::all_in(dir) {
        let is_hidden = files::is_litter(&files::name(&file.path));
        let name = files::stem(if is_hidden { &file.source } else { &file.path });
        let base = problem_at(workspace, &dir.join(name), top).id;
        let mut id = base.clone();
        let mut number = 1;
        while problems.iter().any(|(problem, _)| problem.id == id) {
            number += 1;
            id = format!("{base}-{number}");
        }
        problems.push((ProblemFolder { id, dir: file.path }, file.source));
    }
    problems
}

pub fn is_case_folder(folder: &Path) -> bool {
    case_names::is_case_folder(&files::name(folder))
}

/// How sure we are that `dir`, which holds `entries`, is a problem.
pub fn confidence(workspace: &Workspace, dir: &Path, entries: &[Found]) -> Result<Confidence> {
    let has_marker = |entries: &[Found]| entries.iter().any(|entry| formats::is_marker(&entry.path));
    let is_data = |entry: &Found| !workspace.languages.is_source(&entry.path);
    // Beside problems that are kept in a file each, settings are for those.
    if has_marker(entries) && formats::one_file::all_in(dir).is_empty() {
        return Ok(Confidence::High);
    }
    let mut data: Vec<Found> = entries.iter().filter(|entry| is_data(entry)).cloned().collect();
    let by_own_files = pairing::confidence(dir, &data);
    // In the problems folder itself, `test` and `sample` are ids like any other.
    if by_own_files == Confidence::High || dir == workspace.problems {
        return Ok(by_own_files);
    }
    for folder in entries.iter().filter(|entry| entry.is_dir && is_case_folder(&entry.path)) {
        let below = files::walk(&folder.path, |_, _| true)?;
        if !has_marker(&below) {
            data.extend(below.into_iter().filter(is_data));
        }
    }
    Ok(pairing::confidence(dir, &data))
}

pub fn is_problem(workspace: &Workspace, dir: &Path, at_least: Confidence) -> bool {
    if dir == workspace.problems {
        return false;
    }
    let found = files::list(dir).and_then(|entries| confidence(workspace, dir, &entries));
    found.is_ok_and(|found| found >= at_least)
}
