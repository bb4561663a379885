//! The handle by which any thread of the judge reaches a runner's program.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::job::JobObject;
use super::snapshot;

#[derive(Default)]
pub struct Control(Mutex<Option<Running>>);

struct Running {
    group: Arc<JobObject>,
    was_stopped: bool,
    cpu_at_last_check: Duration,
}

impl Control {
    pub(super) fn begin_run(&self, group: Arc<JobObject>) {
        let running = Running { group, was_stopped: false, cpu_at_last_check: Duration::ZERO };
        *self.0.lock().unwrap() = Some(running);
    }

    /// Returns whether the run was ended by `stop`.
    pub(super) fn end_run(&self) -> bool {
        self.0.lock().unwrap().take().is_some_and(|running| running.was_stopped)
    }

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
            let has_worked = std::mem::replace(&mut running.cpu_at_last_check, activity.cpu) != activity.cpu;
            activity.threads > 0 && !activity.runnable && !has_worked
        })
    }
}
