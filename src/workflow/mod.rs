//! What a command does with the layers below: policy, and no mechanism of its own.

pub mod bundle;
pub mod export;
pub mod generate;
pub mod grade;
mod one_solution;
pub mod stress;
pub mod try_once;
pub mod verify;
pub mod watch;

pub use one_solution::{find_case, plan_for_one};
