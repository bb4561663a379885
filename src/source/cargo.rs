//! The files of a Cargo package.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use crate::files;
use crate::limits::MAX_SETTINGS_BYTES;

pub const MANIFEST: &str = "Cargo.toml";

/// The package's folder and those of its path dependencies.
pub fn folders(package: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = vec![package.to_owned()];
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        next += 1;
        // Cargo words a broken manifest better than we could.
        let manifest: Table =
            files::read_text(&folder.join(MANIFEST), MAX_SETTINGS_BYTES)?.parse().unwrap_or_default();
        let tables = ["dependencies", "build-dependencies", "dev-dependencies"]
            .into_iter()
            .filter_map(|name| manifest.get(name)?.as_table());
        for path in tables
            .flat_map(Table::values)
            .filter_map(|dependency| dependency.get("path").and_then(Value::as_str))
        {
            let path = files::absolute(&folder.join(path));
            if path.join(MANIFEST).is_file() && !folders.contains(&path) {
                folders.push(path);
            }
        }
    }
    Ok(folders)
}

/// Keeps Cargo from adopting the copy into a workspace that happens to lie above the cache.
pub fn standalone(manifest: &[u8]) -> Vec<u8> {
    let table: Table = String::from_utf8_lossy(manifest).parse().unwrap_or_default();
    [manifest, if table.contains_key("workspace") { b"" } else { b"\n[workspace]\n" }].concat()
}
