//! Settings: `judge.toml`, `problem.toml`, and the built-in languages and sites.

mod comparison;
mod fill;
mod keys;
mod language_settings;
mod languages;
mod shape_text;
mod sites;
mod toml_file;
pub mod units;
mod workspace;

pub use crate::lang::Family;
pub use comparison::{Comparison, Layout};
pub use keys::{ProblemKeys, Protocol, ScratchName};
pub use language_settings::LanguageSettings;
pub use languages::{Language, Languages, Tool};
pub use shape_text::ShapeText;
pub use workspace::{SETTINGS_FILE, Workspace};

pub const PROBLEM_FILE: &str = "problem.toml";
