//! Which grader a solution is built with, and when it lacks one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Problem, Solution};
use crate::config::Language;
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;
use crate::source::{Grader, Source};

/// Whether a solution in this language can be built with a grader.
pub fn takes_grader(language: &Language) -> bool {
    language.family.rules().grader_link().is_some()
}

pub fn grader_at(path: &Path, problem_id: &str) -> Grader {
    Grader { path: path.to_owned(), companions: Vec::new(), problem_name: files::name(problem_id.as_ref()) }
}

impl Problem {
    pub fn grader_for(&self, language: &Language) -> Option<&Grader> {
        self.jury.graders.iter().find(|grader| takes_grader(language) && language.reads(&grader.path))
    }

    /// The source as it is built when it is a solution.
    pub fn with_grader(&self, source: &Source) -> Source {
        let mut source = source.clone();
        if let Some(grader) = source.language.as_deref().and_then(|language| self.grader_for(language)) {
            let extras = Arc::make_mut(&mut source.extras);
            extras.header_dirs.insert(0, files::parent(&grader.path).to_owned());
            extras.grader = Some(grader.clone());
        }
        source
    }

    /// Where a grader would go, if the solution has no main program and nothing gives it one.
    pub fn missing_grader(&self, solution: &Solution) -> Option<PathBuf> {
        let path = solution.path().filter(|path| path.is_file())?;
        let language = solution.language().filter(|language| takes_grader(language))?;
        if self.grader_for(language).is_some() || self.working_files(solution).is_some() {
            return None;
        }
        let text = files::read_text(path, MAX_SOURCE_BYTES).ok()?;
        let is_only_functions = language.family.rules().is_only_functions(&text);
        let folder = if self.dir.is_file() { files::parent(&self.dir) } else { &self.dir };
        is_only_functions.then(|| folder.join("grader").with_extension(files::extension(path)))
    }
}
