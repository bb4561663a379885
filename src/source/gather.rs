//! Finds and reads the files of one program. An answer is never among them, even if a source names it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::clean::clean;
use super::constants::with_constants;
use super::program::{self, Source};
use super::set::{BuildMethod, GatheredFiles, SourceFile, SourceSet};
use crate::case_names::looks_like_answer;
use crate::lang::rust::{MANIFEST, Package};
use crate::lang::{self, Family, ImportBase, SourceImport};
use crate::limits::MAX_SOURCE_BYTES;
use crate::{files, text};

const MAX_FILES: usize = 5000;
/// A library as large as Boost is followed only this far.
const MOST_OUTSIDE: usize = 2000;
/// Ranking a file reads all the others, so a large folder is not ranked whole.
const MOST_MAIN_CANDIDATES: usize = 50;

pub struct GatherOptions {
    /// The workspace's folders that the compiler's flags name.
    pub header_dirs: Vec<PathBuf>,
    /// Header folders outside the workspace, which the compiler searches by itself.
    pub library_dirs: Vec<PathBuf>,
    /// What a source that has [`AllowedFiles`](super::AllowedFiles) may import beside those, as real paths.
    pub open_paths: Vec<PathBuf>,
    /// Whether a folder's own `build` and `run` scripts are used.
    pub allow_scripts: bool,
}

struct FilePosition {
    /// Its key in [`GatheredFiles`].
    place: PathBuf,
    /// Where it is on disk.
    origin: PathBuf,
    /// The compiler reads it where it is, so it is not copied.
    is_outside: bool,
}

/// The file with the lowest rank is the main one. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MainRank {
    is_not_stated_entry_point: bool,
    is_not_named_main: bool,
    is_not_program: bool,
    is_imported: bool,
    is_not_the_source: bool,
    depth: usize,
}

struct SourceReader<'a> {
    source: &'a Source,
    options: &'a GatherOptions,
    files: GatheredFiles<'a>,
    bytes_read: u64,
}

pub fn gather(source: &Source, options: &GatherOptions) -> Result<SourceSet> {
    let is_folder = source.path.is_dir();
    let is_scripted = is_folder && options.allow_scripts && program::is_scripted(&source.path);
    let package = Package::of(&source.path)?.filter(|_| !is_scripted);
    let overlay = source.language.as_deref().and_then(|language| source.extras.overlay_for(Some(language)));
    let files = GatheredFiles {
        language: source.language.as_deref(),
        is_single_file: !is_folder && overlay.is_none(),
        ..GatheredFiles::default()
    };
    let mut reader = SourceReader { source, options, files, bytes_read: 0 };
    let home = if is_folder { &source.path } else { files::parent(&source.path) };
    match &package {
        Some(package) => reader.add_package(package)?,
        None if is_folder => match &source.extras.allowed_files {
            Some(own) => own.files.iter().try_for_each(|path| reader.add(path.clone(), path))?,
            None => reader.add_folder(home, home, |_| true)?,
        },
        None => reader.add(source.path.clone(), &source.path)?,
    }
    if let Some(overlay) = &overlay {
        reader.add_folder(&overlay.dir, home, |_| true)?;
    }
    let (method, mut main) = match package {
        Some(package) => (BuildMethod::Cargo, package.dir.join(MANIFEST)),
        None if is_scripted => (BuildMethod::Scripted, home.join("run")),
        None => (BuildMethod::Plain, reader.choose_main()?),
    };
    let family = reader.files.family();
    if is_folder && method == BuildMethod::Plain {
        // A bundle that was saved into the folder would declare the whole program a second time.
        let is_bundle = |text: &str| lang::bundle_mark::is_in(text) && family.rules().is_program(text);
        reader.files.copied.retain(|place, file| *place == main || !is_bundle(&file.text()));
    }
    let solution = main.clone();
    let grader = source.extras.grader.as_ref().filter(|_| method == BuildMethod::Plain);
    if let Some(grader) = grader {
        let own = grader.files(family).iter().map(|path| reader.load(path)).collect::<Result<_>>()?;
        main = grader.join(&mut reader.files, &solution, own)?;
    }
    reader.follow_imports(files::parent(&main))?;
    let mut sources = reader.files.arrange(method, &main);
    if let Some(grader) = grader {
        grader.link(&mut sources, family, &solution)?;
    }
    Ok(sources)
}

impl SourceReader<'_> {
    fn load(&mut self, origin: &Path) -> Result<SourceFile> {
        let mut bytes = files::read(origin, MAX_SOURCE_BYTES)?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MAX_SOURCE_BYTES || self.files.copied.len() >= MAX_FILES {
            let (program, size) = (files::shown(&self.source.path), text::size(MAX_SOURCE_BYTES));
            bail!("{program} is past the limit of {MAX_FILES} files and {size} for one program");
        }
        let mut doubt = None;
        if self.files.is_in_language(origin) || origin == self.source.path || lang::is_header(origin) {
            (bytes, doubt) = clean(&bytes, origin, self.files.family(), &self.source.extras.encoding);
        }
        let bytes = with_constants(&bytes, self.source.extras.constants_for(origin));
        Ok(SourceFile { doubt, ..SourceFile::new(origin.to_owned(), bytes) })
    }

    fn add(&mut self, place: PathBuf, origin: &Path) -> Result<()> {
        let file = self.load(origin)?;
        self.files.copied.insert(place, file);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, place: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
        for path in files::all_below(folder)?.into_iter().filter(|path| wanted(path)) {
            if path.is_file() && !looks_like_answer(&path) && !files::is_binary(&path) {
                self.add(place.join(path.strip_prefix(folder)?), &path)?;
            }
        }
        Ok(())
    }

    fn add_package(&mut self, package: &Package) -> Result<()> {
        for tree in &package.trees {
            self.add_folder(tree, tree, |path| !Package::is_in_binaries(tree, path))?;
        }
        package.files.iter().try_for_each(|path| self.add(path.clone(), path))?;
        for (path, text) in &package.manifests {
            self.files.copied.insert(path.clone(), SourceFile::new(path.clone(), text.clone().into()));
        }
        Ok(())
    }

    fn choose_main(&self) -> Result<PathBuf> {
        if self.files.is_single_file {
            return Ok(self.source.path.clone());
        }
        let is_stated = |place: &&PathBuf| {
            let relative = place.strip_prefix(&self.source.path).map(files::slashed);
            relative.is_ok_and(|relative| self.source.entry_point == Some(relative))
        };
        if let Some(place) = self.files.copied.keys().find(is_stated) {
            return Ok(place.clone());
        }
        let candidates = self.files.copied.iter().filter(|(place, _)| self.files.is_in_language(place));
        match candidates.take(MOST_MAIN_CANDIDATES).min_by_key(|(place, file)| self.rank(place, file)) {
            Some((place, _)) => Ok(place.clone()),
            None => bail!("{} holds no source file", files::shown(&self.source.path)),
        }
    }

    fn rank(&self, place: &Path, file: &SourceFile) -> MainRank {
        let family = self.files.family();
        let entry_point = self.source.entry_point.as_deref().unwrap_or_default();
        let stem = files::stem(place);
        let imports_it = |other: &SourceFile| imported_files(family, &other.origin).contains(&file.origin);
        MainRank {
            is_not_stated_entry_point: files::name(place) != entry_point
                && entry_point.rsplit('.').next() != Some(&stem),
            is_not_named_main: !stem.eq_ignore_ascii_case("main") && stem != "__main__",
            is_not_program: !family.rules().is_program(&file.text()),
            is_imported: self.files.copied.values().any(imports_it),
            is_not_the_source: place != self.source.path,
            depth: place.iter().count(),
        }
    }

    /// Adds the files that those gathered so far import, directly or not.
    fn follow_imports(&mut self, main_dir: &Path) -> Result<()> {
        let rules = self.files.family().rules();
        let mut pending = Vec::new();
        let grader = self.source.extras.grader.as_ref();
        for (place, file) in &self.files.copied {
            if grader.is_some_and(|grader| grader.must_stand_alone(self.files.family(), &file.origin)) {
                continue;
            }
            let position =
                FilePosition { place: place.clone(), origin: file.origin.clone(), is_outside: false };
            pending.push((position, rules.imports(&file.origin, &file.text())));
        }
        while let Some((importer, imports)) = pending.pop() {
            for import in imports {
                let Some(found) = self.resolve(&import, &importer, main_dir) else { continue };
                if found.place != importer.place {
                    self.files.imported.push(found.place.clone());
                }
                if let Some(further) = self.add_imported(&found)? {
                    pending.push((found, further));
                }
            }
        }
        Ok(())
    }

    /// Returns the file's own imports, or `None` if it was not added.
    fn add_imported(&mut self, found: &FilePosition) -> Result<Option<Vec<SourceImport>>> {
        let known = if found.is_outside { &self.files.outside } else { &self.files.copied };
        if known.contains_key(&found.place) || (found.is_outside && known.len() >= MOST_OUTSIDE) {
            return Ok(None);
        }
        let rules = self.files.family().rules();
        let file = self.load(&found.origin)?;
        if !rules.accepts_import(&file.text()) {
            return Ok(None);
        }
        let imports = rules.imports(&file.origin, &file.text());
        let known = if found.is_outside { &mut self.files.outside } else { &mut self.files.copied };
        known.insert(found.place.clone(), file);
        Ok(Some(imports))
    }

    fn resolve(
        &self,
        import: &SourceImport,
        importer: &FilePosition,
        main_dir: &Path,
    ) -> Option<FilePosition> {
        let exists = |file: &FilePosition| {
            self.files.copied.contains_key(&file.place)
                || (file.origin.is_file() && self.may_import(&importer.origin, &file.origin))
        };
        let found = self.candidates(import, importer, main_dir).into_iter().find(exists);
        found.filter(|file| !looks_like_answer(&file.origin))
    }

    /// What a grader or a library imports from the user's own files is the user's choice.
    fn may_import(&self, importer: &Path, file: &Path) -> bool {
        let Some(own) = &self.source.extras.allowed_files else { return true };
        let is_open = || self.options.open_paths.iter().any(|open| files::real(file).starts_with(open));
        if file.starts_with(&own.dir) {
            own.files.contains(file)
        } else {
            !importer.starts_with(&own.dir) || is_open()
        }
    }

    /// Where an imported file may be, in the order in which the compiler looks.
    fn candidates(
        &self,
        import: &SourceImport,
        importer: &FilePosition,
        main_dir: &Path,
    ) -> Vec<FilePosition> {
        let name = import.path.as_str();
        let copied_from = |dir: &Path, place: &Path| FilePosition {
            place: files::absolute(&place.join(name)),
            origin: files::absolute(&dir.join(name)),
            is_outside: Path::new(name).is_absolute(),
        };
        let read_in = |dir: &PathBuf| FilePosition { is_outside: true, ..copied_from(dir, dir) };
        let libraries = self.files.language.map_or(&[][..], |language| &language.include);
        let mut beside = copied_from(files::parent(&importer.origin), files::parent(&importer.place));
        beside.is_outside |= importer.is_outside;
        let mut found = match import.base {
            ImportBase::Main => {
                // A package may hold more than its imports show, so a library's is used where it is.
                let in_libraries = libraries.iter().map(read_in);
                return [copied_from(main_dir, main_dir)].into_iter().chain(in_libraries).collect();
            }
            ImportBase::Library => return libraries.iter().map(read_in).collect(),
            ImportBase::Beside => return vec![beside],
            ImportBase::QuotedHeader => vec![beside],
            ImportBase::AngledHeader => Vec::new(),
        };
        found.extend(self.options.header_dirs.iter().map(|dir| copied_from(dir, main_dir)));
        found.extend(self.options.library_dirs.iter().map(read_in));
        found.extend(libraries.iter().map(|dir| copied_from(dir, main_dir)));
        // A compiled program called `map` must not stand in for `<map>`.
        if name.contains(".h") || name.contains('/') {
            found.extend(self.source.extras.header_dirs.iter().map(|dir| copied_from(dir, main_dir)));
        }
        found
    }
}

/// The existing files that `path` itself refers to.
pub fn imported_files(family: Family, path: &Path) -> Vec<PathBuf> {
    let text = files::read_text(path, MAX_SOURCE_BYTES).unwrap_or_default();
    family
        .rules()
        .imports(path, &text)
        .into_iter()
        .filter(SourceImport::may_be_beside)
        .map(|import| files::absolute(&files::parent(path).join(import.path)))
        .filter(|other| other != path && other.is_file())
        .collect()
}
