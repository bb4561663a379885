//! A program given as a command line.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::command::Command;
use super::failure::BuildFailure;
use super::program::Program;
use crate::case_names;
use crate::exec::Sandbox;
use crate::files;

/// A script may need the files beside it, but a folder of thousands is not its library.
const MOST_NEIGHBOURS: usize = 200;

impl Builder<'_> {
    pub fn ready_made(&self, words: &[String]) -> Result<Program, BuildFailure> {
        let mut command = Command::bare(words.to_vec());
        let here = files::current_dir();
        let mut named = Vec::new();
        for (index, word) in command.words.iter_mut().enumerate() {
            let path = files::absolute(Path::new(word));
            if index == 0 {
                let program = self.find_program(word)?;
                command.readable.extend(Sandbox::installation_of(&program));
                *word = program.to_string_lossy().into_owned();
            } else if !word.is_empty() && path.exists() && (word.contains(['.', '/', '\\']) || path.is_dir())
            {
                // It runs in a scratch folder, where a relative path would lead nowhere.
                *word = path.to_string_lossy().into_owned();
                named.push(path);
            }
        }
        let folders = named.iter().map(|path| if path.is_dir() { path } else { files::parent(path) });
        command.readable.extend(folders.chain([here]).flat_map(|folder| self.without_cases(folder)));
        command.readable.extend(
            named.iter().filter(|path| path.is_file() && !case_names::looks_like_answer(path)).cloned(),
        );
        command.env.insert("CLASSPATH".into(), here.to_string_lossy().into_owned());
        Ok(Program::ready_made(command, &self.sandbox))
    }

    /// A bare name is looked for among the toolchains first, and then in the current folder.
    fn find_program(&self, word: &str) -> Result<PathBuf, BuildFailure> {
        let is_path = Path::new(word).iter().count() > 1;
        let missing = if is_path {
            BuildFailure::skip(format!("`{word}` is not a program that can be run"))
        } else {
            match self.toolchains.require(word) {
                Ok(tool) => return Ok(tool.program),
                Err(missing) => missing,
            }
        };
        let path = files::absolute(Path::new(word));
        which::which_in(path, None::<&str>, files::current_dir()).map_err(|_| missing)
    }

    /// The folder or, where it holds answers, its other files.
    fn without_cases(&self, folder: &Path) -> Vec<PathBuf> {
        if !self.sandbox.hides(folder) {
            return vec![folder.to_owned()];
        }
        let is_harmless = |found: &files::Found| {
            !found.is_dir
                && !found.is_link
                && !case_names::looks_like_case(&found.path)
                && files::extension(&found.path) != "testcases"
        };
        files::list(folder)
            .into_iter()
            .flatten()
            .filter(is_harmless)
            .take(MOST_NEIGHBOURS)
            .map(|found| found.path)
            .collect()
    }
}
