//! C and C++.

mod bundle;
mod crash;
mod precompiled;
mod rules;

pub(super) use bundle::bundle;
pub use rules::{C, is_header};
