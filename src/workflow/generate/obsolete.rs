//! Finds the generated files that are no longer asked for.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::outcome::{Change, Fate};
use super::pending;
use super::record::{FileState, Record};
use crate::files;
use crate::problem::Problem;

/// Answers come before their inputs. A case of which the user has changed either file is the user's.
pub fn find(problem: &Problem, record: &Record, asked: &HashSet<&Path>) -> Result<Vec<PathBuf>> {
    let answers: HashMap<&Path, &Path> = problem
        .cases
        .iter()
        .filter_map(|case| Some((case.input.path()?, case.answer.as_ref()?.path()?)))
        .collect();
    let is_untouched = |path: &Path| anyhow::Ok(matches!(record.state_of(path)?, FileState::Generated(_)));
    let recorded = record.files();
    let mut inputs = Vec::new();
    for (path, _) in recorded.iter().filter(|(path, answered)| answered.is_none() && !asked.contains(&**path))
    {
        if is_untouched(path)? && answers.get(&**path).map_or(Ok(true), |answer| is_untouched(answer))? {
            inputs.push(path.clone());
        }
    }
    let going: HashSet<&PathBuf> = inputs.iter().collect();
    let mut obsolete = Vec::new();
    for (path, answered) in &recorded {
        let is_orphan =
            |input: &PathBuf| going.contains(input) || !(input.exists() || asked.contains(&**input));
        if answered.as_ref().is_some_and(is_orphan) && is_untouched(path)? {
            obsolete.push(path.clone());
        }
    }
    obsolete.extend(inputs);
    Ok(obsolete)
}

pub fn remove(path: &Path) -> Change {
    if let Err(error) = pending::remove(path) {
        return Fate::Failed(error.into()).of(path);
    }
    // This takes only a folder that is left empty.
    let _ = fs::remove_dir(files::parent(path));
    Fate::Removed.of(path)
}
