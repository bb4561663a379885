//! A whole run, in its three phases: calibrate, judge, diagnose.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use super::calibrate::{Calibrated, calibrate};
use super::event::{Activity, Event, Progress, Reporter};
use super::options::Options;
use super::plan::Plan;
use super::results::{Judged, SolutionResult};
use super::schedule;
use super::submission::Submission;
use super::workers::with_progress;
use crate::build::Builder;
use crate::judge::{self, Diagnosis, PreparedProblem};
use crate::problem::Case;

/// Returns each of the plan's submissions with its result, or `None` if the work was cancelled.
pub fn run(
    plan: &Plan,
    builder: &Builder,
    options: Options,
    reporter: &mut dyn Reporter,
) -> Option<Vec<Judged>> {
    reporter.event(Event::Planned(plan));
    let total = plan.submissions.iter().map(|submission| submission.cases.len()).sum();
    let mut done_before = 0;
    let mut judged = Vec::new();
    // Calibration has the machine to itself. A batch begins at each problem that needs it, so that
    // the rows of earlier problems do not wait for it.
    let stays_in_batch = |last: &Submission, next: &Submission| {
        next.problem.derived_time.is_none() || last.problem.dir == next.problem.dir
    };
    for batch in plan.submissions.chunk_by(stays_in_batch) {
        let assignments = assign(builder, batch, options, reporter);
        let mut within_run = |event: Event| match event {
            Event::Progress(progress) => reporter.event(Event::Progress(Progress {
                done: done_before + progress.done,
                total,
                ..progress
            })),
            other => reporter.event(other),
        };
        let results = schedule::run(builder, assignments, options, &mut within_run)?;
        done_before += batch.iter().map(|submission| submission.cases.len()).sum::<usize>();
        judged.extend(batch.iter().zip(results).map(|(submission, result)| Judged::new(submission, result)));
    }
    diagnose_all(builder, &mut judged, options.jobs, reporter);
    (!builder.cancel.is_cancelled()).then_some(judged)
}

fn assign<'a>(
    builder: &Builder,
    batch: &'a [Submission],
    options: Options,
    reporter: &mut dyn Reporter,
) -> Vec<schedule::Assignment<'a>> {
    let mut problems: HashMap<&Path, Calibrated> = HashMap::new();
    let assign_one = |submission: &'a Submission| {
        let problem = &submission.problem;
        let calibrated = problems
            .entry(&problem.dir)
            .or_insert_with(|| calibrate(builder, problem, batch, options, reporter));
        calibrated.assign(submission, options.mode)
    };
    batch.iter().map(assign_one).collect()
}

fn needs_diagnosis(result: &SolutionResult) -> bool {
    !result.is_ok() && result.first_failure().is_some_and(|case| case.unexplained_crash().is_some())
}

/// Debug builds are slow, so they come when every row is out.
fn diagnose_all(builder: &Builder, judged: &mut [Judged], jobs: usize, reporter: &mut dyn Reporter) {
    let crashed: Vec<&mut Judged> =
        judged.iter_mut().filter(|judged| needs_diagnosis(&judged.result)).collect();
    let solutions: Vec<_> = crashed.iter().map(|judged| judged.submission.solution.clone()).collect();
    let total = crashed.len();
    let pending = Mutex::new(crashed.into_iter());
    let next = || pending.lock().unwrap().next().filter(|_| !builder.cancel.is_cancelled());
    let work = || {
        while let Some(judged) = next() {
            let Some(index) = judged.result.first_failure().and_then(|case| case.index) else { continue };
            let case = &judged.submission.problem.cases[index];
            judged.diagnosis = diagnose_crash(builder, &judged.submission, &judged.result, case);
        }
    };
    with_progress(jobs.min(total), &work, || {
        let done = (total - pending.lock().unwrap().len()).saturating_sub(1);
        let progress = Progress { done, total, solution: &solutions[done], activity: Activity::Diagnosing };
        reporter.event(Event::Progress(progress));
    });
}

/// `case` is the one that the result first failed on.
pub fn diagnose_crash(
    builder: &Builder,
    submission: &Submission,
    result: &SolutionResult,
    case: &Case,
) -> Option<Diagnosis> {
    let (limits, origin) = result.limits.as_ref()?;
    let problem = PreparedProblem::new(submission.problem.clone(), origin.time);
    // The jury takes part only where the crash came in a dialogue.
    let was_dialogue = result.first_failure()?.evidence.as_ref()?.dialogue.is_some();
    let problem = if was_dialogue { problem } else { problem.without_jury() };
    judge::diagnose(builder, &problem, &submission.solution, limits, case, result.first_failure()?)
}
