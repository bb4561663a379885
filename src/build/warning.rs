//! Keeps what a successful compile printed with its build, and reads the warnings in it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::original_paths::OriginalPaths;
use crate::lang::{self, Family, UserFiles, Warning};

const FILE: &str = ".warnings";
/// Further ones mostly repeat a fault, and would push the verdict off the screen.
const MOST_WARNINGS: usize = 5;

pub fn keep(printed: &str, dir: &Path) -> Result<()> {
    if printed.is_empty() {
        return Ok(());
    }
    fs::write(dir.join(FILE), printed).context("cannot write to the cache")
}

/// The paths are restored only now, since copies of a source share one build.
pub fn read(dir: &Path, family: Family, names: &OriginalPaths) -> Vec<Warning> {
    let Ok(printed) = fs::read_to_string(dir.join(FILE)) else { return Vec::new() };
    let files = UserFiles::new(names.originals());
    let rules = family.rules();
    let mut warnings: Vec<Warning> = Vec::new();
    for warning in lang::read_warnings(&names.restore(&printed), rules.warning_signs(), &files) {
        let repeats = |known: &Warning| known.kind == warning.kind && known.location == warning.location;
        if warnings.len() < MOST_WARNINGS && !warnings.iter().any(repeats) && !rules.is_harmless(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}
