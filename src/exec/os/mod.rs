//! Each operating system provides the names listed here. All `unsafe` and `cfg(os)` code is in this module.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use linux as native;
#[cfg(target_os = "macos")]
use macos as native;
#[cfg(unix)]
use unix as family;
#[cfg(windows)]
use windows::{self as family, self as native};

pub(super) use family::{Backend, describe_signal, free_space, is_regular};
pub use family::{
    Control, END_OF_INPUT_KEYS, detach, discard_typed_keys, empty_dir, file_identity, inherited_limits,
    is_abort, join_command, make_executable, own_stdout, pipe, prepare_process, private_temp_dir, read_pipe,
    serve_if_keeper, split_command, stdin_holds_data, undo_text_mode,
};
pub(super) use native::{CAN_CONTAIN, SYSTEM_PATHS, VETS_NEW_PROGRAMS, memory_file};
pub use native::{cache_home, containment_gaps, containment_refuses_moves, largest_main_stack, seal};

/// Selects the `[NAME.<system>]` tables of the language data.
pub const SYSTEM: &str = std::env::consts::OS;
