//! What to run, where, and under which limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::limits::Limits;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The program's absolute path, then its arguments.
    pub command: Vec<String>,
    /// Added to the small fixed environment.
    pub env: BTreeMap<String, String>,
    /// The working folder, if not the scratch folder.
    pub dir: Option<PathBuf>,
    pub limits: Limits,
    pub readable: Vec<PathBuf>,
    /// What it may write to in addition to the scratch folder.
    pub writable: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Containment {
    Off,
    /// Compilers also set the modes and times of the files they write.
    Compiler,
    Program,
}

/// The scratch folder, where jobs run, within a runner's private folder.
pub fn scratch_in(private_dir: &Path) -> PathBuf {
    private_dir.join("scratch")
}
