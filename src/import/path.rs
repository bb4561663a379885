//! Chooses how to import what is at a path.

use std::path::Path;

use anyhow::Result;

use super::companion::CompanionProblem;
use super::{Imported, Starter, folder};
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
