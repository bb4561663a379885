//! The words for the values that the layers below report. Nothing below reads them back.

mod build;
mod bundle;
mod crash;
mod findings;
mod generation;
mod hints;
mod hunts;
mod plan;
mod problem;
mod results;
mod shape;

pub use hints::file_and_line;
pub use plan::note_lines;
pub use problem::Detail;
pub use results::{difference_alone, limits_alone, limits_and_origin};

pub trait Worded {
    fn words(&self) -> String;
}
