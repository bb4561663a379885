//! Reads a problem's statement (see docs/shapes.md).
//!
//! `page` turns markup into plain text in sections. `tokens` splits that into words, formulas and the phrases
//! that the tables in `phrases` list. `reading` goes through each sentence: `claims` says what a phrase or a
//! formula claims, `subject` what it is said of, and `cues` which line the text has reached. The result is a
//! `Description` in the statement's own names. It knows nothing of the cases; `draft` holds it against them.

mod claims;
mod cues;
mod description;
mod formula;
mod leeway;
mod page;
mod phrases;
mod reading;
mod subject;
#[cfg(test)]
mod tests;
mod tokens;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use description::{
    Claim, Constraint, Cue, Description, LineCue, Measure, Mention, Subject, ValueKind, Weight,
};
pub use formula::{is_running, lone_name, split_name};
pub use leeway::{Leeway, LeewayKind};
pub use page::{LatexStatement, Markup, NamedByStatement, Page, PageSample};
pub use phrases::Meaning;

pub struct Statement {
    pub path: PathBuf,
    pub description: Description,
    /// What it says of answers that differ from the jury's.
    pub leeways: Vec<Leeway>,
}

/// What a draft made of a statement's sentences, as quotations.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub path: PathBuf,
    /// Those that gave a rule.
    pub used: Vec<String>,
    /// Those that look like a promise and gave no rule. The contradicted ones are among them.
    pub unchecked: Vec<String>,
    /// Those whose rule a case breaks.
    pub contradicted: Vec<String>,
    /// Those in which a number such as 109 was read as a power that lost its height in copying.
    pub doubtful: Vec<String>,
}

impl Statement {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of(path, &Page::read(path)?))
    }

    pub fn of(path: &Path, page: &Page) -> Self {
        Self { path: path.to_owned(), description: reading::describe(page), leeways: leeway::leeways(page) }
    }
}
