//! Finds the students in a class's download, and what belongs to each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::file_tree::{FileTree, HandedKind, TreeEntry};
use super::hand_in::HandIn;
use super::name_words::{composed, sorted_words};
use super::output::OutputFolder;
use super::problem_ids::ProblemIds;
use super::student::{EntryName, Student, may_be_student};
use crate::config::Workspace;
use crate::exec::{self, Busy, os};
use crate::import::UnpackedSize;
use crate::{files, text};

/// A whole class may lie in so many folders that hold nothing else.
const MOST_WRAPPERS: usize = 4;

pub struct Download {
    /// In the order of the students' names.
    pub hand_ins: Vec<HandIn>,
    /// Code and archives that belong to no student.
    pub strays: Vec<String>,
    _copies: PrivateFolder,
}

/// A temporary folder that no other user can read.
struct PrivateFolder {
    dir: PathBuf,
    /// Makes Ctrl-C wait until it has been removed.
    _busy: Busy,
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.dir);
    }
}

struct DownloadReader<'a> {
    tree: &'a FileTree,
    workspace: &'a Workspace,
    ids: &'a ProblemIds,
    /// The download's own name, without `.zip`.
    stem: String,
}

impl Download {
    pub fn read(path: &Path, workspace: &Workspace, ids: &ProblemIds) -> Result<Self> {
        let busy = Busy::new();
        let dir = files::real(&os::private_temp_dir().context("cannot make a temporary folder")?);
        let copies = PrivateFolder { dir, _busy: busy };
        let origin = composed(&files::name(path));
        let tree = FileTree::open(path, &origin, &copies.dir, &mut UnpackedSize::default())?;
        let reader = DownloadReader { tree: &tree, workspace, ids, stem: composed(&files::stem(path)) };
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
            } else if reader.is_work(&entry) {
                strays.push(entry.origin);
            }
        }
        let mut hand_ins = Vec::new();
        for (student, entries) in students.into_values() {
            let dir = copies.dir.join(hand_ins.len().to_string());
            hand_ins.push(HandIn::copy(student, &tree, &entries, dir, &workspace.languages));
            ensure!(!exec::interrupted(), "interrupted");
        }
        hand_ins.sort_by_cached_key(|hand_in| hand_in.student.id.clone());
        hand_ins.sort_by(|a, b| text::natural_order(&a.student.name, &b.student.name));
        ensure!(
            !hand_ins.is_empty(),
            "it holds no student's work; give a download from Moodle or Canvas, or a folder or zip that has a \
             folder for each student"
        );
        drop(tree);
        Ok(Self { hand_ins, strays, _copies: copies })
    }
}

impl DownloadReader<'_> {
    /// Leaves out what is the teacher's.
    fn list(&self, dir: &Path, origin: &str) -> Result<Vec<TreeEntry>> {
        let Workspace { problems, solutions, .. } = self.workspace;
        let mut entries = self.tree.list(dir, origin)?;
        let is_output = |entry: &TreeEntry| OutputFolder::is_at(&entry.path) && !self.holds_sources(entry);
        entries.retain(|it| {
            !([problems, solutions].contains(&&it.path) || is_output(it) || it.is_environment())
        });
        Ok(entries)
    }

    fn is_work(&self, entry: &TreeEntry) -> bool {
        entry.holds_files() || entry.kind(&self.workspace.languages) != HandedKind::Other
    }

    fn holds_sources(&self, folder: &TreeEntry) -> bool {
        let below = files::walk(&folder.path, |inner, _| !inner.is_symlink()).unwrap_or_default();
        below.iter().any(|found| self.workspace.languages.is_source(&found.path))
    }

    /// A name that somebody chose, such as `marks_2026_10_01.csv`, may be written like one from Canvas.
    fn is_from_site(&self, entries: &[TreeEntry]) -> bool {
        let names: Vec<_> = entries.iter().map(|entry| EntryName::on_site(&entry.name)).collect();
        // Canvas never gives one student two files of one name, as `cs_101_2023_hw1.py` and its like would be.
        let files = entries.iter().zip(&names).filter(|(entry, _)| !entry.is_dir);
        let files = files.filter_map(|(_, name)| name.as_ref().map(|it| (&it.student.id, &it.own_name)));
        let (count, different) = (files.clone().count(), files.collect::<BTreeSet<_>>().len());
        let others = entries.iter().zip(&names).filter(|(entry, name)| name.is_none() && self.is_work(entry));
        names.iter().flatten().any(|name| name.student.is_from_moodle)
            || (count > others.count() && 2 * different > count)
    }

    /// The entries of the class, if `entries` are only a folder around that, and not its one student.
    fn inside_wrappers(&self, entries: &[TreeEntry], most: usize) -> Result<Option<Vec<TreeEntry>>> {
        let work: Vec<_> = entries.iter().filter(|entry| self.is_work(entry)).collect();
        let ([only], 1..) = (work.as_slice(), most) else { return Ok(None) };
        if !only.is_dir || self.is_from_site(entries) {
            return Ok(None);
        }
        let inner = self.list(&only.path, &only.origin)?;
        let is_one_students = |entry: &TreeEntry| {
            self.is_work(entry)
                && (["src", "main", "Main"].contains(&entry.stem()) || self.ids.is_id(entry.stem()))
        };
        let students = inner.iter().filter(|entry| self.is_work(entry)).filter_map(|entry| {
            match self.ids.split_at_id(entry.stem()) {
                Some([before, ..]) if !before.is_empty() => Some(before),
                _ if entry.is_dir && !self.holds_sources(entry) => None,
                _ => entry.holds_files().then(|| entry.stem()),
            }
        });
        let students: BTreeSet<_> = students.filter(|name| may_be_student(name)).collect();
        let has_students = students.len() > 1 && !inner.iter().any(is_one_students);
        if has_students || self.is_from_site(&inner) {
            return Ok(Some(inner));
        }
        let deeper = self.inside_wrappers(&inner, most - 1)?;
        Ok(deeper.or((only.name == self.stem).then_some(inner)))
    }

    /// For each of the entries, whose it is.
    fn names_of(&self, entries: &[TreeEntry]) -> Result<Vec<Option<EntryName>>> {
        if self.is_from_site(entries) {
            return Ok(self.site_names(entries));
        }
        let folders: Vec<_> = entries.iter().filter(|entry| entry.holds_files()).collect();
        if !folders.is_empty() && folders.iter().all(|entry| self.ids.is_unmistakable_id(entry.stem())) {
            bail!("its folders are named after problems; it must have a folder for each student");
        }
        let names_of_files =
            entries.iter().map(|entry| self.ids.student_beside_id(entry.stem(), entry.holds_files()));
        let names_of_files: Vec<_> = names_of_files.collect();
        // A student may spell their name in another way for each problem.
        let mut spellings: BTreeMap<Vec<String>, Vec<&String>> = BTreeMap::new();
        names_of_files
            .iter()
            .flatten()
            .for_each(|name| spellings.entry(sorted_words(name)).or_default().push(name));
        let name_of = |(entry, beside_id): (&TreeEntry, &Option<String>)| {
            let is_whole_name = folders.is_empty() && self.ids.graded == 1 && self.is_work(entry);
            match beside_id.as_ref().map(|name| &spellings[&sorted_words(name)]) {
                Some(spellings) if entry.is_dir && spellings.len() == 1 => {
                    Some(EntryName::plain(&entry.name, &entry.name))
                }
                Some(spellings) => Some(EntryName::plain(spellings[0], &entry.name)),
                None if entry.holds_files() => Some(EntryName::plain(entry.stem(), "")),
                None if is_whole_name && !self.ids.is_id(entry.stem()) => {
                    Some(EntryName::plain(entry.stem(), &entry.name))
                }
                None => None,
            }
        };
        Ok(entries.iter().zip(&names_of_files).map(name_of).collect())
    }

    fn site_names(&self, entries: &[TreeEntry]) -> Vec<Option<EntryName>> {
        let mut names: Vec<_> = entries.iter().map(|entry| EntryName::on_site(&entry.name)).collect();
        let mut taken: BTreeSet<_> =
            names.iter().flatten().map(|it| (it.student.id.clone(), it.own_name.clone())).collect();
        for name in names.iter_mut().flatten() {
            if let Some(first) = name.as_first_handed_in(self.ids)
                && taken.insert((name.student.id.clone(), first.clone()))
            {
                name.own_name = first;
            }
        }
        names
    }
}
