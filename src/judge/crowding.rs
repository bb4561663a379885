//! Keeps track of the judge's own work on the machine, so that a run can be repeated with none beside it.

use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// All work holds this for reading, except a run that needs the machine to itself.
static MACHINE: RwLock<()> = RwLock::new(());
static STARTED: AtomicUsize = AtomicUsize::new(0);
static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

pub struct Shared<T> {
    pub value: T,
    /// Other work went on at the same time.
    pub was_crowded: bool,
}

/// `work` must not call either function of this file.
pub fn beside_other_work<T>(work: impl FnOnce() -> T) -> Shared<T> {
    let _shared = MACHINE.read().unwrap();
    let started_before = STARTED.fetch_add(1, SeqCst);
    let under_way_before = UNDER_WAY.fetch_add(1, SeqCst);
    let value = work();
    UNDER_WAY.fetch_sub(1, SeqCst);
    Shared { value, was_crowded: under_way_before > 0 || STARTED.load(SeqCst) > started_before + 1 }
}

pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    let _alone = MACHINE.write().unwrap();
    work()
}
