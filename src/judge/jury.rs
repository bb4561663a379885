//! Builds the problem's own programs.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::build::{BuildFailure, Builder, Program, Purpose};
use crate::config::LanguageSettings;
use crate::files;
use crate::problem::Problem;
use crate::source::Source;
use crate::verdict::Verdict;

/// The programs that decide whether an output is right, and what it is worth.
#[derive(Default)]
pub struct BuiltJury {
    pub checkers: Vec<JuryProgram>,
    pub interactor: Option<JuryProgram>,
    pub score_program: Option<JuryProgram>,
    /// Found out when it first accepts an output.
    pub accepts_anything: OnceLock<bool>,
}

pub struct JuryProgram {
    pub program: Program,
    /// That of its source.
    pub path: PathBuf,
}

impl BuiltJury {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Self, BuildFailure> {
        let build = |role, source: &Source| {
            let program = build_jury_program(builder, problem, role, source);
            program.map(|program| JuryProgram { program, path: source.path.clone() })
        };
        let checkers = problem.jury.checkers.iter().map(|source| build("checker", source));
        let score_program = problem.scoring.as_ref().and_then(|scoring| scoring.program.as_ref());
        Ok(Self {
            checkers: checkers.collect::<Result<_, _>>()?,
            interactor: problem.interactor().map(|source| build("interactor", source)).transpose()?,
            score_program: score_program.map(|source| build("grader", source)).transpose()?,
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
