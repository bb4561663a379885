//! What all ways of building share: the cache, the toolchains and the sandbox.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::{Cache, CachedBuild, Key};
use super::command::{self, Command};
use super::compiler::{self, Compiler};
use super::failure::{BuildFailure, CompileFailure};
use super::note::Note;
use super::original_paths::OriginalPaths;
use super::placeholders::{Placeholders, Stage};
use super::request::{BuildRequest, Purpose};
use super::toolchain::Toolchains;
use super::warm::WarmUps;
use crate::config::{Language, LanguageSettings, Workspace};
use crate::exec::{Cancel, Containment, Sandbox, os};
use crate::source::{GatherOptions, Source, SourceSet};
use crate::{case_names, files};

/// The file that a build holds in place of a program, with the compiler's message.
const REJECTION: &str = ".compile-error";

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub cache: Cache,
    pub sandbox: Sandbox,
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
        let sandbox = Sandbox::new(contain, hidden);
        let containment = sandbox.containment(Containment::Compiler);
        Ok(Self {
            workspace,
            sandbox,
            cancel: cancel.clone(),
            toolchains: Toolchains::new(workspace, &cache),
            warm_ups: WarmUps::new(&cache, workspace.cache_limit, containment),
            cache,
        })
    }

    pub fn gather(
        &self,
        source: &Source,
        settings: &LanguageSettings,
        purpose: Purpose,
    ) -> anyhow::Result<SourceSet> {
        let arguments = source.language.iter().flat_map(|language| &language.compile).chain(&settings.flags);
        let root = &self.workspace.root;
        let (mut library_dirs, header_dirs): (Vec<_>, Vec<_>) =
            command::header_dirs(arguments).partition(|dir| dir.is_absolute() && !dir.starts_with(root));
        library_dirs.extend(command::inherited_header_dirs());
        SourceSet::gather(
            source,
            &GatherOptions {
                header_dirs: header_dirs.iter().map(|dir| files::absolute(&root.join(dir))).collect(),
                library_dirs,
                is_answer: &case_names::looks_like_answer,
                allow_scripts: purpose == Purpose::Jury,
            },
        )
    }

    pub(super) fn command(
        &self,
        template: &[String],
        request: &BuildRequest,
        stage: Stage,
    ) -> Result<Command, BuildFailure> {
        Command::from_template(
            &self.with_tool_flags(template, request.language, stage),
            &Placeholders { request, stage },
            &self.workspace.root,
            &self.toolchains,
        )
    }

    /// A template that takes flags also gets those that its program needs in this version, on this machine.
    fn with_tool_flags(&self, template: &[String], language: &Language, stage: Stage) -> Vec<String> {
        let (placeholder, entries) = match stage {
            Stage::Compile => ("{flags}", &language.compiler_flags),
            Stage::Run => ("{run_flags}", &language.runtime_flags),
        };
        let mut words = template.to_vec();
        let Some(place) = template.iter().position(|word| word == placeholder) else { return words };
        let version = self.toolchains.find(&template[0]).map(|tool| tool.version).unwrap_or_default();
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
        build: impl FnOnce(&Path) -> Result<Vec<Note>, CompileFailure>,
    ) -> Result<CachedBuild, BuildFailure> {
        let obtained = self.cache.obtain(key, |dir| match build(dir) {
            Err(CompileFailure::Rejected(message)) if compiler::is_lasting(&message, sources) => {
                store_rejection(dir, message)
            }
            result => result,
        });
        let mut failure = BuildFailure::from(match obtained {
            Ok(build) => match fs::read_to_string(build.dir.join(REJECTION)) {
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
fn store_rejection(dir: &Path, message: String) -> Result<Vec<Note>, CompileFailure> {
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
