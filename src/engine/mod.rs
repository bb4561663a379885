//! Plans which solutions meet which cases, runs them on several workers, and tells a reporter what happens.

mod calibrate;
mod event;
pub mod history;
mod hunt_notes;
mod options;
mod phases;
mod plan;
mod results;
mod schedule;
mod selection;
mod submission;
mod tally;
mod workers;

pub use calibrate::calibrate;
pub use event::{Activity, Event, Progress, Reporter};
pub use hunt_notes::{Finding, Growth, GrowthPoint, HuntFault, HuntNote, HuntOrigin};
pub use options::{Options, StopRule};
pub use phases::{diagnose_crash, run};
pub use plan::{Plan, PlanError, PlanNote};
pub use results::{Judged, Note, SolutionReason, SolutionResult, Status};
pub use selection::{Selection, solution_at};
pub use submission::{Coverage, Submission};
pub use workers::{side_by_side, with_progress};
