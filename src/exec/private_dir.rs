//! The temporary folder that each runner has to itself.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::job::scratch_in;
use super::os;

/// Makes a runner's private folder with the scratch folder inside.
pub fn make_private_dir() -> Result<PathBuf> {
    let make = || {
        let dir = dunce::canonicalize(os::private_temp_dir()?)?;
        fs::create_dir(scratch_in(&dir)).map(|()| dir)
    };
    make().with_context(|| format!("cannot make a scratch folder in {}", std::env::temp_dir().display()))
}
