//! The `input` and `where` keys.

use std::path::PathBuf;

use anyhow::anyhow;
use toml::Spanned;

use super::toml_file::TomlFile;
use crate::{files, text};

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

    /// `line` and `column` count from 1 within the shape. The error gives the place in the file, and quotes it.
    pub fn error_at(&self, line: usize, column: usize, message: &str) -> anyhow::Error {
        let quoted = self.text.lines().nth(line - 1).unwrap_or_default();
        let before: String = quoted.chars().take(column - 1).collect();
        let indent = " ".repeat(text::width(&before.replace('\t', "    ")));
        let column = if line == 1 { column + self.column - 1 } else { column };
        let line = self.line + line - 1;
        anyhow!("{}:{line}:{column}: {message}\n  {quoted}\n  {indent}^", files::shown(&self.file))
    }
}
