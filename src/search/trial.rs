//! Tries a solution on one input.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::likely::InputFilter;
use super::outcome::SearchFault;
use crate::data::Data;
use crate::engine::Workers;
use crate::inputs::{InputSource, Reference, UncoveredLeeways, Violation, cleaned};
use crate::judge::{CaseResult, CaseRunner, PreparedSolution, Usage};
use crate::problem::Case;
use crate::verdict::Verdict;

/// One solution, and all that it takes to try it on the inputs of one source.
#[derive(Clone)]
pub struct Tester<'a> {
    pub workers: Workers<'a>,
    pub source: &'a InputSource<'a>,
    pub seed: u64,
    /// The solution's.
    pub name: &'a str,
    pub solution: PreparedSolution,
    /// A build with sanitizers, to be tried first. Its time and memory prove nothing.
    pub sanitized: Option<PreparedSolution>,
    /// Without one, only crashes, broken limits and the checker's rejections are found.
    pub reference: Option<Reference>,
    /// Only time and memory are of interest, so a checker that needs a real answer is passed over.
    pub is_timing: bool,
    pub known: KnownTrials,
    pub filter: InputFilter,
    pub leeways: &'a UncoveredLeeways,
    /// The run with the shortest input whose output differed from the answer, and passed for a leeway.
    pub excused: Arc<Mutex<Option<FailedRun>>>,
}

/// The passes and refusals so far, by the digest of the input.
#[derive(Clone, Default)]
pub struct KnownTrials(Arc<Mutex<HashMap<blake3::Hash, KnownTrial>>>);

type KnownTrial = Result<Pass, Arc<Violation>>;

pub enum Trial {
    Invalid(Arc<Violation>),
    /// A validator, the reference, the checker or the judge failed on the input.
    Unanswered(SearchFault),
    Passed(Pass),
    Failed(Box<FailedRun>),
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub usage: Usage,
    /// AC if the output was held against an answer or an interactor, and otherwise RAN.
    pub verdict: Verdict,
    pub is_debug_build: bool,
}

/// A case, and how one build of the solution failed on it.
pub struct FailedRun {
    pub case: Case,
    pub result: CaseResult,
    pub solution: PreparedSolution,
}

impl FailedRun {
    pub(super) fn is_out_of_resources(&self) -> bool {
        matches!(self.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// Its input, as the solution got it.
    pub fn text(&self) -> Arc<[u8]> {
        match cleaned(&self.solution.problem, &self.case.input) {
            Ok(Data::Bytes(text)) => text,
            _ => Arc::default(),
        }
    }
}

impl Trial {
    pub(super) fn of_run(case: Case, result: CaseResult, solution: &PreparedSolution) -> Self {
        match result.verdict {
            Verdict::JudgeError => Self::Unanswered(SearchFault::NotJudged(Box::new(result))),
            verdict if verdict.is_failure() => {
                Self::Failed(Box::new(FailedRun { case, result, solution: solution.clone() }))
            }
            verdict => Self::Passed(Pass {
                usage: result.usage,
                verdict,
                is_debug_build: solution.limits_origin.is_raised_for_debug,
            }),
        }
    }

    pub(super) fn is_too_much_for_reference(&self) -> bool {
        matches!(self, Self::Unanswered(fault) if fault.is_reference_out_of_resources())
    }
}

impl Tester<'_> {
    /// For this build alone, of which nothing is known yet.
    pub fn with_only(&self, solution: PreparedSolution) -> Self {
        Self { solution, sanitized: None, known: KnownTrials::default(), ..self.clone() }
    }

    /// For inputs that can be done without.
    pub(super) fn with_time_for_reference(&self, time: Duration) -> Self {
        let reference = self.reference.as_ref().map(|reference| reference.with_less_time(time));
        Self { reference, ..self.clone() }
    }

    /// Where nothing vouches for an input, a jury that fails on it is a sign that it is invalid.
    pub(super) fn may_drop_input(&self, fault: &SearchFault) -> bool {
        !self.source.is_confirmed() && !fault.is_breakdown()
    }

    pub fn try_input(&self, runner: &mut CaseRunner, text: &[u8]) -> Trial {
        if self.filter.leaves_out(text) {
            return Trial::Invalid(Arc::new(Violation::RuledOut));
        }
        let digest = blake3::hash(text);
        match self.known.0.lock().unwrap().get(&digest) {
            Some(Ok(pass)) => return Trial::Passed(*pass),
            Some(Err(violation)) => return Trial::Invalid(violation.clone()),
            None => {}
        }
        let trial = self.try_new(runner, text).unwrap_or_else(Trial::Unanswered);
        let remember = |known| _ = self.known.0.lock().unwrap().insert(digest, known);
        match &trial {
            Trial::Passed(pass) => remember(Ok(*pass)),
            Trial::Invalid(violation) => remember(Err(violation.clone())),
            Trial::Unanswered(_) | Trial::Failed(_) => {}
        }
        trial
    }

    fn try_new(&self, runner: &mut CaseRunner, text: &[u8]) -> Result<Trial, SearchFault> {
        let mut case = self.solution.problem.new_case(Data::of(text));
        if let Some(violation) = self.source.check(runner, &case)?.violation() {
            return Ok(Trial::Invalid(Arc::new(violation)));
        }
        case.answer = self.reference.as_ref().map(|reference| reference.answer(runner, &case)).transpose()?;
        let mut run = |solution| Trial::of_run(case.clone(), self.judge(runner, solution, &case), solution);
        let counts = |trial: &Trial| !matches!(trial, Trial::Failed(run) if run.is_out_of_resources());
        let on_sanitized = self.sanitized.as_ref().map(&mut run).filter(counts);
        let trial = on_sanitized.unwrap_or_else(|| run(&self.solution));
        if let (Some(reference), Trial::Failed(_) | Trial::Unanswered(_)) = (&self.reference, &trial) {
            reference.check_own_answer(runner, &case)?;
            if case.answer.as_ref().is_some_and(|answer| self.filter.is_void_answer(answer)) {
                return Err(SearchFault::VoidAnswer);
            }
        }
        Ok(trial)
    }

    /// With the output standing in for the answer, a checker can tell that it is invalid but not that it is right.
    pub(super) fn judge(
        &self,
        runner: &mut CaseRunner,
        solution: &PreparedSolution,
        case: &Case,
    ) -> CaseResult {
        if case.answer.is_some() || !solution.has_checker() || solution.problem.interactor().is_some() {
            let result = runner.judge(solution, &self.leeways.applied_to(case));
            return if self.leeways.excuse(&result) { self.excuse(solution, case, result) } else { result };
        }
        let (output, usage) = match runner.output_of(solution, case) {
            Ok(run) => run,
            Err(failure) => return *failure,
        };
        let answered = Case { answer: Some(output.clone()), ..case.clone() };
        let mut result = CaseResult { usage, ..runner.check_output(&solution.jury, &answered, &output) };
        if result.verdict == Verdict::Accepted || (result.verdict == Verdict::JudgeError && self.is_timing) {
            result.verdict = Verdict::Ran;
        }
        result.evidence.iter_mut().for_each(|evidence| evidence.expected = None);
        result
    }

    fn excuse(&self, solution: &PreparedSolution, case: &Case, result: CaseResult) -> CaseResult {
        let result = CaseResult { verdict: Verdict::Ran, ..result };
        let run = FailedRun { case: case.clone(), result: result.clone(), solution: solution.clone() };
        let by_input = |run: &FailedRun| {
            let text = run.text();
            (text.len(), text)
        };
        let mut excused = self.excused.lock().unwrap();
        *excused = excused.take().into_iter().chain([run]).min_by_key(by_input);
        result
    }
}
