//! Reporters: they read events, put values into words, and know nothing of processes.

mod attended;
mod card;
mod draw_excerpt;
mod format;
mod grid;
mod growth;
mod json;
mod junit;
mod plan_notes;
mod rerun;
mod scores;
pub mod screen;
mod summary;
mod table;
mod terminal;
mod view;
pub mod wording;

pub use attended::Attended;
pub use format::Format;
pub use table::columns;
pub use view::View;
