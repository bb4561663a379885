//! The points of `[[groups]]`, and the scores that `[scores]` expects.

use anyhow::{Result, bail};

use super::authoring::StatedGroup;
use super::case::ScoreScale;
use super::scoring::{Aggregation, PartialNeed, ScoreGroup, Scoring};
use super::{Note, Problem, ScopedRule, Solution};
use crate::config::{ExpectedScore, GroupScoring};
use crate::pattern::Pattern;
use crate::verdict::{Expectation, Rule, is_same_score, text_of_score};
use crate::{case_names, text};

/// Groups that state points replace a package's own scoring.
pub fn use_points_of_groups(problem: &mut Problem) {
    let groups = &problem.authoring.groups;
    if groups.iter().all(|group| group.keys.points.is_none()) {
        return;
    }
    problem.scoring = Some(Scoring::sum_of(groups.iter().map(score_group).collect(), PartialNeed::Fails));

    let mut ungrouped = Vec::new();
    for (index, case) in problem.cases.iter_mut().enumerate() {
        if matches!(case.scale(), ScoreScale::Points { .. } | ScoreScale::PassFail) {
            case.set_scale(ScoreScale::Share);
        }
        let is_grouped = groups.iter().any(|group| group.cases.binary_search(&index).is_ok());
        if !is_grouped && !case_names::is_sample(&case.name) {
            ungrouped.push(case.name.clone());
        }
    }
    if !ungrouped.is_empty() {
        problem.notes.push(Note::CasesInNoGroup(ungrouped));
    }
}

fn score_group(StatedGroup { keys, cases, .. }: &StatedGroup) -> ScoreGroup {
    let aggregation = match keys.scoring {
        GroupScoring::Min => Aggregation::Min,
        GroupScoring::Sum => Aggregation::Mean,
    };
    let points = keys.points.unwrap_or_default();
    ScoreGroup { needs: keys.needs.clone(), ..ScoreGroup::of_shares(&keys.name, cases, aggregation, points) }
}

pub fn expect_scores(problem: &mut Problem) -> Result<()> {
    for ExpectedScore { solution: name, score, place } in problem.keys.scores.iter().flatten() {
        let full = match &problem.scoring {
            Some(scoring) => scoring.groups[scoring.root].full.filter(|_| !scoring.is_minimised),
            // A package's points are read once its cases exist.
            None if problem.require_all_cases().is_err() => None,
            None => bail!(place.error("the problem has no points to score; give `points` to its [[groups]]")),
        };
        if let Some(full) = full.filter(|&full| *score > full && !is_same_score(*score, full)) {
            let full = text_of_score(full);
            bail!(place.error(&format!("no solution can score more than {full}")));
        }
        let has_exact_name = problem.solutions.iter().any(|solution| solution.name == *name);
        let is_meant = |solution: &Solution| {
            if has_exact_name { solution.name == *name } else { is_named_loosely(solution, name) }
        };
        if !problem.solutions.iter().any(is_meant) {
            let names: Vec<_> = problem.solutions.iter().map(|solution| &solution.name).collect();
            let known = if names.is_empty() { "it has none".to_owned() } else { text::some_of(&names) };
            bail!(place.error(&format!("{name} is not among the solutions of {}: {known}", problem.id)));
        }
        let is_full = full.is_some_and(|full| is_same_score(*score, full));
        for solution in problem.solutions.iter_mut().filter(|solution| is_meant(solution)) {
            let stated = Some(*score..=*score);
            solution.rules.push(ScopedRule {
                cases: None,
                rule: Rule::anything(),
                message: None,
                score: stated,
            });
            // A category folder still holds, and so does AC for a solution that is to get all the points.
            let stays = matches!(solution.expectation, Expectation::Rule { .. })
                || (is_full && solution.expectation == Expectation::Accepted);
            if !stays {
                solution.expectation = Expectation::Score { label: text_of_score(*score) };
                solution.sets_time_limit = false;
            }
        }
    }
    Ok(())
}

/// By the end of its path, or by a pattern.
fn is_named_loosely(solution: &Solution, name: &str) -> bool {
    solution.path().is_some_and(|path| path.ends_with(name)) || Pattern::or_name(name).matches(&solution.name)
}
