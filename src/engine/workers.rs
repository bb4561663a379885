//! What work that runs programs on several threads has: a builder, some threads, and a sink for its progress.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crate::build::Builder;
use crate::judge::{BuildMode, CaseRunner, OutputKept, build_jury_program};
use crate::problem::{Problem, Solution};
use crate::source::Source;
use crate::verdict::Verdict;

pub const PROGRESS_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub builder: &'a Builder<'a>,
    pub options: Options,
    /// Called a few times a second.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    pub stop: StopRule,
    pub mode: BuildMode,
    pub output_kept: OutputKept,
}

/// When the rest of a solution's cases are skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopRule {
    FirstFailure,
    ThreeTimeLimits,
    Never,
}

#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub done: usize,
    /// 0 if the work has no known end.
    pub total: usize,
    pub activity: Activity<'a>,
}

#[derive(Clone, Copy)]
pub enum Activity<'a> {
    Compiling(&'a Solution),
    Running(&'a Solution),
    /// Timing one of the jury's solutions, to derive the time limit.
    Calibrating(&'a Solution),
    Diagnosing(&'a Solution),
    Hunting {
        solution: &'a str,
        seed: u64,
    },
    /// Measuring how the time grows.
    Timing {
        solution: &'a str,
        size: u64,
    },
    Shrinking {
        verdict: Verdict,
        bytes: u64,
    },
    CompilingJury,
    Generating,
    ComparingGenerated,
    CheckingInputs,
    TryingChecker,
    TimingSlowSolutions,
    MatchingFiles,
    /// Judging a class on the problem with this id.
    Grading(&'a str),
}

impl Workers<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.builder.cancel.is_cancelled()
    }

    pub fn report(&self, done: usize, total: usize, activity: Activity) {
        (self.progress)(Progress { done, total, activity });
    }

    /// Fills the cache with the builds of these programs of the jury, and does `also` beside them.
    /// A failure is left for whoever needs the program.
    pub fn build_ahead(&self, problem: &Problem, jury: &[&Source], also: impl Fn() + Sync) {
        let pieces = jury.iter().map(Some).chain([None]);
        self.for_each(Activity::CompilingJury, jury.len() + 1, pieces, |_, piece| match piece {
            Some(source) => drop(build_jury_program(self.builder, problem, "program", source)),
            None => also(),
        });
    }

    /// Does `work` for each of the `total` items on all workers. The results are in the items' order,
    /// and lack those that a cancellation cut off.
    pub fn for_each<T, R: Send>(
        &self,
        activity: Activity,
        total: usize,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut CaseRunner, T) -> R + Sync,
    ) -> Vec<R> {
        let items = Mutex::new(items.fuse().enumerate());
        let next = || if self.is_cancelled() { None } else { items.lock().unwrap().next() };
        let results = Mutex::new(Vec::new());
        let worker = || {
            let mut runner = CaseRunner::new(self.builder);
            while let Some((index, item)) = next() {
                let result = work(&mut runner, item);
                results.lock().unwrap().push((index, result));
            }
        };
        with_progress(self.options.jobs.min(total), &worker, || {
            let done = results.lock().unwrap().len();
            self.report(done, total, activity);
        });
        let mut results = results.into_inner().unwrap();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Calls `tick` a few times a second until all threads are done.
///
/// Where the system refuses a thread, the others do its share; with none, the calling thread does.
pub fn with_progress(threads: usize, work: &(impl Fn() + Sync), mut tick: impl FnMut()) {
    thread::scope(|scope| {
        let (alive, all_gone) = mpsc::channel::<()>();
        let mut started = 0;
        for alive in vec![alive; threads] {
            let worker = move || {
                work();
                drop(alive);
            };
            started += usize::from(thread::Builder::new().spawn_scoped(scope, worker).is_ok());
        }
        if started == 0 && threads > 0 {
            work();
        }
        while all_gone.recv_timeout(PROGRESS_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
            tick();
        }
    });
}

/// Does both at once, or in turn where the system refuses a thread.
pub fn side_by_side<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        match thread {
            Ok(thread) => (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second),
            Err(_) => (first(), second),
        }
    })
}
