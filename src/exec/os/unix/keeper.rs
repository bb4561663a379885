//! The keeper's main loop: take a job, run it, reply; leave nothing behind.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

use rustix::event::{PollFd, PollFlags, poll};
use serde::{Deserialize, Serialize};

use super::super::native::{self, Jail};
use super::launch::Launch;
use super::{supervise, wire};
use crate::exec::{Containment, Reply, scratch_in};

pub const ARGUMENT: &str = "__keeper";
const PREPARED_JOBS: usize = 8;

static WAKE: AtomicI32 = AtomicI32::new(-1);
static MUST_LEAVE: AtomicBool = AtomicBool::new(false);

#[derive(Serialize, Deserialize)]
pub struct Orders {
    pub containment: Containment,
    pub dir: PathBuf,
}

pub struct Keeper {
    pub socket: UnixStream,
    pub signals: Signals,
    pub jail: Jail,
    pub scratch: PathBuf,
}

/// Does a keeper's whole work if this process was started as one.
pub fn serve_if_keeper() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let orders: Orders = serde_json::from_str(arguments.next()?.to_str()?).ok()?;
    let Ok(keeper) = Keeper::new(&orders) else { return Some(ExitCode::FAILURE) };
    // The only way out of serving is an error: the judge hung up, or we were told to leave.
    let _ = keeper.serve();
    let cleaned = super::empty_dir(&orders.dir).and_then(|()| fs::remove_dir(&orders.dir));
    Some(if cleaned.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Keeper {
    fn new(orders: &Orders) -> io::Result<Self> {
        // In a session of its own, neither Ctrl-C nor the terminal reaches the keeper's programs.
        let _ = rustix::process::setsid();
        close_inherited_files();
        let socket = io::stdin().as_fd().try_clone_to_owned()?.into();
        let signals = Signals::install()?;
        Ok(Self { socket, signals, jail: Jail::enter(orders.containment), scratch: scratch_in(&orders.dir) })
    }

    fn serve(&self) -> io::Result<()> {
        let mut prepared: HashMap<Vec<u8>, Launch> = HashMap::new();
        loop {
            self.wait_for_message()?;
            let (body, files) = wire::receive(&self.socket)?;
            let Ok([stdin, stdout]) = <[File; 2]>::try_from(files) else { continue };
            if prepared.len() > PREPARED_JOBS {
                prepared.clear();
            }
            let run = || {
                let launch = match prepared.entry(body) {
                    std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
                    std::collections::hash_map::Entry::Vacant(new) => {
                        let job = serde_json::from_slice(new.key())?;
                        new.insert(Launch::prepare(job, &self.scratch, &self.jail)?)
                    }
                };
                native::shed_memory();
                supervise::run(self, launch, stdin, stdout)
            };
            let reply: Reply = run().map_err(|error| error.to_string());
            if self.signals.must_leave() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            wire::send(&self.socket, &serde_json::to_vec(&reply)?, &[])?;
        }
    }

    fn wait_for_message(&self) -> io::Result<()> {
        while !self.signals.must_leave() {
            let mut watched =
                [PollFd::new(&self.socket, PollFlags::IN), PollFd::new(&self.signals, PollFlags::IN)];
            if poll(&mut watched, None).is_ok() && !watched[0].revents().is_empty() {
                return Ok(());
            }
            self.signals.clear();
        }
        Err(io::ErrorKind::Interrupted.into())
    }
}

/// Whatever the judge's own parent left open must not reach a program.
fn close_inherited_files() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the keeper has opened nothing of its own yet, and the listing is closed again.
        unsafe { libc::close(descriptor) };
    }
}

/// Turns signals into something that `poll` can wait for.
pub struct Signals(UnixStream);

impl Signals {
    fn install() -> io::Result<Self> {
        extern "C" fn note(signal: libc::c_int) {
            if signal != libc::SIGCHLD {
                MUST_LEAVE.store(true, SeqCst);
            }
            // SAFETY: `WAKE` is set before this handler is, and is never closed.
            let wake = unsafe { BorrowedFd::borrow_raw(WAKE.load(SeqCst)) };
            let _ = rustix::io::write(wake, &[0]);
        }
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        WAKE.store(writer.into_raw_fd(), SeqCst);
        // SAFETY: the keeper has one thread, `note` is async-signal-safe, and an all-zero
        // `sigset_t` is the empty set. Programs inherit the cleared mask and default actions.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            for signal in 1..32 {
                let action = match signal {
                    libc::SIGCHLD | libc::SIGTERM | libc::SIGINT | libc::SIGHUP => {
                        note as *const () as libc::sighandler_t
                    }
                    libc::SIGPIPE => libc::SIG_IGN,
                    _ => libc::SIG_DFL,
                };
                libc::signal(signal, action);
            }
        }
        Ok(Self(reader))
    }

    pub fn clear(&self) {
        let _ = (&self.0).read(&mut [0; 1024]);
    }

    pub fn must_leave(&self) -> bool {
        MUST_LEAVE.load(SeqCst)
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
