//! Programs that use files where the problem has none, and the other way round.

use super::hint::Hint;
use crate::build::Program;
use crate::config::ProblemKeys;
use crate::files;
use crate::limits::MIB;

const MOST_SOURCES: usize = 20;
const OPENERS: &[&str] = &["open", "Open", "fstream", "File", "read_to_string"];
const WRITERS: &[&str] =
    &["\"w", "'w", "\"a\"", "'a'", "stdout", "ofstream", "Write", "write", "Output", "reate"];
const READS_STDIN_UNSEEN: &[&str] = &["/dev/stdin", "mmap"];

/// What a run left untouched.
pub struct UnusedStreams {
    pub stdin: bool,
    pub stdout: bool,
}

fn code_of(program: &Program) -> String {
    let sources =
        program.names.originals().take(MOST_SOURCES).filter_map(|path| files::read_text(path, MIB).ok());
    sources.map(|source| program.family().without_comments(&source) + "\n").collect()
}

/// A file's name in the source proves little, so the run must bear it out.
pub fn hint(program: &Program, keys: &ProblemKeys, unused: &UnusedStreams) -> Option<Hint> {
    if program.language.is_none() || !(unused.stdin || unused.stdout || keys.input_file.is_some()) {
        return None;
    }
    let code = code_of(program);
    if let Some(name) = &keys.input_file {
        let is_named = code.contains(&files::stem(name.0.as_ref()));
        return (!is_named).then(|| Hint::InputFileNotNamed(name.0.clone()));
    }
    let is_data = |name: &&str| [".txt", ".in", ".inp", ".out"].iter().any(|end| name.ends_with(end));
    let opened = |for_writing: bool| {
        code.lines()
            .filter(|line| OPENERS.iter().any(|word| line.contains(word)))
            .flat_map(|line| line.split(';'))
            .filter(|call| WRITERS.iter().any(|word| call.contains(word)) == for_writing)
            .find_map(|call| call.split(['"', '\'']).skip(1).step_by(2).find(is_data))
    };
    let ignores_stdin = unused.stdin && !READS_STDIN_UNSEEN.iter().any(|sign| code.contains(sign));
    match opened(false).filter(|_| ignores_stdin) {
        Some(name) => Some(Hint::ReadsFileInsteadOfStdin(name.to_owned())),
        None if unused.stdout && keys.output_file.is_none() => {
            Some(Hint::WritesFileInsteadOfStdout(opened(true)?.to_owned()))
        }
        None => None,
    }
}
