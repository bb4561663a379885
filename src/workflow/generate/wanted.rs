//! Lists the cases that the settings or a package ask for, and those that need an answer.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::answer_path;
use super::record::Record;
use crate::config::{Generate, GenerateCommand, Generated, PROBLEM_FILE, Workspace};
use crate::data::Data;
use crate::files;
use crate::inputs::{GENERATED_PREFIX, has_answers};
use crate::problem::{Case, CaseOptions, GroupId, Problem, Recipe};
use crate::source::Source;

const SEED_PLACEHOLDER: &str = "{seed}";
/// A seed is positive, and any language's `int` holds it.
const LARGEST_SEED: u64 = (1 << 31) - 1;

/// One case that should be there.
pub struct WantedCase {
    pub input: PathBuf,
    /// `None` if no name would pair an answer with the input.
    pub answer: Option<PathBuf>,
    pub made_by: MadeBy,
    pub groups: Vec<GroupId>,
    pub options: Option<Arc<CaseOptions>>,
}

impl WantedCase {
    pub fn with_input(&self, input: Data) -> Case {
        Case { options: self.options.clone(), ..Case::new("", input, None) }
    }
}

/// Where an input comes from.
pub enum MadeBy {
    /// It is there already, and only its answer may be needed.
    Given,
    Shape {
        group: Option<GroupId>,
        seed: u64,
        place: u64,
    },
    Command(GeneratorCall),
}

pub struct GeneratorCall {
    pub generator: Source,
    pub arguments: Vec<String>,
    /// As it could be typed, with the seed filled in.
    pub text: String,
    /// The names that the input may have among the files that it writes. Without any, it is printed.
    pub file_names: Vec<String>,
}

/// A command's seed is among the arguments that the record keeps, so another seed would rewrite stored cases.
fn seed_of(parts: &[&str]) -> u64 {
    let hash = blake3::hash(parts.join("\0").as_bytes());
    let first_bytes = hash.as_bytes().first_chunk().expect("a hash has 32 bytes");
    1 + u64::from_le_bytes(*first_bytes) % LARGEST_SEED
}

/// Those of every `generate` key, and each test of a Polygon package.
pub fn asked_for(problem: &Problem, workspace: &Workspace, record: &Record) -> Result<Vec<WantedCase>> {
    let mut wanted = Vec::new();
    if let Some(generate) = &problem.settings.generate {
        let folder = problem.format.new_cases.map(|folder| problem.dir.join(folder.path));
        wanted.extend(of_key(problem, workspace, generate, None, folder.as_deref())?);
    }
    for (id, group) in problem.group_ids().zip(&problem.groups) {
        if let Some(generate) = &group.generate {
            wanted.extend(of_key(problem, workspace, generate, Some(id), group.folder.as_deref())?);
        }
    }
    for recipe in &problem.authoring.recipes {
        wanted.push(of_recipe(recipe, record)?);
    }
    // A case that is there keeps the answer file and the options that it has.
    let present: HashMap<_, _> = problem.cases.iter().map(|case| (case.input.path(), case)).collect();
    for case in &mut wanted {
        if let Some(stored) = present.get(&Some(case.input.as_path())) {
            let own_answer = stored.answer.as_ref().and_then(Data::path).map(Path::to_owned);
            case.answer = own_answer.or(case.answer.take());
            case.options = stored.options.clone();
        }
    }
    Ok(wanted)
}

fn of_key(
    problem: &Problem,
    workspace: &Workspace,
    generate: &Generate,
    group: Option<GroupId>,
    folder: Option<&Path>,
) -> Result<Vec<WantedCase>> {
    let (Some(folder), Some(new_cases)) = (folder, problem.format.new_cases) else {
        bail!(
            generate.place.error(&format!("cases cannot be added to a problem of {}", problem.format.name))
        );
    };
    let group_name = group.map_or("", |group| &problem.group(group).name);
    let has_own_shape = group.is_some_and(|group| problem.group(group).shape.is_some());
    let sources: Vec<MadeBy> = match &generate.how {
        Generated::Count(_) if problem.settings.shape.is_none() && !has_own_shape => bail!(generate.place.error(&format!(
            "these cases are made from the shape, but {PROBLEM_FILE} has no `input` for them; write one, or list commands here"
        ))),
        Generated::Count(count) => {
            let seed = seed_of(&[group_name]);
            (0..*count as u64).map(|place| MadeBy::Shape { group, seed, place }).collect()
        }
        Generated::Commands(commands) => {
            if let Some(command) = commands.iter().find(|command| !command.program.exists()) {
                let program = files::shown(&command.program);
                bail!(generate.place.error(&format!("the generator {program} does not exist")));
            }
            with_seeds(commands, group_name, |path| problem.source(path.to_owned(), workspace))
        }
    };
    let options = problem.new_case(Data::of("")).options;
    let case = |(made_by, number): (MadeBy, usize)| {
        let input = folder.join(format!("{GENERATED_PREFIX}{number:02}.in"));
        let answer = Some(input.with_extension(new_cases.answer_extension));
        WantedCase { input, answer, made_by, groups: Vec::from_iter(group), options: options.clone() }
    };
    Ok(sources.into_iter().zip(1..).map(case).collect())
}

/// A command's seed does not depend on the other commands, except on those with the same text.
fn with_seeds(commands: &[GenerateCommand], group: &str, source: impl Fn(&Path) -> Source) -> Vec<MadeBy> {
    let mut times_seen: HashMap<&str, usize> = HashMap::new();
    let mut sources = Vec::new();
    for command in commands {
        let times = times_seen.entry(&command.text).or_default();
        *times += 1;
        let seed = seed_of(&[group, &command.text, &times.to_string()]).to_string();
        sources.push(MadeBy::Command(GeneratorCall {
            generator: source(&command.program),
            arguments: command.arguments.iter().map(|word| word.replace(SEED_PLACEHOLDER, &seed)).collect(),
            text: command.text.replace(SEED_PLACEHOLDER, &seed),
            file_names: Vec::new(),
        }));
    }
    sources
}

/// A test that came with the package is never made again.
fn of_recipe(recipe: &Recipe, record: &Record) -> Result<WantedCase> {
    let Recipe { input, answer, number, .. } = recipe;
    let made_by = match &recipe.command {
        Some(command) if !input.exists() || record.knows(input) => {
            let text = command.text.clone();
            let generator = command.generator.clone().with_context(|| {
                format!("{} is made by `{text}`, but the package has no such generator", files::shown(input))
            })?;
            let names = |stated: &String| {
                vec![stated.clone(), format!("0{stated}"), format!("00{stated}"), number.to_string()]
            };
            let file_names = command.from_file.as_ref().map(names).unwrap_or_default();
            MadeBy::Command(GeneratorCall {
                generator,
                arguments: command.arguments.clone(),
                text,
                file_names,
            })
        }
        None if !input.exists() => {
            bail!("{} was written by hand, and is missing from the package", files::shown(input))
        }
        _ => MadeBy::Given,
    };
    let mut options = CaseOptions::default();
    options.validator_arguments.for_all = recipe.validator_arguments();
    let options = Some(Arc::new(options));
    Ok(WantedCase {
        input: input.clone(),
        answer: Some(answer.clone()),
        made_by,
        groups: Vec::new(),
        options,
    })
}

/// The cases that have no answer or a generated one, but for those whose input is `left_out`.
pub fn to_answer(problem: &Problem, record: &Record, left_out: &HashSet<&Path>) -> Vec<WantedCase> {
    if !has_answers(problem) {
        return Vec::new();
    }
    let extension = answer_path::usual_extension(problem);
    let mut wanted = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let input = case.input.path();
        let answer = match (&case.answer, input) {
            (_, Some(input)) if left_out.contains(input) => continue,
            (None, _) => input.and_then(|input| answer_path::beside(&problem.dir, input, extension)),
            (Some(Data::File(answer)), Some(_)) if record.knows(answer) => Some(answer.clone()),
            (Some(_), _) => continue,
        };
        wanted.push(WantedCase {
            input: input.map_or_else(|| problem.dir.join(&case.name), Path::to_owned),
            answer,
            made_by: MadeBy::Given,
            groups: problem.groups_of(index),
            options: case.options.clone(),
        });
    }
    wanted
}
