//! A problem, whatever format it was read from.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::authoring::Authoring;
use super::file_roles::FileRoles;
use super::scoring::Scoring;
use super::{Case, Group, Jury, Note, Solution, Task, Unsupported};
use crate::config::{ProblemKeys, Protocol, Workspace};
use crate::files;
use crate::source::{Extras, Source};

/// Where a problem is, before it has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemFolder {
    pub id: String,
    /// Where one folder holds several problems, each in a file, this is that file.
    pub dir: PathBuf,
}

pub struct Problem {
    pub id: String,
    /// As in [`ProblemFolder`], so no two problems have the same.
    pub dir: PathBuf,
    pub format: Format,
    /// The flags, then `problem.toml`, then the package's own settings or the workspace's defaults.
    pub keys: ProblemKeys,
    pub task: Task,
    pub jury: Jury,
    pub groups: Vec<Group>,
    pub cases: Vec<Case>,
    /// `None` if its cases only pass or fail.
    pub scoring: Option<Scoring>,
    pub solutions: Vec<Solution>,
    /// Set if no time limit is stated, and the format says how to get one.
    pub derived_time: Option<DerivedTime>,
    /// What each file in its folder and its solutions folder is for.
    pub files: FileRoles,
    pub notes: Vec<Note>,
    /// What is added to a program that the user names.
    pub extras: Arc<Extras>,
    pub authoring: Authoring,
}

/// The facts about a format that matter outside its reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub name: &'static str,
    /// A folder that has any of these files is a problem in this format.
    pub markers: &'static [&'static str],
    /// A package is a contest system's format, which states its own limits and jury.
    pub is_package: bool,
    /// `None` if a case cannot be added by writing two files.
    pub new_cases: Option<CaseFolder>,
}

/// Where a format keeps the cases that are added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaseFolder {
    /// Relative to the problem's folder.
    pub path: &'static str,
    /// What the names of the cases in it start with.
    pub name_prefix: &'static str,
    pub answer_extension: &'static str,
}

/// The slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl DerivedTime {
    pub fn limit(&self, slowest: Duration) -> Duration {
        let steps = slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64();
        self.resolution * steps.ceil().max(1.0) as u32
    }
}

impl Problem {
    pub fn is_package(&self) -> bool {
        self.format.is_package
    }

    pub fn interactor(&self) -> Option<&Source> {
        match &self.task {
            Task::Interactive { interactor } => Some(interactor),
            Task::Batch | Task::Unsupported(_) => None,
        }
    }

    pub fn unsupported(&self) -> Option<&Unsupported> {
        match &self.task {
            Task::Unsupported(reason) => Some(reason),
            Task::Batch | Task::Interactive { .. } => None,
        }
    }

    pub fn group_of(&self, case: &Case) -> Option<&Group> {
        self.groups.get(case.group?)
    }

    pub fn source(&self, path: PathBuf, workspace: &Workspace) -> Source {
        Source::new(path, &workspace.languages, &self.extras)
    }

    /// Whether it is a contest in one folder, where each source has the cases that bear its name.
    pub fn shares_out_cases(&self) -> bool {
        self.solutions.iter().any(|solution| solution.own_cases.is_some())
    }

    /// The folder whose files the package puts in the solution's working folder.
    pub fn working_files(&self, solution: &Solution) -> Option<PathBuf> {
        let included = self.extras.overlays.as_ref()?;
        let own = solution.language().map(|language| language.family.rules().icpc_name(&language.name));
        own.into_iter().chain(["default"]).map(|name| included.join(name)).find(|folder| folder.is_dir())
    }

    pub fn protocol(&self) -> Protocol {
        self.keys.protocol.unwrap_or_default()
    }

    /// The real paths that a solution must not read.
    pub fn secrets(&self) -> impl Iterator<Item = PathBuf> {
        let linked_cases = self.cases.iter().filter(|case| case.is_linked);
        let linked_answers = linked_cases.filter_map(|case| case.answer.as_ref()?.path());
        let folder = if self.dir.is_file() { files::parent(&self.dir) } else { &self.dir };
        [folder].into_iter().chain(linked_answers).map(files::real)
    }
}
