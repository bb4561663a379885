//! One `judge stress`: prepares what the hunts share, hunts on each solution, and reports the results.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::attempt::{Attempt, Setup, Subject};
use super::conclude::Circumstances;
use super::hunt::{Hunt, HuntEnd, HuntResult, Passes};
use super::reference::Reference;
use super::request::{Goal, Request};
use super::subjects::Subjects;
use super::wider::WiderDrafts;
use super::{from_case, growth};
use crate::build::Builder;
use crate::engine::{
    self, Activity, Event, Growth, Judged, Plan, Progress, Reporter, SolutionResult, Submission, side_by_side,
};
use crate::judge::{BuildMode, CaseRunner, NotPrepared, PreparedProblem, Usage};
use crate::problem::{Case, Solution};
use crate::verdict::Verdict;
use crate::workflow::inputs::{Input, Inputs, Sizes};
use crate::workflow::one_solution::find_case;

const USUAL_RUNS: u64 = 1000;
const USUAL_TIME: Duration = Duration::from_secs(30);

/// What the hunts on all solutions share.
struct Session<'a> {
    request: &'a Request,
    problem: &'a PreparedProblem,
    setup: Setup<'a>,
    /// Also where outputs are not compared with it.
    reference: Option<&'a Solution>,
    wider: Option<WiderDrafts<'a>>,
    /// What `--from` names.
    start: Option<(Case, Input)>,
}

/// Returns `None` if the work was cancelled.
pub fn run(
    request: &Request,
    subjects: &mut Subjects,
    builder: &Builder,
    reporter: &mut dyn Reporter,
) -> Result<Option<Vec<Judged>>> {
    let Subjects { plan, reference } = subjects;
    reporter.event(Event::Planned(plan));
    let submissions = plan.submissions.clone();
    let first = &submissions[0];
    let problem = engine::calibrate(builder, &first.problem, &[], request.options, reporter).problem;
    let compared = reference.as_ref().filter(|_| request.goal.compares_answers());
    let wants_checks =
        request.goal.compares_answers() && compared.is_none() && first.problem.interactor().is_none();
    let prepare = |submission: &Submission| {
        prepare_subject(builder, &problem, &submission.solution, request.options.mode, wants_checks)
    };

    let compiling = Progress { done: 0, total: 1, solution: &first.solution, activity: Activity::Compiling };
    reporter.event(Event::Progress(compiling));
    let trust = || compared.map_or(Ok(None), |solution| prepare_reference(builder, &problem, solution));
    let known = Submission::on_all_cases(&first.problem, first.solution.clone());
    let (inputs, (trusted, first_subject)) =
        side_by_side(|| choose_inputs(request, builder, &known), || side_by_side(trust, || prepare(first)));
    if builder.cancel.is_cancelled() {
        return Ok(None);
    }
    let (inputs, start) = inputs?;
    let trusted = trusted?;
    let setup = Setup {
        builder,
        goal: &request.goal,
        inputs: &inputs,
        reference: trusted.as_ref(),
        seed: request.seed,
    };
    let wider = (inputs.is_drafted() && trusted.is_some())
        .then(|| WiderDrafts::new(&first.problem, known.cases().collect()));
    let session = Session { request, problem: &problem, setup, reference: reference.as_ref(), wider, start };
    let distrust = trusted
        .as_ref()
        .and_then(|trusted| trusted.check_on_known_cases(&mut CaseRunner::new(builder), &known.cases).err());

    let mut all = Vec::new();
    let prepared = [first_subject].into_iter().chain(submissions[1..].iter().map(prepare));
    for (submission, prepared) in submissions.iter().zip(prepared) {
        let judged = match (prepared, &distrust) {
            (Ok(subject), None) => session.hunt_on(submission, &subject, plan, reporter),
            (Ok(subject), Some(fault)) => {
                Some(session.conclude(submission, &subject, HuntEnd::Fault(fault.clone()).into(), plan))
            }
            (Err(why), _) => Some(Judged::new(submission, SolutionResult::not_prepared(submission, why))),
        };
        let Some(judged) = judged.filter(|_| !builder.cancel.is_cancelled()) else { return Ok(None) };
        reporter.event(Event::Judged(&judged.submission, &judged.result));
        all.push(judged);
    }
    Ok(Some(all))
}

fn choose_inputs(
    request: &Request,
    builder: &Builder,
    own: &Submission,
) -> Result<(Inputs, Option<(Case, Input)>)> {
    let known: Vec<&Case> = own.cases().collect();
    let Goal::Shrink(name) = &request.goal else {
        return Ok((Inputs::of(&own.problem, &known, builder)?, None));
    };
    let case = find_case(&own.problem, name)?;
    let (inputs, input) = Inputs::that_read(&own.problem, &known, &case)?;
    Ok((inputs, Some((case, input))))
}

fn prepare_subject(
    builder: &Builder,
    problem: &PreparedProblem,
    solution: &Solution,
    mode: BuildMode,
    wants_checks: bool,
) -> Result<Subject, NotPrepared> {
    let has_debug_build = solution.language().is_some_and(|language| !language.debug_flags.is_empty());
    let wants_second_build = wants_checks && has_debug_build && mode == BuildMode::Usual;
    let check =
        || wants_second_build.then(|| problem.prepare(builder, solution, BuildMode::Debug).ok()).flatten();
    let (checked, solution) = side_by_side(check, || problem.prepare(builder, solution, mode));
    let solution = solution?;
    let checked = checked.map(|checked| checked.with_limits(checked.limits.with_cpu(solution.limits.cpu)));
    Ok(Subject { solution, checked })
}

/// `None` where the problem cannot be judged at all, which each solution's result will say.
fn prepare_reference(
    builder: &Builder,
    problem: &PreparedProblem,
    reference: &Solution,
) -> Result<Option<Reference>> {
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
    fn hunt(&self, sizes: Sizes, runs: Option<u64>) -> Hunt<'_> {
        let usual_runs =
            if sizes == Sizes::Largest { self.setup.inputs.ways_of_being_largest() } else { USUAL_RUNS };
        Hunt {
            setup: self.setup,
            wider: self.wider.as_ref(),
            sizes,
            runs: runs.unwrap_or(usual_runs),
            time_allowed: (runs.is_none() && sizes == Sizes::Growing).then_some(USUAL_TIME),
            jobs: self.request.options.jobs,
        }
    }

    fn hunt_on(
        &self,
        submission: &Submission,
        subject: &Subject,
        plan: &mut Plan,
        reporter: &mut dyn Reporter,
    ) -> Option<Judged> {
        let sizes = if self.request.goal == Goal::LargestInputs { Sizes::Largest } else { Sizes::Growing };
        let hunt = self.hunt(sizes, self.request.runs);
        let mut progress = |done: u64, activity| {
            let total = hunt.runs.max(done) as usize;
            reporter.event(Event::Progress(Progress {
                done: done as usize,
                total,
                solution: &submission.solution,
                activity,
            }))
        };
        let mut growth = None;
        let mut hunted = match (&self.request.goal, &self.start) {
            (_, Some((case, input))) => {
                from_case::run(&self.setup, subject, case, input, &mut |activity| progress(0, activity))
            }
            (Goal::Growth, _) => {
                self.measure_growth(subject, &mut growth, &mut |activity| progress(0, activity)).into()
            }
            _ => hunt.run(subject, &mut progress),
        };
        if let (Goal::AnyFailure, None, HuntEnd::Passed(so_far)) =
            (&self.request.goal, self.setup.reference, &hunted.end)
        {
            hunted.end = self.try_largest(subject, *so_far, &mut progress);
        }
        if let (Goal::LargestInputs, HuntEnd::Found { attempt, .. }) = (&self.request.goal, &mut hunted.end) {
            self.add_answer(&submission.solution, attempt);
        }
        if self.setup.builder.cancel.is_cancelled() {
            return None;
        }
        let mut judged = self.conclude(submission, subject, hunted, plan);
        judged.result.growth = growth;
        Some(judged)
    }

    /// With no answers to compare, time and memory are what is left to look at.
    fn try_largest(
        &self,
        subject: &Subject,
        so_far: Passes,
        progress: &mut dyn FnMut(u64, Activity),
    ) -> HuntEnd {
        let usual_build = Subject { solution: subject.solution.clone(), checked: None };
        match self.hunt(Sizes::Largest, None).run(&usual_build, progress).end {
            HuntEnd::Passed(passes) => HuntEnd::Passed(so_far.and(passes)),
            HuntEnd::Found { number, attempt } => {
                HuntEnd::Found { number: number.map(|number| so_far.inputs + number), attempt }
            }
            fault => fault,
        }
    }

    fn measure_growth(
        &self,
        subject: &Subject,
        growth: &mut Option<Growth>,
        tell: &mut dyn FnMut(Activity),
    ) -> HuntEnd {
        let measured = match growth::measure(&self.setup, &subject.solution, tell) {
            Ok(measured) => measured,
            Err(fault) => return HuntEnd::Fault(fault),
        };
        let points = &growth.insert(measured.growth).points;
        // A draft's sizes go beyond those of the cases, and may go beyond the statement's.
        match measured.failure.filter(|_| !self.setup.inputs.is_drafted()) {
            Some(attempt) => HuntEnd::Found { number: None, attempt: Box::new(attempt) },
            None => {
                let worst = points.iter().map(|point| point.usage).fold(Usage::default(), Usage::max);
                HuntEnd::Passed(Passes { inputs: points.len() as u64, worst, were_checked: false })
            }
        }
    }

    /// A reference that fails on the largest input, as a brute force does, leaves it without one.
    fn add_answer(&self, solution: &Solution, attempt: &mut Attempt) {
        let Some(other) = self.reference.filter(|reference| reference.path() != solution.path()) else {
            return;
        };
        let Ok(Some(reference)) = prepare_reference(self.setup.builder, self.problem, other) else { return };
        let mut runner = CaseRunner::new(self.setup.builder);
        attempt.case.answer = reference.answer(&mut runner, &attempt.case).ok();
        if reference.check_own_answer(&mut runner, &attempt.case).is_err() {
            attempt.case.answer = None;
        }
    }

    fn conclude(
        &self,
        submission: &Submission,
        subject: &Subject,
        hunted: HuntResult,
        plan: &mut Plan,
    ) -> Judged {
        let circumstances = Circumstances {
            request: self.request,
            builder: self.setup.builder,
            submission,
            solution: &subject.solution,
            reference: self.setup.reference.map(|reference| reference.name.as_str()),
            inputs: self.setup.inputs,
        };
        circumstances.conclude(hunted, plan)
    }
}
