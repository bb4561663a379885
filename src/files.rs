//! Reading, walking and writing users' files.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{OnceLock, RwLock};

use anyhow::{Context, Result, anyhow, bail};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::limits::MAX_FOLDER_DEPTH;
use crate::text;

/// The folder the judge works in; `-C` is applied before the first call.
pub fn current_dir() -> &'static Path {
    static CURRENT: OnceLock<PathBuf> = OnceLock::new();
    CURRENT.get_or_init(|| dunce::canonicalize(".").unwrap_or_else(|_| ".".into()))
}

/// An absolute path without `.` and `..`; links are kept.
pub fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in current_dir().join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                if result.is_symlink() {
                    result = real(&result);
                }
                result.pop();
            }
            other => result.push(other),
        }
    }
    result
}

/// A path from the command line, which must exist.
pub fn existing(path: &Path) -> Result<PathBuf> {
    let absolute = absolute(path);
    absolute.metadata().with_context(|| cannot_read(&absolute))?;
    Ok(absolute)
}

/// The path with links resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A name as text. Archives made on Windows unpack to names in CP949 on Linux.
fn legible(name: &OsStr) -> String {
    name.to_str().map_or_else(|| crate::encoding::decode(name.as_encoded_bytes(), None), str::to_owned)
}

/// A relative path with `/` on every system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(legible).collect::<Vec<_>>().join("/")
}

/// By a temporary folder, the path that is shown in its place.
static SHOWN_AS: RwLock<BTreeMap<PathBuf, PathBuf>> = RwLock::new(BTreeMap::new());

/// While this lives, messages name the files of a temporary copy as if they were elsewhere.
pub struct ShownAs {
    copy: PathBuf,
    earlier: Option<PathBuf>,
}

impl ShownAs {
    pub fn new(copy: &Path, place: &Path) -> Self {
        let earlier = SHOWN_AS.write().unwrap().insert(copy.to_owned(), place.to_owned());
        Self { copy: copy.to_owned(), earlier }
    }
}

impl Drop for ShownAs {
    fn drop(&mut self) {
        let mut places = SHOWN_AS.write().unwrap();
        places.remove(&self.copy);
        places.extend(self.earlier.take().map(|place| (self.copy.clone(), place)));
    }
}

/// The path as the user would type it in the current folder.
pub fn shown(path: &Path) -> String {
    let moved = path.ancestors().find_map(|copy| {
        Some(absolute(&SHOWN_AS.read().unwrap().get(copy)?.join(path.strip_prefix(copy).ok()?)))
    });
    let path = moved.as_deref().unwrap_or(path);
    for (ups, base) in current_dir().ancestors().take(4).enumerate() {
        if let Ok(rest) = path.strip_prefix(base)
            && (ups == 0 || base.iter().count() > 2)
        {
            let relative = format!("{}{}", "../".repeat(ups), slashed(rest));
            return if relative.is_empty() { ".".into() } else { relative.trim_end_matches('/').into() };
        }
    }
    path.to_string_lossy().into_owned()
}

/// Whether `dir` is the user's home folder, or one above it.
pub fn holds_home(dir: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| real(&home).starts_with(real(dir)))
}

pub fn name(path: &Path) -> String {
    legible(path.file_name().unwrap_or_default())
}

pub fn stem(path: &Path) -> String {
    legible(path.file_stem().unwrap_or_default())
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// How many names two paths begin with alike.
pub fn shared_depth(first: &Path, second: &Path) -> usize {
    first.iter().zip(second).take_while(|(a, b)| a == b).count()
}

/// Whether `path` is relative and cannot lead out of the folder it is joined to.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && !path.contains(['\\', ':', '\0'])
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Whether every system can have a file of this name.
pub fn is_portable(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&base.as_str())
        || (base.len() == 4
            && ["COM", "LPT"].iter().any(|port| base.starts_with(port))
            && base.ends_with(|c: char| c.is_ascii_digit()));
    !name.is_empty()
        && name.len() <= 200
        && !is_device
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || "<>:\"\\|?*/".contains(c))
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", shown(path))
}

/// Opens a regular file; a pipe or device would block the judge.
pub fn open(path: &Path) -> Result<File> {
    Ok(open_with_length(path)?.0)
}

pub fn open_with_length(path: &Path) -> Result<(File, u64)> {
    let meta = fs::metadata(path).with_context(|| cannot_read(path))?;
    if !meta.is_file() {
        bail!("{}: it is not a regular file", cannot_read(path));
    }
    Ok((File::open(path).with_context(|| cannot_read(path))?, meta.len()))
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, length) = open_with_length(path)?;
    if length > limit {
        bail!("{} is larger than the limit of {} for such a file", shown(path), text::size(limit));
    }
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(limit).read_to_end(&mut bytes).with_context(|| cannot_read(path))?;
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(crate::encoding::clean_text(&read(path, limit)?))
}

/// Fails unless [`read_text`] surely reads the file as it is meant. It is for a file whose letters go into cases.
pub fn require_known_encoding(path: &Path, problem: &crate::encoding::ProblemEncoding) -> Result<()> {
    if !problem.confirms_decoding(&read(path, crate::limits::MAX_CASE_BYTES)?) {
        bail!("the encoding of {} cannot be told for sure; save it as UTF-8", shown(path));
    }
    Ok(())
}

/// The first bytes of a file, or none if it cannot be read.
pub fn head(path: &Path, most: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = open(path).map(|file| file.take(most).read_to_end(&mut head));
    head
}

/// Compiled programs and other files that are not text.
pub fn is_binary(path: &Path) -> bool {
    crate::encoding::clean(&head(path, 512)).contains(&0)
}

/// Whether it starts as programs do on Linux, macOS or Windows.
pub fn is_compiled(path: &Path) -> bool {
    let head = head(path, 512);
    let signatures: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];
    signatures.iter().any(|signature| head.starts_with(signature)) && head.contains(&0)
}

/// Writes `content` under a hidden name beside `path`. The file is removed unless it is persisted.
pub fn write_beside(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(parent(path))?;
    let mut file =
        tempfile::Builder::new().prefix(".judge-").make_in(parent(path), |path| File::create_new(path))?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

/// Writes a whole file or nothing, in place of any that is there.
pub fn replace(path: &Path, content: impl Read) -> io::Result<()> {
    write_beside(path, content)?.persist(path)?;
    Ok(())
}

/// Writes a whole new file or nothing, and never replaces one.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    let created = write_beside(path, content).and_then(|file| Ok(file.persist_noclobber(path)?));
    created.map(drop).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists if path.exists() => {
            anyhow!("{} exists already, and was left as it is", shown(path))
        }
        _ => anyhow!("cannot write {}: {error}", shown(path)),
    })
}

/// Litter of editors, archivers and build tools, be it a file or a folder.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("cmake-build-")
        || name.ends_with(".dSYM")
        || matches!(name, "__MACOSX" | "__pycache__" | "node_modules" | "CMakeFiles")
        || matches!(name, "Thumbs.db" | "desktop.ini" | "gmon.out" | "nohup.out")
}

/// Only for files: a folder may be named after a title that ends in `~`.
fn is_backup(name: &str) -> bool {
    name.ends_with('~') || (name.starts_with('#') && name.ends_with('#'))
}

/// Cargo's output and Python's virtual environments, which have ordinary names.
pub fn is_tool_folder(dir: &Path) -> bool {
    match name(dir).as_str() {
        "target" => dir.with_file_name("Cargo.toml").exists() || dir.join("CACHEDIR.TAG").exists(),
        "venv" | "env" => dir.join("pyvenv.cfg").exists(),
        _ => false,
    }
}

#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    pub is_dir: bool,
    pub is_link: bool,
}

/// Links that lead to folders of more links can double a walk at each level.
#[derive(Default)]
pub struct LinkCounter(HashMap<PathBuf, usize>);

impl LinkCounter {
    const MOST_VISITS: usize = 64;

    /// To be called for each link to a folder that is entered.
    pub fn enter(&mut self, link: &Path) -> Result<()> {
        let visits = self.0.entry(real(link)).or_default();
        *visits += 1;
        if *visits > Self::MOST_VISITS {
            let folder = shown(&real(link));
            bail!("links lead to {folder} in more than the limit of {} ways; remove some", Self::MOST_VISITS);
        }
        Ok(())
    }
}

/// The entries of one folder, in natural order.
pub fn list(dir: &Path) -> Result<Vec<Found>> {
    let mut named: Vec<_> =
        walk(dir, |_, _| false)?.into_iter().map(|found| (name(&found.path), found)).collect();
    named.sort_by(|a, b| text::natural_order(&a.0, &b.0));
    Ok(named.into_iter().map(|(_, found)| found).collect())
}

/// Everything below `dir` but litter and link loops. `enter` gets each folder and its depth.
pub fn walk(dir: &Path, enter: impl Fn(&Path, usize) -> bool) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    let mut links = LinkCounter::default();
    let mut entries = WalkDir::new(dir).min_depth(1).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(dir).to_owned();
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                match error.io_error().map(io::Error::kind) {
                    _ if path != dir && is_litter(&name(&path)) => {}
                    // A dangling link is kept, to be reported if it is ever needed.
                    Some(io::ErrorKind::NotFound) if path != dir && path.is_symlink() => {
                        found.push(Found { path, is_dir: false, is_link: true });
                    }
                    _ if path != dir && path.is_symlink() && !path.exists() => {}
                    _ => bail!("{}: {cause}", cannot_read(&path)),
                }
                continue;
            }
        };
        let (is_dir, is_link, depth) = (entry.file_type().is_dir(), entry.path_is_symlink(), entry.depth());
        let path = entry.into_path();
        let name = name(&path);
        let unwanted = is_litter(&name)
            || (is_dir && is_link && real(parent(&path)).starts_with(real(&path)))
            || if is_dir { is_tool_folder(&path) } else { is_backup(&name) };
        if is_dir && (unwanted || !enter(&path, depth)) {
            entries.skip_current_dir();
        } else if is_dir {
            check_depth(&path, depth)?;
            if is_link {
                links.enter(&path)?;
            }
        }
        if !unwanted {
            found.push(Found { path, is_dir, is_link });
        }
    }
    Ok(found)
}

pub fn check_depth(dir: &Path, depth: usize) -> Result<()> {
    if depth > MAX_FOLDER_DEPTH {
        bail!("{} is nested deeper than the limit of {MAX_FOLDER_DEPTH} folders; move it up", shown(dir));
    }
    Ok(())
}

/// Every file below `dir`, sorted.
pub fn all_below(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> =
        walk(dir, |_, _| true)?.into_iter().filter(|found| !found.is_dir).map(|found| found.path).collect();
    paths.sort();
    Ok(paths)
}

/// The number and total size of the entries below `dir`, counting no more than `most`.
pub fn measure(dir: &Path, most: usize) -> (usize, u64) {
    let entries = WalkDir::new(dir).min_depth(1).into_iter().flatten().take(most);
    entries.fold((0, 0), |(count, bytes), entry| {
        (count + 1, bytes + entry.metadata().map_or(0, |meta| meta.len()))
    })
}
