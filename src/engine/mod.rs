//! Plans which solutions meet which cases, runs them on several workers, and tells a reporter what happens.

mod calibrate;
mod expectations;
pub mod history;
mod phases;
mod plan;
mod results;
mod schedule;
mod score;
mod scorer;
mod selection;
mod skipping;
mod tally;
mod workers;

pub use calibrate::calibrate;
pub use expectations::{SolutionReason, Status};
pub use phases::{diagnose_crash, run};
pub use plan::{Plan, PlanError, PlanNote, Submission};
pub use results::{Event, Judged, Reporter, SolutionNote, SolutionResult};
pub use score::{GroupScore, Score, max_score};
pub use scorer::rounded;
pub use selection::{Selection, solution_at, solutions_at, users_solution};
pub use workers::{
    Activity, Options, PROGRESS_EVERY, Progress, StopRule, Workers, side_by_side, with_progress,
};
