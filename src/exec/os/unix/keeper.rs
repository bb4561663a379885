//! What a keeper process holds for as long as it lives.

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, poll};
use serde::{Deserialize, Serialize};

use super::super::native::Spawner;
use super::signals::Signals;
use crate::exec::job::{Containment, scratch_in};

/// The first argument of a process that is to be a keeper.
pub const ARGUMENT: &str = "__keeper";

/// The second argument, as JSON.
#[derive(Serialize, Deserialize)]
pub struct KeeperSettings {
    pub containment: Containment,
    pub dir: PathBuf,
}

pub struct Keeper {
    pub socket: UnixStream,
    pub signals: Signals,
    pub spawner: Spawner,
    pub scratch: PathBuf,
}

impl Keeper {
    pub fn new(settings: &KeeperSettings) -> io::Result<Self> {
        // In a session of its own, neither Ctrl-C nor the terminal reaches the keeper's programs.
        let _ = rustix::process::setsid();
        close_inherited_files();
        let socket = io::stdin().as_fd().try_clone_to_owned()?.into();
        let signals = Signals::install()?;
        Ok(Self {
            socket,
            signals,
            spawner: Spawner::new(settings.containment),
            scratch: scratch_in(&settings.dir),
        })
    }

    pub fn wait_for_message(&self) -> io::Result<()> {
        while !self.signals.must_exit() {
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
