//! What Linux and macOS share.
//!
//! Programs are started by a keeper: this same binary, run again with an empty heap. A child's
//! peak memory includes that of the process it was forked from, so the judge, which holds test
//! data, cannot start them itself. The keeper also outlives a killed judge long enough to clean up.

mod backend;
mod keeper;
pub(super) mod launch;
pub(super) mod supervise;
mod wire;

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use backend::{Backend, Control};
pub use keeper::serve_if_keeper;

pub const END_OF_INPUT_KEYS: &str = "Ctrl-D";

/// Undoes what the judge may have inherited.
pub fn prepare_process() {
    // SAFETY: no handler is installed yet. An ignored SIGCHLD would reap children behind our back.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Makes `command` run on its own, at low priority.
pub fn detach(command: &mut Command) {
    // SAFETY: both calls are async-signal-safe and touch no memory.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            libc::nice(10);
            Ok(())
        })
    };
}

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

fn plain_pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

pub fn read_pipe(mut pipe: &File, buffer: &mut [u8]) -> io::Result<usize> {
    io::Read::read(&mut pipe, buffer)
}

/// As opposed to a pipe.
pub fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|meta| meta.is_file())
}

/// Programs write their line ends as they are.
pub fn undo_text_mode(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn private_temp_dir() -> io::Result<PathBuf> {
    Ok(tempfile::Builder::new().prefix("judge-").permissions(Permissions::from_mode(0o700)).tempdir()?.keep())
}

/// Removes all that `dir` holds, whatever modes a program gave it.
pub fn empty_dir(dir: &Path) -> io::Result<()> {
    let remove = || {
        fs::read_dir(dir)?.try_for_each(|entry| {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            }
        })
    };
    remove().or_else(|_| {
        unlock_dirs(dir);
        fs::create_dir_all(dir).and_then(|()| remove())
    })
}

fn unlock_dirs(dir: &Path) {
    if fs::symlink_metadata(dir).is_ok_and(|meta| meta.is_dir()) {
        let _ = fs::set_permissions(dir, Permissions::from_mode(0o700));
        fs::read_dir(dir).into_iter().flatten().flatten().for_each(|entry| unlock_dirs(&entry.path()));
    }
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Changes whenever the file does, even if its size and modification time are kept.
pub fn file_identity(meta: &Metadata) -> String {
    format!("{} {} {}.{}", meta.ino(), meta.len(), meta.ctime(), meta.ctime_nsec())
}

/// Splits a command line as this system's shell would, expanding nothing.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// A command line that this system's shell reads back as `words`.
pub fn join_command(words: &[String]) -> String {
    let quote = |word: &String| {
        if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=./:@,".contains(c)) {
            word.clone()
        } else {
            shlex::try_quote(word).map_or_else(|_| word.clone(), Into::into)
        }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Whether this is how `abort` and a failed `assert` end a program.
pub fn is_abort(signal: i32) -> bool {
    signal == libc::SIGABRT
}

pub fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGABRT => "SIGABRT (aborted)",
        libc::SIGFPE => "SIGFPE (integer division by zero or overflow)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGKILL => "SIGKILL (killed, but not by the judge)",
        libc::SIGTERM => "SIGTERM (terminated)",
        libc::SIGINT => "SIGINT (interrupted)",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        libc::SIGALRM => "SIGALRM (its alarm went off)",
        libc::SIGSYS => "SIGSYS (forbidden system call)",
        other => return format!("signal {other}"),
    }
    .to_owned()
}
