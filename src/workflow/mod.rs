//! Longer pieces of work that are made of many runs of the engine's parts.

pub mod stress;
pub mod watch;
