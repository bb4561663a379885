//! Groups of cases, and the `[[groups]]` tables that state them.
//!
//! A package's own groups are read into the same type, so scoring knows nothing of formats.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::generate::Generate;
use super::toml_file::{SettingsLine, ShapeText, TomlFile, unknown};
use crate::files;
use crate::pattern::Pattern;

pub const MAX_GROUPS: usize = 500;

/// A group's position in its problem's list. It changes when groups are added, so it is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(usize);

impl GroupId {
    pub fn at(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

/// Cases that are scored together, or whose inputs are made and checked by the same rules.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Indices of the problem's cases, rising, with those of the groups inside it.
    /// A case may be in several groups, or in none.
    pub cases: Vec<usize>,
    /// `None` if it has no part in the score.
    pub score: Option<ScoreRule>,
    /// The groups that must be accepted for this one to score. They make no circle.
    pub needs: Vec<GroupId>,
    /// The `input` key, not parsed yet.
    pub shape: Option<ShapeText>,
    /// The `where` key, not parsed yet.
    pub condition: Option<ShapeText>,
    pub generate: Option<Generate>,
    /// Where its generated cases are written, which may not exist yet. `None` if it takes no new cases.
    pub folder: Option<PathBuf>,
    /// The `cases` key.
    pub patterns: Vec<Pattern>,
    /// The line of its `name`. `None` for a group that no `[[groups]]` table states.
    pub place: Option<SettingsLine>,
}

/// How a group's score and verdict follow from those of its members.
#[derive(Clone, Debug)]
pub struct ScoreRule {
    /// A group that is a member comes earlier in the problem's list.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// The aggregate is multiplied by this.
    pub factor: f64,
    /// The best score, if there is one.
    pub full: Option<f64>,
    /// An accepted group that scores anything else shows a fault of the problem.
    pub range: RangeInclusive<f64>,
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
    Group(GroupId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aggregation {
    Sum,
    Mean,
    Min,
    Max,
    Product,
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

impl ScoreRule {
    /// The members must earn nothing when they are rejected, and never less.
    pub fn new(members: Vec<Member>, aggregation: Aggregation, full: Option<f64>) -> Self {
        Self {
            members,
            stops_at_rejection: matches!(aggregation, Aggregation::Min | Aggregation::Product),
            aggregation,
            factor: 1.0,
            full,
            range: f64::NEG_INFINITY..=f64::INFINITY,
            ignores_samples: false,
            verdict: GroupVerdict::FirstFailure,
            is_accepted_with_any_member: false,
            is_shown: true,
        }
    }

    /// `points` times the aggregate of the cases' shares.
    pub fn of_shares(cases: &[usize], aggregation: Aggregation, points: f64) -> Self {
        let members = cases.iter().map(|&index| Member::case(index, 1.0)).collect();
        Self { factor: points, ..Self::new(members, aggregation, Some(points)) }
    }
}

impl Group {
    /// A group that holds the members of `rule`. The groups among them are in `earlier`.
    pub fn scored(name: &str, rule: ScoreRule, earlier: &[Self]) -> Self {
        let mut cases = Vec::new();
        for member in &rule.members {
            match *member {
                Member::Case { index, .. } => cases.push(index),
                Member::Group(inner) => cases.extend(&earlier[inner.index()].cases),
            }
        }
        cases.sort_unstable();
        cases.dedup();
        Self { name: name.to_owned(), cases, score: Some(rule), ..Self::default() }
    }

    /// A stated group, once its cases have been found.
    pub fn with_cases(self, cases: Vec<usize>) -> Self {
        let score = self.score.map(|rule| ScoreRule::of_shares(&cases, rule.aggregation, rule.factor));
        Self { cases, score, ..self }
    }

    /// Whether it comes from `[[groups]]`, and not from a package's own scoring.
    pub fn is_stated(&self) -> bool {
        self.place.is_some()
    }

    pub fn holds(&self, case: usize) -> bool {
        self.cases.binary_search(&case).is_ok()
    }
}

/// The names along a chain of needs that ends where it began, and the first group of that chain.
pub fn circle_of_needs(groups: &[Group]) -> Option<(&Group, String)> {
    let mut is_free = vec![false; groups.len()];
    let is_newly_free = |group: usize, is_free: &[bool]| {
        !is_free[group] && groups[group].needs.iter().all(|needed| is_free[needed.index()])
    };
    while let Some(group) = (0..groups.len()).find(|&group| is_newly_free(group, &is_free)) {
        is_free[group] = true;
    }
    // Each group that is left needs another that is left.
    let mut chain = vec![is_free.iter().position(|free| !free)?];
    loop {
        let next = groups[*chain.last()?].needs.iter().find(|needed| !is_free[needed.index()])?.index();
        let earlier = chain.iter().position(|&group| group == next);
        chain.push(next);
        if let Some(start) = earlier {
            let names: Vec<&str> = chain[start..].iter().map(|&group| groups[group].name.as_str()).collect();
            return Some((&groups[next], names.join(" needs ")));
        }
    }
}

/// One `[[groups]]` table, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    name: Spanned<String>,
    points: Option<Spanned<f64>>,
    cases: Option<Spanned<OneOrMore>>,
    #[serde(default)]
    scoring: ScoringKey,
    needs: Option<Spanned<OneOrMore>>,
    input: Option<Spanned<String>>,
    #[serde(rename = "where")]
    condition: Option<Spanned<String>>,
    generate: Option<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ScoringKey {
    #[default]
    Min,
    Sum,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text, or a list of texts")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl OneOrMore {
    fn texts(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::More(texts) => texts,
        }
    }
}

/// The groups have no cases yet. All of them are scored if any states points.
pub(super) fn read_groups(tables: &[GroupTable], file: &TomlFile) -> Result<Vec<Group>> {
    if let Some(extra) = tables.get(MAX_GROUPS) {
        let message = format!("there are more than the limit of {MAX_GROUPS} groups");
        bail!(file.error_at(extra.name.span().start, &message));
    }
    let names: Vec<&str> = tables.iter().map(|table| table.name.get_ref().as_str()).collect();
    let is_scored = tables.iter().any(|table| table.points.is_some());
    let mut groups: Vec<Group> = Vec::new();
    for table in tables {
        let group = table.read(&names, is_scored, file)?;
        // On Windows and macOS, names that differ only in letter case are one folder.
        if groups.iter().any(|other| other.name.to_lowercase() == group.name.to_lowercase()) {
            bail!(file.error_at(table.name.span().start, &format!("two groups are named `{}`", group.name)));
        }
        groups.push(group);
    }
    if let Some((Group { place: Some(place), .. }, chain)) = circle_of_needs(&groups) {
        bail!(place.error(&format!("`needs` goes in a circle: {chain}")));
    }
    Ok(groups)
}

pub(super) fn read_points(written: &Spanned<f64>, what: &str, file: &TomlFile) -> Result<f64> {
    match *written.get_ref() {
        points if points.is_finite() && points >= 0.0 => Ok(points),
        _ => Err(file.error_at(written.span().start, &format!("{what} must be a number from 0 up"))),
    }
}

impl GroupTable {
    fn read(&self, names: &[&str], is_scored: bool, file: &TomlFile) -> Result<Group> {
        let name = self.name.get_ref();
        let place = file.place(self.name.span().start);
        if !files::stays_inside(name) || name.split('/').any(|part| part.is_empty() || files::is_litter(part))
        {
            bail!(
                place.error(&format!("a group's name is also that of its folder, so it cannot be `{name}`"))
            );
        }
        let mut patterns = Vec::new();
        if let Some(written) = &self.cases {
            for text in written.get_ref().texts() {
                let at_its_place = |error| file.error_at(written.span().start, &format!("{error:#}"));
                patterns.push(Pattern::new(text).map_err(at_its_place)?);
            }
        }
        let mut needs = Vec::new();
        if let Some(written) = &self.needs {
            for needed in written.get_ref().texts() {
                let no_such_group = || file.error_at(written.span().start, &unknown("group", needed, names));
                let index = names.iter().position(|name| name == needed).ok_or_else(no_such_group)?;
                needs.push(GroupId(index));
            }
        }
        let points =
            self.points.as_ref().map_or(Ok(0.0), |written| read_points(written, "`points`", file))?;
        let aggregation = match self.scoring {
            ScoringKey::Min => Aggregation::Min,
            // The cases share the points equally, so their sum is the points times the mean share.
            ScoringKey::Sum => Aggregation::Mean,
        };
        Ok(Group {
            name: name.clone(),
            cases: Vec::new(),
            score: is_scored.then(|| ScoreRule::of_shares(&[], aggregation, points)),
            needs,
            shape: self.input.as_ref().map(|written| ShapeText::read(written, file)),
            condition: self.condition.as_ref().map(|written| ShapeText::read(written, file)),
            generate: self.generate.as_ref().map(|written| Generate::read(written, file)).transpose()?,
            folder: None,
            patterns,
            place: Some(place),
        })
    }
}
