//! Why a problem is not exported, and notes on one that is.

use super::Worded;
use crate::config::PROBLEM_FILE;
use crate::files::shown;
use crate::verdict::Verdict;
use crate::workflow::export::{ExportNote, NotBundled, Obstacle};

impl Worded for Obstacle {
    fn words(&self) -> String {
        match self {
            Self::NamedFile(key) => format!("the format has no `{key}`, only stdin and stdout"),
            Self::PartOfMib(key) => format!("the format takes `{key}` only as a whole number of MB"),
            Self::Grader(path) => format!("the format has no place for the grader {}", shown(path)),
            Self::SeveralPasses => "the format runs a solution only once on a case".into(),
            Self::TimeBonus(site) => format!(
                "the format has one time limit, and the site {site} gives some languages more; \
                 set `bonus = false` in {PROBLEM_FILE}"
            ),
            Self::OpenPoints => "its points have no maximum; give them to its tests or groups".into(),
            Self::CappedByNeeds => {
                "the format cannot limit a group's score by the partial points of a group that it needs"
                    .into()
            }
            Self::GroupScoring(name) => {
                format!(
                    "the format scores by a sum, a mean or the least, and the group `{name}` by none of them"
                )
            }
            Self::NoSecretCases => "the format needs a case that is no sample".into(),
            Self::NoStatement => {
                "the format needs a statement; write statement.md in the problem's folder".into()
            }
            Self::Statement(path, reason) => format!("the statement {}: {reason}", shown(path)),
            Self::Picture(name) => {
                format!("the statement's picture {name} is no PNG, JPEG or PDF file in the problem's folder")
            }
            Self::LinkToSecret(path) => {
                format!(
                    "the statement links to {}, so contestants would get it; remove the link",
                    shown(path)
                )
            }
            Self::NoValidator => format!(
                "the format needs an input validator; write the shape as `input` in {PROBLEM_FILE}, \
                 or have `judge shape --save` draft it"
            ),
            Self::Shape(error) => error.clone(),
            Self::InputRefused { case, said } => {
                format!("the package's validator, which is strict about spacing, refuses case {case}: {said}")
            }
            Self::JuryLanguage(path) => format!(
                "a package can build {} only as plain source in C, C++, Java, Python 3 or Rust",
                shown(path)
            ),
            Self::JuryLibrary(path, library) => format!(
                "{} uses {}, which a contest system lacks; put a copy beside it",
                shown(path),
                shown(library)
            ),
            Self::JuryFails { output, case, message } => format!(
                "a contest needs a verdict on any output, but on {output:?} for case {case} {message}"
            ),
            Self::NoAcceptedSolution => "the format needs a solution that is accepted".into(),
            Self::Unlabelled { solution, verdict: Verdict::CompileError } => {
                format!("the format has no folder for {solution}, which does not compile")
            }
            Self::Unlabelled { solution, verdict } => {
                format!(
                    "the format has no folder for {solution}, which gets {verdict} and yet all the points"
                )
            }
            Self::NotBundled { solution, reason } => {
                format!("{solution} cannot be made into one file: {}", reason.words())
            }
        }
    }
}

impl Worded for NotBundled {
    fn words(&self) -> String {
        match self {
            Self::Refused(refusal) => format!("{}; `judge bundle` shows more", refusal.words()),
            Self::NeedsPackages(names) => format!("it needs {}", names.join(", ")),
            Self::Error(error) => error.clone(),
        }
    }
}

impl Worded for ExportNote {
    fn words(&self) -> String {
        match self {
            Self::NoSamples => "the package has no samples; a case is one if it is named like `sample-1`",
            Self::ScoreByValidator => {
                "its checker or interactor may give part of a case's points, so the package says \
                 `validation: custom score`, which DOMjudge does not know"
            }
        }
        .into()
    }
}
