//! Writes a bundle to a file, and never over a file of the user's.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::build::{Cache, Key};
use crate::files;
use crate::lang::{bundle_mark, rust};
use crate::limits::MAX_SOURCE_BYTES;
use crate::workflow::one_solution::is_blank;

/// Replaces only an empty file, or a bundle that nobody has edited. `source` is the solution's path.
pub fn write(path: &Path, text: &str, source: &Path, cache: &Cache) -> Result<()> {
    let shown = files::shown(path);
    let real_parent = files::real(files::parent(path));
    if source.is_dir() && !rust::is_package(source) && real_parent.starts_with(files::real(source)) {
        bail!("{shown} would become a part of the solution {}; write it elsewhere", files::shown(source));
    }
    if path.symlink_metadata().is_err() {
        files::create(path, text.as_bytes())?;
    } else if may_be_replaced(path, cache) {
        let replaced = files::replace(path, text.as_bytes());
        replaced.with_context(|| format!("cannot write {shown}"))?;
    } else {
        bail!(
            "{shown} exists already and is not known as an unedited bundle, so it was left as it is; remove it, or name another file"
        );
    }
    cache.remember(&key_of(path), &digest(text.as_bytes()));
    Ok(())
}

/// The cache knows the bundles of languages whose comments are not known, which have no mark.
fn may_be_replaced(path: &Path, cache: &Cache) -> bool {
    let is_as_written =
        |written: String| files::read(path, MAX_SOURCE_BYTES).is_ok_and(|bytes| digest(&bytes) == written);
    !path.is_symlink()
        && (is_blank(path)
            || bundle_mark::is_in_file(path)
            || cache.recall(&key_of(path)).is_some_and(is_as_written))
}

fn key_of(path: &Path) -> Key {
    Key::new("written bundle").with_path(&files::real(path))
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}
