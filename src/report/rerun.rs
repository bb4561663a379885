//! The command that runs one case again, ready to be pasted.

use std::path::Path;

use super::view::View;
use crate::engine::Submission;
use crate::exec::os;
use crate::judge::CaseResult;
use crate::pattern::Pattern;
use crate::problem::SolutionKind;
use crate::{files, text};

const NAME: &str = "judge";

/// `judge`, unless that would not start this program, as after `cargo run`.
fn own_name() -> String {
    let typed = std::env::args_os().next().unwrap_or_else(|| NAME.into());
    let is_on_path =
        || Some(files::real(&which::which(NAME).ok()?) == files::real(&std::env::current_exe().ok()?));
    match Path::new(&typed).components().count() > 1 && is_on_path() == Some(true) {
        true => NAME.into(),
        false => typed.to_string_lossy().into_owned(),
    }
}

/// Control characters cannot be pasted as they are, but bash and zsh read them as `$'\x1b'`.
fn quote(word: String) -> String {
    if text::escape(&word) == word {
        return os::join_command(&[word]);
    }
    format!("$'{}'", word.as_bytes().escape_ascii())
}

pub fn command(submission: &Submission, case: &CaseResult, view: &View) -> String {
    let problem = &submission.problem;
    let as_operand = |path: String| if path.starts_with('-') { format!("./{path}") } else { path };
    let is_id = view.problems.join(&problem.id) == problem.dir && !problem.id.starts_with('-');
    let target = if is_id { problem.id.clone() } else { as_operand(files::shown(&problem.dir)) };
    let program = match &submission.solution.program {
        SolutionKind::Source(source) => ["-s".into(), as_operand(files::shown(&source.path))],
        SolutionKind::Command(words) => ["-c".into(), os::join_command(words)],
    };
    let pattern = Pattern::escape(&case.name);
    let case = if pattern.starts_with('-') {
        vec![format!("--case={pattern}")]
    } else {
        vec!["--case".into(), pattern]
    };
    // A problem may be called `list`.
    let verb = target.chars().all(|c| c.is_ascii_lowercase()).then(|| "run".to_owned());
    let words = [
        &[own_name()],
        &view.rerun_prefix[..],
        verb.as_slice(),
        &[target],
        &program,
        &case,
        &view.rerun_flags,
    ];
    words.concat().into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
