//! Tries inputs on all cores. The lowest-numbered failure wins, so a seed always finds the same one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::inputs::{Input, Inputs};
use crate::build::Builder;
use crate::engine::{Bench, CaseResult, Event, Reporter, Trial, with_progress};
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{Case, Data};
use crate::text;
use crate::verdict::Verdict;

const SHRINK_FOR: Duration = Duration::from_secs(15);

pub struct Hunt<'a> {
    pub builder: &'a Builder<'a>,
    pub inputs: &'a Inputs,
    /// With its name. Without one, only crashes and limits are found.
    pub reference: Option<(&'a Trial, &'a str)>,
    pub seed: u64,
    pub runs: u64,
    /// When to stop short of `runs`.
    pub patience: Option<Duration>,
    pub largest: bool,
    pub jobs: usize,
}

pub struct Finding {
    pub case: Case,
    pub result: CaseResult,
}

pub struct Quarry {
    pub tried: u64,
    /// The worst time and memory of the inputs that passed, as one result.
    pub worst: Option<CaseResult>,
    pub finding: Option<Finding>,
}

/// What ended the hunt: a failure of the solution, or of anything else.
type Stop = Result<(Input, Finding)>;

impl Hunt<'_> {
    pub fn run(&self, trial: &Trial, name: &str, reporter: &mut dyn Reporter) -> Result<Quarry> {
        let (next, end, started) = (AtomicU64::new(0), AtomicU64::new(self.runs), Instant::now());
        let (stops, worst) = (Mutex::new(Vec::<(u64, Stop)>::new()), Mutex::new(None::<CaseResult>));
        let work = || {
            let mut bench = Bench::new(self.builder);
            while !self.builder.cancel.is_cancelled()
                && self.patience.is_none_or(|patience| started.elapsed() < patience)
            {
                let index = next.fetch_add(1, SeqCst);
                if index >= end.load(SeqCst) {
                    break;
                }
                let tried = self
                    .inputs
                    .make(&mut bench, self.seed, index, self.largest)
                    .and_then(|input| Ok((self.attempt(&mut bench, trial, &input.data)?, input)));
                match tried {
                    Ok((finding, _)) if !finding.result.verdict.is_failure() => {
                        keep_worst(&mut worst.lock().unwrap(), finding.result)
                    }
                    stop => {
                        end.fetch_min(index + 1, SeqCst);
                        stops.lock().unwrap().push((index, stop.map(|(finding, input)| (input, finding))));
                    }
                }
            }
        };
        let doing = format!("trying {name}, seed {}", self.seed);
        with_progress(self.jobs, &work, || {
            reporter.event(Event::Progress {
                done: next.load(SeqCst).min(self.runs) as usize,
                total: self.runs as usize,
                doing: &doing,
            })
        });
        let tried = next.load(SeqCst).min(end.load(SeqCst));
        let first =
            stops.into_inner().unwrap().into_iter().min_by_key(|(index, _)| *index).map(|(_, stop)| stop);
        let first = first
            .transpose()
            .map_err(|error| error.context(format!("input {tried} of seed {} ended the hunt", self.seed)))?;
        let finding = first.map(|(input, finding)| {
            reporter.event(Event::Progress {
                done: tried as usize,
                total: self.runs as usize,
                doing: &format!("shrinking a {} of {name}", finding.result.verdict),
            });
            if self.largest { finding } else { self.shrink(trial, input, finding) }
        });
        Ok(Quarry { tried, worst: worst.into_inner().unwrap(), finding })
    }

    /// `Err` means that something other than the solution failed.
    fn attempt(&self, bench: &mut Bench, trial: &Trial, input: &Data) -> Result<Finding> {
        let mut answer = None;
        if let Some((reference, name)) = self.reference {
            let (outcome, mut output) = bench.output_of(reference, input)?;
            if let Some((verdict, reason)) =
                outcome.failure(&reference.limits, reference.program.out_of_memory_signs())
            {
                let shown =
                    text::clip(String::from_utf8_lossy(&input.open()?.slice(0, 1024)?).trim_end(), 200);
                let stderr = reference.program.names.restore(outcome.stderr.trim_end());
                bail!("the reference {name} got {verdict}: {reason}\nits input:\n{shown}\n{stderr}");
            }
            answer = Some(Data::of(output.slice(0, MAX_CASE_BYTES)?));
        }
        let case = Case {
            options: trial.problem.cases.last().and_then(|case| case.options.clone()),
            ..Case::new("", input.clone(), answer)
        };
        let result = bench.judge(trial, &case, usize::MAX);
        if result.verdict == Verdict::JudgeError {
            bail!(result.message.unwrap_or_default());
        }
        Ok(Finding { case, result })
    }

    fn shrink(&self, trial: &Trial, input: Input, mut smallest: Finding) -> Finding {
        let (verdict, started) = (smallest.result.verdict, Instant::now());
        self.inputs.shrink(&mut Bench::new(self.builder), self.seed, input, |bench, candidate| {
            if started.elapsed() > SHRINK_FOR || self.builder.cancel.is_cancelled() {
                return None;
            }
            // An input on which the reference fails is no use.
            let failing = self
                .attempt(bench, trial, candidate)
                .ok()
                .filter(|finding| finding.result.verdict == verdict);
            Some(failing.map(|finding| smallest = finding).is_some())
        });
        smallest
    }
}

fn keep_worst(worst: &mut Option<CaseResult>, result: CaseResult) {
    let worst = worst.get_or_insert_with(|| CaseResult { evidence: None, ..result.clone() });
    (worst.cpu, worst.wall, worst.memory) =
        (worst.cpu.max(result.cpu), worst.wall.max(result.wall), worst.memory.max(result.memory));
}
