//! Builds a source with its language's `compile` and `run` commands, or a folder with its own scripts.

use std::path::Path;

use super::builder::{Builder, sources_key};
use super::cache::{CachedBuild, Key};
use super::command::CommandLine;
use super::compiler::{self, Printed};
use super::failure::{self, BuildFailure, CompileFailure};
use super::program::{self, BuildNote, Program};
use super::request::{BuildRequest, CommandStage};
use super::shortcut::Shortcut;
use super::support::Support;
use crate::config::Language;
use crate::exec::os;
use crate::lang;
use crate::source::{Source, SourceSet};

pub fn build(builder: &Builder, request: &BuildRequest) -> Result<Program, BuildFailure> {
    match build_as_requested(builder, request) {
        Err(failure)
            if request.sanitize
                && failure.verdict == crate::verdict::Verdict::CompileError
                && lacks_sanitizers(&failure.message) =>
        {
            let mut program = build_as_requested(builder, &BuildRequest { sanitize: false, ..*request })?;
            program.notes.push(BuildNote::NoSanitizers);
            Ok(program)
        }
        result => result,
    }
}

/// These are the words of compilers and linkers.
fn lacks_sanitizers(message: &str) -> bool {
    ["libasan", "-lasan", "libubsan", "-lubsan", "rt.asan", "rt.ubsan", "asan_", "sanitize"]
        .iter()
        .any(|word| message.contains(word))
}

fn build_as_requested(builder: &Builder, request: &BuildRequest) -> Result<Program, BuildFailure> {
    let sources = request.sources;
    let mut run = builder.command(run_template(request), request, CommandStage::Run)?;
    let compile = compile_command(builder, request)?;
    let commands = [Some(&run), compile.as_ref()];
    let support = Support::wanted_by(&commands);
    let shared = shared_dir(builder, request, &commands)?;
    let compile_identity = compile.as_ref().map(CommandLine::identity).unwrap_or_default();
    // A remembered compile error holds only for the standards that were tried.
    let standards = format!("{:?}", request.language.other_standards);
    let key = sources_key(sources).with(compile_identity).with(standards).with(support.identity());
    // An earlier compile of the same text may have been allowed to read more.
    let key =
        key.with([u8::from(request.source.extras.allowed_files.is_some() && builder.sandbox.is_enabled())]);
    let build = builder.obtain(&key, sources, |dir| {
        compiler::write_sources(sources, dir)?;
        support.write(dir)?;
        let Some(compile) = compile else { return Ok(Vec::new()) };
        compile_in(dir, builder, request, compile, shared.as_ref())
    });
    let build = build.map_err(|failure| with_advice(failure, request))?;
    run.place(&build.dir, shared.as_ref());
    let mut program = Program::new(run, &builder.sandbox, request.source, sources, build);
    program.is_debug = request.debug;
    program.is_sanitized = request.sanitize;
    program.notes.extend(main_class_note(request));
    if !request.settings.dropped_flags.is_empty() {
        program.notes.push(BuildNote::FlagsDropped { flags: request.settings.dropped_flags.clone() });
    }
    Ok(program)
}

fn with_advice(mut failure: BuildFailure, request: &BuildRequest) -> BuildFailure {
    for line in failure::advice_for_error(&failure.message, request) {
        failure.message = format!("{}\n{line}", failure.message);
    }
    failure
}

fn run_template<'a>(request: &BuildRequest<'a>) -> &'a [String] {
    let language = request.language;
    let needs_thread = !language.run_on_thread.is_empty()
        && request.sources.texts(language).any(|text| language.family.rules().wants_large_thread(&text))
        && os::largest_main_stack() < request.settings.memory;
    if needs_thread { &language.run_on_thread } else { &language.run }
}

fn compile_command(builder: &Builder, request: &BuildRequest) -> Result<Option<CommandLine>, BuildFailure> {
    let template = &request.language.compile;
    if template.is_empty() {
        return Ok(None);
    }
    let mut command = builder.command(template, request, CommandStage::Compile)?;
    if !template.iter().any(|word| word == "{flags}") {
        command.words.extend(request.debug_flags());
    }
    // They come first, so that the user's own flags can turn a warning off.
    let warning_flags = request.language.family.rules().warning_flags(&command.as_compilation(request));
    command.words.splice(1..1, warning_flags.iter().map(|flag| flag.to_string()));
    Ok(Some(command))
}

/// The folder that all builds of a language may write to, if its commands ask for one.
fn shared_dir(
    builder: &Builder,
    request: &BuildRequest,
    commands: &[Option<&CommandLine>],
) -> anyhow::Result<Option<CachedBuild>> {
    if !commands.iter().flatten().any(|command| command.mentions("{shared}")) {
        return Ok(None);
    }
    // A workspace that sets the language up in its own way must not spoil the builds of the others.
    let key = Key::new("shared").with(format!("{:?} {:?}", request.language, request.settings.flags));
    builder
        .cache
        .shared(&commands.iter().flatten().fold(key, |key, command| key.with(&command.state)))
        .map(Some)
}

/// Compiles the sources in `dir`, and leaves the warnings there. Returns the notes to keep with the build.
fn compile_in(
    dir: &Path,
    builder: &Builder,
    request: &BuildRequest,
    mut command: CommandLine,
    shared: Option<&CachedBuild>,
) -> Result<Vec<BuildNote>, CompileFailure> {
    let mut quicker = command.clone();
    let shortcut = Shortcut::take(builder, request, &mut quicker, dir)?;
    command.place(dir, shared);
    quicker.place(dir, shared);
    match compile_in_some_standard(builder, request.language, &command, &quicker, dir) {
        Ok((printed, note)) => {
            program::keep_warnings(&shortcut.restore(&printed.stderr), dir)?;
            // The product would be for the usual standard.
            if note.is_none() {
                shortcut.request_missing(builder);
            }
            Ok(Vec::from_iter(note))
        }
        Err(CompileFailure::Rejected(message)) => {
            let mut message = shortcut.restore(&message);
            if !request.language.family.rules().warning_signs().is_empty() {
                message = lang::without_warnings(&message);
            }
            Err(CompileFailure::Rejected(message))
        }
        Err(CompileFailure::OverLimit(message)) => Err(CompileFailure::OverLimit(shortcut.restore(&message))),
        Err(other) => Err(other),
    }
}

/// The note says which other standard it took. `quicker` is `command` with a shortcut for the usual one.
fn compile_in_some_standard(
    builder: &Builder,
    language: &Language,
    command: &CommandLine,
    quicker: &CommandLine,
    dir: &Path,
) -> Result<(Printed, Option<BuildNote>), CompileFailure> {
    let failure = match builder.compiler().compile(quicker, dir) {
        Ok(printed) => return Ok((printed, None)),
        Err(failure) => failure,
    };
    if let Some(message) = failure.compile_error()
        && !language.overridden.changes_commands()
        && !language.extra_flags.iter().any(|flag| flag.starts_with("-std=") || flag.starts_with("--edition"))
    {
        let message = with_ascii_quotes(message);
        for standard in language.other_standards.iter().filter(|other| !command.words.contains(&other.flag)) {
            let may_help = standard.signs.iter().any(|sign| message.contains(&with_ascii_quotes(sign)));
            if may_help
                && let Ok(printed) = builder.compiler().compile(&with_standard(command, &standard.flag), dir)
            {
                return Ok((printed, Some(BuildNote::OtherStandard { flag: standard.flag.clone() })));
            }
        }
    }
    Err(failure)
}

/// Which quotes GCC prints depends on its locale and on how it was built.
fn with_ascii_quotes(text: &str) -> String {
    text.replace(['‘', '’'], "'")
}

/// `command` with a flag such as `-std=gnu++17` in place of its own value for that option.
fn with_standard(command: &CommandLine, flag: &str) -> CommandLine {
    let option = flag.split_inclusive('=').next().unwrap_or_default();
    let mut command = command.clone();
    command.words.retain(|word| !word.starts_with(option));
    command.words.push(flag.to_owned());
    command
}

fn main_class_note(request: &BuildRequest) -> Option<BuildNote> {
    let found = request.sources.class.clone();
    if let Some(required) = request.settings.main_class.clone() {
        return (required != found).then_some(BuildNote::ClassRefusedBySite { required, found });
    }
    let required = request.language.family.rules().usual_main_class()?.to_owned();
    let may_be_refused = request.settings.is_guess && required != found;
    may_be_refused.then_some(BuildNote::ClassRefusedByUsualSites { required, found })
}

/// Builds a folder with its own `build` and `run` scripts, as ICPC validators may have.
pub fn build_scripted(
    builder: &Builder,
    source: &Source,
    sources: &SourceSet,
) -> Result<Program, BuildFailure> {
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

fn script(name: &str, sources: &SourceSet) -> CommandLine {
    let path = format!("{{dir}}/{name}");
    let needs_shell = sources.files.get(name).is_some_and(|file| !file.bytes.starts_with(b"#!"));
    CommandLine::bare(if needs_shell { vec!["/bin/sh".to_owned(), path] } else { vec![path] })
}
