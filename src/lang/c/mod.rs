//! C and C++.

mod bundle;
mod crash;
mod preamble;
mod precompiled;
mod rules;
mod warnings;

pub(super) use bundle::bundle;
pub use rules::{C, is_header};
