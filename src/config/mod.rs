//! Settings: `judge.toml`, `problem.toml`, and the built-in languages and sites.

mod comparison;
mod compiler_flags;
mod fill;
mod keys;
mod language_settings;
mod languages;
mod making;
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
pub use making::{
    ExpectedScore, Generate, GenerateCommand, Generated, GroupKeys, GroupScoring, MAX_GROUPS, circle_in,
};
pub use shape_text::ShapeText;
pub use workspace::{SETTINGS_FILE, Workspace};

pub const PROBLEM_FILE: &str = "problem.toml";
/// The site whose choice of languages holds in a package that names none.
pub const PACKAGE_SITE: &str = "kattis";
