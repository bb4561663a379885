//! Builds a source with its language's `compile` and `run` commands.

use std::path::Path;

use super::builder::{Builder, sources_key};
use super::cache::{CachedBuild, Key};
use super::command::Command;
use super::compiler;
use super::failure::{BuildFailure, CompileFailure};
use super::note::Note;
use super::placeholders::Stage;
use super::program::Program;
use super::request::BuildRequest;
use super::support::Support;
use crate::config::Language;
use crate::lang::Compilation;
use crate::limits::MIB;

/// A smaller cache would evict a precompiled header of 150 MB as soon as it is made.
const SMALLEST_CACHE_FOR_WARM_UPS: u64 = 512 * MIB;
const TESTLIB_ADVICE: &str =
    "\ntestlib.h does not come with the judge; put a copy in the problem's folder or the workspace root";

pub fn build(builder: &Builder, request: &BuildRequest) -> Result<Program, BuildFailure> {
    match build_as_requested(builder, request) {
        Err(failure) if request.sanitize && lacks_sanitizers(&failure.message) => {
            let mut program = build_as_requested(builder, &BuildRequest { sanitize: false, ..*request })?;
            program.notes.push(Note::NoSanitizers);
            Ok(program)
        }
        result => result,
    }
}

fn lacks_sanitizers(message: &str) -> bool {
    ["asan", "ubsan", "sanitize"].iter().any(|word| message.contains(word))
}

fn build_as_requested(builder: &Builder, request: &BuildRequest) -> Result<Program, BuildFailure> {
    let sources = request.sources;
    let mut run = builder.command(run_template(request), request, Stage::Run)?;
    let compile = compile_command(builder, request)?;
    let commands = [Some(&run), compile.as_ref()];
    let support = Support::wanted_by(&commands);
    let shared = shared_dir(builder, request.language, &commands)?;
    let compile_identity = compile.as_ref().map(Command::identity).unwrap_or_default();
    // A remembered compile error holds only for the standards that were tried.
    let standards = format!("{:?}", request.language.other_standards);
    let key = sources_key(sources).with(compile_identity).with(standards).with(support.identity());
    let build = builder.obtain(&key, sources, |dir| {
        compiler::write_sources(sources, dir)?;
        support.write(dir)?;
        let Some(mut compile) = compile else { return Ok(Vec::new()) };
        let _warm_up_in_use = use_warm_up(builder, request, &mut compile);
        compile.place(dir, shared.as_ref());
        compile_in_some_standard(builder, request.language, &compile, dir)
    })?;
    run.place(&build.dir, shared.as_ref());
    let mut program = Program::new(run, &builder.sandbox, request.source, sources, build);
    program.is_debug = request.debug;
    program.is_sanitized = request.sanitize;
    program.notes.extend(main_class_note(request));
    Ok(program)
}

fn run_template<'a>(request: &BuildRequest<'a>) -> &'a [String] {
    let language = request.language;
    let needs_thread = !language.run_on_thread.is_empty()
        && request.sources.texts(language).any(|text| language.family.rules().wants_large_thread(&text))
        && largest_main_stack() < request.settings.memory;
    if needs_thread { &language.run_on_thread } else { &language.run }
}

/// Only Linux lets an interpreter's main stack grow, up to the hard limit that the judge inherited.
fn largest_main_stack() -> u64 {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let hard = limits.lines().find_map(|line| line.strip_prefix("Max stack size")?.split_whitespace().nth(1));
    hard.map_or(0, |bytes| bytes.parse().unwrap_or(u64::MAX))
}

fn compile_command(builder: &Builder, request: &BuildRequest) -> Result<Option<Command>, BuildFailure> {
    let template = &request.language.compile;
    if template.is_empty() {
        return Ok(None);
    }
    let mut command = builder.command(template, request, Stage::Compile)?;
    if !template.iter().any(|word| word == "{flags}") {
        command.words.extend(request.debug_flags());
    }
    Ok(Some(command))
}

/// The folder that all builds of a language may write to, if its commands ask for one.
fn shared_dir(
    builder: &Builder,
    language: &Language,
    commands: &[Option<&Command>],
) -> anyhow::Result<Option<CachedBuild>> {
    let is_wanted = commands.iter().flatten().any(|command| command.mentions("{shared}"));
    is_wanted.then(|| builder.cache.shared(&Key::new("shared").with(&language.name))).transpose()
}

/// Changes `compile` to use a warm-up's product if one is ready. The result must outlive the compile.
fn use_warm_up(builder: &Builder, request: &BuildRequest, compile: &mut Command) -> Option<CachedBuild> {
    let BuildRequest { language, sources, .. } = *request;
    let is_enabled =
        builder.workspace.warm_up && builder.workspace.cache_limit >= SMALLEST_CACHE_FOR_WARM_UPS;
    if !is_enabled || language.overridden.compile || request.debug {
        return None;
    }
    let warm_up = language.family.rules().warm_up(&Compilation {
        language: &language.name,
        compiler_version: &compile.version,
        main_text: &sources.main_text(),
        unit_count: sources.units.len(),
        file_names: sources.files.keys().map(String::as_str).collect(),
    })?;
    let template: Vec<String> = warm_up.command.iter().map(|word| word.to_string()).collect();
    let mut maker = builder.command(&template, request, Stage::Compile).ok()?;
    maker.env.remove("CPATH");
    let made = builder.warm_ups.find_or_request(&warm_up, maker)?;
    // A compiler that cannot make the product leaves a build without it, and is not asked again.
    if made.dir.join(warm_up.product).is_file() {
        compile.words.insert(1, warm_up.flag.replace("{}", &made.dir.to_string_lossy()));
        compile.readable.push(made.dir.clone());
    }
    Some(made)
}

/// Returns the notes to keep with the build.
fn compile_in_some_standard(
    builder: &Builder,
    language: &Language,
    command: &Command,
    dir: &Path,
) -> Result<Vec<Note>, CompileFailure> {
    let Err(mut failure) = builder.compiler().compile(command, dir) else { return Ok(Vec::new()) };
    if let Some(message) = failure.compile_error()
        && !language.overridden.changes_commands()
    {
        let message = with_ascii_quotes(message);
        for standard in language.other_standards.iter().filter(|other| !command.words.contains(&other.flag)) {
            let may_help = standard.signs.iter().any(|sign| message.contains(&with_ascii_quotes(sign)));
            if may_help && builder.compiler().compile(&with_standard(command, &standard.flag), dir).is_ok() {
                return Ok(vec![Note::OtherStandard { flag: standard.flag.clone() }]);
            }
        }
    }
    if let CompileFailure::Rejected(message) = &mut failure
        && lacks_testlib(message)
    {
        *message += TESTLIB_ADVICE;
    }
    Err(failure)
}

/// Which quotes GCC prints depends on its locale and on how it was built.
fn with_ascii_quotes(text: &str) -> String {
    text.replace(['‘', '’'], "'")
}

/// `command` with a flag such as `-std=gnu++17` in place of its own value for that option.
fn with_standard(command: &Command, flag: &str) -> Command {
    let option = flag.split_inclusive('=').next().unwrap_or_default();
    let mut command = command.clone();
    command.words.retain(|word| !word.starts_with(option));
    command.words.push(flag.to_owned());
    command
}

fn lacks_testlib(message: &str) -> bool {
    message.contains("testlib.h") && (message.contains("No such file") || message.contains("file not found"))
}

fn main_class_note(request: &BuildRequest) -> Option<Note> {
    let found = request.sources.class.clone();
    if let Some(required) = request.settings.main_class.clone() {
        return (required != found).then_some(Note::ClassRefusedBySite { required, found });
    }
    let required = request.language.family.rules().usual_main_class()?.to_owned();
    let may_be_refused = request.settings.is_guess && required != found;
    may_be_refused.then_some(Note::ClassRefusedByUsualSites { required, found })
}
