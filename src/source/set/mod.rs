//! Gathers the files of one program, cleaned and named for the compiler.

mod arrange;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::imports::{self, Base};
use super::{Source, cargo};
use crate::config::{Family, Language};
use crate::limits::MAX_SOURCE_BYTES;
use crate::{encoding, files, text};

const MAX_FILES: usize = 5000;
/// A library as large as Boost is followed only this far.
const MOST_OUTSIDE: usize = 2000;
const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "tpp"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Built by its language's `compile` command.
    Plain,
    Cargo,
    /// Built by its own `build` script and started by its `run` script.
    Scripted,
}

pub struct SourceSet {
    pub kind: Kind,
    /// By their paths in the build folder.
    pub files: BTreeMap<String, File>,
    /// Reached by an absolute path, so read where they are.
    pub outside: Vec<File>,
    /// The main file, or the manifest or script.
    pub main: String,
    /// What the compiler is given.
    pub units: Vec<String>,
    pub class: String,
}

#[derive(Clone)]
pub struct File {
    pub origin: PathBuf,
    pub bytes: Vec<u8>,
}

pub struct Surroundings<'a> {
    /// The workspace's folders that the compiler's flags name.
    pub header_dirs: Vec<PathBuf>,
    /// Those elsewhere, which the compiler searches by itself.
    pub library_dirs: Vec<PathBuf>,
    pub is_answer: &'a dyn Fn(&Path) -> bool,
    pub allow_scripts: bool,
}

/// Where a referred file may be.
struct Candidate {
    place: PathBuf,
    origin: PathBuf,
    is_outside: bool,
}

/// Files are keyed by where they would lie if all were local, until the common folder is known.
struct Gatherer<'a> {
    source: &'a Source,
    language: Option<&'a Language>,
    around: &'a Surroundings<'a>,
    placed: BTreeMap<PathBuf, File>,
    outside: BTreeMap<PathBuf, File>,
    /// Files that another one refers to.
    imported: Vec<PathBuf>,
    bytes: u64,
}

impl SourceSet {
    pub fn gather(source: &Source, around: &Surroundings) -> Result<Self> {
        let is_folder = source.path.is_dir();
        let package = cargo::Package::of(&source.path)?;
        let kind = match () {
            _ if is_folder && around.allow_scripts && source.is_scripted() => Kind::Scripted,
            _ if package.is_some() => Kind::Cargo,
            _ => Kind::Plain,
        };
        let language = source.language.as_deref();
        let mut gatherer = Gatherer {
            source,
            language,
            around,
            placed: BTreeMap::new(),
            outside: BTreeMap::new(),
            imported: Vec::new(),
            bytes: 0,
        };
        let package = package.filter(|_| kind == Kind::Cargo);
        let home = if is_folder { &source.path } else { files::parent(&source.path) };
        match &package {
            Some(package) => gatherer.add_package(package)?,
            None if is_folder => gatherer.add_folder(home, home, |_| true)?,
            None => gatherer.add(source.path.clone(), &source.path)?,
        }
        let overlay = gatherer.overlay();
        if let Some(overlay) = &overlay {
            gatherer.add_folder(overlay, home, |_| true)?;
        }
        let main = match package {
            Some(package) => package.dir.join(cargo::MANIFEST),
            None if kind == Kind::Scripted => home.join("run"),
            None => gatherer.choose_main(overlay.as_deref())?,
        };
        gatherer.follow_imports(files::parent(&main))?;
        Ok(gatherer.finish(kind, main, !is_folder && overlay.is_none()))
    }

    pub fn main_text(&self) -> &[u8] {
        self.files.get(&self.main).map_or(&[], |file| &file.bytes)
    }
}

impl File {
    fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

impl Gatherer<'_> {
    fn family(&self) -> Family {
        self.language.map(|language| language.family).unwrap_or_default()
    }

    fn is_unit(&self, path: &Path) -> bool {
        self.language.is_some_and(|language| language.reads(path))
    }

    fn overlay(&self) -> Option<PathBuf> {
        let (overlays, name) = (self.source.extras.overlays.as_ref()?, self.language?.name.as_str());
        let code = if matches!(name, "python" | "pypy") { "python3" } else { name };
        [code, "default"].into_iter().map(|folder| overlays.join(folder)).find(|folder| folder.is_dir())
    }

    fn load(&mut self, origin: &Path) -> Result<File> {
        let mut bytes = files::read(origin, MAX_SOURCE_BYTES)?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_SOURCE_BYTES || self.placed.len() >= MAX_FILES {
            let (program, size) = (files::shown(&self.source.path), text::size(MAX_SOURCE_BYTES));
            bail!("{program} is past the limit of {MAX_FILES} files and {size} for one program");
        }
        if self.is_unit(origin)
            || origin == self.source.path
            || HEADER_EXTENSIONS.contains(&files::extension(origin))
        {
            bytes = clean_source(&bytes, self.family());
            for (name, value) in &self.source.extras.constants {
                bytes =
                    String::from_utf8_lossy(&bytes).replace(&format!("{{{{{name}}}}}"), value).into_bytes();
            }
        }
        Ok(File { origin: origin.to_owned(), bytes })
    }

    fn add(&mut self, place: PathBuf, origin: &Path) -> Result<()> {
        let file = self.load(origin)?;
        self.placed.insert(place, file);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, place: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
        for path in files::all_below(folder)?.into_iter().filter(|path| wanted(path)) {
            if path.is_file() && !(self.around.is_answer)(&path) && !files::is_binary(&path) {
                self.add(place.join(path.strip_prefix(folder)?), &path)?;
            }
        }
        Ok(())
    }

    fn add_package(&mut self, package: &cargo::Package) -> Result<()> {
        for tree in &package.trees {
            let other_binaries = [tree.join("bin"), tree.join("src/bin")];
            self.add_folder(tree, tree, |path| !other_binaries.iter().any(|dir| path.starts_with(dir)))?;
        }
        package.files.iter().try_for_each(|path| self.add(path.clone(), path))?;
        for (path, text) in &package.manifests {
            self.placed.insert(path.clone(), File { origin: path.clone(), bytes: text.clone().into() });
        }
        Ok(())
    }

    fn choose_main(&self, overlay: Option<&Path>) -> Result<PathBuf> {
        let single = self.placed.contains_key(&self.source.path);
        if single && overlay.is_none() {
            return Ok(self.source.path.clone());
        }
        let entry_point = self.source.entry_point.as_deref().unwrap_or_default();
        let rank = |(place, file): &(&PathBuf, &File)| {
            let stem = files::stem(place);
            let named = files::name(place) == entry_point || entry_point.rsplit('.').next() == Some(&stem);
            let usual = stem.eq_ignore_ascii_case("main") || stem == "__main__";
            let starts = imports::is_program(self.family(), &file.text());
            let imported = self
                .placed
                .values()
                .any(|other| imports::imported_files(self.family(), &other.origin).contains(&file.origin));
            (!named, !usual, !starts, imported, **place != self.source.path, place.iter().count())
        };
        match self.placed.iter().filter(|(place, _)| self.is_unit(place)).take(50).min_by_key(rank) {
            Some((place, _)) => Ok(place.clone()),
            None => bail!("{} holds no source file", files::shown(&self.source.path)),
        }
    }

    fn follow_imports(&mut self, main_dir: &Path) -> Result<()> {
        let family = self.family();
        let mut pending: Vec<(PathBuf, File, bool)> =
            self.placed.iter().map(|(place, file)| (place.clone(), file.clone(), false)).collect();
        while let Some((place, file, is_outside)) = pending.pop() {
            for (base, name) in imports::references(family, &file.origin, &file.text()) {
                let referrer = Candidate { place: place.clone(), origin: file.origin.clone(), is_outside };
                let found = self.candidates(base, &name, &referrer, main_dir).into_iter().find(|candidate| {
                    self.placed.contains_key(&candidate.place) || candidate.origin.is_file()
                });
                let Some(Candidate { place: new_place, origin, is_outside }) =
                    found.filter(|candidate| !(self.around.is_answer)(&candidate.origin))
                else {
                    continue;
                };
                if new_place != place {
                    self.imported.push(new_place.clone());
                }
                let known = if is_outside { &self.outside } else { &self.placed };
                if known.contains_key(&new_place) || (is_outside && known.len() >= MOST_OUTSIDE) {
                    continue;
                }
                let new = self.load(&origin)?;
                // Another solution's class of the same name is not a helper.
                if family == Family::Java && imports::is_program(family, &new.text()) {
                    continue;
                }
                pending.push((new_place.clone(), new.clone(), is_outside));
                (if is_outside { &mut self.outside } else { &mut self.placed }).insert(new_place, new);
            }
        }
        Ok(())
    }

    fn candidates(&self, base: Base, name: &str, referrer: &Candidate, main_dir: &Path) -> Vec<Candidate> {
        let under = |place: &Path, origin: &Path, is_outside: bool| Candidate {
            place: files::absolute(&place.join(name)),
            origin: files::absolute(&origin.join(name)),
            is_outside: is_outside || Path::new(name).is_absolute(),
        };
        let beside =
            || under(files::parent(&referrer.place), files::parent(&referrer.origin), referrer.is_outside);
        let mut found = match base {
            Base::Main => return vec![under(main_dir, main_dir, false)],
            Base::Beside => return vec![beside()],
            Base::QuotedHeader => vec![beside()],
            Base::AngledHeader => Vec::new(),
        };
        // A compiled program called `map` must not stand in for `<map>`.
        let implied =
            self.source.extras.header_dirs.iter().filter(|_| name.contains(".h") || name.contains('/'));
        found.extend(self.around.header_dirs.iter().map(|dir| under(main_dir, dir, false)));
        found.extend(self.around.library_dirs.iter().map(|dir| under(dir, dir, true)));
        found.extend(implied.map(|dir| under(main_dir, dir, false)));
        found
    }
}

fn clean_source(bytes: &[u8], family: Family) -> Vec<u8> {
    // C compilers take any bytes, and their strings must keep their length.
    if matches!(family, Family::C | Family::Other) {
        return encoding::clean(bytes);
    }
    let text = encoding::clean_text(bytes);
    if family != Family::Python {
        return text.into_bytes();
    }
    // The copy is UTF-8, whatever the original declared.
    let declare = |(index, line): (usize, &str)| -> String {
        let declares = index < 2
            && line.trim_start().starts_with('#')
            && (line.contains("coding:") || line.contains("coding="));
        if declares { "# coding: utf-8\n" } else { line }.to_owned()
    };
    text.split_inclusive('\n').enumerate().map(declare).collect::<String>().into_bytes()
}
