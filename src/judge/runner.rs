//! The one way to run a prepared solution on a case.

use std::sync::RwLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Context, Result};

use super::conclude::{self, conclude};
use super::context::{CaseContext, CheckContext, Observation};
use super::doubt;
use super::feed;
use super::feed::Scratch;
use super::foreground::{self, ForegroundRun};
use super::junk::{self, Decider, Junk, Reaction};
use super::jury::BuiltJury;
use super::passes::{self, Runners};
use super::prepared::PreparedSolution;
use super::result::{CaseResult, Reason, Usage};
use crate::build::{Builder, Program};
use crate::data::{Data, DataReader};
use crate::encoding::Cleaning;
use crate::exec::{Containment, Job, Outcome, Runner, Stop};
use crate::limits::{Limits, MAX_CASE_BYTES};
use crate::problem::Case;
use crate::source::ProvidedFiles;
use crate::verdict::Verdict;

/// Each worker thread has one.
pub struct CaseRunner {
    runner: Runner,
    /// Starts only when there is an interactor to run.
    interactor_runner: Runner,
}

impl CaseRunner {
    pub fn new(builder: &Builder) -> Self {
        let runner = || Runner::new(builder.sandbox.containment(Containment::Program), &builder.cancel);
        Self { runner: runner(), interactor_runner: runner() }
    }

    /// Whatever goes wrong on the judge's side is a JE for this case.
    pub fn judge(&mut self, solution: &PreparedSolution, case: &Case) -> CaseResult {
        let result = self.observe(solution, case).and_then(|(context, seen)| conclude(&context, seen));
        let result = result.and_then(|result| self.settle(result, solution, case));
        result.unwrap_or_else(|error| judge_error(case, &error))
    }

    fn settle(&mut self, result: CaseResult, solution: &PreparedSolution, case: &Case) -> Result<CaseResult> {
        doubt::settle(result, &solution.jury, Some(&solution.program), case, || {
            let as_stored = PreparedSolution { converts_by_guess: false, ..solution.clone() };
            let verdict = self.observe(&as_stored, case).map(|(_, seen)| seen.decision.verdict);
            verdict.is_ok_and(|verdict| verdict.is_failure() && verdict != Verdict::JudgeError)
        })
    }

    /// Judges the problem's case of that index.
    pub fn judge_stored(&mut self, solution: &PreparedSolution, index: usize) -> CaseResult {
        CaseResult { index: Some(index), ..self.judge(solution, &solution.problem.cases[index]) }
    }

    /// What a solution prints on a case that has no answer, or else how it failed there.
    pub fn output_of(
        &mut self,
        solution: &PreparedSolution,
        case: &Case,
    ) -> Result<(Data, Usage), Box<CaseResult>> {
        let mut run = || {
            let (context, mut seen) = self.observe(solution, case)?;
            Ok(match (seen.decision.verdict, &mut seen.output) {
                (Verdict::Ran, Some(output)) => {
                    Ok((Data::of(output.slice(0, MAX_CASE_BYTES)?), Usage::of(&seen.outcome)))
                }
                _ => Err(Box::new(self.settle(conclude(&context, seen)?, solution, case)?)),
            })
        };
        run().unwrap_or_else(|error| Err(Box::new(judge_error(case, &error))))
    }

    /// What the checker or the comparison says of `output`, with no solution run. The case must have an answer.
    pub fn check_output(&mut self, jury: &BuiltJury, case: &Case, output: &Data) -> CaseResult {
        let mut check = || {
            let answer = case.answer.as_ref().context("the case has no answer")?.open()?;
            let context = CheckContext::new(jury, case);
            let mut output = output.open()?;
            let checked =
                beside_other_work(|| passes::check(&mut self.runner, &context, answer, &mut output));
            let result = conclude::without_run(&context, checked.value?, &mut output)?;
            doubt::settle(result, jury, None, case, || false)
        };
        check().unwrap_or_else(|error| judge_error(case, &error))
    }

    /// What the checkers make of `junk` as the output for a case.
    pub fn show_junk(&mut self, jury: &BuiltJury, case: &Case, junk: Junk) -> Result<Reaction> {
        let (context, time) = (CheckContext::new(jury, case), jury.problem.jury.limits.cpu);
        let decider = jury.interactor.as_ref().map_or(Decider::Checkers(&jury.checkers), Decider::Interactor);
        junk::react(&mut self.runner, &context, decider, junk, time)
    }

    pub fn run_in_foreground(
        &mut self,
        solution: &PreparedSolution,
        case: Option<&Case>,
    ) -> Result<ForegroundRun> {
        let mut run = foreground::run(&mut self.runner, solution, case)?;
        if let Some(case) = case {
            run.result = self.settle(run.result, solution, &Case { answer: None, ..case.clone() })?;
        }
        Ok(run)
    }

    /// The job's folder lasts as long as this runner.
    pub fn job_by_hand(&mut self, solution: &PreparedSolution, case: &Case) -> Result<Job> {
        foreground::job_by_hand(&mut self.runner, solution, case)
    }

    /// Runs a program that is not a solution, such as a generator, on the standard streams. It starts in a
    /// folder that holds what `folders` do.
    pub fn capture(
        &mut self,
        program: &Program,
        limits: Limits,
        arguments: &[String],
        input: &Data,
        folders: &[ProvidedFiles],
    ) -> Result<(Outcome, DataReader)> {
        let scratch = Scratch::with_files_of(&mut self.runner, folders)?;
        let stdin = feed::as_stdin(&mut self.runner, input.open()?, Cleaning::Off)?;
        let stdout = self.runner.spool(0)?;
        let job = program.job(Limits { disk: limits.disk + scratch.placed_bytes, ..limits }, arguments);
        let outcome = beside_other_work(|| self.runner.run(&job, &stdin, &stdout)).value?;
        self.runner.discard(stdin);
        Ok((outcome, self.runner.read_spool(stdout)?))
    }

    /// A run that was stopped for waiting may have waited for our other work, so it is repeated alone.
    /// So is one that ended just too late, if that is asked for.
    fn observe<'a>(
        &mut self,
        solution: &'a PreparedSolution,
        case: &'a Case,
    ) -> Result<(CaseContext<'a>, Observation)> {
        let was_idle = |seen: &Observation| {
            seen.decision.verdict == Verdict::TimeLimit && seen.outcome.stopped == Some(Stop::Wall)
        };
        let shared = beside_other_work(|| self.run_once(solution, case));
        let first = shared.value?;
        if solution.problem.settings.run.confirms_time_limits
            && first.1.decision.verdict == Verdict::TimeLimit
            && first.1.outcome.stopped.is_none()
        {
            return alone(|| self.run_once(solution, case));
        }
        if !was_idle(&first.1) || !shared.overlapped || solution.idles_alone.load(SeqCst) {
            return Ok(first);
        }
        alone(|| {
            // Another case may have settled it while this one waited for its turn.
            if solution.idles_alone.load(SeqCst) {
                return Ok(first);
            }
            let second = self.run_once(solution, case)?;
            solution.idles_alone.store(was_idle(&second.1), SeqCst);
            Ok(second)
        })
    }

    fn run_once<'a>(
        &mut self,
        solution: &'a PreparedSolution,
        case: &'a Case,
    ) -> Result<(CaseContext<'a>, Observation)> {
        let runners = Runners { solution: &mut self.runner, interactor: &mut self.interactor_runner };
        passes::run(runners, solution, case)
    }
}

fn judge_error(case: &Case, error: &anyhow::Error) -> CaseResult {
    CaseResult::without_run(&case.name, Verdict::JudgeError, Some(Reason::Fault(format!("{error:#}"))))
}

/// All work holds this for reading, except a run that needs the machine to itself.
static MACHINE: RwLock<()> = RwLock::new(());
static STARTED: AtomicUsize = AtomicUsize::new(0);
static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

pub struct Concurrent<T> {
    pub value: T,
    /// Other work went on at the same time.
    pub overlapped: bool,
}

/// `work` must not call this function or [`alone`].
pub fn beside_other_work<T>(work: impl FnOnce() -> T) -> Concurrent<T> {
    let _shared = MACHINE.read().unwrap();
    let started_before = STARTED.fetch_add(1, SeqCst);
    let under_way_before = UNDER_WAY.fetch_add(1, SeqCst);
    let value = work();
    UNDER_WAY.fetch_sub(1, SeqCst);
    Concurrent { value, overlapped: under_way_before > 0 || STARTED.load(SeqCst) > started_before + 1 }
}

fn alone<T>(work: impl FnOnce() -> T) -> T {
    let _alone = MACHINE.write().unwrap();
    work()
}
