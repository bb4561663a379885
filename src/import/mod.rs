//! Making problems: from nothing, from other tools' files, and from the browser.
//!
//! Nothing here replaces a file. A new problem is made under a hidden name and renamed when whole.

mod archive;
mod cargo_compete;
mod cases;
mod companion;
mod destination;
mod folder;
pub mod listener;
mod page;
mod problem_toml;
mod saved;
mod starter;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::companion::CompanionProblem;
use crate::config::Workspace;
use crate::files;
use crate::problem::{ProblemNote, Unsupported};

pub use archive::{UnpackedSize, Zip};
pub use cases::CaseWriter;
pub use destination::{ensure_no_contest, problem_dir};
pub use page::GivenPage;
pub use problem_toml::{NewProblemToml, save_shape};
pub use starter::Starter;

/// What an import did.
#[derive(Default)]
pub struct Imported {
    pub id: String,
    pub created: Vec<PathBuf>,
    pub new_cases: usize,
    pub notes: Vec<ImportNote>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImportNote {
    Problem(ProblemNote),
    Unsupported(Unsupported),
    /// A note about one of a contest's problems.
    InContest {
        problem: String,
        note: Box<ImportNote>,
    },
    CannotBeLoaded {
        error: String,
    },
    /// The user's files, which differ from the imported ones.
    FilesKept(Vec<PathBuf>),
    /// The user's cases, whose answers differ from the imported ones.
    AnswersKept(Vec<String>),
    /// These cases hold U+00A0 or `&nbsp;`.
    NoBreakSpaces(Vec<String>),
    DialoguesAreNoCases,
    FileNamesIgnored,
    NeedsInteractor {
        id: String,
    },
    /// It was written for this tool.
    CheckerIgnored(&'static str),
    /// The settings cannot say just how its cases were compared.
    ComparisonDiffers,
    /// The numbers that they have on the page.
    SamplesInDoubt(Vec<usize>),
    FormulasLost,
    /// A new statement is read in its place.
    StatementSetAside(PathBuf),
    NoStarter {
        error: String,
    },
}

impl Imported {
    /// Removes the files that were added to `dir`, and the folders that held only them.
    fn undo(&self, dir: &Path) {
        for path in &self.created {
            let _ = fs::remove_file(path);
            let _ = path.ancestors().skip(1).take_while(|folder| *folder != dir).try_for_each(fs::remove_dir);
        }
    }
}

/// Imports a saved problem, a folder or an archive, whichever is at `path`.
pub fn from_path(workspace: &Workspace, path: &Path, id: Option<&str>) -> Result<Imported> {
    let id = id.map(|id| id.trim_end_matches('/'));
    let starter = || Starter::choose(workspace, None).ok();
    match &*files::extension(path).to_lowercase() {
        "json" | "prob" if path.is_file() => {
            CompanionProblem::read(path)?.import(workspace, id, starter().as_ref())
        }
        "yml" if path.is_file() => cargo_compete::import(workspace, path, id, starter().as_ref()),
        _ => folder::import(workspace, path, id),
    }
}
