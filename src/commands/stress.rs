//! `judge stress`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::build::Builder;
use crate::cli::{Global, Stress};
use crate::config::{ProblemKeys, Workspace};
use crate::engine::{
    self, Bench, CaseResult, Entry, Event, Jury, Plan, Report, Reporter, Selection, Standing, Trial,
};
use crate::exec::Cancel;
use crate::import::CaseWriter;
use crate::limits::Limits;
use crate::problem::{Finder, Place, Problem, Solution};
use crate::stress::{Finding, Hunt, Inputs};
use crate::verdict::{Expectation, Verdict};
use crate::{files, text};

const USUAL_RUNS: u64 = 1000;
const USUAL_PATIENCE: Duration = Duration::from_secs(30);
const LARGEST_RUNS: u64 = 14;
/// A reference may be a brute force.
const REFERENCE_TIME: Duration = Duration::from_secs(10);

struct Session<'a> {
    arguments: &'a Stress,
    workspace: &'a Workspace,
    place: Place,
    flags: ProblemKeys,
    builder: Builder<'a>,
}

pub fn run(arguments: &Stress, global: &Global) -> Result<Standing> {
    let (workspace, cancel) = (super::workspace()?, Cancel::default());
    let target = Finder::new(&workspace).one(&arguments.id)?;
    let flags = ProblemKeys {
        generator: arguments.generator.as_deref().map(super::existing).transpose()?,
        ..arguments.judging.keys()
    };
    let problem = Arc::new(Problem::load(&target.place, &workspace, &flags)?);
    let named = arguments
        .solution
        .iter()
        .chain(&target.source)
        .map(|path| Ok(Selection::solution_at(&problem, &super::existing(path)?, &workspace)));
    let mut solutions = named.collect::<Result<Vec<_>>>()?;
    let reference = (!arguments.max && problem.interactor.is_none())
        .then(|| reference(&problem, arguments, &solutions, &workspace))
        .transpose()?;
    if solutions.is_empty() {
        let is_other = |solution: &&Solution| {
            reference.as_ref().is_none_or(|reference| reference.path() != solution.path())
                && solution.path() != flags.generator.as_deref()
        };
        solutions = problem.solutions.iter().filter(is_other).cloned().collect();
    }
    if solutions.is_empty() {
        bail!("{} has no solution to try; name one with -s", problem.id);
    }
    let entry = |solution| Entry {
        cases: Vec::new(),
        ..Entry::whole(
            &problem,
            Solution { expectation: Expectation::Accepted, rules: Vec::new(), ..solution },
        )
    };
    let mut plan = Plan { entries: solutions.into_iter().map(entry).collect(), ..Plan::default() };
    let builder = arguments.judging.builder(&workspace, &mut plan, &cancel)?;
    let mut reporter = global.format.reporter(arguments.judging.view(&workspace, global), &cancel);
    let session = Session { arguments, workspace: &workspace, place: target.place, flags, builder };
    let reports = session.hunt_all(&mut plan, reference.as_ref(), &mut *reporter);
    if cancel.is_cancelled() {
        return Ok(Standing::NotJudged);
    }
    let reports = reports?;
    reporter.event(Event::Planned(&plan));
    plan.entries
        .iter()
        .zip(&reports)
        .for_each(|(entry, report)| reporter.event(Event::Judged(entry, report)));
    reporter.event(Event::Finished(&plan, &reports));
    session.builder.finish();
    Ok(Standing::of_run(&plan, &reports))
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
    ) -> Result<Vec<Report>> {
        let (arguments, builder, problem) = (self.arguments, &self.builder, plan.entries[0].problem.clone());
        reporter.event(Event::Progress { done: 0, total: 1, doing: "compiling" });
        let (inputs, jury) = (
            Inputs::of(&problem, builder)?,
            Jury::build(builder, &problem).map_err(|failure| anyhow!(failure.message))?,
        );
        let prepare = |solution: &Solution, debug| {
            Trial::prepare(builder, &problem, jury.clone(), solution, problem.keys.time(), debug)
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
            anyhow::Ok((trial, solution.shown()))
        };
        let reference = reference.map(trusted).transpose()?;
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
        let against = hunt.reference.map(|(_, name)| format!(" against {name}")).unwrap_or_default();
        let mut reports = Vec::new();
        for entry in &mut plan.entries {
            let trial = match prepare(&entry.solution, arguments.judging.debug) {
                Ok(trial) => trial,
                Err(failure) => {
                    reports.push(Report::of_failure(entry, failure));
                    continue;
                }
            };
            let quarry = hunt.run(&trial, &entry.solution.name, reporter)?;
            let inputs =
                text::count(quarry.tried as usize, if arguments.max { "largest input" } else { "input" });
            let (mut report, outcome) = match quarry.finding.filter(|_| !builder.cancel.is_cancelled()) {
                Some(finding) => self.keep(entry, &trial, finding, quarry.tried)?,
                None => {
                    let worst = quarry.worst.ok_or_else(|| anyhow!("no input was tried"))?;
                    let verdict = worst.verdict;
                    let report = trial.annotate(Report::of_cases(
                        entry,
                        vec![CaseResult { name: inputs.clone(), ..worst }],
                    ));
                    (
                        Report { verdict, standing: Standing::AsExpected, message: None, ..report },
                        format!("no failure in {inputs}"),
                    )
                }
            };
            report.notes.push(format!("{outcome}{against}, with --seed {}", hunt.seed));
            reports.push(report);
        }
        Ok(reports)
    }

    /// Saves a finding as a case, and reports it as a failure on that case.
    fn keep(
        &self,
        entry: &mut Entry,
        trial: &Trial,
        Finding { mut case, result }: Finding,
        tried: u64,
    ) -> Result<(Report, String)> {
        let load = || Problem::load(&self.place, self.workspace, &self.flags);
        let (before, digest) = (load()?, case.input.digest()?);
        let is_same = |known: &crate::problem::Case| {
            known.answer.is_some() == case.answer.is_some()
                && known.input.digest().is_ok_and(|other| other == digest)
        };
        let known = before
            .cases
            .iter()
            .filter(|known| known.name.contains("stress-"))
            .find(|known| is_same(known))
            .and_then(|known| known.input.path());
        let path = match known {
            Some(path) => path.to_owned(),
            None => {
                let mut writer = CaseWriter::new(&before)?;
                writer.write(&writer.next_free("stress-"), &case.input, case.answer.as_ref())?.remove(0)
            }
        };
        entry.problem = Arc::new(load()?);
        let index = entry
            .problem
            .cases
            .iter()
            .position(|case| case.input.path() == Some(&path))
            .ok_or_else(|| anyhow!("{} is not found as a case", files::shown(&path)))?;
        case.name.clone_from(&entry.problem.cases[index].name);
        entry.cases = vec![index];
        let verdict: Verdict = result.verdict;
        let mut report = trial
            .annotate(Report::of_cases(entry, vec![CaseResult { index, name: case.name.clone(), ..result }]));
        engine::diagnose(&self.builder, &mut Bench::new(&self.builder), entry, &case, &mut report);
        let kept = if known.is_some() { "already saved" } else { "saved" };
        Ok((report, format!("{verdict} on input {tried}, {kept} as {}; found", files::shown(&path))))
    }
}
