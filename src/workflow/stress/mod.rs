//! Hunts for an input on which a solution fails, shrinks it, and saves it as a case.

mod attempt;
mod conclude;
mod fit;
mod from_case;
mod growth;
mod hunt;
mod reference;
mod request;
mod save;
mod session;
mod shrink;
mod subjects;
mod unsaved;
mod wider;

pub(super) use attempt::Setup;
pub(super) use reference::Reference;
pub use request::{Goal, Request};
pub use session::run;
pub use subjects::Subjects;
