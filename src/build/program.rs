//! Something that can be run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::cache::CachedBuild;
use super::command::Command;
use super::note::Note;
use super::original_paths::OriginalPaths;
use super::{static_size, warning};
use crate::config::{Family, Language};
use crate::exec::{Job, Outcome, Sandbox};
use crate::lang::Warning;
use crate::limits::Limits;
use crate::source::{Source, SourceSet};
use crate::verdict::Verdict;

pub struct Program {
    words: Vec<String>,
    env: BTreeMap<String, String>,
    readable: Vec<PathBuf>,
    pub language: Option<Arc<Language>>,
    pub names: OriginalPaths,
    pub notes: Vec<Note>,
    pub warnings: Vec<Warning>,
    pub is_debug: bool,
    pub is_sanitized: bool,
    /// Whether undefined behaviour that the sanitizer sees ends the run.
    pub halts_on_undefined: bool,
    /// Keeps the build from being evicted.
    _build: Option<CachedBuild>,
}

impl Program {
    pub(super) fn ready_made(command: Command, sandbox: &Sandbox) -> Self {
        Self {
            words: command.words,
            env: command.env,
            readable: sandbox.readable(command.readable),
            language: None,
            names: OriginalPaths::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
            is_debug: false,
            is_sanitized: false,
            halts_on_undefined: true,
            _build: None,
        }
    }

    pub(super) fn new(
        command: Command,
        sandbox: &Sandbox,
        source: &Source,
        sources: &SourceSet,
        build: CachedBuild,
    ) -> Self {
        let family = source.language.as_ref().map(|language| language.family).unwrap_or_default();
        let names = OriginalPaths::new(sources, &build.dir);
        Self {
            language: source.language.clone(),
            warnings: warning::read(&build.dir, family, &names),
            names,
            notes: build.notes.clone(),
            _build: Some(build),
            ..Self::ready_made(command, sandbox)
        }
    }

    pub fn job(&self, limits: Limits, arguments: &[String]) -> Job {
        let mut env = self.env.clone();
        if self.is_debug {
            let options = [
                (
                    "ASAN_OPTIONS",
                    "detect_leaks=0:handle_abort=1:handle_sigill=1:allow_addr2line=1:quarantine_size_mb=64"
                        .into(),
                ),
                (
                    "UBSAN_OPTIONS",
                    format!("print_stacktrace=1:halt_on_error={}", u8::from(self.halts_on_undefined)),
                ),
                ("RUST_BACKTRACE", "1".into()),
            ];
            env.extend(options.map(|(name, value)| (name.to_owned(), value)));
        }
        Job {
            command: [&self.words, arguments].concat(),
            env,
            dir: None,
            limits,
            readable: self.readable.clone(),
            writable: Vec::new(),
            stderr_kept: Default::default(),
        }
    }

    pub fn family(&self) -> Family {
        self.language.as_ref().map(|language| language.family).unwrap_or_default()
    }

    /// The size of its code and global variables, where that is known.
    pub fn static_size(&self) -> Option<u64> {
        static_size::of(self.words.first()?.as_ref())
    }

    /// The verdict that a run earned before its output is looked at. A thread that runs out of memory
    /// dies alone, and leaves the exit code 0.
    pub fn failure(&self, outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
        let signs = self.out_of_memory_signs();
        outcome.failure(limits, signs).or_else(|| {
            let report = self.family().rules().thread_deaths(&outcome.stderr)?;
            let sign = signs.iter().find(|sign| report.contains(*sign))?;
            Some((Verdict::MemoryLimit, format!("a thread ran out of memory ({sign})")))
        })
    }

    pub fn out_of_memory_signs(&self) -> &[String] {
        self.language.as_ref().map_or(&[], |language| &language.out_of_memory)
    }
}
