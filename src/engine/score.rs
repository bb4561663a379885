//! A solution's score, and those of its groups and cases, as they are reported.

use anyhow::{Result, bail};

use super::scorer::{AskProgram, Scorer, rounded};
use crate::judge::{CaseResult, Grade};
use crate::problem::{Group, Scoring};
use crate::verdict::{Verdict, is_within, text_of_score};

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub total: Option<f64>,
    /// `None` where no score is the highest.
    pub max: Option<f64>,
    /// It earned something by its format's rules, but not the best score.
    pub is_partial: bool,
    /// Those of the problem's groups that are scored, in its order.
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
fn best_scores(scoring: &Scoring, groups: &[Group]) -> Vec<Option<f64>> {
    let reached = Scorer::of_perfect_solution(scoring, groups).grades_without_program();
    let best = |(group, reached): (&Group, Option<Grade>)| {
        group.score.as_ref()?.full.or(reached.map(|grade| grade.score))
    };
    groups.iter().zip(reached).map(best).map(|score| score.map(rounded)).collect()
}

/// `None` where no score is the highest.
pub fn max_score(scoring: &Scoring, groups: &[Group]) -> Option<f64> {
    best_scores(scoring, groups)[scoring.root.index()].filter(|_| !scoring.is_minimised)
}

/// `results` are in the problem's order. An error is a fault of the problem.
pub fn score(scoring: &Scoring, groups: &[Group], results: &[CaseResult], ask: AskProgram) -> Result<Score> {
    let scorer = Scorer::of_results(scoring, groups, results);
    let grades = scorer.grades(ask)?;
    let best = best_scores(scoring, groups);
    let score_of = |index: usize| grades[index].map(|grade| rounded(grade.score));
    let max_of = |index: usize| best[index].filter(|_| !scoring.is_minimised);
    let result_of = |case| results.binary_search_by_key(&Some(case), |result| result.index).ok();
    let verdict_of_case = |&case: &usize| result_of(case).map_or(Verdict::Skipped, |at| results[at].verdict);
    let mut scores = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let Some(rule) = &group.score else { continue };
        if let Some(Grade { verdict: Verdict::Accepted, score }) = grades[index]
            && !is_within(score, &rule.range)
        {
            let [score, least, most] = [score, *rule.range.start(), *rule.range.end()].map(text_of_score);
            bail!("data/{} scored {score}, which is outside its range of {least} to {most}", group.name);
        }
        let verdicts: Vec<Verdict> = group.cases.iter().map(verdict_of_case).collect();
        let failed_need = group.needs.iter().find(|&&needed| scorer.allowance(needed) == Some(0.0));
        scores.push(GroupScore {
            name: group.name.clone(),
            verdict: verdict_of_cases(&verdicts),
            score: score_of(index),
            max: max_of(index),
            failed_need: failed_need.map(|needed| groups[needed.index()].name.clone()),
            is_shown: rule.is_shown,
        });
    }
    let root = scoring.root.index();
    let is_best = |score| best[root].is_some_and(|best| is_within(score, &(best..=best)));
    let is_partial = |grade: Grade| grade.verdict == Verdict::Accepted && !is_best(grade.score);
    Ok(Score {
        total: score_of(root),
        max: max_of(root),
        is_partial: grades[root].is_some_and(is_partial),
        groups: scores,
        cases: scorer.scores_of_cases(),
    })
}

pub fn of_compile_error(scoring: &Scoring, groups: &[Group]) -> Score {
    let best = best_scores(scoring, groups);
    // Where the lowest score is the best, 0 would read as a good result.
    let unless_minimised = |score: Option<f64>| score.filter(|_| !scoring.is_minimised);
    let nothing = |(group, &best): (&Group, &Option<f64>)| {
        Some(GroupScore {
            name: group.name.clone(),
            verdict: Verdict::CompileError,
            score: unless_minimised(Some(0.0)),
            max: unless_minimised(best),
            failed_need: None,
            is_shown: group.score.as_ref()?.is_shown,
        })
    };
    Score {
        total: unless_minimised(Some(0.0)),
        max: unless_minimised(best[scoring.root.index()]),
        is_partial: false,
        groups: groups.iter().zip(&best).filter_map(nothing).collect(),
        cases: Vec::new(),
    }
}

/// A group is not AC while some of its cases have not run.
fn verdict_of_cases(verdicts: &[Verdict]) -> Verdict {
    match Verdict::overall(verdicts.iter().copied()) {
        Verdict::Accepted if verdicts.contains(&Verdict::Skipped) => Verdict::Skipped,
        overall => overall,
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::check::Award;
    use crate::config::{Flags, Workspace};
    use crate::data::Data;
    use crate::engine::Submission;
    use crate::engine::scorer::cases_that_count;
    use crate::problem::{
        Aggregation, Case, GroupId, GroupVerdict, Member, PartialNeed, Problem, ScoreRule, ScoredGroups,
        Solution, SolutionKind,
    };
    use crate::verdict::Expectation;

    const CASES: usize = 8;

    fn cases() -> Vec<Case> {
        (0..CASES).map(|index| Case::new(index.to_string(), Data::of(""), None)).collect()
    }

    /// One letter for each case: `A`, `W` and `T` are AC, WA and TLE, a digit is so many quarters of the
    /// points, and `-` has no result.
    pub fn results(letters: &str) -> Vec<CaseResult> {
        let result = |(index, letter): (usize, char)| {
            let award = letter.to_digit(10).map(|quarters| Award::Share(f64::from(quarters) / 4.0));
            let verdict = match letter {
                'A' => Verdict::Accepted,
                'W' => Verdict::WrongAnswer,
                'T' => Verdict::TimeLimit,
                _ => award?.verdict(),
            };
            Some(CaseResult {
                index: Some(index),
                award,
                ..CaseResult::without_run(&index.to_string(), verdict, None)
            })
        };
        letters.chars().enumerate().filter_map(result).collect()
    }

    /// A solution on a problem of eight cases that are named by their indices.
    pub fn submission(scored: Option<ScoredGroups>, expectation: Expectation) -> Submission {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace::find(root.path()).unwrap();
        let (groups, scoring) = scored.map(|scored| (scored.groups, scored.scoring)).unzip();
        let problem = Problem {
            cases: cases(),
            groups: groups.unwrap_or_default(),
            scoring,
            ..Problem::for_lone_source(&root.path().join("a.py"), &workspace, &Flags::default()).unwrap()
        };
        let solution = Solution::new("a".into(), SolutionKind::Command(Vec::new()), expectation);
        Submission::on_all_cases(&Arc::new(problem), solution)
    }

    fn group(name: &str, cases: &[usize], aggregation: Aggregation, points: f64, needs: &[usize]) -> Group {
        let needs = needs.iter().copied().map(GroupId::at).collect();
        Group { needs, ..Group::scored(name, ScoreRule::of_shares(cases, aggregation, points), &[]) }
    }

    /// Three groups of two cases, worth 20, 30 and 50. Each needs the one before it.
    pub fn chain(partial_need: PartialNeed) -> ScoredGroups {
        let groups = vec![
            group("small", &[0, 1], Aggregation::Min, 20.0, &[]),
            group("medium", &[2, 3], Aggregation::Min, 30.0, &[0]),
            group("large", &[4, 5], Aggregation::Mean, 50.0, &[1]),
        ];
        ScoredGroups::summed(groups, partial_need, &cases())
    }

    /// Three cases that are worth 10, 20 and 60.
    fn weighted(aggregation: Aggregation) -> ScoreRule {
        let members =
            [10.0, 20.0, 60.0].into_iter().enumerate().map(|(index, points)| Member::case(index, points));
        ScoreRule { stops_at_rejection: false, ..ScoreRule::new(members.collect(), aggregation, None) }
    }

    fn alone(rule: ScoreRule) -> ScoredGroups {
        ScoredGroups::new(vec![Group::scored("all", rule, &[])], PartialNeed::Passes, &cases())
    }

    fn try_score(scored: &ScoredGroups, results: &[CaseResult]) -> Result<Score> {
        score(&scored.scoring, &scored.groups, results, &mut |_, _| Ok(None))
    }

    fn score_of(scored: &ScoredGroups, letters: &str) -> Score {
        try_score(scored, &results(letters)).unwrap()
    }

    fn scores(scored: &ScoredGroups, results: &[CaseResult]) -> Vec<Option<f64>> {
        try_score(scored, results).unwrap().groups.iter().map(|group| group.score).collect()
    }

    #[test]
    fn each_aggregation_gives_its_score_and_its_best() {
        for (aggregation, total, max) in [
            (Aggregation::Sum, 45.0, 90.0),
            (Aggregation::Mean, 15.0, 30.0),
            (Aggregation::Min, 5.0, 10.0),
            (Aggregation::Max, 30.0, 60.0),
        ] {
            let score = score_of(&alone(weighted(aggregation.clone())), "A12");
            assert_eq!((score.total, score.max), (Some(total), Some(max)), "{aggregation:?}");
            assert_eq!(score.cases[..4], [Some(10.0), Some(5.0), Some(30.0), None]);
        }
    }

    #[test]
    fn thirds_add_up_to_the_full_score() {
        let third = |case| group("", &[case], Aggregation::Min, 100.0 / 3.0, &[]);
        let scored = ScoredGroups::summed((0..3).map(third).collect(), PartialNeed::Fails, &cases());
        let score = score_of(&scored, "AAA");
        assert_eq!((score.total, score.max, score.is_partial), (Some(100.0), Some(100.0), false));
    }

    #[test]
    fn a_failed_group_zeroes_those_that_need_it_directly_or_not() {
        let scored = chain(PartialNeed::Fails);
        assert_eq!(score_of(&scored, "AAAAAW").total, Some(75.0));
        assert_eq!(score_of(&scored, "AAWAAA").total, Some(20.0));
        let score = score_of(&scored, "AWAAAA");
        let shown: Vec<_> = score
            .shown_groups()
            .map(|group| (group.verdict, group.score, group.failed_need.as_deref()))
            .collect();
        assert_eq!(
            shown,
            [
                (Verdict::WrongAnswer, Some(0.0), None),
                (Verdict::Accepted, Some(0.0), Some("small")),
                (Verdict::Accepted, Some(0.0), Some("medium")),
            ]
        );
    }

    #[test]
    fn a_partly_accepted_need_fails_caps_or_passes() {
        for (partial_need, total) in
            [(PartialNeed::Fails, 10.0), (PartialNeed::Caps, 50.0), (PartialNeed::Passes, 90.0)]
        {
            assert_eq!(score_of(&chain(partial_need), "A2AAAA").total, Some(total), "{partial_need:?}");
        }
    }

    #[test]
    fn members_after_a_rejection_are_left_out_only_if_the_rule_says_so() {
        let stopping = alone(ScoreRule { stops_at_rejection: true, ..weighted(Aggregation::Sum) });
        assert_eq!(score_of(&stopping, "AWA").total, Some(10.0));
        assert_eq!(score_of(&stopping, "A2A").total, Some(80.0));
        assert_eq!(score_of(&alone(weighted(Aggregation::Sum)), "AWA").total, Some(70.0));
    }

    #[test]
    fn a_group_hands_its_verdict_and_score_to_the_one_that_holds_it() {
        for (verdict, is_accepted_with_any_member, total) in [
            (GroupVerdict::WorstFailure, false, 70.0),
            (GroupVerdict::WorstFailure, true, 75.0),
            (GroupVerdict::Accepted, false, 75.0),
            (GroupVerdict::AcceptedWithAnyPoints, false, 75.0),
        ] {
            let inner = ScoreRule { verdict, is_accepted_with_any_member, ..weighted(Aggregation::Sum) };
            let mut groups = vec![Group::scored("inner", inner, &[])];
            let members = vec![Member::Group(GroupId::at(0)), Member::case(3, 5.0)];
            let outer =
                ScoreRule { stops_at_rejection: true, ..ScoreRule::new(members, Aggregation::Sum, None) };
            groups.push(Group::scored("outer", outer, &groups));
            assert_eq!(groups[1].cases, [0, 1, 2, 3]);
            let scored = ScoredGroups::new(groups, PartialNeed::Passes, &cases());
            assert_eq!(score_of(&scored, "AWAA").total, Some(total), "{verdict:?}");
        }
    }

    #[test]
    fn only_an_accepted_group_must_be_in_its_range() {
        let scored = alone(ScoreRule { range: 0.0..=50.0, ..weighted(Aggregation::Sum) });
        let error = try_score(&scored, &results("AAA")).unwrap_err();
        assert_eq!(error.to_string(), "data/all scored 90, which is outside its range of 0 to 50");
        assert_eq!(score_of(&scored, "AWA").total, Some(70.0));
    }

    #[test]
    fn a_missing_result_makes_a_score_unknown_unless_it_could_not_change_it() {
        let scored = chain(PartialNeed::Fails);
        assert_eq!(scores(&scored, &results("AAA-AA")), [Some(20.0), None, None, None]);
        assert_eq!(score_of(&scored, "AAA-AA").groups[1].verdict, Verdict::Skipped);
        assert_eq!(score_of(&scored, "AAW---").total, Some(20.0));
        assert_eq!(score_of(&scored, "AAAAW-").total, None);
    }

    #[test]
    fn a_score_program_gets_the_members_and_decides() {
        let scored = alone(weighted(Aggregation::Program(vec!["flag".into()])));
        let mut ask = |arguments: &[String], members: &[Grade]| {
            assert_eq!(arguments, ["flag"]);
            let got: Vec<_> = members.iter().map(|member| (member.verdict, member.score)).collect();
            assert_eq!(
                got,
                [(Verdict::Accepted, 10.0), (Verdict::TimeLimit, 0.0), (Verdict::Accepted, 30.0)]
            );
            Ok(Some(Grade { verdict: Verdict::Accepted, score: 7.0 }))
        };
        let score = score(&scored.scoring, &scored.groups, &results("AT2"), &mut ask).unwrap();
        assert_eq!((score.total, score.max), (Some(7.0), None));
    }

    #[test]
    fn a_compile_error_scores_zero_unless_the_lowest_score_is_best() {
        let ScoredGroups { groups, mut scoring } = chain(PartialNeed::Fails);
        let score = of_compile_error(&scoring, &groups);
        assert_eq!((score.total, score.max), (Some(0.0), Some(100.0)));
        scoring.is_minimised = true;
        let score = of_compile_error(&scoring, &groups);
        assert_eq!((score.total, score.max), (None, None));
    }

    #[test]
    fn a_group_without_a_rule_has_no_part_in_the_score() {
        let mut scored = chain(PartialNeed::Fails);
        scored.groups.push(Group { name: "other".into(), cases: vec![6], ..Group::default() });
        assert_eq!(scores(&scored, &results("AAAAAAW")), [20.0, 30.0, 50.0, 100.0].map(Some));
        assert!(!cases_that_count(&scored.scoring, &scored.groups, &[])[6]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn leaving_out_the_cases_that_do_not_count_changes_no_score(
            groups in prop::collection::vec(
                (prop::collection::btree_set(0..CASES, 1..5), any::<bool>(), any::<u8>()), 1..5),
            letters in "(T|1|2|3|A|A|A|A){8}",
            order in Just(Vec::from_iter(0..CASES)).prop_shuffle(),
            partial_need in prop::sample::select(&[PartialNeed::Fails, PartialNeed::Caps, PartialNeed::Passes][..]),
        ) {
            let mut stated = Vec::new();
            for (index, (cases, is_min, need_bits)) in groups.into_iter().enumerate() {
                let aggregation = if is_min { Aggregation::Min } else { Aggregation::Mean };
                let needs: Vec<_> = (0..index).filter(|needed| need_bits >> needed & 1 == 1).collect();
                stated.push(group("", &Vec::from_iter(cases), aggregation, 12.0, &needs));
            }
            let scored = ScoredGroups::summed(stated, partial_need, &cases());
            let all = results(&letters);
            let mut some = Vec::new();
            for index in order {
                if cases_that_count(&scored.scoring, &scored.groups, &some)[index] {
                    some.push(all[index].clone());
                }
            }
            some.sort_by_key(|result| result.index);
            prop_assert!(scores(&scored, &all).iter().all(Option::is_some));
            prop_assert_eq!(scores(&scored, &some), scores(&scored, &all));
        }
    }
}
