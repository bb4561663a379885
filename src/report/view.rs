//! What the command line says about how results are shown.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct View {
    pub verbose: bool,
    /// Flags that a command must repeat to give the same result.
    pub rerun_flags: Vec<String>,
    /// Flags that it must start with to be run in the same place.
    pub rerun_prefix: Vec<String>,
    /// Where ids are looked up.
    pub problems: PathBuf,
}
