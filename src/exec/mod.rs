//! Runs a program under limits and reports the facts.
//!
//! A [`Runner`] belongs to one thread and runs one [`Job`] at a time in its scratch folder.
//! How that is done is the business of [`os`].

mod cancel;
mod first_start;
pub mod os;
mod outcome;
mod sandbox;
mod stderr;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

pub use cancel::{Busy, Cancel, interrupted, on_interrupt};
pub use os::Control;
pub use outcome::{Exit, Outcome, Stop};
pub use sandbox::Sandbox;

use crate::limits::{Limits, MIB};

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
    /// Beside the scratch folder.
    pub writable: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Containment {
    Off,
    /// Compilers also set the modes and times of the files they write.
    Compiler,
    Program,
}

pub struct Runner {
    backend: Option<os::Backend>,
    containment: Containment,
    cancel: Cancel,
    _busy: Busy,
}

impl Runner {
    /// Starts nothing until it is first used.
    pub fn new(containment: Containment, cancel: &Cancel) -> Self {
        Self { backend: None, containment, cancel: cancel.clone(), _busy: Busy::new() }
    }

    fn backend(&mut self) -> Result<&mut os::Backend> {
        let backend = match self.backend.take() {
            Some(backend) => backend,
            None => {
                let backend = os::Backend::start(self.containment)?;
                self.cancel.register(&backend.control());
                backend
            }
        };
        Ok(self.backend.insert(backend))
    }

    /// A folder that programs cannot read, removed however the judge ends.
    pub fn private_dir(&mut self) -> Result<PathBuf> {
        Ok(self.backend()?.dir().to_owned())
    }

    /// Empties the scratch folder for the next program, and returns it.
    pub fn fresh_scratch(&mut self) -> Result<PathBuf> {
        let scratch = scratch_in(self.backend()?.dir());
        if !fs::read_dir(&scratch).is_ok_and(|mut entries| entries.next().is_none()) {
            os::empty_dir(&scratch).with_context(|| format!("cannot empty {}", scratch.display()))?;
        }
        Ok(scratch)
    }

    /// A nameless file for up to `size` bytes; only a modest one is held in memory.
    pub fn spool(&mut self, size: u64) -> Result<File> {
        match (size <= 128 * MIB).then(os::memory_file).flatten() {
            Some(file) => Ok(file),
            None => {
                let dir = self.backend()?.dir();
                tempfile::tempfile_in(dir).with_context(|| format!("cannot make a file in {}", dir.display()))
            }
        }
    }

    /// Lets another thread stop or observe this runner's program.
    pub fn control(&mut self) -> Result<std::sync::Arc<Control>> {
        Ok(self.backend()?.control())
    }

    pub fn run(&mut self, job: &Job, stdin: &File, stdout: &File) -> Result<Outcome> {
        let mut run = || self.run_once(job, stdin, stdout);
        if os::VETS_NEW_PROGRAMS { first_start::with_retry(job, [stdin, stdout], run) } else { run() }
    }

    fn run_once(&mut self, job: &Job, stdin: &File, stdout: &File) -> Result<Outcome> {
        let cancel = self.cancel.clone();
        match self.backend()?.run(job, stdin, stdout, &cancel) {
            Ok(reply) => reply.map_err(|reason| anyhow!(reason)),
            Err(broken) => {
                // The next job gets a new back end.
                self.backend = None;
                Err(broken)
            }
        }
    }

    /// Runs one job that reads nothing and is stopped when `deadline` has passed.
    pub fn run_last(mut self, job: &Job, stdout: &File, deadline: Duration) -> Result<Outcome> {
        let (stdin, cancel) = (self.spool(0)?, self.cancel.clone());
        self.backend()?.run_last(job, &stdin, stdout, &cancel, deadline)?.map_err(|reason| anyhow!(reason))
    }
}

/// An outcome, or why the program could not be started.
type Reply = std::result::Result<Outcome, String>;

fn scratch_in(dir: &Path) -> PathBuf {
    dir.join("scratch")
}

/// Makes a runner's private folder with the scratch folder inside.
fn make_private_dir() -> Result<PathBuf> {
    let make = || {
        let dir = dunce::canonicalize(os::private_temp_dir()?)?;
        fs::create_dir(scratch_in(&dir)).map(|()| dir)
    };
    make().with_context(|| format!("cannot make a scratch folder in {}", std::env::temp_dir().display()))
}
