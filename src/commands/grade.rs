//! `judge grade`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::build::Builder;
use crate::cli::{Global, GradeArgs};
use crate::config::{Flags, RunOptions, Workspace};
use crate::engine::{Plan, PlanNote, Status, StopRule, Workers};
use crate::exec::{Cancel, os};
use crate::files;
use crate::problem::{ProblemFinder, ProblemFolder};
use crate::report::grading::{GradingReport, OutputNames};
use crate::workflow::grade::{self, Download, GradedProblem, OutputFolder, ProblemIds, Worksheet};

pub fn run(arguments: &GradeArgs, global: &Global) -> Result<Status> {
    let GradeArgs { running, .. } = *arguments;
    let gaps = os::containment_gaps();
    ensure!(
        gaps.is_empty() || running.no_sandbox,
        "the hand-ins cannot be contained: {}. Grade on Linux or in WSL, or give --no-sandbox to run them all the same",
        gaps.join("; ")
    );
    let workspace = super::workspace()?;
    let hand_ins = files::existing(&arguments.hand_ins)?;
    let mut plan = Plan::default();
    let Some((problems, ids)) = problems(&workspace, &arguments.ids, &hand_ins, &mut plan) else {
        // Totals that lack a problem would mislead, so a broken one stops the others.
        return Ok(super::fail_with_errors(global.format, &plan));
    };
    let worksheet_path = arguments.worksheet.as_deref().map(files::absolute);
    let worksheet = worksheet_path.as_ref().map(|path| Worksheet::read(path, arguments.column.as_deref()));
    let worksheet = worksheet.transpose()?;
    let output = arguments.output.as_ref().map(|dir| OutputFolder::open(files::absolute(dir))).transpose()?;
    let download = Download::read(&hand_ins, &workspace, &ids)
        .with_context(|| format!("cannot grade {}", files::shown(&hand_ins)))?;
    let students: Vec<_> = download.hand_ins.iter().map(|hand_in| &hand_in.student).collect();
    let names = OutputNames::new(&students, worksheet.as_ref().map(|worksheet| worksheet.name.as_str()))?;
    worksheet.iter().try_for_each(|worksheet| worksheet.require_any_of(&students))?;
    output.iter().try_for_each(|output| output.require_free(names.all()))?;

    let named = [Some(&hand_ins), worksheet_path.as_ref(), output.as_ref().map(|output| &output.dir)];
    let named: Vec<&Path> = named.into_iter().flatten().map(AsRef::as_ref).collect();
    let cancel = Cancel::default();
    let builder = Builder::new(
        &workspace,
        !running.no_sandbox,
        grade::secrets(&workspace, &problems, &named),
        &cancel,
    )?;
    let options = running.judging().options(&workspace, StopRule::Never);
    let progress = &super::judging::progress_line(global.format, &cancel);
    let Some(class) = grade::run(Workers { builder: &builder, options, progress }, &download, &ids, problems)
    else {
        return Ok(Status::NotJudged);
    };

    let report = GradingReport::new(&class, worksheet.as_ref());
    let written = output.map_or(Ok(Vec::new()), |output| output.write(report.files(&names)));
    let written = written.inspect_err(|error| plan.add_error(None, format!("{error:#}"))).unwrap_or_default();
    let status = class.status().max(Status::of_run(&plan, &[]));
    let created: Vec<_> = written.iter().map(|path| files::shown(path)).collect();
    report.print(global.format, running.detail(), &plan, status, &created);
    builder.finish();
    Ok(status)
}

/// `None` if `plan` has got an error.
fn problems(
    workspace: &Workspace,
    targets: &[String],
    hand_ins: &Path,
    plan: &mut Plan,
) -> Option<(Vec<GradedProblem>, ProblemIds)> {
    // Where there is no problems folder, a student's own cases would be found as a problem.
    let holds_problems = workspace.problems.starts_with(hand_ins);
    let is_teachers =
        |dir: &Path| !dir.starts_with(hand_ins) || (holds_problems && dir.starts_with(&workspace.problems));
    let discover = |targets: &[String]| {
        let mut discovery = ProblemFinder::new(workspace).discover(targets);
        discovery.targets.retain(|target| is_teachers(&target.folder.dir));
        discovery
    };
    let flags =
        Flags { run: RunOptions { confirms_time_limits: true, ..RunOptions::default() }, ..Flags::default() };
    let mut problems = Vec::new();
    for problem in super::load_found(workspace, discover(targets), &flags, plan) {
        plan.notes.extend(PlanNote::all_of(&problem));
        let id = problem.id.clone();
        match GradedProblem::new(Arc::new(problem), hand_ins) {
            Ok(problem) => problems.push(problem),
            Err(error) => plan.add_error(Some(&id), format!("{error:#}")),
        }
    }
    if problems.is_empty() && plan.errors.is_empty() {
        plan.add_error(None, format!("there is no problem in {}", files::shown(workspace.search_root())));
    }
    let folder =
        |it: &GradedProblem| ProblemFolder { id: it.problem.id.clone(), dir: it.problem.dir.clone() };
    let graded: Vec<_> = problems.iter().map(folder).collect();
    let all = discover(&[workspace.search_root().to_string_lossy().into_owned()]).targets;
    let ids = ProblemIds::new(&graded, &Vec::from_iter(all.into_iter().map(|target| target.folder)));
    plan.errors.is_empty().then_some((problems, ids))
}
