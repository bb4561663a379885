//! One test: an input and, usually, its answer.

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Comparison;
use crate::data::Data;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    pub group: Option<String>,
    pub options: Option<Arc<CaseOptions>>,
    /// Its answer may really lie outside the problem's folder.
    pub is_linked: bool,
}

/// What a package may set for a group or a single case.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub comparison: Comparison,
    pub checker_arguments: Vec<String>,
    pub solution_arguments: Vec<String>,
    /// Its content is copied to the solution's working folder.
    pub files: Option<PathBuf>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, group: None, options: None, is_linked: false }
    }
}
