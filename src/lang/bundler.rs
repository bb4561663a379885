//! What every family's bundler takes and gives, and the tools that they share.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::syntax::Syntax;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{encoding, files, text};

/// Makes one file of a program, or says what keeps it from being one.
pub type Bundler = fn(&Parts) -> Result<Bundle>;

/// The files of a program, as they are compiled.
#[derive(Default)]
pub struct Parts {
    pub language: String,
    /// By their paths on disk.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The main file, or a package's manifest.
    pub main: PathBuf,
    /// The other files that the compiler is given.
    pub other_units: Vec<PathBuf>,
    /// Where libraries are looked for, in order.
    pub search_dirs: Vec<PathBuf>,
    /// The class that the site starts. `None` where the problem's own code calls the program.
    pub main_class: Option<String>,
}

#[derive(Debug, Default)]
pub struct Bundle {
    pub text: String,
    /// The published packages that it still uses, which the site must have.
    pub dependencies: Vec<String>,
    /// Files, by name, that let it be compiled with those packages.
    pub build_files: Vec<(&'static str, String)>,
    /// The files that it holds as strings, which compiling it does not check.
    pub quoted_files: Vec<PathBuf>,
}

impl From<String> for Bundle {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Parts {
    pub fn text(&self, path: &Path) -> String {
        let bytes = self.files.get(path).map_or(&[][..], Vec::as_slice);
        str::from_utf8(bytes).map_or_else(|_| encoding::clean_text(bytes), str::to_owned)
    }

    /// The file that `name` leads to from `dir`, if it is one of the program's.
    pub(super) fn find(&self, dir: &Path, name: &str) -> Option<&Path> {
        self.files.get_key_value(&files::absolute(&dir.join(name))).map(|(path, _)| path.as_path())
    }
}

/// Files that each take in the next one twice double the work at every step.
#[derive(Default)]
pub(super) struct InlinedBytes(u64);

impl InlinedBytes {
    const MOST_DEPTH: usize = 200;
    /// Opening even an empty file counts for this much.
    const LEAST_PER_FILE: usize = 4096;

    /// To be called each time that a file is inlined, `depth` files below the main one.
    pub fn add(&mut self, path: &Path, length: usize, depth: usize) -> Result<()> {
        self.0 += length.max(Self::LEAST_PER_FILE) as u64;
        if depth > Self::MOST_DEPTH {
            bail!("{} is included past the limit of {} files deep", files::shown(path), Self::MOST_DEPTH);
        }
        if self.0 > MAX_SOURCE_BYTES {
            let limit = text::size(MAX_SOURCE_BYTES);
            bail!("{} is included so often that the limit of {limit} is passed", files::shown(path));
        }
        Ok(())
    }
}

/// The words and punctuation of a source, outside its comments and literals. A literal leaves its quotes.
pub(super) struct Tokens<'a> {
    source: &'a str,
    ranges: Vec<Range<usize>>,
}

pub(super) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$' || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Tokens<'a> {
    pub fn of(syntax: Syntax, source: &'a str) -> Self {
        let code = syntax.code_only(source);
        let mut ranges = Vec::new();
        let mut at = 0;
        while let Some(first) = code[at..].chars().next() {
            let rest = &code[at..];
            let word = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
            let length = if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
            if !first.is_whitespace() {
                ranges.push(at..at + length);
            }
            at += length;
        }
        Self { source, ranges }
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.ranges.get(index).map_or("", |range| &self.source[range.clone()])
    }

    /// Empty before the start.
    pub fn before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |previous| self.at(previous))
    }

    pub fn are(&self, index: usize, words: &[&str]) -> bool {
        words.iter().enumerate().all(|(offset, word)| self.at(index + offset) == *word)
    }

    pub fn contains(&self, word: &str) -> bool {
        self.next(0, word).is_some()
    }

    /// The index of the first `word` from `from` on.
    pub fn next(&self, from: usize, word: &str) -> Option<usize> {
        (from..self.count()).find(|&index| self.at(index) == word)
    }

    /// The bytes from the start of token `first` to the end of token `last`.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.ranges[first].start..self.ranges[last].end
    }

    /// The same as it is written, with any comments and literals.
    pub fn written(&self, first: usize, last: usize) -> &'a str {
        &self.source[self.span(first, last)]
    }
}

/// Replacements in a text, by its original offsets.
#[derive(Default)]
pub(super) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// An edit that starts inside an earlier one is left out.
    pub fn apply(mut self, source: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::new();
        let mut copied = 0;
        for (range, text) in self.0 {
            if range.start >= copied {
                result += &source[copied..range.start];
                result += &text;
                copied = range.end;
            }
        }
        result + &source[copied..]
    }
}

pub(super) fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

#[cfg(test)]
impl Parts {
    /// The first file is the main one.
    pub(super) fn of(named: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let path = |name: &str| files::absolute(&Path::new("program").join(name));
        let files = named.iter().map(|(name, text)| (path(name.as_ref()), text.as_ref().into())).collect();
        Self { files, main: path(named[0].0.as_ref()), ..Self::default() }
    }
}
