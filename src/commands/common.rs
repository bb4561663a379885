//! What several commands do alike.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use serde::Serialize;

use crate::cli::{Cli, Global};
use crate::config::{Flags, SETTINGS_FILE, Workspace};
use crate::engine::{Event, Plan, PlanNote, Status};
use crate::exec::os;
use crate::problem::{Discovery, Problem, ProblemFinder};
use crate::report::screen::{self, Console};
use crate::report::{Format, View};
use crate::{files, text};

/// Reports an error. Those who asked for JSON or JUnit get a whole document even so.
pub fn fail(format: Format, error: &anyhow::Error) -> Status {
    let mut plan = Plan::default();
    plan.add_error(None, format!("{error:#}"));
    fail_with_errors(format, &plan)
}

/// The same, for the errors and notes that `plan` has gathered.
pub fn fail_with_errors(format: Format, plan: &Plan) -> Status {
    format.reporter(View::default(), Console::standard()).event(Event::Finished(plan, &[]));
    Status::NotJudged
}

pub fn workspace() -> Result<Workspace> {
    Workspace::find(files::current_dir())
}

/// The workspace, for a command that may make its problems folder, after which problems outside that folder are no longer found.
pub fn workspace_to_fill() -> Result<Workspace> {
    let workspace = workspace()?;
    if let Some(dir) =
        (!workspace.problems.is_dir()).then(|| ProblemFinder::new(&workspace).any_nearby()).flatten()
    {
        screen::note(&format!(
            "once there is a {} folder, `judge` leaves out the problems beside it, such as {}; \
             name them as targets, or set `problems = \".\"` in {SETTINGS_FILE}",
            files::shown(&workspace.problems),
            files::shown(&dir)
        ));
    }
    Ok(workspace)
}

/// Each problem that the targets name, once. The errors and notes of finding them go to `plan`.
pub fn load_problems(workspace: &Workspace, targets: &[String], plan: &mut Plan) -> Vec<Problem> {
    load_found(workspace, ProblemFinder::new(workspace).discover(targets), &Flags::default(), plan)
}

pub fn load_found(
    workspace: &Workspace,
    discovery: Discovery,
    flags: &Flags,
    plan: &mut Plan,
) -> Vec<Problem> {
    plan.notes.extend(discovery.notes.into_iter().map(PlanNote::Discovery));
    discovery.errors.iter().for_each(|error| plan.add_error(None, format!("{error:#}")));
    let mut seen = HashSet::new();
    let mut problems = Vec::new();
    for target in discovery.targets.iter().filter(|target| seen.insert(&target.folder.dir)) {
        match Problem::load(&target.folder, workspace, flags) {
            Ok(problem) => problems.push(problem),
            Err(error) => plan.add_error(Some(&target.folder.id), format!("{error:#}")),
        }
    }
    problems
}

/// `judge` with these arguments, ready to be pasted.
pub fn suggestion(arguments: &[&str]) -> String {
    format!(
        "`{}`",
        os::join_command(&["judge"].iter().chain(arguments).map(|word| word.to_string()).collect::<Vec<_>>())
    )
}

/// The command that judges the problem, whose id may be a command's name.
pub fn judging(id: &str) -> String {
    let is_command = id == "help" || Cli::command().find_subcommand(id).is_some();
    if is_command { suggestion(&["run", id]) } else { suggestion(&[id]) }
}

#[derive(Serialize)]
struct CreatedJson<'a> {
    problem: Option<&'a str>,
    created: Vec<String>,
}

/// Says which files a command made, and what to do next.
pub fn announce(global: &Global, problem: Option<&str>, created: &[PathBuf], advice: &str) -> Status {
    let created: Vec<String> = created.iter().map(|path| files::shown(path)).collect();
    if global.format == Format::Json {
        screen::print_json(true, CreatedJson { problem, created });
    } else {
        created.iter().for_each(|path| screen::print(&format!("created {}", text::escape(path))));
        screen::print(&text::escape(advice));
    }
    Status::AsExpected
}
