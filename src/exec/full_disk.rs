//! Notices a full temporary folder, where a program's output is cut short without its knowing.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, bail};

use super::{Outcome, Stop, os};
use crate::files;
use crate::limits::MIB;

/// With less than this free, a trial write decides, as only that knows of reserves and quotas.
const LITTLE_ROOM: u64 = 16 * MIB;
const TRIAL_BYTES: usize = 64 * 1024;

/// A run that ends frees its room, so the runs beside it may no longer find the folder full.
static LAST_SEEN_FULL: Mutex<Option<Instant>> = Mutex::new(None);

/// Fails if the disk of `private_dir` has been full since the run `started`.
pub fn check(private_dir: &Path, started: Instant, outcome: &Outcome) -> Result<()> {
    let is_doubtful = os::free_space(private_dir).is_some_and(|free| free < LITTLE_ROOM)
        || outcome.stderr.contains("Disk quota exceeded");
    if is_doubtful && refuses_writing(private_dir) {
        *LAST_SEEN_FULL.lock().unwrap() = Some(Instant::now());
    }
    let was_full = LAST_SEEN_FULL.lock().unwrap().is_some_and(|seen| seen >= started);
    if was_full && matches!(outcome.stopped, None | Some(Stop::Wall)) {
        bail!(
            "the temporary folder {} is full, so what the program wrote may have been cut short",
            files::parent(private_dir).display()
        );
    }
    Ok(())
}

fn refuses_writing(dir: &Path) -> bool {
    let trial = tempfile::tempfile_in(dir).and_then(|mut file| file.write_all(&vec![1; TRIAL_BYTES]));
    trial.is_err_and(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}
