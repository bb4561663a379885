//! Walks folders to find the problems in them.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};

use super::recognise::{self, is_case_folder, problem_at};
use crate::config::Workspace;
use crate::files::{self, Found};
use crate::problem::pairing::Confidence;
use crate::problem::{Note, ProblemFolder};

/// A problem to be judged, and how the user asked for it.
#[derive(Clone, Debug)]
pub struct Target {
    pub folder: ProblemFolder,
    /// It was asked for by name, not found by walking.
    pub named: bool,
    /// The one solution that was named.
    pub source: Option<PathBuf>,
}

/// The result of a search for problems.
#[derive(Default)]
pub struct Discovery {
    pub targets: Vec<Target>,
    pub errors: Vec<Error>,
    pub notes: Vec<Note>,
}

/// A search in progress.
pub struct Search<'a> {
    workspace: &'a Workspace,
    pub found: Discovery,
    sources_without_cases: Vec<PathBuf>,
    cases_beside_problems: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            found: Discovery::default(),
            sources_without_cases: Vec::new(),
            cases_beside_problems: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Discovery {
        if !self.sources_without_cases.is_empty() {
            self.found.notes.push(Note::FoldersWithoutCases(self.sources_without_cases));
        }
        if !self.cases_beside_problems.is_empty() {
            self.found.notes.push(Note::CasesBesideProblems(self.cases_beside_problems));
        }
        self.found
    }

    /// An error counts too, as it may be about a problem.
    pub fn results(&self) -> usize {
        self.found.targets.len() + self.found.errors.len()
    }

    pub fn add_named(&mut self, folder: ProblemFolder, source: Option<PathBuf>) {
        self.found.targets.push(Target { folder, named: true, source });
    }

    pub fn walk_workspace(&mut self) {
        let top = self.workspace.search_root();
        self.visit(top, 0, top);
    }

    /// Walks a folder that the user asked for, which must be or hold a problem.
    pub fn walk_named(&mut self, dir: &Path) -> Result<()> {
        let results_before = self.results();
        let targets_before = self.found.targets.len();
        let problems = dir.join("problems");
        if dir == self.workspace.root {
            self.walk_workspace();
        } else if problems.is_dir() && dir.join("solutions").is_dir() {
            self.visit(&problems, 0, &problems);
        } else {
            self.visit(dir, 0, dir);
        }
        if self.results() == results_before {
            // The error says what the note would.
            self.sources_without_cases.clear();
            bail!("there are no cases in {}; put a pair such as 1.in and 1.out there", files::shown(dir));
        }
        if let [only] = &mut self.found.targets[targets_before..] {
            only.named = only.folder.dir == dir;
        }
        Ok(())
    }

    fn visit(&mut self, dir: &Path, depth: usize, top: &Path) {
        if let Err(error) = self.try_visit(dir, depth, top) {
            self.found.errors.push(error);
        }
    }

    /// A folder that may or may not be a problem is one only if there is none below it.
    fn try_visit(&mut self, dir: &Path, depth: usize, top: &Path) -> Result<()> {
        let workspace = self.workspace;
        files::check_depth(dir, depth)?;
        let entries = files::list(dir)?;
        let confidence = recognise::confidence(workspace, dir, &entries)?;
        let has_case_files = confidence > Confidence::None;
        let is_problems_folder = dir == workspace.problems && dir != workspace.root;

        let results_before = self.results();
        let without_cases_before = self.sources_without_cases.len();
        if confidence < Confidence::High || is_problems_folder {
            let owns_case_folders = has_case_files && !is_problems_folder;
            for entry in entries.iter().filter(|entry| may_hold_problems(workspace, entry)) {
                if !(owns_case_folders && is_case_folder(&entry.path)) {
                    self.visit(&entry.path, depth + 1, top);
                }
            }
        }
        if self.results() > results_before || is_problems_folder {
            if has_case_files {
                self.cases_beside_problems.push(dir.to_owned());
            }
            return Ok(());
        }

        let has_sources =
            entries.iter().any(|entry| !entry.is_dir && workspace.languages.is_source(&entry.path));
        // In the problems folder, a folder without cases may be a problem that has none yet.
        let awaits_cases = || {
            let is_in_problems_folder =
                dir.starts_with(&workspace.problems) && workspace.problems != workspace.root;
            is_in_problems_folder
                && (has_sources
                    || depth == 0
                    || files::parent(dir) == workspace.problems
                    || workspace.has_solutions(&problem_at(workspace, dir, dir).id))
        };
        if has_case_files || awaits_cases() {
            // The folders of sources below it are part of this problem.
            self.sources_without_cases.truncate(without_cases_before);
            self.found.targets.push(Target {
                folder: problem_at(workspace, dir, top),
                named: false,
                source: None,
            });
        } else if has_sources {
            self.sources_without_cases.push(dir.to_owned());
        }
        Ok(())
    }
}

fn may_hold_problems(workspace: &Workspace, entry: &Found) -> bool {
    let is_solutions_folder = entry.path == workspace.solutions && workspace.problems.is_dir();
    entry.is_dir && !is_solutions_folder && !leads_back_up(entry)
}

/// Two links may lead to each other's folders, which would be walked without end.
fn leads_back_up(entry: &Found) -> bool {
    if !entry.is_link {
        return false;
    }
    let target = files::real(&entry.path);
    entry.path.ancestors().skip(1).any(|above| files::real(above) == target)
}
