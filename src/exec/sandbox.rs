//! Decides which paths a contained program may read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Containment, os};
use crate::files;

/// The usual places, at home, of keys and passwords.
const KEY_STORES: &[&str] = &[
    ".ssh",
    ".gnupg",
    ".aws",
    ".netrc",
    ".git-credentials",
    ".config/gh",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".local/share/keyrings",
];

pub struct Sandbox {
    enabled: bool,
    /// These never open as a whole, but a path inside one does when it is asked for.
    hidden: BTreeSet<PathBuf>,
    /// These are hidden too, and nothing inside them opens.
    key_stores: Vec<PathBuf>,
    common: Vec<PathBuf>,
}

impl Sandbox {
    /// `hidden` lists the real paths that hold answers.
    pub fn new(enabled: bool, hidden: impl IntoIterator<Item = PathBuf>) -> Self {
        let home = std::env::home_dir().map(|home| files::real(&home));
        let key_stores: Vec<PathBuf> = (home.iter())
            .flat_map(|home| KEY_STORES.iter().filter_map(|name| dunce::canonicalize(home.join(name)).ok()))
            .collect();
        let always = [files::real(&std::env::temp_dir())].into_iter().chain(home).chain(key_stores.clone());
        let hidden = hidden.into_iter().chain(always).collect();
        let mut sandbox =
            Self { enabled: enabled && os::CAN_CONTAIN, hidden, key_stores, common: Vec::new() };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let private: Vec<PathBuf> = users_folders().into_iter().chain(sandbox.hidden.clone()).collect();
        let tools = std::env::split_paths(&path)
            .filter(|dir| dir.is_absolute())
            .flat_map(|dir| installation(&dir, &private));
        sandbox.common = sandbox.readable(os::SYSTEM_PATHS.iter().map(PathBuf::from).chain(tools));
        sandbox
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub fn containment(&self, wanted: Containment) -> Containment {
        if self.enabled { wanted } else { Containment::Off }
    }

    pub fn hides(&self, path: &Path) -> bool {
        self.hidden.contains(&files::real(path))
    }

    /// The system's folders and `wanted`, less whatever is hidden inside them.
    pub fn readable(&self, wanted: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut allowed: BTreeSet<PathBuf> = self.common.iter().cloned().collect();
        if self.enabled {
            allowed.extend(self.without_hidden(wanted));
        }
        let mut outermost: Vec<PathBuf> =
            allowed.into_iter().filter(|path| path.to_str().is_some()).collect();
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        outermost
    }

    /// The real paths of `wanted`, less whatever is hidden inside them.
    pub fn without_hidden(&self, wanted: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let mut allowed = BTreeSet::new();
        for path in wanted.into_iter().filter_map(|path| dunce::canonicalize(path).ok()) {
            if !self.key_stores.iter().any(|store| path.starts_with(store)) {
                self.allow_unless_hidden(path, &mut allowed);
            }
        }
        allowed
    }

    /// What must be readable for `program` to run: the tree it is installed in.
    pub fn installation_of(program: &Path) -> Vec<PathBuf> {
        let real = files::real(program);
        let private = users_folders();
        let trees = [program, &real].map(|path| installation(files::parent(path), &private));
        [trees.concat(), vec![real]].concat()
    }

    /// Rules can only allow, so a folder with something hidden below is allowed entry by entry.
    fn allow_unless_hidden(&self, path: PathBuf, allowed: &mut BTreeSet<PathBuf>) {
        match self.hidden.range(path.clone()..).next() {
            Some(hidden) if *hidden == path => {}
            Some(hidden) if hidden.starts_with(&path) => {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                for entry in entries
                    .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_file()))
                {
                    self.allow_unless_hidden(entry.path(), allowed);
                }
            }
            _ => {
                allowed.insert(path);
            }
        }
    }
}

fn users_folders() -> [PathBuf; 2] {
    [files::real(&std::env::home_dir().unwrap_or_default()), files::real(files::current_dir())]
}

/// The folders that go with a folder of programs. One that holds something `private` is no installation.
fn installation(bin: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let prefix = files::parent(bin);
    let holds_private = |dir: &Path| {
        let real = files::real(dir);
        private.iter().any(|path| path.starts_with(&real))
    };
    if holds_private(bin) {
        Vec::new()
    } else if !matches!(files::name(bin).as_str(), "bin" | "sbin" | "shims") {
        vec![bin.to_owned()]
    } else if holds_private(prefix) || [".local", ".cargo"].iter().any(|shared| prefix.ends_with(shared)) {
        // These prefixes also hold private files.
        ["bin", "lib", "lib64", "libexec", "include"].iter().map(|part| prefix.join(part)).collect()
    } else {
        vec![prefix.to_owned()]
    }
}
