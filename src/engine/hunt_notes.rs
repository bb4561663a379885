//! What a hunt adds to a solution's result.

use std::path::PathBuf;
use std::time::Duration;

use crate::judge::CaseResult;
use crate::verdict::Verdict;

/// Why a hunt says nothing about the solution.
#[derive(Clone, Debug)]
pub enum HuntFault {
    /// The shape or the generator gave none.
    NoInput(String),
    ReferenceFailed {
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
}

impl HuntFault {
    pub fn is_reference_out_of_resources(&self) -> bool {
        matches!(self, Self::ReferenceFailed { result, .. } if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit))
    }
}

#[derive(Clone, Debug)]
pub enum HuntNote {
    Found { input: u64, origin: HuntOrigin },
    NoFailure { inputs: u64, were_largest: bool, origin: HuntOrigin },
    Saved(PathBuf),
    AlreadySaved(PathBuf),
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
