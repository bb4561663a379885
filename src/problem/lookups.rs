//! What judging asks of a problem beyond its fields.

use anyhow::{Result, bail};

use super::{Case, Problem, Solution};
use crate::config::Layout;
use crate::data::Data;
use crate::encoding::Cleaning;
use crate::text;

impl Problem {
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
