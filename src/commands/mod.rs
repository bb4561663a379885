//! One file for each command.

mod add;
mod clean;
mod doctor;
mod import;
mod init;
mod list;
mod listen;
mod new;
mod run;
mod stress;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use serde_json::json;

use crate::cli::{Cli, Command, Global, Run};
use crate::config::{SETTINGS_FILE, Workspace};
use crate::engine::{Event, Plan, Status};
use crate::exec::{Cancel, os};
use crate::problem::ProblemFinder;
use crate::report::{Format, View, screen};
use crate::{files, text};

pub fn dispatch(cli: Cli) -> Status {
    let format = cli.global.format;
    execute(cli).unwrap_or_else(|error| fail(format, &error))
}

/// Even a failure to start is a whole document for those who asked for one.
fn fail(format: Format, error: &anyhow::Error) -> Status {
    let plan = Plan { errors: vec![(None, format!("{error:#}"))], ..Plan::default() };
    format.reporter(View::default(), &Cancel::default()).event(Event::Finished(&plan, &[]));
    Status::NotJudged
}

fn execute(Cli { command, run, global }: Cli) -> Result<Status> {
    if let Some(dir) = &global.directory {
        std::env::set_current_dir(dir).with_context(|| format!("cannot work in {}", dir.display()))?;
    }
    if command.is_some() && run != Run::default() {
        bail!("options and targets go after the command, as in `judge run -v`");
    }
    let command = command.unwrap_or(Command::Run(run));
    if global.format == Format::Junit && !matches!(command, Command::Run(_) | Command::Stress(_)) {
        screen::error("--format junit is for `run` and `stress`; this command has text and json");
        return Ok(Status::NotJudged);
    }
    match command {
        Command::Run(arguments) if arguments.watch => watch::run(&arguments, &global),
        Command::Run(arguments) => run::run(&arguments, &global),
        Command::New(arguments) => new::run(&arguments, &global),
        Command::Add(arguments) => add::run(&arguments, &global),
        Command::Import(arguments) => import::run(&arguments, &global),
        Command::Listen(arguments) => listen::run(&arguments, &global),
        Command::Stress(arguments) => stress::run(&arguments, &global),
        Command::List { targets } => list::run(&targets, &global),
        Command::Init { examples } => init::run(examples, &global),
        Command::Doctor => doctor::run(&global),
        Command::Clean => clean::run(&global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            screen::print(String::from_utf8_lossy(&script).trim_end());
            Ok(Status::AsExpected)
        }
    }
}

fn workspace() -> Result<Workspace> {
    Workspace::find(files::current_dir())
}

/// The workspace, for a command that may make its problems folder, which ends the search outside that.
fn workspace_to_fill() -> Result<Workspace> {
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

/// A path from the command line, which must exist.
fn existing(path: &Path) -> Result<PathBuf> {
    let absolute = files::absolute(path);
    absolute.metadata().with_context(|| files::cannot_read(&absolute))?;
    Ok(absolute)
}

/// `judge` with these arguments, ready to be pasted.
fn suggestion(arguments: &[&str]) -> String {
    format!(
        "`{}`",
        os::join_command(&["judge"].iter().chain(arguments).map(|word| word.to_string()).collect::<Vec<_>>())
    )
}

/// The command that judges the problem, whose id may be a command's name.
fn judging(id: &str) -> String {
    let is_command = id == "help" || Cli::command().find_subcommand(id).is_some();
    if is_command { suggestion(&["run", id]) } else { suggestion(&[id]) }
}

/// Says which files a command made, and what to do next.
fn announce(global: &Global, problem: Option<&str>, created: &[PathBuf], advice: &str) -> Status {
    let created: Vec<String> = created.iter().map(|path| files::shown(path)).collect();
    if global.format == Format::Json {
        screen::print_json(&json!({"version": 1, "ok": true, "problem": problem, "created": created}));
    } else {
        created.iter().for_each(|path| screen::print(&format!("created {}", text::escape(path))));
        screen::print(&text::escape(advice));
    }
    Status::AsExpected
}
