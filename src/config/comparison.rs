//! How an output is compared with its answer.

use serde::Deserialize;

/// How much of the white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Ignore blanks at line ends and empty lines at the end
    #[default]
    Lines,
    /// Ignore how the words are spaced
    Tokens,
    /// Every byte counts
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    /// The words `yes` and `no` match in any letter case.
    pub any_case_yes_no: bool,
    pub absolute_error: Option<f64>,
    pub relative_error: Option<f64>,
    /// As the ICPC default validator: there is no PE, and numbers may be hexadecimal.
    pub icpc: bool,
}

impl Comparison {
    pub fn has_tolerance(&self) -> bool {
        self.absolute_error.is_some() || self.relative_error.is_some()
    }
}
