//! Finds a keeper's processes. Orphans go to `launchd` here, so parents alone do not lead to all.
//!
//! A process is the keeper's if it is in the keeper's session, was found before, or descends from
//! one that is. One that leaves the session unseen can still be told by its working folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use rustix::process::{Pid, getsid};

use super::super::unix::process::{Process, kill};
use super::libproc::{self, Identity};

const LAUNCHD: i32 = 1;

/// The processes that were last found for each keeper.
static KNOWN: Mutex<BTreeMap<i32, Vec<Identity>>> = Mutex::new(BTreeMap::new());

fn is_in_session(id: i32, leader: i32) -> bool {
    id != leader && getsid(Pid::from_raw(id)).is_ok_and(|session| session.as_raw_pid() == leader)
}

/// Parents come before their children, so time that moves to a reaping parent is not counted twice.
pub fn live_processes(keeper: i32) -> Vec<Process> {
    let before = KNOWN.lock().unwrap().remove(&keeper).unwrap_or_default();
    let is_same = |known: &Identity| libproc::identify(known.id).is_some_and(|(now, _)| now == *known);
    let own = libproc::children(keeper);
    let mut pending: Vec<i32> =
        libproc::all_ids().into_iter().filter(|&id| is_in_session(id, keeper)).collect();
    pending.extend(before.into_iter().filter(is_same).map(|known| known.id).chain(own.iter().copied()));
    let mut found: Vec<Identity> = Vec::new();
    while let Some(id) = pending.pop() {
        if !found.iter().any(|known| known.id == id)
            && let Some((identity, _)) = libproc::identify(id)
        {
            found.push(identity);
            pending.extend(libproc::children(id));
        }
    }
    found.sort_by_key(|identity| identity.born);
    let mut processes: Vec<_> = found.iter().filter_map(|identity| libproc::measure(identity.id)).collect();
    KNOWN.lock().unwrap().insert(keeper, found);
    // A program that has just ended is about to be reported, not waiting.
    for id in own {
        if !processes.iter().any(|process| process.id == id) {
            processes.push(Process {
                id,
                threads: 1,
                runnable: true,
                own_cpu: Duration::ZERO,
                children_cpu: Duration::ZERO,
                resident: 0,
            });
        }
    }
    processes
}

/// Adds to the keeper's processes the orphans that were born after `since` and work below `dir`.
pub fn track_orphans(keeper: i32, dir: &Path, since: Duration) {
    let orphans =
        libproc::all_ids().into_iter().filter_map(libproc::identify).filter(|(identity, parent)| {
            *parent == LAUNCHD
                && identity.born >= since
                && libproc::working_dir(identity.id).is_some_and(|theirs| theirs.starts_with(dir))
        });
    KNOWN.lock().unwrap().entry(keeper).or_default().extend(orphans.map(|(identity, _)| identity));
}

pub fn kill_session(leader: i32) {
    libproc::all_ids().into_iter().filter(|&id| is_in_session(id, leader)).for_each(kill);
}
