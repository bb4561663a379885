//! The generators and the reference, each built when it is first needed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use super::outcome::CaseFault;
use super::record::{Digest, Record};
use super::wanted::{GeneratorCall, MadeBy, WantedCase};
use crate::build::{Builder, Purpose};
use crate::config::{LanguageSettings, PROBLEM_FILE, Settings};
use crate::data::Data;
use crate::engine::Workers;
use crate::files;
use crate::inputs::{Generator, Reference, ReferenceFault, SharedResult, WrittenFiles, has_answers};
use crate::judge::{CaseRunner, PreparedProblem};
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{Case, Problem, Solution};
use crate::source::Source;

/// A reference that prints nothing on this many stored cases that have an answer is not asked again.
const CASES_TO_PRINT_ON: usize = 3;

struct LazyGenerator<'a> {
    source: &'a Source,
    digest: SharedResult<Digest>,
    built: SharedResult<Generator>,
}

pub struct Programs<'a> {
    builder: &'a Builder<'a>,
    problem: &'a Arc<Problem>,
    generators: HashMap<&'a Path, LazyGenerator<'a>>,
    /// By the command's text, since one run writes several tests.
    written_files: HashMap<&'a str, SharedResult<WrittenFiles>>,
    reference_digest: SharedResult<Digest>,
    reference: SharedResult<Reference>,
    /// Indices of the cases whose answers the user gave.
    known_cases: Vec<usize>,
    /// How the reference did on those, once it has been asked for an answer.
    reference_check: OnceLock<Result<(), ReferenceFault>>,
    /// The reference has printed something, so an empty answer of its can be meant.
    has_printed: AtomicBool,
}

impl<'a> Programs<'a> {
    pub fn new(
        builder: &'a Builder,
        problem: &'a Arc<Problem>,
        cases: &'a [WantedCase],
        record: &Record,
    ) -> Self {
        let mut generators = HashMap::new();
        let mut written_files = HashMap::new();
        for case in cases {
            if let MadeBy::Command(GeneratorCall { generator: source, text, .. }) = &case.made_by {
                let generator =
                    LazyGenerator { source, digest: SharedResult::default(), built: SharedResult::default() };
                generators.insert(source.path.as_path(), generator);
                written_files.insert(text.as_str(), SharedResult::default());
            }
        }
        let is_generated = |data: &Data| data.path().is_some_and(|path| record.knows(path));
        let is_known =
            |index: &usize| problem.cases[*index].answer.as_ref().is_some_and(|answer| !is_generated(answer));
        Self {
            builder,
            problem,
            generators,
            written_files,
            reference_digest: SharedResult::default(),
            reference: SharedResult::default(),
            known_cases: (0..problem.cases.len()).filter(is_known).collect(),
            reference_check: OnceLock::new(),
            has_printed: AtomicBool::new(false),
        }
    }

    /// Compiles side by side what the cases would otherwise wait for in turn.
    pub fn build_ahead(&self, workers: Workers) {
        let generators = self.generators.values().map(|generator| generator.source);
        let validators = self.problem.authoring.validators.iter().map(|validator| &validator.source);
        let jury: Vec<&Source> = generators.chain(validators).chain(&self.problem.jury.checkers).collect();
        workers.build_ahead(self.problem, &jury, || {
            if has_answers(self.problem) {
                let _ = self.reference();
            }
        });
    }

    fn digest_of(&self, source: &Source, purpose: Purpose) -> Result<Digest> {
        let settings =
            LanguageSettings::plain(source.language.as_deref(), self.problem.settings.memory_limit);
        let sources = self.builder.gather(&self.problem.with_encoding(source), &settings, purpose)?;
        Ok(Digest::of_parts(sources.files.values().chain(&sources.outside).map(|file| &file.bytes)))
    }

    /// Changes with the generator's sources and the arguments.
    pub fn command_digest(&self, command: &GeneratorCall) -> Result<Digest> {
        let generator = &self.generators[command.generator.path.as_path()];
        let sources = generator.digest.get(|| self.digest_of(generator.source, Purpose::Jury))?;
        let words = command.arguments.iter().chain(&command.file_names).map(String::as_str);
        Ok(Digest::of_parts([sources.as_str()].into_iter().chain(words)))
    }

    pub fn run(&self, runner: &mut CaseRunner, command: &GeneratorCall) -> Result<Vec<u8>> {
        let lazy = &self.generators[command.generator.path.as_path()];
        let generator = lazy.built.get(|| Generator::build(self.builder, self.problem, lazy.source))?;
        let settings = self.problem.dir.join(PROBLEM_FILE);
        if command.arguments.iter().any(|word| !word.is_ascii()) && settings.is_file() {
            files::require_known_encoding(&settings, &self.problem.encoding)?;
        }
        let call = format!("`{}`", command.text);
        let Some(first_name) = command.file_names.first() else {
            return generator.print(runner, &command.arguments, &call);
        };
        let written = self.written_files[command.text.as_str()]
            .get(|| generator.write_files(self.builder, &command.arguments, &call))?;
        let text = command.file_names.iter().find_map(|name| written.get(name));
        text.cloned().with_context(|| format!("{call} wrote no file named {first_name}"))
    }

    /// Changes with all that the answer to `case` rests on, but for the text of its input. `None` if it is not
    /// clear which solution is the reference.
    pub fn answer_digest(&self, case: &Case) -> Result<Option<Digest>> {
        let Ok(solution) = Reference::choose_for_cases(self.problem) else { return Ok(None) };
        let mut parts = Vec::new();
        if let Some(options) = &case.options {
            parts.extend(options.solution_arguments.iter().cloned());
            if let Some(folder) = &options.files {
                for path in files::all_below(folder)? {
                    parts.push(files::slashed(path.strip_prefix(folder)?));
                    parts.push(Digest::of(&Data::File(path))?.as_str().to_owned());
                }
            }
        }
        Ok(Some(self.reference_digest(solution)?.and(&parts)))
    }

    /// Changes with its sources, the grader's, and what the settings add to the usual way of building and running it.
    fn reference_digest(&self, solution: &Solution) -> Result<&Digest> {
        self.reference_digest.get(|| {
            let source = solution.source().context("the reference has no source")?;
            let Settings { site, named_files, .. } = &self.problem.settings;
            let names = [("input", &named_files.input), ("output", &named_files.output)];
            let names =
                names.into_iter().filter_map(|(role, name)| Some(format!("{role} {}", name.as_ref()?.0)));
            let mut parts: Vec<String> = site.iter().cloned().chain(names).collect();
            if let Some(language) = solution.language() {
                if language.overridden.changes_commands() || language.overridden.run {
                    parts.extend(
                        [&language.compile, &language.run, &language.flags, &language.run_flags]
                            .into_iter()
                            .flatten()
                            .cloned(),
                    );
                }
                parts.extend_from_slice(&language.extra_flags);
            }
            Ok(self.digest_of(&self.problem.with_grader(source), Purpose::Solution)?.and(&parts))
        })
    }

    fn reference(&self) -> Result<&Reference> {
        self.reference.get(|| {
            let solution = Reference::choose_for_cases(self.problem)?;
            // Taken before the build, it makes the answers stale if the source is edited meanwhile. The cases
            // report its error.
            let _ = self.reference_digest(solution);
            // A reference gets far more time than the limit, so a derived one need not be known.
            let prepared = PreparedProblem::with_stated_limit(self.problem);
            Reference::prepare(self.builder, &prepared, solution)
        })
    }

    /// The name of the reference, if it has been asked for an answer.
    pub fn reference_used(&self) -> Option<String> {
        self.reference_check.get()?;
        Some(self.reference().ok()?.name.clone())
    }

    /// What the reference prints.
    pub fn output(&self, runner: &mut CaseRunner, case: &Case) -> Result<Vec<u8>, CaseFault> {
        let reference = self.reference()?;
        let check = || reference.check_on_known_cases(self.builder, &self.known_cases, &Default::default());
        let checked = self.reference_check.get_or_init(check).clone();
        let output = checked.and_then(|()| reference.answer(runner, case)).map_err(CaseFault::Reference)?;
        Ok(bytes_of(&output)?)
    }

    /// An [`output`](Self::output), if it may be stored.
    pub fn as_answer(&self, text: Vec<u8>) -> Result<Vec<u8>, CaseFault> {
        if !text.trim_ascii().is_empty() {
            self.has_printed.store(true, Relaxed);
        } else if !self.has_printed.load(Relaxed) {
            return Err(CaseFault::OnlyEmptyAnswers(self.reference()?.name.clone()));
        }
        Ok(text)
    }

    /// Whether the reference has printed something, or does so on a case whose stored answer is not empty.
    pub fn prints_something(&self) -> bool {
        let is_empty = |answer: &Data| bytes_of(answer).is_ok_and(|text| text.trim_ascii().is_empty());
        let answered =
            self.problem.cases.iter().filter(|case| case.answer.as_ref().is_some_and(|it| !is_empty(it)));
        let mut runner = CaseRunner::new(self.builder);
        let prints_on = |case: &Case| {
            let output = self.output(&mut runner, &Case { answer: None, ..case.clone() });
            output.and_then(|text| self.as_answer(text)).is_ok()
        };
        self.has_printed.load(Relaxed) || answered.take(CASES_TO_PRINT_ON).any(prints_on)
    }
}

pub fn bytes_of(data: &Data) -> Result<Vec<u8>> {
    Ok(data.open()?.slice(0, MAX_CASE_BYTES)?)
}
