//! Says why a case failed, from evidence only: no hint is better than a wrong one.
//!
//! Nothing here runs a program.

mod copied;
pub mod crash;
mod excerpt;
mod hint;
mod mismatch;
pub mod named_files;
mod resources;
mod words;
pub mod wrong_answer;

pub use copied::copied_from_page;
pub use excerpt::{Excerpt, Line, visible};
pub use hint::{
    CaseFile, FileName, FloatMistake, Hint, LineRun, Residue, Resource, Slowness, Spacing, WordMistake,
    WordPair,
};
pub use mismatch::{FirstDifference, Mismatch, Piece};
pub use resources::{near_limit, too_slow};
