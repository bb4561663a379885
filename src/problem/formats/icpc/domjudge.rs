//! The settings files that DOMjudge adds to a package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use crate::config::units::Time;
use crate::files;
use crate::limits::MAX_SETTINGS_BYTES;

pub const INI_FILE: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";

pub struct Domjudge {
    dir: PathBuf,
    ini: String,
}

impl Domjudge {
    pub fn read(dir: &Path) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), ini: read_if_present(&dir.join(INI_FILE))?.unwrap_or_default() })
    }

    fn value(&self, key: &str) -> Option<&str> {
        let mut pairs = self.ini.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.trim() == key)?;
        Some(value.trim().trim_matches(['"', '\'']))
    }

    pub fn title(&self) -> Option<String> {
        self.value("name").map(str::to_owned)
    }

    /// The time limits that are stated, starting with the one that counts.
    pub fn time_limits(&self) -> Result<Vec<Time>> {
        let mut limits = Vec::new();
        if let Some(text) = self.value("timelimit") {
            limits.push(parse_time(text, &self.dir.join(INI_FILE))?);
        }
        let path = self.dir.join(TIME_LIMIT_FILE);
        if let Some(text) = read_if_present(&path)? {
            limits.push(parse_time(&text, &path)?);
        }
        Ok(limits)
    }

    /// Whether it names a checker or an interactor that is installed on the contest's server.
    pub fn names_server_program(&self) -> bool {
        ["special_run", "special_compare"]
            .iter()
            .any(|key| self.value(key).is_some_and(|name| !name.is_empty()))
    }
}

fn read_if_present(path: &Path) -> Result<Option<String>> {
    path.is_file().then(|| files::read_text(path, MAX_SETTINGS_BYTES)).transpose()
}

fn parse_time(text: &str, origin: &Path) -> Result<Time> {
    text.trim().parse::<Time>().map_err(Error::msg).with_context(|| files::shown(origin))
}
