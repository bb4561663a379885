//! What every format's reader is given.

use std::path::Path;

use crate::config::{ProblemKeys, Workspace};
use crate::source::Extras;

pub struct ReadContext<'a> {
    pub id: &'a str,
    pub dir: &'a Path,
    pub workspace: &'a Workspace,
    /// The flags, then `problem.toml`. They win over whatever the format states.
    pub user_keys: ProblemKeys,
}

impl ReadContext<'_> {
    /// What programs get in every format: the headers in the problem's folder and at the root.
    pub fn base_extras(&self) -> Extras {
        Extras { header_dirs: vec![self.dir.to_owned(), self.workspace.root.clone()], ..Extras::default() }
    }
}
