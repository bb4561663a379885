//! Problems as they lie on disk: finding them, and reading each format into one [`Problem`].

mod case;
mod discover;
mod icpc;
mod model;
pub mod pairing;
mod plain;
mod polygon;
mod shares;
mod solutions;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

pub use case::{Case, CaseOptions};
pub use discover::{ProblemFinder, ProblemFolder, Target};
pub use model::{Format, Group, Jury, Note, Problem, Task, Unsupported};
pub use polygon::is_package as is_polygon;
pub use solutions::{ScopedRule, Solution, SolutionKind};

use crate::config::{PROBLEM_FILE, ProblemKeys, Protocol, Workspace};
use crate::limits::{GIB, Limits, MAX_CASES};
use crate::source::{Extras, Source};
use crate::{files, text};

struct Draft {
    pub id: String,
    pub dir: PathBuf,
    /// The flags over its own keys over the defaults.
    pub keys: ProblemKeys,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
    /// All of them must accept.
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    pub generator: Option<Source>,
    pub jury_limits: Limits,
    /// Set if no time limit is stated, and the format says how to get one.
    pub derived_time: Option<DerivedTime>,
    /// Why its solutions cannot be judged faithfully.
    pub unsupported: Option<String>,
    pub notes: Vec<String>,
    pub extras: Arc<Extras>,
    pub is_package: bool,
}

/// The slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl DerivedTime {
    pub fn limit(&self, slowest: Duration) -> Duration {
        self.resolution
            * (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil().max(1.0) as u32
    }
}

/// Whether the folder describes itself as a contest package.
pub fn is_package(dir: &Path) -> bool {
    polygon::is_package(dir) || icpc::is_package(dir)
}

impl Draft {
    pub fn load(place: &ProblemFolder, workspace: &Workspace, flags: &ProblemKeys) -> Result<Self> {
        let settings = place.dir.join(PROBLEM_FILE);
        let own = if settings.symlink_metadata().is_ok() {
            ProblemKeys::read(&settings, workspace)?
        } else {
            ProblemKeys::default()
        };
        let mut problem = Self {
            id: place.id.clone(),
            dir: place.dir.clone(),
            keys: flags.clone().over(&own),
            cases: Vec::new(),
            solutions: Vec::new(),
            checkers: Vec::new(),
            interactor: None,
            generator: None,
            jury_limits: Limits::for_jury(Duration::from_secs(10), 2 * GIB),
            derived_time: None,
            unsupported: None,
            notes: Vec::new(),
            extras: Arc::new(Extras {
                header_dirs: vec![place.dir.clone(), workspace.root.clone()],
                ..Extras::default()
            }),
            is_package: true,
        };
        if polygon::is_package(&place.dir) {
            polygon::read(&mut problem, workspace)?;
        } else if icpc::is_package(&place.dir) {
            icpc::read(&mut problem, workspace)?;
        } else {
            problem.is_package = false;
            plain::read(&mut problem, workspace)?;
        }
        if problem.cases.len() > MAX_CASES {
            bail!("{} has more than the limit of {MAX_CASES} cases; split it", files::shown(&place.dir));
        }
        problem.apply_named_programs(workspace)?;
        if !problem.checkers.is_empty() && (flags.tolerance.is_some() || flags.compare.is_some()) {
            problem.notes.push("its checker decides, not -e or --compare".into());
        }
        let own_solutions = solutions::in_solutions_folder(&mut problem, workspace)?;
        problem.solutions.extend(own_solutions);
        Ok(problem)
    }

    /// Programs that the settings name replace those that were found.
    fn apply_named_programs(&mut self, workspace: &Workspace) -> Result<()> {
        let source = |role: &str, path: &Option<PathBuf>| match path {
            Some(path) if !path.exists() => {
                bail!("the {role} {} does not exist; correct `{role}` in the settings", files::shown(path))
            }
            _ => Ok(path.clone().map(|path| self.source(path, workspace))),
        };
        let (checker, interactor) =
            (source("checker", &self.keys.checker)?, source("interactor", &self.keys.interactor)?);
        self.generator = source("generator", &self.keys.generator)?.or(self.generator.take());
        self.interactor = interactor.or(self.interactor.take());
        if let Some(checker) = checker {
            self.checkers = vec![checker];
        }
        let is_unanswered = !self.cases.is_empty() && self.cases.iter().all(|case| case.answer.is_none());
        // An empty answer is not assumed: a checker that compares would accept a silent program.
        if is_unanswered && !self.is_package && !self.checkers.is_empty() && self.interactor.is_none() {
            self.notes.push("the checker needs an answer file for each case; it may be empty".into());
        }
        match (&self.interactor, self.keys.interactive) {
            (Some(_), Some(false)) => self.interactor = None,
            (Some(_), _) if self.protocol() == Protocol::Boj => {
                bail!(
                    "{}: an interactor needs the protocol \"testlib\" or \"icpc\"",
                    files::shown(&self.dir)
                );
            }
            (None, Some(true)) => {
                self.unsupported = Some(format!(
                    "the problem is interactive; add an interactor.* to {}",
                    files::shown(&self.dir)
                ));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn source(&self, path: PathBuf, workspace: &Workspace) -> Source {
        Source::new(path, &workspace.languages, &self.extras)
    }

    pub fn protocol(&self) -> Protocol {
        self.keys.protocol.unwrap_or_default()
    }

    fn note_paths(&mut self, what: &str, paths: &[PathBuf]) {
        if !paths.is_empty() {
            let names: Vec<_> = paths
                .iter()
                .map(|path| path.strip_prefix(&self.dir).map_or_else(|_| files::shown(path), files::slashed))
                .collect();
            self.notes.push(format!("{what}: {}", text::some_of(&names)));
        }
    }
}
