//! What a reporter is told. Nothing changes after it has been reported.

use super::plan::Plan;
use super::results::{Judged, SolutionResult};
use super::submission::Submission;
use crate::judge::{CaseResult, PreparedSolution};
use crate::problem::Solution;
use crate::verdict::Verdict;

/// The cases of one solution arrive in order, and so do the solutions.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Planned(&'a Plan),
    /// A few times a second.
    Progress(Progress<'a>),
    /// Only before a run that a person attends.
    Starting(&'a Submission, &'a PreparedSolution),
    Case(&'a Submission, &'a CaseResult),
    Judged(&'a Submission, &'a SolutionResult),
    Finished(&'a Plan, &'a [Judged]),
}

#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub done: usize,
    pub total: usize,
    pub solution: &'a Solution,
    pub activity: Activity,
}

#[derive(Clone, Copy)]
pub enum Activity {
    Compiling,
    Running,
    /// Timing one of the jury's solutions, to derive the time limit.
    Calibrating,
    Diagnosing,
    Hunting {
        seed: u64,
    },
    /// Measuring how the time grows.
    Timing {
        size: u64,
    },
    Shrinking {
        verdict: Verdict,
        bytes: u64,
    },
}

pub trait Reporter: Send {
    fn event(&mut self, event: Event);
}

impl<F: FnMut(Event) + Send> Reporter for F {
    fn event(&mut self, event: Event) {
        self(event)
    }
}
