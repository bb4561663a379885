//! The commands that run one case again and that add one, ready to be pasted.

use std::ffi::OsString;
use std::path::Path;

use super::View;
use crate::engine::{SolutionResult, Submission};
use crate::exec::os;
use crate::judge::CaseResult;
use crate::pattern::Pattern;
use crate::problem::{Problem, SolutionKind};
use crate::workflow::verify::NewCase;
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

/// Control characters and bytes that are not UTF-8 cannot be pasted, but bash and zsh read them as `$'\x1b'`.
fn quote(word: OsString) -> String {
    match word.to_str() {
        Some(text) if text::escape(text) == text => os::join_command(&[text.to_owned()]),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

/// The path as it is shown, unless that has changed its bytes or reads as an option.
fn operand(path: &Path) -> OsString {
    let shown = files::shown(path);
    if path.to_str().is_none() {
        path.into()
    } else if shown.starts_with('-') {
        format!("./{shown}").into()
    } else {
        shown.into()
    }
}

/// The words before the name of a command, and the target that means `problem` after them.
fn start_and_target(problem: &Problem, view: &View) -> (Vec<OsString>, OsString) {
    let mut words: Vec<OsString> = vec![own_name().into()];
    if problem.dir.to_str().is_none() {
        // A target must be text, but the folder to work in may have any name.
        words.extend(["-C".into(), problem.dir.clone().into()]);
        return (words, ".".into());
    }
    words.extend(view.rerun_prefix.iter().map(OsString::from));
    let is_id = view.problems.join(&problem.id) == problem.dir && !problem.id.starts_with('-');
    (words, if is_id { problem.id.clone().into() } else { operand(&problem.dir) })
}

fn joined(words: Vec<OsString>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// `None` if the case has no name.
pub fn add_command(problem: &Problem, case: &NewCase, view: &View) -> Option<String> {
    let name = case.name.as_ref()?;
    let (mut words, target) = start_and_target(problem, view);
    // The cache has an absolute path, which holds from any folder.
    let mut options = vec!["--input".into(), case.input.clone().into()];
    options.extend(case.answer.iter().flat_map(|answer| ["--output".into(), answer.into()]));
    options.extend(view.rerun_flags.iter().map(OsString::from));
    words.extend(["add".into(), target]);
    if name.starts_with('-') {
        words.extend(options.into_iter().chain(["--".into(), name.into()]));
    } else {
        words.extend([name.into()].into_iter().chain(options));
    }
    Some(joined(words))
}

pub fn command(submission: &Submission, result: &SolutionResult, case: &CaseResult, view: &View) -> String {
    let problem = &submission.problem;
    let (mut words, target) = start_and_target(problem, view);
    // A problem may be called `list`.
    if target.as_encoded_bytes().iter().all(u8::is_ascii_lowercase) {
        words.push("run".into());
    }
    words.push(target);
    words.extend(match &submission.solution.program {
        SolutionKind::Source(source) if problem.dir.to_str().is_none() => {
            ["-s".into(), source.path.clone().into()]
        }
        SolutionKind::Source(source) => ["-s".into(), operand(&source.path)],
        SolutionKind::Command(words) => ["-c".into(), os::join_command(words).into()],
    });
    let pattern = Pattern::escape(&case.name);
    if pattern.starts_with('-') {
        words.push(format!("--case={pattern}").into());
    } else {
        words.extend(["--case".into(), pattern.into()]);
    }
    words.extend(view.rerun_flags.iter().map(OsString::from));
    // A hunt may choose a debug build by itself.
    if result.limits.as_ref().is_some_and(|(_, origin)| origin.is_raised_for_debug)
        && !words.contains(&"--debug".into())
    {
        words.push("--debug".into());
    }
    joined(words)
}
