//! Stopping runs from outside: for a new save in watch mode, and for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Control;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ARE_LEFT_TO_ANOTHER: AtomicBool = AtomicBool::new(false);
static ALL_CONTROLS: Controls = Controls(Mutex::new(Vec::new()));
static BUSY_COUNT: Mutex<usize> = Mutex::new(0);
static BUSY_COUNT_FELL: Condvar = Condvar::new();

/// How long an interrupted judge waits for the clean-up.
const CLEAN_UP_TIME: Duration = Duration::from_secs(2);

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
pub struct Cancel(Arc<CancelState>);

#[derive(Default)]
struct CancelState {
    is_cancelled: AtomicBool,
    controls: Controls,
}

impl Cancel {
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, SeqCst);
        self.0.controls.stop();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(SeqCst) || interrupted()
    }

    pub(super) fn register(&self, control: &Arc<Control>) {
        self.0.controls.add(control);
        ALL_CONTROLS.add(control);
    }
}

/// Held by whoever has something to clean up before the judge may exit.
pub struct Busy(());

impl Busy {
    pub fn new() -> Self {
        *BUSY_COUNT.lock().unwrap() += 1;
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *BUSY_COUNT.lock().unwrap() -= 1;
        BUSY_COUNT_FELL.notify_all();
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// On Ctrl-C or a request to terminate: stops every program, waits for the clean-up, calls `exit`.
pub fn on_interrupt(exit: fn()) -> Result<()> {
    let handler = move || {
        if ARE_LEFT_TO_ANOTHER.load(SeqCst) {
            return;
        }
        INTERRUPTED.store(true, SeqCst);
        ALL_CONTROLS.stop();
        let _idle =
            BUSY_COUNT_FELL.wait_timeout_while(BUSY_COUNT.lock().unwrap(), CLEAN_UP_TIME, |busy| *busy > 0);
        exit();
    };
    ctrlc::set_handler(handler)
        .map_err(|error| match error {
            ctrlc::Error::System(cause) => anyhow::Error::from(cause),
            other => other.into(),
        })
        .context("cannot start the thread that waits for Ctrl-C")
}

/// For waiting on a program, such as a debugger, that shares the terminal and has its own use for Ctrl-C.
pub fn leaving_interrupts_to<T>(program: impl FnOnce() -> T) -> T {
    ARE_LEFT_TO_ANOTHER.store(true, SeqCst);
    let result = program();
    ARE_LEFT_TO_ANOTHER.store(false, SeqCst);
    result
}
