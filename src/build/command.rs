//! Fills in a language's command: its placeholders, its program and its environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cache::CachedBuild;
use super::{BuildFailure, Builder, Key, Order};
use crate::case_names;
use crate::config::LanguageSettings;
use crate::exec::Sandbox;
use crate::files;
use crate::limits::{GIB, KIB, MIB};
use crate::source::SourceSet;

/// Variables that say where a toolchain's parts are. They hold paths, which become readable.
const FOR_RUNNING: &[&str] = &["LD_LIBRARY_PATH"];
const FOR_COMPILING: &[&str] = &["LIBRARY_PATH", "JAVA_HOME", "CONDA_PREFIX", "SDKROOT", "DEVELOPER_DIR"];
const FOR_HEADERS: &[&str] = &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// `{dir}` and `{shared}` remain until [`Command::place`].
    pub words: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// What its program says when asked.
    pub version: String,
    /// Of its program and the files it names.
    state: String,
}

pub struct Values<'a> {
    pub bundle: &'a SourceSet,
    pub terms: &'a LanguageSettings,
    pub flags: Vec<String>,
    pub compiling: bool,
}

impl Values<'_> {
    fn expand(&self, template: &[String]) -> Vec<String> {
        let list = |word: &String| match word.as_str() {
            "{flags}" => self.flags.clone(),
            "{run_flags}" => self.terms.run_flags.clone(),
            "{source}" if self.compiling => self.bundle.units.iter().map(|unit| as_argument(unit)).collect(),
            _ => vec![word.clone()],
        };
        template.iter().flat_map(list).map(|word| self.fill(&word)).collect()
    }

    pub fn fill(&self, word: &str) -> String {
        if !word.contains('{') {
            return word.to_owned();
        }
        let (memory, nursery) = (self.terms.memory.max(8 * MIB), self.terms.nursery());
        // The most that the JVM takes for a stack.
        let stack = memory.min(GIB);
        let source = if self.compiling {
            as_argument(&self.bundle.main)
        } else {
            format!("{{dir}}/{}", self.bundle.main)
        };
        let values = [
            ("{binary}", format!("{{dir}}/program{}", std::env::consts::EXE_SUFFIX)),
            ("{home}", home()),
            ("{memory_mb}", (memory / MIB).to_string()),
            ("{heap_mb}", ((memory + nursery) / MIB).to_string()),
            ("{nursery_mb}", (nursery / MIB).to_string()),
            ("{start_heap_mb}", ((memory / 2 + nursery) / MIB).to_string()),
            ("{stack_mb}", (stack / MIB).to_string()),
            ("{stack_bytes}", stack.to_string()),
            // The most that Apple's linker takes, in whole pages.
            ("{link_stack}", format!("{:#x}", stack.min(512 * MIB) / MIB * MIB)),
            ("{support}", format!("{{dir}}/{}", super::support::FOLDER)),
            ("{safe_stack_kb}", (stack / 16 * 15 / KIB).to_string()),
            ("{class}", self.bundle.class.clone()),
            ("{source}", source),
        ];
        values.iter().fold(word.to_owned(), |word, (name, value)| word.replace(name, value))
    }
}

/// A file name that cannot be taken for an option.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}

/// The folders that `-I` and its like name, as they are written.
pub fn header_dirs<'a>(words: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = PathBuf> {
    let mut words = words.into_iter();
    let mut dirs = Vec::new();
    while let Some(word) = words.next() {
        if let Some(rest) = ["-I", "-isystem", "-iquote"].iter().find_map(|option| word.strip_prefix(option))
        {
            let dir = if rest.is_empty() { words.next().map(String::as_str) } else { Some(rest) };
            dirs.extend(dir.map(|dir| dir.replace("{home}", &home())));
        }
    }
    dirs.into_iter().filter(|dir| !dir.contains('{')).map(PathBuf::from)
}

pub fn inherited_header_dirs() -> impl Iterator<Item = PathBuf> {
    let lists = FOR_HEADERS.iter().filter_map(std::env::var_os);
    lists.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>()).filter(|dir| dir.is_absolute())
}

fn home() -> String {
    std::env::home_dir().unwrap_or_default().to_string_lossy().into_owned()
}

impl Command {
    pub fn bare(words: Vec<String>) -> Self {
        let mut command = Self {
            words,
            env: BTreeMap::new(),
            readable: Vec::new(),
            writable: Vec::new(),
            version: String::new(),
            state: String::new(),
        };
        command.env.extend(std::env::var("PATH").map(|path| ("PATH".to_owned(), path)));
        command.inherit(FOR_RUNNING);
        command
    }

    fn inherit(&mut self, names: &[&str]) {
        for (name, value) in names.iter().filter_map(|name| Some((name, std::env::var(name).ok()?))) {
            self.readable.extend(std::env::split_paths(&value).filter(|path| path.is_absolute()));
            self.env.insert(name.to_string(), value);
        }
    }

    /// Everything about it that can change what it builds.
    pub fn identity(&self) -> String {
        let env: Vec<_> = self.env.iter().filter(|(name, _)| *name != "PATH").collect();
        format!("{:?} {env:?} {} {}", self.words, self.version, self.state)
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().chain(self.env.values()).any(|word| word.contains(placeholder))
    }

    pub fn place(&mut self, dir: &Path, shared: Option<&CachedBuild>) {
        let shared = shared.map(|entry| entry.dir.clone());
        for word in self.words.iter_mut().chain(self.env.values_mut()) {
            *word = word
                .replace("{dir}", &dir.to_string_lossy())
                .replace("{shared}", &shared.clone().unwrap_or_default().to_string_lossy());
        }
        self.readable.push(dir.to_owned());
        self.writable.extend(shared);
    }
}

impl Builder<'_> {
    pub(super) fn command(
        &self,
        template: &[String],
        values: &Values,
        order: &Order,
    ) -> Result<Command, BuildFailure> {
        let (root, language) = (&self.workspace.root, order.language);
        let mut command = Command::bare(values.expand(template));
        let mut state = Key::new("command");
        // Commands run elsewhere, so a file of the workspace is given by its full path.
        for word in command
            .words
            .iter_mut()
            .skip(1)
            .filter(|word| word.contains(['.', '/']) && !word.starts_with('-'))
        {
            let path = root.join(&*word);
            if !values.bundle.files.contains_key(word.as_str())
                && path.is_file()
                && !case_names::looks_like_answer(&path)
            {
                state = state.with_state_of(&path);
                *word = path.to_string_lossy().into_owned();
                command.readable.push(path);
            }
        }
        if let Some(name) = command.words.first_mut().filter(|name| !name.starts_with("{dir}")) {
            let tool = self.toolchains.find(name).map_err(BuildFailure::skip)?;
            *name = tool.program.to_string_lossy().into_owned();
            command.readable.extend(Sandbox::installation_of(&tool.program));
            (state, command.version) = (state.with(tool.state), tool.version);
        }
        command.state = state.name();
        command.readable.extend(language.read.iter().cloned());
        if values.compiling {
            command.inherit(FOR_COMPILING);
            command.inherit(FOR_HEADERS);
            command.readable.extend(header_dirs(&command.words).filter(|dir| dir.is_absolute()));
            command.readable.extend(values.bundle.outside.iter().map(|file| file.origin.clone()));
            // Headers from the header folders are copied beside the main file.
            let beside_main = Path::new("{dir}").join(files::parent(Path::new(&values.bundle.main)));
            let inherited =
                command.env.remove("CPATH").map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
            let search = std::env::join_paths([beside_main].into_iter().chain(inherited.unwrap_or_default()))
                .unwrap_or_default();
            command.env.insert("CPATH".into(), search.to_string_lossy().into_owned());
        }
        let sanitizer_env = language.sanitizer_env.iter().filter(|_| order.sanitize);
        command.env.extend(
            language.env.iter().chain(sanitizer_env).map(|(name, value)| (name.clone(), values.fill(value))),
        );
        Ok(command)
    }
}
