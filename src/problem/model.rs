//! A problem, whatever format it was read from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Case, DerivedTime, Draft, ProblemFolder, Solution};
use crate::config::{ProblemKeys, Protocol, Workspace};
use crate::files;
use crate::limits::Limits;
use crate::source::{Extras, Source};

pub type Note = String;
pub type Unsupported = String;

pub struct Problem {
    pub id: String,
    pub dir: PathBuf,
    pub format: Format,
    /// The flags over its own keys over the defaults.
    pub keys: ProblemKeys,
    pub task: Task,
    pub jury: Jury,
    pub groups: Vec<Group>,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
    /// Set if no time limit is stated, and the format says how to get one.
    pub derived_time: Option<DerivedTime>,
    pub notes: Vec<Note>,
    pub extras: Arc<Extras>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Plain,
    Icpc,
    Polygon,
}

/// How a solution meets a case.
pub enum Task {
    /// It reads the whole input, and its output is checked afterwards.
    Batch,
    Interactive {
        interactor: Source,
    },
    /// Its solutions cannot be judged faithfully.
    Unsupported(Unsupported),
}

/// The problem's own programs.
pub struct Jury {
    /// All of them must accept.
    pub checkers: Vec<Source>,
    pub generator: Option<Source>,
    pub limits: Limits,
}

pub struct Group {
    pub name: String,
}

impl Problem {
    pub fn load(folder: &ProblemFolder, workspace: &Workspace, flags: &ProblemKeys) -> Result<Self> {
        let draft = Draft::load(folder, workspace, flags)?;
        let mut names: Vec<_> = draft.cases.iter().filter_map(|case| case.group.clone()).collect();
        names.dedup();
        Ok(Self {
            format: match draft.is_package {
                true if super::is_polygon(&draft.dir) => Format::Polygon,
                true => Format::Icpc,
                false => Format::Plain,
            },
            id: draft.id,
            dir: draft.dir,
            keys: draft.keys,
            task: match (draft.unsupported, draft.interactor) {
                (Some(reason), _) => Task::Unsupported(reason),
                (None, Some(interactor)) => Task::Interactive { interactor },
                (None, None) => Task::Batch,
            },
            jury: Jury { checkers: draft.checkers, generator: draft.generator, limits: draft.jury_limits },
            groups: names.into_iter().map(|name| Group { name }).collect(),
            cases: draft.cases,
            solutions: draft.solutions,
            derived_time: draft.derived_time,
            notes: draft.notes,
            extras: draft.extras,
        })
    }

    pub fn is_package(&self) -> bool {
        self.format != Format::Plain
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
        self.groups.iter().find(|group| Some(&group.name) == case.group.as_ref())
    }

    pub fn source(&self, path: PathBuf, workspace: &Workspace) -> Source {
        Source::new(path, &workspace.languages, &self.extras)
    }

    /// Whether it is a contest in one folder, where each source has the cases that bear its name.
    pub fn shares_out_cases(&self) -> bool {
        self.solutions.iter().any(|solution| solution.own_cases.is_some())
    }

    pub fn protocol(&self) -> Protocol {
        self.keys.protocol.unwrap_or_default()
    }

    /// The real paths that a solution must not read.
    pub fn secrets(&self) -> impl Iterator<Item = PathBuf> {
        let linked =
            self.cases.iter().filter(|case| case.is_linked).filter_map(|case| case.answer.as_ref()?.path());
        [&*self.dir].into_iter().chain(linked).map(files::real)
    }
}
