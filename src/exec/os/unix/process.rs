//! Setting up, describing and killing one process.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

/// One live descendant of the keeper.
pub struct Process {
    pub id: i32,
    pub threads: usize,
    /// Running or ready to, as opposed to waiting for input or a timer.
    pub runnable: bool,
    /// Including the children it has reaped.
    pub cpu: Duration,
    pub resident: u64,
}

/// Undoes what the judge may have inherited.
pub fn prepare_process() {
    // SAFETY: no handler is installed yet. An ignored SIGCHLD would discard the exit status of children.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Makes `command` run on its own, at low priority.
pub fn detach(command: &mut Command) {
    // SAFETY: both calls are async-signal-safe and touch no memory.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            libc::nice(10);
            Ok(())
        })
    };
}

pub fn kill(id: i32) {
    if let Some(id) = rustix::process::Pid::from_raw(id) {
        // It may have ended by itself.
        let _ = rustix::process::kill_process(id, rustix::process::Signal::KILL);
    }
}
