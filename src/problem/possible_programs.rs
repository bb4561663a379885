//! Takes each of a student's sources for the start of a program, and finds what else that is built of.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder_programs::FolderProgram;
use super::source_parts::{ParsedFiles, SourceWithParts};
use crate::config::Languages;
use crate::files;
use crate::lang::SourceNames;
use crate::source::{AllowedFiles, Extras, Source};

/// The program that would start from one source, whatever else imports that.
pub struct PossibleProgram {
    pub main: PathBuf,
    /// The other files that it is built of.
    pub parts: BTreeSet<PathBuf>,
    pub has_entry_point: bool,
    /// It has an entry point, or is a script that does more than define functions.
    pub is_whole: bool,
    /// The compiler must be given some of its parts.
    is_linked: bool,
}

struct PossibleMain<'a> {
    source: SourceWithParts<'a>,
    /// Programs that it may only seem to import, and that are not among its parts.
    doubtful_parts: BTreeSet<PathBuf>,
    names: OnceCell<SourceNames>,
}

impl PossibleProgram {
    /// One for each of `sources` whose language is set up. No part is taken that is not `among` the files.
    pub fn each_of(sources: &[&Path], among: &dyn Fn(&Path) -> bool, languages: &Languages) -> Vec<Self> {
        let parsed = ParsedFiles::new(among);
        let read = |path| {
            let mut source = parsed.with_parts(path, languages.for_file(path)?);
            let doubtful = source.parts.extract_if(.., |_, file| !file.may_be_imported());
            let doubtful_parts = doubtful.map(|(path, _)| path).collect();
            Some(PossibleMain { source, doubtful_parts, names: OnceCell::new() })
        };
        let all: Vec<_> = sources.iter().copied().filter_map(read).collect();
        all.iter().map(|main| Self::of(main, &all)).collect()
    }

    fn of(PossibleMain { source: main, doubtful_parts, .. }: &PossibleMain, all: &[PossibleMain]) -> Self {
        let others = || all.iter().filter(|other| other.source.path != main.path);
        let may_be_linked = |other: &SourceWithParts| {
            !main.imports(other.path) && (main.links(other) || doubtful_parts.contains(other.path))
        };
        let linked = others().filter(|other| may_be_linked(&other.source));
        let mut linked: Vec<_> =
            linked.map(|it| (&it.source, it.names.get_or_init(|| it.source.names()))).collect();
        linked.sort_by_cached_key(|(other, _)| distance(main.path, other.path));
        let mut parts: BTreeSet<_> = main.parts.keys().cloned().collect();
        if !linked.is_empty() {
            for other in main.used_among(linked) {
                parts.extend(other.parts.keys().cloned().chain([other.path.to_owned()]));
            }
        }
        parts.remove(main.path);
        let (rules, has_entry_point) = (main.language.family.rules(), main.has_entry_point());
        Self {
            main: main.path.to_owned(),
            has_entry_point,
            is_whole: has_entry_point
                || (rules.is_script(main.path) && !rules.is_only_functions(&main.file.text)),
            is_linked: others().any(|it| parts.contains(it.source.path) && main.is_compiled_with(&it.source)),
            parts,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.main].into_iter().chain(&self.parts)
    }

    /// It is built of its own files alone, which all lie in `dir`.
    pub fn source(&self, dir: &Path, languages: &Languages, extras: &Extras) -> Source {
        let allowed_files =
            Some(AllowedFiles { dir: dir.to_owned(), files: self.files().cloned().collect() });
        let folder = self.is_linked.then(|| dir.to_owned());
        FolderProgram { main: self.main.clone(), folder }
            .source(languages, &Arc::new(Extras { allowed_files, ..extras.clone() }))
    }
}

/// Of two files that define the same function, the nearer is meant: `hw2_lib.c` for `hw2.c`, and not `hw1_lib.c`.
fn distance(main: &Path, other: &Path) -> impl Ord + use<> {
    let stem = files::stem(main).to_lowercase();
    let shared_letters =
        files::stem(other).to_lowercase().chars().filter(|letter| stem.contains(*letter)).count();
    (Reverse(files::shared_depth(main, other)), other.iter().count(), Reverse(shared_letters))
}
