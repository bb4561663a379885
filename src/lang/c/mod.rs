//! C and C++.

mod crash;
mod precompiled;
mod rules;

pub use rules::{C, is_header};
