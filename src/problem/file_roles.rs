//! The record of what each of a problem's files is for.

use std::path::{Path, PathBuf};

use super::JuryRole;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileRole {
    Settings,
    Input,
    Answer,
    /// One file that holds several cases.
    Cases,
    /// Copied to the solution's working folder for one case.
    CaseAttachment,
    Solution,
    Jury(JuryRole),
    /// Code that programs may be built with: a header or a Cargo package.
    SupportingCode,
    Unused(Unused),
}

/// Why a file has no part in judging. Notes are given in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unused {
    /// It is named like half of a case, and the other half is missing.
    Unpaired,
    OutsideCaseFolders,
    AnswerWithoutInput,
    /// It is among solutions, but in no language that is set up.
    NotSource,
    /// A folder of sources, in a problem that has no other solution.
    SourceFolder,
    /// In a contest kept in one folder, it is a case of a problem that has no source yet.
    NoSourceOfItsName,
    /// Another file gives the same case the same content.
    Duplicate,
    Compiled,
    /// It is named like a jury program, but another program or a shape has that role.
    Replaced,
    /// An input validator in Checktestdata or VIVA.
    ValidatorScript,
    /// A folder of data that the format sets aside for testing validators.
    ValidatorTests,
    MarkedDoNotRun,
    /// A source that lies where solutions are not looked for.
    OtherSource,
    /// It is named like a case's file, but the format does not read it as one.
    OtherCaseFile,
    /// A folder that could not be listed, and that the format does not need.
    Unreadable,
    /// It is named like a settings file, but is not one that is read.
    OtherSettings,
    /// Another source imports it, and it has no entry point.
    Imported,
    /// A folder that is or holds a problem of its own.
    OtherProblem,
    Unrecognised,
}

impl Unused {
    /// Whether a note names such files on every run.
    pub fn is_noted(self) -> bool {
        !matches!(self, Self::Compiled | Self::ValidatorScript | Self::ValidatorTests | Self::Unrecognised)
    }
}

/// A folder's role stands for all in it that has no entry of its own.
///
/// A reader records only what its cases, solutions and jury do not show. Loading adds the rest.
#[derive(Debug, Default)]
pub struct FileRoles {
    entries: Vec<(PathBuf, FileRole)>,
    /// The folders that the reader has walked, which need not be walked again.
    pub(super) walked: Vec<PathBuf>,
    /// The files that it met in them.
    pub(super) met: Vec<PathBuf>,
}

impl FileRoles {
    pub fn add(&mut self, path: impl Into<PathBuf>, role: FileRole) {
        self.entries.push((path.into(), role));
    }

    pub fn add_unused(&mut self, path: impl Into<PathBuf>, reason: Unused) {
        self.add(path, FileRole::Unused(reason));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, FileRole)> {
        self.entries.iter().map(|(path, role)| (path.as_path(), *role))
    }
}
