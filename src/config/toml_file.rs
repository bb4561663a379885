//! Reads a TOML file, and words its errors with file, line and the nearest valid name.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::limits::MAX_SETTINGS_BYTES;
use crate::{files, text};

/// A name less alike than this, from 0 to 1, is another word and not a slip.
const LEAST_LIKENESS: f64 = 0.8;

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: files::read_text(path, MAX_SETTINGS_BYTES)? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.position(offset).0 - 1).unwrap_or_default();
            self.error_at(offset, &lookalike_in(line).unwrap_or_else(|| reword(error.message())))
        })
    }

    /// The line and column of a byte offset, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }

    pub fn place(&self, offset: usize) -> SettingsLine {
        let (line, _) = self.position(offset);
        let quoted = text::clip(self.text.lines().nth(line - 1).unwrap_or_default().trim(), 100);
        SettingsLine { file: self.path.clone(), line, quoted }
    }

    pub fn error_at(&self, offset: usize, message: &str) -> Error {
        self.place(offset).error(message)
    }

    /// The absolute path that the file means by `written`.
    pub fn path_of(&self, written: &str) -> PathBuf {
        files::absolute(&files::parent(&self.path).join(written.replace('\\', "/")))
    }
}

/// A line of a settings file, kept for an error that shows only later.
#[derive(Clone, Debug)]
pub struct SettingsLine {
    file: PathBuf,
    line: usize,
    quoted: String,
}

impl SettingsLine {
    /// Names the file and the line, and quotes that.
    pub fn error(&self, message: &str) -> Error {
        let Self { file, line, quoted } = self;
        anyhow!("{}:{line}: {message}\n  {line} | {quoted}", files::shown(file))
    }
}

/// A shape or a condition on one, and where in its file it starts.
#[derive(Clone, Debug)]
pub struct ShapeText {
    pub text: String,
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl ShapeText {
    pub(super) fn read(written: &Spanned<String>, file: &TomlFile) -> Self {
        let literal = &file.text[written.span()];
        let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
        let opening = openings.into_iter().find(|opening| literal.starts_with(opening)).map_or(1, str::len);
        let (line, column) = file.position(written.span().start + opening);
        Self { text: written.get_ref().clone(), file: file.path.clone(), line, column }
    }

    /// The file, and the line in it that is this one of the shape, from 1.
    pub fn shown_place(&self, line: usize) -> String {
        format!("{}:{}", files::shown(&self.file), self.line + line - 1)
    }

    /// `line` and `column` count from 1 within the shape. The error gives the place in the file, and quotes it.
    pub fn error_at(&self, line: usize, column: usize, message: &str) -> anyhow::Error {
        let quoted = self.text.lines().nth(line - 1).unwrap_or_default();
        let before: String = quoted.chars().take(column - 1).collect();
        let indent = " ".repeat(text::width(&before.replace('\t', "    ")));
        let column = if line == 1 { column + self.column - 1 } else { column };
        anyhow!("{}:{column}: {message}\n  {quoted}\n  {indent}^", self.shown_place(line))
    }
}

/// Names a character that web pages, word processors and Asian keyboards put in place of TOML's own.
/// Strings and comments may hold any.
fn lookalike_in(line: &str) -> Option<String> {
    let mut quote = None;
    for c in line.chars() {
        let meant = match c {
            _ if quote.is_some() => {
                quote.take_if(|quote| *quote == c);
                continue;
            }
            '"' | '\'' => {
                quote = Some(c);
                continue;
            }
            '#' => break,
            '“' | '”' | '‘' | '’' => "a plain quote",
            '＝' => "a plain `=`",
            _ if text::is_false_blank(c) => "a plain space",
            _ => continue,
        };
        return Some(format!("the line holds U+{:04X}, which is not {meant}; type it again", c as u32));
    }
    None
}

/// Serde says "unknown field `a`, expected one of `b`, `c`".
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match (kind, quoted.next()) {
        (Some((_, kind)), Some(typed)) => unknown(kind, typed, &quoted.collect::<Vec<_>>()),
        _ => message.to_owned(),
    }
}

pub fn unknown(kind: &str, typed: &str, valid: &[&str]) -> String {
    let nearest = text::nearest(typed, valid.iter().copied(), 1).join("");
    let is_near = strsim::jaro_winkler(&typed.to_lowercase(), &nearest.to_lowercase()) >= LEAST_LIKENESS;
    let choices = valid.join(", ");
    match (is_near || valid.len() == 1, kind) {
        (true, "key") => format!("unknown key `{typed}`; did you mean `{nearest}`?"),
        (true, _) => format!("unknown {kind} `{typed}`; did you mean `{nearest}`? (one of: {choices})"),
        (false, _) => format!("unknown {kind} `{typed}` (one of: {choices})"),
    }
}
