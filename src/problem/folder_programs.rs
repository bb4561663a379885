//! Tells a folder that holds one program of several files from one that holds several programs.
//!
//! Every source ends up in a program or among those passed over. It is part of another's program only
//! if that imports it, or if the compiler is given it with that one and no other program lies nearer.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_roles::{Unused, resembles_source};
use super::solution_finder::may_be_solution;
use super::source_parts::{ParsedFiles, SourceWithParts};
use crate::case_names;
use crate::config::Languages;
use crate::files::{self, Found};
use crate::lang::{self, rust};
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

/// A source that no other imports.
struct UnimportedSource<'a> {
    source: SourceWithParts<'a>,
    rank: NameRank,
}

struct FolderReader<'a> {
    top: &'a Path,
    kind: FolderKind,
    entries: &'a [Found],
    candidates: &'a [UnimportedSource<'a>],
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
                let takes_other_program = |main: &UnimportedSource| {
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

fn candidates<'a>(
    entries: &'a [Found],
    problem_name: &str,
    languages: &'a Languages,
) -> Vec<UnimportedSource<'a>> {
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
    let parsed = ParsedFiles::new(&Path::is_file);
    let mut candidates: Vec<UnimportedSource> = Vec::new();
    for path in sources {
        let Some(language) = languages.for_file(path) else { continue };
        if !candidates.iter().any(|other| other.imports(path)) {
            let new = UnimportedSource { source: parsed.with_parts(path, language), rank: rank_of(path) };
            candidates.retain(|other| !new.imports(other.path) || other.is_tested_by(path));
            candidates.push(new);
        }
    }
    candidates.sort_by_key(|candidate| candidate.path);
    candidates
}

impl<'a> Deref for UnimportedSource<'a> {
    type Target = SourceWithParts<'a>;

    fn deref(&self) -> &Self::Target {
        &self.source
    }
}

impl UnimportedSource<'_> {
    /// One that has the name of a solution counts even if it is broken, or is written for a grader.
    fn can_start(&self) -> bool {
        self.rank < NameRank::Other
            || self.language.family.rules().is_script(self.path)
            || self.has_entry_point()
    }

    /// Whether it stays a program although `importer` imports it, as `main.py` does beside `test_main.py`.
    fn is_tested_by(&self, importer: &Path) -> bool {
        let is_whole = || !self.language.family.rules().is_only_functions(&self.file.text);
        importer.starts_with(files::parent(self.path))
            && (self.rank == NameRank::Main || (self.rank == NameRank::Problem && is_whole()))
    }
}

/// The sources that programs start from in `dir` itself, given the candidates in and below it.
fn mains<'a>(
    dir: &Path,
    kind: FolderKind,
    candidates: &[&'a UnimportedSource<'a>],
) -> Vec<&'a UnimportedSource<'a>> {
    let those = |wanted: &dyn Fn(&UnimportedSource) -> bool| -> Vec<_> {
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
    fn read(&mut self, dir: &Path, mut candidates: Vec<&UnimportedSource>) {
        if rust::is_package(dir) {
            let FolderPrograms { programs, passed_over } = FolderPrograms::of_package(dir);
            self.found.programs.extend(programs);
            self.found.passed_over.extend(passed_over);
            return;
        }
        let mains = mains(dir, self.kind, &candidates);
        let can_start = |candidate: &&UnimportedSource| candidate.can_start();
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
                let names: Vec<_> = linked.iter().map(|other| other.names()).collect();
                linked = main.used_among(linked.into_iter().zip(&names).collect());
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

        let is_named = |candidate: &&UnimportedSource| candidate.rank < NameRank::Other;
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
        candidates: Vec<&'c UnimportedSource<'c>>,
    ) -> BTreeMap<PathBuf, Vec<&'c UnimportedSource<'c>>> {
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
                || self.candidates.iter().any(|candidate| candidate.imports(&entry.path))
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
