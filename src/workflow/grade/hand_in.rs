//! Copies one student's code into a folder of its own.
//!
//! Nothing but sources and headers is copied, so their cases, settings and toolchain files can have no effect.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file_tree::{FileTree, HandedKind, TreeEntry};
use super::student::Student;
use crate::config::{Family, Languages};
use crate::files::{self, ShownAs};
use crate::import::UnpackedSize;
use crate::lang::ImportBase;
use crate::limits::{MAX_FOLDER_DEPTH, MAX_HAND_IN_BYTES, MAX_HAND_IN_SOURCES};
use crate::text;

/// All the files of one student.
pub struct HandIn {
    pub student: Student,
    /// That of its first file or folder.
    pub origin: String,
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

struct HandInCopier<'a> {
    dir: &'a Path,
    languages: &'a Languages,
    files: Vec<HandedFile>,
    /// The positions in `files` of those that were copied.
    copies: Vec<usize>,
    copied_bytes: u64,
    unpacked: UnpackedSize,
}

impl HandIn {
    /// Each of the entries comes with the name that the student gave it.
    pub fn copy(
        student: Student,
        tree: &FileTree,
        entries: &[(TreeEntry, String)],
        dir: PathBuf,
        languages: &Languages,
    ) -> Self {
        let (files, copies, unpacked) = Default::default();
        let mut copier = HandInCopier { dir: &dir, languages, files, copies, copied_bytes: 0, unpacked };
        let files = match copier.add_all(tree, entries) {
            Ok(()) => copier.files,
            // A part of the work might get a worse mark than the whole.
            Err((entry, error)) => {
                let kind = HandedKind::Unreadable(format!("{error:#}"));
                vec![HandedFile { path: dir.join(&entry.name), origin: entry.origin.clone(), kind }]
            }
        };
        Self {
            student,
            origin: entries[0].0.origin.clone(),
            files,
            _shown: ShownAs::new(&dir, Path::new("")),
            dir,
        }
    }

    /// What the student would call the file whose copy is at `path`.
    pub fn own_name(&self, path: &Path) -> String {
        files::slashed(path.strip_prefix(&self.dir).unwrap_or(path))
    }

    pub fn source_at(&self, path: &Path) -> &HandedFile {
        let is_it = |file: &&HandedFile| file.kind == HandedKind::Source && file.path == path;
        self.files.iter().find(is_it).expect("programs are made of the hand-in's sources")
    }
}

impl HandInCopier<'_> {
    /// An error comes with the entry that was copied last.
    fn add_all<'e>(
        &mut self,
        tree: &FileTree,
        entries: &'e [(TreeEntry, String)],
    ) -> Result<(), (&'e TreeEntry, anyhow::Error)> {
        for (entry, own_name) in entries {
            // A name such as `..` must not lead out of the student's folder.
            let place = self.dir.join(if files::stays_inside(own_name) { own_name.as_str() } else { "" });
            self.add(tree, entry, &place, 0).map_err(|error| (entry, error))?;
        }
        self.put_headers_in_reach().map_err(|error| (&entries[entries.len() - 1].0, error))
    }

    fn add(&mut self, tree: &FileTree, entry: &TreeEntry, place: &Path, depth: usize) -> Result<()> {
        ensure!(
            depth < MAX_FOLDER_DEPTH,
            "it is nested deeper than the limit of {MAX_FOLDER_DEPTH} folders and zips"
        );
        if !entry.holds_files() {
            return self.add_file(entry, place, entry.kind(self.languages));
        }
        let open = || FileTree::open(&entry.path, &entry.origin, files::parent(self.dir), &mut self.unpacked);
        let zip = match (!entry.is_dir).then(open).transpose() {
            Ok(zip) => zip,
            Err(error) => return self.add_file(entry, place, HandedKind::Unreadable(format!("{error:#}"))),
        };
        let (tree, folder) = zip.as_ref().map_or((tree, &entry.path), |zip| (zip, &zip.root));
        for inner in tree.list(folder, &entry.origin)? {
            self.add(tree, &inner, &place.join(&inner.name), depth + 1)?;
        }
        Ok(())
    }

    fn add_file(&mut self, entry: &TreeEntry, place: &Path, kind: HandedKind) -> Result<()> {
        let mut path = if place == self.dir { place.join(&entry.name) } else { place.to_owned() };
        let origin = entry.origin.clone();
        if !matches!(kind, HandedKind::Source | HandedKind::Header) {
            self.files.push(HandedFile { path, origin, kind });
            return Ok(());
        }
        // Notepad adds this ending, and Windows hides it.
        if files::extension(&path).eq_ignore_ascii_case("txt") {
            path.set_extension("");
        }
        while path.exists() {
            path.set_file_name(format!("{} copy.{}", files::stem(&path), files::extension(&path)));
        }
        self.add_copy(&entry.path, HandedFile { path, origin, kind })
    }

    fn add_copy(&mut self, original: &Path, file: HandedFile) -> Result<()> {
        let bytes = files::read(original, MAX_HAND_IN_BYTES)?;
        self.copied_bytes += bytes.len() as u64;
        ensure!(
            self.copies.len() < MAX_HAND_IN_SOURCES && self.copied_bytes <= MAX_HAND_IN_BYTES,
            "it is past the limit of {MAX_HAND_IN_SOURCES} sources and {} for one student",
            text::size(MAX_HAND_IN_BYTES)
        );
        fs::create_dir_all(files::parent(&file.path))
            .and_then(|()| fs::write(&file.path, bytes))
            .with_context(|| format!("cannot make a temporary copy of {}", file.origin))?;
        self.copies.push(self.files.len());
        self.files.push(file);
        Ok(())
    }

    /// A student's own build finds `"calc.h"` in an `include` folder, or as `Calc.h`. So the nearest of their
    /// headers with that name is copied to where it is asked for.
    fn put_headers_in_reach(&mut self) -> Result<()> {
        let headers = self.copies.iter().copied().filter(|at| self.files[*at].kind == HandedKind::Header);
        let headers: Vec<usize> = headers.collect();
        let mut next = 0;
        while let Some(&importer) = self.copies.get(next).filter(|_| !headers.is_empty()) {
            next += 1;
            let importer = self.files[importer].path.clone();
            let imports =
                Family::C.rules().imports(&importer, &files::read_text(&importer, MAX_HAND_IN_BYTES)?);
            for import in imports.iter().filter(|import| import.base == ImportBase::QuotedHeader) {
                let path = files::parent(&importer).join(&import.path);
                let has_name = |at: &&usize| {
                    files::name(&self.files[**at].path).eq_ignore_ascii_case(&files::name(&path))
                };
                let nearness = |at: &&usize| files::shared_depth(&self.files[**at].path, &importer);
                if let Some(nearest) = headers.iter().filter(has_name).max_by_key(nearness)
                    && files::stays_inside(&import.path)
                    && !path.exists()
                {
                    let HandedFile { path: original, origin, .. } = &self.files[*nearest];
                    let copy = HandedFile {
                        path: files::absolute(&path),
                        origin: origin.clone(),
                        kind: HandedKind::Header,
                    };
                    self.add_copy(&original.clone(), copy)?;
                }
            }
        }
        Ok(())
    }
}
