//! Where a program's source is, and which language it is in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::constants::{Constants, ProvidedFiles};
use super::grader::Grader;
use crate::config::{Language, Languages};
use crate::encoding::ProblemEncoding;
use crate::files;
use crate::lang::{Family, rust};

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
    pub overlays: Option<ProvidedFiles>,
    /// Only a solution has one.
    pub grader: Option<Grader>,
    /// The values that replace each `{{name}}` in the program's own files.
    pub constants: Constants,
    /// Helps to tell what a source is in, if that is not UTF-8.
    pub encoding: Arc<ProblemEncoding>,
    /// Set for a program that is not the user's.
    pub allowed_files: Option<AllowedFiles>,
}

/// All that somebody else's program is built of, beside a grader and the libraries of its language.
#[derive(Clone, Debug)]
pub struct AllowedFiles {
    /// Holds them, and may hold other files of the same author.
    pub dir: PathBuf,
    pub files: BTreeSet<PathBuf>,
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

    pub fn family(&self) -> Family {
        self.language.as_ref().map(|language| language.family).unwrap_or_default()
    }

    /// Its files, if it is a folder.
    pub fn own_files(&self) -> Option<ProvidedFiles> {
        self.path
            .is_dir()
            .then(|| ProvidedFiles { dir: self.path.clone(), constants: self.extras.constants.clone() })
    }
}

impl Extras {
    /// The folder of files that the problem adds to programs in `language`.
    pub fn overlay_for(&self, language: Option<&Language>) -> Option<ProvidedFiles> {
        let overlays = self.overlays.as_ref()?;
        let variant = language.and_then(|language| Some(language.variant?.code));
        let own = language.map(|language| language.family.rules().icpc_name(&language.name));
        let names = variant.into_iter().chain(own).chain(["default"]);
        let dir = names.map(|name| overlays.dir.join(name)).find(|folder| folder.is_dir())?;
        Some(ProvidedFiles { dir, ..overlays.clone() })
    }

    /// Those of the program's file that was read from `origin`.
    pub(super) fn constants_for(&self, origin: &Path) -> &Constants {
        let overlays = self.overlays.as_ref().filter(|overlays| origin.starts_with(&overlays.dir));
        overlays.map_or(&self.constants, |overlays| &overlays.constants)
    }
}

/// Whether it is a folder with its own `build` or `run` script, as ICPC validators may be.
pub fn is_scripted(path: &Path) -> bool {
    let scripts = ["build", "run"].map(|name| path.join(name));
    scripts.iter().any(|script| script.is_file() && !files::is_binary(script))
}

/// By extension; among languages that share one, a `#!` line may name which.
fn language_of_file(path: &Path, languages: &Languages) -> Option<Arc<Language>> {
    let usual = languages.for_file(path)?;
    if usual.overridden.extensions || usual.overridden.changes_commands() {
        return Some(usual.clone());
    }
    let mut others = languages.all().iter().filter(|other| other.name != usual.name && other.reads(path));
    let named = others.find(|other| is_named_by_shebang(other, path));
    Some(named.unwrap_or(usual).clone())
}

fn is_named_by_shebang(language: &Language, path: &Path) -> bool {
    let Some(name) = language.family.rules().shebang_name(&language.name) else { return false };
    let head = files::head(path, 128);
    let head = String::from_utf8_lossy(&head);
    let shebang = head.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    shebang.split(['/', ' ']).any(|word| word.starts_with(name))
}

/// The language of most of its files.
fn language_of_folder(dir: &Path, languages: &Languages) -> Option<Arc<Language>> {
    if rust::is_package(dir) {
        return languages.named(rust::LANGUAGE).ok().cloned();
    }
    let found: Vec<_> =
        files::all_below(dir).ok()?.iter().filter_map(|path| language_of_file(path, languages)).collect();
    let file_count =
        |language: &&Arc<Language>| found.iter().filter(|other| other.name == language.name).count();
    found.iter().max_by_key(file_count).cloned()
}
