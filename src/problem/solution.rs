//! A solution, and what it is expected to get.

use std::path::Path;

use crate::config::Language;
use crate::files;
use crate::pattern::Pattern;
use crate::source::Source;
use crate::verdict::{Expectation, Rule};

#[derive(Clone, Debug)]
pub enum SolutionKind {
    Source(Source),
    /// A command line that needs no build.
    Command(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// A short name for the table.
    pub name: String,
    pub program: SolutionKind,
    pub expectation: Expectation,
    pub rules: Vec<ScopedRule>,
    /// Indices of its cases, if it does not have all.
    pub own_cases: Option<Vec<usize>>,
    /// Whether a derived time limit must leave room for it.
    pub sets_time_limit: bool,
}

/// A further rule that a package states, perhaps for some cases only.
#[derive(Clone, Debug)]
pub struct ScopedRule {
    pub cases: Option<Pattern>,
    pub rule: Rule,
    /// The checker must say this on some case.
    pub message: Option<String>,
}

impl Solution {
    pub fn new(name: String, program: SolutionKind, expectation: Expectation) -> Self {
        let sets_time_limit = expectation == Expectation::Accepted;
        Self { name, program, expectation, rules: Vec::new(), own_cases: None, sets_time_limit }
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.program {
            SolutionKind::Source(source) => Some(source),
            SolutionKind::Command(_) => None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.source().map(|source| &*source.path)
    }

    pub fn language(&self) -> Option<&Language> {
        self.source()?.language.as_deref()
    }

    /// Its path or command, as the user would type it.
    pub fn shown(&self) -> String {
        self.path().map_or_else(|| self.name.clone(), files::shown)
    }
}
