//! Stopping runs from outside: for a new save in watch mode, and for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::Duration;

use super::Control;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ALL: Controls = Controls(Mutex::new(Vec::new()));
static BUSY: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

#[derive(Default)]
struct Controls(Mutex<Vec<Weak<Control>>>);

impl Controls {
    fn add(&self, control: &Arc<Control>) {
        let mut controls = self.0.lock().unwrap();
        controls.retain(|known| known.strong_count() > 0);
        controls.push(Arc::downgrade(control));
    }

    fn stop(&self) {
        self.0.lock().unwrap().iter().filter_map(Weak::upgrade).for_each(|control| control.stop());
    }
}

/// Shared by all the runners of one piece of work.
#[derive(Clone, Default)]
pub struct Cancel(Arc<(AtomicBool, Controls)>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.0.store(true, SeqCst);
        self.0.1.stop();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.0.load(SeqCst) || interrupted()
    }

    pub(super) fn register(&self, control: &Arc<Control>) {
        self.0.1.add(control);
        ALL.add(control);
    }
}

/// Held by whoever has something to clean up before the judge may exit.
pub struct Busy(());

impl Busy {
    pub fn new() -> Self {
        *BUSY.0.lock().unwrap() += 1;
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *BUSY.0.lock().unwrap() -= 1;
        BUSY.1.notify_all();
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// On Ctrl-C or a request to terminate: stops every program, waits for the clean-up, calls `exit`.
pub fn on_interrupt(exit: fn()) {
    // Without a handler the default action still ends everything, only with another status.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, SeqCst);
        ALL.stop();
        let _idle =
            BUSY.1.wait_timeout_while(BUSY.0.lock().unwrap(), Duration::from_secs(2), |busy| *busy > 0);
        exit();
    });
}
