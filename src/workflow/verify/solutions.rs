//! Holds each solution's result against what is expected, and hunts where the cases are too weak.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::defect::{Counterexample, Defect, DefectKind};
use super::new_case::NewCases;
use crate::case_names::is_sample;
use crate::engine::{Judged, SolutionReason, Status, Workers};
use crate::inputs::{InputSizes, InputSource, Inputs, Reference, has_answers};
use crate::judge::{BuildMode, CaseRunner, PreparedProblem};
use crate::problem::{Case, Group, GroupId, Problem};
use crate::search::{self, Budget, InputFilter, SearchEnd, Tester, TrialCounts};
use crate::verdict::{Expectation, Verdict, is_within};

/// A fixed one, so that a report can be repeated.
const SEED: u64 = 1;
/// For each size of inputs, over all the groups that are tried.
const HUNTING_TIME: Duration = Duration::from_secs(10);

pub fn check(workers: Workers, prepared: &PreparedProblem, inputs: &Inputs, all: &[Judged]) -> Vec<Defect> {
    let mut defects = Vec::new();
    let mut new_cases = NewCases::new(workers.builder, inputs);
    for judged in all.iter().filter(|judged| !judged.result.is_ok()) {
        let counterexample = seek_counterexample(workers, prepared, inputs, judged, &mut new_cases)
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

/// The scored groups whose cases may be too weak for this solution, the likeliest first. `None` if weak cases are
/// not what is wrong.
fn weak_groups(problem: &Problem, judged: &Judged) -> Option<Vec<GroupId>> {
    let result = &judged.result;
    if result.status != Status::Failed || judged.submission.solution.expectation == Expectation::Accepted {
        return None;
    }
    let excess = match &result.reason {
        Some(SolutionReason::OtherScore { score, expected, .. }) if score > expected.end() => {
            Some(score - expected.end())
        }
        _ if result.verdict == Verdict::Accepted => None,
        _ => return None,
    };
    let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Accepted);
    let passed: HashSet<usize> = passed.filter_map(|case| case.index).collect();
    let is_weak = |group: &Group| {
        group.is_stated()
            && group.score.is_some()
            && group.cases.iter().all(|index| passed.contains(index))
            && group.cases.iter().any(|&index| !is_sample(&problem.cases[index].name))
    };
    let mut groups: Vec<GroupId> =
        problem.group_ids().rev().filter(|&id| is_weak(problem.group(id))).collect();
    if let Some(excess) = excess {
        // A group that is worth more than the excess is one that the solution should pass.
        let points = |id: GroupId| problem.group(id).score.as_ref().and_then(|score| score.full);
        groups.sort_by_key(|&id| points(id).is_none_or(|it| it == 0.0 || !is_within(it, &(0.0..=excess))));
    }
    Some(groups)
}

fn seek_counterexample(
    workers: Workers,
    prepared: &PreparedProblem,
    inputs: &Inputs,
    judged: &Judged,
    new_cases: &mut NewCases,
) -> Result<Counterexample> {
    let problem = &prepared.problem;
    let builder = workers.builder;
    let Some(weak) = weak_groups(problem, judged) else { return Ok(Counterexample::NotSought) };
    let known: Vec<&Case> = problem.cases.iter().collect();
    let mut sources = Vec::new();
    if let Some(shapes) = &inputs.shapes {
        for group in weak.iter().copied().map(Some).filter(|&group| shapes.describes(group)) {
            sources.push((group, InputSource::of_shapes(inputs, shapes, group, &known)?));
        }
    }
    if sources.is_empty() {
        // Of a solution that fails already, an input for no group in particular would show nothing new.
        if judged.result.verdict != Verdict::Accepted {
            return Ok(Counterexample::NotSought);
        }
        sources.push(match &inputs.shapes {
            Some(shapes) => (None, InputSource::of_shapes(inputs, shapes, None, &known)?),
            None => (None, InputSource::of(inputs, &known)?),
        });
    }
    let wrong = &judged.submission.solution;
    let Ok(solution) = prepared.prepare(builder, wrong, BuildMode::Usual) else {
        return Ok(Counterexample::NotSought);
    };
    let prepare_reference = || Reference::prepare(builder, prepared, Reference::choose_for_cases(problem)?);
    let reference = has_answers(problem).then(prepare_reference).transpose()?;
    let all_cases = Vec::from_iter(0..known.len());
    let check =
        |reference: &Reference| reference.check_on_known_cases(builder, &all_cases, &Default::default());
    if let Some(Err(fault)) = reference.as_ref().map(check) {
        return Ok(Counterexample::HuntFailed(fault.into()));
    }
    let may_be_slow = wrong.expectation.is_met_by(&[Verdict::TimeLimit]);
    let is_filed_as_slow = may_be_slow && !wrong.expectation.is_met_by(&[Verdict::WrongAnswer]);
    let mut order = [InputSizes::Growing, InputSizes::Largest];
    if is_filed_as_slow {
        order.reverse();
    }
    let time = Some(HUNTING_TIME / sources.len() as u32);
    let mut first_fault = None;
    let mut best = None;
    'sizes: for sizes in order {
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
            let budget = Budget { sizes, runs: None, time };
            let searched = match sizes {
                InputSizes::Largest if may_be_slow => search::hunt_for_slowest(&tester, budget),
                _ => search::hunt_for_likeliest(&tester, budget, TrialCounts::default()),
            };
            match searched.end {
                SearchEnd::Found { run, .. } => {
                    // An input that has been shrunk until it is barely too slow would not fail on every run.
                    let verdict = run.result.verdict;
                    let is_marginal = sizes == InputSizes::Growing && verdict == Verdict::TimeLimit;
                    if wrong.expectation.is_met_by(&[verdict]) && !is_marginal {
                        best = Some((run, *group, source));
                        break 'sizes;
                    }
                    best.get_or_insert((run, *group, source));
                    continue 'sizes;
                }
                SearchEnd::Fault(fault) => _ = first_fault.get_or_insert(fault),
                SearchEnd::NoFailure => {}
            }
        }
    }
    let Some((mut run, group, source)) = best else {
        return Ok(first_fault.map_or(Counterexample::NotFound, Counterexample::HuntFailed));
    };
    // A hunt does not wait long for the answers to the largest inputs.
    if let Some(reference) = reference.filter(|_| run.case.answer.is_none()) {
        run.case.answer = reference.answer(&mut CaseRunner::new(builder), &run.case).ok();
    }
    let new_case = new_cases.propose(&run.case, &group.map_or(weak, |group| vec![group]));
    Ok(Counterexample::Found {
        input: run.case.input,
        result: Box::new(run.result),
        group: group.map(|group| problem.group(group).name.clone()),
        is_confirmed: source.is_confirmed(),
        new_case: new_case.map_err(|error| format!("{error:#}")),
    })
}
