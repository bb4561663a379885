//! Settings: `judge.toml`, `problem.toml`, and the built-in languages and sites.

mod keys;
mod languages;
mod sites;
mod toml_file;
pub mod units;
mod workspace;

pub use crate::lang::Family;
pub use keys::{Comparison, Layout, ProblemKeys, Protocol, ScratchName, ShapeText};
pub use languages::{Language, Languages, Tool};
pub use sites::LanguageSettings;
pub use workspace::{SETTINGS_FILE, Workspace};

pub const PROBLEM_FILE: &str = "problem.toml";

/// Fills each named field of `$upper` that is `None` from `$lower`.
macro_rules! fill_from {
    ($upper:ident, $lower:expr, $($field:ident),+) => {
        $(if $upper.$field.is_none() {
            $upper.$field.clone_from(&$lower.$field);
        })+
    };
}
use fill_from;
