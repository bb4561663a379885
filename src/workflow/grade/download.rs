//! Reads a class's download, and copies each student's code into a folder of its own.
//!
//! Nothing but sources and headers is copied, so a student's cases, settings and toolchain files can have no
//! effect. No link is followed, since it may lead to a classmate's work or to the teacher's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use super::output::OutputFolder;
use super::problem_ids::ProblemIds;
use super::student::{EntryName, Student};
use crate::config::{Languages, Workspace};
use crate::exec::{self, Busy};
use crate::files::{self, Found, ShownAs};
use crate::import::{UnpackedSize, Zip};
use crate::limits::{MAX_FOLDER_DEPTH, MAX_HAND_IN_SOURCES, MAX_SOURCE_BYTES};
use crate::problem::resembles_source;
use crate::{lang, text};

/// These may hold any of a student's work, and are not opened.
const OTHER_ARCHIVES: &[&str] = &["7z", "alz", "bz2", "egg", "gz", "rar", "tar", "tgz", "xz", "zst"];
/// A whole class may lie in so many folders that hold nothing else.
const MOST_WRAPPERS: usize = 4;

pub struct Download {
    /// In the order of the students' names.
    pub hand_ins: Vec<HandIn>,
    /// Code and archives that belong to no student.
    pub strays: Vec<String>,
    _copies: TempDir,
    /// Makes Ctrl-C wait until the copies have been removed.
    _busy: Busy,
}

/// All the files of one student.
pub struct HandIn {
    pub student: Student,
    /// Holds the copies.
    pub dir: PathBuf,
    pub files: Vec<HandedFile>,
    /// Compilers and crashes then name the files as the student did.
    _shown: ShownAs,
}

pub struct HandedFile {
    /// Where its copy is or, if it is not code, would be.
    pub path: PathBuf,
    /// Its path from the download's own name on.
    pub origin: String,
    pub kind: HandedKind,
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

/// A folder, or a zip that has been unpacked.
struct FileTree {
    root: PathBuf,
    /// The empty files that stand for a zip's links.
    links: BTreeSet<PathBuf>,
    _shown: ShownAs,
    _unpacked: Option<TempDir>,
}

/// A file or folder of a [`FileTree`].
struct TreeEntry {
    path: PathBuf,
    name: String,
    origin: String,
    is_dir: bool,
    is_link: bool,
}

impl HandIn {
    /// What the student would call the file whose copy is at `path`.
    pub fn own_name(&self, path: &Path) -> String {
        files::slashed(path.strip_prefix(&self.dir).unwrap_or(path))
    }

    pub fn file_at(&self, path: &Path) -> &HandedFile {
        let is_it = |file: &&HandedFile| file.kind == HandedKind::Source && file.path == path;
        self.files.iter().find(is_it).expect("programs are made of the hand-in's sources")
    }
}

fn composed(name: &str) -> String {
    name.nfc().collect()
}

impl FileTree {
    fn open(path: &Path, origin: &str, temp: &Path, size: &mut UnpackedSize) -> Result<Self> {
        let (mut unpacked, mut links) = (None, BTreeSet::new());
        if !path.is_dir() {
            let zip = Zip::open(path).context("it is not a zip archive")?;
            links.extend(zip.unpack_without_links(unpacked.insert(TempDir::new_in(temp)?).path(), size)?);
        }
        let root = unpacked.as_ref().map_or(path, TempDir::path).to_owned();
        Ok(Self { _shown: ShownAs::new(&root, origin.as_ref()), root, links, _unpacked: unpacked })
    }

    /// What `dir` holds, which is at `origin` in the download.
    fn list(&self, dir: &Path, origin: &str) -> Result<Vec<TreeEntry>> {
        let entry = |Found { path, is_dir, is_link }| {
            let (name, is_link) = (composed(&files::name(&path)), is_link || self.links.contains(&path));
            TreeEntry { origin: format!("{origin}/{name}"), name, path, is_dir: is_dir && !is_link, is_link }
        };
        Ok(files::list(dir)?.into_iter().map(entry).collect())
    }
}

impl TreeEntry {
    fn holds_files(&self) -> bool {
        self.is_dir || (!self.is_link && files::extension(&self.path).eq_ignore_ascii_case("zip"))
    }

    /// What it is, unless it holds files.
    fn kind(&self, languages: &Languages) -> HandedKind {
        let extension = files::extension(&self.path).to_lowercase();
        let kind = match extension.as_str() {
            _ if resembles_source(&self.path, languages) => HandedKind::Source,
            _ if lang::is_header(&self.path) => HandedKind::Header,
            "ipynb" => HandedKind::Notebook,
            other if OTHER_ARCHIVES.contains(&other) => HandedKind::Archive,
            _ => HandedKind::Other,
        };
        let may_be_work = kind != HandedKind::Other || ["", "zip"].contains(&extension.as_str());
        if self.is_link && may_be_work { HandedKind::Link } else { kind }
    }
}

struct DownloadReader<'a> {
    tree: &'a FileTree,
    workspace: &'a Workspace,
    ids: &'a ProblemIds,
}

impl Download {
    pub fn read(path: &Path, workspace: &Workspace, ids: &ProblemIds) -> Result<Self> {
        let busy = Busy::new();
        let copies =
            tempfile::Builder::new().prefix("judge-").tempdir().context("cannot make a temporary folder")?;
        let temp = files::real(copies.path());
        let origin = composed(&files::name(path));
        let tree = FileTree::open(path, &origin, &temp, &mut UnpackedSize::default())?;
        let reader = DownloadReader { tree: &tree, workspace, ids };
        let entries = reader.list(&tree.root, &origin)?;
        let entries = reader.inside_wrappers(&entries, MOST_WRAPPERS)?.unwrap_or(entries);

        let mut strays = Vec::new();
        let mut students: BTreeMap<_, (Student, Vec<_>)> = BTreeMap::new();
        for (name, entry) in reader.names_of(&entries)?.into_iter().zip(entries) {
            if let Some(EntryName { student, own_name }) = name {
                let key = (student.name.clone(), student.id.clone());
                let (known, entries) = students.entry(key).or_insert((student.clone(), Vec::new()));
                known.is_late |= student.is_late;
                entries.push((entry, own_name));
            } else if entry.holds_files() || entry.kind(&workspace.languages) != HandedKind::Other {
                strays.push(entry.origin);
            }
        }
        let mut hand_ins = Vec::new();
        for (student, entries) in students.into_values() {
            let dir = temp.join(hand_ins.len().to_string());
            let files = HandInCopier::copy(&tree, &entries, &dir, &workspace.languages);
            ensure!(!exec::interrupted(), "interrupted");
            hand_ins.push(HandIn { student, _shown: ShownAs::new(&dir, Path::new("")), dir, files });
        }
        hand_ins.sort_by(|a, b| text::natural_order(&a.student.shown(), &b.student.shown()));
        ensure!(
            !hand_ins.is_empty(),
            "it holds no student's work; give a download from Moodle or Canvas, or a folder or zip that has a \
             folder for each student"
        );
        Ok(Self { hand_ins, strays, _copies: copies, _busy: busy })
    }
}

impl DownloadReader<'_> {
    /// Leaves out what is the teacher's.
    fn list(&self, dir: &Path, origin: &str) -> Result<Vec<TreeEntry>> {
        let Workspace { problems, solutions, .. } = self.workspace;
        let mut entries = self.tree.list(dir, origin)?;
        entries.retain(|entry| {
            ![problems, solutions].contains(&&entry.path) && !OutputFolder::is_at(&entry.path)
        });
        Ok(entries)
    }

    fn site_name(&self, entry: &TreeEntry) -> Option<EntryName> {
        let on_canvas = || EntryName::of_canvas(&entry.name, |stem| self.ids.ends_in_hyphened_id(stem));
        EntryName::of_moodle(&entry.name).or_else(on_canvas)
    }

    /// A folder that somebody has named may be written like a file from Canvas.
    fn is_from_site(&self, entries: &[TreeEntry]) -> bool {
        entries.iter().any(|entry| {
            EntryName::of_moodle(&entry.name).is_some() || (!entry.is_dir && self.site_name(entry).is_some())
        })
    }

    /// The entries of the class, if `entries` are only a folder around that, and not its one student.
    fn inside_wrappers(&self, entries: &[TreeEntry], most: usize) -> Result<Option<Vec<TreeEntry>>> {
        let is_code = |entry: &TreeEntry| entry.kind(&self.workspace.languages) == HandedKind::Source;
        let work: Vec<_> = entries.iter().filter(|entry| entry.holds_files() || is_code(entry)).collect();
        let ([only], 1..) = (work.as_slice(), most) else { return Ok(None) };
        if !only.is_dir || self.is_from_site(entries) {
            return Ok(None);
        }
        let inner = self.list(&only.path, &only.origin)?;
        let folders: Vec<_> = inner.iter().filter(|entry| entry.holds_files()).collect();
        let is_own_folder = |entry: &&TreeEntry| entry.name == "src" || self.ids.is_id(&entry.name);
        let has_students =
            folders.len() > 1 && !folders.iter().any(is_own_folder) && !inner.iter().any(is_code);
        if has_students || self.is_from_site(&inner) {
            return Ok(Some(inner));
        }
        self.inside_wrappers(&inner, most - 1)
    }

    /// For each of the entries, whose it is.
    fn names_of(&self, entries: &[TreeEntry]) -> Result<Vec<Option<EntryName>>> {
        if self.is_from_site(entries) {
            return Ok(entries.iter().map(|entry| self.site_name(entry)).collect());
        }
        let folders: Vec<_> = entries.iter().filter(|entry| entry.holds_files()).collect();
        // Students may be numbered or lettered just as the problems are.
        let is_problem = |entry: &&TreeEntry| entry.name.len() > 2 && self.ids.is_id(&entry.name);
        if !folders.is_empty() && folders.iter().all(is_problem) {
            bail!("its folders are named after problems; it must have a folder for each student");
        }
        let name_of = |entry: &TreeEntry| {
            let stem = composed(&files::stem(&entry.path));
            if entry.holds_files() {
                return Some(EntryName::plain(if entry.is_dir { &entry.name } else { &stem }, ""));
            }
            let may_be_whole = folders.is_empty() && self.ids.graded == 1 && !self.ids.is_id(&stem);
            let student = self.beside_id(&stem).or(may_be_whole.then_some(&stem))?;
            let is_work = entry.kind(&self.workspace.languages) != HandedKind::Other;
            is_work.then(|| EntryName::plain(student, &entry.name))
        };
        Ok(entries.iter().map(name_of).collect())
    }

    /// The student in `ann_hw1`, `ann_hw1_final` and `hw1_ann`.
    fn beside_id<'a>(&self, stem: &'a str) -> Option<&'a str> {
        let splits = || stem.match_indices(['_', '-', ' ']).map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let starts_with_id = |rest: &str| {
            self.ids.is_id(rest)
                || rest.match_indices(['_', '-', ' ', '.']).any(|(at, _)| self.ids.is_id(&rest[..at]))
        };
        let before = splits().find(|(_, rest)| starts_with_id(rest)).map(|(student, _)| student);
        let after = || splits().rfind(|(id, _)| self.ids.is_id(id)).map(|(_, student)| student);
        before.or_else(after).filter(|student| !student.is_empty() && !self.ids.is_id(stem))
    }
}

struct HandInCopier<'a> {
    dir: &'a Path,
    languages: &'a Languages,
    files: Vec<HandedFile>,
    unpacked: UnpackedSize,
    copies: usize,
    copied_bytes: u64,
}

impl<'a> HandInCopier<'a> {
    /// Each entry comes with the name that the student gave it.
    fn copy(
        tree: &FileTree,
        entries: &[(TreeEntry, String)],
        dir: &'a Path,
        languages: &'a Languages,
    ) -> Vec<HandedFile> {
        let unpacked = UnpackedSize::default();
        let mut copier = Self { dir, languages, files: Vec::new(), unpacked, copies: 0, copied_bytes: 0 };
        for (entry, own_name) in entries {
            // A name such as `..` must not lead out of the student's folder.
            let own_name = if files::stays_inside(own_name) { own_name.as_str() } else { "" };
            if let Err(error) = copier.add(tree, entry, &dir.join(own_name), 0) {
                // A part of the work might get a worse mark than the whole.
                let kind = HandedKind::Unreadable(format!("{error:#}"));
                return vec![HandedFile { path: dir.join(&entry.name), origin: entry.origin.clone(), kind }];
            }
        }
        copier.files
    }

    fn add(&mut self, tree: &FileTree, entry: &TreeEntry, place: &Path, depth: usize) -> Result<()> {
        ensure!(
            depth < MAX_FOLDER_DEPTH,
            "it is nested deeper than the limit of {MAX_FOLDER_DEPTH} folders and zips"
        );
        if !entry.holds_files() {
            return self.add_file(entry, place, entry.kind(self.languages));
        }
        // A virtual environment of Python may have any name, and thousands of sources.
        if entry.path.join("pyvenv.cfg").exists() && depth > 0 {
            return Ok(());
        }
        let temp = files::parent(self.dir);
        let zip = match (!entry.is_dir)
            .then(|| FileTree::open(&entry.path, &entry.origin, temp, &mut self.unpacked))
        {
            Some(Err(error)) => {
                return self.add_file(entry, place, HandedKind::Unreadable(format!("{error:#}")));
            }
            opened => opened.transpose()?,
        };
        let (tree, folder) = zip.as_ref().map_or((tree, &entry.path), |zip| (zip, &zip.root));
        for inner in tree.list(folder, &entry.origin)? {
            self.add(tree, &inner, &place.join(&inner.name), depth + 1)?;
        }
        Ok(())
    }

    fn add_file(&mut self, entry: &TreeEntry, place: &Path, kind: HandedKind) -> Result<()> {
        let mut path = if place == self.dir { place.join(&entry.name) } else { place.to_owned() };
        if matches!(kind, HandedKind::Source | HandedKind::Header) {
            // Notepad adds this ending, and Windows hides it.
            if files::extension(&path).eq_ignore_ascii_case("txt") {
                path.set_extension("");
            }
            while path.exists() {
                path.set_file_name(format!("{} copy.{}", files::stem(&path), files::extension(&path)));
            }
            let bytes = files::read(&entry.path, MAX_SOURCE_BYTES)?;
            self.copies += 1;
            self.copied_bytes += bytes.len() as u64;
            ensure!(
                self.copies <= MAX_HAND_IN_SOURCES && self.copied_bytes <= MAX_SOURCE_BYTES,
                "it is past the limit of {MAX_HAND_IN_SOURCES} sources and {} for one student",
                text::size(MAX_SOURCE_BYTES)
            );
            fs::create_dir_all(files::parent(&path))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot make a temporary copy of {}", entry.origin))?;
        }
        self.files.push(HandedFile { path, origin: entry.origin.clone(), kind });
        Ok(())
    }
}
