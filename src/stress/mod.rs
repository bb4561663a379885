//! Hunts for an input on which a solution fails, and shrinks it.

mod hunt;
mod inputs;
mod shrinking;

pub use hunt::{Finding, Hunt, HuntResult};
pub use inputs::Inputs;
