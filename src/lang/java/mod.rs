//! Java.

mod bundle;
mod crash;
mod outline;
mod rules;

pub use rules::Java;
