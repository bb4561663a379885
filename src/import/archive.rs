//! Unpacks a zip without trusting it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use crate::limits::{GIB, MAX_CASES, MAX_FOLDER_DEPTH};
use crate::{files, text};

const MOST_BYTES: u64 = 4 * GIB;
const MOST_ENTRIES: usize = 3 * MAX_CASES;
/// A little file that unpacks to gigabytes is an attack, not test data.
const MOST_GROWTH: u64 = 500;
const ALWAYS_ALLOWED: u64 = GIB;

/// Korean Windows writes names in CP949 without saying so.
fn entry_name(raw: &[u8]) -> String {
    let name = str::from_utf8(raw)
        .map_or_else(|_| encoding_rs::EUC_KR.decode_without_bom_handling(raw).0.into_owned(), str::to_owned);
    name.replace('\\', "/")
}

/// Where a link's target lies within the archive, if it does.
fn resolve(link: &Path, target: &str) -> Option<PathBuf> {
    let mut path = link.parent()?.to_owned();
    for part in Path::new(target).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// Links become copies, so that no later entry can be written through one.
pub fn unpack(path: &Path, dir: &Path) -> Result<()> {
    let file = files::open(path)?;
    let most = (file.metadata()?.len() * MOST_GROWTH).clamp(ALWAYS_ALLOWED, MOST_BYTES);
    let too_large = || {
        format!(
            "it unpacks to more than the limit of {}; if you trust it, unpack it yourself",
            text::size(most)
        )
    };
    let mut archive = ZipArchive::new(io::BufReader::new(file))
        .context("it is not a zip archive, a folder, a .json or a .prob")?;
    if archive.len() > MOST_ENTRIES {
        bail!("it has more than the limit of {MOST_ENTRIES} entries");
    } else if archive.decompressed_size().is_some_and(|size| size > most.into()) {
        bail!(too_large());
    }
    let (mut room, mut count) = (most, 0);
    let mut write = |name: &Path, content: &mut dyn Read| {
        count += 1;
        anyhow::ensure!(count <= MOST_ENTRIES, "it unpacks to more than the limit of {MOST_ENTRIES} files");
        let target = dir.join(name);
        fs::create_dir_all(files::parent(&target))?;
        // The sizes that an archive states may be lies.
        let written = io::copy(&mut content.take(room + 1), &mut File::create_new(&target)?)?;
        room = room.checked_sub(written).with_context(too_large)?;
        anyhow::ensure!(!crate::exec::interrupted(), "interrupted");
        Ok(())
    };
    let mut links = BTreeMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).context("an entry cannot be read; unpack it yourself")?;
        let name = entry_name(entry.name_raw());
        if !files::stays_inside(&name) || name.split('/').count() > MAX_FOLDER_DEPTH {
            bail!("its entry `{name}` would lie outside the new folder, or too deep in it");
        }
        let relative: PathBuf =
            Path::new(&name).components().filter(|part| *part != Component::CurDir).collect();
        if relative.iter().any(|part| super::is_unwanted(&part.to_string_lossy())) {
            continue;
        } else if entry.is_symlink() {
            let mut target = String::new();
            entry.take(4096).read_to_string(&mut target)?;
            links.insert(
                relative.clone(),
                resolve(&relative, &target).with_context(|| format!("its link `{name}` leads outside it"))?,
            );
        } else if !name.ends_with('/') {
            write(&relative, &mut entry).with_context(|| format!("its entry `{name}`"))?;
        }
    }
    while !links.is_empty() {
        // A link can be copied once no other lies on the way to its target, or below it.
        let is_ready = |target: &PathBuf| {
            !target.ancestors().any(|above| links.contains_key(above))
                && links.range(target.clone()..).next().is_none_or(|(below, _)| !below.starts_with(target))
        };
        let ready: Vec<_> =
            links.iter().filter(|(_, target)| is_ready(target)).map(|(link, _)| link.clone()).collect();
        if let (true, Some(link)) = (ready.is_empty(), links.keys().next()) {
            bail!("its link `{}` leads in a circle", files::slashed(link));
        }
        for (link, target) in ready.iter().filter_map(|link| links.remove_entry(link)) {
            let origin = dir.join(target);
            for original in if origin.is_dir() { files::all_below(&origin)? } else { vec![origin.clone()] } {
                let name: PathBuf = link.join(original.strip_prefix(&origin)?).components().collect();
                files::open(&original)
                    .and_then(|mut file| write(&name, &mut file))
                    .with_context(|| format!("its link `{}`", files::slashed(&link)))?;
            }
        }
    }
    Ok(())
}
