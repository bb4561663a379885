//! What keeps a problem from being exported, and what its setter should know if it is.

use std::path::PathBuf;

use crate::config::{Group, Workspace};
use crate::limits::MIB;
use crate::problem::{Aggregation, PartialNeed, PassesPerCase, Problem};
use crate::verdict::Verdict;
use crate::workflow::bundle::Refusal;

/// Something that the format cannot hold, or that it demands and the problem lacks.
pub enum Obstacle {
    /// With the key, `input_file` or `output_file`.
    NamedFile(&'static str),
    /// With the key, `memory_limit` or `output_limit`.
    PartOfMib(&'static str),
    Grader(PathBuf),
    SeveralPasses,
    /// This site gives some languages more time.
    TimeBonus(String),
    /// The checker gives any number of points.
    OpenPoints,
    /// A part of a case's points limits those of the groups that need it.
    CappedByNeeds,
    /// The group of this name is scored by something else than a sum, a mean or the least.
    GroupScoring(String),
    NoSecretCases,
    NoStatement,
    /// With the reason why it cannot be made into LaTeX.
    Statement(PathBuf, String),
    /// As the statement names it.
    Picture(String),
    /// The statement links to this solution or secret case, which contestants would get.
    LinkToSecret(PathBuf),
    NoValidator,
    /// Why no validator can be made of the shape.
    Shape(String),
    /// The shape's reader forgives the spacing of this case, and its validator says this of it.
    InputRefused {
        case: String,
        said: String,
    },
    /// A checker, an interactor or a validator that no contest system could build.
    JuryLanguage(PathBuf),
    /// One that needs this file of an installed library.
    JuryLibrary(PathBuf, PathBuf),
    /// The checker or the interactor gives no verdict on this output.
    JuryFails {
        output: &'static str,
        case: String,
        message: String,
    },
    NoAcceptedSolution,
    /// It has all the points or does not compile, and so fits none of the format's folders.
    Unlabelled {
        solution: String,
        verdict: Verdict,
    },
    NotBundled {
        solution: String,
        reason: NotBundled,
    },
}

pub enum NotBundled {
    Refused(Refusal),
    NeedsPackages(Vec<String>),
    Error(String),
}

pub enum ExportNote {
    NoSamples,
    /// The package says `validation: custom score`.
    ScoreByValidator,
}

/// Those that show without running anything.
pub fn in_settings(problem: &Problem, workspace: &Workspace) -> Vec<Obstacle> {
    let settings = &problem.settings;
    let mut found = Vec::new();
    found.extend(settings.named_files.input.is_some().then_some(Obstacle::NamedFile("input_file")));
    found.extend(settings.named_files.output.is_some().then_some(Obstacle::NamedFile("output_file")));
    for (key, bytes) in [("memory_limit", settings.memory_limit), ("output_limit", settings.output_limit)] {
        found.extend((bytes % MIB != 0).then_some(Obstacle::PartOfMib(key)));
    }
    found.extend(problem.jury.graders.iter().map(|grader| Obstacle::Grader(grader.path.clone())));
    found.extend((problem.jury.passes != PassesPerCase::ONE).then_some(Obstacle::SeveralPasses));
    found.extend(problem.authoring.unrunnable_validators.iter().cloned().map(Obstacle::JuryLanguage));

    let has_bonus = workspace.languages.all().iter().any(|language| {
        let time = workspace.sites.language_settings(settings, Some(language)).time(settings.time_limit);
        time != settings.time_limit
    });
    found.extend(settings.site.clone().filter(|_| has_bonus).map(Obstacle::TimeBonus));

    if let Some(scoring) = &problem.scoring {
        found.extend(scoring.has_open_points.then_some(Obstacle::OpenPoints));
        let has_needs = problem.groups.iter().any(|group| !group.needs.is_empty());
        found.extend(
            (has_needs && scoring.partial_need == PartialNeed::Caps).then_some(Obstacle::CappedByNeeds),
        );
        let is_foreign = |group: &&Group| {
            let aggregation = group.score.as_ref().map(|rule| &rule.aggregation);
            !matches!(aggregation, None | Some(Aggregation::Sum | Aggregation::Mean | Aggregation::Min))
        };
        let foreign = problem.groups.iter().filter(is_foreign);
        found.extend(foreign.map(|group| Obstacle::GroupScoring(group.name.clone())));
    }
    found
}
