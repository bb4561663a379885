//! Decides which problem each of a student's files is meant for.
//!
//! A file is for the one problem that its name and its folders' names speak of. A folder that holds work on
//! several problems, as `hw1.zip` may, speaks of none. Where the names speak of nothing, it is for the only
//! problem, if there is only one. Whatever is left in doubt goes to the teacher, and never costs a mark.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::download::{HandIn, HandedFile, HandedKind};
use super::problem_ids::{NamedProblem, ProblemIds, words};
use crate::config::Languages;
use crate::limits::MAX_PROGRAMS_PER_PROBLEM;
use crate::problem::{JuryRole, PossibleProgram, Problem};
use crate::{case_names, files};

/// Sources that tools run, and that are nobody's solution.
const TOOL_SOURCES: &[&str] = &[
    "__init__.py",
    "build.rs",
    "conftest.py",
    "module-info.java",
    "package-info.java",
    "setup.py",
    "sitecustomize.py",
];
/// The extensions and stems of files that hold no work even if nothing else is handed in.
const NEVER_WORK: &[&str] =
    &["md", "toml", "json", "yaml", "yml", "lock", "mod", "readme", "license", "makefile", "cmakelists"];

pub struct Matches {
    /// For each graded problem.
    pub problems: Vec<ProblemMatch>,
    /// What the teacher must look at.
    pub unmatched: Vec<UnjudgedFile>,
    /// Sources that are plainly no answer to a graded problem.
    pub passed_over: Vec<UnjudgedFile>,
}

#[derive(Default)]
pub struct ProblemMatch {
    pub programs: Vec<PossibleProgram>,
    /// An unmatched file may be meant for it.
    pub is_in_doubt: bool,
}

pub struct UnjudgedFile {
    pub origin: String,
    /// As the student would call it.
    pub name: String,
    pub cause: UnjudgedCause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UnjudgedCause {
    NoProblemNamed,
    SeveralProblems(Vec<String>),
    UnknownProblem(String),
    OtherProblem(String),
    TooManyPrograms(String),
    NoLanguage,
    /// It is the student's own test, checker or build script, or a part of one of their programs.
    NoSolution,
    /// It is of this kind, which is no source.
    NotSource(HandedKind),
}

struct Matcher<'a> {
    hand_in: &'a HandIn,
    ids: &'a ProblemIds,
    problems: &'a [Arc<Problem>],
    languages: &'a Languages,
    /// By folder, the problems that are named below it.
    named_below: BTreeMap<&'a Path, BTreeSet<NamedProblem>>,
    found: Matches,
}

impl Matches {
    pub fn of(hand_in: &HandIn, ids: &ProblemIds, problems: &[Arc<Problem>], languages: &Languages) -> Self {
        let each_problem = problems.iter().map(|_| ProblemMatch::default()).collect();
        let found = Self { problems: each_problem, unmatched: Vec::new(), passed_over: Vec::new() };
        let mut matcher = Matcher { hand_in, ids, problems, languages, named_below: BTreeMap::new(), found };
        for file in hand_in.files.iter().filter(|file| file.kind == HandedKind::Source) {
            let mut below = matcher.named_by_file(&file.path);
            for folder in matcher.folders_of(&file.path) {
                matcher.named_below.entry(folder).or_default().extend(below.clone());
                below.extend(ids.named_by(&files::name(folder), &hand_in.own_name(folder)));
            }
        }
        matcher.match_programs();
        matcher.match_other_files();
        matcher.found
    }
}

impl Matcher<'_> {
    /// The nearest first. The student's own folder has their name, and not a problem's.
    fn folders_of<'p>(&self, path: &'p Path) -> Vec<&'p Path> {
        path.ancestors().skip(1).take_while(|folder| *folder != self.hand_in.dir).collect()
    }

    fn named_by_file(&self, path: &Path) -> BTreeSet<NamedProblem> {
        self.ids.named_by(&files::stem(path), &self.hand_in.own_name(path))
    }

    fn named_by_path(&self, path: &Path) -> BTreeSet<NamedProblem> {
        let holds_one = |folder: &&Path| self.named_below.get(folder).is_none_or(|below| below.len() < 2);
        let folders = self.folders_of(path).into_iter().filter(holds_one);
        let by_folders =
            folders.flat_map(|folder| self.ids.named_by(&files::name(folder), &self.hand_in.own_name(path)));
        by_folders.chain(self.named_by_file(path)).collect()
    }

    /// The position of the graded problem that the file is meant for.
    fn problem_of(&self, path: &Path) -> Result<usize, UnjudgedCause> {
        let id = |named: &NamedProblem| match named {
            NamedProblem::Graded(at) => self.problems[*at].id.clone(),
            NamedProblem::Other(id) | NamedProblem::Unknown(id) => id.clone(),
        };
        match Vec::from_iter(self.named_by_path(path)).as_slice() {
            [] if self.problems.len() == 1 => Ok(0),
            [] => Err(UnjudgedCause::NoProblemNamed),
            [NamedProblem::Graded(at)] => Ok(*at),
            [NamedProblem::Other(id)] => Err(UnjudgedCause::OtherProblem(id.clone())),
            [NamedProblem::Unknown(id)] => Err(UnjudgedCause::UnknownProblem(id.clone())),
            several => Err(UnjudgedCause::SeveralProblems(several.iter().map(id).collect())),
        }
    }

    fn unjudged(&self, file: &HandedFile, cause: UnjudgedCause) -> UnjudgedFile {
        UnjudgedFile { origin: file.origin.clone(), name: self.hand_in.own_name(&file.path), cause }
    }

    /// `problem` is the one that it is meant for, if that is known.
    fn add_unmatched(&mut self, file: &HandedFile, cause: UnjudgedCause, problem: Option<usize>) {
        let problems = self.found.problems.iter_mut().enumerate();
        problems.for_each(|(at, found)| found.is_in_doubt |= problem.is_none_or(|own| own == at));
        self.found.passed_over.retain(|other| other.origin != file.origin);
        if self.found.unmatched.iter().all(|other| other.origin != file.origin) {
            self.found.unmatched.push(self.unjudged(file, cause));
        }
    }

    fn pass_over(&mut self, path: &Path, cause: UnjudgedCause) {
        self.found.passed_over.push(self.unjudged(self.hand_in.file_at(path), cause));
    }

    fn has_grader(&self, problem: usize, program: &PossibleProgram) -> bool {
        self.languages
            .for_file(&program.main)
            .is_some_and(|it| self.problems[problem].grader_for(it).is_some())
    }

    fn has_solutions_name(&self, path: &Path) -> bool {
        files::stem(path).eq_ignore_ascii_case("main") || !self.named_by_file(path).is_empty()
    }

    fn is_tool_or_test(&self, program: &PossibleProgram, all: &[PossibleProgram]) -> bool {
        let stem = files::stem(&program.main).to_lowercase();
        let is_tool = TOOL_SOURCES.contains(&files::name(&program.main).as_str())
            || JuryRole::ALL.iter().any(|role| role.key() == stem);
        // A beginner's only program may be called `test.py` too.
        let is_tested = |other: &PossibleProgram| {
            program.parts.contains(&other.main) && (other.is_whole || self.has_solutions_name(&other.main))
        };
        let is_named_test =
            words(&files::stem(&program.main)).iter().any(|word| word == "test" || word == "tests");
        (is_tool || (is_named_test && all.iter().any(is_tested))) && !self.ids.is_id(&stem)
    }

    fn match_programs(&mut self) {
        let of_kind = |kind: HandedKind| {
            self.hand_in.files.iter().filter(move |file| file.kind == kind).map(|file| file.path.as_path())
        };
        let sources: Vec<&Path> = of_kind(HandedKind::Source).collect();
        let code: BTreeSet<&Path> = of_kind(HandedKind::Header).chain(sources.iter().copied()).collect();
        let mut programs = PossibleProgram::each_of(&sources, &|path| code.contains(path), self.languages);
        let are_tools: Vec<bool> = programs.iter().map(|it| self.is_tool_or_test(it, &programs)).collect();
        let mut are_tools = are_tools.into_iter();
        let tools: Vec<_> = programs.extract_if(.., |_| are_tools.next() == Some(true)).collect();
        let is_used = |path: &PathBuf| programs.iter().any(|program| program.parts.contains(path));
        for tool in tools.iter().filter(|tool| !is_used(&tool.main)) {
            self.pass_over(&tool.main, UnjudgedCause::NoSolution);
        }

        let are_parts: Vec<bool> =
            programs.iter().map(|program| is_part_of_another(program, &programs)).collect();
        for (program, is_part) in programs.into_iter().zip(are_parts) {
            let is_named = program.is_whole && self.has_solutions_name(&program.main);
            match self.problem_of(&program.main) {
                Ok(at)
                    if !is_part || is_named || program.has_entry_point || self.has_grader(at, &program) =>
                {
                    self.found.problems[at].programs.push(program);
                }
                _ if is_part => {}
                Err(cause @ UnjudgedCause::OtherProblem(_)) => self.pass_over(&program.main, cause),
                Err(cause) => self.add_unmatched(self.hand_in.file_at(&program.main), cause, None),
                Ok(_) => {}
            }
        }
        (0..self.problems.len()).for_each(|at| self.thin_out(at));
    }

    /// Leaves out what cannot start beside what can, and all of them if there are too many.
    fn thin_out(&mut self, at: usize) {
        let mut programs = std::mem::take(&mut self.found.problems[at].programs);
        if programs.iter().any(|program| program.is_whole) {
            let is_fragment =
                |program: &mut PossibleProgram| !program.is_whole && !self.has_grader(at, program);
            for fragment in Vec::from_iter(programs.extract_if(.., is_fragment)) {
                self.pass_over(&fragment.main, UnjudgedCause::NoSolution);
            }
        }
        if programs.len() <= MAX_PROGRAMS_PER_PROBLEM {
            self.found.problems[at].programs = programs;
            return;
        }
        for program in programs {
            let cause = UnjudgedCause::TooManyPrograms(self.problems[at].id.clone());
            self.add_unmatched(self.hand_in.file_at(&program.main), cause, Some(at));
        }
    }

    fn match_other_files(&mut self) {
        let has_programs =
            self.found.problems.iter().any(|found| found.is_in_doubt || !found.programs.is_empty())
                || self.found.passed_over.iter().any(|file| file.cause != UnjudgedCause::NoSolution);
        for file in &self.hand_in.files {
            let meant = self.problem_of(&file.path);
            let is_for_other = matches!(meant, Err(UnjudgedCause::OtherProblem(_)));
            let cause = match file.kind {
                HandedKind::Source if self.languages.for_file(&file.path).is_none() => {
                    UnjudgedCause::NoLanguage
                }
                HandedKind::Source => UnjudgedCause::NoSolution,
                _ => UnjudgedCause::NotSource(file.kind.clone()),
            };
            if matches!(file.kind, HandedKind::Archive | HandedKind::Unreadable(_)) {
                self.add_unmatched(file, cause, None);
            } else if is_for_other || !may_be_work(file) {
                continue;
            } else if matches!(file.kind, HandedKind::Link | HandedKind::Notebook)
                || cause == UnjudgedCause::NoLanguage
            {
                self.add_unmatched(file, cause, meant.ok());
            } else {
                // Any other file matters only where it may be all that there is for a problem.
                let named = self.named_by_path(&file.path);
                for at in 0..self.problems.len() {
                    let is_meant =
                        named.contains(&NamedProblem::Graded(at)) || (named.is_empty() && !has_programs);
                    if is_meant && self.found.problems[at].programs.is_empty() {
                        self.add_unmatched(file, cause.clone(), Some(at));
                    }
                }
            }
        }
    }
}

/// Of two sources that import each other, the one without an entry point is the part.
fn is_part_of_another(program: &PossibleProgram, all: &[PossibleProgram]) -> bool {
    let mut importers = all.iter().filter(|other| other.parts.contains(&program.main));
    importers.any(|other| !program.parts.contains(&other.main) || (other.is_whole && !program.is_whole))
}

fn may_be_work(file: &HandedFile) -> bool {
    let names = [files::extension(&file.path).to_lowercase(), files::stem(&file.path).to_lowercase()];
    let is_own_case = case_names::looks_like_case(&file.path);
    file.kind != HandedKind::Other
        || !(is_own_case || names.iter().any(|name| NEVER_WORK.contains(&name.as_str())))
}
