//! The keys of `problem.toml`, which `[defaults]` and the flags share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::comparison::{Comparison, Layout};
use super::fill::fill_from;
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
    #[serde(skip)]
    pub shape: Option<ShapeText>,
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
        for path in [&mut self.checker, &mut self.interactor, &mut self.generator].into_iter().flatten() {
            *path =
                files::absolute(&files::parent(&file.path).join(path.to_string_lossy().replace('\\', "/")));
        }
        if let Some(name) = &self.site {
            let site =
                sites.get(name.get_ref()).map_err(|message| file.error_at(name.span().start, &message))?;
            if !self.is_exact() {
                fill_from!(self, site, compare, ignore_case);
            }
        }
        self.shape = self.input.take().map(|input| {
            let literal = &file.text[input.span()];
            let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
            let opening =
                openings.into_iter().find(|opening| literal.starts_with(opening)).map_or(1, str::len);
            let (line, column) = file.position(input.span().start + opening);
            ShapeText { text: input.into_inner(), file: file.path.clone(), line, column }
        });
        Ok(self)
    }

    /// An exact comparison is not loosened by the keys of a site or of `[defaults]`.
    fn is_exact(&self) -> bool {
        self.compare == Some(Layout::Exact)
    }

    /// These keys, with `lower` supplying the missing ones.
    pub fn over(mut self, lower: &Self) -> Self {
        if !self.is_exact() {
            fill_from!(self, lower, compare, tolerance, ignore_case);
        }
        fill_from!(self, lower, title, url, time_limit, memory_limit, output_limit, site, bonus);
        fill_from!(self, lower, checker, interactor, interactive, protocol);
        fill_from!(self, lower, input_file, output_file, reference, encoding);
        if self.shape.is_none() && self.generator.is_none() {
            fill_from!(self, lower, shape, generator);
        }
        self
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
            absolute_error: tolerance.or(base.absolute_error),
            relative_error: tolerance.or(base.relative_error),
            icpc: base.icpc && self.compare.is_none(),
        }
    }
}
