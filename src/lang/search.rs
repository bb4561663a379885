//! Regular expressions over source text.

use regex_lite::Regex;

/// A `&Regex` that is compiled once, on first use.
macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}
pub(super) use regex;

/// The first group of every match. Matching is slow, so only lines that hold `keyword` are tried.
pub fn first_groups(text: &str, keyword: &str, regex: &Regex) -> Vec<String> {
    let lines = text.lines().filter(|line| line.contains(keyword));
    lines.flat_map(|line| regex.captures_iter(line)).map(|found| found[1].to_owned()).collect()
}

/// Whether a line that holds `keyword` matches.
pub fn has_line(text: &str, keyword: &str, regex: &Regex) -> bool {
    text.lines().any(|line| line.contains(keyword) && regex.is_match(line))
}
