//! Problems as they lie on disk: finding them, and reading each format into one [`Problem`].

mod authoring;
mod case;
mod discover;
mod file_roles;
mod folder_programs;
mod formats;
mod groups;
mod jury;
mod model;
mod note;
mod pairing;
mod possible_programs;
mod recognise;
mod scoring;
mod solution;
mod solution_finder;
mod source_parts;
mod statement_file;

pub use crate::config::{Aggregation, Group, GroupId, GroupVerdict, Member, ScoreRule};
pub use authoring::{Recipe, TimeMargins, ValidatorProtocol};
pub use case::{Case, CaseOptions, ScoreScale};
pub use discover::{Discovery, ProblemFinder, ProblemTarget, UnknownName};
pub use file_roles::{FileRole, Unused, resembles_source};
pub use formats::{CaseFolder, ProblemFormat, format_of, has_marker};
pub use jury::{Jury, JuryRole, PassKind, PassesPerCase, ProblemKind, Unsupported};
pub use model::{DerivedTime, Problem, ProblemFolder};
pub use note::ProblemNote;
pub use pairing::Confidence;
pub use possible_programs::PossibleProgram;
pub use scoring::{PartialNeed, ScoredGroups, Scoring};
pub use solution::{ScopedRule, Solution, SolutionKind};
pub use solution_finder::{BRUTE_FORCE_SUFFIX, in_named_folder};
pub use statement_file::StatementRank;
