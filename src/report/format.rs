//! The choice of a reporter.

use clap::ValueEnum;

use super::json::Json;
use super::junit::Junit;
use super::screen::Console;
use super::terminal::Terminal;
use super::view::View;
use crate::engine::Reporter;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

impl Format {
    pub fn reporter(self, view: View, console: Console) -> Box<dyn Reporter> {
        match self {
            Self::Text => Box::new(Terminal::new(view, console)),
            Self::Json => Box::new(Json(console)),
            Self::Junit => Box::new(Junit(console)),
        }
    }
}
