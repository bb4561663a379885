//! Java.

mod bundle;
mod crash;
mod outline;
mod rules;

pub(super) use bundle::bundle;
pub use rules::Java;
