//! Private folders, on a system where an open file cannot be removed.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE,
};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

use crate::exec::job::scratch_in;

const PREFIX: &str = "judge-";
const LOCK_FILE: &str = "judge.claim";
const HELD_BY_ANOTHER: [u32; 4] =
    [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_DIR_NOT_EMPTY, ERROR_USER_MAPPED_FILE];

/// Tries again for a second: virus scanners and indexers briefly hold every new file.
pub fn retry_while_in_use<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in (0..10).map(|power| Duration::from_millis(1 << power)) {
        match attempt() {
            Err(error)
                if error.raw_os_error().is_some_and(|code| HELD_BY_ANOTHER.contains(&(code as u32))) =>
            {
                std::thread::sleep(pause);
            }
            result => return result,
        }
    }
    attempt()
}

/// Makes a folder whose path is ASCII, if possible. Compilers and checkers are given paths in it, and many
/// cannot open one with the user's name in Hangul.
pub fn private_temp_dir() -> io::Result<PathBuf> {
    static PLACES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let usual = std::env::temp_dir();
        let is_plain = crate::files::real(&usual).to_str().is_some_and(str::is_ascii);
        // Every user may make folders there, which no other can read.
        let system = std::env::var_os("SystemRoot").map(|root| Path::new(&root).join("Temp"));
        let places: Vec<_> = system.filter(|_| !is_plain).into_iter().chain([usual]).collect();
        places.iter().for_each(|place| remove_abandoned(place));
        places
    });
    let make = |place: &PathBuf| {
        let dir = tempfile::Builder::new().prefix(PREFIX).tempdir_in(place)?;
        dunce::canonicalize(dir.path()).map(|_| dir.keep())
    };
    make(&PLACES[0]).or_else(|error| PLACES.get(1).map_or(Err(error), make))
}

/// A judge that is killed cannot clean up, so the next one does.
fn remove_abandoned(place: &Path) {
    for entry in fs::read_dir(place).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX));
        if is_ours && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            // The lock can be taken only if its owner is gone, and dropping it removes the folder.
            drop(FolderLock::open(&entry.path(), &mut File::options()));
        }
    }
}

/// Marks a private folder as in use, by a file that only one process can have open. Removes it in the end.
pub struct FolderLock {
    dir: PathBuf,
    file: Option<File>,
}

impl FolderLock {
    pub fn new(dir: &Path) -> Result<Self> {
        Self::open(dir, File::options().create_new(true))
            .with_context(|| format!("cannot write to {}", dir.display()))
    }

    fn open(dir: &Path, options: &mut OpenOptions) -> io::Result<Self> {
        let file = options.write(true).share_mode(0).open(dir.join(LOCK_FILE))?;
        Ok(Self { dir: dir.to_owned(), file: Some(file) })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if empty_dir(&scratch_in(&self.dir)).is_ok() {
            self.file = None;
            let _ = empty_dir(&self.dir).and_then(|()| retry_while_in_use(|| fs::remove_dir(&self.dir)));
        }
        // A dying process may still hold something. While the folder is marked, later judges try again.
        let _ = File::create_new(self.dir.join(LOCK_FILE));
    }
}

/// Removes all that `dir` holds, read-only files included.
pub fn empty_dir(dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    retry_while_in_use(|| {
        // Listed first, as a folder that is being read cannot be removed.
        let entries = WalkDir::new(dir).min_depth(1).into_iter().collect::<Result<Vec<_>, _>>()?;
        entries.iter().rev().try_for_each(|entry| match remove(entry.path()) {
            // A temporary file goes by itself when its last user has died.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        })
    })
}

/// Removes a file, a link or an empty folder.
fn remove(path: &Path) -> io::Result<()> {
    let meta = fs::symlink_metadata(path)?;
    let mut permissions = meta.permissions();
    if permissions.readonly() && !meta.is_symlink() {
        #[expect(clippy::permissions_set_readonly_false, reason = "on Windows it is only an attribute")]
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)?;
    }
    if meta.is_dir() || meta.file_type().is_symlink_dir() {
        fs::remove_dir(path)
    } else {
        fs::remove_file(path)
    }
}

/// The bytes that this user can still write on the disk of `dir`.
pub fn free_space(dir: &Path) -> Option<u64> {
    let name: Vec<u16> = dir.as_os_str().encode_wide().chain([0]).collect();
    let mut free = 0;
    // SAFETY: `name` ends with a null, `free` is a live local, and the other results are optional.
    let is_known = unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) != 0 };
    is_known.then_some(free)
}
