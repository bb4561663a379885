//! Notes about a bundle.

use super::Worded;
use crate::files;
use crate::workflow::bundle::Note;

impl Worded for Note {
    fn words(&self) -> String {
        match self {
            Self::Build(note) => note.words(),
            Self::NotCompiled(reason) => format!("the bundle was not compiled to check it: {reason}"),
            Self::NeedsPackages(names) => format!(
                "the site must provide {}; the bundle was checked by Cargo, with no other dependency",
                names.join(", ")
            ),
            Self::GuessedEncoding(path) => format!(
                "{} is not UTF-8, and its encoding was guessed; check its strings, whose lengths may change",
                files::shown(path)
            ),
            Self::TakenForSolution(path) => format!(
                "{} lies among the solutions, so the other commands take it for one; write it elsewhere to avoid that",
                files::shown(path)
            ),
        }
    }
}
