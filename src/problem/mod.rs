//! Problems as they lie on disk: finding them, and reading each format into one [`Problem`].

mod authoring;
mod case;
mod competitest;
mod context;
mod discover;
mod file_roles;
mod formats;
mod graders;
mod inventory;
mod jury;
mod load;
mod lookups;
mod model;
mod nested;
mod note;
mod pairing;
mod scoring;
mod solution;
mod solution_finder;
mod stated_groups;
mod stated_scores;

pub use authoring::{Recipe, TimeMargins, Validator};
pub use case::{Case, CaseOptions, Group, ScoreScale};
pub use discover::{ProblemFinder, Target, UnknownName};
pub use file_roles::{FileRole, Unused};
pub use formats::{format_of, has_marker};
pub use jury::{Jury, JuryRole, PassKind, Passes, Task, Unsupported};
pub use model::{CaseFolder, DerivedTime, Format, Problem, ProblemFolder};
pub use note::Note;
pub use scoring::{Aggregation, GroupVerdict, Member, PartialNeed, ScoreGroup, Scoring};
pub use solution::{ScopedRule, Solution, SolutionKind};
