//! What `/proc` tells of live processes.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use super::super::unix::process::{Process, kill};

/// `/proc` counts CPU time in hundredths of a second on every architecture.
const TICK: Duration = Duration::from_millis(10);

struct Stat {
    runnable: bool,
    dead: bool,
    parent: i32,
    session: i32,
    own_ticks: u32,
    children_ticks: u32,
    threads: usize,
    pages: u64,
}

fn stat(path: String) -> Option<Stat> {
    let line = fs::read(path).ok()?;
    // The fields follow the program's name, which may hold anything.
    let fields: Vec<&str> =
        str::from_utf8(&line[memchr::memrchr(b')', &line)? + 2..]).ok()?.split(' ').collect();
    let number = |index: usize| fields.get(index)?.parse::<i64>().ok();
    Some(Stat {
        runnable: matches!(fields[0], "R" | "D"),
        dead: fields[0] == "Z",
        parent: number(1)? as i32,
        session: number(3)? as i32,
        own_ticks: (number(11)? + number(12)?) as u32,
        children_ticks: (number(13)? + number(14)?) as u32,
        threads: number(17)? as usize,
        pages: number(21)? as u64,
    })
}

pub fn is_runnable(id: i32) -> bool {
    stat(format!("/proc/{id}/stat")).is_some_and(|stat| stat.runnable)
}

fn numbered_entries(dir: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(dir)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn all_processes() -> Vec<(i32, Stat)> {
    numbered_entries("/proc").filter_map(|id| Some((id, stat(format!("/proc/{id}/stat"))?))).collect()
}

/// Finds the children of a process in the kernel's lists of them or, without those, among all processes.
enum ChildFinder {
    KernelLists,
    Table(Vec<(i32, Stat)>),
}

impl ChildFinder {
    fn new() -> Self {
        static HAS_LISTS: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
        if *HAS_LISTS { Self::KernelLists } else { Self::Table(all_processes()) }
    }

    fn children(&self, id: i32, threads: &[i32]) -> Vec<i32> {
        match self {
            Self::KernelLists => {
                let list = |thread| fs::read_to_string(format!("/proc/{id}/task/{thread}/children")).ok();
                let lists: String = threads.iter().filter_map(list).collect();
                lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
            }
            Self::Table(table) => {
                table.iter().filter(|(_, stat)| stat.parent == id).map(|&(child, _)| child).collect()
            }
        }
    }
}

/// Parents come before their children, so time that moves to a reaping parent is not counted twice.
pub fn live_processes(keeper: i32) -> Vec<Process> {
    let finder = ChildFinder::new();
    let mut processes = Vec::new();
    let mut pending = finder.children(keeper, &[keeper]);
    while let Some(id) = pending.pop() {
        let Some(mut process) = stat(format!("/proc/{id}/stat")) else { continue };
        let mut threads = vec![id];
        if process.threads > 1 {
            threads = numbered_entries(&format!("/proc/{id}/task")).collect();
            // The first thread may be waiting, or gone, while others work.
            for thread in threads.iter().filter_map(|thread| stat(format!("/proc/{id}/task/{thread}/stat"))) {
                process.runnable |= thread.runnable;
                process.pages = process.pages.max(thread.pages);
            }
        }
        pending.extend(finder.children(id, &threads));
        let resident = process.pages * page_size();
        // A program that has just ended is about to be reported, not waiting.
        let runnable = process.runnable || (process.dead && process.threads == 1 && process.parent == keeper);
        processes.push(Process {
            id,
            threads: process.threads,
            runnable,
            own_cpu: TICK * process.own_ticks,
            children_cpu: TICK * process.children_ticks,
            resident,
        });
    }
    processes
}

pub fn page_size() -> u64 {
    // SAFETY: `sysconf` only returns a number.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

pub fn kill_session(leader: i32) {
    all_processes().into_iter().filter(|(_, stat)| stat.session == leader).for_each(|(id, _)| kill(id));
}

fn size_field(path: String, name: &str) -> Option<u64> {
    let table = fs::read(path).ok()?;
    let table = String::from_utf8_lossy(&table);
    let kib = table.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? * 1024)
}

/// Resident memory, with each shared page divided among its users.
pub fn own_share_of_memory(process: &Process) -> u64 {
    size_field(format!("/proc/{}/smaps_rollup", process.id), "Pss:").unwrap_or(process.resident)
}

pub fn stack_size(id: i32) -> u64 {
    size_field(format!("/proc/{id}/status"), "VmStk:").unwrap_or(0)
}

/// Files that are open but in no folder take room too. The standard streams are the judge's.
pub fn size_of_deleted_files(process: &Process) -> u64 {
    let identify = |descriptor: i32| fs::metadata(format!("/proc/{}/fd/{descriptor}", process.id)).ok();
    let mut seen: Vec<_> = (0..3).filter_map(identify).map(|meta| (meta.dev(), meta.ino())).collect();
    let mut total = 0;
    for meta in numbered_entries(&format!("/proc/{}/fd", process.id))
        .filter(|&descriptor| descriptor > 2)
        .filter_map(identify)
    {
        if meta.is_file() && meta.nlink() == 0 && !seen.contains(&(meta.dev(), meta.ino())) {
            seen.push((meta.dev(), meta.ino()));
            total += meta.blocks() * 512;
        }
    }
    total
}
