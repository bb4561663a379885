//! C and C++.

mod bundle;
mod crash;
mod precompiled;
mod rules;

pub use rules::{C, is_header};
