//! Decides whether an output is right: by comparison, by a checker, or in dialogue with an interactor.

pub mod checker;
mod compare;
pub mod interact;
mod marks;
pub mod number;

pub use checker::{ICPC_ACCEPTED, NextPass};
pub use compare::{Difference, compare, is_space};
pub use interact::{Dialogue, Speaker};
pub use marks::{Award, Mark};
