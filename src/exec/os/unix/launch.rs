//! Starting a job: everything is prepared beforehand, as the child may not allocate.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::super::native::{self, Restrictions, Spawner};
use crate::exec::Job;

pub struct Launch {
    pub job: Job,
    arguments: CStringArray,
    environment: CStringArray,
    dir: CString,
    resources: Vec<(Resource, Rlimit)>,
    restrictions: Restrictions,
}

/// A null-terminated array of C strings.
struct CStringArray {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CStringArray {
    fn new(texts: impl Iterator<Item = String>) -> io::Result<Self> {
        let owned = texts.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = owned.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _owned: owned, pointers })
    }
}

impl Launch {
    pub fn prepare(job: Job, scratch: &Path, spawner: &Spawner) -> io::Result<Self> {
        let home = scratch.to_string_lossy();
        let mut environment =
            BTreeMap::from([("HOME", &*home), ("TMPDIR", &home), ("LANG", native::UTF8_LOCALE)]);
        environment.extend(job.env.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let limits = job.limits;
        let resources = [
            (Resource::Stack, limits.stack),
            // One byte more than the limit shows that it was passed.
            (Resource::Fsize, limits.output + 1),
            // Only matters if the keeper is killed.
            (Resource::Cpu, limits.cpu.as_secs() + 10),
            // Linux pipes a core dump to its handler whatever the limit is, unless it is 1.
            (Resource::Core, 1),
        ];
        let within_hard_limit = |(resource, wanted): (Resource, u64)| {
            let value = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            // Programs that raise their own stack limit must not fail for it.
            let maximum = if resource == Resource::Stack { getrlimit(resource).maximum } else { value };
            (resource, Rlimit { current: value, maximum })
        };
        Ok(Self {
            arguments: CStringArray::new(job.command.iter().cloned())?,
            environment: CStringArray::new(
                environment.iter().map(|(name, value)| format!("{name}={value}")),
            )?,
            dir: CString::new(job.dir.as_deref().unwrap_or(scratch).as_os_str().as_bytes())?,
            resources: resources.into_iter().map(within_hard_limit).collect(),
            restrictions: spawner.restrictions(&job, scratch)?,
            job,
        })
    }

    /// Starts the program on stdin, stdout and stderr, and returns its id.
    pub fn start(&self, streams: [&File; 3], scratch: &Path, spawner: &Spawner) -> io::Result<i32> {
        let for_streams = spawner.restrictions_for_streams(&self.job, scratch, streams[0], streams[1])?;
        let restrictions = for_streams.as_ref().unwrap_or(&self.restrictions);
        spawner
            .spawn(&|| {
                for &(resource, limit) in &self.resources {
                    let _ = setrlimit(resource, limit);
                }
                // SAFETY: only async-signal-safe calls, on descriptors and strings that the keeper
                // keeps alive until the child has called `execve` or exited.
                unsafe {
                    libc::setpgid(0, 0);
                    libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                    let ready =
                        (0..).zip(streams).all(|(number, file)| libc::dup2(file.as_raw_fd(), number) >= 0)
                            && libc::chdir(self.dir.as_ptr()) == 0
                            && restrictions.apply();
                    if ready {
                        let arguments = &self.arguments.pointers;
                        libc::execve(arguments[0], arguments.as_ptr(), self.environment.pointers.as_ptr());
                    }
                }
                io::Error::last_os_error()
            })
            .map_err(|error| {
                io::Error::new(error.kind(), format!("cannot start {}: {error}", self.job.command[0]))
            })
    }
}
