//! The package while it is being written, and the names that the format allows in it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Obstacle;
use crate::exec::os;
use crate::files;

/// The only files of a package that are started.
const SCRIPTS: [&str; 2] = ["build", "run"];
const LONGEST_NAME: usize = 40;

pub struct NewPackage {
    /// It is on the disk of the destination, and is removed with all that is still in it.
    holder: TempDir,
    pub obstacles: Vec<Obstacle>,
}

fn is_zip(destination: &Path) -> bool {
    files::extension(destination).eq_ignore_ascii_case("zip")
}

pub fn check_destination(destination: &Path) -> Result<()> {
    let shown = files::shown(destination);
    if destination.symlink_metadata().is_ok() {
        bail!("{shown} exists already, and was left as it is");
    }
    let id = if is_zip(destination) { files::stem(destination) } else { files::name(destination) };
    if !id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        bail!("the name of {shown} becomes the problem's id, which may have only a to z and digits");
    }
    Ok(())
}

/// The cases and programs in a folder there would be taken for the problem's own.
pub fn require_outside(destination: &Path, problem_dir: &Path) -> Result<()> {
    if !is_zip(destination) && files::real(nearest_folder(destination)).starts_with(files::real(problem_dir))
    {
        let shown = files::shown(destination);
        bail!("{shown} would become part of the problem; name a .zip, or a folder outside the problem's");
    }
    Ok(())
}

fn nearest_folder(destination: &Path) -> &Path {
    destination.ancestors().skip(1).find(|dir| dir.exists()).unwrap_or(destination)
}

/// A name that the format allows for the item at `index` of `count`. Its number keeps it in order and apart.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let number = format!("{:01$}", index + 1, count.to_string().len());
    let mut name = [number.as_str()].into_iter().chain(words).collect::<Vec<_>>().join("-");
    name.truncate(LONGEST_NAME);
    name
}

/// The same for a file that keeps its extension.
pub fn numbered_file(index: usize, count: usize, path: &Path) -> String {
    let extension: String = files::extension(path).matches(|it: char| it.is_ascii_alphanumeric()).collect();
    let name = format!("{}.{extension}", numbered(index, count, &files::stem(path)));
    name.trim_end_matches('.').to_owned()
}

impl NewPackage {
    pub fn for_destination(destination: &Path) -> Result<Self> {
        let holder = tempfile::Builder::new().prefix(".judge-").tempdir_in(nearest_folder(destination));
        let holder = holder.with_context(|| format!("cannot write {}", files::shown(destination)))?;
        Ok(Self { holder, obstacles: Vec::new() })
    }

    fn root(&self) -> PathBuf {
        self.holder.path().join("package")
    }

    /// Where the file of this name goes, in a folder that exists.
    pub fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.root().join(name);
        fs::create_dir_all(files::parent(&path)).with_context(|| cannot_write(name))?;
        Ok(path)
    }

    pub fn add(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.place(name)?;
        fs::write(&path, content).with_context(|| cannot_write(name))?;
        if is_script(&path) {
            os::make_executable(&path).with_context(|| cannot_write(name))?;
        }
        Ok(())
    }

    pub fn move_to(self, destination: &Path) -> Result<()> {
        let cannot_write = || format!("cannot write {}", files::shown(destination));
        if is_zip(destination) {
            let archive = self.holder.path().join("package.zip");
            self.zip_into(&archive).with_context(cannot_write)?;
            return files::create(destination, files::open(&archive)?);
        }
        check_destination(destination)?;
        let moved = fs::create_dir_all(files::parent(destination));
        moved.and_then(|()| fs::rename(self.root(), destination)).with_context(cannot_write)
    }

    /// DOMjudge wants `problem.yaml` at the root, and finds a solution of several files by its folder's entry.
    fn zip_into(&self, archive: &Path) -> Result<()> {
        let (root, mut zip) = (self.root(), ZipWriter::new(File::create(archive)?));
        for entry in WalkDir::new(&root).min_depth(1).sort_by_file_name() {
            let path = entry?.into_path();
            let name = files::slashed(path.strip_prefix(&root)?);
            let mode = if path.is_dir() || is_script(&path) { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default().unix_permissions(mode);
            if path.is_dir() {
                zip.add_directory(name, options)?;
            } else {
                zip.start_file(name, options)?;
                io::copy(&mut File::open(&path)?, &mut zip)?;
            }
        }
        zip.finish()?;
        Ok(())
    }
}

fn is_script(path: &Path) -> bool {
    SCRIPTS.contains(&files::name(path).as_str())
}

pub fn cannot_write(name: &str) -> String {
    format!("cannot write the package's {name}")
}
