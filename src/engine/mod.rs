//! Plans which solutions meet which cases, runs them on several workers, and tells a reporter what happens.

mod calibrate;
mod event;
mod expectations;
pub mod history;
mod hunt_notes;
mod options;
mod phases;
mod plan;
mod results;
mod schedule;
mod score;
mod selection;
mod skipping;
mod submission;
mod tally;
mod workers;

pub use calibrate::calibrate;
pub use event::{Activity, Event, Progress, Reporter};
pub use expectations::{SolutionReason, Status};
pub use hunt_notes::{Finding, Growth, GrowthPoint, HuntFault, HuntNote, HuntOrigin};
pub use options::{Options, StopRule};
pub use phases::{diagnose_crash, run};
pub use plan::{Plan, PlanError, PlanNote};
pub use results::{Judged, Note, SolutionResult};
pub use score::{GroupScore, Score};
pub use selection::{Selection, solution_at};
pub use submission::{Coverage, Submission};
pub use workers::{side_by_side, with_progress};
