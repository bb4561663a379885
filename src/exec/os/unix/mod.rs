//! What Linux and macOS share.
//!
//! Programs are started by a keeper: this same binary, run again with an empty heap. A child's
//! peak memory includes that of the process it was forked from, so the judge, which holds test
//! data, cannot start them itself. The keeper also outlives a killed judge long enough to clean up.

mod backend;
mod control;
mod folders;
mod inherited;
mod keeper;
mod launch;
pub(super) mod process;
mod serve;
mod shell;
mod signals;
mod streams;
mod supervise;
mod wire;

pub use backend::Backend;
pub use control::Control;
pub use folders::{empty_dir, file_identity, free_space, make_executable, private_temp_dir};
pub use inherited::inherited_limits;
pub use process::{detach, prepare_process};
pub use serve::serve_if_keeper;
pub use shell::{join_command, split_command};
pub use signals::{describe_signal, is_abort};
pub use streams::{is_regular, own_stdout, pipe, read_pipe, stdin_holds_data, undo_text_mode};

pub const END_OF_INPUT_KEYS: &str = "Ctrl-D";
