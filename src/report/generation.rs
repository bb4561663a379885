//! Reports what `gen` did.

use std::mem::discriminant;

use serde_json::json;

use super::format::Format;
use super::plan_notes::print_notes_and_errors;
use super::problem_work::{first_few, print_document};
use super::screen::Console;
use super::wording::{Detail, Worded};
use crate::engine::{Plan, Status};
use crate::workflow::generate::{Change, Fate, Generation};
use crate::{files, text};

pub struct GenerationReport {
    console: Console,
    format: Format,
    detail: Detail,
    changes: Vec<Change>,
    has_had_work: bool,
}

fn with_fate<'a>(changes: &'a [Change], fate: &'a Fate) -> impl Iterator<Item = &'a Change> {
    changes.iter().filter(move |change| discriminant(&change.fate) == discriminant(fate))
}

impl GenerationReport {
    pub fn new(console: Console, format: Format, detail: Detail) -> Self {
        Self { console, format, detail, changes: Vec::new(), has_had_work: false }
    }

    /// The failures go to `plan`, each once.
    pub fn add(&mut self, id: &str, generation: Generation, plan: &mut Plan) {
        for change in generation.changes.iter().filter(|change| matches!(change.fate, Fate::Failed(_))) {
            let message = change.words();
            if !plan.errors.iter().any(|error| error.message == message) {
                plan.add_error(Some(id), message);
            }
        }
        let has_work = generation.cases > 0 || !generation.changes.is_empty();
        if self.format == Format::Text && has_work {
            self.print_written(id, &generation);
        }
        for fate in [Fate::KeptAsEdited, Fate::KeptAsUsers, Fate::NoInputLeft] {
            let lines = with_fate(&generation.changes, &fate).map(Worded::words).collect();
            let (lines, more) = first_few(lines, self.detail);
            lines.iter().chain(&more).for_each(|line| self.console.warning(line));
        }
        self.has_had_work |= has_work;
        self.changes.extend(generation.changes);
    }

    fn print_written(&mut self, id: &str, generation: &Generation) {
        let mut counts = Vec::new();
        for (fate, verb) in
            [(Fate::Created, "created"), (Fate::Replaced, "replaced"), (Fate::Removed, "removed")]
        {
            let lines: Vec<String> = with_fate(&generation.changes, &fate).map(Worded::words).collect();
            if !lines.is_empty() {
                counts.push(format!("{} {verb}", text::count(lines.len(), "file")));
            }
            let (lines, more) = first_few(lines, self.detail);
            lines.iter().chain(&more).for_each(|line| self.console.line(&text::escape(line)));
        }
        let summary = match (counts.join(", "), &generation.reference) {
            (counts, _) if counts.is_empty() && generation.has_failed() => "nothing was written".into(),
            (counts, _) if counts.is_empty() => {
                format!("nothing to write for its {}", text::count(generation.cases, "case"))
            }
            (counts, Some(reference)) => format!("{counts}, with the answers of {reference}"),
            (counts, None) => counts,
        };
        self.console.line(&text::escape(format!("{id}: {summary}")));
    }

    pub fn finish(mut self, plan: &Plan, status: Status) {
        if self.format == Format::Json {
            let paths = |fate| -> Vec<String> {
                with_fate(&self.changes, &fate).map(|change| files::shown(&change.path)).collect()
            };
            let fields = json!({
                "created": paths(Fate::Created),
                "replaced": paths(Fate::Replaced),
                "removed": paths(Fate::Removed),
                "kept": ([paths(Fate::KeptAsEdited), paths(Fate::KeptAsUsers)].concat()),
            });
            return print_document(&mut self.console, fields, plan, status, self.detail);
        }
        if !self.has_had_work && plan.errors.is_empty() {
            self.console
                .line("nothing to generate: no `generate` key asks for cases, and no answer is missing");
        }
        print_notes_and_errors(&mut self.console, plan, self.detail);
    }
}
