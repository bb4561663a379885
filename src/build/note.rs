//! What a user should know about a build that worked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// A debug build was made without sanitizers, because they are not installed.
    NoSanitizers,
    /// The user's `flags` have nothing in place of these usual ones.
    FlagsDropped { flags: Vec<String> },
    /// The source compiled only when `flag` chose another version of its language.
    OtherStandard { flag: String },
    /// The problem's site would refuse the name of the main class.
    ClassRefusedBySite { required: String, found: String },
    /// The problem names no site, and the most used ones would refuse the name of the main class.
    ClassRefusedByUsualSites { required: String, found: String },
}
