//! Says why a case failed, from evidence only: no hint is better than a wrong one.
//!
//! Nothing here runs a program.

pub mod crash;
mod exception;
mod excerpt;
mod native;
mod resources;
pub mod wrong_answer;

pub use excerpt::{Excerpt, Line, Mismatch};
pub use resources::{near_limit, opened_file, too_slow};
