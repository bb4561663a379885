//! Notes about a build.

use super::Worded;
use crate::build::Note;

impl Worded for Note {
    fn words(&self) -> String {
        match self {
            Self::NoSanitizers => {
                "the compiler's sanitizers are not installed, so the debug build checks less".into()
            }
            Self::OtherStandard { flag } => {
                format!("compiles only with {flag}; choose that version on the site")
            }
            Self::ClassRefusedBySite { required, found } => {
                format!("the site only accepts a class {required} outside any package, not {found}")
            }
            Self::ClassRefusedByUsualSites { required, found } => format!(
                "Baekjoon and AtCoder only accept a class {required} outside any package, not {found}"
            ),
        }
    }
}

impl Worded for crate::build::Warning {
    fn words(&self) -> String {
        self.0.clone()
    }
}
