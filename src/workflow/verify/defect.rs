//! What can be wrong with a problem.

use std::mem::discriminant;
use std::path::PathBuf;
use std::time::Duration;

use super::new_case::NewCase;
use crate::data::Data;
use crate::engine::{SolutionResult, Status};
use crate::inputs::Violation;
use crate::judge::CaseResult;
use crate::problem::{Case, Solution};
use crate::search::SearchFault;
use crate::shape::Unreached;
use crate::workflow::generate::Change;

pub struct Defect {
    pub severity: Severity,
    /// The name of the case that it is about.
    pub case: Option<String>,
    pub kind: DefectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

pub enum DefectKind {
    /// An error kept a part of the problem from being checked.
    NotChecked(String),
    /// The error that judging the problem would give, for the cases that it lacks.
    CasesMissing(String),
    NoCases,
    NoAnswer,
    /// A file is not what `gen` would leave.
    Stale(Change),
    /// It does not give the input that it gave `gen`.
    CommandNotRepeatable {
        command: String,
        input: PathBuf,
    },
    /// The generator of hunts, which has this name, gives different inputs for one seed and size.
    GeneratorNotRepeatable(String),
    /// With the error.
    GeneratorNotRerun(String),

    NothingChecksInputs,
    ValidatorNotRun(PathBuf),
    InvalidInput(Violation),
    DoubtfulInput(Violation),
    /// The package lists it as an input that must be refused.
    InvalidInputAccepted,
    /// None of them refuses it.
    ValidatorsAcceptJunk {
        validators: Vec<PathBuf>,
        junk: JunkInput,
    },
    BoundNotReached {
        bound: Unreached,
        /// The settings file and the line in it, as they are shown.
        place: String,
        /// The name of the group whose `input` or `where` sets the bound.
        group: Option<String>,
    },
    /// It has the input of the case of this name.
    Duplicate(String),

    SameAnswers {
        /// `None` if it is so of the whole problem.
        group: Option<String>,
        cases: usize,
        answer: Data,
    },
    AnswerRejected(Box<CaseResult>),
    JunkAccepted,
    InteractorAcceptsJunk,
    EmptyOutputAccepted,
    /// With what it said.
    CheckerFailsOnJunk(String),

    NoRightSolution,
    /// A solution did not get what is expected of it, or could not be judged.
    Unexpected {
        solution: Box<Solution>,
        result: Box<SolutionResult>,
        counterexample: Counterexample,
    },
    RightButSlow {
        solution: String,
        time: Duration,
        limit: Duration,
        margin: f64,
    },
    SlowButClose {
        solution: String,
        time: Duration,
        limit: Duration,
        margin: f64,
    },
}

pub enum JunkInput {
    Alone,
    /// It follows the input of the case of this name.
    After(String),
}

/// An input that would catch a wrong solution which the cases let through.
pub enum Counterexample {
    NotSought,
    NotFound,
    /// The hunt could not be made, or not to its end.
    HuntFailed(SearchFault),
    Found {
        input: Data,
        result: Box<CaseResult>,
        /// The name of the group that it was drawn for.
        group: Option<String>,
        /// A written shape, a generator or a validator stands behind it.
        is_confirmed: bool,
        /// Or the error that kept it from being written to the cache.
        new_case: Result<NewCase, String>,
    },
}

impl Defect {
    pub fn new(severity: Severity, kind: DefectKind) -> Self {
        Self { severity, case: None, kind }
    }

    pub fn error(kind: DefectKind) -> Self {
        Self::new(Severity::Error, kind)
    }

    pub fn warning(kind: DefectKind) -> Self {
        Self::new(Severity::Warning, kind)
    }

    pub fn not_checked(error: &anyhow::Error) -> Self {
        Self::error(DefectKind::NotChecked(format!("{error:#}")))
    }

    pub fn on(self, case: &Case) -> Self {
        Self { case: Some(case.name.clone()), ..self }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.kind {
            DefectKind::Unexpected { counterexample, .. } => Some(counterexample),
            _ => None,
        }
    }

    /// Whether both are the same kind of fault, if in other places.
    pub fn is_like(&self, other: &Self) -> bool {
        self.severity == other.severity && discriminant(&self.kind) == discriminant(&other.kind)
    }

    /// A fault of the jury that shows on some case is the problem's. One that lets nothing run leaves it unchecked.
    pub fn status(&self) -> Status {
        match &self.kind {
            _ if self.severity == Severity::Warning => Status::AsExpected,
            DefectKind::NotChecked(_) => Status::NotJudged,
            DefectKind::Unexpected { result, .. } if result.cases.is_empty() => result.status,
            _ => Status::Failed,
        }
    }
}
