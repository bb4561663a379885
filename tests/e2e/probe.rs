//! A C program that tries things, for the tests of processes and containment.

use std::fs;

use crate::harness::{Run, Workspace};

/// Rows are what to try, and what the probe must print.
pub fn stage(rows: &[(impl AsRef<str>, &str)]) -> Workspace {
    let workspace = Workspace::new();
    furnish(&workspace, rows);
    workspace
}

pub fn furnish(workspace: &Workspace, rows: &[(impl AsRef<str>, &str)]) {
    for (number, (act, answer)) in (1..).zip(rows) {
        workspace.case(&format!("problems/probe/{number}"), format!("{}\n", act.as_ref()), answer);
    }
    workspace.write("solutions/probe.c", include_str!("../fixtures/probe.c"));
}

/// Rows are what to try, and the verdict for printing "ok".
#[track_caller]
pub fn check(flags: &[&str], rows: &[(&str, &str)]) -> Run {
    let acts: Vec<_> = rows.iter().map(|row| (row.0, "ok")).collect();
    let run = stage(&acts).json(&[&["--all-cases"], flags].concat());
    assert_eq!(run.cases("verdict"), rows.iter().map(|row| row.1).collect::<Vec<_>>(), "{run:#?}");
    run
}

/// A process name that no other test uses.
pub fn unique_name() -> String {
    format!("p{:012x}", fastrand::u64(..1 << 48))
}

/// The id and the parent's id of each live process of that name.
pub fn processes_named(name: &str) -> Vec<(i32, i32)> {
    let describe = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (id, rest) = stat.split_once(&format!(" ({name}) "))?;
        let parent = rest.split(' ').nth(1).filter(|_| !rest.starts_with('Z'))?;
        Some((id.parse().ok()?, parent.parse().ok()?))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(describe).collect()
}

/// Keeps this thread, and all that it starts from now on, to the core that it is on.
pub fn confine_to_one_core() {
    let mut cores = rustix::thread::CpuSet::new();
    cores.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &cores).unwrap();
}
