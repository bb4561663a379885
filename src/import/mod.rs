//! Making problems: from nothing, from other tools' files, and from the browser.
//!
//! Nothing here replaces a file. A new problem is made under a hidden name and renamed when whole.

mod archive;
mod cases;
mod companion;
mod destination;
mod folder;
mod imported;
pub mod listener;
mod names;
mod problem_toml;
mod staging;
mod starter;

use std::path::Path;

use anyhow::Result;

pub use cases::CaseWriter;
pub use destination::{ensure_no_contest, problem_dir};
pub use imported::{ImportNote, Imported};
pub use problem_toml::NewProblemToml;
pub use starter::Starter;

use self::companion::CompanionProblem;
use crate::config::Workspace;
use crate::files;

pub fn from_path(workspace: &Workspace, path: &Path, id: Option<&str>) -> Result<Imported> {
    let id = id.map(|id| id.trim_end_matches('/'));
    if path.is_file() && matches!(&*files::extension(path).to_lowercase(), "json" | "prob") {
        let problem = CompanionProblem::read(path)?;
        return problem.import(workspace, id, Starter::choose(workspace, None).ok().as_ref());
    }
    folder::import(workspace, path, id)
}
