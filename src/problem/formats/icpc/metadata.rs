//! What `problem.yaml` says about the kind of problem.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::yaml::{Yaml, as_text, as_words, entries};
use crate::problem::Unsupported;

pub const METADATA_FILE: &str = "problem.yaml";
const KNOWN_VERSIONS: &[&str] = &["legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09"];
/// The words of `type` and `validation` that we can judge.
const SUPPORTED_TYPES: &[&str] =
    &["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];

pub struct Metadata {
    pub yaml: Yaml,
    pub constants: BTreeMap<String, String>,
    version: String,
    /// The words of `type` and `validation`.
    types: Vec<String>,
}

impl Metadata {
    pub fn read(dir: &Path) -> Result<Self> {
        let yaml = Yaml::read(dir.join(METADATA_FILE), &BTreeMap::new())?;
        Ok(Self {
            version: yaml.root.get("problem_format_version").map_or("legacy".into(), as_text),
            types: [as_words(&yaml.root["type"]), validation_words(&yaml.root["validation"])].concat(),
            constants: constants(&yaml.root["constants"]),
            yaml,
        })
    }

    pub fn is_legacy(&self) -> bool {
        self.version.starts_with("legacy")
    }

    pub fn has_type(&self, word: &str) -> bool {
        self.types.iter().any(|stated| stated == word)
    }

    pub fn unsupported(&self) -> Option<Unsupported> {
        if !KNOWN_VERSIONS.contains(&self.version.as_str()) {
            return Some(Unsupported::FormatVersion(self.version.clone()));
        }
        let unknown = self.types.iter().find(|word| !SUPPORTED_TYPES.contains(&word.as_str()));
        unknown.cloned().map(Unsupported::ProblemType)
    }

    /// In English, or else in the first language that it is given in.
    pub fn title(&self) -> Option<String> {
        let name = &self.yaml.root["name"];
        let translation = name.get("en").or_else(|| entries(name).map(|(_, title)| title).next());
        translation.unwrap_or(name).as_str().map(str::to_owned)
    }
}

/// Some drafts of the format wrote `validation: {interactive: true}` in place of a list of words.
fn validation_words(value: &Value) -> Vec<String> {
    if !value.is_object() {
        return as_words(value);
    }
    let switched_on = entries(value).filter(|(_, switch)| switch.as_bool() == Some(true));
    switched_on.map(|(name, _)| name.replace("multipass", "multi-pass")).collect()
}

/// A constant is a value, or a map of variants of which `value` is the main one.
fn constants(stated: &Value) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in entries(stated) {
        for (variant, value) in entries(value) {
            constants.insert(format!("{name}.{variant}"), as_text(value));
        }
        constants.insert(name.clone(), as_text(value.get("value").unwrap_or(value)));
    }
    constants
}
