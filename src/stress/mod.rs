//! Hunts for an input on which a solution fails, and shrinks it.

mod hunt;
mod inputs;
mod shape;
mod shrinking;

pub use hunt::{Finding, Hunt, Quarry};
pub use inputs::Inputs;
