//! Plans the work, runs it on several workers, and tells a reporter what happens.

mod bench;
mod calibrate;
mod diagnose;
pub mod history;
mod plan;
mod prepare;
mod report;
mod schedule;
mod tally;
mod workers;

pub use bench::CaseRunner;
pub use diagnose::diagnose;
pub use plan::{Plan, Selection, Submission};
pub use prepare::{Jury, PreparedSolution, jury_program};
pub use report::{CaseResult, Evidence, SolutionResult, Status};
pub use schedule::run;
pub use workers::with_progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopRule {
    FirstFailure,
    ThreeTimeLimits,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    pub stop: StopRule,
    pub debug: bool,
}

/// The cases of one solution arrive in order, and so do the solutions.
pub enum Event<'a> {
    Planned(&'a Plan),
    /// A few times a second.
    Progress {
        done: usize,
        total: usize,
        doing: &'a str,
    },
    Case(&'a CaseResult),
    Judged(&'a Submission, &'a SolutionResult),
    /// One report for each entry of the plan.
    Finished(&'a Plan, &'a [SolutionResult]),
}

pub trait Reporter: Send {
    fn event(&mut self, event: Event);
}
