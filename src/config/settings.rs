//! A problem's settings: the layers that state them, and what holds in the end.
//!
//! From the top, the layers are the flags, `problem.toml`, and what the problem's format provides,
//! which is a package's own settings or else the workspace's `[defaults]`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::PROBLEM_FILE;
use super::comparison::{ComparisonKeys, Layout};
use super::generate::{Generate, GenerateCommand};
use super::group::Group;
use super::toml_file::{SettingsLine, ShapeText};
use super::units::{Size, Time, Tolerance};
use crate::encoding::CaseEncoding;
use crate::files;
use crate::limits::MIB;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
pub const DEFAULT_MEMORY_LIMIT: u64 = 256 * MIB;
const DEFAULT_OUTPUT_LIMIT: u64 = 64 * MIB;
/// In `input_file` and `output_file`, this stands for the name of the problem's folder.
pub const NAME_PLACEHOLDER: &str = "{name}";

/// What holds for a problem. The programs, groups and scores that the layers name are in the problem itself.
#[derive(Clone, Debug)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    /// The file that the `statement` key names.
    pub statement: Option<PathBuf>,
    /// Without any bonus. A package that states none may derive another.
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub output_limit: u64,
    /// These stay optional, as a package may have another comparison for each case below them.
    pub comparison: ComparisonKeys,
    pub site: Option<String>,
    /// Whether slower languages get the site's extra time.
    pub bonus: bool,
    /// The settings say that it is interactive, whether or not it has an interactor.
    pub is_declared_interactive: bool,
    pub protocol: Protocol,
    pub is_protocol_stated: bool,
    pub named_files: NamedFiles,
    /// The `input` key, not parsed yet.
    pub shape: Option<ShapeText>,
    /// The `where` key at the top level, not parsed yet.
    pub condition: Option<ShapeText>,
    /// The `generate` key at the top level. Its cases go where the format keeps new ones.
    pub generate: Option<Generate>,
    pub reference: Option<String>,
    pub run: RunOptions,
}

/// The files that a solution uses in place of stdin and stdout.
#[derive(Clone, Debug)]
pub struct NamedFiles {
    pub input: Option<ScratchName>,
    pub output: Option<ScratchName>,
    /// What `{name}` stands for in this problem.
    pub problem_name: String,
}

/// Choices for one run, which no file can state.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    /// Solutions are built with their language's `local_flags`.
    pub is_local: bool,
    /// `--lang` has chosen the language, so the site's own choice does not replace it.
    pub is_language_chosen: bool,
    /// A run may go on past the time limit, and one that then ends in TLE by itself is repeated alone.
    pub confirms_time_limits: bool,
}

/// What the command line says about every problem of a run.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub compare: Option<Layout>,
    pub tolerance: Option<Tolerance>,
    pub generator: Option<PathBuf>,
    pub run: RunOptions,
}

/// What one source of settings states. Its values have been checked, and its paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct SettingsLayer {
    pub title: Option<String>,
    pub url: Option<String>,
    pub statement: Option<PathBuf>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub comparison: ComparisonKeys,
    pub encoding: Option<CaseEncoding>,
    pub site: Option<String>,
    pub bonus: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    pub interactive: Option<bool>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<ScratchName>,
    pub output_file: Option<ScratchName>,
    pub reference: Option<String>,
    pub shape: Option<ShapeText>,
    pub condition: Option<ShapeText>,
    pub generate: Option<Generate>,
    /// They have no cases yet.
    pub groups: Option<Vec<Group>>,
    pub scores: Option<Vec<ExpectedScore>>,
}

/// One line of `[scores]`.
#[derive(Clone, Debug)]
pub struct ExpectedScore {
    pub solution: String,
    pub score: f64,
    pub place: SettingsLine,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    Boj,
    Cms,
}

/// The name of a file in a solution's working folder. In a layer, an empty one asks for the standard stream.
#[derive(Clone, Debug)]
pub struct ScratchName(pub String);

impl TryFrom<String> for ScratchName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if files::stays_inside(&name) && !name.contains('/') && name != "." {
            Ok(Self(name))
        } else {
            Err(format!("`{name}` must be a plain file name, such as \"input.txt\""))
        }
    }
}

impl ScratchName {
    /// The file that the value of `key` means in the problem of this name.
    fn for_problem(stated: Option<Self>, key: &str, problem_name: &str) -> Result<Option<Self>> {
        let Some(Self(written)) = stated.filter(|name| !name.0.is_empty()) else { return Ok(None) };
        let name = written.replace(NAME_PLACEHOLDER, problem_name);
        if name != written && !files::is_portable(&name) {
            bail!(
                "`{key}` is `{written}`, and `{name}` is not a file name that every system allows; \
                 rename the problem's folder, or set `{key}` in its {PROBLEM_FILE}"
            );
        }
        Ok(Some(Self(name)))
    }
}

impl Flags {
    /// The generator is left out: in a layer it would replace the problem's shape, which is still needed
    /// to check the generator's inputs.
    pub fn layer(&self) -> SettingsLayer {
        let Self { time_limit, memory_limit, compare: layout, tolerance, generator: _, run: _ } =
            self.clone();
        let comparison = ComparisonKeys { layout, tolerance, ..ComparisonKeys::default() };
        SettingsLayer { time_limit, memory_limit, comparison, ..SettingsLayer::default() }
    }
}

impl SettingsLayer {
    /// This layer, with `lower` supplying what it leaves open.
    pub fn over(self, lower: &Self) -> Self {
        // A shape and a generator are two ways to make inputs, so either one replaces both below it.
        let inputs = if self.shape.is_some() || self.generator.is_some() { &self } else { lower };
        let (shape, generator) = (inputs.shape.clone(), inputs.generator.clone());
        overlay!(self, lower;
            title, url, statement, time_limit, memory_limit, output_limit, encoding, site, bonus,
            checker, interactor, validator, grader, interactive, protocol, input_file, output_file,
            reference, condition, generate, groups, scores;
            comparison: self.comparison.over(&lower.comparison), shape: shape, generator: generator
        )
    }

    /// The commands of every `generate` key.
    pub fn generate_commands(&self) -> impl Iterator<Item = &GenerateCommand> {
        let of_groups = self.groups.iter().flatten().filter_map(|group| group.generate.as_ref());
        self.generate.iter().chain(of_groups).flat_map(Generate::commands)
    }

    /// Gives what is still open its built-in value.
    pub fn resolve(self, problem_name: String, run: RunOptions) -> Result<Settings> {
        let input = ScratchName::for_problem(self.input_file, "input_file", &problem_name)?;
        let output = ScratchName::for_problem(self.output_file, "output_file", &problem_name)?;
        Ok(Settings {
            title: self.title,
            url: self.url,
            statement: self.statement,
            time_limit: self.time_limit.map_or(DEFAULT_TIME_LIMIT, |time| time.0),
            memory_limit: self.memory_limit.map_or(DEFAULT_MEMORY_LIMIT, |size| size.0),
            output_limit: self.output_limit.map_or(DEFAULT_OUTPUT_LIMIT, |size| size.0),
            comparison: self.comparison,
            site: self.site,
            bonus: self.bonus.unwrap_or(true),
            is_declared_interactive: self.interactive == Some(true),
            protocol: self.protocol.unwrap_or_default(),
            is_protocol_stated: self.protocol.is_some(),
            named_files: NamedFiles { input, output, problem_name },
            shape: self.shape,
            condition: self.condition,
            generate: self.generate,
            reference: self.reference,
            run,
        })
    }
}
