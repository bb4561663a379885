//! Finds the cause of a crash, and the user's line, in what the program said as it died.

use std::fmt;
use std::path::Path;

use super::{exception, native};
use crate::build::Program;
use crate::config::Family;
use crate::exec::{Exit, Outcome};
use crate::limits::{Limits, MAX_SOURCE_BYTES};
use crate::{files, text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crash {
    pub cause: Option<Cause>,
    pub location: Option<Location>,
}

pub type Cause = String;

/// A line of the user's source.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub path: std::path::PathBuf,
    pub line: usize,
    pub code: String,
}

pub(super) const STACK_OVERFLOW: &str =
    "stack overflow: the recursion is too deep or never ends, or a local array is too large";
pub(super) const BAD_INDEX: &str = "index out of range";
pub(super) const DIVISION: &str = "division by zero";
pub(super) const ASSERTION: &str = "an assertion failed";
pub(super) const NULL_POINTER: &str = "a null pointer was used";
pub(super) const PAST_THE_END: &str = "the program read past the end of the input";
pub(super) const MISSING_FILE: &str =
    "the program opens a file that is not there; read stdin, or set `input_file` if the problem has one";

/// Finds the user's lines in a trace.
pub(super) struct Places<'a>(Vec<(String, &'a Path)>);

impl Places<'_> {
    /// The user's lines that `trace` mentions, in its order.
    pub fn all<'t>(&'t self, trace: &'t str) -> impl DoubleEndedIterator<Item = (&'t Path, usize)> {
        trace.lines().filter_map(|line| {
            self.0.iter().find_map(|(shown, path)| {
                let (start, _) = line.match_indices(shown.as_str()).find(|(start, _)| {
                    !line[..*start].ends_with(|c: char| c.is_alphanumeric() || c == '/')
                })?;
                let after = &line[start + shown.len()..];
                let digits = after
                    .strip_prefix("\", line ")
                    .or(after.strip_prefix(", line "))
                    .or(after.strip_prefix(':'))?;
                Some((*path, digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
            })
        })
    }

    pub fn first(&self, trace: &str) -> Option<Location> {
        self.all(trace).next().map(describe)
    }

    pub fn last(&self, trace: &str) -> Option<Location> {
        self.all(trace).next_back().map(describe)
    }

    /// For a recursion: the innermost frame is chance, but the repeated one is the call at fault.
    pub fn commonest(&self, trace: &str) -> Option<Location> {
        let frames: Vec<_> = self.all(trace).take(200).collect();
        frames
            .iter()
            .rev()
            .copied()
            .max_by_key(|frame| frames.iter().filter(|other| *other == frame).count())
            .map(describe)
    }
}

fn describe((path, line): (&Path, usize)) -> Location {
    let source = files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default();
    let code = source.lines().nth(line.wrapping_sub(1)).unwrap_or_default().trim();
    Location { path: path.to_owned(), line, code: code.to_owned() }
}

impl Crash {
    /// `outcome.stderr` must already have the user's paths in it.
    pub fn read(program: &Program, outcome: &Outcome, limits: &Limits) -> Self {
        let places = Places(program.names.originals().map(|path| (files::shown(path), path)).collect());
        let mut crash = match program.family() {
            _ if outcome.stopped.is_some() => Self::default(),
            Family::C | Family::Rust | Family::Other => native::read(&outcome.stderr, &places),
            family => exception::read(family, &outcome.stderr, &places),
        };
        if crash.cause.is_none() && outcome.stack > limits.stack / 2 {
            crash.cause = Some(STACK_OVERFLOW.into());
        } else if let (None, Exit::Code(code @ 1..), None) = (&crash.cause, outcome.exit, outcome.stopped)
            && outcome.stderr.is_empty()
            && program.language.is_some()
        {
            crash.cause = Some(format!(
                "the program itself ended with exit code {code}; anything but 0 counts as a crash"
            ));
        }
        crash
    }

    /// An exception ends only its own thread, and the program may still exit with 0.
    pub fn in_thread(program: &Program, outcome: &Outcome, limits: &Limits) -> Option<Self> {
        let may_have = outcome.stderr.contains("Exception in thread ");
        may_have.then(|| Self::read(program, outcome, limits)).filter(|crash| crash.location.is_some())
    }

    pub fn is_stack_overflow(&self) -> bool {
        self.cause.as_deref() == Some(STACK_OVERFLOW)
    }

    pub fn is_missing_file(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.starts_with(MISSING_FILE))
    }

    /// Whether a debug build could tell more.
    pub fn needs_debug_run(&self, program: &Program, outcome: &Outcome) -> bool {
        let has_debug_build =
            program.language.as_ref().is_some_and(|language| !language.debug_flags.is_empty());
        let is_crash = match outcome.exit {
            _ if self.is_stack_overflow() => true,
            Exit::Signal(_) => outcome.stopped.is_none(),
            Exit::Code(_) => program.family() == Family::Rust && outcome.stderr.contains("panicked"),
        };
        has_debug_build && !program.is_debug && self.location.is_none() && is_crash
    }

    /// Adds what a debug run showed, unless that run failed in some other way.
    pub fn refine(&mut self, debug: Self) {
        let kind = |crash: &Self| {
            crash
                .cause
                .as_ref()
                .and_then(|cause| cause.split([':', ';', '(']).next())
                .map(|kind| kind.trim().to_owned())
        };
        let agrees = debug.cause.is_some() && (self.cause.is_none() || kind(self) == kind(&debug));
        if agrees {
            *self = debug;
        }
    }

    pub fn hints(&self) -> Vec<String> {
        self.cause
            .iter()
            .cloned()
            .chain(self.location.iter().map(|place| {
                format!("at {}:{}: {}", files::shown(&place.path), place.line, text::clip(&place.code, 100))
            }))
            .collect()
    }
}

/// A cause in words, with the runtime's own words after it.
pub(super) fn with_detail(cause: &str, detail: impl fmt::Display) -> String {
    format!("{cause} ({})", text::clip(detail.to_string().trim(), 160))
}

/// Whether a line of stderr is only the runtime talking about itself.
pub fn is_runtime_noise(line: &str) -> bool {
    let line = line.trim_start();
    (line.starts_with("at ") && ["node:", "java.base/jdk.internal."].iter().any(|sign| line.contains(sign)))
        || ["Node.js v", "note: run with `RUST_BACKTRACE", "note: Some details are omitted"]
            .iter()
            .any(|sign| line.starts_with(sign))
}
