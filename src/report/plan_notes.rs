//! The notes and errors of a plan.

use super::screen::Console;
use super::wording::{Detail, note_lines};
use crate::engine::Plan;

/// These go to stderr in every format.
pub fn print_notes_and_errors(console: &mut Console, plan: &Plan, detail: Detail) {
    note_lines(&plan.notes, detail).iter().for_each(|line| console.note(line));
    plan.errors.iter().for_each(|error| console.error(&error.message));
}
