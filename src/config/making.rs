//! The keys that say how a problem's cases are made and scored: `[[groups]]`, `generate` and `[scores]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::shape_text::ShapeText;
use super::toml_file::{Place, TomlFile, unknown};
use crate::files;
use crate::limits::MAX_CASES;
use crate::pattern::Pattern;

pub const MAX_GROUPS: usize = 500;

/// One `[[groups]]` table, as it is written.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenGroup {
    name: Spanned<String>,
    points: Option<Spanned<f64>>,
    cases: Option<Spanned<OneOrMore>>,
    #[serde(default)]
    scoring: GroupScoring,
    needs: Option<Spanned<OneOrMore>>,
    #[serde(rename = "where")]
    condition: Option<Spanned<String>>,
    generate: Option<Spanned<Value>>,
}

#[derive(Clone, Debug, Deserialize)]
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

/// One `[[groups]]` table, checked.
#[derive(Clone, Debug)]
pub struct GroupKeys {
    /// No other group has it, and it can be the name of a folder.
    pub name: String,
    /// That of its `name`.
    pub place: Place,
    /// `None` is worth nothing. A problem is scored once one of its groups states points.
    pub points: Option<f64>,
    pub cases: Vec<Pattern>,
    pub scoring: GroupScoring,
    /// Indices of other groups. They make no circle.
    pub needs: Vec<usize>,
    /// The `where` key, not parsed yet.
    pub condition: Option<ShapeText>,
    pub generate: Option<Generate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScoring {
    /// The worst case's share counts.
    #[default]
    Min,
    /// The cases' mean share counts.
    Sum,
}

/// The `generate` key.
#[derive(Clone, Debug)]
pub struct Generate {
    pub place: Place,
    pub how: Generated,
}

#[derive(Clone, Debug)]
pub enum Generated {
    /// That many cases from the shape, at least one. The problem may still lack a shape.
    Count(usize),
    /// One case from each. There is at least one.
    Commands(Vec<GenerateCommand>),
}

/// A command, split into words as a POSIX shell would, on every system.
#[derive(Clone, Debug)]
pub struct GenerateCommand {
    /// As it is written.
    pub text: String,
    /// The first word, as an absolute path. It may not exist: only making cases needs it.
    pub program: PathBuf,
    /// The other words. `{seed}` is not filled in.
    pub arguments: Vec<String>,
}

/// One line of `[scores]`.
#[derive(Clone, Debug)]
pub struct ExpectedScore {
    pub solution: String,
    pub score: f64,
    pub place: Place,
}

impl Generate {
    pub(super) fn read(written: &Spanned<Value>, file: &TomlFile) -> Result<Self> {
        let place = file.place(written.span().start);
        let how = match written.get_ref() {
            Value::Integer(count) => match usize::try_from(*count) {
                Ok(count @ 1..=MAX_CASES) => Generated::Count(count),
                _ => bail!(place.error(&format!("`generate` must be from 1 to {MAX_CASES}"))),
            },
            Value::Array(items) if !items.is_empty() => {
                let commands = items.iter().map(|item| GenerateCommand::read(item, file, &place));
                Generated::Commands(commands.collect::<Result<_>>()?)
            }
            _ => bail!(place.error("`generate` must be a number of cases, or a list of commands")),
        };
        Ok(Self { place, how })
    }

    pub fn commands(&self) -> &[GenerateCommand] {
        match &self.how {
            Generated::Count(_) => &[],
            Generated::Commands(commands) => commands,
        }
    }
}

impl GenerateCommand {
    fn read(written: &Value, file: &TomlFile, place: &Place) -> Result<Self> {
        let text = written.as_str().unwrap_or_default();
        let words = shlex::split(text).unwrap_or_default();
        let Some((program, arguments)) = words.split_first() else {
            bail!(place.error(&format!("{written} is not a command such as \"gen.py 10 {{seed}}\"")));
        };
        Ok(Self { text: text.to_owned(), program: file.path_of(program), arguments: arguments.to_vec() })
    }
}

fn points(written: &Spanned<f64>, what: &str, file: &TomlFile) -> Result<f64> {
    match *written.get_ref() {
        points if points.is_finite() && points >= 0.0 => Ok(points),
        _ => Err(file.error_at(written.span().start, &format!("{what} must be a number from 0 up"))),
    }
}

pub fn read_scores(written: &BTreeMap<String, Spanned<f64>>, file: &TomlFile) -> Result<Vec<ExpectedScore>> {
    let read = |(solution, score): (&String, &Spanned<f64>)| {
        let place = file.place(score.span().start);
        Ok(ExpectedScore { solution: solution.clone(), score: points(score, "a score", file)?, place })
    };
    written.iter().map(read).collect()
}

pub fn read_groups(written: &[WrittenGroup], file: &TomlFile) -> Result<Vec<GroupKeys>> {
    if let Some(extra) = written.get(MAX_GROUPS) {
        let message = format!("there are more than the limit of {MAX_GROUPS} groups");
        bail!(file.error_at(extra.name.span().start, &message));
    }
    let names: Vec<&str> = written.iter().map(|group| group.name.get_ref().as_str()).collect();
    let mut groups: Vec<GroupKeys> = Vec::new();
    for group in written {
        let group = group.read(&names, file)?;
        // On Windows and macOS, names that differ only in letter case are one folder.
        if groups.iter().any(|other| other.name.to_lowercase() == group.name.to_lowercase()) {
            bail!(group.place.error(&format!("two groups are named `{}`", group.name)));
        }
        groups.push(group);
    }
    let needs: Vec<&[usize]> = groups.iter().map(|group| group.needs.as_slice()).collect();
    if let Some(circle) = circle_in(&needs) {
        let chain: Vec<&str> = circle.iter().map(|&index| names[index]).collect();
        let message = format!("`needs` goes in a circle: {}", chain.join(" needs "));
        bail!(groups[circle[0]].place.error(&message));
    }
    Ok(groups)
}

impl WrittenGroup {
    fn read(&self, names: &[&str], file: &TomlFile) -> Result<GroupKeys> {
        let name = self.name.get_ref();
        let place = file.place(self.name.span().start);
        if !files::stays_inside(name) || name.split('/').any(|part| part.is_empty() || files::is_litter(part))
        {
            bail!(
                place.error(&format!("a group's name is also that of its folder, so it cannot be `{name}`"))
            );
        }
        let mut cases = Vec::new();
        if let Some(written) = &self.cases {
            for text in written.get_ref().texts() {
                let at_its_place = |error| file.error_at(written.span().start, &format!("{error:#}"));
                cases.push(Pattern::new(text).map_err(at_its_place)?);
            }
        }
        let mut needs = Vec::new();
        if let Some(written) = &self.needs {
            for needed in written.get_ref().texts() {
                let no_such_group = || file.error_at(written.span().start, &unknown("group", needed, names));
                needs.push(names.iter().position(|name| name == needed).ok_or_else(no_such_group)?);
            }
        }
        Ok(GroupKeys {
            name: name.clone(),
            place,
            points: self.points.as_ref().map(|written| points(written, "`points`", file)).transpose()?,
            cases,
            scoring: self.scoring,
            needs,
            condition: self.condition.as_ref().map(|written| ShapeText::read(written, file)),
            generate: self.generate.as_ref().map(|written| Generate::read(written, file)).transpose()?,
        })
    }
}

/// A chain of groups that ends where it began, given the groups that each one needs.
pub fn circle_in(needs: &[&[usize]]) -> Option<Vec<usize>> {
    let mut is_free = vec![false; needs.len()];
    let is_newly_free = |group: usize, is_free: &[bool]| {
        !is_free[group] && needs[group].iter().all(|&needed| is_free[needed])
    };
    while let Some(group) = (0..needs.len()).find(|&group| is_newly_free(group, &is_free)) {
        is_free[group] = true;
    }
    // Each group that is left needs another that is left.
    let mut chain = vec![is_free.iter().position(|free| !free)?];
    loop {
        let next = *needs[*chain.last()?].iter().find(|&&needed| !is_free[needed])?;
        let earlier = chain.iter().position(|&group| group == next);
        chain.push(next);
        if let Some(start) = earlier {
            return Some(chain.split_off(start));
        }
    }
}
