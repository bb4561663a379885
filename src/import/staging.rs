//! A hidden folder in which a problem is put together. It is removed unless it is moved into place.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::Workspace;
use crate::exec::Busy;
use crate::files;

pub struct Staging {
    temporary: tempfile::TempDir,
    /// Makes Ctrl-C wait until the folder has been removed.
    _busy: Busy,
}

impl Staging {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let busy = Busy::new();
        // A rename needs the same file system as the problems folder, which may not exist yet.
        let parent = workspace.problems.ancestors().find(|dir| dir.is_dir()).unwrap_or(&workspace.root);
        let temporary = tempfile::Builder::new()
            .prefix(".import-")
            .tempdir_in(parent)
            .with_context(|| format!("cannot write in {}", files::shown(parent)))?;
        let staging = Self { temporary, _busy: busy };
        fs::create_dir(staging.problem_dir())?;
        Ok(staging)
    }

    pub fn problem_dir(&self) -> PathBuf {
        self.temporary.path().join("problem")
    }

    pub fn unpacked_dir(&self) -> PathBuf {
        self.temporary.path().join("unpacked")
    }
}

pub fn move_into_place(staged: &Path, dir: &Path) -> Result<()> {
    fs::create_dir_all(files::parent(dir))
        .and_then(|()| fs::rename(staged, dir))
        .with_context(|| format!("cannot make {}", files::shown(dir)))
}
