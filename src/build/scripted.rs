//! Builds a folder with its own `build` and `run` scripts, as ICPC validators may have.

use super::builder::{Builder, sources_key};
use super::command::Command;
use super::compiler;
use super::failure::BuildFailure;
use super::program::Program;
use crate::exec::os;
use crate::source::{Source, SourceSet};

pub fn build(builder: &Builder, source: &Source, sources: &SourceSet) -> Result<Program, BuildFailure> {
    let build = builder.obtain(&sources_key(sources).with("scripted"), sources, |dir| {
        compiler::write_sources(sources, dir)?;
        for name in sources.files.keys() {
            os::make_executable(&dir.join(name)).map_err(anyhow::Error::from)?;
        }
        if sources.files.contains_key("build") {
            let mut command = script("build", sources);
            command.place(dir, None);
            builder.compiler().compile(&command, dir)?;
        }
        Ok(Vec::new())
    })?;
    let mut run = script("run", sources);
    run.place(&build.dir, None);
    Ok(Program::new(run, &builder.sandbox, source, sources, build))
}

fn script(name: &str, sources: &SourceSet) -> Command {
    let path = format!("{{dir}}/{name}");
    let needs_shell = sources.files.get(name).is_some_and(|file| !file.bytes.starts_with(b"#!"));
    Command::bare(if needs_shell { vec!["/bin/sh".to_owned(), path] } else { vec![path] })
}
