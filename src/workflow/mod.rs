//! Longer pieces of work that are made of many runs of the engine's parts.

mod answering;
pub mod bundle;
pub mod generate;
mod generator;
mod group_shapes;
mod inputs;
mod one_solution;
pub mod stress;
pub mod try_once;
mod validation;
pub mod verify;
pub mod watch;
mod work;

pub use one_solution::{find_case, plan_for_one};
pub use validation::Invalid;
pub use work::{Doing, Step, Work};
