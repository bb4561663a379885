//! Source code: which language it is in, and which local files belong to it.
//!
//! A program is compiled from a [`SourceSet`], a cleaned copy of exactly those files. What is hashed
//! for the cache is then all that the compiler can see, and the answers are never among it.

mod clean;
mod constants;
mod gather;
mod grader;
mod program;
mod set;

pub use clean::SourceDoubt;
pub use constants::{Constants, ProvidedFiles, with_constants};
pub use gather::{GatherOptions, gather, imported_files};
pub use grader::Grader;
pub use program::{AllowedFiles, Extras, Source, is_scripted};
pub use set::{BuildMethod, SourceSet};
