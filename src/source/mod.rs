//! Source code: which language it is in, and which local files belong to it.
//!
//! A program is compiled from a [`SourceSet`], a cleaned copy of exactly those files. What is hashed
//! for the cache is then all that the compiler can see, and the answers are never among it.

mod arrange;
mod gather;
mod grader;
mod imports;
mod program;
mod set;

pub use gather::GatherOptions;
pub use grader::Grader;
pub use imports::{imported_files, is_program};
pub use program::{Extras, Source};
pub use set::{BuildMethod, SourceSet};

pub use crate::lang::rust::programs_at;
