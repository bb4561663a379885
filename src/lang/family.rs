//! The `family` key of a language, and the rules that it selects.

use std::path::Path;

use serde::Deserialize;

use super::bundler::Bundler;
use super::c;
use super::java::{self, Java};
use super::rules::Rules;
use super::rust::{self, Rust};
use super::syntax::{Segment, SegmentKind};
use super::trace::{CrashReport, UserFiles};
use super::{dotnet, go, kotlin, node, python};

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

const ALL: [Family; 9] = [
    Family::C,
    Family::Rust,
    Family::Java,
    Family::Kotlin,
    Family::Python,
    Family::Node,
    Family::Go,
    Family::Dotnet,
    Family::Other,
];

impl Family {
    pub fn rules(self) -> &'static dyn Rules {
        match self {
            Self::C => &c::C,
            Self::Rust => &rust::Rust,
            Self::Java => &java::Java,
            Self::Kotlin => &kotlin::Kotlin,
            Self::Python => &python::Python,
            Self::Node => &node::NodeJs,
            Self::Go => &go::Go,
            Self::Dotnet => &dotnet::Dotnet,
            Self::Other => &Other,
        }
    }

    /// `None` if the family's programs cannot be made into one file.
    pub fn bundler(self) -> Option<Bundler> {
        match self {
            Self::C => Some(c::bundle),
            Self::Rust => Some(rust::bundle),
            Self::Java => Some(java::bundle),
            Self::Python => Some(python::bundle::bundle),
            Self::Kotlin | Self::Node | Self::Go | Self::Dotnet | Self::Other => None,
        }
    }

    pub fn without_comments(self, source: &str) -> String {
        self.rules().syntax().without_comments(source)
    }

    /// What is left of a source without its comments, and without the spacing outside its literals.
    pub fn without_layout(self, source: &str) -> String {
        let text = self.rules().without_documentation(source);
        let kept = |segment: Segment| match segment.kind {
            SegmentKind::Literal => segment.text.to_owned(),
            _ => segment.text.split_whitespace().collect(),
        };
        self.rules().syntax().segments(&text).into_iter().map(kept).collect()
    }

    pub fn died_of_exception(self, stderr: &str) -> bool {
        self.rules().died_of_exception(stderr)
    }
}

/// Whether a line of stderr is only some runtime talking about itself.
pub fn is_runtime_noise(line: &str) -> bool {
    ALL.iter().any(|family| family.rules().is_runtime_noise(line.trim_start()))
}

/// Whether some runtime's stack traces give this file's name without its folder.
pub fn is_traced_by_name(path: &Path) -> bool {
    ALL.iter().any(|family| family.rules().is_traced_by_name(path))
}

/// A language that states no family, and a program given as a command line.
struct Other;

impl Rules for Other {
    fn is_script(&self, _path: &Path) -> bool {
        true
    }

    /// Its compiler may take any bytes, as those of C do.
    fn takes_any_bytes(&self) -> bool {
        true
    }

    fn main_extension<'a>(&self, own: &'a str, _usual: &'a str) -> &'a str {
        own
    }

    /// It may be any native program, and Rust's reader knows the reports of C and C++ too.
    fn read_crash(&self, stderr: &str, files: &UserFiles) -> Option<CrashReport> {
        Rust.read_crash(stderr, files)
    }

    fn died_of_exception(&self, stderr: &str) -> bool {
        Java::lacks_main_method(stderr)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(family: Family, text: &str) -> Vec<String> {
        family.rules().imports(Path::new("util.x"), text).into_iter().map(|import| import.path).collect()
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
            (Family::Python, "import sys, \\\n  a", "a.py"),
            (Family::Python, "from lib import (a,  # (one)\n  b)", "lib/b.py"),
            (Family::Python, "a = importlib.import_module('lib.a')", "lib/a.py"),
            (Family::Python, "x = '#'; import a", "a.py"),
            (Family::C, "/* x */ #include /* \"y\" */ \"a.h\"", "a.h"),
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

    #[test]
    fn comments_and_strings_import_nothing_and_make_no_program() {
        let table = [
            (Family::C, "/*\n#include \"a.c\"\nint main() {}\n*/ char *s = \"main()\";"),
            (Family::C, "auto s = R\"(\n#include \"a.c\"\n)\";\n#define A \"a.c\" // not a.h"),
            (Family::Rust, "// mod a;\nconst S: &str = r#\"mod a; include!(\"a.rs\") fn main()\"#;"),
            (Family::Rust, "fn f() { let path = \"a.rs\"; }"),
            (Family::Python, "# import a\n'''\nimport a\nif __name__ == '__main__':\n'''\nprint('import a')"),
            (Family::Python, "important = b, a\nprint(__name__)  # __main__"),
            (Family::Node, "// require('./a')\nlet s = `require('./a') require.main`"),
            (Family::Java, "// A a; class b { void main() {} }\nclass c { char[] s = \"A\"; }"),
            (Family::Kotlin, "/*\nfun main() {}\n*/"),
            (Family::Go, "var s = `\nfunc main() {}`"),
            (Family::Dotnet, "// static void Main() {}"),
        ];
        for (family, text) in table {
            assert_eq!(names(family, text), [""; 0], "{text}");
            assert!(!family.rules().is_program(text), "{text}");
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
