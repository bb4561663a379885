//! Decides whether an output is right: by comparison, by a checker, or in dialogue with an interactor.

pub mod checker;
mod compare;
mod dialogue;
pub mod interact;
mod marks;
pub mod number;
mod stream;

pub use compare::{Difference, compare, is_space};
pub use dialogue::{Dialogue, Speaker};
pub use marks::{Award, Mark};
