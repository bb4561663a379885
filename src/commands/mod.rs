//! One file for each command: arguments in, one call, a status out.

mod add;
mod bundle;
mod clean;
mod common;
mod dispatch;
mod doctor;
mod editor;
mod generate;
mod import;
mod init;
mod judging;
mod list;
mod listen;
mod new;
mod problem_work;
mod run;
mod shape;
mod stress;
mod try_once;
mod verify;

use common::{announce, fail, judging, suggestion, workspace, workspace_to_fill};
pub use dispatch::dispatch;

use crate::files::existing;
