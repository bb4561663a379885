//! Decides which problem each of a student's files is meant for.
//!
//! A file is for the one problem that its name and its folders' names speak of. A folder that holds work on
//! several problems, as `hw1.zip` may, speaks of none. Where the names speak of nothing, it is for the only
//! problem, if there is only one. A file that is left in doubt goes to the teacher, with the marks that
//! it could change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_tree::HandedKind;
use super::hand_in::{HandIn, HandedFile};
use super::name_words::name_words;
use super::problem_ids::{NamedProblem, ProblemIds};
use super::student::{EntryName, may_be_student};
use crate::config::Languages;
use crate::limits::{MAX_HAND_IN_BYTES, MAX_PROGRAMS_PER_PROBLEM};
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
    "tempCodeRunnerFile.c",
    "tempCodeRunnerFile.cpp",
    "tempCodeRunnerFile.py",
];
const TEST_LIBRARIES: &[&str] = &["unittest", "pytest", "subprocess", "org.junit", "gtest"];
/// The extensions and stems of files that hold no work even if nothing else is handed in.
const NEVER_WORK: &[&str] = &[
    "md",
    "toml",
    "cfg",
    "json",
    "yaml",
    "yml",
    "lock",
    "mod",
    "readme",
    "license",
    "makefile",
    "cmakelists",
];

/// What Moodle and Canvas call a text that was typed into them.
const TYPED_TEXTS: &[&str] = &["onlinetext.html", "text.html", "link.html"];
/// Of the files that are no code, no more of one student's are listed.
const MOST_LISTED: usize = 20;

pub struct Matches {
    /// For each graded problem.
    pub problems: Vec<ProblemMatch>,
    /// What the teacher must look at.
    pub unmatched: Vec<UnjudgedFile>,
    /// Sources that are plainly no answer to a graded problem.
    pub passed_over: Vec<UnjudgedFile>,
    /// How many students it would be, if each folder or each name from a site that has its own program were one.
    pub seeming_students: usize,
}

#[derive(Default)]
pub struct ProblemMatch {
    pub programs: Vec<PossibleProgram>,
    pub doubt: MatchDoubt,
}

/// Whether an unmatched file is meant for a problem.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchDoubt {
    #[default]
    No,
    /// It could be for any.
    Possibly,
    /// Its name speaks of this one.
    Likely,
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
    /// It lies among the work of what seem to be several students.
    SeveralStudents,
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
        let found = Self {
            problems: each_problem,
            unmatched: Vec::new(),
            passed_over: Vec::new(),
            seeming_students: 0,
        };
        let mut matcher = Matcher { hand_in, ids, problems, languages, named_below: BTreeMap::new(), found };
        for file in hand_in.files.iter().filter(|file| file.kind == HandedKind::Source) {
            let mut below = matcher.named_by_file(&file.path);
            for folder in matcher.folders_of(&file.path) {
                matcher.named_below.entry(folder).or_default().extend(below.clone());
                below.extend(ids.named_by(&files::name(folder), &hand_in.own_name(folder)));
            }
        }
        matcher.match_programs();
        matcher.withdraw_doubtful_programs();
        matcher.match_other_files();
        matcher.found
    }

    /// Leaves the whole hand-in to the teacher.
    pub fn of_several_students(hand_in: &HandIn, problems: usize) -> Self {
        let whole = UnjudgedFile {
            origin: hand_in.origin.clone(),
            name: hand_in.student.name.clone(),
            cause: UnjudgedCause::SeveralStudents,
        };
        let in_doubt = |_| ProblemMatch { programs: Vec::new(), doubt: MatchDoubt::Likely };
        Self {
            problems: (0..problems).map(in_doubt).collect(),
            unmatched: vec![whole],
            passed_over: Vec::new(),
            seeming_students: 0,
        }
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

    fn id_of(&self, named: &NamedProblem) -> String {
        match named {
            NamedProblem::Graded(at) => self.problems[*at].id.clone(),
            NamedProblem::Other(id) | NamedProblem::Unknown(id) => id.clone(),
        }
    }

    /// The position of the graded problem that the file is meant for.
    fn problem_of(&self, path: &Path) -> Result<usize, UnjudgedCause> {
        match Vec::from_iter(self.named_by_path(path)).as_slice() {
            [] if self.problems.len() == 1 => Ok(0),
            [] => Err(UnjudgedCause::NoProblemNamed),
            [NamedProblem::Graded(at)] => Ok(*at),
            [NamedProblem::Other(id)] => Err(UnjudgedCause::OtherProblem(id.clone())),
            [NamedProblem::Unknown(id)] => Err(UnjudgedCause::UnknownProblem(id.clone())),
            several => Err(UnjudgedCause::SeveralProblems(several.iter().map(|it| self.id_of(it)).collect())),
        }
    }

    fn lacks_program(&self, named: &NamedProblem) -> bool {
        matches!(named, NamedProblem::Graded(at) if self.found.problems[*at].programs.is_empty())
    }

    fn unjudged(&self, file: &HandedFile, cause: UnjudgedCause) -> UnjudgedFile {
        UnjudgedFile { origin: file.origin.clone(), name: self.hand_in.own_name(&file.path), cause }
    }

    /// `may_be_for_any` is false if it can only be for a problem that its path names.
    fn add_unmatched(&mut self, file: &HandedFile, cause: UnjudgedCause, may_be_for_any: bool) {
        let named = self.named_by_path(&file.path);
        for (at, found) in self.found.problems.iter_mut().enumerate() {
            if named.contains(&NamedProblem::Graded(at)) || (named.is_empty() && self.problems.len() == 1) {
                found.doubt = MatchDoubt::Likely;
            } else if may_be_for_any || named.is_empty() {
                found.doubt = found.doubt.max(MatchDoubt::Possibly);
            }
        }
        self.list_unmatched(file, cause);
    }

    fn list_unmatched(&mut self, file: &HandedFile, cause: UnjudgedCause) {
        let is_source = file.kind == HandedKind::Source;
        if is_source {
            self.found.passed_over.retain(|other| other.origin != file.origin);
        }
        let listed = &self.found.unmatched;
        if (is_source || listed.len() < MOST_LISTED) && listed.iter().all(|other| other.origin != file.origin)
        {
            self.found.unmatched.push(self.unjudged(file, cause));
        }
    }

    fn pass_over(&mut self, path: &Path, cause: UnjudgedCause) {
        self.found.passed_over.push(self.unjudged(self.hand_in.source_at(path), cause));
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
            name_words(&files::stem(&program.main)).iter().any(|word| word == "test" || word == "tests");
        let uses_test_library = || {
            let text = files::read_text(&program.main, MAX_HAND_IN_BYTES).unwrap_or_default();
            TEST_LIBRARIES.iter().any(|library| text.contains(library))
        };
        (is_tool || (is_named_test && (all.iter().any(is_tested) || uses_test_library())))
            && !self.ids.is_id(&stem)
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
                Err(cause) => self.add_unmatched(self.hand_in.source_at(&program.main), cause, true),
                Ok(_) => {}
            }
        }
        (0..self.problems.len()).for_each(|at| self.thin_out(at));
    }

    fn count_owners(&self, programs: &[PossibleProgram]) -> usize {
        let owner = |program: &PossibleProgram| {
            let path = self.hand_in.own_name(&program.main);
            let on_site = path.split('/').find_map(EntryName::on_site).map(|name| name.student.shown());
            let mut folders = path.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'));
            let folder = folders.find(|name| self.ids.named_by(name, "").is_empty());
            on_site.or(folder.filter(|name| may_be_student(name)).map(str::to_owned))
        };
        programs.iter().filter_map(owner).collect::<BTreeSet<_>>().len()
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
        self.found.seeming_students = self.found.seeming_students.max(self.count_owners(&programs));
        if programs.len() <= MAX_PROGRAMS_PER_PROBLEM {
            self.found.problems[at].programs = programs;
            return;
        }
        for program in programs {
            let cause = UnjudgedCause::TooManyPrograms(self.problems[at].id.clone());
            self.add_unmatched(self.hand_in.source_at(&program.main), cause, false);
        }
    }

    /// Where a problem has no program, one that was matched to another may be meant for it: `hw1_2.py`, or any
    /// of several in a `hw1.zip` that is all there is.
    fn withdraw_doubtful_programs(&mut self) {
        let lacking = (0..self.problems.len()).map(NamedProblem::Graded).filter(|it| self.lacks_program(it));
        let lacking: BTreeSet<_> = lacking.collect();
        let is_only_problem_met = lacking.len() + 1 == self.problems.len();
        for at in 0..self.problems.len() {
            let programs = std::mem::take(&mut self.found.problems[at].programs);
            let is_unnamed = |program: &&PossibleProgram| self.named_by_file(&program.main).is_empty();
            let are_for_any = is_only_problem_met && programs.iter().filter(is_unnamed).count() > 1;
            for program in programs {
                let mut others = self.ids.numbered_by(&files::stem(&program.main));
                let has_no_id = self.named_by_path(&program.main).is_empty();
                others
                    .retain(|it| lacking.contains(it) || (has_no_id && matches!(it, NamedProblem::Other(_))));
                if are_for_any && self.named_by_file(&program.main).is_empty() {
                    others.extend(lacking.iter().cloned());
                }
                if others.is_empty() {
                    self.found.problems[at].programs.push(program);
                    continue;
                }
                others.insert(NamedProblem::Graded(at));
                let cause = UnjudgedCause::SeveralProblems(others.iter().map(|it| self.id_of(it)).collect());
                self.add_unmatched(self.hand_in.source_at(&program.main), cause, true);
            }
        }
    }

    fn match_other_files(&mut self) {
        let has_programs = !self.found.unmatched.is_empty()
            || self.found.problems.iter().any(|found| !found.programs.is_empty())
            || self.found.passed_over.iter().any(|file| file.cause != UnjudgedCause::NoSolution);
        let lacks_any = self.found.problems.iter().any(|found| found.programs.is_empty());
        for file in &self.hand_in.files {
            let cause = match file.kind {
                HandedKind::Source if self.languages.for_file(&file.path).is_none() => {
                    UnjudgedCause::NoLanguage
                }
                HandedKind::Source => UnjudgedCause::NoSolution,
                _ => UnjudgedCause::NotSource(file.kind.clone()),
            };
            let is_program = matches!(file.kind, HandedKind::Link | HandedKind::Notebook)
                || cause == UnjudgedCause::NoLanguage;
            if matches!(file.kind, HandedKind::Archive | HandedKind::Unreadable(_)) {
                self.add_unmatched(file, cause, true);
            } else if is_program {
                let meant = self.problem_of(&file.path);
                if !matches!(meant, Err(UnjudgedCause::OtherProblem(_))) {
                    self.add_unmatched(file, cause, meant.is_err());
                }
            } else if lacks_any {
                self.doubt_missing_work(file, cause, has_programs);
            }
        }
    }

    /// A file that is no program matters only where it may be all that there is for a problem.
    fn doubt_missing_work(&mut self, file: &HandedFile, cause: UnjudgedCause, has_programs: bool) {
        let mut named = self.named_by_path(&file.path);
        let is_typed = TYPED_TEXTS.contains(&files::name(&file.path).as_str());
        let may_be_for_any = named.is_empty() && (is_typed || !has_programs);
        if named.is_empty() {
            named = self.ids.numbered_by(&files::stem(&file.path));
        }
        let is_meant = |it: &NamedProblem| self.lacks_program(it) && (may_be_for_any || named.contains(it));
        let meant: Vec<_> =
            (0..self.problems.len()).filter(|at| is_meant(&NamedProblem::Graded(*at))).collect();
        if !meant.is_empty() && may_be_work(file, !self.named_by_file(&file.path).is_empty()) {
            meant.into_iter().for_each(|at| self.found.problems[at].doubt = MatchDoubt::Likely);
            self.list_unmatched(file, cause);
        }
    }
}

/// Of two sources that import each other, the one without an entry point is the part.
fn is_part_of_another(program: &PossibleProgram, all: &[PossibleProgram]) -> bool {
    let mut importers = all.iter().filter(|other| other.parts.contains(&program.main));
    importers.any(|other| !program.parts.contains(&other.main) || (other.is_whole && !program.is_whole))
}

fn may_be_work(file: &HandedFile, is_named_for_problem: bool) -> bool {
    let [stem, extension] =
        [files::stem(&file.path), files::extension(&file.path).into()].map(|it| it.to_lowercase());
    let is_own_case =
        case_names::looks_like_case(&file.path) && !(is_named_for_problem && stem.contains("answer"));
    let is_other = NEVER_WORK.contains(&stem.as_str()) || NEVER_WORK.contains(&extension.as_str());
    file.kind != HandedKind::Other
        || (is_named_for_problem && extension == "md")
        || !(is_own_case || is_other)
}
