//! Holds each solution's result against what is expected, and hunts where the cases are too weak.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::defect::{Counterexample, Defect, DefectKind};
use crate::engine::{Judged, SolutionReason, Status, Workers};
use crate::inputs::{InputSizes, InputSource, Inputs, Reference, has_answers};
use crate::judge::{BuildMode, PreparedProblem};
use crate::problem::{Case, GroupId, Problem};
use crate::search::{self, Budget, InputFilter, SearchEnd, Tester, TrialCounts};
use crate::verdict::{Expectation, Verdict};

/// A fixed one, so that a report can be repeated.
const SEED: u64 = 1;
/// For each size of inputs, over all the groups that are tried.
const HUNTING_TIME: Duration = Duration::from_secs(10);

pub fn check(workers: Workers, prepared: &PreparedProblem, inputs: &Inputs, all: &[Judged]) -> Vec<Defect> {
    let mut defects = Vec::new();
    for judged in all.iter().filter(|judged| !judged.result.is_ok()) {
        let counterexample = seek_counterexample(workers, prepared, inputs, judged)
            .unwrap_or_else(|error| Counterexample::HuntFailed(error.into()));
        let is_right = judged.submission.solution.expectation == Expectation::Accepted;
        let case = judged.result.first_failure().filter(|_| is_right).map(|case| case.name.clone());
        let fault = DefectKind::Unexpected {
            solution: Box::new(judged.submission.solution.clone()),
            result: Box::new(judged.result.clone()),
            counterexample,
        };
        defects.push(Defect { case, ..Defect::error(fault) });
    }
    defects
}

/// The groups whose cases may be too weak for this solution. `None` is the problem as a whole.
fn weak_groups(problem: &Problem, judged: &Judged) -> Vec<Option<GroupId>> {
    let result = &judged.result;
    if result.status != Status::Failed || judged.submission.solution.expectation == Expectation::Accepted {
        return Vec::new();
    }
    if result.verdict == Verdict::Accepted {
        return vec![None];
    }
    if !matches!(&result.reason, Some(SolutionReason::OtherScore { score, expected, .. }) if score > expected.end())
    {
        return Vec::new();
    }
    let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Accepted);
    let passed: HashSet<usize> = passed.filter_map(|case| case.index).collect();
    let has_passed = |index: &usize| passed.contains(index);
    let stated = problem.group_ids().rev().filter(|&id| problem.group(id).is_stated());
    stated.filter(|&id| problem.group(id).cases.iter().all(has_passed)).map(Some).collect()
}

fn seek_counterexample(
    workers: Workers,
    prepared: &PreparedProblem,
    inputs: &Inputs,
    judged: &Judged,
) -> Result<Counterexample> {
    let problem = &prepared.problem;
    let builder = workers.builder;
    let known: Vec<&Case> = problem.cases.iter().collect();
    let mut sources = Vec::new();
    for group in weak_groups(problem, judged) {
        match (&inputs.shapes, group) {
            (Some(shapes), _) if group.is_none() || shapes.describes(group) => {
                sources.push((group, InputSource::of_shapes(inputs, shapes, group, &known)?))
            }
            (None, None) => sources.push((None, InputSource::of(inputs, &known)?)),
            _ => {}
        }
    }
    if sources.is_empty() {
        return Ok(Counterexample::NotSought);
    }
    let wrong = &judged.submission.solution;
    let Ok(solution) = prepared.prepare(builder, wrong, BuildMode::Usual) else {
        return Ok(Counterexample::NotSought);
    };
    let prepare_reference = || Reference::prepare(builder, prepared, Reference::choose_for_cases(problem)?);
    let reference = has_answers(problem).then(prepare_reference).transpose()?;
    let is_filed_as_slow = wrong.expectation.is_met_by(&[Verdict::TimeLimit])
        && !wrong.expectation.is_met_by(&[Verdict::WrongAnswer]);
    let mut order = [InputSizes::Growing, InputSizes::Largest];
    if is_filed_as_slow {
        order.reverse();
    }
    let time = Some(HUNTING_TIME / sources.len() as u32);
    let mut first_fault = None;
    for sizes in order {
        for (group, source) in &sources {
            let tester = Tester {
                workers,
                source,
                seed: SEED,
                name: &wrong.name,
                solution: solution.clone(),
                sanitized: None,
                reference: reference.clone(),
                is_timing: false,
                known: Default::default(),
                filter: InputFilter::of(&builder.cache, problem, source, &known),
                // The question is which input the problem's own comparison would reject.
                leeways: &Default::default(),
                excused: Default::default(),
            };
            let searched = search::hunt_for_likeliest(
                &tester,
                Budget { sizes, runs: None, time },
                TrialCounts::default(),
            );
            match searched.end {
                SearchEnd::Found { run, .. } => {
                    return Ok(Counterexample::Found {
                        input: run.case.input,
                        result: Box::new(run.result),
                        group: group.map(|group| problem.group(group).name.clone()),
                        is_confirmed: source.is_confirmed(),
                    });
                }
                SearchEnd::Fault(fault) => _ = first_fault.get_or_insert(fault),
                SearchEnd::NoFailure => {}
            }
        }
    }
    Ok(first_fault.map_or(Counterexample::NotFound, Counterexample::HuntFailed))
}
