//! A CMS task in the Italian layout, once its cases have been generated.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::icpc::yaml::{Yaml, as_text};
use super::parts::Parts;
use crate::config::{ProblemKeys, ScratchName};
use crate::files;
use crate::problem::context::ReadContext;
use crate::problem::solution_finder::SolutionFinder;
use crate::problem::{Format, Note, Problem, Unsupported};
use crate::verdict::Expectation;

const TASK_FILE: &str = "task.yaml";
pub const FORMAT: Format = Format { name: "CMS", markers: &[TASK_FILE], is_package: true, new_cases: None };

pub fn read(context: &ReadContext) -> Result<Problem> {
    let dir = context.dir;
    let task = Yaml::read(dir.join(TASK_FILE), &BTreeMap::new())?;
    let mut parts = Parts::new(context);
    parts.read_generated_cases(context, ["input", "output"], "cmsMake or task-maker")?;
    parts.keys = ProblemKeys {
        title: task.root.get("title").map(as_text),
        time_limit: task.quantity("time_limit")?.or(task.quantity("timeout")?),
        memory_limit: task.quantity("memory_limit")?.or(task.quantity("memlimit")?),
        input_file: stream_file(&task, "infile", "input.txt")?,
        output_file: stream_file(&task, "outfile", "output.txt")?,
        ..ProblemKeys::default()
    };
    parts.jury.unsupported = unsupported(context, &task);
    parts.notes.push(Note::NotRead(vec!["the subtasks", "the scores"]));

    let folder = dir.join("sol");
    let mut sources = if folder.is_dir() { files::all_below(&folder)? } else { Vec::new() };
    sources.retain(|path| {
        let stem = files::stem(path);
        let is_support = ["grader", "stub", "template"].iter().any(|word| stem.starts_with(word));
        context.workspace.languages.is_source(path) && !is_support
    });
    // Only the official solution must pass; the others are often meant for some subtasks.
    let (official, others): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|path| matches!(files::stem(path).as_str(), "solution" | "soluzione"));
    parts.notes.extend(Note::about(dir, &others, Note::AnyVerdict));
    let mut finder = SolutionFinder::new(context.workspace, &parts.extras, &mut parts.roles);
    parts.solutions = finder.at(official, &folder, &Expectation::Accepted);
    parts.solutions.extend(finder.at(others, &folder, &Expectation::Anything));
    parts.into_problem(context, FORMAT)
}

/// An empty name means the standard stream.
fn stream_file(task: &Yaml, key: &str, default: &str) -> Result<Option<ScratchName>> {
    let name = task.root.get(key).map_or(default, |name| name.as_str().unwrap_or_default());
    let file = (!name.is_empty()).then(|| ScratchName::try_from(name.to_owned()));
    file.transpose().map_err(|error| anyhow!("{}: {key}: {error}", files::shown(&task.path)))
}

fn has_program(folder: &Path, stem: &str) -> bool {
    files::list(folder).unwrap_or_default().iter().any(|entry| files::stem(&entry.path) == stem)
}

fn unsupported(context: &ReadContext, task: &Yaml) -> Option<Unsupported> {
    let has = |folder: &str, stem: &str| has_program(&context.dir.join(folder), stem);
    let has_checker = has("check", "checker") || has("cor", "correttore");
    if as_text(&task.root["output_only"]).eq_ignore_ascii_case("true") {
        Some(Unsupported::ProblemType("output-only".into()))
    } else if has("check", "manager") || has("cor", "manager") {
        Some(Unsupported::ProblemType("communication".into()))
    } else if has("sol", "grader") {
        Some(Unsupported::Grader)
    } else if has_checker && context.user_keys.checker.is_none() {
        Some(Unsupported::ForeignChecker(FORMAT.name))
    } else {
        None
    }
}
