//! Reporters: they read events and know nothing of processes.

mod card;
mod excerpt;
mod grid;
mod json;
mod junit;
mod rerun;
pub mod screen;
mod table;
mod terminal;
pub mod wording;

use clap::ValueEnum;

pub use table::columns;

use crate::engine::{Plan, Reporter};
use crate::exec::Cancel;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

#[derive(Clone, Default)]
pub struct View {
    pub verbose: bool,
    /// Each report is of a stress hunt, and has one case: the finding, or the worst of all inputs.
    pub is_hunt: bool,
    /// Flags that a command must repeat to give the same result.
    pub rerun_flags: Vec<String>,
    /// Flags that it must start with to be run in the same place.
    pub rerun_prefix: Vec<String>,
    /// Where ids are looked up.
    pub problems: std::path::PathBuf,
}

impl Format {
    pub fn reporter(self, view: View, cancel: &Cancel) -> Box<dyn Reporter> {
        match self {
            Self::Text => Box::new(terminal::Terminal::new(view, cancel.clone())),
            Self::Json => Box::new(json::Json),
            Self::Junit => Box::new(junit::Junit),
        }
    }
}

/// These go to stderr in every format.
fn print_notes_and_errors(plan: &Plan) {
    plan.notes.iter().for_each(|note| screen::note(note));
    plan.errors.iter().for_each(|(_, error)| screen::error(error));
}
