//! Says why a case failed, from evidence only: no hint is better than a wrong one.
//!
//! Nothing here runs a program.

pub mod crash;
mod excerpt;
pub mod named_files;
mod resources;
mod words;
pub mod wrong_answer;

pub use excerpt::{Excerpt, Line, Mismatch, visible};
pub use resources::{near_limit, too_slow};
