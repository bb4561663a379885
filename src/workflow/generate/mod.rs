//! Writes the cases that a problem asks for, and its missing answers.

mod answer_path;
mod from_shape;
mod maker;
mod obsolete;
mod orders;
mod outcome;
mod pending;
mod programs;
mod record;
mod session;

pub use outcome::{Change, Failure, Fate, Generation, Mode};
pub use session::run;
