//! Finds the groups that a solution can pass without reading its input.

use std::collections::HashSet;

use super::defect::{Defect, DefectKind};
use crate::case_names::is_sample;
use crate::data::Data;
use crate::problem::{Case, Group, Problem};

/// `of_checker` tells which answers the checker does not take as an output. Those may be only hints.
pub fn check(problem: &Problem, of_checker: &[Defect]) -> Vec<Defect> {
    let rejections = of_checker.iter().filter(|defect| matches!(defect.kind, DefectKind::AnswerRejected(_)));
    let rejected: HashSet<&str> = rejections.filter_map(|defect| defect.case.as_deref()).collect();
    let all_the_same = |group: Option<&Group>, cases: Vec<&Case>| {
        let answer = only_answer(&cases, &rejected)?.clone();
        let group = group.map(|group| group.name.clone());
        Some(Defect::warning(DefectKind::SameAnswers { group, cases: cases.len(), answer }))
    };
    // Samples that differ do not make up for the cases that decide the verdict.
    let secret: Vec<&Case> = problem.cases.iter().filter(|case| !is_sample(&case.name)).collect();
    let deciding = if secret.len() > 1 { secret } else { problem.cases.iter().collect() };
    if let Some(defect) = all_the_same(None, deciding) {
        return vec![defect];
    }
    let is_reported =
        |group: &&Group| group.is_stated() || group.score.as_ref().is_some_and(|it| it.is_shown);
    let of_group = |group: &Group| {
        let cases: Vec<&Case> = group.cases.iter().map(|&index| &problem.cases[index]).collect();
        cases.iter().find(|case| !is_sample(&case.name))?;
        all_the_same(Some(group), cases)
    };
    problem.groups.iter().filter(is_reported).filter_map(of_group).collect()
}

/// The output that is right for all of `cases`, if they have more than one input between them.
fn only_answer<'a>(cases: &[&'a Case], rejected: &HashSet<&str>) -> Option<&'a Data> {
    let (first, others) = cases.split_first()?;
    let answer_of =
        |case: &Case| case.answer.as_ref().filter(|_| !rejected.contains(case.name.as_str()))?.digest().ok();
    let answer = answer_of(first)?;
    if others.iter().any(|case| answer_of(case) != Some(answer)) {
        return None;
    }
    let input = first.input.digest().ok()?;
    others.iter().find(|case| case.input.digest().is_ok_and(|other| other != input))?;
    first.answer.as_ref()
}
