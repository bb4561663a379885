//! `judge gen`.

use anyhow::Result;

use crate::cli::{Global, ProblemWork};
use crate::engine::Status;
use crate::report::GenerationReport;
use crate::report::screen::Console;
use crate::workflow::generate::{self, Mode};

pub fn run(arguments: &ProblemWork, global: &Global) -> Result<Status> {
    let mut report = GenerationReport::new(Console::standard(), global.format, arguments.detail());
    let plan = arguments.for_each_problem(global, |work, problem, plan| {
        match generate::run(work, problem, Mode::Write) {
            Ok(generation) => report.add(&problem.id, generation, plan),
            Err(error) => plan.add_error(Some(&problem.id), format!("{error:#}")),
        }
    })?;
    let status = Status::of_run(&plan, &[]);
    report.finish(&plan, status);
    Ok(status)
}
