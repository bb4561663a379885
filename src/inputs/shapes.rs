//! A problem's shape and those of its groups, each narrowed by its `where`.

use std::collections::BTreeMap;

use anyhow::{Error, Result, bail};

use super::validity::{MisfitScope, Violation};
use crate::config::{PROBLEM_FILE, ShapeText};
use crate::files;
use crate::problem::{Group, GroupId, Problem};
use crate::shape::{Sample, Shape, ShapeError};

/// How many ways of drawing an input may lead nowhere before there is taken to be none.
const ATTEMPTS_AT_DEAD_ENDS: u64 = 8;

/// Where a group is an `Option`, `None` stands for the problem as a whole.
pub struct Shapes<'a> {
    problem: &'a Problem,
    /// `None` if only groups have an `input`.
    whole: Option<StatedShape<'a>>,
    /// The groups that have an `input` or a `where`.
    of_groups: BTreeMap<GroupId, StatedShape<'a>>,
    /// The groups share out all the inputs, so one that fits the shape of none is not valid.
    needs_a_group: bool,
}

/// A shape, with the settings that it comes from.
#[derive(Clone)]
struct StatedShape<'a> {
    shape: Shape,
    text: &'a ShapeText,
    /// Each `where` that narrows it, with the shape as it was before that.
    conditions: Vec<(&'a ShapeText, Shape)>,
}

fn located(text: &ShapeText, error: &ShapeError) -> Error {
    text.error_at(error.line, error.column, &error.message)
}

impl<'a> StatedShape<'a> {
    /// `inherited` stands in for a missing `input`. `None` if neither key is there.
    fn of(
        problem: &Problem,
        input: Option<&'a ShapeText>,
        condition: Option<&'a ShapeText>,
        inherited: Option<&Self>,
    ) -> Result<Option<Self>> {
        let mut stated = match (input, condition, inherited) {
            (Some(text), ..) => {
                let shape = Shape::parse(&text.text).map_err(|error| located(text, &error))?;
                Self { shape, text, conditions: Vec::new() }
            }
            (None, Some(_), Some(inherited)) => inherited.clone(),
            (None, Some(condition), None) => {
                let message = format!("`where` narrows the shape, but {PROBLEM_FILE} has no `input` for it");
                bail!(condition.error_at(1, 1, &message));
            }
            (None, None, _) => return Ok(None),
        };
        if let Some(condition) = condition {
            let narrowed =
                stated.shape.narrowed(&condition.text).map_err(|error| located(condition, &error))?;
            stated.conditions.push((condition, std::mem::replace(&mut stated.shape, narrowed)));
        }
        // A shape prints without its comments.
        if !stated.shape.to_string().is_ascii() || condition.is_some_and(|clause| !clause.text.is_ascii()) {
            files::require_known_encoding(&stated.text.file, &problem.encoding)?;
        }
        Ok(Some(stated))
    }
}

impl<'a> Shapes<'a> {
    /// `None` if neither the problem nor any group has a shape.
    pub fn of(problem: &'a Problem) -> Result<Option<Self>> {
        let settings = &problem.settings;
        let whole = StatedShape::of(problem, settings.shape.as_ref(), settings.condition.as_ref(), None)?;
        let mut of_groups = BTreeMap::new();
        for (id, Group { shape, condition, .. }) in problem.group_ids().zip(&problem.groups) {
            let stated = StatedShape::of(problem, shape.as_ref(), condition.as_ref(), whole.as_ref())?;
            of_groups.extend(stated.map(|stated| (id, stated)));
        }
        if whole.is_none() && of_groups.is_empty() {
            return Ok(None);
        }
        // A single group without points only sets some cases apart. A package's own groups, and `generate` at
        // the top level, have cases that no group's shape is about.
        let are_subtasks =
            of_groups.len() > 1 || of_groups.keys().any(|&id| problem.group(id).score.is_some());
        let is_open = |id: GroupId| {
            let group = problem.group(id);
            let is_reported = group.score.as_ref().is_some_and(|score| score.is_shown);
            !of_groups.contains_key(&id) && (group.is_stated() || is_reported)
        };
        let needs_a_group = are_subtasks && !problem.group_ids().any(is_open) && settings.generate.is_none();
        Ok(Some(Self { problem, whole, of_groups, needs_a_group }))
    }

    pub(super) fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// The groups that have an `input` or a `where`.
    pub fn narrowed_groups(&self) -> impl Iterator<Item = GroupId> {
        self.of_groups.keys().copied()
    }

    /// An input that is in no narrowed group must fit the shape of one of these, if there are any.
    pub fn alternatives(&self) -> Vec<GroupId> {
        self.narrowed_groups().filter(|_| self.needs_a_group).collect()
    }

    pub fn has_own_input(&self, group: Option<GroupId>) -> bool {
        group.is_some_and(|group| self.problem.group(group).shape.is_some())
    }

    /// False only in a problem without an `input` at the top level.
    pub fn describes(&self, group: Option<GroupId>) -> bool {
        self.stated(group).is_some()
    }

    /// Whether an input in these groups is held against any shape.
    pub fn applies_to(&self, groups: &[GroupId]) -> bool {
        self.whole.is_some() || self.needs_a_group || groups.iter().any(|it| self.of_groups.contains_key(it))
    }

    fn stated(&self, group: Option<GroupId>) -> Option<&StatedShape<'a>> {
        group.and_then(|group| self.of_groups.get(&group)).or(self.whole.as_ref())
    }

    fn described(&self, group: Option<GroupId>) -> &StatedShape<'a> {
        self.stated(group).expect("inputs are made and read only for a group that has a shape")
    }

    /// The one that makes the inputs of `group`, which it [`describes`](Self::describes).
    pub fn shape(&self, group: Option<GroupId>) -> &Shape {
        &self.described(group).shape
    }

    /// The `input` that the lines of [`Self::shape`] are in.
    pub fn text(&self, group: Option<GroupId>) -> &'a ShapeText {
        self.described(group).text
    }

    /// The groups whose shapes together make the inputs of `group`. There is at least one.
    pub(super) fn parts_of(&self, group: Option<GroupId>) -> Vec<Option<GroupId>> {
        match group {
            None if self.needs_a_group || self.whole.is_none() => self.narrowed_groups().map(Some).collect(),
            // The problem's shape all but never makes a path by chance, and a group's `input` may make nothing else.
            None => {
                let with_input = self.narrowed_groups().map(Some).filter(|&it| self.has_own_input(it));
                [None].into_iter().chain(with_input).collect()
            }
            Some(_) => vec![group],
        }
    }

    /// The texts of the settings that decide which inputs are made for `group`.
    pub fn settings_of(&self, group: Option<GroupId>) -> Vec<&str> {
        let StatedShape { text, conditions, .. } = self.described(group);
        let texts = [*text].into_iter().chain(conditions.iter().map(|(condition, _)| *condition));
        texts.map(|text| text.text.as_str()).collect()
    }

    /// `None` if `text` fits the problem, and each of `groups` or else some group.
    pub(super) fn misfit(
        &self,
        groups: &[GroupId],
        text: &[u8],
        mut on_fit: impl FnMut(Option<GroupId>, &Sample),
    ) -> Option<Violation> {
        let name = |group| self.problem.group(group).name.clone();
        let own: Vec<_> = groups.iter().copied().filter(|group| self.of_groups.contains_key(group)).collect();
        for group in self.whole.iter().map(|_| None).chain(own.iter().copied().map(Some)) {
            match self.shape(group).read(text) {
                Ok(sample) => on_fit(group, &sample),
                Err(misfit) => {
                    let scope = group.map(name).map_or(MisfitScope::Problem, MisfitScope::Group);
                    return Some(Violation::Misfit { misfit, scope });
                }
            }
        }
        let mut last = None;
        if own.is_empty() {
            for group in self.alternatives() {
                let misfit = self.shape(Some(group)).read(text).err()?;
                last = Some(Violation::Misfit { misfit, scope: MisfitScope::EveryGroup(name(group)) });
            }
        }
        last
    }

    /// Whether the shape of any group reads `text`.
    pub(super) fn fits_a_group(&self, text: &[u8]) -> bool {
        self.of_groups.values().any(|stated| stated.shape.read(text).is_ok())
    }

    /// For an input that the shape of one of `groups` has made. Only a group's own `input` can make one that
    /// the problem's shape refuses.
    pub(super) fn misfit_of_drawn(&self, groups: &[GroupId], text: &[u8]) -> Option<Violation> {
        let mut own = groups.iter().copied().filter(|&group| self.has_own_input(Some(group))).peekable();
        let whole = own.peek().and(self.whole.as_ref())?;
        let misfit = whole.shape.read(text).err()?;
        let Some(group) = own.find(|&group| self.shape(Some(group)).read(text).is_ok()) else {
            return Some(Violation::Misfit { misfit, scope: MisfitScope::Problem });
        };
        let condition = whole.conditions.iter().find(|(_, without_it)| without_it.read(text).is_ok());
        let scope = MisfitScope::WiderGroup {
            name: self.problem.group(group).name.clone(),
            allowing: Box::new(self.text(Some(group)).clone()),
            refusing: Box::new(condition.map_or(whole.text, |(condition, _)| condition).clone()),
        };
        Some(Violation::Misfit { misfit, scope })
    }

    /// An input from the shape of `group`. `attempt` makes one in the way that its number, from 0, picks.
    pub(super) fn draw(
        &self,
        group: Option<GroupId>,
        attempt: impl Fn(&Shape, u64) -> Result<Sample, ShapeError>,
    ) -> Result<Sample> {
        past_dead_ends(self.shape(group), attempt).map_err(|error| self.explain(group, &error))
    }

    /// As [`Shape::stored`], but an attempt that leads to a dead end gives way to the next ones.
    pub fn stored(&self, group: Option<GroupId>, seed: u64, place: u64, attempt: u64) -> Result<Sample> {
        self.draw(group, |shape, more| shape.stored(seed, place, attempt + more))
    }

    /// A dead end is the fault of the last condition without which there is an input.
    fn explain(&self, group: Option<GroupId>, error: &ShapeError) -> Error {
        let stated = self.described(group);
        for (condition, without_it) in stated.conditions.iter().rev() {
            if error.is_dead_end
                && past_dead_ends(without_it, |shape, attempt| shape.stored(0, 0, attempt)).is_ok()
            {
                let of_group =
                    group.map(|group| format!(", for the group `{}`", self.problem.group(group).name));
                let message = "no input of the shape was found that meets this `where`";
                return condition.error_at(1, 1, &format!("{message}{}", of_group.unwrap_or_default()));
            }
        }
        located(stated.text, error)
    }
}

fn past_dead_ends(
    shape: &Shape,
    attempt: impl Fn(&Shape, u64) -> Result<Sample, ShapeError>,
) -> Result<Sample, ShapeError> {
    match attempt(shape, 0) {
        Err(first) if first.is_dead_end => {
            (1..ATTEMPTS_AT_DEAD_ENDS).find_map(|later| attempt(shape, later).ok()).ok_or(first)
        }
        first => first,
    }
}
