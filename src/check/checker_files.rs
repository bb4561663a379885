//! The folder in which a checker or an interactor finds its files, and leaves its own.

use std::path::PathBuf;

use anyhow::Result;

use crate::data::{Data, DataReader};
use crate::files;
use crate::limits::KIB;

pub(super) const LONGEST_MESSAGE: u64 = 4 * KIB;
const NEXT_INPUT: &str = "nextpass.in";

#[derive(Debug)]
pub struct NextPass {
    pub input: Data,
    /// The other files of the feedback folder, by their paths in it. They last from pass to pass.
    pub feedback: Vec<(PathBuf, Data)>,
}

/// The files of a call, in the scratch folder of the program that is called.
pub struct CheckerFiles {
    pub(super) dir: PathBuf,
    pub(super) bytes: u64,
}

impl CheckerFiles {
    pub(super) fn path(&self, name: &str) -> String {
        self.dir.join(name).to_string_lossy().into_owned()
    }

    /// What a testlib interactor left for the checker.
    pub fn interactor_output(&self) -> Option<DataReader> {
        DataReader::written_by_program(&self.dir.join("output"))
    }

    pub(super) fn feedback(&self, name: &str) -> Option<String> {
        let bytes = DataReader::written_by_program(&self.dir.join("feedback").join(name))?
            .slice(0, LONGEST_MESSAGE)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    pub(super) fn next_pass(&self) -> Result<Option<NextPass>> {
        let folder = self.dir.join("feedback");
        let Some(mut input) = DataReader::written_by_program(&folder.join(NEXT_INPUT)) else {
            return Ok(None);
        };
        let mut feedback = Vec::new();
        for path in files::all_below(&folder)?.iter().filter(|path| **path != folder.join(NEXT_INPUT)) {
            if let Some(mut file) = DataReader::written_by_program(path) {
                feedback.push((path.strip_prefix(&folder)?.to_owned(), Data::of(file.slice(0, u64::MAX)?)));
            }
        }
        Ok(Some(NextPass { input: Data::of(input.slice(0, u64::MAX)?), feedback }))
    }
}
