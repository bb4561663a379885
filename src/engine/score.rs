//! A solution's score, and those of its groups and cases, as they are reported.

use anyhow::{Result, bail};

use super::scorer::{AskProgram, Scorer, rounded};
use crate::judge::{CaseResult, Grade};
use crate::problem::{ScoreGroup, Scoring};
use crate::verdict::{Verdict, is_within, text_of_score};

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub total: Option<f64>,
    /// `None` where no score is the highest.
    pub max: Option<f64>,
    /// It earned something by its format's rules, but not the best score.
    pub is_partial: bool,
    /// As in the problem's scoring.
    pub groups: Vec<GroupScore>,
    /// By the case's index: what it earned in the first group that has it, or else its share.
    pub cases: Vec<Option<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupScore {
    pub name: String,
    /// That of its cases.
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max: Option<f64>,
    /// A group that it needs, and that failed.
    pub failed_need: Option<String>,
    pub is_shown: bool,
}

impl Score {
    pub fn shown_groups(&self) -> impl Iterator<Item = &GroupScore> {
        self.groups.iter().filter(|group| group.is_shown)
    }
}

/// For each group, the best score: as stated, or else what passing every case earns, if that is fixed.
fn best_scores(scoring: &Scoring) -> Vec<Option<f64>> {
    let reached = Scorer::of_perfect_solution(scoring).grades_without_program();
    let best =
        |(group, reached): (&ScoreGroup, Option<Grade>)| group.full.or(reached.map(|grade| grade.score));
    scoring.groups.iter().zip(reached).map(best).map(|score| score.map(rounded)).collect()
}

/// `results` are in the problem's order. An error is a fault of the problem.
pub fn score(scoring: &Scoring, results: &[CaseResult], ask: AskProgram) -> Result<Score> {
    let scorer = Scorer::of_results(scoring, results);
    let grades = scorer.grades(ask)?;
    let best = best_scores(scoring);
    let mut groups = Vec::new();
    for (index, group) in scoring.groups.iter().enumerate() {
        if let Some(Grade { verdict: Verdict::Accepted, score }) = grades[index]
            && !is_within(score, &group.range)
        {
            let [score, least, most] = [score, *group.range.start(), *group.range.end()].map(text_of_score);
            bail!("data/{} scored {score}, which is outside its range of {least} to {most}", group.name);
        }
        let result_of = |case| results.binary_search_by_key(&Some(case), |result| result.index).ok();
        let verdict_of_case = |case| result_of(case).map_or(Verdict::Skipped, |at| results[at].verdict);
        let verdicts: Vec<Verdict> = scoring.cases_of(index).into_iter().map(verdict_of_case).collect();
        let failed_need = group.needs.iter().find(|&&needed| scorer.allowance(needed) == Some(0.0));
        groups.push(GroupScore {
            name: group.name.clone(),
            verdict: verdict_of_cases(&verdicts),
            score: grades[index].map(|grade| rounded(grade.score)),
            max: best[index].filter(|_| !scoring.is_minimised),
            failed_need: failed_need.map(|&needed| scoring.groups[needed].name.clone()),
            is_shown: group.is_shown,
        });
    }
    let is_best = |score| best[scoring.root].is_some_and(|best| is_within(score, &(best..=best)));
    let is_partial = |grade: Grade| grade.verdict == Verdict::Accepted && !is_best(grade.score);
    Ok(Score {
        total: groups[scoring.root].score,
        max: groups[scoring.root].max,
        is_partial: grades[scoring.root].is_some_and(is_partial),
        groups,
        cases: scorer.scores_of_cases(),
    })
}

pub fn of_compile_error(scoring: &Scoring) -> Score {
    let nothing = |(group, best): (&ScoreGroup, Option<f64>)| GroupScore {
        name: group.name.clone(),
        verdict: Verdict::CompileError,
        score: Some(0.0).filter(|_| !scoring.is_minimised),
        max: best.filter(|_| !scoring.is_minimised),
        failed_need: None,
        is_shown: group.is_shown,
    };
    let groups: Vec<GroupScore> = scoring.groups.iter().zip(best_scores(scoring)).map(nothing).collect();
    let GroupScore { score: total, max, .. } = groups[scoring.root];
    Score { total, max, is_partial: false, groups, cases: Vec::new() }
}

/// A group is not AC while some of its cases have not run.
fn verdict_of_cases(verdicts: &[Verdict]) -> Verdict {
    match Verdict::overall(verdicts.iter().copied()) {
        Verdict::Accepted if verdicts.contains(&Verdict::Skipped) => Verdict::Skipped,
        overall => overall,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::Award;
    use crate::engine::scorer::cases_that_count;
    use crate::problem::{Aggregation, PartialNeed};

    const CASES: usize = 8;

    fn result(index: usize, quarters: u8) -> CaseResult {
        let award = (quarters > 0).then(|| Award::Share(f64::from(quarters.min(4)) / 4.0));
        let verdict = award.map_or(Verdict::TimeLimit, Award::verdict);
        CaseResult { index: Some(index), award, ..CaseResult::without_run("", verdict, None) }
    }

    fn scores(scoring: &Scoring, results: &[CaseResult]) -> Vec<Option<f64>> {
        let score = score(scoring, results, &mut |_, _| Ok(None)).unwrap();
        score.groups.iter().map(|group| group.score).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn leaving_out_the_cases_that_do_not_count_changes_no_score(
            groups in prop::collection::vec(
                (prop::collection::btree_set(0..CASES, 1..5), any::<bool>(), any::<u8>()), 1..5),
            quarters in prop::collection::vec(0..8u8, CASES),
            order in Just(Vec::from_iter(0..CASES)).prop_shuffle(),
            partial_need in prop::sample::select(&[PartialNeed::Fails, PartialNeed::Caps, PartialNeed::Passes][..]),
        ) {
            let mut stated = Vec::new();
            for (index, (cases, is_min, need_bits)) in groups.into_iter().enumerate() {
                let aggregation = if is_min { Aggregation::Min } else { Aggregation::Mean };
                let needs = (0..index).filter(|needed| need_bits >> needed & 1 == 1).collect();
                stated.push(ScoreGroup { needs, ..ScoreGroup::of_shares("", &Vec::from_iter(cases), aggregation, 12.0) });
            }
            let scoring = Scoring { originals: (0..CASES).collect(), ..Scoring::sum_of(stated, partial_need) };
            let all: Vec<_> = (0..CASES).map(|index| result(index, quarters[index])).collect();
            let mut some = Vec::new();
            for index in order {
                if cases_that_count(&scoring, &some)[index] {
                    some.push(all[index].clone());
                }
            }
            some.sort_by_key(|result| result.index);
            prop_assert!(scores(&scoring, &all).iter().all(Option::is_some));
            prop_assert_eq!(scores(&scoring, &some), scores(&scoring, &all));
        }
    }
}
