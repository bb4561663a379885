//! What a hunt adds to a solution's result.

use std::path::PathBuf;
use std::time::Duration;

use crate::data::Data;
use crate::judge::{CaseResult, Usage};
use crate::verdict::Verdict;

/// The input that a solution failed on.
#[derive(Clone, Debug)]
pub struct Finding {
    pub input: Data,
    pub answer: Option<Data>,
    pub saved: Option<PathBuf>,
}

/// How a solution's time grows with the size of its input.
#[derive(Clone, Debug)]
pub struct Growth {
    /// What is counted, such as `n`.
    pub size_name: String,
    /// The slowest run at each size, smallest first.
    pub points: Vec<GrowthPoint>,
    pub exponent: Option<f64>,
    /// The size near which the time limit is passed.
    pub limit_at: Option<u64>,
    pub limit: Duration,
    /// No valid input is larger than the last point.
    pub reaches_largest: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct GrowthPoint {
    pub size: u64,
    pub usage: Usage,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub enum HuntNote {
    Found {
        input: u64,
        origin: HuntOrigin,
    },
    Shrunk {
        from: String,
        bytes_before: u64,
        bytes_after: u64,
    },
    NoFailure {
        inputs: u64,
        were_largest: bool,
        origin: HuntOrigin,
    },
    /// The inputs come from a draft of the problem with this id.
    Drafted(String),
    /// The finding was made from a draft, so it may be no valid input.
    MayBeInvalid {
        is_saved: bool,
    },
    /// The finding passes the bounds of the cases, which is all that is known of the statement's.
    BeyondCases,
    /// Nothing failed, but a draft's inputs say little about time.
    OnlySmallInputs,
    /// The reference failed on this many of a draft's inputs.
    Dropped(u64),
    AnswersNotCompared {
        has_checker: bool,
    },
    Saved(PathBuf),
    AlreadySaved(PathBuf),
    /// The saved case has no answer, so a later run only shows whether it crashes or is too slow.
    SavedWithoutAnswer {
        problem: String,
        case: String,
    },
    FoundOnDebugBuild,
    ShrinkingStopped(Duration),
    FailsOnlySometimes,
    GeneratorIgnoresSeed,
}

/// What it takes to repeat a hunt.
#[derive(Clone, Debug)]
pub struct HuntOrigin {
    pub reference: Option<String>,
    pub seed: u64,
}

/// Why a hunt says nothing about the solution.
#[derive(Clone, Debug)]
pub enum HuntFault {
    /// The shape or the generator gave none.
    NoInput(String),
    ReferenceFailed {
        name: String,
        result: Box<CaseResult>,
    },
    /// The checker does not accept the reference's output as its own answer.
    ReferenceRejected {
        name: String,
        result: Box<CaseResult>,
    },
    /// On one of the problem's own cases.
    ReferenceIsWrong {
        name: String,
        result: Box<CaseResult>,
    },
    /// The checker or the judge failed.
    NotJudged(Box<CaseResult>),
    /// A wrong answer cannot be shrunk, since nothing knows the answers of the smaller inputs.
    NeedsReference,
    OnInput {
        number: u64,
        seed: u64,
        fault: Box<HuntFault>,
    },
    /// The reference could not answer every input, and the solution passed those that it did.
    InputsTooLarge {
        answered: u64,
        seed: u64,
        fault: Box<HuntFault>,
    },
    /// It was this, or the like, on every input of a draft.
    AllDropped(Box<HuntFault>),
}

impl HuntFault {
    pub fn is_reference_out_of_resources(&self) -> bool {
        let Self::ReferenceFailed { result, .. } = self else { return false };
        matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
    }
}
