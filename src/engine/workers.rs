//! Runs the same work on several threads.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Calls `tick` a few times a second until all threads are done.
///
/// Where the system refuses a thread, the others do its share; with none, the calling thread does.
pub fn with_progress(threads: usize, work: &(impl Fn() + Sync), mut tick: impl FnMut()) {
    thread::scope(|scope| {
        let (alive, all_gone) = mpsc::channel::<()>();
        let mut started = 0;
        for alive in vec![alive; threads] {
            let worker = move || {
                work();
                drop(alive);
            };
            started += usize::from(thread::Builder::new().spawn_scoped(scope, worker).is_ok());
        }
        if started == 0 && threads > 0 {
            work();
        }
        while all_gone.recv_timeout(PROGRESS_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
            tick();
        }
    });
}

/// Does both at once, or in turn where the system refuses a thread.
pub fn side_by_side<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        match thread {
            Ok(thread) => (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second),
            Err(_) => (first(), second),
        }
    })
}
