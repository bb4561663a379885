//! Puts the user's paths back into messages about the copies that were compiled.

use std::path::{Path, PathBuf};

use crate::source::SourceSet;
use crate::{files, lang};

/// `message` with the paths inside `dir` made relative to it.
pub(super) fn without_folder(message: &str, dir: &str) -> String {
    let forms = ["file://{}/", "{}/./", "{}//", "{}/", "{}\\"].into_iter().filter(|_| !dir.is_empty());
    forms.fold(message.to_owned(), |message, form| message.replace(&form.replace("{}", dir), ""))
}

/// The copies that were compiled, and the user's files that they stand for.
#[derive(Default)]
pub struct OriginalPaths {
    dir: String,
    /// Longest name first.
    copies: Vec<(String, PathBuf)>,
}

impl OriginalPaths {
    pub(super) fn new(sources: &SourceSet, dir: &Path) -> Self {
        let package_folders = package_folders(sources);
        let mut copies = Vec::new();
        for (name, file) in &sources.files {
            if name.contains('.') && !file.is_generated {
                copies.extend(
                    spellings(name, &package_folders).into_iter().map(|name| (name, file.origin.clone())),
                );
            }
        }
        copies.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
        copies.dedup();
        Self { dir: dir.to_string_lossy().into_owned(), copies }
    }

    pub fn originals(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().map(|(_, original)| &**original)
    }

    /// A compiler's or runtime's message, with the user's paths in it.
    pub fn restore(&self, message: &str) -> String {
        if self.copies.is_empty() || message.is_empty() {
            return message.to_owned();
        }
        let message = without_folder(message, &self.dir);
        let is_path_part = |c: char| c.is_alphanumeric() || "_-./\\$".contains(c);
        let mut restored = String::new();
        let mut rest = message.as_str();
        while let Some(first) = rest.chars().next() {
            if !restored.ends_with(is_path_part)
                && let Some((original, after)) = self.strip_copy_name(rest)
            {
                restored += &files::shown(original);
                rest = after;
            } else {
                restored.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        restored
    }

    /// If `text` starts with the name of a copy, its original and the text after the name.
    fn strip_copy_name<'a>(&self, text: &'a str) -> Option<(&Path, &'a str)> {
        let text = text.strip_prefix("./").unwrap_or(text);
        self.copies.iter().find_map(|(name, original)| {
            let after = text.strip_prefix(name.as_str())?;
            (!after.starts_with(char::is_alphanumeric)).then_some((original.as_path(), after))
        })
    }
}

/// The folders above the main file that hold a manifest. Cargo gives paths from one of them.
fn package_folders(sources: &SourceSet) -> Vec<&str> {
    let folders = sources.files.keys().filter_map(|name| name.strip_suffix(lang::rust::MANIFEST));
    folders.filter(|folder| sources.main.starts_with(folder)).collect()
}

/// The ways in which a compiler or runtime may write the name of a copy.
fn spellings(name: &str, package_folders: &[&str]) -> Vec<String> {
    let paths = package_folders.iter().filter_map(|folder| name.strip_prefix(folder)).chain([name]);
    let mut spellings: Vec<_> = paths.flat_map(|path| [path.to_owned(), path.replace('/', "\\")]).collect();
    if lang::is_traced_by_name(Path::new(name)) {
        spellings.push(files::name(Path::new(name)));
    }
    spellings
}
