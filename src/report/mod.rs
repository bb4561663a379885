//! Reporters: they read events, put values into words, and know nothing of processes.

mod card;
mod command_lines;
mod draw_excerpt;
mod generation;
pub mod grading;
mod grid;
mod growth;
pub mod json;
mod junit;
mod scores;
pub mod screen;
mod summary;
mod table;
mod terminal;
mod try_once;
mod verification;
pub mod wording;

use std::path::PathBuf;

use clap::ValueEnum;

pub use card::Card;
pub use generation::GenerationReport;
use json::Json;
use junit::Junit;
use screen::Console;
pub use table::columns;
use terminal::Terminal;
pub use try_once::TryReporter;
pub use verification::VerificationReport;

use crate::engine::{Plan, Reporter};
use crate::workflow::stress::{HuntListener, HuntResult};

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

/// What the command line says about how results are shown.
#[derive(Clone, Default)]
pub struct View {
    pub verbose: bool,
    /// Flags that a command must repeat to give the same result.
    pub rerun_flags: Vec<String>,
    /// Flags that it must start with to be run in the same place.
    pub rerun_prefix: Vec<String>,
    /// Where ids are looked up.
    pub problems: PathBuf,
}

/// A reporter that also takes the results of `judge stress`, which follow the event of its plan.
pub trait HuntReporter: Reporter + HuntListener {
    fn all_hunts_ended(&mut self, plan: &Plan, results: &[HuntResult]);
}

impl Format {
    pub fn reporter(self, view: View, console: Console) -> Box<dyn HuntReporter> {
        match self {
            Self::Text => Box::new(Terminal::new(view, console)),
            Self::Json => Box::new(Json(console)),
            Self::Junit => Box::new(Junit(console)),
        }
    }
}
