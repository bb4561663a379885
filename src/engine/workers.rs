//! Runs the same work on several threads.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Calls `tick` a few times a second until all threads are done.
pub fn with_progress(threads: usize, work: &(impl Fn() + Sync), mut tick: impl FnMut()) {
    thread::scope(|scope| {
        let (alive, all_gone) = mpsc::channel::<()>();
        for alive in vec![alive; threads] {
            scope.spawn(move || {
                work();
                drop(alive);
            });
        }
        while all_gone.recv_timeout(PROGRESS_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
            tick();
        }
    });
}
