//! What the kernel tells of one process. It answers only for the user's own, and not for dead ones.

use std::ffi::c_int;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::time::Duration;

use super::super::unix::process::Process;

/// Ids wrap around below this.
const MOST_IDS: usize = 100_000;

/// The tag of a region that is a stack.
const VM_MEMORY_STACK: u32 = 30;

/// Tells a process from a later one with the same id.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity {
    pub id: i32,
    /// Since 1970.
    pub born: Duration,
}

/// # Safety
/// `T` must be the structure of `flavor`; all of those consist of integers.
unsafe fn info<T>(id: i32, flavor: c_int, argument: u64) -> Option<T> {
    let size = size_of::<T>() as c_int;
    // SAFETY: any bytes make a valid `T`, and no more than its size is written.
    unsafe {
        let mut answer: T = std::mem::zeroed();
        (libc::proc_pidinfo(id, flavor, argument, (&raw mut answer).cast(), size) == size).then_some(answer)
    }
}

fn usage(id: i32) -> Option<libc::rusage_info_v2> {
    // SAFETY: the structure is plain integers and that of this flavor. The call takes its address,
    // though it is declared to take that of a pointer.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        (libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) == 0).then_some(usage)
    }
}

pub fn all_ids() -> Vec<i32> {
    // SAFETY: without a buffer, the call only returns a generous count.
    let expected = unsafe { libc::proc_listallpids(null_mut(), 0) };
    let mut ids = vec![0; usize::try_from(expected).map_or(MOST_IDS, |count| count * 2 + 1024)];
    // SAFETY: the size is that of `ids` in bytes. The result counts ids.
    let count = unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size_of_val(&ids[..]) as c_int) };
    ids.truncate(count.max(0) as usize);
    ids.retain(|&id| id > 1);
    ids
}

pub fn children(id: i32) -> Vec<i32> {
    let mut ids = [0; 2 * crate::limits::MAX_TASKS];
    // SAFETY: the size is that of `ids` in bytes. What is not written stays zero.
    unsafe { libc::proc_listchildpids(id, ids.as_mut_ptr().cast(), size_of_val(&ids) as c_int) };
    ids.into_iter().take_while(|&child| child > 0).collect()
}

/// Also returns its parent's id.
pub fn identify(id: i32) -> Option<(Identity, i32)> {
    // SAFETY: this is the structure of this flavor.
    let facts: libc::proc_bsdinfo = unsafe { info(id, libc::PROC_PIDTBSDINFO, 0) }?;
    let born = Duration::from_secs(facts.pbi_start_tvsec) + Duration::from_micros(facts.pbi_start_tvusec);
    (facts.pbi_status != libc::SZOMB).then_some((Identity { id, born }, facts.pbi_ppid as i32))
}

pub fn working_dir(id: i32) -> Option<PathBuf> {
    // SAFETY: this is the structure of this flavor.
    let dirs: libc::proc_vnodepathinfo = unsafe { info(id, libc::PROC_PIDVNODEPATHINFO, 0) }?;
    let bytes = dirs.pvi_cdir.vip_path.as_flattened().iter().map(|&byte| byte as u8);
    Some(std::ffi::OsString::from_vec(bytes.take_while(|&byte| byte != 0).collect()).into())
}

pub fn measure(id: i32) -> Option<Process> {
    // SAFETY: this is the structure of this flavor.
    let task: libc::proc_taskinfo = unsafe { info(id, libc::PROC_PIDTASKINFO, 0) }?;
    let usage = usage(id)?;
    let time = |ticks: u64| Duration::from_secs_f64(ticks as f64 / ticks_per_second() as f64);
    Some(Process {
        id,
        threads: task.pti_threadnum as usize,
        runnable: task.pti_numrunning > 0,
        own_cpu: time(usage.ri_user_time + usage.ri_system_time),
        children_cpu: time(usage.ri_child_user_time + usage.ri_child_system_time),
        // Only the footprint counts the pages that were compressed to make room.
        resident: usage.ri_resident_size.max(usage.ri_phys_footprint),
    })
}

/// A thousand million on Intel, 24 million on Apple silicon. Under Rosetta, `mach_timebase_info` gives the former.
fn ticks_per_second() -> u64 {
    static RATE: LazyLock<u64> = LazyLock::new(|| {
        let mut rate = 0u64;
        let mut size = size_of::<u64>();
        // SAFETY: the name is a C string, and `size` is that of `rate`.
        unsafe {
            libc::sysctlbyname(c"hw.tbfrequency".as_ptr(), (&raw mut rate).cast(), &mut size, null_mut(), 0)
        };
        // Too little time is safe: the true figure comes when the program has ended.
        if rate == 0 { 1_000_000_000 } else { rate }
    });
    *RATE
}

/// Leaves out the pages that it shares with others.
pub fn own_share_of_memory(process: &Process) -> u64 {
    usage(process.id).map_or(process.resident, |usage| usage.ri_phys_footprint)
}

/// The resident size of its stacks.
pub fn stack_size(id: i32) -> u64 {
    let region_from = |address: u64| {
        // SAFETY: this is the structure of this flavor.
        unsafe { info::<libc::proc_regionwithpathinfo>(id, libc::PROC_PIDREGIONPATHINFO, address) }
            .map(|region| region.prp_prinfo)
    };
    let regions = std::iter::successors(region_from(0), |region| {
        region_from(region.pri_address.checked_add(region.pri_size.max(1))?)
    });
    let stacks = regions.filter(|region| region.pri_user_tag == VM_MEMORY_STACK);
    // SAFETY: `sysconf` only returns a number.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    stacks.map(|region| u64::from(region.pri_pages_resident) * page).sum()
}
