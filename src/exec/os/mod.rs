//! The seam: each system offers these same names. All `unsafe` and `cfg(os)` is below here.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod unix;

#[cfg(target_os = "linux")]
use linux as native;
#[cfg(unix)]
use unix as family;

pub(super) use family::{Backend, describe_signal, private_temp_dir};
pub use family::{
    Control, END_OF_INPUT_KEYS, detach, empty_dir, file_identity, is_abort, join_command, make_executable,
    pipe, prepare_process, serve_if_keeper, split_command,
};
pub(super) use native::{SYSTEM_PATHS, memory_file};
pub use native::{cache_home, containment_gaps, seal};

/// Selects the `[NAME.<system>]` tables of the language data.
pub const SYSTEM: &str = std::env::consts::OS;
