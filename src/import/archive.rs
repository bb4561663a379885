//! Unpacks a zip without trusting it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use super::destination::{is_unwanted, stop_if_interrupted};
use crate::limits::{GIB, MAX_CASES, MAX_FOLDER_DEPTH};
use crate::{encoding, files, text};

const MOST_BYTES: u64 = 4 * GIB;
const MOST_ENTRIES: usize = 3 * MAX_CASES;
/// An archive may grow by this factor, or to [`ALWAYS_ALLOWED`]. Test data does not compress better.
const MOST_GROWTH: u64 = 500;
const ALWAYS_ALLOWED: u64 = GIB;

/// Where a link's target lies within the archive, if it does.
fn link_target(link: &Path, target: &str) -> Option<PathBuf> {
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

pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// The most bytes that it may unpack to.
    limit: u64,
}

/// How much has been unpacked. Archives that lie in one another share it, and so their limits.
#[derive(Default)]
pub struct UnpackedSize {
    bytes: u64,
    files: usize,
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, length) = files::open_with_length(path)?;
        let limit = (length * MOST_GROWTH).clamp(ALWAYS_ALLOWED, MOST_BYTES);
        Ok(Self { archive: ZipArchive::new(BufReader::new(file))?, limit })
    }

    /// Links become copies, so that no later entry can be written through one.
    pub fn unpack(self, dir: &Path) -> Result<()> {
        let mut unpacker = Unpacker { dir, limit: self.limit, size: &mut UnpackedSize::default() };
        let mut links = BTreeMap::new();
        for (link, text) in self.unpack_files(&mut unpacker, &[])?.links {
            let outside = || format!("its link `{}` leads outside it", files::slashed(&link));
            let target = link_target(&link, &text).with_context(outside)?;
            links.insert(link, target);
        }
        copy_links(links, &mut unpacker)
    }

    /// Keeps empty folders too, and the litter that is `wanted`. Each link becomes an empty file, and those are returned.
    pub fn unpack_without_links(
        self,
        dir: &Path,
        wanted: &[&str],
        size: &mut UnpackedSize,
    ) -> Result<Vec<PathBuf>> {
        let mut unpacker = Unpacker { dir, limit: self.limit, size };
        let OtherEntries { folders, links } = self.unpack_files(&mut unpacker, wanted)?;
        folders.iter().try_for_each(|folder| unpacker.add_folder(folder))?;
        links.into_keys().map(|link| unpacker.write(&link, io::empty()).map(|()| dir.join(link))).collect()
    }

    fn unpack_files(mut self, unpacker: &mut Unpacker, wanted: &[&str]) -> Result<OtherEntries> {
        if self.archive.len() > MOST_ENTRIES {
            bail!("it has more than the limit of {MOST_ENTRIES} entries");
        }
        unpacker.check_size(self.archive.decompressed_size().unwrap_or(0))?;
        let mut others = OtherEntries::default();
        for index in 0..self.archive.len() {
            let entry =
                self.archive.by_index(index).context("an entry cannot be read; unpack it yourself")?;
            // Windows writes names in its own code page without saying so.
            let name = encoding::decode(entry.name_raw(), None).replace('\\', "/");
            // A colon that names no drive comes from macOS or Linux, and Windows cannot have it.
            let name = if name.find(':') == Some(1) { name } else { name.replace(':', "-") };
            if !files::stays_inside(&name) || name.split('/').count() > MAX_FOLDER_DEPTH {
                bail!("its entry `{name}` would lie outside the new folder, or too deep in it");
            }
            let relative: PathBuf =
                Path::new(&name).components().filter(|part| *part != Component::CurDir).collect();
            if name.split('/').any(|part| part != "." && is_unwanted(part) && !wanted.contains(&part)) {
                continue;
            }
            if entry.is_symlink() {
                others.links.insert(relative, io::read_to_string(entry.take(4096))?);
            } else if name.ends_with('/') {
                others.folders.push(relative);
            } else {
                unpacker.write(&relative, entry).with_context(|| format!("its entry `{name}`"))?;
            }
        }
        Ok(others)
    }
}

#[derive(Default)]
struct OtherEntries {
    folders: Vec<PathBuf>,
    /// Each with its target, as that is written.
    links: BTreeMap<PathBuf, String>,
}

/// The folder that is being filled.
struct Unpacker<'a> {
    dir: &'a Path,
    limit: u64,
    size: &'a mut UnpackedSize,
}

impl Unpacker<'_> {
    fn check_size(&self, bytes: u128) -> Result<()> {
        if bytes > self.limit.into() {
            bail!(
                "it unpacks to more than the limit of {}; if you trust it, unpack it yourself",
                text::size(self.limit)
            );
        }
        Ok(())
    }

    fn add_folder(&mut self, name: &Path) -> Result<()> {
        self.size.files += 1;
        anyhow::ensure!(
            self.size.files <= MOST_ENTRIES,
            "it unpacks to more than the limit of {MOST_ENTRIES} files"
        );
        fs::create_dir_all(self.dir.join(name))?;
        stop_if_interrupted()
    }

    fn write(&mut self, name: &Path, content: impl Read) -> Result<()> {
        // This counts the file too.
        self.add_folder(files::parent(name))?;
        // The sizes that an archive states may be false.
        let mut content = content.take(self.limit.saturating_sub(self.size.bytes) + 1);
        self.size.bytes += io::copy(&mut content, &mut File::create_new(self.dir.join(name))?)?;
        self.check_size(self.size.bytes.into())
    }

    fn copy_link(&mut self, link: &Path, target: &Path) -> Result<()> {
        let origin = self.dir.join(target);
        let originals = if origin.is_dir() { files::all_below(&origin)? } else { vec![origin.clone()] };
        for original in originals {
            let name: PathBuf = link.join(original.strip_prefix(&origin)?).components().collect();
            self.write(&name, files::open(&original)?)?;
        }
        Ok(())
    }
}

/// `links` maps each link to its target.
fn copy_links(mut links: BTreeMap<PathBuf, PathBuf>, unpacker: &mut Unpacker) -> Result<()> {
    while let Some(first) = links.keys().next() {
        // A link can be copied once no other lies on the way to its target, or below it.
        let is_ready = |target: &PathBuf| {
            !target.ancestors().any(|above| links.contains_key(above))
                && links.range(target.clone()..).next().is_none_or(|(below, _)| !below.starts_with(target))
        };
        let ready: Vec<_> =
            links.iter().filter(|(_, target)| is_ready(target)).map(|(link, _)| link.clone()).collect();
        if ready.is_empty() {
            bail!("its link `{}` leads in a circle", files::slashed(first));
        }
        for (link, target) in ready.iter().filter_map(|link| links.remove_entry(link)) {
            unpacker
                .copy_link(&link, &target)
                .with_context(|| format!("its link `{}`", files::slashed(&link)))?;
        }
    }
    Ok(())
}
