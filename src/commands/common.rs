//! What several commands do alike.

use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use serde_json::json;

use crate::cli::{Cli, Global};
use crate::config::{SETTINGS_FILE, Workspace};
use crate::engine::{Event, Plan, Status};
use crate::exec::os;
use crate::problem::ProblemFinder;
use crate::report::screen::{self, Console};
use crate::report::{Format, View};
use crate::{files, text};

/// Reports an error. Those who asked for JSON or JUnit get a whole document even so.
pub fn fail(format: Format, error: &anyhow::Error) -> Status {
    let mut plan = Plan::default();
    plan.add_error(None, format!("{error:#}"));
    format.reporter(View::default(), Console::standard()).event(Event::Finished(&plan, &[]));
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

/// Says which files a command made, and what to do next.
pub fn announce(global: &Global, problem: Option<&str>, created: &[PathBuf], advice: &str) -> Status {
    let created: Vec<String> = created.iter().map(|path| files::shown(path)).collect();
    if global.format == Format::Json {
        screen::print_json(&json!({"version": 1, "ok": true, "problem": problem, "created": created}));
    } else {
        created.iter().for_each(|path| screen::print(&format!("created {}", text::escape(path))));
        screen::print(&text::escape(advice));
    }
    Status::AsExpected
}
