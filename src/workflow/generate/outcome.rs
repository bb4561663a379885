//! What `gen` did to a problem's files, or would do.

use std::path::{Path, PathBuf};

use crate::engine::HuntFault;
use crate::workflow::validation::Invalid;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Write,
    /// Only finds out which files are not what the settings make. Missing answers are passed over.
    Compare,
}

#[derive(Default)]
pub struct Generation {
    /// In the order of the cases.
    pub changes: Vec<Change>,
    /// The cases that are generated or answered, whether now or before.
    pub cases: usize,
    /// The name of the solution that gave answers in this run.
    pub reference: Option<String>,
}

#[derive(Debug)]
pub struct Change {
    pub path: PathBuf,
    pub fate: Fate,
}

#[derive(Debug)]
pub enum Fate {
    Created,
    Replaced,
    /// It is no longer asked for.
    Removed,
    /// It was generated and then edited, so its case is left as it is.
    KeptAsEdited,
    /// It has the name of a generated file but was not generated, so its case is left as it is.
    KeptAsUsers,
    /// The shape has no input left that differs from the earlier ones.
    NoInputLeft,
    Failed(Failure),
}

/// Why nothing of a case was written.
#[derive(Debug)]
pub enum Failure {
    Invalid {
        why: Box<Invalid>,
        /// The command that made the input, if one did.
        command: Option<String>,
    },
    /// The reference failed on this case.
    NoAnswer(HuntFault),
    /// The reference failed on one of the user's own cases, so none of its answers are taken.
    Distrusted(HuntFault),
    NoPlaceForAnswer,
    /// A Polygon package takes this answer from a file that its interactor writes.
    AnswerFromInteractor,
    /// An error, which names its own file.
    Other(String),
}

impl Fate {
    pub fn of(self, path: &Path) -> Change {
        Change { path: path.to_owned(), fate: self }
    }
}

impl Generation {
    pub fn has_failed(&self) -> bool {
        self.changes.iter().any(|change| matches!(change.fate, Fate::Failed(_)))
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(format!("{error:#}"))
    }
}
