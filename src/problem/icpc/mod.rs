//! The ICPC and Kattis problem package: legacy, 2023-07-draft and 2025-09, with DOMjudge's additions.

mod data;
mod submissions;
mod validators;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{DerivedTime, Draft, SolutionKind};
use crate::config::units::{Size, Time};
use crate::config::{ProblemKeys, Protocol, Workspace};
use crate::limits::{GIB, Limits, MAX_SETTINGS_BYTES, MAX_SOURCE_BYTES, MIB};
use crate::source::Source;
use crate::{files, text};

const METADATA: &str = "problem.yaml";
const DOMJUDGE_INI: &str = "domjudge-problem.ini";
/// The words of `type` and `validation` that we can judge.
const KINDS: &[&str] = &["pass-fail", "scoring", "interactive", "default", "custom", "score"];

pub fn is_package(dir: &Path) -> bool {
    dir.join(METADATA).is_file() || dir.join(DOMJUDGE_INI).is_file()
}

/// A YAML file of the package. Keys that do not bear on judging are not checked.
struct Yaml {
    path: PathBuf,
    root: Value,
}

impl Yaml {
    /// A missing file is an empty one.
    fn read(path: PathBuf, constants: &BTreeMap<String, String>) -> Result<Self> {
        let mut text =
            if path.is_file() { files::read_text(&path, MAX_SETTINGS_BYTES)? } else { String::new() };
        for (name, value) in constants {
            text = text.replace(&format!("{{{{{name}}}}}"), value);
        }
        let is_blank =
            text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---");
        let root = if is_blank {
            Value::Null
        } else {
            serde_saphyr::from_str(&text).map_err(|error| anyhow!("{}: {error}", files::shown(&path)))?
        };
        if !(root.is_object() || root.is_null()) {
            bail!("{}: expected lines of `key: value`", files::shown(&path));
        }
        Ok(Self { path, root })
    }

    fn quantity<T: std::str::FromStr<Err = String>>(&self, pointer: &str) -> Result<Option<T>> {
        let value = self.root.pointer(pointer).filter(|value| !value.is_null());
        let name = pointer[1..].replace('/', ".");
        value
            .map(|value| {
                plain(value).parse().map_err(|error| anyhow!("{}: {name}: {error}", files::shown(&self.path)))
            })
            .transpose()
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list of strings, or one string of words.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(plain).collect(),
        other => plain(other).split_whitespace().map(str::to_owned).collect(),
    }
}

/// For a while the draft spelled it `validation: {interactive: true}`.
fn validation(value: &Value) -> Vec<String> {
    let Some(switches) = value.as_object() else { return words(value) };
    let on = switches.iter().filter(|(_, on)| on.as_bool() == Some(true));
    on.map(|(name, _)| name.replace("multipass", "multi-pass")).collect()
}

/// Old packages hold Python 2 without a `#!` line, as that was what `.py` meant.
fn recognise_python2(source: &mut Source, workspace: &Workspace) {
    let is_python2 = |text: String| {
        let is_statement = |line: &str| line.trim_start().starts_with("print ");
        !text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains('3'))
            && ((text.contains("raw_input(") && !text.contains("raw_input ="))
                || (text.lines().any(is_statement) && !text.contains("print(") && !text.contains("print (")))
    };
    let paths =
        if source.path.is_dir() { files::all_below(&source.path) } else { Ok(vec![source.path.clone()]) };
    let mut scripts = paths.into_iter().flatten().filter(|path| files::extension(path) == "py");
    if source.language.as_ref().is_some_and(|language| language.name == "python")
        && scripts.any(|path| files::read_text(&path, MAX_SOURCE_BYTES).is_ok_and(is_python2))
    {
        source.language = workspace.languages.named("python2").ok().cloned();
    }
}

pub fn read(problem: &mut Draft, workspace: &Workspace) -> Result<()> {
    let dir = problem.dir.clone();
    let yaml = Yaml::read(dir.join(METADATA), &BTreeMap::new())?;
    let version = yaml.root.get("problem_format_version").map_or("legacy".into(), plain);
    let is_legacy = version.starts_with("legacy");
    let kinds = [words(&yaml.root["type"]), validation(&yaml.root["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|stated| stated == kind);
    if !["legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09"].contains(&version.as_str()) {
        problem.unsupported = Some(format!("package format version `{version}` is not known"));
    } else if let Some(kind) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        problem.unsupported = Some(format!("{kind} problems cannot be judged here"));
    } else if dir.join("static_validator").is_dir() {
        problem.notes.push("the static validator is not run".into());
    }
    if is("scoring") || is("score") {
        problem.notes.push("this is a scoring problem: cases pass or fail, and no score is computed".into());
    }

    let extras = Arc::make_mut(&mut problem.extras);
    for (name, value) in yaml.root["constants"].as_object().into_iter().flatten() {
        for (variant, value) in value.as_object().into_iter().flatten() {
            extras.constants.insert(format!("{name}.{variant}"), plain(value));
        }
        extras.constants.insert(name.clone(), plain(value.get("value").unwrap_or(value)));
    }
    let has_validators = validators::FOLDERS.iter().any(|name| dir.join(name).is_dir());
    let is_custom = is("custom") || is("interactive") || (!is_legacy && has_validators);
    let replacement = if is("interactive") { &problem.keys.interactor } else { &problem.keys.checker };
    let is_replaced = replacement.is_some() || problem.keys.interactor.is_some();
    if is_custom && !is_replaced {
        validators::read(problem, workspace, is("interactive"))?;
    } else if has_validators && !is_replaced {
        problem
            .notes
            .push(format!("its output validator is not used, as {METADATA} lacks `validation: custom`"));
    }
    // Only solutions get the included files.
    Arc::make_mut(&mut problem.extras).overlays = Some(dir.join("include")).filter(|folder| folder.is_dir());

    read_limits(problem, &yaml, is_legacy)?;
    data::read(problem, &words(&yaml.root["validator_flags"]), is_legacy, is_custom)?;
    submissions::read(problem, workspace, is_legacy)?;
    if is_legacy {
        let solutions = problem.solutions.iter_mut().filter_map(|solution| match &mut solution.program {
            SolutionKind::Source(source) => Some(source),
            SolutionKind::Command(_) => None,
        });
        let sources = solutions.chain(&mut problem.checkers).chain(&mut problem.interactor);
        sources.for_each(|source| recognise_python2(source, workspace));
    }
    if let Some(reason) = problem.unsupported.as_ref().filter(|_| problem.cases.is_empty()) {
        bail!("{}: {reason}", files::shown(&dir));
    }
    if problem.derived_time.is_some() && !problem.solutions.iter().any(|solution| solution.sets_time_limit) {
        problem.derived_time = None;
        problem.notes.push(format!(
            "it has no time limit and no accepted solution to derive one from, so {} is used; set it with -t",
            text::seconds(problem.keys.time())
        ));
    }
    // In the user's own C++, `{{n}}` is an initializer.
    Arc::make_mut(&mut problem.extras).constants.clear();
    Ok(())
}

fn read_limits(problem: &mut Draft, yaml: &Yaml, is_legacy: bool) -> Result<()> {
    let ini_path = problem.dir.join(DOMJUDGE_INI);
    let optional =
        |path: &Path| path.is_file().then(|| files::read_text(path, MAX_SETTINGS_BYTES)).transpose();
    let ini = optional(&ini_path)?.unwrap_or_default();
    let ini_value = |key: &str| {
        let mut pairs = ini.lines().filter_map(|line| line.split_once('='));
        pairs
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| value.trim().trim_matches(['"', '\'']).to_owned())
    };
    let time = |text: Option<String>, path: &Path| {
        text.map(|text| {
            text.trim().parse::<Time>().map_err(|error| anyhow!(error)).with_context(|| files::shown(path))
        })
        .transpose()
    };
    let dot_file = problem.dir.join(".timelimit");
    let stated = [
        time(ini_value("timelimit"), &ini_path)?,
        time(optional(&dot_file)?, &dot_file)?,
        yaml.quantity("/limits/time_limit")?,
    ];
    let time_limit = stated.into_iter().flatten().next();
    if stated.iter().flatten().any(|other| Some(*other) != time_limit) {
        problem.notes.push("the package states different time limits; the first of domjudge-problem.ini, .timelimit and problem.yaml is used".into());
    }
    if ["special_run", "special_compare"]
        .into_iter()
        .any(|key| ini_value(key).is_some_and(|name| !name.is_empty()))
        && problem.checkers.is_empty()
        && problem.interactor.is_none()
        && problem.keys.checker.is_none()
        && problem.keys.interactor.is_none()
    {
        problem.unsupported =
            Some(format!("{DOMJUDGE_INI} names a program that is installed on the contest's server only"));
    }
    let name = &yaml.root["name"];
    let title = name
        .get("en")
        .or_else(|| name.as_object()?.values().next())
        .unwrap_or(name)
        .as_str()
        .map(str::to_owned);
    let package = ProblemKeys {
        title: title.or_else(|| ini_value("name")),
        time_limit,
        memory_limit: yaml.quantity("/limits/memory")?.or(Some(Size(2 * GIB))),
        output_limit: yaml.quantity("/limits/output")?.or(Some(Size(8 * MIB))),
        protocol: (problem.interactor.is_some() || !problem.checkers.is_empty()).then_some(Protocol::Icpc),
        ..ProblemKeys::default()
    };
    problem.keys = problem.keys.clone().over(&package);
    let seconds = |pointer: &str, usual: f64| {
        Ok::<_, anyhow::Error>(
            yaml.quantity::<Time>(pointer)?.map_or(Duration::from_secs_f64(usual), |time| time.0),
        )
    };
    if problem.keys.time_limit.is_none() {
        let multiplier = if is_legacy {
            seconds("/limits/time_multiplier", 5.0)?
        } else {
            seconds("/limits/time_multipliers/ac_to_time_limit", 2.0)?
        };
        problem.derived_time = Some(DerivedTime {
            multiplier: multiplier.as_secs_f64(),
            resolution: seconds("/limits/time_resolution", 1.0)?,
        });
    }
    let memory = yaml.quantity::<Size>("/limits/validation_memory")?.map_or(2 * GIB, |size| size.0);
    problem.jury_limits = Limits::for_jury(seconds("/limits/validation_time", 60.0)?, memory);
    Ok(())
}
