//! The `input` key.

use std::path::PathBuf;

use anyhow::anyhow;

use crate::{files, text};

/// A shape, and where in its file it starts.
#[derive(Clone, Debug)]
pub struct ShapeText {
    pub text: String,
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl ShapeText {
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
