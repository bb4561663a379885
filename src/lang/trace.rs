//! Finds the user's own lines in a stack trace.

use std::path::{Path, PathBuf};

use super::cause::Cause;
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;

/// Enough frames of a recursion to tell which one repeats.
const MOST_FRAMES_COUNTED: usize = 200;

/// What a program printed as it died, once understood.
pub struct CrashReport {
    pub cause: Cause,
    pub location: Option<Location>,
}

/// A line of the user's source.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub path: PathBuf,
    pub line: usize,
    pub code: String,
}

#[derive(Clone, Copy, PartialEq)]
struct Frame<'a> {
    path: &'a Path,
    line: usize,
}

impl Frame<'_> {
    fn location(self) -> Location {
        let source = files::read_text(self.path, MAX_SOURCE_BYTES).unwrap_or_default();
        let code = source.lines().nth(self.line.wrapping_sub(1)).unwrap_or_default().trim();
        Location { path: self.path.to_owned(), line: self.line, code: code.to_owned() }
    }
}

/// The user's source files, each with the path by which a trace names it.
pub struct UserFiles<'a>(Vec<(String, &'a Path)>);

impl<'a> UserFiles<'a> {
    pub fn new(paths: impl Iterator<Item = &'a Path>) -> Self {
        Self(paths.map(|path| (files::shown(path), path)).collect())
    }

    pub(super) fn first_in(&self, trace: &str) -> Option<Location> {
        self.frames(trace).next().map(Frame::location)
    }

    pub(super) fn last_in(&self, trace: &str) -> Option<Location> {
        self.frames(trace).next_back().map(Frame::location)
    }

    /// In a recursion the innermost frame is chance, but the one that repeats is the call at fault.
    pub(super) fn commonest_in(&self, trace: &str) -> Option<Location> {
        let frames: Vec<_> = self.frames(trace).take(MOST_FRAMES_COUNTED).collect();
        let repeats = |frame: &Frame| frames.iter().filter(|other| *other == frame).count();
        frames.iter().rev().copied().max_by_key(repeats).map(Frame::location)
    }

    fn frames(&self, trace: &str) -> impl DoubleEndedIterator<Item = Frame<'a>> {
        trace.lines().filter_map(|text| self.frame_in(text))
    }

    fn frame_in(&self, text: &str) -> Option<Frame<'a>> {
        self.0.iter().find_map(|(shown, path)| Some(Frame { path, line: line_number_after(shown, text)? }))
    }
}

fn line_number_after(path: &str, text: &str) -> Option<usize> {
    let is_path_part = |c: char| c.is_alphanumeric() || c == '/';
    let (start, _) = text.match_indices(path).find(|(start, _)| !text[..*start].ends_with(is_path_part))?;
    let after = &text[start + path.len()..];
    let digits = ["\", line ", ", line ", ":"].iter().find_map(|separator| after.strip_prefix(separator))?;
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub(super) fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// The text that follows the last `sign`.
pub(super) fn after_last<'a>(text: &'a str, sign: &str) -> Option<&'a str> {
    text.rsplit_once(sign).map(|(_, after)| after)
}
