//! `judge try`: one run of one solution, for a person to watch.

mod debugger;
mod run;

pub use run::{Request, debug, run};
