//! `judge shape`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::build::Builder;
use crate::cli::{Global, ShapeArgs};
use crate::config::{Flags, PROBLEM_FILE};
use crate::data::Data;
use crate::draft::{Draft, MAX_BYTES_OF_CASES};
use crate::engine::Status;
use crate::exec::Cancel;
use crate::inputs::{
    InputSizes, InputSource, Inputs, MisfitScope, Placement, Shapes, Validity, Violation, draft_of,
};
use crate::judge::CaseRunner;
use crate::problem::{Case, Group, Problem, ProblemFinder};
use crate::report::wording::{Worded, quotations};
use crate::report::{Format, screen};
use crate::shape::MAX_INPUT_BYTES;
use crate::statement::Coverage;
use crate::{files, import, text};

/// `--sample` holds its inputs in memory, as JSON must be whole.
const MAX_SAMPLES: u64 = 100_000;
const MAX_BYTES_OF_SAMPLES: u64 = 4 * MAX_INPUT_BYTES;
/// By then a hunt has gone through all its sizes.
const MOST_REFUSALS_IN_A_ROW: u64 = 256;

#[derive(Serialize)]
struct ShapeJson<'a> {
    problem: &'a str,
    shape: &'a str,
    drafted: bool,
    statement: Option<CoverageJson<'a>>,
    #[serde(flatten)]
    outcome: ShapeOutcome,
}

#[derive(Serialize)]
struct CoverageJson<'a> {
    path: String,
    used: &'a [String],
    unchecked: &'a [String],
    contradicted: &'a [String],
    doubtful: &'a [String],
}

/// What one form of the command has done.
#[derive(Serialize)]
#[serde(untagged)]
enum ShapeOutcome {
    Shown {},
    Saved { saved: String },
    Sampled { samples: Vec<String>, seed: u64 },
    Checked { files: Vec<CheckedFile> },
}

#[derive(Serialize)]
struct CheckedFile {
    path: String,
    fits: bool,
    structure_fits: bool,
    message: Option<String>,
    #[serde(skip)]
    line: String,
}

pub fn run(arguments: &ShapeArgs, global: &Global) -> Result<Status> {
    let workspace = super::workspace()?;
    let target = ProblemFinder::new(&workspace).one(&arguments.id)?;
    let problem = Problem::load(&target.folder, &workspace, &Flags::default())?;
    let (text, draft) = match (&problem.settings.shape, shapes_of_groups(&problem)) {
        (Some(written), _) if arguments.save => {
            bail!("{} has an `input` already, which was left as it is", files::shown(&written.file))
        }
        (Some(written), _) => {
            Shapes::of(&problem)?;
            (written.text.clone(), None)
        }
        (None, Some(text)) if !arguments.save => {
            Shapes::of(&problem)?;
            (text, None)
        }
        (None, _) => {
            problem.note_on_statement().iter().for_each(|note| screen::note(&note.words()));
            let draft = draft_of(&problem, &own_cases(&problem, target.source.as_deref())?)?;
            (draft.text(), Some(draft))
        }
    };
    let drafted = draft.is_some();
    let cases_left_out = draft.as_ref().map_or(0, |draft| draft.cases_left_out);
    let coverage = draft.as_ref().and_then(|draft| draft.coverage.clone());
    let outcome = if arguments.save {
        // The comments are the statement's words, and do not come from the cases.
        let of_cases = draft.iter().map(|draft| format!("{:#}", draft.shape)).collect::<String>();
        problem.encoding.check_derived(of_cases.as_bytes())?;
        ShapeOutcome::Saved { saved: files::shown(&import::save_shape(&workspace, &problem, &text)?) }
    } else if arguments.sample.is_none() && arguments.check.is_empty() {
        ShapeOutcome::Shown {}
    } else {
        let builder = Builder::new(&workspace, !arguments.no_sandbox, problem.secrets(), &Cancel::default())?;
        let inputs = Inputs::of(&builder, &problem)?;
        let mut runner = CaseRunner::new(&builder);
        match arguments.sample {
            Some(count) => sample(&inputs, draft, &mut runner, count, arguments.seed)?,
            None => check(&inputs, draft.as_ref(), &mut runner, &arguments.check)?,
        }
    };
    let ok = !matches!(&outcome, ShapeOutcome::Checked { files } if files.iter().any(|file| !file.fits));
    if global.format == Format::Json {
        let statement =
            coverage.as_ref().map(|Coverage { path, used, unchecked, contradicted, doubtful }| {
                CoverageJson { path: files::shown(path), used, unchecked, contradicted, doubtful }
            });
        screen::print_json(ok, ShapeJson { problem: &problem.id, shape: &text, drafted, statement, outcome });
    } else {
        print(&text, &outcome);
    }
    if drafted {
        explain_draft(&problem, arguments, cases_left_out, coverage.as_ref());
    }
    Ok(if ok { Status::AsExpected } else { Status::Failed })
}

/// The `input` of each group that has one, under its name.
fn shapes_of_groups(problem: &Problem) -> Option<String> {
    let with_name = |group: &Group| {
        Some(format!("# the group {}\n{}\n", group.name, group.shape.as_ref()?.text.trim_end()))
    };
    problem.groups.iter().filter_map(with_name).reduce(|earlier, next| format!("{earlier}\n{next}"))
}

fn print(shape: &str, outcome: &ShapeOutcome) {
    let print_lines = |lines: &str| text::escape_lines(lines).iter().for_each(|line| screen::print(line));
    match outcome {
        ShapeOutcome::Shown {} => print_lines(shape.trim_end()),
        ShapeOutcome::Saved { saved } => {
            print_lines(shape.trim_end());
            screen::print(&format!("saved in {}", text::escape(saved)));
        }
        ShapeOutcome::Sampled { samples, seed } => {
            for (input, number) in samples.iter().zip(1..) {
                // One input stands alone, so that it can be piped into a program.
                if samples.len() > 1 {
                    screen::print(&format!("--- input {number} of seed {seed}"));
                }
                input.lines().for_each(|line| screen::print(&text::escape(line)));
            }
        }
        ShapeOutcome::Checked { files } => files.iter().for_each(|file| print_lines(&file.line)),
    }
}

/// Where each source has its own cases, `source` says whose are meant.
fn own_cases<'a>(problem: &'a Problem, source: Option<&Path>) -> Result<Vec<&'a Case>> {
    if !problem.shares_out_cases() {
        return Ok(problem.cases.iter().collect());
    }
    let named = problem.solutions.iter().find(|solution| source.is_some() && solution.path() == source);
    let Some(own_cases) = named.and_then(|solution| solution.own_cases.as_ref()) else {
        let id = &problem.id;
        bail!(
            "in {id} each source has the cases that bear its name; name a source, as in `judge shape a.cpp`"
        );
    };
    Ok(own_cases.iter().map(|&index| &problem.cases[index]).collect())
}

fn explain_draft(
    problem: &Problem,
    arguments: &ShapeArgs,
    cases_left_out: usize,
    coverage: Option<&Coverage>,
) {
    screen::note(&match coverage {
        Some(Coverage { path, .. }) => format!(
            "this shape is a draft from the problem's cases and {}: check it against that",
            files::shown(path)
        ),
        None => {
            let command = super::suggestion(&["add", &arguments.id, "--statement"]);
            format!(
                "this shape is a draft from the problem's cases alone; {command} gives it the statement's bounds"
            )
        }
    });
    for (label, sentences) in coverage.into_iter().flat_map(quotations) {
        sentences.iter().for_each(|sentence| screen::note(&format!("{label}: {sentence}")));
    }
    if cases_left_out > 0 {
        screen::note(&format!(
            "it was made without {}: a draft takes {} of cases, and only the smallest where no shape reads all",
            text::count(cases_left_out, "case"),
            text::size(MAX_BYTES_OF_CASES)
        ));
    }
    if let Some(generator) = &problem.jury.generator {
        screen::note(&format!("a hunt uses the generator {}, not the shape", files::shown(&generator.path)));
    }
    if !arguments.save && !problem.shares_out_cases() {
        let command = super::suggestion(&["shape", &arguments.id, "--save"]);
        screen::note(&format!("{command} writes it into {PROBLEM_FILE}, to be edited"));
    }
}

/// The first valid inputs of a hunt.
fn sample(
    inputs: &Inputs,
    draft: Option<Draft>,
    runner: &mut CaseRunner,
    count: u64,
    seed: Option<u64>,
) -> Result<ShapeOutcome> {
    if count > MAX_SAMPLES {
        bail!("--sample prints at most {MAX_SAMPLES} inputs");
    }
    let source = match (draft, &inputs.shapes) {
        (Some(draft), _) => InputSource::of_draft(inputs, draft)?,
        (None, Some(shapes)) => InputSource::of_shapes(inputs, shapes, None, &[])?,
        (None, None) => unreachable!("a problem without a shape has been given a draft"),
    };
    let seed = seed.unwrap_or_else(|| fastrand::u64(1..1_000_000));
    let mut samples = Vec::new();
    let (mut index, mut refusals, mut total) = (0, 0, 0);
    while (samples.len() as u64) < count {
        let input = source.make(runner, seed, index, InputSizes::Growing)?;
        index += 1;
        let case = inputs.problem.new_case(Data::Bytes(input.text.clone()));
        if let Some(violation) = source.check(runner, &case)?.violation() {
            refusals += 1;
            if refusals == MOST_REFUSALS_IN_A_ROW {
                bail!("{refusals} inputs in a row were not valid. Of the last, {}", violation.words());
            }
            continue;
        }
        refusals = 0;
        total += input.length();
        if total > MAX_BYTES_OF_SAMPLES {
            let limit = text::size(MAX_BYTES_OF_SAMPLES);
            bail!("the first {} inputs pass the limit of {limit}; ask for fewer", samples.len() + 1);
        }
        samples.push(String::from_utf8(input.text.to_vec())?);
    }
    Ok(ShapeOutcome::Sampled { samples, seed })
}

/// A file must be valid and, where the shape shown is a draft, fit that too.
fn check(
    inputs: &Inputs,
    draft: Option<&Draft>,
    runner: &mut CaseRunner,
    paths: &[PathBuf],
) -> Result<ShapeOutcome> {
    let problem = inputs.problem;
    let mut checked = Vec::new();
    for path in paths {
        let path = files::existing(path)?;
        let text = problem.cleaning().apply(files::read(&path, MAX_INPUT_BYTES)?);
        let real = files::real(&path);
        let is_the_file = |case: &Case| case.input.path().is_some_and(|own| files::real(own) == real);
        let validity = match (
            draft.and_then(|draft| draft.shape.read(&text).err()),
            problem.cases.iter().position(is_the_file),
        ) {
            (Some(misfit), _) => Validity::Invalid(Violation::Misfit { misfit, scope: MisfitScope::Problem }),
            (None, Some(index)) => inputs.check_stored(runner, index)?,
            (None, None) => {
                inputs.check(runner, &problem.new_case(Data::File(path.clone())), Placement::Anywhere)?
            }
        };
        checked.push(CheckedFile::new(files::shown(&path), &validity));
    }
    Ok(ShapeOutcome::Checked { files: checked })
}

impl CheckedFile {
    fn new(path: String, validity: &Validity) -> Self {
        let (fits, violation) = match validity {
            Validity::Valid => (true, None),
            Validity::Doubtful(violation) => (true, Some(violation)),
            Validity::Invalid(violation) => (false, Some(violation)),
        };
        let line = match violation {
            None => format!("{path} fits"),
            Some(Violation::Misfit { misfit, scope }) => {
                format!("{path}:{}:{}: {}{}", misfit.line, misfit.column, misfit.words(), scope.words())
            }
            Some(other) => format!("{path}: {}", other.words()),
        };
        let structure_fits =
            !matches!(violation, Some(Violation::Misfit { misfit, .. }) if !misfit.structure_fits);
        Self { path, fits, structure_fits, message: violation.map(Worded::words), line }
    }
}
