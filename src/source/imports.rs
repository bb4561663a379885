//! Tells programs from the helpers that they import, without gathering either.

use std::path::{Path, PathBuf};

use crate::files;
use crate::lang::{Family, ImportBase};
use crate::limits::MAX_SOURCE_BYTES;

/// The existing files that `path` itself refers to.
pub fn imported_files(family: Family, path: &Path) -> Vec<PathBuf> {
    let text = files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default();
    family
        .rules()
        .imports(path, &text)
        .into_iter()
        .filter(|import| import.base != ImportBase::AngledHeader)
        .map(|import| files::absolute(&files::parent(path).join(import.path)))
        .filter(|other| other != path && other.is_file())
        .collect()
}

/// Whether the text has an entry point of its own.
pub fn is_program(family: Family, text: &str) -> bool {
    family.rules().is_program(text)
}
