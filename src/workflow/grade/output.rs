//! The folder of `-o`. A record in it tells what `grade` wrote, so that nothing else is ever replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::exec::{self, Busy};
use crate::limits::{GIB, MAX_SOURCE_BYTES};
use crate::{files, text};

const RECORD: &str = ".judge-graded";

/// By a file's name, the hashes that it may have: one, or two while it is being replaced.
type WrittenFiles = BTreeMap<String, BTreeSet<String>>;

pub struct OutputFolder {
    pub dir: PathBuf,
    written: WrittenFiles,
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

impl OutputFolder {
    pub fn is_at(dir: &Path) -> bool {
        dir.join(RECORD).is_file()
    }

    pub fn open(dir: PathBuf) -> Result<Self> {
        let nearest = dir.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&dir);
        ensure!(nearest.is_dir(), "{} is not a folder", files::shown(nearest));
        let record = dir.join(RECORD);
        let mut written = WrittenFiles::new();
        if Self::is_at(&dir) {
            written = serde_json::from_str(&files::read_text(&record, MAX_SOURCE_BYTES)?)
                .with_context(|| format!("{} is damaged; choose another folder", files::shown(&record)))?;
        }
        written.retain(|name, _| files::stays_inside(name));
        Ok(Self { dir, written })
    }

    fn is_unchanged(&self, name: &str) -> bool {
        let bytes = || files::read(&self.dir.join(name), GIB);
        self.written.get(name).is_some_and(|hashes| bytes().is_ok_and(|bytes| hashes.contains(&hash(&bytes))))
    }

    /// Fails if writing one of these files would lose something.
    pub fn require_free<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        let is_taken =
            |name: &&String| self.dir.join(name).symlink_metadata().is_ok() && !self.is_unchanged(name);
        let taken: Vec<_> = names.filter(is_taken).map(|name| files::shown(&self.dir.join(name))).collect();
        ensure!(
            taken.is_empty(),
            "in the way: {}. `judge grade` replaces only its own files, and none that was edited; move that \
             away, or choose another folder",
            text::some_of(&taken)
        );
        Ok(())
    }

    /// Replaces all that the last run wrote with `contents`, which have names with `/`.
    pub fn write(&self, contents: impl Iterator<Item = (String, Vec<u8>)>) -> Result<Vec<PathBuf>> {
        let _busy = Busy::new();
        let cannot_write = |path: &Path| format!("cannot write {}", files::shown(path));
        let (mut written, mut drafts) = (WrittenFiles::new(), Vec::new());
        for (name, bytes) in contents {
            ensure!(!exec::interrupted(), "interrupted");
            let path = self.dir.join(&name);
            let draft = files::write_beside(&path, &bytes[..]).with_context(|| cannot_write(&path))?;
            drafts.push((draft.into_temp_path(), path));
            written.insert(name, [hash(&bytes)].into());
        }
        self.require_free(written.keys())?;
        let mut either = self.written.clone();
        written
            .iter()
            .for_each(|(name, hashes)| either.entry(name.clone()).or_default().extend(hashes.clone()));
        self.write_record(&either)?;
        for name in self.written.keys().filter(|name| !written.contains_key(*name) && self.is_unchanged(name))
        {
            let path = self.dir.join(name);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", files::shown(&path)))?;
        }
        let persist = |(draft, path): (tempfile::TempPath, PathBuf)| {
            draft.persist(&path).with_context(|| cannot_write(&path)).map(|()| path)
        };
        let paths = drafts.into_iter().map(persist).collect::<Result<_>>()?;
        self.write_record(&written).map(|()| paths)
    }

    fn write_record(&self, written: &WrittenFiles) -> Result<()> {
        let path = self.dir.join(RECORD);
        files::replace(&path, &serde_json::to_vec(written)?[..])
            .with_context(|| format!("cannot write {}", files::shown(&path)))
    }
}
