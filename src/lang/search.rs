//! Regular expressions over source text.

use regex_lite::Regex;

use super::syntax::Syntax;

/// A `&Regex` that is compiled once, on first use.
macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}
pub(super) use regex;

/// A source in which only the code is matched, not the comments or the insides of literals.
pub struct Code<'a> {
    text: &'a str,
    code_only: String,
}

impl<'a> Code<'a> {
    pub fn new(syntax: Syntax, text: &'a str) -> Self {
        Self { text, code_only: syntax.code_only(text) }
    }

    /// Each line whose code holds `keyword`: that code, and the line as it is written.
    pub fn lines_with(&self, keyword: &str) -> impl Iterator<Item = (&str, &'a str)> {
        let lines = self.code_only.split('\n').zip(self.text.split('\n'));
        lines.filter(move |(code, _)| code.contains(keyword))
    }

    /// The first group of every match as it is written, so a group between quotes gives the literal.
    /// Matching is slow, so only lines that hold `keyword` are tried.
    pub fn first_groups(&self, keyword: &str, regex: &Regex) -> Vec<String> {
        let mut groups = Vec::new();
        for (code, written) in self.lines_with(keyword) {
            let ranges = regex.captures_iter(code).filter_map(|found| Some(found.get(1)?.range()));
            groups.extend(ranges.filter_map(|range| written.get(range)).map(str::to_owned));
        }
        groups
    }

    /// Whether a line that holds `keyword` matches.
    pub fn has_line(&self, keyword: &str, regex: &Regex) -> bool {
        self.lines_with(keyword).any(|(code, _)| regex.is_match(code))
    }

    pub fn as_str(&self) -> &str {
        &self.code_only
    }
}
