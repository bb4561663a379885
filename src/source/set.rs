//! The cleaned copy of one program's files, named as their compiler wants them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::clean::SourceDoubt;
use crate::config::Language;
use crate::files;
use crate::lang::{DEFAULT_MAIN, Family, MainFile, OtherFile, is_header};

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
    pub doubt: Option<SourceDoubt>,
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

    /// That of a converted file comes first, as it weighs more.
    pub fn doubt(&self) -> Option<&SourceDoubt> {
        self.files.values().filter_map(|file| file.doubt.as_ref()).min_by_key(|doubt| !doubt.is_converted)
    }

    /// Fails unless its code can be given out as UTF-8 and surely stay the same program.
    pub fn require_text(&self, language: Option<&Language>) -> Result<()> {
        let main = self.files.get(&self.main).map(|file| &file.origin);
        for file in self.files.values().chain(&self.outside) {
            let path = &file.origin;
            let is_code = Some(path) == main || is_header(path) || language.is_some_and(|it| it.reads(path));
            if let Some(source) = &file.doubt {
                return Err(source.doubt.clone().into());
            } else if is_code && str::from_utf8(&file.bytes).is_err() {
                bail!(
                    "{} is not UTF-8, and converting it would change its strings; save it as UTF-8, or name \
                     its `encoding` in problem.toml",
                    files::shown(path)
                );
            }
        }
        Ok(())
    }

    pub fn main_text(&self) -> Cow<'_, str> {
        self.files.get(&self.main).map(SourceFile::text).unwrap_or_default()
    }
}

impl SourceFile {
    pub(super) fn new(origin: PathBuf, bytes: Vec<u8>) -> Self {
        Self { origin, bytes, is_generated: false, doubt: None }
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// A program's files before they have names in the build folder. Each is keyed by its place: the path
/// that it would have if every file lay in or near the source's own folder.
#[derive(Default)]
pub struct GatheredFiles<'a> {
    pub language: Option<&'a Language>,
    /// The source is one file, not a folder, and its problem adds no files to it.
    pub is_single_file: bool,
    pub copied: BTreeMap<PathBuf, SourceFile>,
    pub outside: BTreeMap<PathBuf, SourceFile>,
    /// The places of the files that another one refers to.
    pub imported: Vec<PathBuf>,
}

impl GatheredFiles<'_> {
    pub fn family(&self) -> Family {
        self.language.map(|language| language.family).unwrap_or_default()
    }

    pub fn is_in_language(&self, path: &Path) -> bool {
        self.language.is_some_and(|language| language.reads(path))
    }

    pub fn arrange(mut self, method: BuildMethod, main_place: &Path) -> SourceSet {
        let text = self.copied.get(main_place).map(|file| file.text().into_owned()).unwrap_or_default();
        let main = MainFile {
            path: main_place,
            text: &text,
            is_whole_source: self.is_single_file,
            is_imported: self.is_imported(main_place),
        };
        let mut class = None;
        let mut main_place = main_place.to_owned();
        if method == BuildMethod::Plain {
            class = self.family().rules().main_class(&main);
            main_place = self.rename_main(&main).unwrap_or(main_place);
        }
        let root = self.common_folder(&main_place);
        self.add_generated_file(&main, root);
        let name = |place: &Path| files::slashed(place.strip_prefix(root).unwrap_or(place));
        let mut units = vec![name(&main_place)];
        for (place, file) in &self.copied {
            if *place != main_place && self.is_compiled_with(&main, place, file) {
                units.push(name(place));
            }
        }
        SourceSet {
            method,
            units,
            main: name(&main_place),
            class: class.unwrap_or_else(|| DEFAULT_MAIN.to_owned()),
            files: self.copied.into_iter().map(|(place, file)| (name(&place), file)).collect(),
            outside: self.outside.into_values().collect(),
        }
    }

    fn is_imported(&self, place: &Path) -> bool {
        self.imported.iter().any(|imported| imported == place)
    }

    /// Returns the main file's new place, unless it keeps its name.
    fn rename_main(&mut self, main: &MainFile) -> Option<PathBuf> {
        let rules = self.family().rules();
        let stem = rules.main_stem(main)?;
        let usual = self.language.and_then(|language| language.extensions.first()).map_or("", String::as_str);
        let extension = rules.main_extension(files::extension(main.path), usual);
        let renamed = main.path.with_file_name(format!("{stem}.{extension}"));
        let mut others = self.copied.keys().filter(|place| *place != main.path);
        if others.any(|place| place.as_os_str().eq_ignore_ascii_case(&renamed)) {
            return None;
        }
        let file = self.copied.remove(main.path)?;
        self.copied.insert(renamed.clone(), file);
        Some(renamed)
    }

    fn common_folder<'a>(&self, main: &'a Path) -> &'a Path {
        let holds_all = |dir: &&Path| self.copied.keys().all(|place| place.starts_with(dir));
        main.ancestors().skip(1).find(holds_all).unwrap_or(main)
    }

    fn add_generated_file(&mut self, main: &MainFile, root: &Path) {
        if let Some(generated) = self.family().rules().generated_file(main) {
            let origin = main.path.with_file_name(generated.name);
            let file =
                SourceFile { is_generated: true, ..SourceFile::new(origin, generated.text.into_bytes()) };
            self.copied.insert(root.join(generated.name), file);
        }
    }

    fn is_compiled_with(&self, main: &MainFile, place: &Path, file: &SourceFile) -> bool {
        let is_program = &|| self.family().rules().is_program(&file.text());
        let other = OtherFile { path: place, is_program, is_imported: self.is_imported(place) };
        self.is_in_language(place) && self.family().rules().is_compiled_with(main, &other)
    }
}
