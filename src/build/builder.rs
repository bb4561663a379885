//! Chooses how a source is built, and holds what all ways share: the cache, the toolchains and the sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::cache::{Cache, CachedBuild, Key};
use super::command::{self, CommandLine};
use super::compiler::{self, Compiler};
use super::dependencies::{self, Dependencies};
use super::failure::{BuildFailure, CompileFailure};
use super::header_flags::header_dirs;
use super::original_paths::OriginalPaths;
use super::program::{BuildNote, Program};
use super::request::{BuildRequest, CommandStage, Placeholders, Purpose};
use super::toolchain::Toolchains;
use super::warm::WarmUps;
use super::{cargo, on_site, plain};
use crate::config::{Language, LanguageSettings, SETTINGS_FILE, Workspace};
use crate::exec::{Cancel, Containment, Sandbox, os};
use crate::limits::MAX_SETTINGS_BYTES;
use crate::source::{self, BuildMethod, GatherOptions, Source, SourceSet};
use crate::{case_names, files, lang};

/// The file that a build holds in place of a program, with the compiler's message.
const REJECTION: &str = ".compile-error";

/// How many of the files beside a script it may read. A folder of thousands is unlikely to be its library.
const MOST_NEIGHBOURS: usize = 200;

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub cache: Cache,
    pub sandbox: Arc<Sandbox>,
    pub cancel: Cancel,
    pub toolchains: Toolchains,
    pub(super) warm_ups: WarmUps,
}

impl<'a> Builder<'a> {
    /// `secrets` lists the real paths that hold answers.
    pub fn new(
        workspace: &'a Workspace,
        contain: bool,
        secrets: impl IntoIterator<Item = PathBuf>,
        cancel: &Cancel,
    ) -> anyhow::Result<Self> {
        let cache = Cache::locate()?;
        let hidden = [files::real(cache.root()), files::real(&workspace.problems)].into_iter().chain(secrets);
        let sandbox = Arc::new(Sandbox::new(contain, hidden));
        let containment = sandbox.containment(Containment::Compiler);
        Ok(Self {
            workspace,
            cancel: cancel.clone(),
            toolchains: Toolchains::new(workspace, &cache, &sandbox),
            sandbox,
            warm_ups: WarmUps::new(&cache, workspace.cache_limit, containment),
            cache,
        })
    }

    pub fn build(
        &self,
        source: &Source,
        settings: &LanguageSettings,
        purpose: Purpose,
    ) -> Result<Program, BuildFailure> {
        if purpose == Purpose::Jury && source::is_scripted(&source.path) {
            return plain::build_scripted(self, source, &self.gather(source, settings, purpose)?);
        }
        let language = source.language.as_deref().ok_or_else(|| {
            let shown = files::shown(&source.path);
            BuildFailure::skip(format!(
                "no language is set up for {shown}; add one under [languages] in {SETTINGS_FILE}"
            ))
        })?;
        let sources = self.gather(source, settings, purpose)?;
        let debug = purpose == Purpose::Debug && !language.debug_flags.is_empty();
        let request = BuildRequest {
            source,
            sources: &sources,
            language,
            settings,
            debug,
            sanitize: debug && !language.sanitizer_flags.is_empty(),
        };
        let mut program = if sources.method == BuildMethod::Cargo {
            cargo::build(self, &BuildRequest { sanitize: false, ..request })
        } else if let Some(variant) = language.variant {
            on_site::build_variant(self, &request, variant)
        } else {
            plain::build(self, &request)
        }?;
        program.notes.extend(self.toolchains.find(language.tool())?.and_then(|tool| tool.note));
        Ok(program)
    }

    /// A program given as a command line.
    pub fn ready_made(&self, words: &[String]) -> Result<Program, BuildFailure> {
        let mut command = CommandLine::bare(words.to_vec());
        let here = files::current_dir();
        let mut named = Vec::new();
        for (index, word) in command.words.iter_mut().enumerate() {
            let path = files::absolute(Path::new(word));
            if index == 0 {
                let program = self.find_program(word)?;
                command.readable.extend(Sandbox::installation_of(&program));
                *word = program.to_string_lossy().into_owned();
            } else if !word.is_empty() && path.exists() && (word.contains(['.', '/', '\\']) || path.is_dir())
            {
                // It runs in a scratch folder, where a relative path would lead nowhere.
                *word = path.to_string_lossy().into_owned();
                named.push(path);
            }
        }
        let folders = named.iter().map(|path| if path.is_dir() { path } else { files::parent(path) });
        command.readable.extend(folders.chain([here]).flat_map(|folder| self.without_cases(folder)));
        command.readable.extend(
            named.iter().filter(|path| path.is_file() && !case_names::looks_like_answer(path)).cloned(),
        );
        command.env.insert("CLASSPATH".into(), here.to_string_lossy().into_owned());
        Ok(Program::ready_made(command, &self.sandbox))
    }

    /// A bare name is looked for among the toolchains first, and then in the current folder.
    fn find_program(&self, word: &str) -> Result<PathBuf, BuildFailure> {
        let is_path = Path::new(word).iter().count() > 1;
        let missing = if is_path {
            BuildFailure::skip(format!("`{word}` is not a program that can be run"))
        } else {
            match self.toolchains.require(word) {
                Ok(tool) => return Ok(tool.program),
                Err(missing) => missing,
            }
        };
        let path = files::absolute(Path::new(word));
        which::which_in(path, None::<&str>, files::current_dir()).map_err(|_| missing)
    }

    /// The folder or, where it holds answers, its other files.
    fn without_cases(&self, folder: &Path) -> Vec<PathBuf> {
        if !self.sandbox.hides(folder) {
            return vec![folder.to_owned()];
        }
        let is_harmless = |found: &files::Found| {
            !found.is_dir && !found.is_link && !case_names::looks_like_case(&found.path)
        };
        files::list(folder)
            .into_iter()
            .flatten()
            .filter(is_harmless)
            .take(MOST_NEIGHBOURS)
            .map(|found| found.path)
            .collect()
    }

    pub fn gather(
        &self,
        source: &Source,
        settings: &LanguageSettings,
        purpose: Purpose,
    ) -> anyhow::Result<SourceSet> {
        let compile = source.language.as_ref().map_or(&[][..], |language| &language.compile);
        let arguments = [compile, &settings.flags].concat();
        let root = &self.workspace.root;
        let (mut library_dirs, header_dirs): (Vec<_>, Vec<_>) =
            header_dirs(&arguments).partition(|dir| dir.is_absolute() && !dir.starts_with(root));
        library_dirs.extend(command::inherited_header_dirs());
        let header_dirs: Vec<_> = header_dirs.iter().map(|dir| files::absolute(&root.join(dir))).collect();
        let mut open_paths = Vec::new();
        if source.extras.allowed_files.is_some() {
            let included = source.language.iter().flat_map(|language| &language.include);
            let libraries = included.chain(&header_dirs).chain(&library_dirs);
            open_paths.extend(self.sandbox.without_hidden(libraries.cloned()));
        }
        let allow_scripts = purpose == Purpose::Jury;
        source::gather(source, &GatherOptions { header_dirs, library_dirs, open_paths, allow_scripts })
    }

    pub(super) fn command(
        &self,
        template: &[String],
        request: &BuildRequest,
        stage: CommandStage,
    ) -> Result<CommandLine, BuildFailure> {
        CommandLine::from_template(
            &self.with_tool_flags(template, request.language, stage),
            &Placeholders { request, stage },
            &self.workspace.root,
            &self.toolchains,
        )
    }

    /// A template that takes flags also gets those that its program needs in this version, on this machine.
    fn with_tool_flags(&self, template: &[String], language: &Language, stage: CommandStage) -> Vec<String> {
        let (placeholder, entries) = match stage {
            CommandStage::Compile => ("{flags}", &language.compiler_flags),
            CommandStage::Run => ("{run_flags}", &language.runtime_flags),
        };
        let mut words = template.to_vec();
        let Some(place) = template.iter().position(|word| word == placeholder) else { return words };
        let version = self.toolchains.require(&template[0]).map(|tool| tool.version).unwrap_or_default();
        for entry in entries {
            if entry.apply_to(&version, os::SYSTEM, std::env::consts::ARCH) {
                words.splice(place..place, entry.flags.iter().cloned());
                words.extend_from_slice(&entry.libraries);
            }
        }
        words
    }

    /// Like [`Cache::obtain`], but a compile error is cached too, and is reported with the user's paths.
    pub(super) fn obtain(
        &self,
        key: &Key,
        sources: &SourceSet,
        build: impl FnOnce(&Path) -> Result<Vec<BuildNote>, CompileFailure>,
    ) -> Result<CachedBuild, BuildFailure> {
        let obtained = self.cache.obtain(&dependencies::current_key(&self.cache, "", key.clone()), |dir| {
            let started = SystemTime::now();
            let built = build(dir);
            let dependencies = Dependencies::new(lang::headers_read(dir), started);
            let notes = match built {
                Err(CompileFailure::Rejected(message)) if compiler::is_lasting(&message, sources) => {
                    store_rejection(dir, message)
                }
                result => result,
            }?;
            dependencies.write(dir)?;
            Ok(notes)
        });
        let mut failure = BuildFailure::from(match obtained {
            Ok(build) => match files::read_text(&build.dir.join(REJECTION), MAX_SETTINGS_BYTES) {
                Ok(message) => CompileFailure::Rejected(message),
                Err(_) => return Ok(build),
            },
            Err(failure) => failure,
        });
        failure.message = OriginalPaths::new(sources, Path::new("")).restore(&failure.message);
        Err(failure)
    }

    pub(super) fn compiler(&self) -> Compiler<'_> {
        Compiler {
            sandbox: &self.sandbox,
            containment: self.sandbox.containment(Containment::Compiler),
            cancel: &self.cancel,
            deadline: self.workspace.compile_time_limit,
        }
    }

    /// Trims the cache and starts the warm-ups. Call it after the verdicts, which it would delay.
    pub fn finish(&self) {
        if !self.cancel.is_cancelled() {
            self.cache.trim_if_grown(self.workspace.cache_limit);
            self.warm_ups.start_pending();
        }
    }
}

/// Makes the compiler's message the whole build.
fn store_rejection(dir: &Path, message: String) -> Result<Vec<BuildNote>, CompileFailure> {
    match os::empty_dir(dir).and_then(|()| fs::write(dir.join(REJECTION), &message)) {
        Ok(()) => Ok(Vec::new()),
        Err(_) => Err(CompileFailure::Rejected(message)),
    }
}

pub(super) fn sources_key(sources: &SourceSet) -> Key {
    let inside =
        sources.files.iter().fold(Key::new("build"), |key, (name, file)| key.with(name).with(&file.bytes));
    sources.outside.iter().fold(inside, |key, file| key.with(&file.bytes))
}
