//! Making problems: from nothing, from other tools' files, and from the browser.
//!
//! Nothing here replaces a file. A new problem is made under a hidden name and renamed when whole.

mod archive;
mod cases;
mod companion;
mod folder;
pub mod listener;
mod problem_toml;
mod starter;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use cases::CaseWriter;
pub use companion::Task;
pub use problem_toml::NewProblemToml;
pub use starter::Starter;

use crate::config::{PROBLEM_FILE, ProblemKeys, Workspace};
use crate::exec::Busy;
use crate::files;
use crate::problem::{self, Problem, ProblemFinder, ProblemFolder};

/// Dot files that are part of a package.
const KEPT_DOT_FILES: &[&str] = &[".timelimit"];

#[derive(Default)]
pub struct Imported {
    pub id: String,
    pub created: Vec<PathBuf>,
    pub new_cases: usize,
    pub notes: Vec<String>,
}

impl Imported {
    /// Takes back the files that were added to `dir`, and the folders that held only them.
    fn undo(&self, dir: &Path) {
        for path in &self.created {
            let _ = fs::remove_file(path);
            let _ = path.ancestors().skip(1).take_while(|folder| *folder != dir).try_for_each(fs::remove_dir);
        }
    }
}

fn is_unwanted(name: &str) -> bool {
    files::is_litter(name) && !KEPT_DOT_FILES.contains(&name)
}

/// A package, or a problem of our own format. Such a folder is imported as it is.
fn is_whole(dir: &Path) -> bool {
    problem::is_package(dir) || dir.join(PROBLEM_FILE).is_file()
}

fn packages_in(top: &Path) -> Result<Vec<PathBuf>> {
    if is_whole(top) {
        return Ok(vec![top.to_owned()]);
    }
    let found = files::walk(top, |dir, _| !is_whole(dir))?.into_iter();
    Ok(found.filter(|found| found.is_dir && is_whole(&found.path)).map(|found| found.path).collect())
}

fn holds_problems(dir: &Path) -> Result<bool> {
    Ok(!is_whole(dir) && !packages_in(dir)?.is_empty())
}

fn load(workspace: &Workspace, id: &str, dir: &Path) -> Result<Problem> {
    Problem::load(
        &ProblemFolder { id: id.to_owned(), dir: dir.to_owned() },
        workspace,
        &ProblemKeys::default(),
    )
}

/// Settings or cases in a contest's folder would make one problem of all that it holds.
pub fn ensure_no_contest(workspace: &Workspace, dir: &Path) -> Result<()> {
    let below = || ProblemFinder::new(workspace).discover(&[dir.to_string_lossy().into_owned()]).targets;
    if dir.is_dir() && below().iter().any(|target| target.folder.dir != dir) {
        bail!("{} holds other problems, so it cannot be one; choose a different id", files::shown(dir));
    }
    Ok(())
}

/// The problem that has this id already.
fn existing(workspace: &Workspace, id: &str, dir: &Path) -> Result<Option<Problem>> {
    ensure_no_contest(workspace, dir)?;
    dir.exists().then(|| load(workspace, id, dir)).transpose()
}

pub fn from_path(workspace: &Workspace, path: &Path, id: Option<&str>) -> Result<Imported> {
    let id = id.map(|id| id.trim_end_matches('/'));
    if path.is_file() && matches!(&*files::extension(path).to_lowercase(), "json" | "prob") {
        let task = Task::read(path)?;
        return task.import(workspace, id, Starter::choose(workspace, None).ok().as_ref());
    }
    folder::import(workspace, path, id)
}

/// Whether every system can have a file of this name.
fn is_portable(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&base.as_str())
        || (base.len() == 4
            && ["COM", "LPT"].iter().any(|port| base.starts_with(port))
            && base.ends_with(|c: char| c.is_ascii_digit()));
    !name.is_empty()
        && name.len() <= 200
        && !is_device
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || "<>:\"\\|?*/".contains(c))
}

/// The folder for a new problem with this id.
pub fn problem_dir(workspace: &Workspace, id: &str) -> Result<PathBuf> {
    if id.split('/').count() > 8
        || !id.split('/').all(|part| is_portable(part) && !files::is_litter(part) && !part.starts_with('-'))
    {
        bail!("`{id}` cannot be an id; use a plain folder name such as 1000 or abc300/a");
    }
    let dir = workspace.problems.join(id);
    if let Some(outer) = dir.ancestors().skip(1).take(id.split('/').count() - 1).find(|outer| is_whole(outer))
    {
        bail!("{} is a problem, so it cannot hold another; choose a different id", files::shown(outer));
    }
    Ok(dir)
}

/// An id made from a title or a file name.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    if is_portable(&slug) { slug } else { format!("problem-{slug}").trim_end_matches('-').to_owned() }
}

/// A hidden folder in which a problem is put together. It vanishes unless it is published.
struct Draft {
    holder: tempfile::TempDir,
    _busy: Busy,
}

impl Draft {
    fn new(workspace: &Workspace) -> Result<Self> {
        let (busy, beside) =
            (Busy::new(), workspace.problems.ancestors().find(|dir| dir.is_dir()).unwrap_or(&workspace.root));
        let holder = tempfile::Builder::new()
            .prefix(".import-")
            .tempdir_in(beside)
            .with_context(|| format!("cannot write in {}", files::shown(beside)))?;
        fs::create_dir(holder.path().join("problem"))?;
        Ok(Self { holder, _busy: busy })
    }

    fn dir(&self) -> PathBuf {
        self.holder.path().join("problem")
    }

    /// Moves `made`, a folder of this draft, into place.
    fn publish(&self, made: &Path, dir: &Path) -> Result<()> {
        fs::create_dir_all(files::parent(dir))
            .and_then(|()| fs::rename(made, dir))
            .with_context(|| format!("cannot make {}", files::shown(dir)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_title_makes_one_plain_folder_name(title in "(?s)(con|lpt1|[./ -]|.){0,4}|.{0,80}") {
            let slug = slug(&title);
            prop_assert!(is_portable(&slug) && files::stays_inside(&slug) && !slug.starts_with(['.', '-']));
        }
    }
}
