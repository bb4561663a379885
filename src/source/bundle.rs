//! Gathers the files of one program, cleaned and named for the compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::imports::{self, Base};
use super::java::Outline;
use super::{Source, cargo};
use crate::config::{Family, Language};
use crate::limits::MAX_SOURCE_BYTES;
use crate::{encoding, files, text};

const MAX_FILES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Built by its language's `compile` command.
    Plain,
    Cargo,
    /// Built by its own `build` script and started by its `run` script.
    Scripted,
}

pub struct Bundle {
    pub kind: Kind,
    /// By their paths in the build folder.
    pub files: BTreeMap<String, File>,
    /// Named by absolute path in the source, so read where they are.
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
    /// Named by the compiler's flags.
    pub header_dirs: Vec<PathBuf>,
    pub is_answer: &'a dyn Fn(&Path) -> bool,
    pub allow_scripts: bool,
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

impl Bundle {
    pub fn gather(source: &Source, around: &Surroundings) -> Result<Self> {
        let is_folder = source.path.is_dir();
        let kind = match () {
            _ if is_folder && around.allow_scripts && source.is_scripted() => Kind::Scripted,
            _ if is_folder && source.path.join(cargo::MANIFEST).is_file() => Kind::Cargo,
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
        let home = if is_folder { &source.path } else { files::parent(&source.path) };
        match kind {
            Kind::Cargo => cargo::folders(&source.path)?
                .iter()
                .try_for_each(|folder| gatherer.add_folder(folder, folder))?,
            _ if is_folder => gatherer.add_folder(home, home)?,
            _ => gatherer.add(source.path.clone(), &source.path)?,
        }
        let overlay = gatherer.overlay();
        if let Some(overlay) = &overlay {
            gatherer.add_folder(overlay, home)?;
        }
        let main = match kind {
            Kind::Cargo => home.join(cargo::MANIFEST),
            Kind::Scripted => home.join("run"),
            Kind::Plain => gatherer.choose_main(overlay.as_deref())?,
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
        if self.bytes > MAX_SOURCE_BYTES || self.placed.len() + self.outside.len() >= MAX_FILES {
            let (program, size) = (files::shown(&self.source.path), text::size(MAX_SOURCE_BYTES));
            bail!("{program} is past the limit of {MAX_FILES} files and {size} for one program");
        }
        if self.is_unit(origin)
            || origin == self.source.path
            || matches!(files::extension(origin), "h" | "hpp" | "hh" | "toml")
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

    fn add_folder(&mut self, folder: &Path, place: &Path) -> Result<()> {
        for path in files::all_below(folder)? {
            if path.is_file() && !(self.around.is_answer)(&path) && !files::is_binary(&path) {
                self.add(place.join(path.strip_prefix(folder)?), &path)?;
            }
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
                let found = self
                    .candidates(base, &name, &place, &file.origin, main_dir)
                    .into_iter()
                    .find(|(place, origin)| self.placed.contains_key(place) || origin.is_file());
                let Some((new_place, origin)) = found.filter(|(_, origin)| !(self.around.is_answer)(origin))
                else {
                    continue;
                };
                if new_place != place {
                    self.imported.push(new_place.clone());
                }
                let is_outside = is_outside || Path::new(&name).is_absolute();
                if (if is_outside { &self.outside } else { &self.placed }).contains_key(&new_place) {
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

    /// Where a referred file may be, as pairs of place and origin.
    fn candidates(
        &self,
        base: Base,
        name: &str,
        place: &Path,
        origin: &Path,
        main_dir: &Path,
    ) -> Vec<(PathBuf, PathBuf)> {
        let pair = |place: &Path, origin: &Path| {
            (files::absolute(&place.join(name)), files::absolute(&origin.join(name)))
        };
        let mut found = match base {
            Base::Main => return vec![pair(main_dir, main_dir)],
            Base::Beside => return vec![pair(files::parent(place), files::parent(origin))],
            Base::QuotedHeader => vec![pair(files::parent(place), files::parent(origin))],
            Base::AngledHeader => Vec::new(),
        };
        // A compiled program called `map` must not stand in for `<map>`.
        let implied =
            self.source.extras.header_dirs.iter().filter(|_| name.contains(".h") || name.contains('/'));
        found.extend(self.around.header_dirs.iter().chain(implied).map(|dir| pair(main_dir, dir)));
        found
    }

    fn finish(mut self, kind: Kind, mut main: PathBuf, single: bool) -> Bundle {
        let family = self.family();
        let mut class = String::from("Main");
        if let (Some(file), Kind::Plain) = (self.placed.get(&main), kind) {
            // A plain name suits every compiler, and cannot shadow a library module.
            let mut stem = single.then(|| class.clone());
            if family == Family::Java {
                let outline = Outline::of(&file.text());
                class = outline
                    .main_class(Some(&files::stem(&main)))
                    .unwrap_or_else(|| outline.qualified(outline.public_type.as_deref().unwrap_or("Main")));
                stem = outline.public_type.or(stem);
            }
            let usual =
                self.language.and_then(|language| language.extensions.first()).map_or("", String::as_str);
            let extension = match files::extension(&main) {
                own if matches!(family, Family::Node | Family::Other) => own,
                _ if family == Family::Python => "py",
                _ => usual,
            };
            let renamed = stem.map(|stem| main.with_file_name(format!("{stem}.{extension}")));
            let is_free = |new: &PathBuf| {
                !self.placed.keys().any(|place| *place != main && place.as_os_str().eq_ignore_ascii_case(new))
            };
            if let Some(new) =
                renamed.filter(is_free).filter(|_| family == Family::Java || !self.imported.contains(&main))
            {
                let file = self.placed.remove(&main).expect("it was just found");
                self.placed.insert(new.clone(), file);
                main = new;
            }
        }
        self.add_manifests(kind, &main);
        let root = main
            .ancestors()
            .skip(1)
            .find(|dir| self.placed.keys().all(|place| place.starts_with(dir)))
            .unwrap_or(&main);
        let name = |place: &Path| files::slashed(place.strip_prefix(root).unwrap_or(place));
        let is_linked = |place: &&PathBuf| match family {
            Family::C => {
                !single
                    && !self.imported.contains(place)
                    && !imports::is_program(family, &self.placed[*place].text())
            }
            Family::Go => place.parent() == main.parent() && !files::stem(place).ends_with("_test"),
            Family::Java | Family::Kotlin | Family::Dotnet => true,
            _ => false,
        };
        let others =
            self.placed.keys().filter(|place| **place != main && self.is_unit(place)).filter(is_linked);
        Bundle {
            kind,
            units: [&main].into_iter().chain(others).map(|place| name(place)).collect(),
            main: name(&main),
            class,
            files: self.placed.iter().map(|(place, file)| (name(place), file.clone())).collect(),
            outside: self.outside.into_values().collect(),
        }
    }

    /// Settles what the tools would otherwise look up in the folders above the cache.
    fn add_manifests(&mut self, kind: Kind, main: &Path) {
        let family = self.family();
        let Some(file) = self.placed.get_mut(main) else { return };
        if kind == Kind::Cargo {
            file.bytes = cargo::standalone(&file.bytes);
        } else if family == Family::Node {
            let is_import = |line: &str| {
                ["import ", "import{", "import*", "export "].iter().any(|start| line.starts_with(start))
            };
            let system = if file.text().lines().any(is_import) { "module" } else { "commonjs" };
            let origin = main.with_file_name("package.json");
            let root = main
                .ancestors()
                .skip(1)
                .find(|dir| self.placed.keys().all(|place| place.starts_with(dir)))
                .unwrap_or(main);
            self.placed.insert(
                root.join("package.json"),
                File { origin, bytes: format!("{{\"type\": \"{system}\"}}").into() },
            );
        }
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
