//! Starting a job: suspended, so that it is in its job object before it can start anything itself.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED};

use super::folders::retry_while_in_use;
use super::job::JobObject;
use super::process::Process;
use crate::exec::Job;

/// Without the first few, system libraries and batch files fail. The others lead to a user's Python
/// packages and to Visual Studio's linker.
const INHERITED: &str = "SystemRoot SystemDrive windir ComSpec PATHEXT OS NUMBER_OF_PROCESSORS \
    PROCESSOR_ARCHITECTURE USERNAME USERPROFILE APPDATA LOCALAPPDATA ProgramData ALLUSERSPROFILE ProgramFiles \
    ProgramFiles(x86) ProgramW6432 CommonProgramFiles INCLUDE LIB LIBPATH VCINSTALLDIR VSINSTALLDIR \
    VSCMD_ARG_TGT_ARCH";

/// Starts the program on stdin, stdout and stderr.
pub fn start(
    job: &Job,
    scratch: &Path,
    streams: [&File; 3],
    group: &JobObject,
) -> io::Result<(Child, Process)> {
    let start = || {
        let mut command = command(job, scratch);
        command
            .stdin(streams[0].try_clone()?)
            .stdout(streams[1].try_clone()?)
            .stderr(streams[2].try_clone()?);
        let mut child = retry_while_in_use(|| command.spawn())?;
        let release = || {
            group.assign(child.as_raw_handle())?;
            let process = Process::of(&child)?;
            process.resume().map(|()| process)
        };
        match release() {
            Ok(process) => Ok((child, process)),
            Err(error) => child.kill().and(Err(error)),
        }
    };
    start().map_err(|error| io::Error::new(error.kind(), format!("cannot start {}: {error}", job.command[0])))
}

/// The standard library quotes the arguments, for `cmd.exe` too if the program is a batch file.
fn command(job: &Job, scratch: &Path) -> Command {
    // MinGW's linker cannot open a path that is not ASCII, and the cache's path holds the user's name.
    let non_ascii_dir = job.dir.as_ref().and_then(|dir| dir.to_str()).filter(|dir| !dir.is_ascii());
    let local = |word: &String| non_ascii_dir.map_or_else(|| word.clone(), |dir| word.replace(dir, "."));
    // To `cmd.exe`, a forward slash starts an option.
    let mut command = Command::new(Path::new(&job.command[0]).components().collect::<PathBuf>());
    command
        .args(job.command[1..].iter().map(local))
        .current_dir(job.dir.as_deref().unwrap_or(scratch))
        .env_clear()
        .envs(INHERITED.split_whitespace().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .envs(["TEMP", "TMP", "TMPDIR", "HOME"].map(|name| (name, scratch)))
        // Microsoft's linkers would otherwise share one server, which dies with the job that started it.
        .env("_MSPDBSRV_ENDPOINT_", format!("judge-{:x}", fastrand::u64(..)))
        .envs(job.env.iter().map(|(name, value)| (name, local(value))))
        .creation_flags(CREATE_SUSPENDED | console_flag());
    command
}

/// Sharing the judge's console is quicker than making one. In a group of its own, a program gets no Ctrl-C.
fn console_flag() -> u32 {
    // SAFETY: the call only returns a number, 0 without a console.
    if unsafe { GetConsoleCP() } == 0 { CREATE_NO_WINDOW } else { CREATE_NEW_PROCESS_GROUP }
}
