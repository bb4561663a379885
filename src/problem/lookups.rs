//! What judging asks of a problem beyond its fields.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::authoring::Authoring;
use super::file_roles::FileRoles;
use super::{Case, Jury, Problem, Solution, Task, format_of};
use crate::config::{Layout, ProblemKeys, Workspace};
use crate::data::Data;
use crate::encoding::Cleaning;
use crate::source::Extras;
use crate::{files, text};

impl Problem {
    /// Stands in for the problem of a source file that belongs to none. It has only limits.
    pub fn for_lone_source(source: &Path, workspace: &Workspace, flags: &ProblemKeys) -> Self {
        let defaults = ProblemKeys { input_file: None, output_file: None, ..workspace.defaults.clone() };
        let header_dirs = vec![workspace.root.clone()];
        Self {
            id: files::stem(source),
            dir: source.to_owned(),
            format: format_of(source),
            keys: flags.clone().over(&defaults),
            task: Task::Batch,
            jury: Jury::none(),
            groups: Vec::new(),
            cases: Vec::new(),
            scoring: None,
            solutions: Vec::new(),
            derived_time: None,
            files: FileRoles::default(),
            notes: Vec::new(),
            extras: Arc::new(Extras { header_dirs, ..Extras::default() }),
            authoring: Authoring::default(),
        }
    }

    /// How its case files are made clean.
    pub fn cleaning(&self) -> Cleaning {
        match self.keys.compare {
            Some(Layout::Exact) => Cleaning::Off,
            _ => Cleaning::From(self.keys.encoding.unwrap_or_default()),
        }
    }

    /// A case that is not stored. A package's settings hold for it as they would once it is added.
    pub fn new_case(&self, input: Data) -> Case {
        let prefix = self.format.new_cases.map_or("", |folder| folder.name_prefix);
        let is_beside = |case: &&Case| case.name.strip_prefix(prefix).is_some_and(|rest| !rest.contains('/'));
        let neighbour = self.cases.iter().rfind(is_beside).or(self.cases.last());
        Case { options: neighbour.and_then(|case| case.options.clone()), ..Case::new("", input, None) }
    }

    /// The solution that the `reference` key names.
    pub fn stated_reference(&self) -> Result<Option<&Solution>> {
        let Some(name) = &self.keys.reference else { return Ok(None) };
        let is_it = |solution: &&Solution| {
            solution.name == *name || solution.path().is_some_and(|path| path.ends_with(name))
        };
        let found = self.solutions.iter().find(is_it);
        if found.is_none() {
            let names: Vec<_> = self.solutions.iter().map(|solution| &solution.name).collect();
            bail!(
                "the `reference` {name} is not among the solutions of {}: {}",
                self.id,
                text::some_of(&names)
            );
        }
        Ok(found)
    }
}
