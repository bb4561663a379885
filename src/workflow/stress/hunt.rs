//! Tries inputs on all cores. The lowest-numbered failure wins, so a seed always finds the same one.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Setup};
use super::inputs::Input;
use super::shrink::shrink;
use crate::engine::{Activity, HuntFault, HuntNote, with_progress};
use crate::judge::{CaseRunner, PreparedSolution, Usage};
use crate::verdict::Verdict;

/// This many equal inputs from a generator are no accident.
const SUSPICIOUS_REPEATS: u64 = 20;

pub struct Hunt<'a> {
    pub setup: Setup<'a>,
    pub runs: u64,
    /// When to stop short of `runs`.
    pub time_allowed: Option<Duration>,
    pub largest_only: bool,
    pub jobs: usize,
}

pub struct HuntResult {
    pub end: HuntEnd,
    pub notes: Vec<HuntNote>,
}

pub enum HuntEnd {
    /// The input of this number failed, and was shrunk to `attempt`.
    Found {
        number: u64,
        attempt: Attempt,
    },
    /// The verdict is RAN if no output was checked.
    Passed {
        inputs: u64,
        verdict: Verdict,
        worst: Usage,
    },
    Fault(HuntFault),
}

/// What the workers share.
#[derive(Default)]
struct Log {
    started: u64,
    passed: u64,
    /// What ends the hunt, by the input's number.
    stops: BTreeMap<u64, Result<(Input, Attempt), HuntFault>>,
    worst: Usage,
    quickest: Option<Duration>,
    was_checked: bool,
    /// The length of the shortest input that was too much for the reference, and what happened.
    too_large: Option<(u64, HuntFault)>,
    first_input: Option<Input>,
    has_variety: bool,
}

impl Log {
    fn record(&mut self, number: u64, input: Input, attempt: Result<Attempt, HuntFault>) {
        match attempt {
            Ok(attempt) if !attempt.has_failed() => self.record_pass(input, &attempt),
            // A brute force does that on a large input, and the hunt goes on with smaller ones.
            Err(fault) if fault.is_reference_out_of_resources() => {
                if self.too_large.as_ref().is_none_or(|(shortest, _)| input.length() < *shortest) {
                    self.too_large = Some((input.length(), fault));
                }
            }
            stop => drop(self.stops.insert(number, stop.map(|attempt| (input, attempt)))),
        }
    }

    fn record_pass(&mut self, input: Input, attempt: &Attempt) {
        let usage = attempt.result.usage;
        self.passed += 1;
        self.worst = self.worst.max(usage);
        self.quickest = Some(self.quickest.map_or(usage.cpu, |quickest| quickest.min(usage.cpu)));
        self.was_checked |= attempt.result.verdict == Verdict::Accepted;
        match &self.first_input {
            Some(first) => self.has_variety = self.has_variety || first.text != input.text,
            None => self.first_input = Some(input),
        }
    }

    fn suits_reference(&self, input: &Input) -> bool {
        self.too_large.as_ref().is_none_or(|(length, _)| input.length() <= length / 2)
    }
}

impl Hunt<'_> {
    /// `progress` gets the number of inputs so far.
    pub fn run(&self, solution: &PreparedSolution, progress: &mut dyn FnMut(u64, Activity)) -> HuntResult {
        let log = Mutex::new(Log::default());
        let started = Instant::now();
        with_progress(self.jobs, &|| self.work(solution, &log, started), || {
            let done = log.lock().unwrap().started;
            progress(done, Activity::Hunting { seed: self.setup.seed })
        });
        let mut log = log.into_inner().unwrap();
        let mut notes = Vec::new();
        let seed = self.setup.seed;
        let end = match (log.stops.pop_first(), log.too_large) {
            (Some((number, Ok((_, attempt)))), _) if self.largest_only => HuntEnd::Found { number, attempt },
            (Some((number, Ok((input, attempt)))), _) => {
                let mut tell = |activity| progress(number, activity);
                let (attempt, note) = shrink(&self.setup, solution, input, attempt, log.quickest, &mut tell);
                notes.extend(note);
                self.confirmed(number, attempt)
            }
            (Some((number, Err(fault))), _) => {
                HuntEnd::Fault(HuntFault::OnInput { number, seed, fault: Box::new(fault) })
            }
            (None, Some((_, fault))) => HuntEnd::Fault(HuntFault::InputsTooLarge {
                answered: log.passed,
                seed,
                fault: Box::new(fault),
            }),
            (None, None) => {
                let verdict = if log.was_checked { Verdict::Accepted } else { Verdict::Ran };
                HuntEnd::Passed { inputs: log.passed, verdict, worst: log.worst }
            }
        };
        if self.setup.inputs.is_generated() && !log.has_variety && log.passed >= SUSPICIOUS_REPEATS {
            notes.push(HuntNote::GeneratorIgnoresSeed);
        }
        HuntResult { end, notes }
    }

    fn confirmed(&self, number: u64, attempt: Attempt) -> HuntEnd {
        let is_difference = matches!(attempt.result.verdict, Verdict::WrongAnswer | Verdict::Presentation);
        let reference = self.setup.reference.filter(|_| is_difference);
        match reference.map(|reference| reference.check_on_known_cases(self.setup.builder)) {
            Some(Err(fault)) => HuntEnd::Fault(fault),
            _ => HuntEnd::Found { number, attempt },
        }
    }

    /// The number of the next input, from 1, unless the hunt is over.
    fn next_number(&self, log: &Mutex<Log>, started: Instant) -> Option<u64> {
        let mut log = log.lock().unwrap();
        let is_over = log.started == self.runs
            || !log.stops.is_empty()
            || self.setup.builder.cancel.is_cancelled()
            || (log.started > 0 && self.time_allowed.is_some_and(|allowed| started.elapsed() > allowed));
        if is_over {
            return None;
        }
        log.started += 1;
        Some(log.started)
    }

    fn work(&self, solution: &PreparedSolution, log: &Mutex<Log>, started: Instant) {
        let setup = &self.setup;
        let mut runner = CaseRunner::new(setup.builder);
        while let Some(number) = self.next_number(log, started) {
            match setup.inputs.make(&mut runner, setup.seed, number - 1, self.largest_only) {
                Ok(input) if !log.lock().unwrap().suits_reference(&input) => {}
                Ok(input) => {
                    let attempt = setup.attempt(&mut runner, solution, &input.text);
                    log.lock().unwrap().record(number, input, attempt);
                }
                Err(error) => {
                    log.lock().unwrap().stops.insert(number, Err(HuntFault::NoInput(format!("{error:#}"))));
                }
            }
        }
    }
}
