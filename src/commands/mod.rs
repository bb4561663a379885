//! One file for each command: arguments in, one call, a status out.

mod add;
mod clean;
mod common;
mod dispatch;
mod doctor;
mod import;
mod init;
mod judging;
mod list;
mod listen;
mod new;
mod run;
mod shape;
mod stress;

use common::{announce, fail, judging, suggestion, workspace, workspace_to_fill};
pub use dispatch::dispatch;

use crate::files::existing;
