//! Tries inputs on all cores. The lowest-numbered failure wins, so a seed always finds the same one.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::inputs::{Input, Inputs};
use crate::build::Builder;
use crate::data::Data;
use crate::engine::{CaseResult, CaseRunner, Event, PreparedSolution, Reporter, with_progress};
use crate::limits::{KIB, MAX_CASE_BYTES};
use crate::problem::Case;
use crate::text;
use crate::verdict::Verdict;

/// This many equal inputs from a generator are no accident.
const TELLING_REPEATS: u64 = 20;
/// A reference may be a brute force, so it is tried on a few small cases only.
const VOUCHING_BYTES: u64 = KIB;
const VOUCHING_CASES: usize = 20;
const VOUCHING_TIME: Duration = Duration::from_secs(1);

pub struct Hunt<'a> {
    pub builder: &'a Builder<'a>,
    pub inputs: &'a Inputs,
    /// With its name. Without one, only crashes and limits are found.
    pub reference: Option<(&'a PreparedSolution, &'a str)>,
    pub seed: u64,
    pub runs: u64,
    /// When to stop short of `runs`.
    pub patience: Option<Duration>,
    pub largest: bool,
    pub jobs: usize,
}

/// A case that was made up, and how the solution did on it.
pub struct Finding {
    pub case: Case,
    pub result: CaseResult,
}

pub struct HuntResult {
    /// Up to the first failure, if there was one.
    pub tried: u64,
    /// The worst time and memory of the inputs that passed, as one result.
    pub worst: Option<CaseResult>,
    /// `Err` says what other than the solution failed.
    pub finding: Result<Option<Finding>, String>,
    pub notes: Vec<String>,
}

/// Why an input says nothing about the solution.
pub(super) enum Trouble {
    /// The reference ran out of time or memory, as a brute force does on a large input.
    TooLarge(u64, String),
    Broken(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::Broken(error.into())
    }
}

/// What the workers share.
#[derive(Default)]
struct Log {
    started: u64,
    passed: u64,
    /// What ends the hunt, by the input's number.
    stops: BTreeMap<u64, anyhow::Result<(Input, Finding)>>,
    worst: Option<CaseResult>,
    quickest: Option<Duration>,
    /// The length of the shortest input that was too much for the reference, and what happened.
    too_large: Option<(u64, String)>,
    first_input: Option<Input>,
    has_variety: bool,
}

impl Log {
    fn pass(&mut self, input: Input, result: CaseResult) {
        self.passed += 1;
        self.quickest = Some(self.quickest.map_or(result.cpu, |quickest| quickest.min(result.cpu)));
        match &self.first_input {
            Some(first) => self.has_variety = self.has_variety || first.text != input.text,
            None => self.first_input = Some(input),
        }
        let worst = self.worst.get_or_insert_with(|| CaseResult { evidence: None, ..result.clone() });
        (worst.cpu, worst.wall, worst.memory) =
            (worst.cpu.max(result.cpu), worst.wall.max(result.wall), worst.memory.max(result.memory));
    }

    fn is_within_reach(&self, input: &Input) -> bool {
        self.too_large.as_ref().is_none_or(|(length, _)| input.length() <= length / 2)
    }
}

impl Hunt<'_> {
    pub fn run(&self, trial: &mut PreparedSolution, name: &str, reporter: &mut dyn Reporter) -> HuntResult {
        let (log, started) = (Mutex::new(Log::default()), Instant::now());
        let mut progress = |done: u64, doing: &str| {
            reporter.event(Event::Progress { done: done as usize, total: self.runs as usize, doing })
        };
        let doing = format!("trying {name}, seed {}", self.seed);
        with_progress(self.jobs, &|| self.work(trial, &log, started), || {
            let done = log.lock().unwrap().started;
            progress(done, &doing)
        });
        let mut log = log.into_inner().unwrap();
        let (mut tried, mut notes) = (log.passed, Vec::new());
        let finding = match (log.stops.pop_first(), log.too_large) {
            (Some((number, Ok((_, finding)))), _) if self.largest => {
                tried = number;
                Ok(Some(finding))
            }
            (Some((number, Ok((input, finding)))), _) => {
                tried = number;
                let mut tell = |doing: &str| progress(number, doing);
                let (finding, note) = self.shrink(trial, input, finding, log.quickest, &mut tell);
                notes.extend(note);
                Ok(Some(finding))
            }
            (Some((number, Err(error))), _) => {
                Err(format!("input {number} of --seed {}: {error:#}", self.seed))
            }
            (None, Some((_, what))) => Err(format!(
                "{what}\nno failure in the {} that it did answer, with --seed {}; keep the inputs smaller",
                text::count(tried as usize, "input"),
                self.seed
            )),
            (None, None) => Ok(None),
        };
        let finding = finding.and_then(|finding| match &finding {
            Some(found) if matches!(found.result.verdict, Verdict::WrongAnswer | Verdict::Presentation) => {
                self.vouch_for_reference().map(|()| finding)
            }
            _ => Ok(finding),
        });
        if self.inputs.is_generated() && !log.has_variety && log.passed >= TELLING_REPEATS {
            notes.push(
                "the generator printed the same input every time; it should use its SEED argument".into(),
            );
        }
        HuntResult { tried, worst: log.worst, finding, notes }
    }

    /// A difference only counts if the reference is right where the answers are known.
    fn vouch_for_reference(&self) -> Result<(), String> {
        let Some((reference, name)) = self.reference.filter(|(trial, _)| !trial.problem.shares_out_cases())
        else {
            return Ok(());
        };
        let mut bench = CaseRunner::new(self.builder);
        let is_small = |case: &&Case| case.input.open().is_ok_and(|input| input.length <= VOUCHING_BYTES);
        let cases = reference.problem.cases.iter().filter(is_small).take(VOUCHING_CASES);
        let started = Instant::now();
        for case in cases.take_while(|_| started.elapsed() < VOUCHING_TIME) {
            let result = bench.judge(reference, case, usize::MAX);
            if result.verdict == Verdict::WrongAnswer {
                let why = result.message.unwrap_or_default();
                return Err(format!("the reference {name} itself got WA on the case {}: {why}", case.name));
            }
        }
        Ok(())
    }

    fn work(&self, trial: &PreparedSolution, log: &Mutex<Log>, started: Instant) {
        let mut bench = CaseRunner::new(self.builder);
        let take_number = || {
            let mut log = log.lock().unwrap();
            let is_over = log.started == self.runs
                || !log.stops.is_empty()
                || self.builder.cancel.is_cancelled()
                || self.patience.is_some_and(|patience| started.elapsed() > patience);
            log.started += u64::from(!is_over);
            (!is_over).then_some(log.started)
        };
        while let Some(number) = take_number() {
            let tried = match self.inputs.make(&mut bench, self.seed, number - 1, self.largest) {
                Ok(input) if !log.lock().unwrap().is_within_reach(&input) => continue,
                Ok(input) => self.attempt(&mut bench, trial, &input.text).map(|finding| (input, finding)),
                Err(error) => Err(Trouble::Broken(error)),
            };
            let mut log = log.lock().unwrap();
            match tried {
                Ok((input, finding)) if !finding.result.verdict.is_failure() => {
                    log.pass(input, finding.result)
                }
                Ok(failure) => drop(log.stops.insert(number, Ok(failure))),
                Err(Trouble::Broken(error)) => drop(log.stops.insert(number, Err(error))),
                Err(Trouble::TooLarge(length, what)) => {
                    log.too_large = log.too_large.take().into_iter().chain([(length, what)]).min();
                }
            }
        }
    }

    /// Test data often lacks an empty last line, so a shape's input is also tried without it.
    pub(super) fn attempt(
        &self,
        bench: &mut CaseRunner,
        trial: &PreparedSolution,
        input: &[u8],
    ) -> Result<Finding, Trouble> {
        let finding = self.judge(bench, trial, input)?;
        if finding.result.verdict == Verdict::Accepted
            && input.ends_with(b"\n\n")
            && !self.inputs.is_generated()
            && let Ok(shorter) = self.judge(bench, trial, &input[..input.len() - 1])
            && shorter.result.verdict.is_failure()
            && shorter.answer_digest() == finding.answer_digest()
        {
            return Ok(shorter);
        }
        Ok(finding)
    }

    fn judge(
        &self,
        bench: &mut CaseRunner,
        trial: &PreparedSolution,
        input: &[u8],
    ) -> Result<Finding, Trouble> {
        let data = Data::of(input);
        let mut answer = None;
        if let Some((reference, name)) = self.reference {
            let (outcome, mut output) = bench.output_of(reference, &data)?;
            let failure = outcome.failure(&reference.limits, reference.program.out_of_memory_signs());
            if let Some((verdict, reason)) = failure {
                let head = String::from_utf8_lossy(&input[..input.len().min(1024)]);
                let stderr = reference.program.names.restore(outcome.stderr.trim_end());
                let what = format!(
                    "the reference {name} got {verdict}: {reason}\nits input:\n{}\n{stderr}",
                    text::clip(head.trim_end(), 200)
                );
                return Err(match verdict {
                    Verdict::TimeLimit | Verdict::MemoryLimit => {
                        Trouble::TooLarge(input.len() as u64, what.trim_end().into())
                    }
                    _ => Trouble::Broken(anyhow!(what)),
                });
            }
            answer = Some(Data::of(output.slice(0, MAX_CASE_BYTES)?));
        }
        let options = trial.problem.cases.last().and_then(|case| case.options.clone());
        let case = Case { options, ..Case::new("", data, answer) };
        let result = bench.judge(trial, &case, usize::MAX);
        if result.verdict == Verdict::JudgeError {
            return Err(Trouble::Broken(anyhow!(result.message.unwrap_or_default())));
        }
        Ok(Finding { case, result })
    }
}

impl Finding {
    fn answer_digest(&self) -> Option<blake3::Hash> {
        self.case.answer.as_ref()?.digest().ok()
    }
}
