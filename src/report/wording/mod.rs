//! The words for the values that the layers below report. Nothing below reads them back.

mod build;
mod bundle;
mod crash;
mod defects;
mod export;
mod generation;
pub mod grading;
mod hints;
mod hunts;
mod inputs;
mod plan;
mod problem;
mod questions;
mod results;

pub use hints::file_and_line;
pub use hunts::{inputs_tried, size_named};
pub use plan::{error_lines, first_few, note_lines};
pub use problem::Detail;
pub use questions::{QUESTION, going_on, open_point, question_in_full, quotations};
pub use results::{difference_alone, hints_on, limits_alone, limits_and_origin};

pub trait Worded {
    fn words(&self) -> String;
}

pub fn all_words(values: &[impl Worded]) -> Vec<String> {
    values.iter().map(Worded::words).collect()
}
