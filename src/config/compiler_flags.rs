//! Flags that make a compiler treat a source as the sites' compilers do.

use serde::Deserialize;

/// Flags that apply only where all of the stated conditions hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CompilerFlags {
    /// A text in what the compiler prints when asked for its version.
    compiler: String,
    /// The compiler's least major version.
    since: u32,
    /// As Rust names them, such as `aarch64`.
    processors: Vec<String>,
    /// As the `linux`, `macos` and `windows` tables are named.
    systems: Vec<String>,
    /// Come before the language's `flags`, which can therefore undo them.
    pub flags: Vec<String>,
    /// End the command, where a linker wants them.
    pub libraries: Vec<String>,
}

impl CompilerFlags {
    pub fn apply_to(&self, version: &str, system: &str, processor: &str) -> bool {
        let allows = |names: &[String], own| names.is_empty() || names.iter().any(|name| name == own);
        version.contains(&self.compiler)
            && major_version(version).unwrap_or(0) >= self.since
            && allows(&self.systems, system)
            && allows(&self.processors, processor)
    }
}

/// A packager's own version may stand in brackets before or after the compiler's.
fn major_version(version: &str) -> Option<u32> {
    let outside_brackets = version.lines().next()?.split(')').filter_map(|part| part.split('(').next());
    let mut words = outside_brackets.flat_map(str::split_whitespace);
    words.find_map(|word| word.trim_matches('"').split(['.', '-']).next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use crate::config::Workspace;

    #[test]
    fn each_compiler_and_machine_gets_its_own_flags() {
        let empty = tempfile::tempdir().unwrap();
        let languages = Workspace::find(empty.path()).unwrap().languages;
        let arm = "-fsigned-char -ffp-contract=off";
        let table = [
            ("c", "gcc (Debian 12.2.0-14) 12.2.0", "linux", "x86_64", ""),
            (
                "c",
                "gcc (crosstool-NG 1.26) 14.2.1 20240912 (Red Hat 14.2.1-3)",
                "linux",
                "x86_64",
                "-fpermissive",
            ),
            ("c", "gcc-13 (Ubuntu 13.2.0-23ubuntu4) 13.2.0", "linux", "aarch64", arm),
            ("cpp", "g++ (GCC) 15.1.0", "linux", "aarch64", arm),
            ("cpp", "g++ (GCC) 15.1.0", "linux", "x86_64", ""),
            ("cpp", "g++.exe (GCC) 12-win32", "windows", "x86_64", ""),
            (
                "cpp",
                "g++.exe (MinGW-W64 x86_64-ucrt-posix-seh, r2) 14.2.0",
                "windows",
                "x86_64",
                "-lstdc++exp",
            ),
        ];
        for (language, first_line, system, processor, expected) in table {
            let version = format!("{first_line}\nCopyright (C) 2024 Free Software Foundation, Inc.");
            let all = &languages.named(language).unwrap().compiler_flags;
            let applied = all.iter().filter(|entry| entry.apply_to(&version, system, processor));
            let words: Vec<_> =
                applied.flat_map(|entry| [&entry.flags[..], &entry.libraries].concat()).collect();
            assert_eq!(words.join(" "), expected, "{first_line}");
        }
    }
}
