//! Makes one file of a Rust program.

mod crates;
mod library;
mod modules;

pub use crates::bundle;
