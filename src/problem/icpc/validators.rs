//! A package's own output validators, one of which may be an interactor.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::METADATA;
use crate::config::Workspace;
use crate::files::{self, Found};
use crate::problem::Draft;
use crate::text;

/// The first is itself one program; the second holds any number.
pub const FOLDERS: [&str; 2] = ["output_validator", "output_validators"];
const COMPANIONS: &[&str] = &["", "h", "hpp", "hh", "md", "txt", "yaml", "json", "in", "ans", "out", "sh"];

/// A source in a language that is not set up counts too: to leave it out could accept a wrong answer.
fn programs(folder: &Path, workspace: &Workspace) -> Result<Vec<Found>> {
    let is_program = |found: &Found| {
        found.is_dir
            || workspace.languages.is_source(&found.path)
            || !(COMPANIONS.contains(&files::extension(&found.path)) || files::is_binary(&found.path))
    };
    let entries = if folder.is_dir() { files::list(folder)? } else { Vec::new() };
    Ok(entries.into_iter().filter(is_program).collect())
}

pub fn read(problem: &mut Draft, workspace: &Workspace, interactive: bool) -> Result<()> {
    let [single, several] = FOLDERS.map(|name| problem.dir.join(name));
    let is_scripted = |folder: &PathBuf| problem.source(folder.clone(), workspace).is_scripted();
    let paths = match programs(&single, workspace)?.as_slice() {
        _ if is_scripted(&single) => vec![single],
        [] if is_scripted(&several) => vec![several],
        [] => programs(&several, workspace)?.into_iter().map(|found| found.path).collect(),
        // Drafts of the format kept the program one level down.
        [only] if only.is_dir => vec![only.path.clone()],
        _ => vec![single],
    };
    let mut sources: Vec<_> = paths.into_iter().map(|path| problem.source(path, workspace)).collect();
    match (sources.len(), interactive) {
        (0, _) => bail!(
            "{} declares a custom validator, but has no program in {}",
            files::shown(&problem.dir.join(METADATA)),
            FOLDERS.join(" or ")
        ),
        (1, true) => problem.interactor = sources.pop(),
        (count, true) => bail!(
            "{} is interactive, but has {}",
            files::shown(&problem.dir),
            text::count(count, "validator")
        ),
        (_, false) => problem.checkers = sources,
    }
    Ok(())
}
