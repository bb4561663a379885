//! The judge's side of a keeper.

use std::fs::{self, File};
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use wait_timeout::ChildExt;

use super::super::native;
use super::keeper::{self, Orders};
use super::wire;
use crate::exec::{Cancel, Containment, Job, Reply, Stop, make_private_dir};

/// How long a keeper gets to answer or leave, beyond what its job may take.
const GRACE: Duration = Duration::from_secs(5);

pub struct Backend {
    keeper: Child,
    control: Arc<Control>,
    dir: PathBuf,
}

pub struct Control {
    keeper: i32,
    socket: UnixStream,
    sending: Mutex<()>,
}

impl Control {
    /// Ends the running program, if there is one.
    pub fn stop(&self) {
        let _turn = self.sending.lock().unwrap();
        // A keeper that is gone runs nothing.
        let _ = wire::send(&self.socket, wire::STOP, &[]);
    }

    /// Whether the program has started, and all its threads are waiting for something.
    pub fn is_waiting(&self) -> bool {
        // A new thread waits for the keeper's leave, which is not waiting for input. Let the keeper finish.
        #[cfg(target_os = "linux")]
        for _ in (0..1000).take_while(|_| native::is_runnable(self.keeper)) {
            std::thread::sleep(Duration::from_millis(1));
        }
        let processes = native::census(self.keeper);
        !processes.is_empty() && !processes.iter().any(|process| process.runnable)
    }
}

impl Backend {
    pub fn start(containment: Containment) -> Result<Self> {
        let dir = make_private_dir()?;
        let spawn = || {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(GRACE))?;
            let keeper = Command::new(native::own_program()?)
                .arg0("judge")
                .args([keeper::ARGUMENT, &serde_json::to_string(&Orders { containment, dir: dir.clone() })?])
                .env_clear()
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            io::Result::Ok((keeper, ours))
        };
        let (keeper, socket) = spawn()
            .inspect_err(|_| drop(fs::remove_dir_all(&dir)))
            .context("cannot start a keeper process")?;
        let control = Arc::new(Control { keeper: keeper.id() as i32, socket, sending: Mutex::new(()) });
        Ok(Self { keeper, control, dir })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn control(&self) -> Arc<Control> {
        self.control.clone()
    }

    /// `Err` means that this back end is of no further use.
    pub fn run(&mut self, job: &Job, stdin: &File, stdout: &File, cancel: &Cancel) -> Result<Reply> {
        self.send(job, stdin, stdout, cancel)?;
        receive(&self.control, job.limits.hard_wall() + GRACE)
    }

    pub fn run_last(
        &mut self,
        job: &Job,
        stdin: &File,
        stdout: &File,
        cancel: &Cancel,
        deadline: Duration,
    ) -> Result<Reply> {
        self.send(job, stdin, stdout, cancel)?;
        // The keeper leaves once its reply has been read.
        let control = self.control.clone();
        std::thread::scope(|scope| {
            let reply = scope.spawn(|| {
                let reply = receive(&control, deadline + GRACE);
                let _ = control.socket.shutdown(Shutdown::Write);
                reply
            });
            let late = self.keeper.wait_timeout(deadline)?.is_none();
            if late {
                control.stop();
            }
            let mut reply = reply.join().expect("receiving does not panic")?;
            if let (true, Ok(outcome)) = (late, &mut reply) {
                outcome.stopped = outcome.stopped.map(|_| Stop::Wall);
            }
            Ok(reply)
        })
    }

    fn send(&self, job: &Job, stdin: &File, stdout: &File, cancel: &Cancel) -> Result<()> {
        let body = serde_json::to_vec(job)?;
        let turn = self.control.sending.lock().unwrap();
        wire::send(&self.control.socket, &body, &[stdin.as_fd(), stdout.as_fd()]).map_err(lost)?;
        drop(turn);
        // A stop that arrived ahead of the job had nothing to stop.
        if cancel.is_cancelled() {
            self.control.stop();
        }
        Ok(())
    }
}

fn receive(control: &Control, patience: Duration) -> Result<Reply> {
    // A blocked read would also be woken, in vain, when the keeper takes the job.
    let (mut watched, patience) = ([PollFd::new(&control.socket, PollFlags::IN)], patience.try_into().ok());
    if retry_on_intr(|| poll(&mut watched, patience.as_ref()))? == 0 {
        return Err(lost(io::ErrorKind::TimedOut.into()));
    }
    Ok(serde_json::from_slice(&wire::receive(&control.socket).map_err(lost)?.0)?)
}

fn lost(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
            anyhow!("the keeper process that ran the program stopped answering")
        }
        _ => anyhow!("the keeper process that ran the program died"),
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        let _ = self.control.socket.shutdown(Shutdown::Both);
        if self.keeper.wait_timeout(GRACE).ok().flatten().is_some_and(|status| status.success()) {
            return;
        }
        let _ = self.keeper.kill();
        let _ = self.keeper.wait();
        // What the keeper left undone. Its id stays taken for as long as its session has members.
        native::kill_session(self.control.keeper);
        let _ = super::empty_dir(&self.dir).and_then(|()| fs::remove_dir(&self.dir));
    }
}
