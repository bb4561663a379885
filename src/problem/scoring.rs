//! How a problem's cases add up to a score. Every format's rules are read into these terms.

use std::collections::HashMap;
use std::mem::discriminant;
use std::ops::RangeInclusive;

use super::case::{Case, CaseOptions, ScoreScale};
use crate::data::Data;
use crate::files;
use crate::source::Source;

pub struct Scoring {
    /// Each comes after the groups that are its members. `needs` make no circle.
    pub groups: Vec<ScoreGroup>,
    /// The group whose score is the solution's.
    pub root: usize,
    /// The lowest score is the best.
    pub is_minimised: bool,
    pub partial_need: PartialNeed,
    /// What [`Aggregation::Program`] runs. The ICPC format calls it a grader.
    pub program: Option<Source>,
    /// For each case, the first one that is the same run. Loading fills it in.
    pub originals: Vec<usize>,
    /// The jury gives cases any number of points. Loading fills it in.
    pub has_open_points: bool,
}

/// What a partly accepted case does to the groups that need its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartialNeed {
    Fails,
    /// None of their cases earns a larger share than it did.
    Caps,
    Passes,
}

#[derive(Clone, Debug)]
pub struct ScoreGroup {
    pub name: String,
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// The aggregate is multiplied by this.
    pub factor: f64,
    /// The best score, if there is one.
    pub full: Option<f64>,
    /// An accepted group that scores anything else shows a fault of the problem.
    pub range: RangeInclusive<f64>,
    /// Groups of cases that must be accepted for this one to score.
    pub needs: Vec<usize>,
    /// The members after the first rejected one are left out.
    pub stops_at_rejection: bool,
    /// Only the last member counts.
    pub ignores_samples: bool,
    pub verdict: GroupVerdict,
    pub is_accepted_with_any_member: bool,
    /// A group that only adds up the others is not reported.
    pub is_shown: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Member {
    /// A case, and what it earns when it is accepted and when it is not.
    Case {
        index: usize,
        points: f64,
        rejected_points: f64,
    },
    Group(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aggregation {
    Sum,
    Mean,
    Min,
    Max,
    /// The problem's own program gives the score and the verdict. It gets these arguments.
    Program(Vec<String>),
}

/// The verdict that a group hands to the one that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroupVerdict {
    WorstFailure,
    FirstFailure,
    Accepted,
    AcceptedWithAnyPoints,
}

impl Member {
    pub fn case(index: usize, points: f64) -> Self {
        Self::Case { index, points, rejected_points: 0.0 }
    }
}

impl ScoreGroup {
    /// The members must earn nothing when they are rejected, and never less.
    pub fn new(name: &str, members: Vec<Member>, aggregation: Aggregation, full: Option<f64>) -> Self {
        Self {
            name: name.to_owned(),
            members,
            stops_at_rejection: aggregation == Aggregation::Min,
            aggregation,
            factor: 1.0,
            full,
            range: f64::NEG_INFINITY..=f64::INFINITY,
            needs: Vec::new(),
            ignores_samples: false,
            verdict: GroupVerdict::FirstFailure,
            is_accepted_with_any_member: false,
            is_shown: true,
        }
    }

    /// A group that earns `points` times the least or the mean share of its cases.
    pub fn of_shares(name: &str, cases: &[usize], aggregation: Aggregation, points: f64) -> Self {
        let members = cases.iter().map(|&index| Member::case(index, 1.0)).collect();
        Self { factor: points, ..Self::new(name, members, aggregation, Some(points)) }
    }
}

impl Scoring {
    pub fn new(groups: Vec<ScoreGroup>, root: usize, partial_need: PartialNeed) -> Self {
        Self {
            groups,
            root,
            is_minimised: false,
            partial_need,
            program: None,
            originals: Vec::new(),
            has_open_points: false,
        }
    }

    /// The score is the sum of the groups' scores.
    pub fn sum_of(mut groups: Vec<ScoreGroup>, partial_need: PartialNeed) -> Self {
        let root = groups.len();
        let members = (0..root).map(Member::Group).collect();
        let full = groups.iter().map(|group| group.full).sum();
        groups.push(ScoreGroup {
            verdict: GroupVerdict::AcceptedWithAnyPoints,
            is_shown: false,
            ..ScoreGroup::new("", members, Aggregation::Sum, full)
        });
        Self::new(groups, root, partial_need)
    }

    /// The indices of a group's cases, at any depth.
    pub fn cases_of(&self, group: usize) -> Vec<usize> {
        let mut cases = Vec::new();
        for member in &self.groups[group].members {
            match *member {
                Member::Case { index, .. } => cases.push(index),
                Member::Group(inner) => cases.extend(self.cases_of(inner)),
            }
        }
        cases
    }

    /// Fills in what follows from the problem's cases.
    pub(super) fn complete(&mut self, cases: &[Case]) {
        self.has_open_points = cases.iter().any(|case| matches!(case.scale(), ScoreScale::Points { .. }));
        self.find_originals(cases);
    }

    /// Packages put one case into several groups by linking to its files.
    fn find_originals(&mut self, cases: &[Case]) {
        let real = |data: &Data| data.path().map(files::real);
        let mut by_files: HashMap<_, Vec<usize>> = HashMap::new();
        self.originals = (0..cases.len()).collect();
        for (index, case) in cases.iter().enumerate() {
            let Some(input) = real(&case.input) else { continue };
            let earlier = by_files.entry((input, case.answer.as_ref().map(real))).or_default();
            match earlier.iter().find(|&&other| are_run_alike(case, &cases[other])) {
                Some(&original) => self.originals[index] = original,
                None => earlier.push(index),
            }
        }
    }
}

fn are_run_alike(first: &Case, second: &Case) -> bool {
    let usual = CaseOptions::default();
    let [first, second] = [first, second].map(|case| case.options.as_deref().unwrap_or(&usual));
    first.comparison == second.comparison
        && first.checker_arguments == second.checker_arguments
        && first.solution_arguments == second.solution_arguments
        && first.files == second.files
        && discriminant(&first.scale) == discriminant(&second.scale)
}
