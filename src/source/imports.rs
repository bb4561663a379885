//! Finds the local files that a source may refer to.
//!
//! Guessing too many is harmless: only those that exist are taken, and the compiler decides.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::java;
use crate::config::Family;
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;

/// Where a referred path starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// The folder of the file that refers to it.
    Beside,
    /// The folder of the main file.
    Main,
    /// Beside, then the header folders.
    QuotedHeader,
    /// Only the header folders.
    AngledHeader,
}

/// A solution that happens to be called `heapq.py` must not replace the library for its neighbours.
const PYTHON_LIBRARY: &str = "array bisect calendar cmath collections copy dataclasses datetime decimal enum \
    fractions functools graphlib heapq io itertools json math numbers operator os queue random re statistics \
    string struct sys threading time types typing";

macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

pub fn references(family: Family, path: &Path, text: &str) -> Vec<(Base, String)> {
    let lines = |word: &'static str| text.lines().filter(move |line| line.contains(word));
    let first_groups = |regex: &Regex, word| -> Vec<String> {
        lines(word).flat_map(|line| regex.captures_iter(line)).map(|found| found[1].to_owned()).collect()
    };
    let from = |base, paths: Vec<String>| paths.into_iter().map(|path| (base, path)).collect::<Vec<_>>();
    match family {
        Family::C => headers(text),
        Family::Rust => {
            let named = [
                first_groups(regex!(r#"\bpath\s*=\s*"([^"]+)""#), "path"),
                first_groups(regex!(r#"\binclude(?:_str|_bytes)?!\s*\(\s*"([^"]+)""#), "include"),
            ];
            let mut folders = vec![String::new(), format!("{}/", files::stem(path))];
            for inline in first_groups(regex!(r"\bmod\s+(\w+)\s*\{"), "mod ").iter().take(8) {
                folders.extend([format!("{inline}/"), format!("{}/{inline}/", files::stem(path))]);
            }
            let modules = first_groups(regex!(r"\bmod\s+(?:r#)?([^\s;{]+)\s*;"), "mod ");
            let files = folders.iter().flat_map(|folder| {
                modules
                    .iter()
                    .flat_map(move |name| [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")])
            });
            from(Base::Beside, named.concat().into_iter().chain(files).collect())
        }
        Family::Python => python_modules(text),
        Family::Node => {
            let named =
                first_groups(regex!(r#"(?:require\s*\(|import\s*\(?|from)\s*['"`](\.\.?/[^'"`]+)"#), "./");
            from(
                Base::Beside,
                named
                    .iter()
                    .flat_map(|path| ["", ".js", ".json", "/index.js"].map(|end| format!("{path}{end}")))
                    .collect(),
            )
        }
        Family::Java => from(Base::Beside, java::Outline::of(text).other_files()),
        _ => Vec::new(),
    }
}

fn headers(text: &str) -> Vec<(Base, String)> {
    let header = |line: &str| {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        // A macro that names a header may be included later.
        let is_macro = directive.starts_with("define") && directive.contains(".h");
        let rest = ["include", "embed"]
            .iter()
            .find_map(|word| directive.strip_prefix(word))
            .or(is_macro.then_some(directive))?;
        let start = rest.find(['"', '<'])?;
        let (base, end) = if rest[start..].starts_with('"') {
            (Base::QuotedHeader, '"')
        } else {
            (Base::AngledHeader, '>')
        };
        Some((base, rest[start + 1..].split_once(end)?.0.to_owned()))
    };
    text.lines().filter_map(header).collect()
}

fn python_modules(text: &str) -> Vec<(Base, String)> {
    let mut found = Vec::new();
    let mut add = |module: &str| {
        let dots = module.len() - module.trim_start_matches('.').len();
        if PYTHON_LIBRARY.split(' ').any(|name| module.split('.').next() == Some(name)) {
            return;
        }
        let mut path = "../".repeat(dots.saturating_sub(1));
        for part in module[dots..].split('.') {
            path += part;
            let base = if dots > 0 { Base::Beside } else { Base::Main };
            found.extend([(base, format!("{path}.py")), (base, format!("{path}/__init__.py"))]);
            path += "/";
        }
    };
    if text.contains("import") {
        for statement in
            regex!(r"(?:\bfrom[ \t]+(\S+)[ \t]+)?\bimport[ \t]*(\([^)]*\)|[^\n;#]*)").captures_iter(text)
        {
            let names = statement[2].split([',', '(', ')']).filter_map(|name| name.split_whitespace().next());
            for name in names.map(|name| name.trim_matches(['"', '\''])) {
                match statement.get(1).map(|package| package.as_str()) {
                    Some(package) if package.ends_with('.') => add(&format!("{package}{name}")),
                    Some(package) => add(&format!("{package}.{name}")),
                    None => add(name),
                }
            }
        }
    }
    found
}

/// The existing files that `path` itself refers to.
pub fn imported_files(family: Family, path: &Path) -> Vec<PathBuf> {
    let text = files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default();
    let local = references(family, path, &text).into_iter().filter(|(base, _)| *base != Base::AngledHeader);
    local
        .map(|(_, name)| files::absolute(&files::parent(path).join(name)))
        .filter(|other| other != path && other.is_file())
        .collect()
}

/// Whether the text has an entry point of its own.
pub fn is_program(family: Family, text: &str) -> bool {
    let mentions = |regex: &Regex, word| text.lines().any(|line| line.contains(word) && regex.is_match(line));
    match family {
        Family::Python => text.contains("__main__"),
        Family::Node => text.contains("require.main"),
        Family::Java => java::Outline::of(text).main_class(None).is_some(),
        Family::Dotnet => mentions(regex!(r"\bMain\s*\("), "Main"),
        _ => mentions(regex!(r"^([^/*]|\*[^ ])*\bmain\s*\("), "main"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(family: Family, text: &str) -> Vec<String> {
        references(family, Path::new("util.x"), text).into_iter().map(|(_, name)| name).collect()
    }

    #[test]
    fn each_language_names_its_local_files() {
        let table = [
            (Family::C, "  # include \"../lib/a.h\" // x", "../lib/a.h"),
            (Family::C, "#define HEADER \"b.hpp\"", "b.hpp"),
            (Family::Rust, "pub mod a;", "util/a.rs"),
            (Family::Rust, "mod outer { mod a; }", "outer/a/mod.rs"),
            (Family::Rust, "#[path = \"../x.rs\"] mod a;", "../x.rs"),
            (Family::Python, "import sys, lib.graph as g", "lib/graph.py"),
            (Family::Python, "from lib import (\n  a,\n  b)", "lib/b.py"),
            (Family::Python, "from .. import 도구", "../도구.py"),
            (Family::Python, "from tools import *", "tools.py"),
            (Family::Node, "const a = require('./a')", "./a.js"),
        ];
        for (family, text, wanted) in table {
            assert!(
                names(family, text).iter().any(|name| name == wanted),
                "{text}: {:?}",
                names(family, text)
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_import_is_found_among_any_other_lines(noise in "(#include|import|from|mod |[ \"<.(;\n]|\\PC){0,20}") {
            for (family, line, wanted) in [(Family::C, "#include \"a.h\"", "a.h"), (Family::Rust, "mod a;", "a.rs"), (Family::Python, "import a", "a.py")] {
                let found = names(family, &format!("{line}\n{noise}"));
                prop_assert!(found.iter().any(|name| name == wanted));
            }
        }
    }
}
