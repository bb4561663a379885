//! `judge stress`: prepares what the searches share, and searches on each solution.

mod plan;
mod result;
mod save;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use plan::HuntPlan;
pub use result::{Caveat, DraftBasis, Finding, HuntEnd, HuntNote, HuntResult};

use super::one_solution::find_case;
use crate::config::Flags;
use crate::engine::{self, Activity, Plan, Submission, Workers, side_by_side};
use crate::inputs::{IgnoredSeed, InputSizes, InputSource, Inputs, Reference, UncoveredLeeways, Violation};
use crate::judge::{BuildMode, CaseRunner, NotPrepared, PreparedProblem, PreparedSolution};
use crate::problem::{Case, ProblemFolder, Solution};
use crate::search::{
    self, Budget, FailedRun, Growth, InputFilter, Oddity, SearchEnd, SearchFault, Searched, Tester,
    TrialCounts,
};

const USUAL_TIME: Duration = Duration::from_secs(30);

pub struct HuntRequest {
    pub folder: ProblemFolder,
    pub flags: Flags,
    /// The solutions to try; if there are none, all but the reference.
    pub solutions: Vec<PathBuf>,
    /// As it was typed: a path, or the name of one of the problem's solutions.
    pub against: Option<PathBuf>,
    pub goal: Goal,
    pub seed: u64,
    pub runs: Option<u64>,
    /// Take every unconfirmed input to be allowed.
    pub save: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    AnyFailure,
    LargestInputs,
    Growth,
    /// Shrink this failing case: a name or a file.
    Shrink(PathBuf),
}

impl Goal {
    /// The others are about time and memory, and a reference only gives a finding its answer.
    pub fn compares_answers(&self) -> bool {
        matches!(self, Self::AnyFailure | Self::Shrink(_))
    }
}

/// Whoever follows the searches as they go.
pub trait HuntListener {
    /// For a finding that nothing confirms. `None` leaves the question open.
    fn is_allowed(&mut self, _question: &HuntResult) -> Option<bool> {
        None
    }
    /// After a no, the search goes on without the inputs that have all of these.
    fn going_on(&mut self, _without: &[Oddity]) {}
    fn hunt_ended(&mut self, _result: &HuntResult) {}
}

/// Returns `None` if the work was cancelled.
pub fn run(
    request: &HuntRequest,
    hunt_plan: &mut HuntPlan,
    workers: Workers,
    listener: &mut dyn HuntListener,
) -> Result<Option<Vec<HuntResult>>> {
    let HuntPlan { plan, reference } = hunt_plan;
    let builder = workers.builder;
    let submissions = plan.submissions.clone();
    let first = &submissions[0];
    let inputs = Inputs::of(builder, &first.problem)?;
    let known = Submission::on_all_cases(&first.problem, first.solution.clone());
    let to_shrink = match &request.goal {
        Goal::Shrink(name) => Some(find_case(&first.problem, name)?),
        _ => None,
    };
    let problem = engine::calibrate(workers, &first.problem, &[]).problem;
    // Where the problem cannot be judged at all, each solution's result will say so.
    let compares = request.goal.compares_answers() && first.problem.unsupported().is_none();
    let compared = reference.as_ref().filter(|_| compares);
    let wants_sanitizers = compares && compared.is_none() && first.problem.interactor().is_none();
    let build = |submission: &Submission| {
        workers.report(0, 0, Activity::Compiling(&submission.solution));
        build_both(workers, &problem, &submission.solution, wants_sanitizers)
    };

    let cases: Vec<&Case> = known.cases().collect();
    let choose_source = || match &to_shrink {
        Some(case) => InputSource::that_reads(&inputs, &cases, case),
        None => InputSource::of(&inputs, &cases),
    };
    let prepare_reference = || compared.map(|solution| Reference::prepare(builder, &problem, solution));
    let (source, (trusted, first_built)) =
        side_by_side(choose_source, || side_by_side(prepare_reference, || build(first)));
    if workers.is_cancelled() {
        return Ok(None);
    }
    let (source, trusted) = (source?, trusted.transpose()?);
    let leeways = if trusted.is_some() || to_shrink.is_some() {
        UncoveredLeeways::of(&first.problem)
    } else {
        Default::default()
    };
    let wrong_reference = trusted
        .as_ref()
        .and_then(|trusted| trusted.check_on_known_cases(builder, &known.cases, &leeways).err());
    let examples: Vec<&Case> = to_shrink.iter().chain(cases.iter().copied()).collect();
    let mut filter = InputFilter::of(&builder.cache, &first.problem, &source, &examples);

    let mut results = Vec::new();
    let builds = [first_built].into_iter().chain(submissions[1..].iter().map(build));
    for (submission, built) in submissions.iter().zip(builds) {
        let result = match built {
            Err(why) => HuntResult::not_prepared(submission, why),
            Ok((solution, sanitized)) => {
                let lacks_debug_build = matches!(sanitized, Some(Err(_)));
                let mut tester = Tester {
                    workers,
                    source: &source,
                    seed: request.seed,
                    name: &submission.solution.name,
                    solution,
                    sanitized: sanitized.and_then(Result::ok),
                    reference: trusted.clone(),
                    is_timing: !request.goal.compares_answers(),
                    known: Default::default(),
                    filter,
                    leeways: &leeways,
                    excused: Default::default(),
                };
                let other = reference.as_ref().filter(|other| other.path() != submission.solution.path());
                let search_once = |tester: &Tester| {
                    let (mut searched, growth) = match &wrong_reference {
                        Some(fault) => (SearchFault::from(fault.clone()).into(), None),
                        None => search(request, tester, to_shrink.as_ref())?,
                    };
                    if let (Goal::LargestInputs, SearchEnd::Found { run, .. }, Some(other)) =
                        (&request.goal, &mut searched.end, other)
                    {
                        add_answer(workers, &problem, other, &known.cases, run);
                    }
                    let ignored_seed = ignored_seed(&request.goal, tester, &mut searched);
                    let mut result = HuntResult::of(request, submission, tester, searched, growth);
                    result.notes.extend(ignored_seed.map(HuntNote::IgnoredSeed));
                    Ok(result)
                };
                let mut result = settle(request, &mut tester, search_once, listener, plan)?;
                filter = tester.filter;
                result.notes.extend(lacks_debug_build.then_some(HuntNote::DebugBuildFailed));
                result
            }
        };
        if workers.is_cancelled() {
            return Ok(None);
        }
        listener.hunt_ended(&result);
        results.push(result);
    }
    Ok(Some(results))
}

/// Searches again for as long as the user says that the finding's input is not allowed, and saves one that is.
fn settle(
    request: &HuntRequest,
    tester: &mut Tester,
    search_once: impl Fn(&Tester) -> Result<HuntResult>,
    listener: &mut dyn HuntListener,
    plan: &mut Plan,
) -> Result<HuntResult> {
    let Tester { workers, source, .. } = *tester;
    loop {
        let mut result = search_once(tester)?;
        let (HuntEnd::Found(finding), false) = (&result.end, workers.is_cancelled()) else {
            return Ok(result);
        };
        let is_wanted = if finding.is_confirmed {
            // Whoever hunts in a package that takes no cases, with no settings of their own, has not asked to add one.
            let takes_cases =
                source.doubt.is_none() || result.judged.submission.problem.format.new_cases.is_some();
            request.save || (takes_cases && request.goal != Goal::Growth)
        } else if request.save || save::was_allowed(request, workers.builder.workspace, finding) {
            true
        } else {
            match listener.is_allowed(&result) {
                Some(false) => {
                    listener.going_on(&tester.filter.refuse(&workers.builder.cache, &finding.text));
                    continue;
                }
                answer => answer.is_some(),
            }
        };
        if is_wanted {
            save::as_failure(request, workers.builder, &mut result, plan);
        }
        return Ok(result);
    }
}

type Preparation = Result<PreparedSolution, NotPrepared>;

/// The usual build and, if it is wanted and the language has one, a build with sanitizers.
fn build_both(
    workers: Workers,
    problem: &PreparedProblem,
    solution: &Solution,
    wants_sanitizers: bool,
) -> Result<(PreparedSolution, Option<Preparation>), NotPrepared> {
    let Workers { builder, options, .. } = workers;
    let has_debug_build = solution.language().is_some_and(|language| !language.debug_flags.is_empty());
    let is_wanted = wants_sanitizers && has_debug_build && options.mode == BuildMode::Usual;
    let sanitized = || is_wanted.then(|| problem.prepare(builder, solution, BuildMode::Debug));
    let (sanitized, usual) = side_by_side(sanitized, || problem.prepare(builder, solution, options.mode));
    let usual = usual?;
    let with_usual_time =
        |build: PreparedSolution| build.with_limits(build.limits.with_cpu(usual.limits.cpu));
    let sanitized = sanitized.map(|built| built.map(with_usual_time));
    Ok((usual, sanitized))
}

fn search(
    request: &HuntRequest,
    tester: &Tester,
    to_shrink: Option<&Case>,
) -> Result<(Searched, Option<Growth>)> {
    if let Some(case) = to_shrink {
        let input =
            tester.source.read(&case.input)?.expect("the source was chosen because it reads the case");
        let mut searched = search::shrink_case(tester, case, input);
        if matches!(&searched.end, SearchEnd::Found { run, .. } if tester.filter.leaves_out(&run.text())) {
            searched = SearchFault::InvalidCase(case.name.clone(), Violation::RuledOut.into()).into();
        }
        return Ok((searched, None));
    }
    let largest = Budget { sizes: InputSizes::Largest, runs: request.runs, time: None };
    Ok(match request.goal {
        Goal::Growth => search::measure_growth(tester),
        Goal::LargestInputs => (search::hunt_for_slowest(tester, largest), None),
        Goal::AnyFailure | Goal::Shrink(_) => (hunt_at_all_sizes(tester, request.runs), None),
    })
}

/// Growing inputs, and then the largest.
fn hunt_at_all_sizes(tester: &Tester, runs: Option<u64>) -> Searched {
    // With no answers to compare, time and memory are what is left to look at, whatever the number of runs.
    let tries_largest = tester.reference.is_none() || (runs.is_none() && tester.source.knows_largest());
    let time_for_largest = if tries_largest { USUAL_TIME / 3 } else { Duration::ZERO };
    let started = Instant::now();
    let time = runs.is_none().then_some(USUAL_TIME - time_for_largest);
    let growing = Budget { sizes: InputSizes::Growing, runs, time };
    match search::hunt_for_likeliest(tester, growing, TrialCounts::default()) {
        Searched { end: SearchEnd::NoFailure, counts, .. } if tries_largest => {
            let usual_build = match tester.sanitized {
                Some(_) => tester.with_only(tester.solution.clone()),
                None => tester.clone(),
            };
            let time = time.map(|_| USUAL_TIME.saturating_sub(started.elapsed()).max(time_for_largest));
            let largest = Budget { sizes: InputSizes::Largest, runs: None, time };
            search::hunt_for_likeliest(&usual_build, largest, counts)
        }
        searched => searched,
    }
}

/// A generator that fails when it is asked ends a clean hunt as it would have during it. A finding stands.
fn ignored_seed(goal: &Goal, tester: &Tester, searched: &mut Searched) -> Option<IgnoredSeed> {
    let generator = tester.source.generator().filter(|_| *goal != Goal::Growth)?;
    if matches!(searched.end, SearchEnd::Fault(_)) {
        return None;
    }
    generator.ignored_seed(&mut CaseRunner::new(tester.workers.builder)).unwrap_or_else(|error| {
        if matches!(searched.end, SearchEnd::NoFailure) {
            searched.end = SearchEnd::Fault(error.into());
        }
        None
    })
}

/// A reference that is wrong on a known case, or fails on the largest input as a brute force does, leaves the
/// finding without an answer.
fn add_answer(
    workers: Workers,
    problem: &PreparedProblem,
    reference: &Solution,
    known: &[usize],
    run: &mut FailedRun,
) {
    let Ok(reference) = Reference::prepare(workers.builder, problem, reference) else { return };
    if reference.check_on_known_cases(workers.builder, known, &Default::default()).is_err() {
        return;
    }
    let mut runner = CaseRunner::new(workers.builder);
    run.case.answer = reference.answer(&mut runner, &run.case).ok();
    if reference.check_own_answer(&mut runner, &run.case).is_err() {
        run.case.answer = None;
    }
}
