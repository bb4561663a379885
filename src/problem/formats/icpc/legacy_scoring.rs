//! Scoring in the legacy format, where every folder is a group and `testdata.yaml` says how it adds up.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::metadata::Metadata;
use super::yaml::{Yaml, as_number, as_text, as_words};
use crate::files;
use crate::problem::case::{Case, ScoreScale};
use crate::problem::scoring::{Aggregation, GroupVerdict, Member, PartialNeed, ScoreGroup, Scoring};
use crate::source::Source;

pub const SETTINGS_FILE: &str = "testdata.yaml";

/// A folder inherits each of these from the one above it.
#[derive(Clone)]
struct Settings {
    stops_at_rejection: bool,
    has_custom_grader: bool,
    flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    range: RangeInclusive<f64>,
}

struct Reader<'a> {
    data_dir: PathBuf,
    metadata: &'a Metadata,
    cases: &'a mut [Case],
    has_grader: bool,
    is_minimised: bool,
    groups: Vec<ScoreGroup>,
}

pub fn read(
    data_dir: PathBuf,
    metadata: &Metadata,
    cases: &mut [Case],
    grader: Option<Source>,
) -> Result<Scoring> {
    let yaml = &metadata.yaml;
    let general = yaml.root.get("grading").unwrap_or(&yaml.root["scoring"]);
    let usual = Settings {
        stops_at_rejection: true,
        has_custom_grader: false,
        flags: Vec::new(),
        accept_score: 1.0,
        reject_score: 0.0,
        range: f64::NEG_INFINITY..=f64::INFINITY,
    };
    let settings = usual.changed_by(general).with_context(|| files::shown(&yaml.path))?;
    let is_minimised = general["objective"] == "min";
    let all = 0..cases.len();
    let mut reader =
        Reader { data_dir, metadata, cases, has_grader: grader.is_some(), is_minimised, groups: Vec::new() };
    let root = reader.add_group("", all, settings)?;
    let is_used = reader.groups.iter().any(|group| matches!(group.aggregation, Aggregation::Program(_)));
    let program = grader.filter(|_| is_used);
    Ok(Scoring { is_minimised, program, ..Scoring::new(reader.groups, root, PartialNeed::Passes) })
}

impl Settings {
    fn changed_by(mut self, keys: &Value) -> Result<Self> {
        match keys.get("on_reject").map(as_text).as_deref() {
            None => {}
            Some("break" | "first_error") => self.stops_at_rejection = true,
            Some("continue" | "worst_error" | "grade") => self.stops_at_rejection = false,
            Some(other) => bail!("on_reject is `break` or `continue`, not `{other}`"),
        }
        match keys.get("grading").map(as_text).as_deref() {
            None => {}
            Some("default") => self.has_custom_grader = false,
            Some("custom") => self.has_custom_grader = true,
            Some(other) => bail!("grading is `default` or `custom`, not `{other}`"),
        }
        if let Some(flags) = keys.get("grader_flags") {
            self.flags = as_words(flags);
        }
        self.accept_score = as_number(keys, "accept_score")?.unwrap_or(self.accept_score);
        self.reject_score = as_number(keys, "reject_score")?.unwrap_or(self.reject_score);
        if let Some(range) = keys.get("range") {
            match as_words(range).iter().map(|word| word.parse::<f64>()).collect::<Vec<_>>()[..] {
                [Ok(least), Ok(most)] if least <= most => self.range = least..=most,
                _ => bail!("range must be two numbers, the smaller first, not `{}`", as_text(range)),
            }
        }
        Ok(self)
    }

    /// A group without members. Among flags that conflict, the last counts.
    fn group(&self, name: &str) -> ScoreGroup {
        let mut group = ScoreGroup {
            range: self.range.clone(),
            stops_at_rejection: self.stops_at_rejection,
            verdict: GroupVerdict::WorstFailure,
            ..ScoreGroup::new(name, Vec::new(), Aggregation::Sum, None)
        };
        if self.has_custom_grader {
            return ScoreGroup { aggregation: Aggregation::Program(self.flags.clone()), ..group };
        }
        for flag in &self.flags {
            match flag.as_str() {
                "sum" => group.aggregation = Aggregation::Sum,
                "avg" => group.aggregation = Aggregation::Mean,
                "min" => group.aggregation = Aggregation::Min,
                "max" => group.aggregation = Aggregation::Max,
                "worst_error" | "no_errors" => group.verdict = GroupVerdict::WorstFailure,
                "first_error" => group.verdict = GroupVerdict::FirstFailure,
                "always_accept" => group.verdict = GroupVerdict::Accepted,
                "accept_if_any_accepted" => group.is_accepted_with_any_member = true,
                "ignore_sample" => group.ignores_samples = name.is_empty(),
                _ => {}
            }
        }
        group
    }
}

impl Reader<'_> {
    /// Adds the folder `name`, which holds these cases, after the groups inside it. Returns its index.
    fn add_group(&mut self, name: &str, cases: Range<usize>, inherited: Settings) -> Result<usize> {
        let yaml = Yaml::read(self.data_dir.join(name).join(SETTINGS_FILE), &self.metadata.constants)?;
        let settings = inherited.changed_by(&yaml.root).with_context(|| files::shown(&yaml.path))?;
        if settings.has_custom_grader && !self.has_grader {
            bail!(
                "{} asks for a custom grader, but graders/ does not hold one program",
                files::shown(&yaml.path)
            );
        }
        let mut group = settings.group(name);
        let mut own_cases = Vec::new();
        let mut index = cases.start;
        while index < cases.end {
            let Some(folder) = folder_inside(name, &self.cases[index].name).map(str::to_owned) else {
                let Settings { accept_score: points, reject_score: rejected_points, .. } = settings;
                group.members.push(Member::Case { index, points, rejected_points });
                own_cases.push(index);
                index += 1;
                continue;
            };
            let is_inside = |case: &&Case| folder_inside(name, &case.name) == Some(&folder);
            let end = index + self.cases[index..cases.end].iter().take_while(is_inside).count();
            group.members.push(Member::Group(self.add_group(&folder, index..end, settings.clone())?));
            index = end;
        }
        let best = if self.is_minimised { settings.range.start() } else { settings.range.end() };
        group.full = Some(*best).filter(|best| best.is_finite());
        group.is_shown = !own_cases.is_empty() || name.contains('/');
        let scale = self.scale_in(&group);
        own_cases.into_iter().for_each(|index| self.cases[index].set_scale(scale));
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    fn scale_in(&self, group: &ScoreGroup) -> ScoreScale {
        if !self.metadata.has_type("score") {
            return ScoreScale::PassFail;
        }
        // Where scores are added up, the group's range does not tell what one case could earn.
        let is_known = match group.aggregation {
            Aggregation::Min | Aggregation::Max | Aggregation::Mean => true,
            Aggregation::Sum => group.members.len() == 1,
            Aggregation::Program(_) => false,
        };
        ScoreScale::Points { full: group.full.filter(|_| is_known && !self.is_minimised) }
    }
}

/// The folder directly in `group` that holds the case, unless `group` itself does.
pub fn folder_inside<'a>(group: &str, case: &'a str) -> Option<&'a str> {
    let start = if group.is_empty() { 0 } else { group.len() + 1 };
    Some(&case[..start + case.get(start..)?.find('/')?])
}
