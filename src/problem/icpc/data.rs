//! The cases under `data/`, with the settings of their groups.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Yaml, words};
use crate::config::{Comparison, Layout};
use crate::data::Data;
use crate::files;
use crate::limits::MAX_FOLDER_DEPTH;
use crate::problem::{Case, CaseOptions, Draft};

const LONGEST_LINK: u64 = 255;
const KNOWN_FOLDERS: &[&str] = &[
    "sample",
    "secret",
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
    "valid_outputs",
    "bad",
];

/// What a group passes down to its cases and the groups inside it.
#[derive(Clone, Default)]
struct Inherited {
    validator: Vec<String>,
    solution: Vec<String>,
}

struct Reader<'a> {
    data: PathBuf,
    problem_flags: &'a [String],
    constants: &'a BTreeMap<String, String>,
    is_legacy: bool,
    is_custom: bool,
    cases: Vec<Case>,
    strays: Vec<PathBuf>,
}

pub fn read(problem: &mut Draft, problem_flags: &[String], is_legacy: bool, is_custom: bool) -> Result<()> {
    let (data, extras) = (problem.dir.join("data"), problem.extras.clone());
    let mut reader = Reader {
        data: data.clone(),
        problem_flags,
        constants: &extras.constants,
        is_legacy,
        is_custom,
        cases: Vec::new(),
        strays: Vec::new(),
    };
    let top = reader.group_settings(&data, Inherited::default())?;
    for folder in ["sample", "secret"].map(|name| data.join(name)).iter().filter(|folder| folder.is_dir()) {
        reader.read_group(folder, top.clone(), 1)?;
    }
    let is_passed_over = |found: &files::Found| match found.is_dir {
        true => !KNOWN_FOLDERS.contains(&files::name(&found.path).as_str()),
        false => files::extension(&found.path) == "in",
    };
    let entries = if data.is_dir() { files::list(&data)? } else { Vec::new() };
    let passed_over: Vec<_> = entries.into_iter().filter(is_passed_over).map(|found| found.path).collect();
    problem.note_paths("not run, as they are outside data/sample and data/secret", &passed_over);
    let unanswered: Vec<_> = reader
        .cases
        .iter()
        .filter(|case| case.answer.is_none())
        .filter_map(|case| case.input.path().map(Path::to_owned))
        .collect();
    problem.cases = reader.cases;
    problem.note_paths("not run, as they have no .in file", &reader.strays);
    if problem.interactor.is_none() {
        problem.note_paths("run but not checked, as they have no .ans file", &unanswered);
    }
    Ok(())
}

impl Reader<'_> {
    fn settings(&self, path: PathBuf, mut inherited: Inherited) -> Result<Inherited> {
        let yaml = Yaml::read(path, self.constants)?;
        if let Some(flags) =
            ["output_validator_args", "output_validator_flags"].iter().find_map(|key| yaml.root.get(key))
        {
            inherited.validator = words(flags.get("flags").unwrap_or(flags));
        }
        if let Some(arguments) = yaml.root.get("args") {
            inherited.solution = words(arguments);
        }
        Ok(inherited)
    }

    fn group_settings(&self, folder: &Path, inherited: Inherited) -> Result<Inherited> {
        self.settings(folder.join("test_group.yaml"), self.settings(folder.join("testdata.yaml"), inherited)?)
    }

    fn options(
        &self,
        settings: &Inherited,
        files: Option<PathBuf>,
        origin: &Path,
    ) -> Result<Arc<CaseOptions>> {
        let checker_arguments = [self.problem_flags, &settings.validator].concat();
        let flags = if self.is_custom { &[] } else { checker_arguments.as_slice() };
        let comparison = default_validator(flags)
            .with_context(|| format!("the validator flags for {}", files::shown(origin)))?;
        Ok(Arc::new(CaseOptions {
            comparison,
            checker_arguments,
            solution_arguments: settings.solution.clone(),
            files,
        }))
    }

    /// Git on Windows checks out a link as a file that holds the target's path, with no line end.
    fn past_textual_link(&self, path: PathBuf) -> PathBuf {
        let follow = |path: &PathBuf| {
            let text = String::from_utf8(files::read(path, LONGEST_LINK).ok()?).ok()?;
            let target = files::absolute(&files::parent(path).join(&text));
            let is_link = matches!(files::extension(&target), "in" | "ans")
                && target.starts_with(files::parent(&self.data))
                && target.is_file();
            is_link.then_some(target)
        };
        std::iter::successors(Some(path.clone()), follow).take(MAX_FOLDER_DEPTH).last().unwrap_or(path)
    }

    fn read_group(&mut self, folder: &Path, inherited: Inherited, depth: usize) -> Result<()> {
        files::check_depth(folder, depth)?;
        let settings = self.group_settings(folder, inherited)?;
        let shared = self.options(&settings, None, folder)?;
        let mut entries = files::list(folder)?;
        // The format orders by name, not by number.
        entries.sort_by_key(|found| found.path.with_extension(""));
        for found in entries.iter().filter(|found| !files::name(&found.path).starts_with('-')) {
            let sibling = |extension: &str| {
                Some(found.path.with_extension(extension)).filter(|path| path.symlink_metadata().is_ok())
            };
            match (found.is_dir, files::extension(&found.path)) {
                (true, "files") => {}
                (true, _) => self.read_group(&found.path, settings.clone(), depth + 1)?,
                (false, "ans") if sibling("in").is_none() => self.strays.push(found.path.clone()),
                (false, "in") => {
                    let options = match (sibling("yaml").filter(|_| !self.is_legacy), sibling("files")) {
                        (None, None) => shared.clone(),
                        (own, extra) => {
                            let own = own
                                .map_or(Ok(settings.clone()), |path| self.settings(path, settings.clone()))?;
                            self.options(&own, extra, &found.path)?
                        }
                    };
                    let answer = sibling("ans").map(|path| self.past_textual_link(path));
                    self.cases.push(Case {
                        name: files::slashed(&found.path.strip_prefix(&self.data)?.with_extension("")),
                        input: Data::File(self.past_textual_link(found.path.clone())),
                        is_linked: answer.as_ref().is_some_and(|path| path.is_symlink()),
                        answer: answer.map(Data::File),
                        group: Some(files::slashed(folder.strip_prefix(&self.data)?)),
                        options: Some(options),
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn default_validator(flags: &[String]) -> Result<Comparison> {
    let mut comparison =
        Comparison { layout: Layout::Tokens, ignore_case: true, icpc: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut number = || {
            let number =
                flags.next().and_then(|text| text.parse::<f64>().ok()).filter(|number| *number >= 0.0);
            number.map(Some).with_context(|| format!("`{flag}` needs a number after it"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.layout = Layout::Exact,
            "float_absolute_tolerance" => comparison.absolute_error = number()?,
            "float_relative_tolerance" => comparison.relative_error = number()?,
            "float_tolerance" => {
                comparison.absolute_error = number()?;
                comparison.relative_error = comparison.absolute_error;
            }
            _ => bail!("the default validator has no flag `{flag}`"),
        }
    }
    Ok(comparison)
}
