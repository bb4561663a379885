//! Longer pieces of work that are made of many runs of the engine's parts.

mod generator;
mod inputs;
pub mod stress;
pub mod watch;
