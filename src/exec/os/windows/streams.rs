//! Pipes, and the files that stand in for them.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

use super::error::check;

/// As on Linux, so that the same dialogues fit without blocking.
const PIPE_BYTES: u32 = 64 * 1024;

/// The reading and the writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
    // SAFETY: on success the call has stored two new handles, which nothing else owns.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), PIPE_BYTES))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

pub fn own_stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// Whether something was piped to the judge, or a file that is not empty was given to it, and lies unread.
pub fn stdin_holds_data() -> bool {
    let Ok(stdin) = io::stdin().as_handle().try_clone_to_owned().map(File::from) else { return false };
    if is_regular(&stdin) {
        return stdin.metadata().is_ok_and(|meta| meta.len() > 0);
    }
    let mut bytes = 0;
    // SAFETY: the handle is open, and only the count is stored. The call fails on anything but a pipe.
    let is_pipe =
        unsafe { PeekNamedPipe(stdin.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut()) };
    is_pipe != 0 && bytes > 0
}

/// Returns 0 only at the pipe's end; a plain read also does after an empty write.
pub fn read_pipe(mut pipe: &File, buffer: &mut [u8]) -> io::Result<usize> {
    // SAFETY: the handle is open, and nothing is asked to be stored.
    let is_open = |pipe: &File| unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), null_mut(), null_mut()) != 0
    };
    loop {
        match pipe.read(buffer)? {
            0 if is_open(pipe) => {}
            length => return Ok(length),
        }
    }
}

/// Whether this is a file rather than a pipe, whose metadata also claims to be that of a file.
pub fn is_regular(file: &File) -> bool {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}
