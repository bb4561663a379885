//! Source code: which language it is in, and which local files belong to it.
//!
//! A program is compiled from a [`SourceSet`], a cleaned copy of exactly those files. What is hashed
//! for the cache is then all that the compiler can see, and the answers are never among it.

mod cargo;
mod imports;
mod java;
mod set;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cargo::programs_at;
pub use imports::{imported_files, is_program};
pub use set::{Kind, SourceSet, Surroundings};

use crate::config::{Language, Languages};
use crate::files;

/// A file, or a folder that holds one program.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// `None` if no language that is set up reads it.
    pub language: Option<Arc<Language>>,
    pub entry_point: Option<String>,
    pub extras: Arc<Extras>,
}

/// What a problem adds to each of its programs.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Searched for headers that are not beside the source.
    pub header_dirs: Vec<PathBuf>,
    /// Holds a folder per language, to be copied over the program.
    pub overlays: Option<PathBuf>,
    /// Replace `{{name}}`.
    pub constants: BTreeMap<String, String>,
}

impl Source {
    pub fn new(path: PathBuf, languages: &Languages, extras: &Arc<Extras>) -> Self {
        let language = if path.is_dir() {
            language_of_folder(&path, languages)
        } else {
            language_of_file(&path, languages)
        };
        Self { path, language, entry_point: None, extras: extras.clone() }
    }

    /// A folder with its own `build` or `run` script, as ICPC validators may be.
    pub fn is_scripted(&self) -> bool {
        ["build", "run"]
            .iter()
            .map(|script| self.path.join(script))
            .any(|script| script.is_file() && !files::is_binary(&script))
    }
}

/// By extension; among languages that share one, a `#!` line may name which.
fn language_of_file(path: &Path, languages: &Languages) -> Option<Arc<Language>> {
    let usual = languages.for_extension(files::extension(path))?;
    let others: Vec<_> = languages
        .all()
        .iter()
        .filter(|other| {
            other.family == crate::config::Family::Python && other.name != usual.name && other.reads(path)
        })
        .collect();
    let mut head = Vec::new();
    if !others.is_empty() && usual.overridden.is_empty() {
        let _ = files::open(path).map(|file| file.take(128).read_to_end(&mut head));
    }
    let head = String::from_utf8_lossy(&head);
    let shebang = head.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    let names =
        |language: &&Arc<Language>| shebang.split(['/', ' ']).any(|word| word.starts_with(&language.name));
    Some(others.into_iter().filter(|other| other.name != "python").find(names).unwrap_or(usual).clone())
}

/// The language of most of its files.
fn language_of_folder(dir: &Path, languages: &Languages) -> Option<Arc<Language>> {
    if dir.join(cargo::MANIFEST).is_file() {
        return languages.named("rust").ok().cloned();
    }
    let found: Vec<_> =
        files::all_below(dir).ok()?.iter().filter_map(|path| language_of_file(path, languages)).collect();
    let share = |language: &&Arc<Language>| found.iter().filter(|other| other.name == language.name).count();
    found.iter().max_by_key(share).cloned()
}
