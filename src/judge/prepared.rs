//! A problem and a solution that are ready to be run: built, and with their limits settled.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::jury::BuiltJury;
use super::limits::{self, LimitsOrigin, TimeLimit};
use super::load;
use crate::build::{BuildFailure, Builder, Program, Purpose};
use crate::limits::Limits;
use crate::problem::{Problem, Solution, SolutionKind, Unsupported};

/// Owns a problem's jury and its time limit. Every solution that is run is prepared by one.
#[derive(Clone)]
pub struct PreparedProblem {
    pub problem: Arc<Problem>,
    time_limit: TimeLimit,
    /// Built when the first solution needs it, and shared by all clones.
    jury: Arc<OnceLock<Result<Arc<BuiltJury>, BuildFailure>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildMode {
    /// As on the site.
    Usual,
    /// With sanitizers and overflow checks, which stop at the first fault that they see.
    Debug,
    /// The same, but going on past faults that would not crash the usual build.
    FindCrash,
}

#[derive(Clone, Debug)]
pub enum NotPrepared {
    Unsupported(Unsupported),
    Build(BuildFailure),
}

#[derive(Clone)]
pub struct PreparedSolution {
    pub problem: Arc<Problem>,
    pub program: Arc<Program>,
    pub limits: Limits,
    pub limits_origin: LimitsOrigin,
    pub(super) jury: Arc<BuiltJury>,
    /// It has been stopped for waiting even with the machine to itself.
    pub(super) idles_alone: Arc<AtomicBool>,
}

impl PreparedProblem {
    pub fn new(problem: Arc<Problem>, time_limit: TimeLimit) -> Self {
        Self { problem, time_limit, jury: Arc::default() }
    }

    pub fn with_time_limit(&self, time_limit: TimeLimit) -> Self {
        Self { time_limit, ..self.clone() }
    }

    pub fn prepare(
        &self,
        builder: &Builder,
        solution: &Solution,
        mode: BuildMode,
    ) -> Result<PreparedSolution, NotPrepared> {
        if let Some(reason) = self.problem.unsupported() {
            return Err(NotPrepared::Unsupported(reason.clone()));
        }
        load::beside_other_work(|| self.build(builder, solution, mode)).value.map_err(NotPrepared::Build)
    }

    fn build(
        &self,
        builder: &Builder,
        solution: &Solution,
        mode: BuildMode,
    ) -> Result<PreparedSolution, BuildFailure> {
        let keys = &self.problem.keys;
        let mut settings = builder.workspace.sites.language_settings(keys, solution.language());
        settings.is_guess &= !self.problem.is_package();
        let purpose = if mode == BuildMode::Usual { Purpose::Solution } else { Purpose::Debug };
        let program = match &solution.program {
            SolutionKind::Source(source) => builder.build(source, &settings, purpose),
            SolutionKind::Command(words) => builder.ready_made(words),
        };
        // A broken jury is reported even if the solution does not compile either.
        let jury =
            self.jury.get_or_init(|| BuiltJury::build(builder, &self.problem).map(Arc::new)).clone()?;
        let mut program = program?;
        program.halts_on_undefined = mode != BuildMode::FindCrash;

        let memory = settings.memory + settings.runtime_memory;
        let usual = Limits::new(settings.time(self.time_limit.time), memory, keys.output());
        Ok(PreparedSolution {
            problem: self.problem.clone(),
            limits: if program.is_debug { limits::raised_for_debug(usual) } else { usual },
            limits_origin: LimitsOrigin::new(self.time_limit, keys, &settings, program.is_debug),
            program: Arc::new(program),
            jury,
            idles_alone: Arc::default(),
        })
    }
}

impl PreparedSolution {
    /// Whether the jury has been found to accept junk.
    pub fn has_lax_jury(&self) -> bool {
        self.jury.accepts_anything.get() == Some(&true)
    }

    pub fn with_limits(&self, limits: Limits) -> Self {
        Self { limits, ..self.clone() }
    }
}
