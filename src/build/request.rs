//! What is to be built, and how.

use crate::config::{Language, LanguageSettings};
use crate::source::{Source, SourceSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Solution,
    /// A solution with sanitizers and overflow checks.
    Debug,
    /// A checker, interactor or generator.
    Jury,
}

/// One attempt to build a source.
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub sources: &'a SourceSet,
    pub language: &'a Language,
    pub settings: &'a LanguageSettings,
    pub debug: bool,
    pub sanitize: bool,
}

impl BuildRequest<'_> {
    pub fn flags(&self) -> Vec<String> {
        [&self.settings.flags[..], &self.language.system_flags, &self.debug_flags()].concat()
    }

    pub fn debug_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.debug {
            flags.extend_from_slice(&self.language.debug_flags);
        }
        if self.sanitize {
            flags.extend_from_slice(&self.language.sanitizer_flags);
        }
        flags
    }
}
