//! Turns a source into a [`Program`], through the cache.

mod cache;
mod cargo;
mod command;
mod compiler;
mod program;
mod ready_made;
mod support;
mod toolchain;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use cache::{Cache, Key};
pub use program::Program;
pub use toolchain::Toolchains;
pub use warm::serve_if_warm_up;

use self::cache::CachedBuild;
use self::command::{Command, Values};
use self::compiler::Compiler;
use self::program::Names;
use self::support::Support;
use crate::case_names;
use crate::config::{Family, Language, LanguageSettings, SETTINGS_FILE, Workspace};
use crate::exec::{Cancel, Containment, Sandbox, os};
use crate::files;
use crate::source::{Kind, Source, SourceSet, Surroundings};
use crate::verdict::Verdict;

pub type Note = String;

/// The file that a build holds in place of a program, with the compiler's message.
const REJECTION: &str = ".compile-error";

/// Why there is no program: CE, SKIP for a missing toolchain, or JE.
#[derive(Clone, Debug)]
pub struct BuildFailure {
    pub verdict: Verdict,
    pub message: String,
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> Self {
        Self { verdict: Verdict::JudgeError, message: format!("{error:#}") }
    }
}

impl BuildFailure {
    fn skip(message: String) -> Self {
        Self { verdict: Verdict::Skipped, message }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Solution,
    /// A solution with sanitizers and overflow checks.
    Debug,
    /// A checker, interactor or generator.
    Jury,
}

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub cache: Cache,
    pub sandbox: Sandbox,
    pub cancel: Cancel,
    pub toolchains: Toolchains,
    warm_ups: Mutex<warm::Wanted>,
}

/// One attempt to build a bundle.
struct Order<'a> {
    source: &'a Source,
    bundle: &'a SourceSet,
    language: &'a Language,
    terms: &'a LanguageSettings,
    debug: bool,
    sanitize: bool,
}

impl Order<'_> {
    fn flags(&self) -> Vec<String> {
        [&self.terms.flags[..], &self.language.system_flags, &self.debug_flags()].concat()
    }

    fn debug_flags(&self) -> Vec<String> {
        let wanted =
            [(self.debug, &self.language.debug_flags), (self.sanitize, &self.language.sanitizer_flags)];
        wanted.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, flags)| flags.clone()).collect()
    }

    fn values(&self) -> Values<'_> {
        Values { bundle: self.bundle, terms: self.terms, flags: self.flags(), compiling: true }
    }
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
        Ok(Self {
            workspace,
            sandbox: Sandbox::new(contain, hidden),
            cancel: cancel.clone(),
            toolchains: Toolchains::new(workspace, &cache),
            cache,
            warm_ups: Mutex::default(),
        })
    }

    pub fn gather(
        &self,
        source: &Source,
        terms: &LanguageSettings,
        purpose: Purpose,
    ) -> anyhow::Result<SourceSet> {
        let arguments = source.language.iter().flat_map(|language| &language.compile).chain(&terms.flags);
        let root = &self.workspace.root;
        let (mut library_dirs, header_dirs): (Vec<_>, Vec<_>) =
            command::header_dirs(arguments).partition(|dir| dir.is_absolute() && !dir.starts_with(root));
        library_dirs.extend(command::inherited_header_dirs());
        SourceSet::gather(
            source,
            &Surroundings {
                header_dirs: header_dirs.iter().map(|dir| files::absolute(&root.join(dir))).collect(),
                library_dirs,
                is_answer: &case_names::looks_like_answer,
                allow_scripts: purpose == Purpose::Jury,
            },
        )
    }

    pub fn build(
        &self,
        source: &Source,
        terms: &LanguageSettings,
        purpose: Purpose,
    ) -> Result<Program, BuildFailure> {
        if purpose == Purpose::Jury && source.is_scripted() {
            return self.build_scripted(source, &self.gather(source, terms, purpose)?);
        }
        let language = source.language.as_deref().ok_or_else(|| {
            let shown = files::shown(&source.path);
            BuildFailure::skip(format!(
                "no language is set up for {shown}; add one under [languages] in {SETTINGS_FILE}"
            ))
        })?;
        let bundle = self.gather(source, terms, purpose)?;
        let debug = purpose == Purpose::Debug && !language.debug_flags.is_empty();
        let order = Order {
            source,
            bundle: &bundle,
            language,
            terms,
            debug,
            sanitize: debug && !language.sanitizer_flags.is_empty(),
        };
        if bundle.kind == Kind::Cargo {
            return cargo::build(self, &Order { sanitize: false, ..order });
        }
        let lacks_sanitizers = |failure: &BuildFailure| {
            ["asan", "ubsan", "sanitize"].iter().any(|word| failure.message.contains(word))
        };
        match self.build_order(&order) {
            Err(failure) if order.sanitize && lacks_sanitizers(&failure) => {
                let mut program = self.build_order(&Order { sanitize: false, ..order })?;
                program.notes.push(
                    "the compiler's sanitizers are not installed, so the debug build checks less".into(),
                );
                Ok(program)
            }
            result => result,
        }
    }

    fn build_order(&self, order: &Order) -> Result<Program, BuildFailure> {
        let Order { bundle, language, .. } = *order;
        let mut run = self.command(&language.run, &Values { compiling: false, ..order.values() }, order)?;
        let mut compile = (!language.compile.is_empty())
            .then(|| self.command(&language.compile, &order.values(), order))
            .transpose()?;
        if let Some(compile) =
            compile.as_mut().filter(|_| !language.compile.iter().any(|word| word == "{flags}"))
        {
            compile.words.extend(order.debug_flags());
        }
        let support = Support::wanted_by(&[Some(&run), compile.as_ref()]);
        let key = bundle_key(bundle).with(compile.as_ref().map(Command::identity).unwrap_or_default());
        let key = key.with(support.identity());
        let shared = self.shared_dir(language, &[Some(&run), compile.as_ref()])?;
        let entry = self.obtain(&key, bundle, |dir| {
            compiler::write_sources(bundle, dir)?;
            support.write(dir)?;
            let Some(mut compile) = compile else { return Ok(Vec::new()) };
            let _accelerator = warm::accelerate(self, order, &mut compile);
            compile.place(dir, shared.as_ref());
            self.compile_in_some_standard(order, &compile, dir)
        })?;
        run.place(&entry.dir, shared.as_ref());
        let mut program = Program::new(run, &self.sandbox, order.source, bundle, entry);
        (program.is_debug, program.is_sanitized) = (order.debug, order.sanitize);
        if let Some(class) = order.terms.main_class.as_ref().filter(|class| **class != bundle.class) {
            program.notes.push(format!(
                "the site only accepts a class {class} outside any package, not {}",
                bundle.class
            ));
        } else if language.family == Family::Java && bundle.class != "Main" && order.terms.is_guess {
            program.notes.push(format!(
                "Baekjoon and AtCoder only accept a class Main outside any package, not {}",
                bundle.class
            ));
        }
        Ok(program)
    }

    /// Like [`Cache::obtain`], but a compile error is kept too, and is told with the user's paths.
    fn obtain(
        &self,
        key: &Key,
        bundle: &SourceSet,
        build: impl FnOnce(&Path) -> Result<Vec<String>, BuildFailure>,
    ) -> Result<CachedBuild, BuildFailure> {
        let obtained = self.cache.obtain(key, |dir| {
            build(dir).or_else(|failure| {
                let keep = || {
                    os::empty_dir(dir).and_then(|()| std::fs::write(dir.join(REJECTION), &failure.message))
                };
                if compiler::is_lasting(&failure, bundle) && keep().is_ok() {
                    Ok(Vec::new())
                } else {
                    Err(failure)
                }
            })
        });
        let failure = match obtained.map(|entry| (std::fs::read_to_string(entry.dir.join(REJECTION)), entry))
        {
            Ok((Err(_), entry)) => return Ok(entry),
            Ok((Ok(message), _)) => BuildFailure { verdict: Verdict::CompileError, message },
            Err(failure) => failure,
        };
        Err(BuildFailure { message: Names::new(bundle, Path::new("")).restore(&failure.message), ..failure })
    }

    /// Returns the notes to keep with the build.
    fn compile_in_some_standard(
        &self,
        order: &Order,
        command: &Command,
        dir: &Path,
    ) -> Result<Vec<String>, BuildFailure> {
        let attempt = |command: &Command| self.compiler().compile(command, dir).map(drop);
        let Err(mut failure) = attempt(command) else { return Ok(Vec::new()) };
        let is_ours = order.language.overridden.iter().all(|key| *key == "extensions")
            && failure.verdict == Verdict::CompileError;
        for standard in order.language.other_standards.iter().filter(|_| is_ours) {
            if standard.signs.iter().any(|sign| failure.message.contains(sign)) {
                let mut other = command.clone();
                let option = standard.flag.split_inclusive('=').next().unwrap_or_default();
                other.words.retain(|word| !word.starts_with(option));
                other.words.push(standard.flag.clone());
                if attempt(&other).is_ok() {
                    return Ok(vec![format!(
                        "compiles only with {}; choose that version on the site",
                        standard.flag
                    )]);
                }
            }
        }
        if failure.message.contains("testlib.h")
            && ["No such file", "file not found"].iter().any(|sign| failure.message.contains(sign))
        {
            failure.message += "\ntestlib.h does not come with the judge; put a copy in the problem's folder or the workspace root";
        }
        Err(failure)
    }

    fn build_scripted(&self, source: &Source, bundle: &SourceSet) -> Result<Program, BuildFailure> {
        let script = |name: &str| {
            let is_direct = bundle.files.get(name).is_none_or(|file| file.bytes.starts_with(b"#!"));
            let shell = (!is_direct).then(|| "/bin/sh".to_owned());
            Command::bare(shell.into_iter().chain([format!("{{dir}}/{name}")]).collect())
        };
        let entry = self.obtain(&bundle_key(bundle).with("scripted"), bundle, |dir| {
            compiler::write_sources(bundle, dir)?;
            bundle
                .files
                .keys()
                .try_for_each(|name| os::make_executable(&dir.join(name)))
                .map_err(anyhow::Error::from)?;
            if bundle.files.contains_key("build") {
                let mut build = script("build");
                build.place(dir, None);
                self.compiler().compile(&build, dir)?;
            }
            Ok(Vec::new())
        })?;
        let mut run = script("run");
        run.place(&entry.dir, None);
        Ok(Program::new(run, &self.sandbox, source, bundle, entry))
    }

    /// The folder that all builds of a language may write to, if its commands ask for one.
    fn shared_dir(
        &self,
        language: &Language,
        commands: &[Option<&Command>],
    ) -> anyhow::Result<Option<CachedBuild>> {
        let is_wanted = commands.iter().flatten().any(|command| command.mentions("{shared}"));
        is_wanted.then(|| self.cache.shared(&Key::new("shared").with(&language.name))).transpose()
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler {
            sandbox: &self.sandbox,
            containment: self.sandbox.containment(Containment::Compiler),
            cancel: &self.cancel,
            deadline: self.workspace.compile_time_limit,
        }
    }

    /// Housekeeping for when the verdicts are out.
    pub fn finish(&self) {
        if !self.cancel.is_cancelled() {
            self.cache.trim_if_grown(self.workspace.cache_limit);
            warm::start_wanted(self);
        }
    }
}

fn bundle_key(bundle: &SourceSet) -> Key {
    let inside =
        bundle.files.iter().fold(Key::new("build"), |key, (name, file)| key.with(name).with(&file.bytes));
    bundle.outside.iter().fold(inside, |key, file| key.with(&file.bytes))
}
