//! Finds the problem that an id, a path or a source file stands for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::{DESCRIPTORS, Discovery, ProblemFinder, ProblemFolder, Target};
use crate::config::SETTINGS_FILE;
use crate::problem::pairing::{self, Evidence};
use crate::{files, text};

impl ProblemFinder<'_> {
    pub(super) fn survey_name(&self, name: &str, survey: &mut Discovery) -> Result<()> {
        let (by_id, by_path) =
            (files::absolute(&self.workspace.search_root().join(name)), files::absolute(Path::new(name)));
        let mirror = by_path.strip_prefix(&self.workspace.solutions).ok().filter(|_| by_path.is_dir());
        let mirror = mirror.map(|rest| files::absolute(&self.workspace.problems.join(rest)));
        let mut single = |place, source| {
            survey.targets.push(Target { folder: place, named: true, source });
            Ok(())
        };
        if files::stays_inside(name)
            && !name.starts_with('.')
            && by_id.is_dir()
            && self.workspace.problems.is_dir()
        {
            self.survey_folder(&by_id, survey)
        } else if by_path.is_file() && DESCRIPTORS.contains(&files::name(&by_path).as_str()) {
            self.survey_folder(files::parent(&by_path), survey)
        } else if by_path.is_file() {
            single(self.problem_of_source(&by_path)?, Some(by_path))
        } else if let Some(place) = mirror.as_ref().and_then(|_| self.owner_of(&by_path)) {
            let is_one_solution = by_path != self.workspace.solutions.join(&place.id);
            single(place, is_one_solution.then_some(by_path))
        } else if let Some(dir) =
            mirror.into_iter().chain([by_path, by_id]).find(|dir| dir.is_dir() && !name.is_empty())
        {
            self.survey_folder(&dir, survey)
        } else {
            single(self.by_short_name(name)?, None)
        }
    }

    /// The problem whose folder, or whose folder of solutions, holds `path`.
    pub(super) fn owner_of(&self, path: &Path) -> Option<ProblemFolder> {
        let workspace = self.workspace;
        let mut candidates: Vec<PathBuf> = Vec::new();
        if let Ok(rest) = path.strip_prefix(&workspace.solutions) {
            let mirror = workspace.problems.join(rest);
            candidates
                .extend(mirror.ancestors().take_while(|dir| *dir != workspace.problems).map(Path::to_owned));
            candidates.insert(0, if path.is_file() { mirror.with_extension("") } else { mirror });
        }
        // Outside the workspace, a package's `submissions/accepted/folder/file` is as deep as it gets.
        let reach = path.strip_prefix(&workspace.root).map_or(5, |rest| rest.iter().count() + 1);
        candidates.extend(path.ancestors().take(reach).map(Path::to_owned));
        candidates.retain(|dir| dir.is_dir());
        let is_own = |dir: &&PathBuf| {
            !pairing::is_case_folder(&files::name(dir))
                || files::parent(dir) == workspace.problems
                || files::parent(path) == *dir && path.is_file()
        };
        let strong = candidates.iter().filter(is_own).find(|dir| self.is_problem(dir, Evidence::Strong));
        let near = || candidates.iter().take(1).find(|dir| self.is_problem(dir, Evidence::Weak));
        strong.or_else(near).map(|dir| self.place(dir, dir))
    }

    fn everything(&self) -> &[ProblemFolder] {
        self.everything.get_or_init(|| {
            let mut survey = Discovery::default();
            self.walk(self.workspace.search_root(), 0, self.workspace.search_root(), &mut survey);
            survey.targets.into_iter().map(|target| target.folder).collect()
        })
    }

    /// By where it lies, else by an id in its name, as in `1000 - sum.c` or `p1000.java`.
    fn problem_of_source(&self, path: &Path) -> Result<ProblemFolder> {
        if !self.workspace.languages.is_source(path) {
            let shown = files::shown(path);
            bail!(
                "{shown} is not a source file; bring in cases with `judge import`, or add its language to {SETTINGS_FILE}"
            );
        }
        let stem = files::stem(path);
        let numbers = stem.split(|c: char| !c.is_ascii_digit()).filter(|number| number.len() >= 3);
        let names = [stem.as_str()]
            .into_iter()
            .chain(numbers)
            .chain(stem.split(|c: char| !c.is_alphanumeric()).take(1));
        let by_name = || {
            names
                .filter(|name| !name.is_empty())
                .map(|name| self.workspace.problems.join(name))
                .find(|dir| dir.is_dir())
        };
        self.owner_of(path).or_else(|| by_name().map(|dir| self.place(&dir, &dir))).ok_or_else(|| {
            let shown = files::shown(path);
            anyhow!("there are no cases beside {shown}, and its name is no problem's id; use `judge ID -s {shown}`")
        })
    }

    /// `a` stands for `abc300/a` and `1039` for `Gold/1039. Swap`, if for nothing else.
    fn by_short_name(&self, name: &str) -> Result<ProblemFolder> {
        let all = self.everything();
        let is_meant = |place: &&ProblemFolder| {
            let last = files::name(&place.dir);
            last == name
                || last.split(|c: char| !c.is_alphanumeric()).next() == Some(name)
                    && name.starts_with(|c: char| c.is_ascii_digit())
        };
        match all.iter().filter(is_meant).collect::<Vec<_>>().as_slice() {
            [place] => Ok((*place).clone()),
            [] if all.is_empty() => {
                bail!("there is no problem `{name}`, nor any other; add it with `judge new {name}`")
            }
            [] => {
                let nearest = text::nearest(name, all.iter().map(|place| place.id.as_str()), 3).join(", ");
                bail!(
                    "there is no problem or file `{name}`; the nearest ids are {nearest} (`judge list` shows all)"
                )
            }
            several => bail!(
                "`{name}` could be {}; give the whole id",
                text::some_of(&several.iter().map(|place| &place.id).collect::<Vec<_>>())
            ),
        }
    }
}
