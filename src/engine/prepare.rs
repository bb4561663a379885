//! Builds all that one solution needs, and settles its limits.

use std::sync::Arc;
use std::time::Duration;

use super::SolutionResult;
use crate::build::{BuildFailure, Builder, Program, Purpose};
use crate::config::LanguageSettings;
use crate::limits::{GIB, Limits, MIB};
use crate::problem::{self, Problem, Solution};
use crate::source::Source;
use crate::verdict::Verdict;
use crate::{files, text};

/// A debug build is this much slower and larger.
const DEBUG_TIME: u32 = 10;
const DEBUG_MEMORY: u64 = 4;

/// The problem's own programs.
#[derive(Default)]
pub struct Jury {
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
}

/// A fault in one of the problem's own programs is never the solution's.
pub fn jury_program(
    builder: &Builder,
    problem: &Problem,
    role: &str,
    source: &Source,
) -> Result<Program, BuildFailure> {
    let terms = LanguageSettings::plain(source.language.as_deref(), problem.jury.limits.memory / 2);
    builder.build(source, &terms, Purpose::Jury).map_err(|failure| {
        let trouble =
            if failure.verdict == Verdict::CompileError { "does not compile" } else { "cannot be built" };
        BuildFailure {
            verdict: Verdict::JudgeError,
            message: format!("the {role} {} {trouble}:\n{}", files::shown(&source.path), failure.message),
        }
    })
}

impl Jury {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Arc<Self>, BuildFailure> {
        if let Some(reason) = problem.unsupported() {
            return Err(BuildFailure { verdict: Verdict::Skipped, message: reason.clone() });
        }
        Ok(Arc::new(Self {
            checkers: problem
                .jury
                .checkers
                .iter()
                .map(|source| jury_program(builder, problem, "checker", source))
                .collect::<Result<_, _>>()?,
            interactor: problem
                .interactor()
                .map(|source| jury_program(builder, problem, "interactor", source))
                .transpose()?,
        }))
    }
}

/// A solution that is ready to be run.
pub struct PreparedSolution {
    pub problem: Arc<Problem>,
    pub jury: Arc<Jury>,
    pub program: Program,
    pub limits: Limits,
    terms: Vec<String>,
}

impl PreparedSolution {
    /// `time` is the problem's limit, before any bonus.
    pub fn prepare(
        builder: &Builder,
        problem: &Arc<Problem>,
        jury: Arc<Jury>,
        solution: &Solution,
        time: Duration,
        debug: bool,
    ) -> Result<Self, BuildFailure> {
        let keys = &problem.keys;
        let mut terms = builder.workspace.sites.language_settings(keys, solution.language());
        terms.is_guess &= !problem.is_package();
        let program = match &solution.program {
            problem::SolutionKind::Source(source) => {
                builder.build(source, &terms, if debug { Purpose::Debug } else { Purpose::Solution })?
            }
            problem::SolutionKind::Command(words) => builder.ready_made(words)?,
        };
        let mut limits = Limits::new(terms.time(time), terms.memory + terms.runtime_memory, keys.output());
        let mut how: Vec<String> = keys.site().map(|site| format!("site {site}")).into_iter().collect();
        if terms.memory != keys.memory() || limits.cpu != time {
            how.push(format!(
                "{} and {} with the language's bonus",
                text::seconds(time),
                text::size(keys.memory())
            ));
        } else if terms.runtime_memory > 0 {
            how.push(format!("{} of it for the runtime", text::size(terms.runtime_memory)));
        }
        if program.is_debug {
            let stack = (limits.stack * 2).min(GIB);
            limits = Limits {
                stack,
                ..Limits::new(
                    limits.cpu * DEBUG_TIME,
                    limits.memory * DEBUG_MEMORY + 256 * MIB,
                    limits.output,
                )
            };
            how.push("raised for the debug build".into());
        }
        Ok(Self { problem: problem.clone(), jury, program, limits, terms: how })
    }

    pub fn annotate(&self, report: SolutionResult) -> SolutionResult {
        SolutionResult {
            limits: Some(self.limits),
            terms: self.terms.clone(),
            notes: self.program.notes.clone(),
            ..report
        }
    }
}
