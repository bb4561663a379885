//! Reporters: they read events, put values into words, and know nothing of processes.

mod attended;
mod card;
mod draw_excerpt;
mod format;
mod generation;
mod grid;
mod growth;
mod json;
mod junit;
mod plan_notes;
mod problem_work;
mod rerun;
mod scores;
pub mod screen;
mod summary;
mod table;
mod terminal;
mod verification;
mod view;
pub mod wording;

pub use attended::Attended;
pub use format::Format;
pub use generation::GenerationReport;
pub use table::columns;
pub use verification::VerificationReport;
pub use view::View;
