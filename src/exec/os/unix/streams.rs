//! Pipes, and the files that stand in for them.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

/// The reading and the writing end, for a dialogue.
/// Contest systems let a side write 1 MiB ahead, and each direction has two of these.
pub fn pipe() -> io::Result<(File, File)> {
    let ends = plain_pipe()?;
    // SAFETY: the descriptor is open, and this command takes an integer. A refusal leaves the usual size.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(&ends.1), libc::F_SETPIPE_SZ, 512 * 1024);
    }
    Ok(ends)
}

pub fn plain_pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

pub fn own_stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Whether something was piped to the judge, or a file that is not empty was given to it, and lies unread.
pub fn stdin_holds_data() -> bool {
    !io::IsTerminal::is_terminal(&io::stdin())
        && rustix::io::ioctl_fionread(io::stdin()).is_ok_and(|bytes| bytes > 0)
}

pub fn read_pipe(mut pipe: &File, buffer: &mut [u8]) -> io::Result<usize> {
    io::Read::read(&mut pipe, buffer)
}

/// Whether this is a file rather than a pipe.
pub fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|meta| meta.is_file())
}

/// Programs write their line ends as they are.
pub fn undo_text_mode(_: &File) -> io::Result<()> {
    Ok(())
}
