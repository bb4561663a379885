//! Finds a problem's solutions, and what each is expected to get.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::pattern::Pattern;
use anyhow::Result;

use super::Draft;
use crate::config::{Language, Languages, Workspace};
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;
use crate::source::{self, Source};
use crate::verdict::{Expectation, Rule};

#[derive(Clone, Debug)]
pub enum SolutionKind {
    Source(Source),
    /// Ready to run.
    Command(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Short, for the table.
    pub name: String,
    pub program: SolutionKind,
    pub expectation: Expectation,
    pub rules: Vec<ScopedRule>,
    /// Indices of its cases, if it does not have all.
    pub own_cases: Option<Vec<usize>>,
    /// Whether a derived time limit must leave room for it.
    pub sets_time_limit: bool,
}

/// A further rule that a package states, perhaps for some cases only.
#[derive(Clone, Debug)]
pub struct ScopedRule {
    pub cases: Option<Pattern>,
    pub rule: Rule,
    /// The checker must say this on some case.
    pub message: Option<String>,
}

impl Solution {
    pub fn new(name: String, program: SolutionKind, expectation: Expectation) -> Self {
        let sets_time_limit = expectation == Expectation::Accepted;
        Self { name, program, expectation, rules: Vec::new(), own_cases: None, sets_time_limit }
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.program {
            SolutionKind::Source(source) => Some(source),
            SolutionKind::Command(_) => None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.source().map(|source| &*source.path)
    }

    pub fn language(&self) -> Option<&Language> {
        self.source()?.language.as_deref()
    }

    /// Its path or command, as the user would type it.
    pub fn shown(&self) -> String {
        self.path().map_or_else(|| self.name.clone(), files::shown)
    }
}

/// The solution at `path`, named from `base`.
pub fn at(
    problem: &Draft,
    workspace: &Workspace,
    path: PathBuf,
    base: &Path,
    expectation: Expectation,
) -> Solution {
    let name = path
        .strip_prefix(base)
        .map(files::slashed)
        .ok()
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| files::name(&path));
    Solution::new(name, SolutionKind::Source(problem.source(path, workspace)), expectation)
}

/// `solutions/<id>.<ext>` and what `solutions/<id>/` holds.
pub fn in_solutions_folder(problem: &mut Draft, workspace: &Workspace) -> Result<Vec<Solution>> {
    let place = workspace.solutions.join(&problem.id);
    let folder = files::parent(&place);
    if !folder.is_dir() || workspace.solutions.starts_with(&problem.dir) || place == problem.dir {
        return Ok(Vec::new());
    }
    // Asking for each name keeps one problem quick in a workspace of thousands.
    let extensions: BTreeSet<&str> = workspace.languages.source_extensions().collect();
    let mut singles: Vec<PathBuf> = extensions
        .into_iter()
        .map(|extension| place.with_added_extension(extension))
        .filter(|path| path.symlink_metadata().is_ok())
        .collect();
    if singles.iter().any(|path| files::extension(path) == "C") {
        // Where letter case does not count, `.c` and `.C` both answer.
        let listed = files::list(folder)?;
        singles.retain(|path| listed.iter().any(|found| found.path == *path));
    }
    let mut solutions: Vec<_> =
        singles.into_iter().map(|path| at(problem, workspace, path, folder, Expectation::Accepted)).collect();
    if place.join("Cargo.toml").is_file() {
        let programs = source::programs_at(place.clone()).into_iter();
        solutions.extend(programs.map(|path| at(problem, workspace, path, folder, Expectation::Accepted)));
    } else if place.is_dir() {
        solutions.extend(in_folder(problem, workspace, &place)?);
    }
    // They are the user's, not the jury's.
    solutions.iter_mut().for_each(|solution| solution.sets_time_limit = false);
    Ok(solutions)
}

/// Solutions and category folders side by side.
pub fn in_folder(problem: &mut Draft, workspace: &Workspace, folder: &Path) -> Result<Vec<Solution>> {
    let mut solutions = in_category(problem, workspace, folder, folder, &Expectation::Accepted)?;
    for found in files::list(folder)?.into_iter().filter(|found| found.is_dir) {
        if let Some(expectation) = Expectation::of_category(&files::name(&found.path), false) {
            solutions.extend(in_category(problem, workspace, &found.path, folder, &expectation)?);
        }
    }
    Ok(solutions)
}

/// Each source and each folder of sources in `folder` is one solution.
pub fn in_category(
    problem: &mut Draft,
    workspace: &Workspace,
    folder: &Path,
    base: &Path,
    expectation: &Expectation,
) -> Result<Vec<Solution>> {
    let languages = &workspace.languages;
    let (mut programs, mut unknown) = (Vec::new(), Vec::new());
    for found in files::list(folder)? {
        let is_program = match found.is_dir {
            true if Expectation::of_category(&files::name(&found.path), false).is_some() => continue,
            true => files::all_below(&found.path)?.iter().any(|path| languages.is_source(path)),
            false => languages.is_source(&found.path),
        };
        let is_companion = found.is_dir
            || matches!(
                files::extension(&found.path),
                "h" | "hpp" | "hh" | "md" | "txt" | "json" | "yaml" | "toml" | "desc"
            );
        match is_program {
            true => programs.push(found.path),
            false => unknown.extend((!is_companion).then_some(found.path)),
        }
    }
    problem.note_paths("not source files, so not judged", &unknown);
    drop_helpers(&mut programs, &[], languages);
    Ok(programs
        .into_iter()
        .flat_map(source::programs_at)
        .map(|path| at(problem, workspace, path, base, expectation.clone()))
        .collect())
}

/// Removes what only exists to be imported by one of `programs` or `others`.
pub fn drop_helpers(programs: &mut Vec<PathBuf>, others: &[PathBuf], languages: &Languages) {
    if programs.len() + others.len() < 2 {
        return;
    }
    let family = |path: &Path| {
        languages.for_extension(files::extension(path)).map(|language| language.family).unwrap_or_default()
    };
    let imported: BTreeSet<PathBuf> =
        programs.iter().chain(others).flat_map(|path| source::imported_files(family(path), path)).collect();
    let starts = |path: &Path| {
        source::is_program(family(path), &files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default())
    };
    programs.retain(|path| {
        let used: Vec<_> = imported.range(path.clone()..).take_while(|file| file.starts_with(path)).collect();
        used.is_empty() || used.iter().any(|file| starts(file))
    });
}
