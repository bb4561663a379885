//! Tells a folder that holds one program of several files from one that holds several programs.
//!
//! Every source ends up in a program or among those passed over. It is part of another's program only
//! if that imports it, or if the compiler is given it with that one and no other program lies nearer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_roles::{Unused, resembles_source};
use super::solution_finder::may_be_solution;
use crate::case_names;
use crate::config::{Language, Languages};
use crate::files::{self, Found};
use crate::lang::{self, ImportBase, MainFile, OtherFile, SourceImport, SourceNames, rust};
use crate::limits::MAX_SOURCE_BYTES;
use crate::source::{Extras, Source};

#[derive(Default)]
pub struct FolderPrograms {
    pub programs: Vec<FolderProgram>,
    pub passed_over: Vec<(PathBuf, Unused)>,
}

pub struct FolderProgram {
    /// The source that it starts from, or its Cargo package.
    pub main: PathBuf,
    /// The folder that it is built from, unless `main` alone will do.
    pub folder: Option<PathBuf>,
}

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

/// What a folder is taken for where its sources leave that open.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderKind {
    /// It lies among a problem's solutions, and so is one of them.
    Solution,
    /// The user has named it, and it may hold the work of a whole class.
    Named,
}

/// How surely a source's name marks it as the one to start. The surest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameRank {
    Main,
    Problem,
    Other,
}

struct SourceWithParts<'a> {
    path: &'a Path,
    language: &'a Language,
    text: String,
    rank: NameRank,
    /// What it imports, directly or not, with `units`.
    parts: BTreeSet<PathBuf>,
    /// The sources that lie beside the headers among its parts, and have their names.
    units: Vec<PathBuf>,
}

struct FolderReader<'a> {
    top: &'a Path,
    kind: FolderKind,
    entries: &'a [Found],
    candidates: &'a [SourceWithParts<'a>],
    languages: &'a Languages,
    found: FolderPrograms,
}

impl FolderPrograms {
    /// Gives at least one program. What cannot be listed is left for its build to report.
    pub fn of(folder: &Path, kind: FolderKind, problem_name: &str, languages: &Languages) -> Self {
        if rust::is_package(folder) {
            return Self::of_package(folder);
        }
        let mut entries = files::walk(folder, |inner, _| !rust::is_package(inner)).unwrap_or_default();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let candidates = candidates(&entries, problem_name, languages);
        let mut reader = FolderReader {
            top: folder,
            kind,
            entries: &entries,
            candidates: &candidates,
            languages,
            found: Self::default(),
        };
        reader.read(folder, candidates.iter().collect());
        let mut found = reader.found;
        match found.programs.as_mut_slice() {
            [] => found.programs.push(FolderProgram { main: folder.to_owned(), folder: None }),
            // A folder of one program goes by its own name, unless the compiler would be given two.
            [only] => {
                let takes_other_program = |main: &SourceWithParts| {
                    let mut others = candidates.iter().filter(|other| other.path != main.path);
                    others.any(|other| other.has_entry_point() && main.is_compiled_with(other))
                };
                let main = candidates.iter().find(|candidate| candidate.path == only.main);
                if main.is_some_and(|main| !main.parts.is_empty() || !takes_other_program(main)) {
                    only.folder = Some(folder.to_owned());
                }
            }
            // Solutions are told apart by their paths, so two cannot be built from one folder.
            several => {
                let folders: Vec<_> = several.iter().filter_map(|program| program.folder.clone()).collect();
                for program in several {
                    program.folder.take_if(|own| folders.iter().filter(|other| *other == own).count() > 1);
                }
            }
        }
        found
    }

    /// A package that has `src/main.rs` starts from that. In any other, each binary is a program.
    pub fn of_package(package: &Path) -> Self {
        let mut binaries = rust::binaries_of(package);
        let main = package.join("src/main.rs");
        let mut passed_over = Vec::new();
        if binaries.len() < 2 || binaries.contains(&main) {
            if binaries.len() > 1 {
                let others = binaries.into_iter().filter(|binary| *binary != main);
                passed_over.extend(others.map(|binary| (binary, Unused::OtherSource)));
            }
            binaries = vec![package.to_owned()];
        }
        let programs = binaries.into_iter().map(|main| FolderProgram { main, folder: None }).collect();
        Self { programs, passed_over }
    }
}

impl FolderProgram {
    pub fn source(self, languages: &Languages, extras: &Arc<Extras>) -> Source {
        let main = Source::new(self.main, languages, extras);
        match self.folder {
            Some(path) => {
                let entry_point = main.path.strip_prefix(&path).ok().map(files::slashed);
                Source { path, entry_point, ..main }
            }
            None => main,
        }
    }
}

impl PossibleProgram {
    /// One for each of `sources` whose language is set up. Each takes its parts from `among`.
    pub fn each_of(sources: &[&Path], among: &dyn Fn(&Path) -> bool, languages: &Languages) -> Vec<Self> {
        let read =
            |path| Some(SourceWithParts::read(path, languages.for_file(path)?, NameRank::Other, among));
        let mut sources: Vec<SourceWithParts> = sources.iter().copied().filter_map(read).collect();
        let mut doubtful_parts = Vec::new();
        for source in &mut sources {
            let rules = source.language.family.rules();
            let doubtful = source.parts.extract_if(.., |part| !rules.accepts_import(&text_of(part)));
            doubtful_parts.push(Vec::from_iter(doubtful));
        }
        sources
            .iter()
            .zip(doubtful_parts)
            .map(|(main, doubtful)| Self::of(main, &sources, &doubtful))
            .collect()
    }

    /// `doubtful` are programs that `main` may only seem to import.
    fn of(main: &SourceWithParts, all: &[SourceWithParts], doubtful: &[PathBuf]) -> Self {
        let others = || all.iter().filter(|other| other.path != main.path);
        let may_be_linked = |other: &&SourceWithParts| {
            !main.parts.contains(other.path)
                && (main.links(other) || doubtful.iter().any(|it| it == other.path))
        };
        let mut linked: Vec<_> = others().filter(may_be_linked).collect();
        // Of two that define the same, the nearer is meant.
        linked.sort_by_key(|other| {
            Reverse(other.path.iter().zip(main.path).take_while(|(a, b)| a == b).count())
        });
        let mut parts = main.parts.clone();
        if !linked.is_empty() {
            for other in main.used_among(&linked) {
                parts.extend(other.parts.iter().cloned().chain([other.path.to_owned()]));
            }
        }
        parts.remove(main.path);
        let rules = main.language.family.rules();
        let has_entry_point = main.has_entry_point();
        Self {
            main: main.path.to_owned(),
            has_entry_point,
            is_whole: has_entry_point || (rules.is_script(main.path) && !rules.is_only_functions(&main.text)),
            is_linked: others().any(|other| parts.contains(other.path) && main.is_compiled_with(other)),
            parts,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.main].into_iter().chain(&self.parts)
    }

    /// It is built of its own files alone, which all lie in `folder`.
    pub fn source(&self, folder: &Path, languages: &Languages, extras: &Extras) -> Source {
        let extras = Arc::new(Extras { only_files: Some(self.files().cloned().collect()), ..extras.clone() });
        let folder = self.is_linked.then(|| folder.to_owned());
        FolderProgram { main: self.main.clone(), folder }.source(languages, &extras)
    }
}

/// The sources that no other imports.
fn candidates<'a>(
    entries: &'a [Found],
    problem_name: &str,
    languages: &'a Languages,
) -> Vec<SourceWithParts<'a>> {
    let rank_of = |path: &Path| match files::stem(path).to_lowercase() {
        // An old bundle must not take the place of its source.
        _ if lang::bundle_mark::is_in_file(path) => NameRank::Other,
        stem if stem == "main" || stem == "__main__" => NameRank::Main,
        stem if stem == problem_name.to_lowercase() => NameRank::Problem,
        _ => NameRank::Other,
    };
    let is_wanted = |entry: &&Found| {
        !entry.is_dir && languages.is_source(&entry.path) && files::stem(&entry.path) != "__init__"
    };
    let mut sources: Vec<&Path> = entries.iter().filter(is_wanted).map(|entry| &*entry.path).collect();
    // Of sources that import each other, the first stays.
    sources.sort_by_cached_key(|path| (rank_of(path), path.iter().count()));
    let mut candidates: Vec<SourceWithParts> = Vec::new();
    for path in sources {
        let Some(language) = languages.for_file(path) else { continue };
        if !candidates.iter().any(|other| other.parts.contains(path)) {
            let new = SourceWithParts::read(path, language, rank_of(path), &Path::is_file);
            candidates.retain(|other| !new.parts.contains(other.path) || other.is_tested_by(path));
            candidates.push(new);
        }
    }
    candidates.sort_by_key(|candidate| candidate.path);
    candidates
}

fn text_of(path: &Path) -> String {
    files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default()
}

impl<'a> SourceWithParts<'a> {
    /// Only files for which `exists` holds are read.
    fn read(path: &'a Path, language: &'a Language, rank: NameRank, exists: &dyn Fn(&Path) -> bool) -> Self {
        let rules = language.family.rules();
        let (mut parts, mut units) = (BTreeSet::new(), Vec::new());
        let mut pending = vec![path.to_owned()];
        while let Some(importer) = pending.pop() {
            let mut add = |part: &PathBuf| {
                let is_new = part != path && exists(part) && parts.insert(part.clone());
                pending.extend(is_new.then(|| part.clone()));
                is_new
            };
            for import in
                rules.imports(&importer, &text_of(&importer)).into_iter().filter(SourceImport::may_be_beside)
            {
                let base = if import.base == ImportBase::Main { path } else { &importer };
                let part = files::absolute(&files::parent(base).join(import.path));
                if add(&part) && lang::is_header(&part) {
                    let beside = language.extensions.iter().map(|extension| part.with_extension(extension));
                    units.extend(beside.filter(|unit| !rules.is_program(&text_of(unit)) && add(unit)));
                }
            }
        }
        Self { path, language, text: text_of(path), rank, parts, units }
    }

    fn has_entry_point(&self) -> bool {
        self.language.family.rules().is_program(&self.text)
    }

    /// One that has the name of a solution counts even if it is broken, or is written for a grader.
    fn can_start(&self) -> bool {
        self.rank < NameRank::Other
            || self.language.family.rules().is_script(self.path)
            || self.has_entry_point()
    }

    /// Whether it stays a program although `importer` imports it, as `main.py` does beside `test_main.py`.
    fn is_tested_by(&self, importer: &Path) -> bool {
        let is_whole = || !self.language.family.rules().is_only_functions(&self.text);
        importer.starts_with(files::parent(self.path))
            && (self.rank == NameRank::Main || (self.rank == NameRank::Problem && is_whole()))
    }

    /// Whether a build of a folder that holds both, and starts from this one, would take `other` too.
    fn is_compiled_with(&self, other: &Self) -> bool {
        let main = MainFile { path: self.path, text: &self.text, is_whole_source: false, is_imported: false };
        let file = OtherFile { path: other.path, text: &other.text, is_imported: false };
        self.language.reads(other.path) && self.language.family.rules().is_compiled_with(&main, &file)
    }

    fn links(&self, other: &Self) -> bool {
        self.is_compiled_with(other) && !other.has_entry_point()
    }

    fn names(&self) -> SourceNames {
        let syntax = self.language.family.rules().syntax();
        let mut names = SourceNames::of(&syntax.code_only(&self.text));
        for part in &self.parts {
            names.add(&SourceNames::of(&syntax.code_only(&text_of(part))));
        }
        names
    }

    /// Those of `others` that it uses, directly or through another of them.
    fn used_among<'c>(&self, others: &[&'c SourceWithParts<'c>]) -> Vec<&'c SourceWithParts<'c>> {
        let mut unused: Vec<_> = others.iter().map(|other| (*other, other.names())).collect();
        let (mut names, mut used) = (self.names(), Vec::new());
        while let Some(index) = unused.iter().position(|(_, other)| names.uses(other)) {
            let (other, its_names) = unused.remove(index);
            names.add(&its_names);
            used.push(other);
        }
        used
    }
}

/// The sources that programs start from in `dir` itself, given the candidates in and below it.
fn mains<'a>(
    dir: &Path,
    kind: FolderKind,
    candidates: &[&'a SourceWithParts<'a>],
) -> Vec<&'a SourceWithParts<'a>> {
    let those = |wanted: &dyn Fn(&SourceWithParts) -> bool| -> Vec<_> {
        candidates.iter().copied().filter(|candidate| wanted(candidate)).collect()
    };
    let own = those(&|candidate| files::parent(candidate.path) == dir);
    let best = own.iter().filter(|candidate| candidate.can_start()).map(|candidate| candidate.rank).min();
    if let Some(best) = best {
        return own.into_iter().filter(|candidate| candidate.rank == best && candidate.can_start()).collect();
    }
    let in_src = those(&|candidate| candidate.path.starts_with(dir.join("src")) && candidate.can_start());
    let anywhere = those(&|candidate| candidate.can_start());
    match (kind, anywhere.len()) {
        _ if in_src.len() == 1 => in_src,
        (FolderKind::Named, _) | (_, 0) => own,
        (FolderKind::Solution, 1) => anywhere,
        (FolderKind::Solution, _) => Vec::new(),
    }
}

impl FolderReader<'_> {
    /// `candidates` are those in and below `dir`.
    fn read(&mut self, dir: &Path, mut candidates: Vec<&SourceWithParts>) {
        if rust::is_package(dir) {
            let FolderPrograms { programs, passed_over } = FolderPrograms::of_package(dir);
            self.found.programs.extend(programs);
            self.found.passed_over.extend(passed_over);
            return;
        }
        let mains = mains(dir, self.kind, &candidates);
        let can_start = |candidate: &&SourceWithParts| candidate.can_start();
        let has_start = candidates.iter().any(can_start);
        candidates.retain(|candidate| mains.iter().all(|main| main.path != candidate.path));
        let mut by_entry = self.by_entry(dir, candidates);
        let mut is_linked = false;
        if let [main] = mains.as_slice() {
            let open = by_entry.iter().filter(|(entry, held)| entry.is_file() || !held.iter().any(can_start));
            let mut linked: Vec<_> =
                open.flat_map(|(_, held)| held).copied().filter(|other| main.links(other)).collect();
            // A classmate's source whose `main` is missing would be compiled with it just as well.
            if self.kind == FolderKind::Named && !linked.is_empty() {
                linked = main.used_among(&linked);
            }
            is_linked = !linked.is_empty();
            for held in by_entry.values_mut() {
                held.retain(|candidate| linked.iter().all(|part| part.path != candidate.path));
            }
        }
        for main in &mains {
            let holds_units = |folder: &&Path| {
                *folder == self.top || main.units.iter().all(|unit| unit.starts_with(folder))
            };
            let needs_folder = mains.len() == 1 && (is_linked || !main.units.is_empty());
            let folder = dir.ancestors().find(holds_units).filter(|_| needs_folder).map(Path::to_owned);
            self.found.programs.push(FolderProgram { main: main.path.to_owned(), folder });
        }

        let is_named = |candidate: &&SourceWithParts| candidate.rank < NameRank::Other;
        let has_named_main = mains.iter().any(is_named);
        for (entry, held) in by_entry {
            let has_package = self.packages_in(&entry).next().is_some();
            let is_passed_over = match self.kind {
                FolderKind::Named => has_named_main && (entry.is_file() || !held.iter().any(is_named)),
                FolderKind::Solution => {
                    has_named_main || (has_start && !has_package && !held.iter().any(can_start))
                }
            };
            if is_passed_over {
                let paths = held.iter().map(|candidate| candidate.path).chain(self.packages_in(&entry));
                let paths: Vec<_> = paths.map(|path| (path.to_owned(), Unused::OtherSource)).collect();
                self.found.passed_over.extend(paths);
            } else if entry.is_file() {
                let programs =
                    held.iter().map(|own| FolderProgram { main: own.path.to_owned(), folder: None });
                self.found.programs.extend(programs);
            } else if !held.is_empty() || has_package {
                self.read(&entry, held);
            }
        }
        let is_project = mains.iter().any(|main| main.path.starts_with(dir.join("src")));
        self.pass_over_other_files(
            dir,
            mains.is_empty() || (dir == self.top && !has_named_main && !is_project),
        );
    }

    /// For each file or folder directly in `dir`, the candidates that it is or holds.
    fn by_entry<'c>(
        &self,
        dir: &Path,
        candidates: Vec<&'c SourceWithParts<'c>>,
    ) -> BTreeMap<PathBuf, Vec<&'c SourceWithParts<'c>>> {
        let mut by_entry: BTreeMap<_, _> =
            self.entries_in(dir).map(|entry| (entry.path.clone(), Vec::new())).collect();
        for candidate in candidates {
            if let Some(entry) = candidate.path.ancestors().find(|entry| entry.parent() == Some(dir)) {
                by_entry.entry(entry.to_owned()).or_default().push(candidate);
            }
        }
        by_entry
    }

    /// `dir` itself, if it is not the top, and all that it holds.
    fn below(&self, dir: &Path) -> impl Iterator<Item = &Found> {
        let start = self.entries.partition_point(|entry| entry.path.as_path() < dir);
        self.entries[start..].iter().take_while(move |entry| entry.path.starts_with(dir))
    }

    fn entries_in(&self, dir: &Path) -> impl Iterator<Item = &Found> {
        self.below(dir).filter(move |entry| entry.path.parent() == Some(dir))
    }

    fn packages_in(&self, dir: &Path) -> impl Iterator<Item = &Path> {
        self.below(dir)
            .filter(|entry| entry.is_dir && rust::is_package(&entry.path))
            .map(|entry| &*entry.path)
    }

    /// Among several people's work, a file or folder that holds no source may still be somebody's solution.
    fn pass_over_other_files(&mut self, dir: &Path, is_among_solutions: bool) {
        let is_code = |entry: &Found| {
            self.languages.is_source(&entry.path)
                || self.candidates.iter().any(|candidate| candidate.parts.contains(&entry.path))
                || rust::is_package(&entry.path)
        };
        let could_be_meant = |path: &Path, is_dir: bool| {
            if is_dir {
                !case_names::is_case_folder(&files::name(path))
            } else {
                may_be_solution(path)
                    && !["", "class"].contains(&files::extension(path))
                    && !case_names::looks_like_case(path)
                    && !files::is_compiled(path)
            }
        };
        let without_code = self.entries_in(dir).filter(|entry| !self.below(&entry.path).any(is_code));
        let meant = without_code.filter(|entry| {
            resembles_source(&entry.path, self.languages)
                || (is_among_solutions && could_be_meant(&entry.path, entry.is_dir))
        });
        let meant: Vec<_> = meant.map(|entry| (entry.path.clone(), Unused::NotSource)).collect();
        self.found.passed_over.extend(meant);
    }
}
