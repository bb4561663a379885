//! Finds the problems that the user's targets stand for.

mod finder;
mod named;
mod recognise;
mod walk;

pub use finder::ProblemFinder;
pub use named::UnknownName;
pub use walk::Target;
