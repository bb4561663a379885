//! Finds the other files that a source is built with: those that it imports, and those that it uses by name.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::config::{Family, Language};
use crate::files;
use crate::lang::{self, ImportBase, MainFile, OtherFile, SourceImport, SourceNames};
use crate::limits::MAX_SOURCE_BYTES;

/// A file of code. Every pair of a folder's sources is compared, so each fact is found out only once.
pub struct ParsedFile {
    family: Family,
    pub text: String,
    imports: Vec<SourceImport>,
    has_entry_point: OnceCell<bool>,
    may_be_imported: OnceCell<bool>,
    names: OnceCell<SourceNames>,
}

pub struct ParsedFiles<'a> {
    /// No other file is read.
    exists: &'a dyn Fn(&Path) -> bool,
    /// By the name of the language that each was read as.
    known: RefCell<HashMap<(String, PathBuf), Rc<ParsedFile>>>,
}

pub struct SourceWithParts<'a> {
    pub path: &'a Path,
    pub language: &'a Language,
    pub file: Rc<ParsedFile>,
    /// What it imports, directly or not, with `units`.
    pub parts: BTreeMap<PathBuf, Rc<ParsedFile>>,
    /// The sources that lie beside the headers among its parts, and have their names.
    pub units: Vec<PathBuf>,
}

impl ParsedFile {
    pub fn has_entry_point(&self) -> bool {
        *self.has_entry_point.get_or_init(|| self.family.rules().is_program(&self.text))
    }

    /// If not, it is a program that another may only seem to import.
    pub fn may_be_imported(&self) -> bool {
        *self.may_be_imported.get_or_init(|| self.family.rules().accepts_import(&self.text))
    }

    fn names(&self) -> &SourceNames {
        self.names.get_or_init(|| SourceNames::of(&self.family.rules().syntax().code_only(&self.text)))
    }
}

impl<'a> ParsedFiles<'a> {
    pub fn new(exists: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { exists, known: RefCell::default() }
    }

    fn get(&self, path: &Path, language: &Language) -> Rc<ParsedFile> {
        let parse = || {
            let (family, text) =
                (language.family, files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default());
            let imports = family.rules().imports(path, &text).into_iter().filter(SourceImport::may_be_beside);
            Rc::new(ParsedFile {
                family,
                imports: imports.collect(),
                text,
                has_entry_point: OnceCell::new(),
                may_be_imported: OnceCell::new(),
                names: OnceCell::new(),
            })
        };
        self.known.borrow_mut().entry((language.name.clone(), path.to_owned())).or_insert_with(parse).clone()
    }

    pub fn with_parts<'s>(&self, path: &'s Path, language: &'s Language) -> SourceWithParts<'s> {
        let (mut parts, mut units) = (BTreeMap::new(), Vec::new());
        let mut pending = vec![path.to_owned()];
        while let Some(importer) = pending.pop() {
            let mut add = |part: &PathBuf, is_wanted: &dyn Fn(&ParsedFile) -> bool| {
                let is_new = part != path && !parts.contains_key(part) && (self.exists)(part);
                let Some(file) = is_new.then(|| self.get(part, language)).filter(|file| is_wanted(file))
                else {
                    return false;
                };
                parts.insert(part.clone(), file);
                pending.push(part.clone());
                true
            };
            for import in &self.get(&importer, language).imports {
                let base = if import.base == ImportBase::Main { path } else { &importer };
                let part = files::absolute(&files::parent(base).join(&import.path));
                if add(&part, &|_| true) && lang::is_header(&part) {
                    let beside = language.extensions.iter().map(|extension| part.with_extension(extension));
                    units.extend(beside.filter(|unit| add(unit, &|file| !file.has_entry_point())));
                }
            }
        }
        SourceWithParts { path, language, file: self.get(path, language), parts, units }
    }
}

impl SourceWithParts<'_> {
    pub fn has_entry_point(&self) -> bool {
        self.file.has_entry_point()
    }

    pub fn imports(&self, path: &Path) -> bool {
        self.parts.contains_key(path)
    }

    /// Whether a build of a folder that holds both, and starts from this one, would take `other` too.
    pub fn is_compiled_with(&self, other: &SourceWithParts) -> bool {
        let main =
            MainFile { path: self.path, text: &self.file.text, is_whole_source: false, is_imported: false };
        let file =
            OtherFile { path: other.path, is_program: &|| other.has_entry_point(), is_imported: false };
        self.language.reads(other.path) && self.language.family.rules().is_compiled_with(&main, &file)
    }

    pub fn links(&self, other: &SourceWithParts) -> bool {
        self.is_compiled_with(other) && !other.has_entry_point()
    }

    /// Its own and its parts'.
    pub fn names(&self) -> SourceNames {
        let mut names = SourceNames::default();
        self.parts.values().chain([&self.file]).for_each(|file| names.add(file.names()));
        names
    }

    /// Those of `others` that it uses, directly or through another of them. The first that will do is taken.
    pub fn used_among<T>(&self, mut others: Vec<(T, &SourceNames)>) -> Vec<T> {
        let (mut names, mut used) = (self.names(), Vec::new());
        while let Some(index) = others.iter().position(|(_, other)| names.uses(other)) {
            let (other, its_names) = others.remove(index);
            names.add(its_names);
            used.push(other);
        }
        used
    }
}
