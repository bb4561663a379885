//! The workers. Each takes the earliest piece of work that is ready, so rows appear from the top
//! while later solutions compile.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, RwLock};
use std::thread;
use std::time::Duration;

use super::calibrate::Calibration;
use super::tally::Tally;
use super::{
    CaseResult, CaseRunner, Event, Jury, Options, Plan, PreparedSolution, Reporter, SolutionResult,
    Submission, diagnose, with_progress,
};
use crate::build::{BuildFailure, Builder};

enum Stage {
    Waiting,
    Building,
    Running(Arc<Running>, Tally),
    Done(SolutionResult),
}

struct Running {
    trial: PreparedSolution,
    /// It has been idle even with the machine to itself.
    idles_alone: AtomicBool,
}

enum Task {
    Build(usize, Duration),
    Run(usize, usize, Arc<Running>),
    Diagnose(usize, SolutionResult),
}

struct State<'a> {
    stages: Vec<Stage>,
    calibration: Calibration,
    /// The entries before this one are done and reported.
    reported: usize,
    /// The cases of that entry that have been reported.
    reported_cases: usize,
    building: usize,
    cases_done: usize,
    undiagnosed: Vec<usize>,
    reporter: &'a mut dyn Reporter,
}

struct Scheduler<'a> {
    builder: &'a Builder<'a>,
    options: Options,
    /// The plan's entries, then those that only serve to derive a time limit.
    entries: Vec<Submission>,
    shown: usize,
    /// More compilers than cores would only make each of them miss its deadline.
    most_builds: usize,
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// Shared by all work, except a run that needs the machine to itself.
    floor: RwLock<()>,
    /// Counts starts of work, and the work under way.
    traffic: (AtomicUsize, AtomicUsize),
}

/// Returns a report for each entry of the plan, or `None` if the work was cancelled.
pub fn run(
    plan: &Plan,
    builder: &Builder,
    options: Options,
    reporter: &mut dyn Reporter,
) -> Option<Vec<SolutionResult>> {
    reporter.event(Event::Planned(plan));
    let mut entries = plan.entries.clone();
    let calibration = Calibration::plan(&mut entries, &builder.cache, options.debug);
    let total = entries.iter().map(|entry| entry.cases.len()).sum::<usize>();
    let stages = entries.iter().map(|_| Stage::Waiting).collect();
    let state = State {
        stages,
        calibration,
        reported: 0,
        reported_cases: 0,
        building: 0,
        cases_done: 0,
        undiagnosed: Vec::new(),
        reporter,
    };
    let workshop = Scheduler {
        builder,
        options,
        entries,
        shown: plan.entries.len(),
        most_builds: thread::available_parallelism().map_or(1, usize::from),
        state: Mutex::new(state),
        changed: Condvar::new(),
        floor: RwLock::new(()),
        traffic: Default::default(),
    };
    with_progress(options.jobs.min(total).max(1), &|| workshop.work(), || workshop.report_progress(total));
    let stages = workshop.state.into_inner().unwrap().stages.into_iter().take(plan.entries.len());
    let reports = stages
        .map(|stage| if let Stage::Done(report) = stage { Some(report) } else { None })
        .collect::<Option<Vec<_>>>();
    reports.filter(|_| !builder.cancel.is_cancelled())
}

impl<'a> Scheduler<'a> {
    fn work(&self) {
        let mut bench = CaseRunner::new(self.builder);
        let mut state = self.state.lock().unwrap();
        while !self.builder.cancel.is_cancelled() {
            match self.next_task(&mut state) {
                Some(task) => {
                    drop(state);
                    state = self.perform(task, &mut bench);
                    if !self.builder.cancel.is_cancelled() {
                        self.report_news(&mut state);
                    }
                    self.changed.notify_all();
                }
                None if state.reported == self.entries.len() => break,
                None => state = self.changed.wait(state).unwrap(),
            }
        }
        drop(state);
    }

    fn next_task(&self, state: &mut State) -> Option<Task> {
        for (index, entry) in self.entries.iter().enumerate().skip(state.reported) {
            match &mut state.stages[index] {
                Stage::Running(running, tally) => {
                    if let Some(position) = tally.start(entry) {
                        return Some(Task::Run(index, position, running.clone()));
                    }
                }
                Stage::Waiting if state.building < self.most_builds => {
                    if let Some(time) = state.calibration.time_for(index, entry) {
                        (state.stages[index], state.building) = (Stage::Building, state.building + 1);
                        return Some(Task::Build(index, time));
                    }
                }
                _ => {}
            }
        }
        state.undiagnosed.pop().and_then(|index| match &state.stages[index] {
            Stage::Done(report) => Some(Task::Diagnose(index, report.clone())),
            _ => None,
        })
    }

    /// Does `work` beside other work, and tells whether there was any.
    fn in_company<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.floor.read().unwrap();
        let (starts, active) = (self.traffic.0.fetch_add(1, SeqCst), self.traffic.1.fetch_add(1, SeqCst));
        let result = work();
        self.traffic.1.fetch_sub(1, SeqCst);
        (result, active > 0 || self.traffic.0.load(SeqCst) > starts + 1)
    }

    fn perform(&self, task: Task, bench: &mut CaseRunner) -> MutexGuard<'_, State<'a>> {
        match task {
            Task::Build(index, time) => {
                let (built, _) = self.in_company(|| self.build(index, time));
                let mut state = self.state.lock().unwrap();
                state.building -= 1;
                match built {
                    Ok(trial) => {
                        state.stages[index] = Stage::Running(
                            Arc::new(Running { trial, idles_alone: AtomicBool::new(false) }),
                            Tally::default(),
                        )
                    }
                    Err(failure) => {
                        state.cases_done += self.entries[index].cases.len();
                        self.conclude(
                            &mut state,
                            index,
                            SolutionResult::of_failure(&self.entries[index], failure),
                        );
                    }
                }
                state
            }
            Task::Run(index, position, running) => {
                let entry = &self.entries[index];
                let result = self.judge(bench, &running, entry.cases[position]);
                let mut state = self.state.lock().unwrap();
                let Stage::Running(_, tally) = &mut state.stages[index] else {
                    unreachable!("an entry runs until its last case is in")
                };
                let before = tally.settled.len();
                tally.finish(entry, self.options.stop, position, result);
                let newly_settled = tally.settled.len() - before;
                if tally.is_complete(entry) {
                    let report = running
                        .trial
                        .annotate(SolutionResult::of_cases(entry, std::mem::take(&mut tally.settled)));
                    self.conclude(&mut state, index, report);
                }
                state.cases_done += newly_settled;
                state
            }
            Task::Diagnose(index, mut report) => {
                let entry = &self.entries[index];
                if let Some(case) = report.first_failure().map(|failure| &entry.problem.cases[failure.index])
                {
                    self.in_company(|| diagnose(self.builder, bench, entry, case, &mut report));
                }
                let mut state = self.state.lock().unwrap();
                if let Stage::Done(kept) = &mut state.stages[index] {
                    kept.cases = report.cases;
                }
                state
            }
        }
    }

    fn build(&self, index: usize, time: Duration) -> Result<PreparedSolution, BuildFailure> {
        let entry = &self.entries[index];
        let jury = Jury::build(self.builder, &entry.problem)?;
        PreparedSolution::prepare(
            self.builder,
            &entry.problem,
            jury,
            &entry.solution,
            time,
            self.options.debug && index < self.shown,
        )
    }

    /// A run that was stopped for waiting may have waited for our other work, so it is repeated alone.
    fn judge(&self, bench: &mut CaseRunner, running: &Running, index: usize) -> CaseResult {
        let mut judge = || bench.judge(&running.trial, &running.trial.problem.cases[index], index);
        let (mut result, crowded) = self.in_company(&mut judge);
        if result.was_idle && crowded && !running.idles_alone.load(SeqCst) {
            let _alone = self.floor.write().unwrap();
            if !running.idles_alone.load(SeqCst) {
                result = judge();
                running.idles_alone.store(result.was_idle, SeqCst);
            }
        }
        result
    }

    fn conclude(&self, state: &mut State, index: usize, report: SolutionResult) {
        if index < self.shown && report.needs_diagnosis() {
            state.undiagnosed.insert(0, index);
        }
        if !self.builder.cancel.is_cancelled() {
            state.calibration.learn(index, &self.entries[index], &report, &self.builder.cache);
        }
        state.stages[index] = Stage::Done(report);
    }

    fn report_news(&self, state: &mut State) {
        while let Some(entry) = self.entries.get(state.reported) {
            let is_shown = state.reported < self.shown;
            match &mut state.stages[state.reported] {
                Stage::Running(_, tally) if is_shown => {
                    tally.settled[state.reported_cases..]
                        .iter()
                        .for_each(|case| state.reporter.event(Event::Case(case)));
                    state.reported_cases = tally.settled.len();
                    return;
                }
                Stage::Done(report) if state.calibration.is_settled(entry) => {
                    state.calibration.annotate(state.reported, entry, report);
                    if is_shown {
                        // A report has its cases in their natural order, which need not be the order they ran in.
                        let unreported = entry.cases[state.reported_cases..].iter().filter_map(|index| {
                            report.cases.binary_search_by_key(index, |case| case.index).ok()
                        });
                        unreported
                            .for_each(|position| state.reporter.event(Event::Case(&report.cases[position])));
                        state.reporter.event(Event::Judged(entry, report));
                    }
                    (state.reported, state.reported_cases) = (state.reported + 1, 0);
                }
                _ => return,
            }
        }
    }

    fn report_progress(&self, total: usize) {
        let mut state = self.state.lock().unwrap();
        let stages = state.stages.iter().zip(&self.entries).skip(state.reported);
        let doing = stages.filter_map(|(stage, entry)| match stage {
            Stage::Building => Some(("compiling", entry)),
            Stage::Running(..) => Some(("running", entry)),
            _ => None,
        });
        let doing = doing
            .map(|(verb, entry)| format!("{verb} {}", entry.solution.shown()))
            .next()
            .unwrap_or_else(|| "looking into a crash".into());
        let done = state.cases_done;
        state.reporter.event(Event::Progress { done, total, doing: &doing });
    }
}
