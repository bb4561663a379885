//! Longer pieces of work that are made of many runs of the engine's parts.

pub mod bundle;
mod generator;
mod inputs;
mod one_solution;
pub mod stress;
pub mod try_once;
pub mod watch;

pub use one_solution::{find_case, plan_for_one};
