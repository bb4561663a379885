//! Judges again whenever a file that the verdicts depend on changes.

mod paths;
mod rounds;
mod watcher;

pub use rounds::{Rounds, run};
