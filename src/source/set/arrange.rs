//! Names the gathered files as their compiler wants them.

use std::path::{Path, PathBuf};

use super::{File, Gatherer, Kind, SourceSet};
use crate::config::Family;
use crate::files;
use crate::source::imports;
use crate::source::java::Outline;

impl Gatherer<'_> {
    pub(super) fn finish(mut self, kind: Kind, mut main: PathBuf, single: bool) -> SourceSet {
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
        if family == Family::Node {
            self.settle_module_system(&main);
        }
        let root = self.common_folder(&main);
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
        SourceSet {
            kind,
            units: [&main].into_iter().chain(others).map(|place| name(place)).collect(),
            main: name(&main),
            class,
            files: self.placed.iter().map(|(place, file)| (name(place), file.clone())).collect(),
            outside: self.outside.into_values().collect(),
        }
    }

    fn common_folder<'a>(&self, main: &'a Path) -> &'a Path {
        let holds_all = |dir: &&Path| self.placed.keys().all(|place| place.starts_with(dir));
        main.ancestors().skip(1).find(holds_all).unwrap_or(main)
    }

    /// Node would otherwise go by a `package.json` in some folder above the cache.
    fn settle_module_system(&mut self, main: &Path) {
        let is_import = |line: &str| {
            ["import ", "import{", "import*", "export "].iter().any(|start| line.starts_with(start))
        };
        let is_module = self.placed.get(main).is_some_and(|file| file.text().lines().any(is_import));
        let bytes = format!("{{\"type\": \"{}\"}}", if is_module { "module" } else { "commonjs" }).into();
        let file = File { origin: main.with_file_name("package.json"), bytes };
        self.placed.insert(self.common_folder(main).join("package.json"), file);
    }
}
