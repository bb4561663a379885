//! The signals that the keeper receives, and the names of those that end programs.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

/// The last real-time signal on Linux. Elsewhere, numbers that mean nothing are refused.
const LAST_SIGNAL: libc::c_int = 64;

static WAKE_SOCKET: AtomicI32 = AtomicI32::new(-1);
static MUST_EXIT: AtomicBool = AtomicBool::new(false);

/// Turns signals into something that `poll` can wait for.
pub struct Signals(UnixStream);

impl Signals {
    pub fn install() -> io::Result<Self> {
        extern "C" fn on_signal(signal: libc::c_int) {
            if signal != libc::SIGCHLD {
                MUST_EXIT.store(true, SeqCst);
            }
            // SAFETY: `WAKE_SOCKET` is set before this handler is, and is never closed.
            let wake = unsafe { BorrowedFd::borrow_raw(WAKE_SOCKET.load(SeqCst)) };
            let _ = rustix::io::write(wake, &[0]);
        }
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        WAKE_SOCKET.store(writer.into_raw_fd(), SeqCst);
        // SAFETY: the keeper has one thread, `on_signal` is async-signal-safe, and an all-zero
        // `sigset_t` is the empty set. Programs inherit the cleared mask and default actions.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            for signal in 1..=LAST_SIGNAL {
                let action = match signal {
                    libc::SIGCHLD | libc::SIGTERM | libc::SIGINT | libc::SIGHUP => {
                        on_signal as *const () as libc::sighandler_t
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

    pub fn must_exit(&self) -> bool {
        MUST_EXIT.load(SeqCst)
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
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
        libc::SIGXFSZ => "SIGXFSZ (wrote too large a file)",
        libc::SIGSYS => "SIGSYS (forbidden system call)",
        other => return format!("signal {other}"),
    }
    .to_owned()
}
