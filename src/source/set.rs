//! The cleaned copy of one program's files.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::config::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildMethod {
    /// Built by its language's `compile` command.
    Plain,
    Cargo,
    /// Built by its own `build` script and started by its `run` script.
    Scripted,
}

pub struct SourceSet {
    pub method: BuildMethod,
    /// By their paths in the build folder.
    pub files: BTreeMap<String, SourceFile>,
    /// Reached by an absolute path, so read where they are.
    pub outside: Vec<SourceFile>,
    /// The main file, or the manifest or script.
    pub main: String,
    /// The files that the compiler is given.
    pub units: Vec<String>,
    /// The class to start, in a language that needs one.
    pub class: String,
}

#[derive(Clone)]
pub struct SourceFile {
    /// The user's file that this is a copy of.
    pub origin: PathBuf,
    pub bytes: Vec<u8>,
    /// The judge made it, so nothing is at `origin`.
    pub is_generated: bool,
}

impl SourceSet {
    /// The texts of its files that are in `language`.
    pub fn texts(&self, language: &Language) -> impl Iterator<Item = Cow<'_, str>> {
        let own =
            self.files.iter().filter(|(name, file)| **name == self.main || language.reads(&file.origin));
        own.map(|(_, file)| file.text())
    }

    /// The names of all that it imports.
    pub fn modules(&self, language: &Language) -> BTreeSet<String> {
        self.texts(language).flat_map(|text| language.family.rules().modules(&text)).collect()
    }

    pub fn main_text(&self) -> Cow<'_, str> {
        self.files.get(&self.main).map(SourceFile::text).unwrap_or_default()
    }
}

impl SourceFile {
    pub(super) fn new(origin: PathBuf, bytes: Vec<u8>) -> Self {
        Self { origin, bytes, is_generated: false }
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}
