//! How a search ended, and what it tried on the way.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::trial::{FailedRun, Pass};
use crate::inputs::{Input, ReferenceFault, Violation};
use crate::judge::{CaseResult, Usage};
use crate::verdict::Verdict;

pub struct Searched {
    pub end: SearchEnd,
    pub counts: TrialCounts,
    pub notes: Vec<SearchNote>,
}

pub enum SearchEnd {
    NoFailure,
    Found {
        /// That of a hunt's input, before it was shrunk.
        number: Option<u64>,
        run: Box<FailedRun>,
    },
    Fault(SearchFault),
}

impl From<SearchFault> for Searched {
    fn from(fault: SearchFault) -> Self {
        Self { end: SearchEnd::Fault(fault), counts: TrialCounts::default(), notes: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct TrialCounts {
    /// Every input that was made, whatever became of it.
    pub made: u64,
    /// The digests of the inputs that passed.
    pub(super) passed: HashSet<blake3::Hash>,
    /// The inputs that had passed before.
    pub repeats: u64,
    /// The largest size of an input that passed, and the name of that size.
    pub largest: Option<(u64, String)>,
    /// The same of those whose output was held against an answer or an interactor.
    pub largest_compared: Option<(u64, String)>,
    pub invalid: u64,
    /// The number of the first invalid input, and what is wrong with it.
    pub first_invalid: Option<(u64, Arc<Violation>)>,
    /// The unconfirmed inputs on which the jury failed.
    pub unanswered: u64,
    /// The inputs that the reference ran out on, or was expected to.
    pub beyond_reference: u64,
    /// The inputs that were left out to save time.
    pub passed_over: u64,
    /// The inputs that took the place of one that a draft could not make.
    pub stand_ins: u64,
    pub worst: Usage,
    pub quickest: Option<Duration>,
    /// The time of each of the largest inputs that passed, with its index among them.
    pub(super) largest_times: Vec<(Duration, u64)>,
}

impl TrialCounts {
    /// How many different inputs passed.
    pub fn passed(&self) -> u64 {
        self.passed.len() as u64
    }

    pub fn were_compared(&self) -> bool {
        self.largest_compared.is_some()
    }

    pub(super) fn has_passed(&self, input: &Input) -> bool {
        self.passed.contains(&blake3::hash(&input.text))
    }

    /// Returns whether the input is a new one.
    pub(super) fn add_pass(&mut self, input: &Input, pass: Pass) -> bool {
        let is_new = self.passed.insert(blake3::hash(&input.text));
        self.repeats += u64::from(!is_new);
        let (size, name) = input.size();
        let compared = (pass.verdict == Verdict::Accepted).then_some(&mut self.largest_compared);
        for largest in compared.into_iter().chain([&mut self.largest]) {
            if largest.as_ref().is_none_or(|(largest, _)| size > *largest) {
                *largest = Some((size, name.to_owned()));
            }
        }
        self.quickest = Some(self.quickest.map_or(pass.usage.cpu, |quickest| quickest.min(pass.usage.cpu)));
        if !pass.is_debug_build {
            self.worst = self.worst.max(pass.usage);
        }
        is_new
    }

    pub(super) fn add_invalid(&mut self, number: u64, violation: Arc<Violation>) {
        self.invalid += 1;
        if self.first_invalid.as_ref().is_none_or(|(first, _)| number < *first) {
            self.first_invalid = Some((number, violation));
        }
    }

    /// For a search with no failure: a fault if nothing passed either, since every input was invalid.
    pub(super) fn end(&self) -> SearchEnd {
        match &self.first_invalid {
            Some((_, first)) if self.passed.is_empty() => {
                SearchEnd::Fault(SearchFault::AllInvalid(first.clone()))
            }
            _ => SearchEnd::NoFailure,
        }
    }
}

#[derive(Clone, Debug)]
pub enum SearchNote {
    Shrunk {
        from: String,
        bytes_before: u64,
        bytes_after: u64,
    },
    ShrinkingStopped(Duration),
    /// Shrinking ended early, as a smaller input could not be made or tried.
    ShrinkingFailed(SearchFault),
    FailsOnlySometimes,
    /// The slowest ways were changed this many times, and tried at this size, which has this name.
    Mutated {
        times: u64,
        size: (u64, String),
    },
}

/// Why a search says nothing about the solution.
#[derive(Clone, Debug)]
pub enum SearchFault {
    /// An error in making an input or in checking it.
    NoInput(String),
    Reference(ReferenceFault),
    /// The reference printed nothing, or no number, on an unconfirmed input.
    VoidAnswer,
    /// The checker or the judge failed.
    NotJudged(Box<CaseResult>),
    /// A wrong answer cannot be shrunk, since nothing knows the answers of the smaller inputs.
    NeedsReference,
    /// The case that was to be shrunk has this name.
    InvalidCase(String, Arc<Violation>),
    OnInput {
        number: u64,
        seed: u64,
        fault: Box<SearchFault>,
    },
    /// This is wrong with the first.
    AllInvalid(Arc<Violation>),
    /// It was this, or the like, on every input.
    AllUnanswered(Box<SearchFault>),
}

impl SearchFault {
    /// Such a fault says nothing of the input, so it is never a reason to drop one.
    pub(super) fn is_breakdown(&self) -> bool {
        matches!(self, Self::NoInput(_))
    }

    pub(super) fn is_reference_out_of_resources(&self) -> bool {
        matches!(self, Self::Reference(fault) if fault.is_out_of_resources())
    }
}

impl From<ReferenceFault> for SearchFault {
    fn from(fault: ReferenceFault) -> Self {
        Self::Reference(fault)
    }
}

impl From<anyhow::Error> for SearchFault {
    fn from(error: anyhow::Error) -> Self {
        Self::NoInput(format!("{error:#}"))
    }
}
