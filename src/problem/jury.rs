//! The problem's own programs, and the kind of task that they make it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::config::{Languages, ProblemKeys, Protocol};
use crate::files;
use crate::limits::{GIB, Limits};
use crate::source::{Extras, Grader, Source};

/// How a solution is run on a case.
pub enum Task {
    /// It reads the whole input, and its output is checked afterwards.
    Batch,
    /// It talks to the interactor, which reads the input.
    Interactive { interactor: Source },
    /// Its solutions cannot be judged faithfully.
    Unsupported(Unsupported),
}

/// Why a problem's solutions cannot be judged faithfully.
#[derive(Clone, Debug, PartialEq)]
pub enum Unsupported {
    /// The problem in this folder is interactive, but has no interactor.
    NoInteractor(PathBuf),
    FormatVersion(String),
    /// A type of problem as its package names it, such as `submit-answer`.
    ProblemType(String),
    /// Its checker is there only as a compiled program, or in a language that is not set up.
    CheckerWithoutSource,
    /// Its checker is called in the way of this tool, which is not one of our protocols.
    ForeignChecker(&'static str),
    /// This settings file names a validator that the package does not hold.
    ProgramOnServer(&'static str),
}

/// The programs that make and check cases. An interactor belongs to the [`Task`].
pub struct Jury {
    /// All of them must accept.
    pub checkers: Vec<Source>,
    pub generator: Option<Source>,
    /// A solution is built with the first that is in its language.
    pub graders: Vec<Grader>,
    pub passes: Passes,
    pub limits: Limits,
}

/// How often a solution is run on each case.
#[derive(Clone, Debug, PartialEq)]
pub enum Passes {
    /// After each pass, the checker or the interactor may write the input of another.
    UpTo(usize),
    /// Each pass but the first gets what the one before it left. There are at least two.
    Fixed(Vec<PassKind>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassKind {
    Batch,
    Dialogue,
}

impl Passes {
    pub const ONE: Self = Self::UpTo(1);
    /// A problem that states more is refused.
    pub const MOST: usize = 1000;
}

impl Jury {
    pub(super) fn none() -> Self {
        let ProvidedJury { checkers, graders, passes, limits, .. } = ProvidedJury::default();
        Self { checkers, generator: None, graders, passes, limits }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JuryRole {
    Checker,
    Interactor,
    Generator,
    Validator,
    /// It is built with a solution, and calls it.
    Grader,
}

impl JuryRole {
    pub const ALL: [Self; 5] =
        [Self::Checker, Self::Interactor, Self::Generator, Self::Validator, Self::Grader];

    /// The settings key that names the program.
    pub fn key(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Grader => "grader",
        }
    }

    pub fn named_in(self, keys: &ProblemKeys) -> Option<&Path> {
        match self {
            Self::Checker => keys.checker.as_deref(),
            Self::Interactor => keys.interactor.as_deref(),
            Self::Generator => keys.generator.as_deref(),
            Self::Validator => keys.validator.as_deref(),
            Self::Grader => keys.grader.as_deref(),
        }
    }
}

/// What a format provides by itself, before the user's settings have their say.
pub struct ProvidedJury {
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    pub graders: Vec<Grader>,
    pub passes: Passes,
    pub limits: Limits,
    pub unsupported: Option<Unsupported>,
}

impl Default for ProvidedJury {
    fn default() -> Self {
        let limits = Limits::for_jury(Duration::from_secs(10), 2 * GIB);
        Self {
            checkers: Vec::new(),
            interactor: None,
            graders: Vec::new(),
            passes: Passes::ONE,
            limits,
            unsupported: None,
        }
    }
}

impl ProvidedJury {
    /// The task and jury of the problem in `dir`. Programs that `keys` name replace the provided ones.
    pub fn resolve(
        self,
        dir: &Path,
        keys: &ProblemKeys,
        languages: &Languages,
        extras: &Arc<Extras>,
    ) -> Result<(Task, Jury)> {
        for role in JuryRole::ALL {
            if let Some(path) = role.named_in(keys).filter(|path| !path.exists()) {
                let key = role.key();
                bail!("the {key} {} does not exist; correct `{key}` in the settings", files::shown(path));
            }
        }
        let named =
            |role: JuryRole| role.named_in(keys).map(|path| Source::new(path.to_owned(), languages, extras));
        let checkers = named(JuryRole::Checker).map_or(self.checkers, |checker| vec![checker]);
        let interactor = named(JuryRole::Interactor).or(self.interactor);
        let generator = named(JuryRole::Generator);

        let interactor = interactor.filter(|_| keys.interactive != Some(false));
        if interactor.is_some() && matches!(keys.protocol, Some(Protocol::Boj | Protocol::Cms)) {
            bail!("{}: an interactor needs the protocol \"testlib\" or \"icpc\"", files::shown(dir));
        }
        let task = match (interactor, self.unsupported) {
            (None, _) if keys.interactive == Some(true) => {
                Task::Unsupported(Unsupported::NoInteractor(dir.to_owned()))
            }
            (_, Some(reason)) => Task::Unsupported(reason),
            (Some(interactor), None) => Task::Interactive { interactor },
            (None, None) => Task::Batch,
        };
        Ok((
            task,
            Jury { checkers, generator, graders: self.graders, passes: self.passes, limits: self.limits },
        ))
    }
}
