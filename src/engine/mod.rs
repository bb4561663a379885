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

pub use bench::Bench;
pub use diagnose::diagnose;
pub use plan::{Entry, Plan, Selection};
pub use prepare::{Jury, Trial, jury_program};
pub use report::{CaseResult, Evidence, Report, Standing};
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
    Judged(&'a Entry, &'a Report),
    /// One report for each entry of the plan.
    Finished(&'a Plan, &'a [Report]),
}

pub trait Reporter: Send {
    fn event(&mut self, event: Event);
}
