//! Lists a folder or a zip of students' work. No link is followed, since it may lead to a classmate's work or
//! to the teacher's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::name_words::composed;
use crate::config::Languages;
use crate::files::{self, Found, ShownAs};
use crate::import::{UnpackedSize, Zip};
use crate::lang;
use crate::problem::resembles_source;

/// These may hold any of a student's work, and are not opened.
const OTHER_ARCHIVES: &[&str] = &["7z", "alz", "bz2", "egg", "gz", "rar", "tar", "tgz", "xz", "zst"];
/// Other commands pass over Python's virtual environments, but beginners save their work in them.
const ENVIRONMENTS: &[&str] = &["venv", ".venv", "env"];
/// The folders in an environment that are its own.
const ENVIRONMENT_PARTS: &[&str] = &["bin", "include", "lib", "lib64", "scripts", "share"];

/// A folder, or a zip that has been unpacked.
pub struct FileTree {
    pub root: PathBuf,
    /// The empty files that stand for a zip's links.
    links: BTreeSet<PathBuf>,
    _shown: ShownAs,
    _unpacked: Option<TempDir>,
}

/// A file or folder of a [`FileTree`].
pub struct TreeEntry {
    pub path: PathBuf,
    pub name: String,
    /// Its path from the download's own name on.
    pub origin: String,
    pub is_dir: bool,
    is_link: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HandedKind {
    Source,
    Header,
    Notebook,
    /// One that is not a zip.
    Archive,
    Link,
    /// A zip, file or folder, with the reason.
    Unreadable(String),
    Other,
}

impl FileTree {
    /// A zip is unpacked into `temp`.
    pub fn open(path: &Path, origin: &str, temp: &Path, size: &mut UnpackedSize) -> Result<Self> {
        let (mut unpacked, mut links) = (None, BTreeSet::new());
        if !path.is_dir() {
            let zip = Zip::open(path).context("it is not a zip archive")?;
            let dir = unpacked.insert(TempDir::new_in(temp)?).path();
            links.extend(zip.unpack_without_links(dir, ENVIRONMENTS, size)?);
        }
        let root = unpacked.as_ref().map_or(path, TempDir::path).to_owned();
        Ok(Self { _shown: ShownAs::new(&root, origin.as_ref()), root, links, _unpacked: unpacked })
    }

    /// What `dir` holds, which is at `origin` in the download.
    pub fn list(&self, dir: &Path, origin: &str) -> Result<Vec<TreeEntry>> {
        let mut found = files::list(dir)?;
        for path in ENVIRONMENTS.iter().map(|name| dir.join(name)) {
            if path.is_dir() && found.iter().all(|other| other.path != path) {
                found.push(Found { is_link: path.is_symlink(), is_dir: true, path });
            }
        }
        if dir.join("pyvenv.cfg").exists() {
            found.retain(|it| !ENVIRONMENT_PARTS.contains(&files::name(&it.path).to_lowercase().as_str()));
        }
        let entry = |Found { path, is_dir, is_link }| {
            let (name, is_link) = (composed(&files::name(&path)), is_link || self.links.contains(&path));
            TreeEntry { origin: format!("{origin}/{name}"), name, path, is_dir: is_dir && !is_link, is_link }
        };
        Ok(found.into_iter().map(entry).collect())
    }
}

impl TreeEntry {
    /// Whether it is a folder or a zip.
    pub fn holds_files(&self) -> bool {
        self.is_dir || (!self.is_link && files::extension(&self.path).eq_ignore_ascii_case("zip"))
    }

    /// Its name, without the extensions of a file.
    pub fn stem(&self) -> &str {
        let file = self.name.strip_suffix(".txt").unwrap_or(&self.name);
        if self.is_dir { &self.name } else { file.rsplit_once('.').map_or(file, |(stem, _)| stem) }
    }

    pub fn is_environment(&self) -> bool {
        self.is_dir && ENVIRONMENTS.contains(&self.name.as_str())
    }

    /// What it is, unless it holds files.
    pub fn kind(&self, languages: &Languages) -> HandedKind {
        let extension = files::extension(&self.path).to_lowercase();
        let kind = match extension.as_str() {
            _ if resembles_source(&self.path, languages) => HandedKind::Source,
            other if other == "inc" || lang::is_header(&self.path.with_extension(other)) => {
                HandedKind::Header
            }
            "ipynb" => HandedKind::Notebook,
            other if OTHER_ARCHIVES.contains(&other) => HandedKind::Archive,
            _ => HandedKind::Other,
        };
        let may_be_work = kind != HandedKind::Other || ["", "zip"].contains(&extension.as_str());
        if self.is_link && may_be_work { HandedKind::Link } else { kind }
    }
}
