//! Runs one job at a time, through the operating system's back end.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::cancel::{Busy, Cancel};
use super::job::{Containment, Job, scratch_in};
use super::outcome::Outcome;
use super::{first_start, os};
use crate::limits::MIB;

const MAX_SPOOL_IN_MEMORY: u64 = 128 * MIB;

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

    /// A nameless file for up to `size` bytes; a large one is kept on disk instead of in memory.
    pub fn spool(&mut self, size: u64) -> Result<File> {
        if size <= MAX_SPOOL_IN_MEMORY
            && let Some(file) = os::memory_file()
        {
            return Ok(file);
        }
        let dir = self.backend()?.dir();
        tempfile::tempfile_in(dir).with_context(|| format!("cannot make a file in {}", dir.display()))
    }

    /// Lets another thread stop or observe this runner's program.
    pub fn control(&mut self) -> Result<Arc<os::Control>> {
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
        let stdin = self.spool(0)?;
        let cancel = self.cancel.clone();
        self.backend()?.run_last(job, &stdin, stdout, &cancel, deadline)?.map_err(|reason| anyhow!(reason))
    }
}
