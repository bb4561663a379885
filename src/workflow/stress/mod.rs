//! Hunts for an input on which a solution fails, shrinks it, and saves it as a case.

mod attempt;
mod hunt;
mod inputs;
mod request;
mod save;
mod session;
mod shrink;

pub use request::{Request, Subjects};
pub use session::run;
