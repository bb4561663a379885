//! The handle by which any thread of the judge reaches a keeper's program.

use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use super::super::native;
use super::wire;

pub struct Control {
    pub(super) keeper: i32,
    pub(super) socket: UnixStream,
    /// Held while a message is sent, so that two do not interleave.
    pub(super) sending: Mutex<()>,
}

impl Control {
    /// Ends the running program, if there is one.
    pub fn stop(&self) {
        let _sending = self.sending.lock().unwrap();
        // Sending fails only if the keeper is gone, and then there is nothing to stop.
        let _ = wire::send(&self.socket, wire::STOP, &[]);
    }

    /// Whether the program has started, and all its threads are waiting for something.
    pub fn is_waiting(&self) -> bool {
        // A program that starts a thread is blocked until the keeper allows it, which would look like
        // waiting for input. So wait until the keeper is idle.
        #[cfg(target_os = "linux")]
        for _ in (0..1000).take_while(|_| native::is_runnable(self.keeper)) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let processes = native::live_processes(self.keeper);
        !processes.is_empty() && !processes.iter().any(|process| process.runnable)
    }
}
