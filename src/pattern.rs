//! Glob patterns over the names of cases and solutions.

use anyhow::{Context, Result};

/// Stands in for `/` where a `*` may match it. No file name holds it.
const PLAIN_SLASH: &str = "\0";

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    glob: String,
}

impl Pattern {
    /// A pattern from a settings file.
    pub fn new(text: &str) -> Result<Self> {
        // The matcher would take a leading `!` for a negation.
        let glob = if text.starts_with('!') { format!("\\{text}") } else { text.to_owned() };
        fast_glob::validate(&glob).with_context(|| format!("`{text}` is not a valid pattern"))?;
        Ok(Self { text: text.to_owned(), glob })
    }

    /// A pattern from the command line, where what is not a valid pattern may still be a name.
    pub fn or_name(text: &str) -> Self {
        Self::new(text).unwrap_or_else(|_| Self { text: text.to_owned(), glob: String::new() })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches `path` or a folder that `path` lies in. A `*` stops at a `/`.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        folders.chain([path]).any(|start| fast_glob::glob_match(self.glob.trim_end_matches('/'), start))
    }

    /// Whether it is `name` or matches it. A `*` matches a `/` too.
    pub fn matches(&self, name: &str) -> bool {
        self.text == name
            || fast_glob::glob_match(&self.glob, name)
            || fast_glob::glob_match(self.glob.replace('/', PLAIN_SLASH), name.replace('/', PLAIN_SLASH))
    }

    /// The pattern that matches only `name`.
    pub fn escape(name: &str) -> String {
        let escape = |c: char| if "?*[]{}".contains(c) { format!("[{c}]") } else { c.to_string() };
        name.chars().map(escape).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_star_crosses_folders_only_on_the_command_line() {
        let pattern = Pattern::new("s*1").unwrap();
        assert!(pattern.matches("secret/1") && !pattern.covers("secret/1"));
        assert!(Pattern::new("accepted/").unwrap().covers("accepted/a/b.py"));
        assert!(!Pattern::new("!a").unwrap().matches("b"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_escaped_name_matches_itself_alone(name in r"[a1합/?*\[\]{},!]{1,8}") {
            let pattern = Pattern::or_name(&Pattern::escape(&name));
            prop_assert!(pattern.matches(&name));
            let longer = name + "a";
            prop_assert!(!pattern.matches(&longer));
        }
    }
}
