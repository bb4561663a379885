//! `judge export`.

use anyhow::{Result, bail};

use crate::cli::{ExportArgs, Global, SettingArgs};
use crate::engine::{PlanNote, Status};
use crate::files;
use crate::problem::ProblemFinder;
use crate::report::VerificationReport;
use crate::report::screen::{self, Console};
use crate::report::wording::Worded;
use crate::workflow::export;

pub fn run(arguments: &ExportArgs, global: &Global) -> Result<Status> {
    let running = arguments.running;
    let setting = SettingArgs { targets: Vec::from_iter(arguments.id.clone()), running };
    let count = ProblemFinder::new(&super::workspace()?).discover(&setting.targets).targets.len();
    if count > 1 {
        bail!("a package holds one problem, and here are {count}; name one");
    }
    let destination = files::absolute(&arguments.output);
    let mut report = VerificationReport::new(Console::standard(), global.format, running.detail());
    let (mut status, mut created) = (Status::AsExpected, Vec::new());
    let plan = setting.for_each_problem(global, |workers, problem, plan| {
        plan.notes.extend(PlanNote::all_of(problem));
        let mut refuse =
            |reason: String| plan.add_error(Some(&problem.id), format!("not exported: {reason}"));
        match export::run(workers, problem, &destination) {
            _ if workers.is_cancelled() => {}
            Err(error) => refuse(format!("{error:#}")),
            Ok(export) => {
                report.add(&export.verification, &running.judging().view(workers.builder.workspace, global));
                status = export.verification.status();
                if status != Status::AsExpected {
                    screen::error("a problem is exported only once `verify` finds no error");
                }
                export.obstacles.iter().for_each(|obstacle| refuse(obstacle.words()));
                export.notes.iter().for_each(|note| screen::note(&note.words()));
                created.extend(export.is_written.then(|| files::shown(&destination)));
            }
        }
    })?;
    let status = status.max(Status::of_run(&plan, &[]));
    report.add_created(created);
    report.finish(&plan, status);
    Ok(status)
}
