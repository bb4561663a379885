//! A hidden folder in which a problem is put together. It is removed unless it is moved into place.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::config::Workspace;
use crate::exec::Busy;
use crate::files;

const PREFIX: &str = ".import-";
const LOCK_FILE: &str = "lock";
/// An import takes its lock well within this time of making its folder.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

pub struct Staging {
    /// Held while the import lives. It is closed first, or Windows could not remove the folder.
    _lock: File,
    temporary: tempfile::TempDir,
    /// Makes Ctrl-C wait until the folder has been removed.
    _busy: Busy,
}

impl Staging {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let busy = Busy::new();
        // A rename needs the same file system as the problems folder, which may not exist yet.
        let parent = workspace.problems.ancestors().find(|dir| dir.is_dir()).unwrap_or(&workspace.root);
        remove_abandoned(parent);
        let temporary = tempfile::Builder::new()
            .prefix(PREFIX)
            .tempdir_in(parent)
            .with_context(|| format!("cannot write in {}", files::shown(parent)))?;
        let lock = File::create(temporary.path().join(LOCK_FILE))?;
        // Where there are no locks, no other import can take this one either.
        let _ = lock.lock();
        let staging = Self { _lock: lock, temporary, _busy: busy };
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

/// Removes the folders of imports that were killed.
fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let dir = entry.path();
        if files::name(&dir).starts_with(PREFIX) && is_abandoned(&dir) {
            let _ = fs::remove_dir_all(dir);
        }
    }
}

fn is_abandoned(dir: &Path) -> bool {
    // The problem's folder is made after the lock is taken.
    let has_begun = dir.join("problem").is_dir();
    let age = dir.metadata().and_then(|meta| meta.modified()).ok().and_then(|time| time.elapsed().ok());
    let is_old = age.is_some_and(|age| age > TIME_TO_LOCK);
    match File::open(dir.join(LOCK_FILE)) {
        Ok(lock) => (has_begun || is_old) && lock.try_lock().is_ok(),
        Err(_) => has_begun && is_old,
    }
}

pub fn move_into_place(staged: &Path, dir: &Path) -> Result<()> {
    fs::create_dir_all(files::parent(dir))
        .and_then(|()| fs::rename(staged, dir))
        .with_context(|| format!("cannot make {}", files::shown(dir)))
}
