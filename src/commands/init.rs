//! `judge init`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use crate::cli::Global;
use crate::config::SETTINGS_FILE;
use crate::engine::Status;
use crate::files;

const SETTINGS: &str = include_str!("../../judge.toml");
/// Each example's id, problem folder and solutions.
static EXAMPLES: [(&str, Dir, Dir); 3] = [
    (
        "1730",
        include_dir!("$CARGO_MANIFEST_DIR/problems/1730"),
        include_dir!("$CARGO_MANIFEST_DIR/solutions/1730"),
    ),
    (
        "10250",
        include_dir!("$CARGO_MANIFEST_DIR/problems/10250"),
        include_dir!("$CARGO_MANIFEST_DIR/solutions/10250"),
    ),
    (
        "20187",
        include_dir!("$CARGO_MANIFEST_DIR/problems/20187"),
        include_dir!("$CARGO_MANIFEST_DIR/solutions/20187"),
    ),
];

pub fn run(examples: bool, global: &Global) -> Result<Status> {
    let settings = files::current_dir().join(SETTINGS_FILE);
    let mut created = Vec::new();
    if !settings.exists() {
        files::create(&settings, SETTINGS.as_bytes())?;
        created.push(settings);
    }
    let workspace = super::workspace_to_fill()?;
    for folder in [&workspace.problems, &workspace.solutions].into_iter().filter(|folder| !folder.is_dir()) {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", files::shown(folder)))?;
        created.push(folder.clone());
    }
    for (id, problem, solutions) in EXAMPLES.iter().filter(|_| examples) {
        created.extend(unpack(problem, &workspace.problems.join(id))?);
        created.extend(unpack(solutions, &workspace.solutions.join(id))?);
    }
    let advice = match (created.is_empty(), examples) {
        (true, _) => "this is a workspace already; nothing was changed",
        (false, true) => "next: `judge` judges the examples",
        (false, false) => "next: `judge new ID` starts a problem",
    };
    Ok(super::announce(global, None, &created, advice))
}

/// Writes the files that are missing, and returns the folder if there were any.
fn unpack(example: &Dir, folder: &Path) -> Result<Option<PathBuf>> {
    let missing: Vec<_> = example.files().filter(|file| !folder.join(file.path()).exists()).collect();
    missing.iter().try_for_each(|file| files::create(&folder.join(file.path()), file.contents()))?;
    Ok((!missing.is_empty()).then(|| folder.to_owned()))
}
