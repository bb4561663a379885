//! The keys of `problem.toml`, which `[defaults]` and the flags share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::comparison::{Comparison, Layout};
use super::fill::fill_from;
use super::making::{
    ExpectedScore, Generate, GenerateCommand, GroupKeys, WrittenGroup, read_groups, read_scores,
};
use super::shape_text::ShapeText;
use super::sites::Sites;
use super::toml_file::TomlFile;
use super::units::{Size, Time, Tolerance};
use crate::encoding::CaseEncoding;
use crate::files;
use crate::limits::MIB;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    Boj,
    Cms,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemKeys {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Layout>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    /// Only a site sets it.
    #[serde(skip)]
    pub any_case_yes_no: Option<bool>,
    pub encoding: Option<CaseEncoding>,
    pub site: Option<Spanned<String>>,
    pub bonus: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub interactive: Option<bool>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<ScratchName>,
    pub output_file: Option<ScratchName>,
    pub input: Option<Spanned<String>>,
    pub generator: Option<PathBuf>,
    pub reference: Option<String>,
    pub validator: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    // These four are taken when the file is read, and become the fields below.
    #[serde(rename = "where")]
    pub written_where: Option<Spanned<String>>,
    #[serde(rename = "generate")]
    pub written_generate: Option<Spanned<toml::Value>>,
    #[serde(rename = "groups")]
    pub written_groups: Option<Vec<WrittenGroup>>,
    #[serde(rename = "scores")]
    pub written_scores: Option<BTreeMap<String, Spanned<f64>>>,
    #[serde(skip)]
    pub shape: Option<ShapeText>,
    /// The `where` key at the top level, not parsed yet.
    #[serde(skip)]
    pub condition: Option<ShapeText>,
    /// The `generate` key at the top level. Its cases go where the format keeps new ones.
    #[serde(skip)]
    pub generate: Option<Generate>,
    #[serde(skip)]
    pub groups: Option<Vec<GroupKeys>>,
    #[serde(skip)]
    pub scores: Option<Vec<ExpectedScore>>,
    /// Solutions are built with their language's `local_flags`. Only a flag sets this.
    #[serde(skip)]
    pub is_local: bool,
    /// `--lang` has chosen the language, so the site's own choice does not replace it.
    #[serde(skip)]
    pub is_language_chosen: bool,
}

/// The name of a file in a solution's working folder.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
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

impl ProblemKeys {
    /// Settles what depends on the file that the keys came from.
    pub(super) fn resolve(mut self, file: &TomlFile, sites: &Sites) -> Result<Self> {
        let programs = [
            &mut self.checker,
            &mut self.interactor,
            &mut self.generator,
            &mut self.validator,
            &mut self.grader,
        ];
        for path in programs.into_iter().flatten() {
            *path = file.path_of(&path.to_string_lossy());
        }
        // Whoever states that letter case counts means every word.
        self.any_case_yes_no = self.ignore_case;
        if let Some(name) = &self.site {
            let site =
                sites.get(name.get_ref()).map_err(|message| file.error_at(name.span().start, &message))?;
            if !self.is_exact() {
                fill_from!(self, site, compare, ignore_case, any_case_yes_no);
            }
        }
        self.shape = self.input.take().map(|written| ShapeText::read(&written, file));
        self.condition = self.written_where.take().map(|written| ShapeText::read(&written, file));
        self.generate =
            self.written_generate.take().map(|written| Generate::read(&written, file)).transpose()?;
        self.groups = self.written_groups.take().map(|written| read_groups(&written, file)).transpose()?;
        self.scores = self.written_scores.take().map(|written| read_scores(&written, file)).transpose()?;
        Ok(self)
    }

    /// An exact comparison is not loosened by the keys of a site or of `[defaults]`.
    fn is_exact(&self) -> bool {
        self.compare == Some(Layout::Exact)
    }

    /// These keys, with `lower` supplying the missing ones.
    pub fn over(mut self, lower: &Self) -> Self {
        if !self.is_exact() {
            fill_from!(self, lower, compare, tolerance, ignore_case, any_case_yes_no);
        }
        fill_from!(self, lower, title, url, time_limit, memory_limit, output_limit, site, bonus);
        fill_from!(self, lower, checker, interactor, interactive, protocol);
        fill_from!(self, lower, input_file, output_file, reference, encoding);
        fill_from!(self, lower, validator, grader, condition, generate, groups, scores);
        if self.shape.is_none() && self.generator.is_none() {
            fill_from!(self, lower, shape, generator);
        }
        self
    }

    pub fn groups(&self) -> &[GroupKeys] {
        self.groups.as_deref().unwrap_or_default()
    }

    /// The commands of every `generate` key.
    pub fn generate_commands(&self) -> impl Iterator<Item = &GenerateCommand> {
        let of_groups = self.groups().iter().filter_map(|group| group.generate.as_ref());
        self.generate.iter().chain(of_groups).flat_map(Generate::commands)
    }

    pub fn time(&self) -> Duration {
        self.time_limit.map_or(Duration::from_secs(2), |time| time.0)
    }

    pub fn memory(&self) -> u64 {
        self.memory_limit.map_or(256 * MIB, |size| size.0)
    }

    pub fn output(&self) -> u64 {
        self.output_limit.map_or(64 * MIB, |size| size.0)
    }

    pub fn site(&self) -> Option<&str> {
        self.site.as_ref().map(|site| site.get_ref().as_str())
    }

    /// `base` as changed by the keys that are set.
    pub fn comparison(&self, base: Comparison) -> Comparison {
        let base = if self.is_exact() { Comparison::default() } else { base };
        let tolerance = self.tolerance.map(|tolerance| tolerance.0);
        Comparison {
            layout: self.compare.unwrap_or(base.layout),
            ignore_case: self.ignore_case.unwrap_or(base.ignore_case),
            any_case_yes_no: self.any_case_yes_no.unwrap_or(base.any_case_yes_no),
            absolute_error: tolerance.or(base.absolute_error),
            relative_error: tolerance.or(base.relative_error),
            icpc: base.icpc && self.compare.is_none(),
        }
    }
}
