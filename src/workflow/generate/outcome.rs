//! What `gen` did to a problem's files, or would do.

use std::path::{Path, PathBuf};

use crate::inputs::{ReferenceFault, Violation};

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
    pub kind: ChangeKind,
}

#[derive(Debug)]
pub enum ChangeKind {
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
    Failed(CaseFault),
}

/// Why nothing of a case was written.
#[derive(Clone, Debug)]
pub enum CaseFault {
    Invalid {
        violation: Box<Violation>,
        /// The command that made the input, if one did.
        command: Option<String>,
    },
    Reference(ReferenceFault),
    /// The reference of this name printed nothing, and has not been seen to print anything.
    OnlyEmptyAnswers(String),
    NoPlaceForAnswer,
    /// A Polygon package takes this answer from a file that its interactor writes.
    AnswerFromInteractor,
    /// An error, which names its own file.
    Other(String),
}

impl ChangeKind {
    pub fn of(self, path: &Path) -> Change {
        Change { path: path.to_owned(), kind: self }
    }
}

impl Generation {
    pub fn has_failed(&self) -> bool {
        self.changes.iter().any(|change| matches!(change.kind, ChangeKind::Failed(_)))
    }
}

impl From<anyhow::Error> for CaseFault {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(format!("{error:#}"))
    }
}
