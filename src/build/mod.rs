//! Turns a source into a [`Program`], through the cache.

mod advice;
mod builder;
mod cache;
mod cargo;
mod command;
mod compiler;
mod dispatch;
mod failure;
mod note;
mod on_site;
mod original_paths;
mod placeholders;
mod plain;
mod program;
mod ready_made;
mod request;
mod scripted;
mod shortcut;
mod static_size;
mod support;
mod toolchain;
mod warm;
mod warning;

pub use builder::Builder;
pub use cache::{Cache, Key};
pub use failure::BuildFailure;
pub use note::Note;
pub use program::Program;
pub use request::Purpose;
pub use warm::serve_if_warm_up;

pub use crate::lang::Warning;
