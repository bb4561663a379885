//! What `gen` and `verify` work with: a builder, some workers and a line of progress.

use std::sync::Mutex;

use crate::build::Builder;
use crate::engine::{Event, Options, Progress, Reporter, with_progress};
use crate::judge::{CaseRunner, build_jury_program};
use crate::problem::Problem;
use crate::source::Source;

#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub builder: &'a Builder<'a>,
    pub options: Options,
    /// Called a few times a second.
    pub tell: &'a (dyn Fn(Doing) + Sync),
}

#[derive(Clone, Copy)]
pub enum Doing<'a> {
    Step { step: Step, done: usize, total: usize },
    Solution(Progress<'a>),
}

#[derive(Clone, Copy)]
pub enum Step {
    Building,
    Generating,
    ComparingGenerated,
    CheckingInputs,
    TryingChecker,
    TimingSlowSolutions,
}

impl Work<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.builder.cancel.is_cancelled()
    }

    /// Passes on the engine's progress, and none of its results.
    pub fn reporter(&self) -> impl Reporter {
        |event: Event| {
            if let Event::Progress(progress) = event {
                (self.tell)(Doing::Solution(progress));
            }
        }
    }

    /// Fills the cache with the builds of these programs of the jury, and does `also` beside them.
    /// A failure is left for whoever needs the program.
    pub fn build_ahead(&self, problem: &Problem, jury: &[&Source], also: impl Fn() + Sync) {
        let pieces = jury.iter().map(Some).chain([None]);
        self.for_each(Step::Building, jury.len() + 1, pieces, |_, piece| match piece {
            Some(source) => drop(build_jury_program(self.builder, problem, "program", source)),
            None => also(),
        });
    }

    /// Does `work` for each of the `total` items on all workers. The results are in the items' order,
    /// and lack those that a cancellation cut off.
    pub fn for_each<T, R: Send>(
        &self,
        step: Step,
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
            (self.tell)(Doing::Step { step, done, total })
        });
        let mut results = results.into_inner().unwrap();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
