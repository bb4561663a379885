//! `judge verify`.

use anyhow::Result;

use crate::cli::{Global, ProblemWork};
use crate::engine::{PlanNote, Status};
use crate::report::VerificationReport;
use crate::report::screen::Console;
use crate::workflow::verify;

pub fn run(arguments: &ProblemWork, global: &Global) -> Result<Status> {
    let mut report = VerificationReport::new(Console::standard(), global.format, arguments.detail());
    let mut status = Status::AsExpected;
    let plan = arguments.for_each_problem(global, |work, problem, plan| {
        plan.notes.extend(PlanNote::all_of(problem));
        let verification = verify::run(work, problem);
        if !work.is_cancelled() {
            report.add(&verification);
            status = status.max(verification.status());
        }
    })?;
    let status = status.max(Status::of_run(&plan, &[]));
    report.finish(&plan, status);
    Ok(status)
}
