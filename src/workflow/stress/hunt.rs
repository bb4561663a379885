//! Tries inputs on all cores. The lowest-numbered failure wins, so a seed always finds the same one.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Setup, Subject};
use super::reference::Reference;
use super::shrink::shrink;
use super::wider::WiderDrafts;
use crate::engine::{Activity, HuntFault, HuntNote, with_progress};
use crate::judge::{CaseRunner, Usage};
use crate::verdict::Verdict;
use crate::workflow::inputs::{Input, Sizes};

/// This many equal inputs from a generator are no accident.
const SUSPICIOUS_REPEATS: u64 = 20;

pub struct Hunt<'a> {
    pub setup: Setup<'a>,
    /// Only a wrong answer counts on their inputs, which may be too much for a right solution.
    pub wider: Option<&'a WiderDrafts<'a>>,
    pub sizes: Sizes,
    pub runs: u64,
    /// When to stop short of `runs`.
    pub time_allowed: Option<Duration>,
    pub jobs: usize,
}

pub struct HuntResult {
    pub end: HuntEnd,
    pub notes: Vec<HuntNote>,
}

pub enum HuntEnd {
    /// The number is that of the input before it was shrunk, if it had one.
    Found {
        number: Option<u64>,
        attempt: Box<Attempt>,
    },
    Passed(Passes),
    Fault(HuntFault),
}

#[derive(Clone, Copy, Default)]
pub struct Passes {
    pub inputs: u64,
    pub worst: Usage,
    /// Some output was held against an answer or an interactor.
    pub were_checked: bool,
}

impl Passes {
    pub fn of(attempt: &Attempt) -> Self {
        Self {
            inputs: 1,
            worst: attempt.result.usage,
            were_checked: attempt.result.verdict == Verdict::Accepted,
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            inputs: self.inputs + other.inputs,
            worst: self.worst.max(other.worst),
            were_checked: self.were_checked || other.were_checked,
        }
    }
}

impl From<HuntEnd> for HuntResult {
    fn from(end: HuntEnd) -> Self {
        Self { end, notes: Vec::new() }
    }
}

/// What the workers share.
#[derive(Default)]
struct Log {
    started: u64,
    passes: Passes,
    /// What ends the hunt, by the input's number.
    stops: BTreeMap<u64, Result<(Input, Attempt), HuntFault>>,
    quickest: Option<Duration>,
    /// The length of the shortest input that was too much for the reference, and what happened.
    too_large: Option<(u64, HuntFault)>,
    /// How many of a draft's inputs the jury failed on, and the last such fault.
    dropped: Option<(u64, HuntFault)>,
    /// The narrowest of the wider drafts that was too much for either program.
    too_wide: Option<usize>,
    /// The numbers of those stops that came from a wider draft.
    found_by_wider: Vec<u64>,
    first_input: Option<Input>,
    has_variety: bool,
}

impl Log {
    fn record_pass(&mut self, input: Input, attempt: &Attempt) {
        let cpu = attempt.result.usage.cpu;
        let mut pass = Passes::of(attempt);
        if attempt.solution.limits_origin.is_raised_for_debug {
            pass.worst = Usage::default();
        }
        self.passes = self.passes.and(pass);
        self.quickest = Some(self.quickest.map_or(cpu, |quickest| quickest.min(cpu)));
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
    pub fn run(&self, subject: &Subject, progress: &mut dyn FnMut(u64, Activity)) -> HuntResult {
        let log = Mutex::new(Log::default());
        let started = Instant::now();
        let seed = self.setup.seed;
        with_progress(self.jobs, &|| self.work(subject, &log, started), || {
            let done = log.lock().unwrap().started;
            progress(done, Activity::Hunting { seed })
        });
        let mut log = log.into_inner().unwrap();
        let mut notes = Vec::new();
        let end = match (log.stops.pop_first(), log.too_large, log.dropped) {
            (Some((number, Ok((input, mut attempt)))), ..) => {
                if self.sizes == Sizes::Growing {
                    let mut tell = |activity| progress(number, activity);
                    let note;
                    let wider = self.wider.and_then(|wider| wider.for_input(number - 1));
                    let inputs = match wider {
                        Some((_, wider)) if log.found_by_wider.contains(&number) => wider,
                        _ => self.setup.inputs,
                    };
                    let setup = Setup { inputs, ..self.setup };
                    (attempt, note) = shrink(&setup, input, attempt, log.quickest, &mut tell);
                    notes.extend(note);
                }
                HuntEnd::Found { number: Some(number), attempt: Box::new(attempt) }
            }
            (Some((number, Err(fault))), ..) => {
                HuntEnd::Fault(HuntFault::OnInput { number, seed, fault: Box::new(fault) })
            }
            (None, Some((_, fault)), _) => HuntEnd::Fault(HuntFault::InputsTooLarge {
                answered: log.passes.inputs,
                seed,
                fault: Box::new(fault),
            }),
            (None, None, Some((_, fault))) if log.passes.inputs == 0 => {
                HuntEnd::Fault(HuntFault::AllDropped(Box::new(fault)))
            }
            (None, None, dropped) => {
                notes.extend(dropped.map(|(count, _)| HuntNote::Dropped(count)));
                HuntEnd::Passed(log.passes)
            }
        };
        if self.setup.inputs.is_generated() && !log.has_variety && log.passes.inputs >= SUSPICIOUS_REPEATS {
            notes.push(HuntNote::GeneratorIgnoresSeed);
        }
        HuntResult { end, notes }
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

    fn work(&self, subject: &Subject, log: &Mutex<Log>, started: Instant) {
        let setup = &self.setup;
        let mut runner = CaseRunner::new(setup.builder);
        while let Some(number) = self.next_number(log, started) {
            if self.try_wider(&mut runner, subject, number, log).is_some() {
                continue;
            }
            match setup.inputs.make(&mut runner, setup.seed, number - 1, self.sizes) {
                Ok(input) if !log.lock().unwrap().suits_reference(&input) => {}
                Ok(input) => {
                    let attempt = setup.attempt(&mut runner, subject, &input.text);
                    self.record(&mut log.lock().unwrap(), number, input, attempt);
                }
                Err(error) => {
                    log.lock().unwrap().stops.insert(number, Err(HuntFault::NoInput(format!("{error:#}"))));
                }
            }
        }
    }

    /// `None` if no wider draft gave this input a result, so that the cases' own draft makes it.
    fn try_wider(
        &self,
        runner: &mut CaseRunner,
        subject: &Subject,
        number: u64,
        log: &Mutex<Log>,
    ) -> Option<()> {
        let (width, inputs) = self.wider?.for_input(number - 1)?;
        if log.lock().unwrap().too_wide.is_some_and(|too_wide| width >= too_wide) {
            return None;
        }
        let input = inputs.make(runner, self.setup.seed, number - 1, self.sizes).ok()?;
        let hurried = self.setup.reference.map(Reference::hurried);
        let setup = Setup { reference: hurried.as_ref(), ..self.setup };
        let attempt = setup.attempt(runner, subject, &input.text);
        let is_too_much = match &attempt {
            Ok(attempt) => matches!(attempt.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit),
            Err(fault) => fault.is_reference_out_of_resources(),
        };
        let mut log = log.lock().unwrap();
        if is_too_much {
            log.too_wide = Some(log.too_wide.map_or(width, |too_wide| too_wide.min(width)));
        }
        let attempt = attempt.ok()?;
        match attempt.result.verdict {
            Verdict::Accepted => log.record_pass(input, &attempt),
            Verdict::WrongAnswer => {
                log.found_by_wider.push(number);
                log.stops.insert(number, Ok((input, attempt)));
            }
            _ => return None,
        }
        Some(())
    }

    fn record(&self, log: &mut Log, number: u64, input: Input, attempt: Result<Attempt, HuntFault>) {
        match attempt {
            Ok(attempt) if !attempt.has_failed() => log.record_pass(input, &attempt),
            // A draft may make inputs that the statement rules out, and that is where a jury fails.
            Err(fault) if self.setup.inputs.is_drafted() => {
                log.dropped = Some((log.dropped.take().map_or(1, |(count, _)| count + 1), fault));
            }
            // A brute force does that on a large input, and the hunt goes on with smaller ones.
            Err(fault) if fault.is_reference_out_of_resources() => {
                if log.too_large.as_ref().is_none_or(|(shortest, _)| input.length() < *shortest) {
                    log.too_large = Some((input.length(), fault));
                }
            }
            stop => drop(log.stops.insert(number, stop.map(|attempt| (input, attempt)))),
        }
    }
}
