//! `judge bundle`: the solution as the one file that its site accepts.

mod check;
mod header_flags;
mod make;
mod note;
mod output;

pub use make::{Bundled, make};
pub use note::Note;
pub use output::{pass_over_bundles, write};
