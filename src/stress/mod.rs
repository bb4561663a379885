//! Hunts for an input on which a solution fails, and shrinks it.

mod hunt;
mod inputs;
mod shape;

pub use hunt::{Finding, Hunt};
pub use inputs::Inputs;
