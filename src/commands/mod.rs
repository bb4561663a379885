//! One file for each command: arguments in, one call, a status out.

mod add;
mod add_statement;
mod bundle;
mod clean;
mod clipboard;
mod common;
mod doctor;
mod editor;
mod export;
mod grade;
mod import;
mod init;
mod judging;
mod list;
mod listen;
mod new;
mod run;
mod setting;
mod shape;
mod stress;
mod try_once;

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use common::{
    announce, fail, fail_with_errors, judging, load_found, load_problems, suggestion, workspace,
    workspace_to_fill,
};

use crate::cli::{Cli, Command, RunArgs};
use crate::engine::Status;
use crate::files::existing;
use crate::report::{Format, screen};

pub fn dispatch(cli: Cli) -> Status {
    let format = cli.global.format;
    execute(cli).unwrap_or_else(|error| fail(format, &error))
}

fn execute(Cli { command, run, global }: Cli) -> Result<Status> {
    if let Some(dir) = &global.directory {
        std::env::set_current_dir(dir).with_context(|| format!("cannot work in {}", dir.display()))?;
    }
    if command.is_some() && run != RunArgs::default() {
        bail!("options and targets go after the command, as in `judge run -v`");
    }
    let command = command.unwrap_or(Command::Run(run));
    if global.format == Format::Junit && !matches!(command, Command::Run(_) | Command::Stress(_)) {
        screen::error("--format junit is for `run` and `stress`; this command has text and json");
        return Ok(Status::NotJudged);
    }
    match command {
        Command::Run(arguments) => run::run(&arguments, &global),
        Command::New(arguments) => new::run(&arguments, &global),
        Command::Add(arguments) => match &arguments.statement {
            Some(file) => add_statement::run(&arguments.id, file, &global),
            None => add::run(&arguments, &global),
        },
        Command::Import(arguments) => import::run(&arguments, &global),
        Command::Listen(arguments) => listen::run(&arguments, &global),
        Command::Stress(arguments) => stress::run(&arguments, &global),
        Command::Shape(arguments) => shape::run(&arguments, &global),
        Command::Try(arguments) => try_once::run(&arguments, &global),
        Command::Bundle(arguments) => bundle::run(&arguments, &global),
        Command::Gen(arguments) => setting::generate(&arguments, &global),
        Command::Verify(arguments) => setting::verify(&arguments, &global),
        Command::Export(arguments) => export::run(&arguments, &global),
        Command::Grade(arguments) => grade::run(&arguments, &global),
        Command::List(arguments) => list::run(&arguments, &global),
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
