//! A runner's folder, and the handle by which other threads reach its program.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::folders::Claim;
use super::job::JobObject;
use super::{snapshot, supervise};
use crate::exec::{Cancel, Containment, Job, Outcome, Reply, Stop, make_private_dir, scratch_in};

pub struct Backend {
    control: Arc<Control>,
    dir: PathBuf,
    _claim: Claim,
}

#[derive(Default)]
pub struct Control(Mutex<Option<Running>>);

struct Running {
    group: Arc<JobObject>,
    was_stopped: bool,
    cpu_at_last_glance: Duration,
}

impl Control {
    /// Ends the running program, if there is one.
    pub fn stop(&self) {
        if let Some(running) = &mut *self.0.lock().unwrap() {
            running.was_stopped = true;
            running.group.terminate();
        }
    }

    /// Whether the program has started, and all its threads are waiting for something.
    pub fn is_waiting(&self) -> bool {
        self.0.lock().unwrap().as_mut().is_some_and(|running| {
            let activity = snapshot::activity(&running.group.members());
            let has_worked = std::mem::replace(&mut running.cpu_at_last_glance, activity.cpu) != activity.cpu;
            activity.threads > 0 && !activity.runnable && !has_worked
        })
    }
}

impl Backend {
    pub fn start(_: Containment) -> Result<Self> {
        let dir = make_private_dir()?;
        Ok(Self { control: Arc::default(), _claim: Claim::new(&dir)?, dir })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn control(&self) -> Arc<Control> {
        self.control.clone()
    }

    pub fn run(&mut self, job: &Job, stdin: &File, stdout: &File, cancel: &Cancel) -> Result<Reply> {
        self.run_last(job, stdin, stdout, cancel, job.limits.hard_wall())
    }

    pub fn run_last(
        &mut self,
        job: &Job,
        stdin: &File,
        stdout: &File,
        cancel: &Cancel,
        deadline: Duration,
    ) -> Result<Reply> {
        let run = || -> io::Result<Outcome> {
            let (group, scratch) = (Arc::new(JobObject::new()?), scratch_in(&self.dir));
            let mut watch = supervise::start(job, &scratch, &group, stdin, stdout)?;
            *self.control.0.lock().unwrap() = Some(Running {
                group: group.clone(),
                was_stopped: false,
                cpu_at_last_glance: Duration::ZERO,
            });
            // A stop that arrived ahead of the job had nothing to stop.
            if cancel.is_cancelled() {
                self.control.stop();
            }
            let stopped = watch.until_end(deadline);
            let was_asked = self.control.0.lock().unwrap().take().is_some_and(|running| running.was_stopped);
            watch.finish(stopped.or(was_asked.then_some(Stop::Asked)))
        };
        Ok(run().map_err(|error| error.to_string()))
    }
}
