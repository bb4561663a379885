//! The files of a plain problem, divided into code and data.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::Workspace;
use crate::files::{self, Found};
use crate::problem::file_roles::{FileRoles, Unused};
use crate::problem::nested;
use crate::problem::solution_finder::is_solution_folder;
use crate::text;

#[derive(Default)]
pub struct Listing {
    /// The sources and folders that lie directly in the problem's folder, in natural order.
    pub top: Vec<Found>,
    /// The files at any depth that are not sources.
    pub data: Vec<Found>,
    nested_sources: Vec<Found>,
    in_solution_folders: Vec<Found>,
    other_problems: BTreeSet<PathBuf>,
}

impl Listing {
    pub fn of(dir: &Path, workspace: &Workspace) -> Result<Self> {
        let languages = &workspace.languages;
        let entries = files::walk(dir, |_, _| true)?;
        let other_problems = nested::other_problems(workspace, dir, &entries);
        let is_for_solutions = |entry: &&Found| {
            entry.is_dir && files::parent(&entry.path) == dir && is_solution_folder(&entry.path)
        };
        let solution_folders: Vec<_> =
            entries.iter().filter(is_for_solutions).map(|entry| entry.path.clone()).collect();
        let mut listing = Self { other_problems, ..Self::default() };
        for entry in entries {
            if listing.other_problems.iter().any(|folder| entry.path.starts_with(folder)) {
                continue;
            }
            if solution_folders.iter().any(|folder| files::parent(&entry.path).starts_with(folder)) {
                listing.in_solution_folders.push(entry);
            } else if !entry.is_dir && !languages.is_source(&entry.path) {
                listing.data.push(entry);
            } else if files::parent(&entry.path) == dir {
                listing.top.push(entry);
            } else if !entry.is_dir {
                listing.nested_sources.push(entry);
            }
        }
        listing.top.sort_by(|a, b| text::natural_order(&files::name(&a.path), &files::name(&b.path)));
        Ok(listing)
    }

    /// Whether this entry of `top` is a source, or a folder that holds one.
    pub fn has_code(&self, entry: &Found) -> bool {
        !entry.is_dir || self.nested_sources.iter().any(|source| source.path.starts_with(&entry.path))
    }

    /// Hands over all that was met, so that no file is left without a role.
    pub fn record(self, dir: &Path, roles: &mut FileRoles) {
        for folder in self.other_problems {
            roles.add_unused(folder, Unused::OtherProblem);
        }
        let entries =
            [self.top, self.data, self.nested_sources, self.in_solution_folders].into_iter().flatten();
        roles.met.extend(entries.filter(|entry| !entry.is_dir).map(|entry| entry.path));
        roles.walked.push(dir.to_owned());
    }
}
