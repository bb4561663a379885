//! What the reports of `gen` and `verify` have in common.

use serde_json::{Value, json};

use super::plan_notes::print_notes_and_errors;
use super::screen::Console;
use super::wording::{Detail, Worded};
use crate::engine::{Plan, Status};

/// Of things that are alike, this many are shown unless all is asked for.
const MOST_ALIKE: usize = 5;

/// The lines of `alike`, or the first few and how many more there are.
pub fn first_few(mut alike: Vec<String>, detail: Detail) -> (Vec<String>, Option<String>) {
    if detail == Detail::All || alike.len() <= MOST_ALIKE + 1 {
        return (alike, None);
    }
    let more = alike.split_off(MOST_ALIKE).len();
    (alike, Some(format!("and {more} more like this; -v shows all")))
}

/// Prints `fields` with those that every document has. The plan holds the errors and notes of finding the problems.
pub fn print_document(console: &mut Console, mut fields: Value, plan: &Plan, status: Status, detail: Detail) {
    print_notes_and_errors(console, plan, detail);
    let errors = plan.errors.iter().map(|error| json!({"problem": error.problem, "message": error.message}));
    fields["version"] = 1.into();
    fields["ok"] = (status == Status::AsExpected).into();
    fields["errors"] = errors.collect();
    fields["notes"] = plan.notes.iter().map(Worded::words).collect();
    console.json(&fields);
}
