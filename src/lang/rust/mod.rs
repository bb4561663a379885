//! Rust, as single files and as Cargo packages.

mod bundle;
mod package;
mod rules;

pub(super) use bundle::bundle;
pub use package::{LANGUAGE, MANIFEST, Package, is_package, programs_at};
pub(super) use rules::Rust;
