//! Builds the problem's own programs.

use std::sync::OnceLock;

use crate::build::{BuildFailure, Builder, Program, Purpose};
use crate::config::LanguageSettings;
use crate::files;
use crate::problem::Problem;
use crate::source::Source;
use crate::verdict::Verdict;

/// The programs that decide whether an output is right.
pub struct BuiltJury {
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    /// Found out when it first accepts an output.
    pub accepts_anything: OnceLock<bool>,
}

impl BuiltJury {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Self, BuildFailure> {
        let build = |role, source| build_jury_program(builder, problem, role, source);
        let checkers = problem.jury.checkers.iter().map(|source| build("checker", source));
        Ok(Self {
            checkers: checkers.collect::<Result<_, _>>()?,
            interactor: problem.interactor().map(|source| build("interactor", source)).transpose()?,
            accepts_anything: OnceLock::new(),
        })
    }
}

/// A fault in one of the problem's own programs is never the solution's, so it is JE.
pub fn build_jury_program(
    builder: &Builder,
    problem: &Problem,
    role: &str,
    source: &Source,
) -> Result<Program, BuildFailure> {
    let settings = LanguageSettings::plain(source.language.as_deref(), problem.jury.limits.memory / 2);
    builder.build(source, &settings, Purpose::Jury).map_err(|failure| {
        let trouble =
            if failure.verdict == Verdict::CompileError { "does not compile" } else { "cannot be built" };
        anyhow::anyhow!("the {role} {} {trouble}:\n{}", files::shown(&source.path), failure.message).into()
    })
}
