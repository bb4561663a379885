//! Making problems: from nothing, from other tools' files, and from the browser.
//!
//! Nothing here replaces a file. A new problem is made under a hidden name and renamed when whole.

mod archive;
mod cases;
mod companion;
mod destination;
mod folder;
mod imported;
pub mod listener;
mod names;
mod path;
mod problem_toml;
mod save_shape;
mod staging;
mod starter;

pub use cases::CaseWriter;
pub use destination::{ensure_no_contest, problem_dir};
pub use imported::{ImportNote, Imported};
pub use path::from_path;
pub use problem_toml::NewProblemToml;
pub use save_shape::save_shape;
pub use starter::Starter;
