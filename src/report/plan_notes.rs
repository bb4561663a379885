//! The notes and errors of a plan.

use super::screen::Console;
use super::wording::Worded;
use crate::engine::Plan;

/// These go to stderr in every format.
pub fn print_notes_and_errors(console: &mut Console, plan: &Plan) {
    plan.notes.iter().for_each(|note| console.note(&note.words()));
    plan.errors.iter().for_each(|error| console.error(&error.message));
}
