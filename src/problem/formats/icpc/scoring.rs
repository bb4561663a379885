//! Scoring in the format 2025-09, where `secret` has one level of groups.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::legacy_scoring::{self, folder_inside};
use super::metadata::Metadata;
use super::validators;
use super::yaml::{Yaml, as_number, as_text, as_words};
use crate::files;
use crate::problem::case::{Case, ScoreScale};
use crate::problem::context::ReadContext;
use crate::problem::scoring::{Aggregation, GroupVerdict, Member, PartialNeed, ScoreGroup, Scoring};

const SETTINGS_FILE: &str = "test_group.yaml";
const LEGACY_KEYS: &[&str] =
    &["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const SAMPLE: &str = "sample";
const SECRET: &str = "secret";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    PassFail,
    Sum,
    Min,
}

#[derive(Clone)]
struct Settings {
    /// `None` is unbounded.
    max_score: Option<f64>,
    kind: Kind,
    static_score: f64,
    required: Vec<String>,
}

/// `None` unless it is a scoring problem that has cases.
pub fn read(context: &ReadContext, metadata: &Metadata, cases: &mut [Case]) -> Result<Option<Scoring>> {
    if !metadata.has_type("scoring") || cases.is_empty() {
        return Ok(None);
    }
    let data_dir = context.dir.join("data");
    if metadata.is_legacy() || has_legacy_keys(&data_dir, metadata, cases)? {
        let grader = validators::grader(context, metadata)?;
        return legacy_scoring::read(data_dir, metadata, cases, grader).map(Some);
    }
    read_current(&data_dir, metadata, cases).map(Some)
}

/// Packages that name a draft of the new format often still score in the old way.
fn has_legacy_keys(data_dir: &Path, metadata: &Metadata, cases: &[Case]) -> Result<bool> {
    let mut folders: Vec<&str> = cases.iter().filter_map(|case| folder_inside(SECRET, &case.name)).collect();
    folders.dedup();
    for folder in ["", SECRET].into_iter().chain(folders) {
        let yaml =
            Yaml::read(data_dir.join(folder).join(legacy_scoring::SETTINGS_FILE), &metadata.constants)?;
        if LEGACY_KEYS.iter().any(|key| yaml.root.get(key).is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn read_current(data_dir: &Path, metadata: &Metadata, cases: &mut [Case]) -> Result<Scoring> {
    let usual = Settings { max_score: Some(100.0), kind: Kind::Sum, static_score: 0.0, required: Vec::new() };
    let secret_yaml = settings_file(data_dir, SECRET, metadata)?;
    let secret = usual.changed_by(&secret_yaml)?;
    let (samples, secrets): (Vec<usize>, Vec<usize>) =
        (0..cases.len()).partition(|&index| folder_inside("", &cases[index].name) == Some(SAMPLE));
    let free = Settings { max_score: Some(0.0), kind: Kind::Sum, static_score: 0.0, required: Vec::new() };
    let mut groups =
        vec![ScoreGroup { is_shown: !samples.is_empty(), ..free.group(SAMPLE, &samples, cases) }];
    let needed_by_all = secret.needs_among(&groups, &secret_yaml)?;

    let folder_of = |index: usize| folder_inside(SECRET, &cases[index].name).map(str::to_owned);
    let chunks = secrets.chunk_by(|&first, &second| folder_of(first) == folder_of(second));
    let folders: Vec<_> = chunks.map(|members| (folder_of(members[0]), members)).collect();
    let mut first_ungrouped = None;
    for (folder, members) in folders {
        let yaml = folder.as_ref().map(|name| settings_file(data_dir, name, metadata)).transpose()?;
        let Some((name, yaml)) = folder.zip(yaml.filter(|yaml| yaml.exists)) else {
            first_ungrouped.get_or_insert(members[0]);
            continue;
        };
        let settings =
            Settings { max_score: None, kind: Kind::PassFail, ..free.clone() }.changed_by(&yaml)?;
        if settings.max_score.is_none() && secret.max_score.is_some() {
            bail!(
                "{}: a group needs a max_score, unless that of secret is unbounded",
                files::shown(&yaml.path)
            );
        }
        let needs = [settings.needs_among(&groups, &yaml)?, needed_by_all.clone()].concat();
        groups.push(ScoreGroup { needs, ..settings.group(&name, members, cases) });
    }

    let has_groups = groups.len() > 1;
    if let Some(index) = first_ungrouped.filter(|_| has_groups) {
        let folder = files::shown(&data_dir.join(SECRET));
        bail!("{folder} has groups, but {} is in none; a group needs a {SETTINGS_FILE}", cases[index].name);
    }
    let mut root = if has_groups && secret.kind != Kind::PassFail {
        secret.holding(SECRET, (1..groups.len()).map(Member::Group).collect())
    } else {
        secret.group(SECRET, &secrets, cases)
    };
    // A group that is rejected may still have points.
    root.stops_at_rejection &= !has_groups;
    root.needs = needed_by_all;
    root.verdict = GroupVerdict::AcceptedWithAnyPoints;
    root.is_shown = !has_groups;
    groups.push(root);
    let root = groups.len() - 1;
    Ok(Scoring::new(groups, root, PartialNeed::Passes))
}

/// A draft of the format had `score` and `aggregation` under `scoring`, in the file of the old name.
fn settings_file(data_dir: &Path, folder: &str, metadata: &Metadata) -> Result<Yaml> {
    let folder = data_dir.join(folder);
    let mut yaml = Yaml::read(folder.join(SETTINGS_FILE), &metadata.constants)?;
    if !yaml.exists {
        yaml = Yaml::read(folder.join(legacy_scoring::SETTINGS_FILE), &metadata.constants)?;
        yaml.exists = yaml.root.get("scoring").is_some();
    }
    if let Some(draft) = yaml.root.get("scoring").cloned() {
        for (old, new) in
            [("score", "max_score"), ("aggregation", "score_aggregation"), ("require_pass", "require_pass")]
        {
            if let Some(value) = draft.get(old) {
                yaml.root[new] = value.clone();
            }
        }
    }
    Ok(yaml)
}

impl Settings {
    fn changed_by(self, yaml: &Yaml) -> Result<Self> {
        self.with_keys(&yaml.root).with_context(|| files::shown(&yaml.path))
    }

    fn with_keys(mut self, keys: &Value) -> Result<Self> {
        if keys["max_score"] == "unbounded" {
            self.max_score = None;
        } else if let Some(stated) = as_number(keys, "max_score")? {
            self.max_score = Some(stated);
        }
        self.kind = match keys.get("score_aggregation").map(as_text).as_deref() {
            None => self.kind,
            Some("pass-fail") => Kind::PassFail,
            Some("sum") => Kind::Sum,
            Some("min") => Kind::Min,
            Some(other) => bail!("score_aggregation is `pass-fail`, `sum` or `min`, not `{other}`"),
        };
        self.static_score =
            as_number(keys, "static_validation_score").unwrap_or_default().unwrap_or_default();
        self.required = as_words(&keys["require_pass"]);
        match self.max_score {
            Some(most) if most < 0.0 => bail!("max_score cannot be negative"),
            None if self.kind == Kind::PassFail => bail!("a pass-fail group needs a number as its max_score"),
            _ => Ok(self),
        }
    }

    fn needs_among(&self, earlier: &[ScoreGroup], yaml: &Yaml) -> Result<Vec<usize>> {
        let index_of = |name: &String| {
            earlier.iter().position(|group| group.name == *name).with_context(|| {
                format!(
                    "{}: require_pass names `{name}`, which is no earlier group",
                    files::shown(&yaml.path)
                )
            })
        };
        self.required.iter().map(index_of).collect()
    }

    fn holding(&self, name: &str, members: Vec<Member>) -> ScoreGroup {
        let aggregation = if self.kind == Kind::Sum { Aggregation::Sum } else { Aggregation::Min };
        let range = 0.0..=self.max_score.unwrap_or(f64::INFINITY);
        ScoreGroup { range, ..ScoreGroup::new(name, members, aggregation, self.max_score) }
    }

    /// Also tells each of the cases how its validator's score is to be read.
    fn group(&self, name: &str, members: &[usize], cases: &mut [Case]) -> ScoreGroup {
        let points = self.max_score.map(|most| match self.kind {
            Kind::Sum => (most - self.static_score).max(0.0) / members.len() as f64,
            Kind::Min | Kind::PassFail => most,
        });
        let scale = match points {
            None => ScoreScale::Points { full: None },
            Some(_) if self.kind == Kind::PassFail => ScoreScale::PassFail,
            Some(points) => ScoreScale::OutOf(points),
        };
        members.iter().for_each(|&index| cases[index].set_scale(scale));
        self.holding(
            name,
            members.iter().map(|&index| Member::case(index, points.unwrap_or_default())).collect(),
        )
    }
}
