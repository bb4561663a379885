//! One process, by a handle that stays good after it has ended.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::Child;
use std::time::Duration;

use windows_sys::Win32::Foundation::{NTSTATUS, WAIT_TIMEOUT};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// The standard library does not give out the first thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: RawHandle) -> NTSTATUS;
}

pub struct Process(OwnedHandle);

/// The working set: pages that are resident, unlike those that are only committed.
pub struct Memory {
    pub now: u64,
    pub peak: u64,
}

impl Process {
    pub fn of(child: &Child) -> io::Result<Self> {
        child.as_handle().try_clone_to_owned().map(Self)
    }

    pub fn open(id: u32) -> Option<Self> {
        let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: the call returns null or a new handle, which nothing else owns.
        unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id)) }.try_into().ok().map(Self)
    }

    pub fn resume(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(self.0.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it cannot be resumed (status {status:#X})"))),
        }
    }

    pub fn ends_within(&self, time: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.0.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
    }

    pub fn memory(&self) -> Memory {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let size = size_of_val(&counters) as u32;
        // SAFETY: the handle is open and `size` is that of `counters`, which stay zero on failure.
        unsafe { K32GetProcessMemoryInfo(self.0.as_raw_handle(), &mut counters, size) };
        Memory { now: counters.WorkingSetSize as u64, peak: counters.PeakWorkingSetSize as u64 }
    }
}
