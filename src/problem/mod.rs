//! Problems as they lie on disk: finding them, and reading each format into one [`Problem`].

mod authoring;
mod case;
mod competitest;
mod context;
mod discover;
mod file_roles;
mod formats;
mod inventory;
mod jury;
mod load;
mod lookups;
mod model;
mod nested;
mod note;
mod pairing;
mod solution;
mod solution_finder;
mod stated_groups;

pub use authoring::{Recipe, RecipeCommand, StatedGroup, TimeMargins, Validator, ValidatorProtocol};
pub use case::{Case, CaseOptions, Group};
pub use discover::{ProblemFinder, Target, UnknownName};
pub use file_roles::{FileRole, Unused};
pub use formats::{format_of, has_marker};
pub use jury::{Jury, JuryRole, Task, Unsupported};
pub use model::{CaseFolder, DerivedTime, Format, Problem, ProblemFolder};
pub use note::Note;
pub use solution::{ScopedRule, Solution, SolutionKind};
