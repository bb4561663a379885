//! A folder with `build` and `run` scripts, in which an adapter calls some of the problem's own programs.
//!
//! DOMjudge flattens such a folder. So every file lies at its top, and `build` copies each to where its program
//! wants it.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::Obstacle;
use super::package::{NewPackage, numbered_file};
use crate::build::{Builder, Purpose};
use crate::config::LanguageSettings;
use crate::files;
use crate::problem::Problem;
use crate::source::{BuildMethod, Source};

/// DOMjudge's own system may have only PyPy.
const PYTHON: &str = "\"$(command -v python3 || command -v pypy3)\"";
/// Without its programs, an adapter would take their failure for a refusal.
const RUN_SCRIPT_START: &str = r#"#!/bin/sh
here=$(dirname "$0")
[ -e "$here/built" ] || { echo "run $here/build first" >&2; exit 1; }
export PYTHONUTF8=1
"#;

pub struct ProgramFolder<'a> {
    package: &'a mut NewPackage,
    path: &'static str,
    problem: &'a Problem,
    builder: &'a Builder<'a>,
    build_script: String,
}

impl<'a> ProgramFolder<'a> {
    pub fn new(
        package: &'a mut NewPackage,
        path: &'static str,
        problem: &'a Problem,
        builder: &'a Builder,
    ) -> Self {
        let build_script = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_owned();
        Self { package, path, problem, builder, build_script }
    }

    /// Adds a program under a plain `name`. Returns its command, in which the adapter fills in the braces.
    pub fn add(&mut self, name: &str, source: &Source) -> Result<Vec<String>> {
        let language = source.language.as_deref();
        let settings = LanguageSettings::plain(language, self.problem.jury.limits.memory);
        let sources = self.builder.gather(&self.problem.with_encoding(source), &settings, Purpose::Jury)?;
        sources.require_text(language)?;
        if let Some(library) = sources.outside.first() {
            self.package.obstacles.push(Obstacle::JuryLibrary(source.path.clone(), library.origin.clone()));
        }
        let placed = |file: &str| format!("{name}/{file}");
        for (index, (place, file)) in sources.files.iter().enumerate() {
            let flat = format!("{name}-{}", numbered_file(index, sources.files.len(), &file.origin));
            self.package.add(&format!("{}/{flat}", self.path), &file.bytes)?;
            self.add_command(&["mkdir", "-p", &files::slashed(files::parent(Path::new(&placed(place))))])?;
            self.add_command(&["cp", &flat, &placed(place)])?;
        }

        let (main, binary) = (placed(&sources.main), format!("{name}.bin"));
        let home = files::slashed(files::parent(Path::new(&main)));
        let units: Vec<String> = sources.units.iter().map(|unit| placed(unit)).collect();
        let units: Vec<&str> = units.iter().map(String::as_str).collect();
        // The other flags are for this machine.
        let is_portable = |flag: &&str| ["-std=", "-D", "--edition="].iter().any(|it| flag.starts_with(it));
        let flags: Vec<&str> = settings.flags.iter().map(String::as_str).filter(is_portable).collect();
        let started = format!("{{dir}}/{binary}");
        let language = language.filter(|_| sources.method == BuildMethod::Plain);
        Ok(match language.map(|language| language.name.as_str()) {
            Some(name @ ("c" | "cpp")) => {
                let start = [if name == "c" { "gcc" } else { "g++" }, "-O2", "-I", &home, "-o", &binary];
                self.add_command(&[&start, &flags[..], &units, &["-lm", "-pthread"]].concat())?;
                vec![started]
            }
            Some("rust") => {
                self.add_command(&[&["rustc", "-O", "-o", &binary, &main], &flags[..]].concat())?;
                vec![started]
            }
            Some("java") => {
                self.add_command(&[&["javac", "-encoding", "UTF-8", "-d", name], &units[..]].concat())?;
                let classes = format!("{{dir}}/{name}");
                let start = ["java", "-XX:+UseSerialGC", "-Xss64m", "-Dfile.encoding=UTF-8", "-cp"];
                start.into_iter().map(String::from).chain([classes, sources.class]).collect()
            }
            Some("python" | "pypy") => vec!["{python}".into(), "-B".into(), format!("{{dir}}/{main}")],
            _ => {
                self.package.obstacles.push(Obstacle::JuryLanguage(source.path.clone()));
                Vec::new()
            }
        })
    }

    fn add_command(&mut self, words: &[&str]) -> Result<()> {
        self.build_script += &(shlex::try_join(words.iter().copied())? + "\n");
        Ok(())
    }

    /// The first of the adapter's `modules`, each a name and its text, is its main one.
    pub fn finish(self, modules: &[(&str, &str)], settings: &Value) -> Result<()> {
        let add = |name: &str, text: &str| self.package.add(&format!("{}/{name}", self.path), text);
        modules.iter().try_for_each(|(name, text)| add(name, text))?;
        add("settings.json", &format!("{settings:#}\n"))?;
        add("build", &format!("{}touch built\n", self.build_script))?;
        let start = format!("exec {PYTHON} -B \"$here/{}\" \"$@\"", modules[0].0);
        add("run", &format!("{RUN_SCRIPT_START}{start}\n"))
    }
}
