//! Something that can be run, and the way back from its files to the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::CachedBuild;
use super::command::Command;
use crate::config::{Family, Language};
use crate::exec::{Job, Sandbox};
use crate::files;
use crate::limits::Limits;
use crate::source::{Source, SourceSet};

pub struct Program {
    words: Vec<String>,
    env: BTreeMap<String, String>,
    readable: Vec<PathBuf>,
    pub language: Option<Arc<Language>>,
    pub names: Names,
    pub notes: Vec<String>,
    pub is_debug: bool,
    pub is_sanitized: bool,
    /// Whether undefined behaviour that the sanitizer sees ends the run.
    pub halts_on_undefined: bool,
    _build: Option<CachedBuild>,
}

impl Program {
    pub(super) fn ready_made(command: Command, sandbox: &Sandbox) -> Self {
        Self {
            words: command.words,
            env: command.env,
            readable: sandbox.readable(command.readable),
            language: None,
            names: Names::default(),
            notes: Vec::new(),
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
        bundle: &SourceSet,
        build: CachedBuild,
    ) -> Self {
        Self {
            language: source.language.clone(),
            names: Names::new(bundle, &build.dir),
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
        }
    }

    pub fn family(&self) -> Family {
        self.language.as_ref().map(|language| language.family).unwrap_or_default()
    }

    pub fn out_of_memory_signs(&self) -> &[String] {
        self.language.as_ref().map_or(&[], |language| &language.out_of_memory)
    }
}

/// `message` with the paths inside `dir` made relative to it.
pub(super) fn without_folder(message: &str, dir: &str) -> String {
    let forms = ["file://{}/", "{}/./", "{}//", "{}/", "{}\\"].into_iter().filter(|_| !dir.is_empty());
    forms.fold(message.to_owned(), |message, form| message.replace(&form.replace("{}", dir), ""))
}

/// The copies that were compiled, and the user's files that they stand for.
#[derive(Default)]
pub struct Names {
    dir: String,
    /// Longest name first.
    copies: Vec<(String, PathBuf)>,
}

impl Names {
    pub(super) fn new(bundle: &SourceSet, dir: &Path) -> Self {
        let originals =
            bundle.files.iter().filter(|(name, _)| name.contains('.') && !name.ends_with("package.json"));
        // Cargo gives paths from its workspace's folder.
        let packages: Vec<&str> = (bundle.files.keys().filter_map(|name| name.strip_suffix("Cargo.toml")))
            .filter(|folder| bundle.main.starts_with(folder))
            .collect();
        // JVM traces give a file's name without its folder.
        let spellings = |name: &String| {
            let from_packages = packages.iter().filter_map(|folder| name.strip_prefix(folder));
            (from_packages.chain([name.as_str()]))
                .flat_map(|name| [name.to_owned(), name.replace('/', "\\")])
                .chain(name.ends_with(".java").then(|| files::name(Path::new(name))))
                .collect::<Vec<_>>()
        };
        let mut copies: Vec<_> = originals
            .flat_map(|(name, file)| spellings(name).into_iter().map(|name| (name, file.origin.clone())))
            .collect();
        copies.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
        copies.dedup();
        Self { dir: dir.to_string_lossy().into_owned(), copies }
    }

    pub fn originals(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().map(|(_, original)| &**original)
    }

    /// A compiler's or runtime's message, with the user's paths in it.
    pub fn restore(&self, message: &str) -> String {
        if self.copies.is_empty() || message.is_empty() {
            return message.to_owned();
        }
        let message = without_folder(message, &self.dir);
        let is_path_part = |c: char| c.is_alphanumeric() || "_-./\\$".contains(c);
        let (mut restored, mut rest) = (String::new(), message.as_str());
        while let Some(first) = rest.chars().next() {
            let bare = rest.strip_prefix("./").unwrap_or(rest);
            let named = |(name, original): &(String, PathBuf)| {
                let after = bare
                    .strip_prefix(name.as_str())
                    .filter(|after| !after.starts_with(char::is_alphanumeric))?;
                Some((files::shown(original), after))
            };
            if let Some((shown, after)) =
                (!restored.ends_with(is_path_part)).then(|| self.copies.iter().find_map(named)).flatten()
            {
                restored += &shown;
                rest = after;
            } else {
                restored.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        restored
    }
}
