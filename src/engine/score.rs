//! The one function that turns the results of cases into scores, whatever the problem's format.
//!
//! A case that has no result makes a score unknown, unless the score is the same whatever it would get.

use std::cell::OnceCell;

use anyhow::{Result, bail};

use crate::check::Award;
use crate::judge::{CaseResult, Grade};
use crate::problem::{Aggregation, GroupVerdict, Member, PartialNeed, ScoreGroup, Scoring};
use crate::verdict::{Verdict, is_within, text_of_score};

/// Runs the problem's own program on a group's members, with these arguments. `None` leaves the group unknown.
pub type AskProgram<'a> = &'a mut dyn FnMut(&[String], &[Grade]) -> Result<Option<Grade>>;

const WORST_FIRST: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
    Verdict::Presentation,
];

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

/// What is known of one case.
#[derive(Clone, Copy)]
enum Known {
    Nothing,
    Rejected(Verdict),
    Accepted(Award),
}

struct Scorer<'a> {
    scoring: &'a Scoring,
    cases: Vec<Known>,
    /// For each group, the largest share that it allows the groups that need it.
    allowances: Vec<OnceCell<Option<f64>>>,
}

/// The least of some shares. One that is unknown does not matter beside a zero.
fn least(shares: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let mut least = Some(1.0_f64);
    for share in shares {
        if share == Some(0.0) {
            return share;
        }
        least = least.zip(share).map(|(least, share)| least.min(share));
    }
    least
}

/// Without the noise of binary fractions, so that three thirds of 100 are 100.
fn rounded(score: f64) -> f64 {
    let billionths = (score * 1e9).round();
    if billionths.abs() < 1e15 { billionths / 1e9 + 0.0 } else { score }
}

impl<'a> Scorer<'a> {
    fn new(scoring: &'a Scoring, cases: Vec<Known>) -> Self {
        Self { scoring, cases, allowances: vec![OnceCell::new(); scoring.groups.len()] }
    }

    fn of_results(scoring: &'a Scoring, results: &[CaseResult]) -> Self {
        let mut cases = vec![Known::Nothing; scoring.originals.len()];
        for result in results {
            let Some(index) = result.index else { continue };
            cases[index] = match result.verdict {
                Verdict::Accepted | Verdict::Partial => Known::Accepted(result.award.unwrap_or(Award::FULL)),
                Verdict::Skipped | Verdict::Ran | Verdict::JudgeError => Known::Nothing,
                failure => Known::Rejected(failure),
            };
        }
        Self::new(scoring, cases)
    }

    /// The largest share that the groups which this one needs allow its cases.
    fn cap(&self, group: &ScoreGroup) -> Option<f64> {
        least(group.needs.iter().map(|&needed| self.allowance(needed)))
    }

    fn allowance(&self, group: usize) -> Option<f64> {
        let of_case = |index: usize| match (self.cases[index], self.scoring.partial_need) {
            (Known::Nothing, _) => None,
            (Known::Rejected(_), _) => Some(0.0),
            (Known::Accepted(Award::Share(share)), PartialNeed::Caps) => Some(share),
            (Known::Accepted(award), PartialNeed::Fails) if award.verdict() == Verdict::Partial => Some(0.0),
            (Known::Accepted(_), _) => Some(1.0),
        };
        *self.allowances[group].get_or_init(|| {
            let own = self.scoring.cases_of(group).into_iter().map(of_case);
            least(own.chain([self.cap(&self.scoring.groups[group])]))
        })
    }

    fn grade_of_case(&self, index: usize, points: f64, rejected_points: f64, cap: f64) -> Option<Grade> {
        let accepted = |score| Some(Grade { verdict: Verdict::Accepted, score });
        match self.cases[index] {
            Known::Nothing => None,
            Known::Rejected(verdict) => Some(Grade { verdict, score: rejected_points }),
            Known::Accepted(Award::Share(share)) => accepted(points * share.min(cap)),
            Known::Accepted(Award::Points { points, .. }) => accepted(points),
        }
    }

    /// The grades of the members that count, in order. `groups` has those of the groups before this one.
    fn members(&self, group: &ScoreGroup, cap: f64, groups: &[Option<Grade>]) -> Vec<Option<Grade>> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match *member {
                Member::Case { index, points, rejected_points } => {
                    self.grade_of_case(index, points, rejected_points, cap)
                }
                Member::Group(inner) => groups[inner],
            };
            grades.push(grade);
            if group.stops_at_rejection && grade.is_some_and(|grade| grade.verdict != Verdict::Accepted) {
                break;
            }
        }
        grades
    }

    fn grade(&self, group: &ScoreGroup, groups: &[Option<Grade>], ask: AskProgram) -> Result<Option<Grade>> {
        let Some(cap) = self.cap(group) else { return Ok(None) };
        if cap == 0.0 {
            return Ok(Some(Grade { verdict: Verdict::WrongAnswer, score: 0.0 }));
        }
        let members: Option<Vec<Grade>> = self.members(group, cap, groups).into_iter().collect();
        let Some(mut members) = members else { return Ok(None) };
        if group.ignores_samples {
            members.drain(..members.len().saturating_sub(1));
        }
        let scores = members.iter().map(|member| member.score);
        let aggregate = match &group.aggregation {
            _ if members.is_empty() => 0.0,
            Aggregation::Sum => scores.sum(),
            Aggregation::Mean => scores.sum::<f64>() / members.len() as f64,
            Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
            Aggregation::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            Aggregation::Program(arguments) => return ask(arguments, &members),
        };
        let score = aggregate * group.factor;
        Ok(Some(Grade { verdict: verdict_of(group, &members, score), score }))
    }

    fn grades(&self, ask: AskProgram) -> Result<Vec<Option<Grade>>> {
        let mut grades = Vec::new();
        for group in &self.scoring.groups {
            grades.push(self.grade(group, &grades, ask)?);
        }
        Ok(grades)
    }

    fn grades_without_program(&self) -> Vec<Option<Grade>> {
        self.grades(&mut |_, _| Ok(None)).expect("only the program can fail")
    }

    fn scores_of_cases(&self) -> Vec<Option<f64>> {
        let share = |index| self.grade_of_case(index, 1.0, 0.0, 1.0);
        let mut grades: Vec<_> = (0..self.cases.len()).map(share).collect();
        for member in self.scoring.groups.iter().rev().flat_map(|group| &group.members) {
            if let Member::Case { index, points, rejected_points } = *member {
                grades[index] = self.grade_of_case(index, points, rejected_points, 1.0);
            }
        }
        grades.into_iter().map(|grade| Some(rounded(grade?.score))).collect()
    }
}

fn verdict_of(group: &ScoreGroup, members: &[Grade], score: f64) -> Verdict {
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    let failure = match group.verdict {
        _ if group.is_accepted_with_any_member && has(&Verdict::Accepted) => None,
        GroupVerdict::Accepted => None,
        GroupVerdict::AcceptedWithAnyPoints => (score <= 0.0).then_some(Verdict::WrongAnswer),
        GroupVerdict::FirstFailure => {
            members.iter().map(|member| member.verdict).find(|own| own.is_failure())
        }
        GroupVerdict::WorstFailure => WORST_FIRST.into_iter().find(has),
    };
    failure.unwrap_or(Verdict::Accepted)
}

/// For each group, the best score: as stated, or else what passing every case earns, if that is fixed.
fn best_scores(scoring: &Scoring) -> Vec<Option<f64>> {
    let passed = if scoring.has_open_points { Known::Nothing } else { Known::Accepted(Award::FULL) };
    let reached = Scorer::new(scoring, vec![passed; scoring.originals.len()]).grades_without_program();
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
        let positions: Vec<usize> = scoring.cases_of(index).into_iter().filter_map(result_of).collect();
        let failed_need = group.needs.iter().find(|&&needed| scorer.allowance(needed) == Some(0.0));
        groups.push(GroupScore {
            name: group.name.clone(),
            verdict: verdict_of_cases(positions.iter().map(|&position| results[position].verdict)),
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
fn verdict_of_cases(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    match Verdict::overall(verdicts.clone()) {
        Verdict::Accepted if verdicts.into_iter().any(|verdict| verdict == Verdict::Skipped) => {
            Verdict::Skipped
        }
        overall => overall,
    }
}

/// For each case, whether its result could still change a score. More results never turn one from `false`.
pub fn cases_that_count(scoring: &Scoring, results: &[CaseResult]) -> Vec<bool> {
    let scorer = Scorer::of_results(scoring, results);
    let grades = scorer.grades_without_program();
    let mut cases = vec![false; scorer.cases.len()];
    let mut is_left_out = vec![false; scoring.groups.len()];
    for (index, group) in scoring.groups.iter().enumerate().rev() {
        let is_decided = is_left_out[index] || scorer.cap(group) == Some(0.0);
        let counting = if is_decided { 0 } else { scorer.members(group, 1.0, &grades).len() };
        for (position, member) in group.members.iter().enumerate() {
            match *member {
                Member::Case { index, .. } => cases[index] |= position < counting,
                Member::Group(inner) => is_left_out[inner] = position >= counting,
            }
        }
    }
    cases
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
