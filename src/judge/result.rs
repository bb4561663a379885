//! What one solution got on one case.

use std::time::Duration;

use crate::check::Dialogue;
use crate::exec::Outcome;
use crate::explain::crash::Crash;
use crate::explain::{Excerpt, FirstDifference, Hint};
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub name: String,
    /// Its position among the problem's cases; `None` for an input that is not one of them.
    pub index: Option<usize>,
    pub verdict: Verdict,
    pub usage: Usage,
    pub reason: Option<Reason>,
    pub hints: Vec<Hint>,
    /// Kept for a solution's first failure and for outputs that nothing checks.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

/// Why a case got its verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Differs(FirstDifference),
    /// The limit that the run broke, or how the program ended.
    Run(String),
    /// What the checker or the interactor said.
    Jury(String),
    /// What went wrong on the judge's side.
    Fault(String),
    JuryAcceptsAnything {
        is_interactor: bool,
    },
    SkippedAfterFailure,
    SkippedAfterTimeLimits,
}

/// The texts that a card shows.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    pub got: Option<Excerpt>,
    /// The two differ only in white space.
    pub only_layout: bool,
    pub stderr: String,
    pub dialogue: Option<Dialogue>,
    /// A crash that a debug build could tell more about.
    pub unexplained_crash: Option<Crash>,
}

impl CaseResult {
    pub fn without_run(name: &str, verdict: Verdict, reason: Option<Reason>) -> Self {
        Self {
            name: name.to_owned(),
            index: None,
            verdict,
            usage: Usage::default(),
            reason,
            hints: Vec::new(),
            evidence: None,
        }
    }

    pub fn unexplained_crash(&self) -> Option<&Crash> {
        self.evidence.as_ref()?.unexplained_crash.as_ref()
    }
}

impl Usage {
    pub fn of(outcome: &Outcome) -> Self {
        Self { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory }
    }

    /// The larger of each measure.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}
