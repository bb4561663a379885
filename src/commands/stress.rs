//! `judge stress`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::build::{BuildFailure, Builder};
use crate::cli::{Global, Stress};
use crate::config::{ProblemKeys, Workspace};
use crate::engine::{
    self, CaseResult, CaseRunner, Event, Jury, Plan, PreparedSolution, Reporter, Selection, SolutionResult,
    Status, Submission, history,
};
use crate::exec::Cancel;
use crate::import::CaseWriter;
use crate::limits::Limits;
use crate::problem::{Case, Problem, ProblemFinder, ProblemFolder, Solution};
use crate::report::View;
use crate::stress::{Finding, Hunt, HuntResult, Inputs};
use crate::verdict::{Expectation, Verdict};
use crate::{explain, files, text};

const USUAL_RUNS: u64 = 1000;
const USUAL_PATIENCE: Duration = Duration::from_secs(30);
const LARGEST_RUNS: u64 = 14;
/// A reference may be a brute force.
const REFERENCE_TIME: Duration = Duration::from_secs(10);

struct Session<'a> {
    arguments: &'a Stress,
    workspace: &'a Workspace,
    place: ProblemFolder,
    flags: ProblemKeys,
    builder: Builder<'a>,
}

pub fn run(arguments: &Stress, global: &Global) -> Result<Status> {
    let (workspace, cancel) = (super::workspace()?, Cancel::default());
    let target = ProblemFinder::new(&workspace).one(&arguments.id)?;
    let flags = ProblemKeys {
        generator: arguments.generator.as_deref().map(super::existing).transpose()?,
        ..arguments.judging.keys()
    };
    let problem = Arc::new(Problem::load(&target.folder, &workspace, &flags)?);
    let named = arguments
        .solution
        .iter()
        .chain(&target.source)
        .map(|path| Ok(Selection::solution_at(&problem, &super::existing(path)?, &workspace)));
    let mut solutions = named.collect::<Result<Vec<_>>>()?;
    let reference = (!arguments.max && problem.interactor().is_none())
        .then(|| reference(&problem, arguments, &solutions, &workspace))
        .transpose()?;
    if let Some(same) = solutions.iter().find(|own| reference.iter().any(|other| other.path() == own.path()))
    {
        bail!("{} cannot be its own reference; name another with --against", same.shown());
    } else if solutions.is_empty() {
        let is_other = |solution: &&Solution| {
            reference.as_ref().is_none_or(|reference| reference.path() != solution.path())
                && solution.path() != flags.generator.as_deref()
        };
        solutions = problem.solutions.iter().filter(is_other).cloned().collect();
    }
    if solutions.is_empty() {
        bail!("{} has no solution to try; name one with -s", problem.id);
    }
    let entry = |solution| Submission {
        cases: Vec::new(),
        is_partial: true,
        ..Submission::whole(
            &problem,
            Solution { expectation: Expectation::Accepted, rules: Vec::new(), ..solution },
        )
    };
    let mut plan = Plan { entries: solutions.into_iter().map(entry).collect(), ..Plan::default() };
    let builder = arguments.judging.builder(&workspace, &mut plan, &cancel)?;
    let view = View { is_hunt: true, ..arguments.judging.view(&workspace, global) };
    let mut reporter = global.format.reporter(view, &cancel);
    reporter.event(Event::Planned(&plan));
    let session = Session { arguments, workspace: &workspace, place: target.folder, flags, builder };
    let reports = session.hunt_all(&mut plan, reference.as_ref(), &mut *reporter);
    if cancel.is_cancelled() {
        return Ok(Status::NotJudged);
    }
    let reports = reports?;
    reporter.event(Event::Finished(&plan, &reports));
    session.builder.finish();
    Ok(Status::of_run(&plan, &reports))
}

/// `--against`, else the `reference` key, else the only other solution that is expected to pass.
fn reference(
    problem: &Problem,
    arguments: &Stress,
    tried: &[Solution],
    workspace: &Workspace,
) -> Result<Solution> {
    if let Some(path) = &arguments.against {
        let among_solutions = problem
            .solutions
            .iter()
            .find(|solution| !path.exists() && path.as_os_str() == solution.name.as_str());
        return among_solutions
            .cloned()
            .map_or_else(|| Ok(Selection::solution_at(problem, &super::existing(path)?, workspace)), Ok);
    }
    let names = |solutions: &[&Solution]| {
        text::some_of(&solutions.iter().map(|solution| &solution.name).collect::<Vec<_>>())
    };
    let is_tried = |solution: &Solution| tried.iter().any(|other| other.path() == solution.path());
    if let Some(name) = &problem.keys.reference {
        let is_it = |solution: &&Solution| {
            solution.name == *name || solution.path().is_some_and(|path| path.ends_with(name))
        };
        match problem.solutions.iter().find(is_it) {
            // Nothing differs from itself.
            Some(solution) if is_tried(solution) => {}
            Some(solution) => return Ok(solution.clone()),
            None => bail!(
                "the `reference` {name} is not among the solutions of {}: {}",
                problem.id,
                names(&problem.solutions.iter().collect::<Vec<_>>())
            ),
        }
    }
    let is_candidate =
        |solution: &&Solution| solution.expectation == Expectation::Accepted && !is_tried(solution);
    match problem.solutions.iter().filter(is_candidate).collect::<Vec<_>>().as_slice() {
        [only] => Ok((*only).clone()),
        [] => bail!(
            "{} has no other solution to compare with; write a slow but sure one and name it with --against, or use --max",
            problem.id
        ),
        several => bail!(
            "any of {} could be the reference; name one with --against, or `reference` in problem.toml",
            names(several)
        ),
    }
}

impl Session<'_> {
    fn hunt_all(
        &self,
        plan: &mut Plan,
        reference: Option<&Solution>,
        reporter: &mut dyn Reporter,
    ) -> Result<Vec<SolutionResult>> {
        let (arguments, builder, problem) = (self.arguments, &self.builder, plan.entries[0].problem.clone());
        reporter.event(Event::Progress { done: 0, total: 1, doing: "compiling" });
        let jury = Jury::build(builder, &problem).map_err(|failure| anyhow!(failure.message))?;
        let prepare = |solution: &Solution, debug| {
            PreparedSolution::prepare(builder, &problem, jury.clone(), solution, problem.keys.time(), debug)
        };
        let trusted = |solution: &Solution| {
            let mut trial = prepare(solution, false).map_err(|failure| {
                anyhow!("the reference {} got {}:\n{}", solution.shown(), failure.verdict, failure.message)
            })?;
            trial.limits = Limits::new(
                REFERENCE_TIME.max(trial.limits.cpu * 2),
                trial.limits.memory * 4,
                trial.limits.output,
            );
            anyhow::Ok((trial, solution.name.clone()))
        };
        let tried = |entry: &Submission| prepare(&entry.solution, arguments.judging.debug);
        let (inputs, reference, mut first) = thread::scope(|scope| {
            let reference = scope.spawn(|| reference.map(trusted).transpose());
            let first = scope.spawn(|| tried(&plan.entries[0]));
            let inputs = Inputs::of(&problem, builder);
            (inputs, reference.join().expect("building does not panic"), first.join().ok())
        });
        let (inputs, reference) = (inputs?, reference?);
        let hunt = Hunt {
            builder,
            inputs: &inputs,
            reference: reference.as_ref().map(|(trial, name)| (trial, name.as_str())),
            seed: arguments.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000)),
            runs: arguments.runs.unwrap_or(if arguments.max { LARGEST_RUNS } else { USUAL_RUNS }),
            patience: arguments.runs.is_none().then_some(USUAL_PATIENCE),
            largest: arguments.max,
            jobs: arguments.judging.jobs(self.workspace),
        };
        let mut reports = Vec::new();
        for entry in &mut plan.entries {
            let report = match first.take().unwrap_or_else(|| tried(entry)) {
                Ok(mut trial) => {
                    let quarry = hunt.run(&mut trial, &entry.solution.name, reporter);
                    anyhow::ensure!(!builder.cancel.is_cancelled(), "cancelled");
                    self.report(&hunt, entry, &trial, quarry, &mut plan.errors)
                }
                Err(failure) => SolutionResult::of_failure(entry, failure),
            };
            reporter.event(Event::Judged(entry, &report));
            reports.push(report);
        }
        Ok(reports)
    }

    fn report(
        &self,
        hunt: &Hunt,
        entry: &mut Submission,
        trial: &PreparedSolution,
        quarry: HuntResult,
        errors: &mut Vec<(Option<String>, String)>,
    ) -> SolutionResult {
        let against = hunt.reference.map(|(_, name)| format!(" against {name}")).unwrap_or_default();
        let circumstances = format!("{against}, with --seed {}", hunt.seed);
        let mut report = match (quarry.finding, quarry.worst) {
            (Ok(Some(Finding { case, mut result })), _) => {
                result.name = format!("input {}", quarry.tried);
                let found = format!("found on {}{circumstances}", result.name);
                let saved = self.keep(entry, &case, &mut result).map_err(|error| {
                    errors.push((Some(self.place.id.clone()), format!("the finding is not saved: {error:#}")))
                });
                let mut report = trial.annotate(SolutionResult::of_cases(entry, vec![result]));
                report.notes.extend([found].into_iter().chain(saved));
                engine::diagnose(
                    &self.builder,
                    &mut CaseRunner::new(&self.builder),
                    entry,
                    &case,
                    &mut report,
                );
                history::record(
                    &self.builder.cache,
                    std::slice::from_ref(entry),
                    std::slice::from_ref(&report),
                );
                report
            }
            (Ok(None), Some(worst)) => {
                let (name, verdict) = (text::count(quarry.tried as usize, "input"), worst.verdict);
                let size = if hunt.largest { " of the largest size" } else { "" };
                let note = format!("no failure in {name}{size}{circumstances}");
                let hints = explain::near_limit(worst.cpu, worst.memory, &trial.limits);
                let mut report = trial
                    .annotate(SolutionResult::of_cases(entry, vec![CaseResult { name, hints, ..worst }]));
                report.notes.push(note);
                SolutionResult { verdict, standing: Status::AsExpected, message: None, ..report }
            }
            (trouble, _) => {
                let message = trouble.err().unwrap_or_else(|| "no input was tried".into());
                SolutionResult::of_failure(entry, BuildFailure { verdict: Verdict::JudgeError, message })
            }
        };
        report.notes.extend(quarry.notes);
        report
    }

    /// Makes a finding one of the problem's cases, and says so.
    fn keep(&self, entry: &mut Submission, case: &Case, result: &mut CaseResult) -> Result<String> {
        let load = || Problem::load(&self.place, self.workspace, &self.flags);
        let before = load()?;
        let (path, kept) = match saved_earlier(&before, case) {
            Some(path) => (path, "already saved"),
            None => {
                let mut writer = CaseWriter::new(&before)?;
                // Where cases go by the names of sources, the new one must too.
                let own = entry.solution.own_cases.iter().flatten().next();
                let prefix = own.map(|&at| format!("{}-", entry.problem.cases[at].name)).unwrap_or_default()
                    + "stress-";
                (
                    writer.write(&writer.next_free(&prefix), &case.input, case.answer.as_ref())?.remove(0),
                    "saved",
                )
            }
        };
        let problem = load()?;
        let index = problem.cases.iter().position(|case| case.input.path() == Some(&path));
        let index = index.ok_or_else(|| anyhow!("{} is not found as a case", files::shown(&path)))?;
        (result.index, result.name) = (index, problem.cases[index].name.clone());
        (entry.problem, entry.cases) = (Arc::new(problem), vec![index]);
        Ok(format!("{kept} as {}", files::shown(&path)))
    }
}

fn saved_earlier(problem: &Problem, finding: &Case) -> Option<PathBuf> {
    let digests = |case: &Case| {
        Some((case.input.digest().ok()?, case.answer.as_ref().and_then(|answer| answer.digest().ok())))
    };
    let wanted = digests(finding)?;
    let is_same = |case: &&Case| case.name.contains("stress-") && digests(case) == Some(wanted);
    Some(problem.cases.iter().find(is_same)?.input.path()?.to_owned())
}
