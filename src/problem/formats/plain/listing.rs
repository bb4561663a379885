//! The files of a plain problem, divided into code and data.

use std::path::Path;

use anyhow::Result;

use crate::config::Languages;
use crate::files::{self, Found};
use crate::problem::solution_finder::category_of;
use crate::text;

const SOLUTION_FOLDERS: &[&str] = &["solutions", "submissions"];

pub struct Listing {
    /// The sources and folders that lie directly in the problem's folder, in natural order.
    pub top: Vec<Found>,
    /// The files at any depth that are not sources.
    pub data: Vec<Found>,
    nested_sources: Vec<Found>,
}

impl Listing {
    /// Folders of solutions are listed, but not what they hold.
    pub fn of(dir: &Path, languages: &Languages) -> Result<Self> {
        let mut listing = Self { top: Vec::new(), data: Vec::new(), nested_sources: Vec::new() };
        for entry in files::walk(dir, |folder, depth| depth > 1 || !is_solution_folder(folder))? {
            if !entry.is_dir && !languages.is_source(&entry.path) {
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
}

pub fn is_solution_folder(folder: &Path) -> bool {
    SOLUTION_FOLDERS.contains(&files::name(folder).as_str()) || category_of(folder).is_some()
}
