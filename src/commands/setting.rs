//! `judge gen` and `judge verify`, which take the same arguments.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::build::Builder;
use crate::cli::{Global, SettingArgs};
use crate::engine::{Plan, PlanNote, Progress, Status, StopRule, Workers};
use crate::exec::Cancel;
use crate::files;
use crate::problem::Problem;
use crate::report::screen::{self, Console};
use crate::report::wording::Worded;
use crate::report::{GenerationReport, VerificationReport};
use crate::workflow::generate::{self, Mode};
use crate::workflow::verify;

pub fn generate(arguments: &SettingArgs, global: &Global) -> Result<Status> {
    let mut report = GenerationReport::new(Console::standard(), global.format, arguments.running.detail());
    let plan = arguments.for_each_problem(global, |workers, problem, plan| {
        plan.notes.extend(PlanNote::on_bundles(problem));
        match generate::run(workers, problem, Mode::Write) {
            Ok(generation) => report.add(&problem.id, generation, plan),
            Err(error) => plan.add_error(Some(&problem.id), format!("{error:#}")),
        }
    })?;
    let status = Status::of_run(&plan, &[]);
    report.finish(&plan, status);
    Ok(status)
}

pub fn verify(arguments: &SettingArgs, global: &Global) -> Result<Status> {
    let mut report = VerificationReport::new(Console::standard(), global.format, arguments.running.detail());
    let mut status = Status::AsExpected;
    let plan = arguments.for_each_problem(global, |workers, problem, plan| {
        plan.notes.extend(PlanNote::all_of(problem));
        let verification = verify::run(workers, problem);
        if !workers.is_cancelled() {
            report.add(&verification, &arguments.running.judging().view(workers.builder.workspace, global));
            status = status.max(verification.status());
        }
    })?;
    let status = status.max(Status::of_run(&plan, &[]));
    report.finish(&plan, status);
    Ok(status)
}

impl SettingArgs {
    /// Calls `visit` on each problem that can be read, until the work is cancelled. The plan has only
    /// the notes and errors.
    pub(super) fn for_each_problem(
        &self,
        global: &Global,
        mut visit: impl FnMut(Workers, &Arc<Problem>, &mut Plan),
    ) -> Result<Plan> {
        let workspace = super::workspace()?;
        let mut plan = Plan::default();
        let problems = super::load_problems(&workspace, &self.targets, &mut plan);
        let problems: Vec<_> = problems.into_iter().map(Arc::new).collect();
        if problems.is_empty() && plan.errors.is_empty() {
            bail!("there is no problem in {}", files::shown(workspace.search_root()));
        }
        let secrets = problems.iter().flat_map(|problem| problem.secrets());
        let builder = Builder::new(&workspace, !self.running.no_sandbox, secrets, &Cancel::default())?;
        let options = self.running.judging().options(&workspace, StopRule::ThreeTimeLimits);
        let shows_progress = super::judging::shows_progress(global.format);
        for problem in &problems {
            let progress = |progress: Progress| {
                if shows_progress {
                    screen::progress(&format!("{}: {}", problem.id, progress.words()));
                }
            };
            visit(Workers { builder: &builder, options, progress: &progress }, problem, &mut plan);
            if builder.cancel.is_cancelled() {
                bail!("interrupted");
            }
        }
        builder.finish();
        Ok(plan)
    }
}
