//! What each family of languages does in its own way.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::files;

/// Selects how sources refer to local files, and how their crashes read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Rust,
    Java,
    Kotlin,
    Python,
    Node,
    Go,
    Dotnet,
    #[default]
    Other,
}

pub fn is_header(path: &Path) -> bool {
    ["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "tpp"].contains(&files::extension(path))
}

impl Family {
    pub fn without_comments(self, source: &str) -> String {
        static COMMENTS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [r"(?s)/\*.*?\*/|//[^\n]*", r"#[^\n]*"]
                .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        });
        COMMENTS[usize::from(self == Family::Python)].replace_all(source, "").into_owned()
    }

    /// Several runtimes exit with 1 or 2 on an uncaught exception, as a testlib checker does to reject.
    pub fn died_of_exception(self, stderr: &str) -> bool {
        stderr.contains(match self {
            Family::Python => "Traceback (most recent call last)",
            Family::Java | Family::Kotlin => "Exception in thread",
            Family::Node => "\n    at ",
            Family::Go => "\ngoroutine ",
            Family::Dotnet => "Unhandled Exception",
            Family::C => "terminate called",
            Family::Rust | Family::Other => return false,
        }) || stderr.starts_with("Error: Main method not found")
    }
}
