//! One `judge stress`: prepares what the hunts share, hunts on each solution, and reports the results.

use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::attempt::{Attempt, Reference, Setup};
use super::hunt::{Hunt, HuntEnd};
use super::inputs::Inputs;
use super::request::{Request, Subjects};
use super::save::save;
use crate::build::Builder;
use crate::engine::{
    self, Activity, Event, HuntNote, HuntOrigin, Judged, Note, Plan, Progress, Reporter, SolutionReason,
    SolutionResult, Status, Submission, history,
};
use crate::judge::{BuildMode, CaseResult, NotPrepared, PreparedProblem, PreparedSolution, Usage};
use crate::problem::Solution;
use crate::verdict::Verdict;
use crate::{explain, text};

const USUAL_RUNS: u64 = 1000;
const USUAL_TIME: Duration = Duration::from_secs(30);
const LARGEST_RUNS: u64 = 14;

struct Session<'a> {
    request: &'a Request,
    builder: &'a Builder<'a>,
    hunt: Hunt<'a>,
}

/// Returns `None` if the work was cancelled. A finding that cannot be saved is added to the plan's errors.
pub fn run(
    request: &Request,
    subjects: &mut Subjects,
    builder: &Builder,
    reporter: &mut dyn Reporter,
) -> Result<Option<Vec<Judged>>> {
    reporter.event(Event::Planned(&subjects.plan));
    let submissions = subjects.plan.submissions.clone();
    let first = &submissions[0];
    let problem = engine::calibrate(builder, &first.problem, &[], request.options, reporter).problem;
    let prepare =
        |submission: &Submission| problem.prepare(builder, &submission.solution, request.options.mode);

    let compiling = Progress { done: 0, total: 1, solution: &first.solution, activity: Activity::Compiling };
    reporter.event(Event::Progress(compiling));
    let (inputs, reference, first_prepared) = thread::scope(|scope| {
        let reference = scope.spawn(|| prepare_reference(builder, &problem, subjects.reference.as_ref()));
        let inputs = scope.spawn(|| Inputs::of(&first.problem, builder));
        let first_prepared = prepare(first);
        (
            inputs.join().expect("building does not panic"),
            reference.join().expect("building does not panic"),
            first_prepared,
        )
    });
    if builder.cancel.is_cancelled() {
        return Ok(None);
    }
    let inputs = inputs?;
    let reference = reference?;
    let hunt = Hunt {
        setup: Setup { builder, inputs: &inputs, reference: reference.as_ref(), seed: request.seed },
        runs: request.runs.unwrap_or(if request.largest_only { LARGEST_RUNS } else { USUAL_RUNS }),
        time_allowed: request.runs.is_none().then_some(USUAL_TIME),
        largest_only: request.largest_only,
        jobs: request.options.jobs,
    };
    let session = Session { request, builder, hunt };

    let mut all = Vec::new();
    let prepared = [first_prepared].into_iter().chain(submissions[1..].iter().map(prepare));
    for (submission, prepared) in submissions.iter().zip(prepared) {
        let judged = match prepared {
            Ok(solution) => session.hunt_on(submission, &solution, &mut subjects.plan, reporter),
            Err(why) => Some(Judged::new(submission, SolutionResult::not_prepared(submission, why))),
        };
        let Some(judged) = judged.filter(|_| !builder.cancel.is_cancelled()) else { return Ok(None) };
        reporter.event(Event::Judged(&judged.submission, &judged.result));
        all.push(judged);
    }
    Ok(Some(all))
}

/// `None` also where the problem cannot be judged at all, which each solution's result will say.
fn prepare_reference(
    builder: &Builder,
    problem: &PreparedProblem,
    reference: Option<&Solution>,
) -> Result<Option<Reference>> {
    let Some(reference) = reference else { return Ok(None) };
    match problem.prepare(builder, reference, BuildMode::Usual) {
        Ok(prepared) => Ok(Some(Reference::new(&reference.name, &prepared))),
        Err(NotPrepared::Unsupported(_)) => Ok(None),
        Err(NotPrepared::Build(failure)) if failure.verdict == Verdict::JudgeError => {
            Err(anyhow!(failure.message))
        }
        Err(NotPrepared::Build(failure)) => {
            Err(anyhow!("the reference {} got {}:\n{}", reference.shown(), failure.verdict, failure.message))
        }
    }
}

impl Session<'_> {
    fn hunt_on(
        &self,
        submission: &Submission,
        solution: &PreparedSolution,
        plan: &mut Plan,
        reporter: &mut dyn Reporter,
    ) -> Option<Judged> {
        let mut progress = |done: u64, activity| {
            let total = self.hunt.runs as usize;
            reporter.event(Event::Progress(Progress {
                done: done as usize,
                total,
                solution: &submission.solution,
                activity,
            }))
        };
        let hunted = self.hunt.run(solution, &mut progress);
        if self.builder.cancel.is_cancelled() {
            return None;
        }
        let mut judged = match hunted.end {
            HuntEnd::Found { number, attempt } => self.failed(submission, solution, number, attempt, plan),
            HuntEnd::Passed { inputs, verdict, worst } => {
                self.passed(submission, solution, inputs, verdict, worst)
            }
            HuntEnd::Fault(fault) => {
                let reason = SolutionReason::Hunt(fault);
                Judged::new(
                    submission,
                    SolutionResult::without_cases(Verdict::JudgeError, Status::NotJudged, reason),
                )
            }
        };
        judged.result.notes.extend(hunted.notes.into_iter().map(Note::Hunt));
        Some(judged)
    }

    fn origin(&self) -> HuntOrigin {
        HuntOrigin {
            reference: self.hunt.setup.reference.map(|reference| reference.name.clone()),
            seed: self.request.seed,
        }
    }

    fn failed(
        &self,
        submission: &Submission,
        solution: &PreparedSolution,
        number: u64,
        attempt: Attempt,
        plan: &mut Plan,
    ) -> Judged {
        let Attempt { case, mut result } = attempt;
        let mut submission = submission.clone();
        let mut notes = vec![HuntNote::Found { input: number, origin: self.origin() }];
        result.name = format!("input {number}");
        match save(self.request, self.builder.workspace, &submission, &case) {
            Ok((with_case, note)) => {
                submission = with_case;
                result.index = Some(submission.cases[0]);
                result.name = submission.problem.cases[submission.cases[0]].name.clone();
                notes.push(note);
            }
            Err(error) => {
                plan.add_error(Some(&submission.problem.id), format!("the finding is not saved: {error:#}"))
            }
        }
        let mut result = SolutionResult::of_cases(&submission, solution, vec![result]);
        result.notes.extend(notes.into_iter().map(Note::Hunt));
        let diagnosis = engine::diagnose_crash(self.builder, &submission, &result, &case);
        let judged = Judged { submission, result, diagnosis };
        history::record(&self.builder.cache, &judged);
        judged
    }

    fn passed(
        &self,
        submission: &Submission,
        solution: &PreparedSolution,
        inputs: u64,
        verdict: Verdict,
        worst: Usage,
    ) -> Judged {
        let all_inputs = CaseResult {
            usage: worst,
            hints: explain::near_limit(worst.cpu, worst.memory, &solution.limits),
            ..CaseResult::without_run(&text::count(inputs as usize, "input"), verdict, None)
        };
        let mut result = SolutionResult {
            status: Status::AsExpected,
            reason: None,
            ..SolutionResult::of_cases(submission, solution, vec![all_inputs])
        };
        let note =
            HuntNote::NoFailure { inputs, were_largest: self.request.largest_only, origin: self.origin() };
        result.notes.push(Note::Hunt(note));
        Judged::new(submission, result)
    }
}
