//! `--open`: starts the user's editor.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::config::Workspace;
use crate::exec::{self, os};
use crate::report::screen;

/// Opens the sources among `created`, and waits, as the editor may need the terminal.
/// The files have been made by then, so a failure is only a note.
pub fn open_sources(workspace: &Workspace, created: &[PathBuf]) {
    let sources: Vec<&PathBuf> = created.iter().filter(|path| workspace.languages.is_source(path)).collect();
    if let Some(error) = (!sources.is_empty()).then(|| open(&sources).err()).flatten() {
        screen::note(&format!("nothing was opened: {error:#}"));
    }
}

fn open(paths: &[&PathBuf]) -> Result<()> {
    let stated = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|line| !line.trim().is_empty());
    let line = stated.context("set VISUAL or EDITOR to your editor's command, such as `code` or `vim`")?;
    // A path with a space in it is often given without quotes.
    let words = if which::which(&line).is_ok() { Some(vec![line.clone()]) } else { os::split_command(&line) };
    let words =
        words.filter(|words| !words.is_empty()).with_context(|| format!("`{line}` is not a command"))?;
    let program =
        which::which(&words[0]).with_context(|| format!("the editor `{}` is not found", words[0]))?;
    let mut command = Command::new(program);
    command.args(&words[1..]).args(paths);
    exec::leaving_interrupts_to(|| command.status()).with_context(|| format!("cannot start `{line}`"))?;
    Ok(())
}
