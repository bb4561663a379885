//! The package's one input validator and one output validator. Each is an adapter in Python, which calls the
//! problem's own programs and gets the name of a case's folder as its argument.

use std::collections::HashSet;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value, json};

use super::Obstacle;
use super::data::{CaseTree, Folder};
use super::package::NewPackage;
use super::programs::ProgramFolder;
use crate::check::ICPC_ACCEPTED;
use crate::config::{Comparison, Layout, Protocol};
use crate::data::Data;
use crate::engine::{Activity, Workers};
use crate::exec::Exit;
use crate::inputs::{ShapeValidator, Shapes};
use crate::judge::{CaseRunner, Junk, PreparedProblem, Reaction, build_jury_program};
use crate::problem::{Case, Problem, ScoreScale};
use crate::source::Source;

const INPUT_ADAPTER: [(&str, &str); 1] = [("input.py", include_str!("adapter/input.py"))];
const OUTPUT_ADAPTER: [(&str, &str); 3] = [
    ("output.py", include_str!("adapter/output.py")),
    ("protocols.py", include_str!("adapter/protocols.py")),
    ("compare.py", include_str!("adapter/compare.py")),
];
/// Outputs of the kinds that `verifyproblem` tries, and wants no checker or interactor to fail on.
const ODD_OUTPUTS: [&str; 8] = ["", "a", "0", "-1", "1.0", "9223372036854775808", "2\n1", "1\na"];
const CASES_WITH_ODD_OUTPUTS: usize = 3;
/// The format's limit for a validator.
const VALIDATION_TIME: Duration = Duration::from_secs(60);

/// The entry of each folder of cases by its name, and under no name one for a system that passes none.
fn by_folder(tree: &CaseTree, entry: impl Fn(&Folder) -> Value) -> Value {
    let unnamed = Folder::default();
    let folders = [&unnamed].into_iter().chain(tree.leaves());
    folders.map(|folder| (folder.path.clone(), entry(folder))).collect::<Map<_, _>>().into()
}

/// What all of a folder's cases have in common, or else the default. Only samples may differ.
fn common<T: PartialEq + Default>(folder: &Folder, of_case: impl Fn(usize) -> T) -> T {
    let mut values = folder.cases.iter().map(|&index| of_case(index));
    values.next().filter(|first| values.all(|other| other == *first)).unwrap_or_default()
}

pub struct InputValidator<'a> {
    problem: &'a Problem,
    of_shapes: Option<ShapeValidator>,
}

impl<'a> InputValidator<'a> {
    pub fn of(problem: &'a Problem) -> Result<Self, Obstacle> {
        let of_shapes = Shapes::of(problem).and_then(|it| it.as_ref().map_or(Ok(None), ShapeValidator::of));
        let of_shapes = of_shapes.map_err(|error| Obstacle::Shape(format!("{error:#}")))?;
        if of_shapes.is_none() && problem.authoring.validators.is_empty() {
            return Err(Obstacle::NoValidator);
        }
        Ok(Self { problem, of_shapes })
    }

    /// The cases must be in the package already.
    pub fn add(&self, package: &mut NewPackage, tree: &CaseTree, workers: Workers) -> Result<()> {
        let (problem, holder) = (self.problem, tempfile::tempdir()?);
        let mut programs = Vec::new();
        if let Some(validator) = &self.of_shapes {
            for (name, content) in validator.files() {
                fs::write(holder.path().join(name), content)?;
            }
            let source =
                Source::new(holder.path().to_owned(), &workers.builder.workspace.languages, &Arc::default());
            package.obstacles.extend(self.refused_inputs(&source, package, tree, workers)?);
            programs.push(("shape".to_owned(), source, vec![ICPC_ACCEPTED]));
        }
        for (index, validator) in problem.authoring.validators.iter().enumerate() {
            let codes = [0, ICPC_ACCEPTED].into_iter().filter(|&code| validator.accepts_with(code)).collect();
            programs.push((format!("validator{}", index + 1), validator.source.clone(), codes));
        }

        let mut folder = ProgramFolder::new(package, "input_validators/adapter", problem, workers.builder);
        let mut validators = Vec::new();
        for (name, source, codes) in programs {
            validators.push(json!({ "command": folder.add(&name, &source)?, "accepts_with": codes }));
        }
        let folders = by_folder(tree, |folder| {
            let of_own = problem.authoring.validators.iter();
            let of_own = of_own.map(|it| common(folder, |index| it.arguments_for(&problem.cases[index])));
            self.shape_arguments(folder).into_iter().chain(of_own).collect()
        });
        folder.finish(&INPUT_ADAPTER, &json!({ "validators": validators, "folders": folders }))
    }

    fn shape_arguments(&self, folder: &Folder) -> Option<Vec<String>> {
        Some(self.of_shapes.as_ref()?.arguments(&common(folder, |index| self.problem.groups_of(index))))
    }

    /// The shape's validator is strict about spacing, which `verify` is not.
    fn refused_inputs(
        &self,
        validator: &Source,
        package: &NewPackage,
        tree: &CaseTree,
        workers: Workers,
    ) -> Result<Vec<Obstacle>> {
        let program = build_jury_program(workers.builder, self.problem, "validator", validator);
        let program = program.map_err(|failure| anyhow!(failure.message))?;
        let limits = self.problem.jury.limits.with_cpu(VALIDATION_TIME);
        let (mut seen, mut inputs) = (HashSet::new(), Vec::new());
        for folder in tree.leaves() {
            for (name, case) in tree.files_in(folder).into_iter().filter(|(_, case)| seen.insert(&case.name))
            {
                let arguments = self.shape_arguments(folder).unwrap_or_default();
                inputs.push((case, Data::File(package.place(&format!("{name}.in"))?), arguments));
            }
        }
        let check = |runner: &mut CaseRunner, (case, input, arguments): &(&Case, Data, Vec<String>)| {
            let (outcome, _) = runner.capture(&program, limits, arguments, input, &[])?;
            let said = match outcome.exit {
                Exit::Code(ICPC_ACCEPTED) => return Ok(None),
                exit if outcome.stderr.trim().is_empty() => exit.describe(),
                _ => outcome.stderr.trim().to_owned(),
            };
            Ok(Some(Obstacle::InputRefused { case: case.name.clone(), said }))
        };
        let results = workers.for_each(Activity::CheckingInputs, inputs.len(), inputs.iter(), check);
        results.into_iter().filter_map(Result::transpose).collect()
    }
}

pub struct OutputValidator<'a> {
    problem: &'a Arc<Problem>,
    comparison: Comparison,
    has_jury: bool,
    pub writes_score: bool,
}

impl<'a> OutputValidator<'a> {
    pub fn of(problem: &'a Arc<Problem>) -> Self {
        // Only in an ICPC package do cases differ in this.
        let options = problem.cases.first().and_then(|case| case.options.as_ref());
        let comparison =
            problem.settings.comparison.applied_to(options.map(|it| it.comparison).unwrap_or_default());
        let has_jury = !problem.jury.checkers.is_empty() || problem.interactor().is_some();
        let writes_score =
            has_jury && problem.scoring.is_some() && problem.settings.protocol != Protocol::Boj;
        Self { problem, comparison, has_jury, writes_score }
    }

    /// The format's default validator takes any white space for any other, and reads more words as numbers.
    pub fn is_custom(&self) -> bool {
        let Comparison { layout, ignore_case, any_case_yes_no, .. } = self.comparison;
        self.has_jury
            || layout != Layout::Tokens
            || self.comparison.has_tolerance()
            || (any_case_yes_no && !ignore_case)
    }

    /// Its line of `problem.yaml`.
    pub fn setting(&self) -> String {
        match (self.is_custom(), self.comparison.ignore_case) {
            (false, false) => "validator_flags: case_sensitive".to_owned(),
            (false, true) => "validation: default".to_owned(),
            (true, _) => {
                let interactive = if self.problem.interactor().is_some() { " interactive" } else { "" };
                format!("validation: custom{interactive}{}", if self.writes_score { " score" } else { "" })
            }
        }
    }

    pub fn add(&self, package: &mut NewPackage, tree: &CaseTree, workers: Workers) -> Result<()> {
        if !self.is_custom() {
            return Ok(());
        }
        let problem = self.problem;
        package.obstacles.extend(self.jury_failure(tree, workers)?);
        let mut folder = ProgramFolder::new(package, "output_validators/adapter", problem, workers.builder);
        let checker =
            problem.jury.checkers.first().map(|source| folder.add("checker", source)).transpose()?;
        let interactor = problem.interactor().map(|source| folder.add("interactor", source)).transpose()?;
        let folders = by_folder(tree, |folder| {
            let options = |index: usize| problem.cases[index].options.as_deref();
            let out_of = |index: usize| match problem.cases[index].scale() {
                ScoreScale::OutOf(most) => Some(most),
                _ => None,
            };
            json!({
                "checker_options": common(folder, |index| options(index).map_or(&[][..], |it| &it.checker_options)),
                "out_of": common(folder, out_of),
                "points": folder.points,
                "gives_part": folder.gives_part,
            })
        });
        let comparison = self.comparison;
        let settings = json!({
            "protocol": problem.settings.protocol,
            "checker": checker,
            "interactor": interactor,
            "comparison": {
                "layout": match comparison.layout {
                    Layout::Lines => "lines",
                    Layout::Words => "words",
                    Layout::Tokens => "tokens",
                    Layout::Exact => "exact",
                    Layout::TrimmedLines => "trimmed_lines",
                },
                "ignore_case": comparison.ignore_case,
                "any_case_yes_no": comparison.any_case_yes_no,
                "has_tolerance": comparison.has_tolerance(),
                "absolute_error": comparison.absolute_error.unwrap_or_default(),
                "relative_error": comparison.relative_error.unwrap_or_default(),
            },
            "is_scored": problem.scoring.is_some(),
            "writes_score": self.writes_score,
            "folders": folders,
        });
        folder.finish(&OUTPUT_ADAPTER, &settings)
    }

    fn jury_failure(&self, tree: &CaseTree, workers: Workers) -> Result<Option<Obstacle>> {
        if !self.has_jury {
            return Ok(None);
        }
        let jury = PreparedProblem::with_stated_limit(self.problem).jury(workers.builder);
        let jury = jury.map_err(|failure| anyhow!(failure.message))?;
        let mut runner = CaseRunner::new(workers.builder);
        for &index in tree.leaves().into_iter().flat_map(|folder| &folder.cases).take(CASES_WITH_ODD_OUTPUTS)
        {
            let case = &self.problem.cases[index];
            for output in ODD_OUTPUTS {
                if let Reaction::Fails(message) = runner.show_junk(&jury, case, Junk::Odd(output))? {
                    return Ok(Some(Obstacle::JuryFails { output, case: case.name.clone(), message }));
                }
            }
        }
        Ok(None)
    }
}
