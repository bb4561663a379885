//! Walks folders to find the problems in them.

mod named;

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};

use super::pairing::{self, Evidence};
use crate::config::{PROBLEM_FILE, SETTINGS_FILE, Workspace};
use crate::files::{self, Found};
use crate::text;

const DESCRIPTORS: &[&str] = &[PROBLEM_FILE, "problem.yaml", "problem.xml", "domjudge-problem.ini"];
const MOST_NEARBY: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct ProblemFolder {
    pub id: String,
    pub dir: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub folder: ProblemFolder,
    /// Asked for by name, not found by walking.
    pub named: bool,
    /// The one solution that was named.
    pub source: Option<PathBuf>,
}

/// What a walk came across.
#[derive(Default)]
pub struct Discovery {
    pub targets: Vec<Target>,
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    without_cases: Vec<String>,
    strays: Vec<String>,
}

pub struct ProblemFinder<'a> {
    workspace: &'a Workspace,
    everything: OnceCell<Vec<ProblemFolder>>,
}

impl<'a> ProblemFinder<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, everything: OnceCell::new() }
    }

    /// With no names: the problem that the current folder belongs to, or else all.
    pub fn discover(&self, names: &[String]) -> Discovery {
        let mut survey = Discovery::default();
        let results = match names {
            [] => vec![self.survey_default(&mut survey)],
            _ => names.iter().map(|name| self.survey_name(name, &mut survey)).collect(),
        };
        survey.errors.extend(results.into_iter().filter_map(Result::err));
        for (paths, what) in [
            (&survey.without_cases, "hold sources but no cases"),
            (&survey.strays, "hold case files, but also problems, so are not problems themselves"),
        ] {
            if !paths.is_empty() {
                survey.notes.push(format!("folders that {what} ({}): {}", paths.len(), text::some_of(paths)));
            }
        }
        survey
    }

    /// The one problem that `name` stands for.
    pub fn one(&self, name: &str) -> Result<Target> {
        let mut survey = self.discover(&[name.to_owned()]);
        match (survey.errors.pop(), survey.targets.as_slice()) {
            (Some(error), _) => Err(error),
            (None, [target]) => Ok(target.clone()),
            (None, targets) => bail!("`{name}` holds {}; name one", text::count(targets.len(), "problem")),
        }
    }

    /// A problem near the root, if there is one. The search is cut short, as the root may be a home folder.
    pub fn any_nearby(&self) -> Option<PathBuf> {
        let mut pending = VecDeque::from([self.workspace.root.clone()]);
        for _ in 0..MOST_NEARBY {
            let dir = pending.pop_front()?;
            if self.is_problem(&dir, Evidence::Strong) {
                return Some(dir);
            }
            let folders = files::list(&dir).into_iter().flatten().filter(|found| found.is_dir);
            // The first few of each folder are enough, and leave time to go deeper.
            pending.extend(folders.map(|found| found.path).take(MOST_NEARBY / 20));
        }
        None
    }

    fn survey_default(&self, survey: &mut Discovery) -> Result<()> {
        let (workspace, here) = (self.workspace, files::current_dir());
        if here != workspace.root {
            if let Some(place) = self.owner_of(here) {
                survey.targets.push(Target { folder: place, named: true, source: None });
                return Ok(());
            }
            if here.starts_with(&workspace.problems) {
                return self.survey_folder(here, survey);
            }
        }
        self.walk(workspace.search_root(), 0, workspace.search_root(), survey);
        if !survey.targets.is_empty() || !survey.errors.is_empty() {
            self.note_orphans(survey);
            if !workspace.problems.is_dir() && workspace.problems != workspace.root.join("problems") {
                let folder = files::shown(&workspace.problems);
                survey.notes.push(format!("{SETTINGS_FILE} sets `problems` to {folder}, which is no folder"));
            }
            return Ok(());
        }
        let folder = files::shown(&workspace.problems);
        Err(match workspace.problems.is_dir() {
            true => anyhow!("there are no problems in {folder} yet; add one with `judge new ID`"),
            false if workspace.has_settings => anyhow!(
                "there is no {folder} folder; add a problem with `judge new ID`, or set `problems` in {SETTINGS_FILE}"
            ),
            false => anyhow!(
                "there is no problems folder here, and no cases below; start a workspace with `judge init`"
            ),
        })
    }

    fn survey_folder(&self, dir: &Path, survey: &mut Discovery) -> Result<()> {
        let before = (survey.targets.len(), survey.errors.len());
        let problems = dir.join("problems");
        let top = if dir == self.workspace.root {
            self.workspace.search_root()
        } else if problems.is_dir() && dir.join("solutions").is_dir() {
            &problems
        } else {
            dir
        };
        self.walk(top, 0, top, survey);
        match &mut survey.targets[before.0..] {
            [] if survey.errors.len() == before.1 => {
                survey.without_cases.clear();
                bail!("there are no cases in {}; put a pair such as 1.in and 1.out there", files::shown(dir))
            }
            [target] => target.named = target.folder.dir == dir,
            _ => {}
        }
        Ok(())
    }

    fn place(&self, dir: &Path, top: &Path) -> ProblemFolder {
        let bases = [&*self.workspace.problems, &self.workspace.root, top];
        let id = bases
            .into_iter()
            .find_map(|base| dir.strip_prefix(base).ok())
            .map(files::slashed)
            .filter(|id| !id.is_empty());
        ProblemFolder { id: id.unwrap_or_else(|| files::name(dir)), dir: dir.to_owned() }
    }

    fn evidence(&self, dir: &Path, entries: &[Found]) -> Result<Evidence> {
        if entries.iter().any(|found| DESCRIPTORS.iter().any(|name| found.path.ends_with(name))) {
            return Ok(Evidence::Strong);
        }
        let mut found: Vec<Found> = entries
            .iter()
            .filter(|found| !self.workspace.languages.is_source(&found.path))
            .cloned()
            .collect();
        let direct = pairing::evidence(dir, &found);
        // In the problems folder itself, `test` and `sample` are ids like any other.
        if direct == Evidence::Strong || dir == self.workspace.problems {
            return Ok(direct);
        }
        for folder in
            entries.iter().filter(|found| found.is_dir && pairing::is_case_folder(&files::name(&found.path)))
        {
            let below = files::walk(&folder.path, |_, _| true)?;
            if !below.iter().any(|found| DESCRIPTORS.iter().any(|name| found.path.ends_with(name))) {
                found.extend(
                    below.into_iter().filter(|found| !self.workspace.languages.is_source(&found.path)),
                );
            }
        }
        Ok(pairing::evidence(dir, &found))
    }

    fn walk(&self, dir: &Path, depth: usize, top: &Path, survey: &mut Discovery) {
        let listed = files::check_depth(dir, depth).and_then(|()| files::list(dir));
        let (evidence, entries) =
            match listed.and_then(|entries| Ok((self.evidence(dir, &entries)?, entries))) {
                Ok(result) => result,
                Err(error) => return survey.errors.push(error),
            };
        let (found_before, bare_before, errors_before) =
            (survey.targets.len(), survey.without_cases.len(), survey.errors.len());
        let is_problems_folder = dir == self.workspace.problems && dir != self.workspace.root;
        if evidence < Evidence::Strong || is_problems_folder {
            let is_searched = |found: &&Found| {
                let is_own = evidence > Evidence::None
                    && !is_problems_folder
                    && pairing::is_case_folder(&files::name(&found.path));
                // Two links may lead to each other's folders.
                let loops = found.is_link
                    && dir.ancestors().any(|above| files::real(above) == files::real(&found.path));
                found.is_dir
                    && !is_own
                    && !loops
                    && (found.path != self.workspace.solutions || !self.workspace.problems.is_dir())
            };
            entries
                .iter()
                .filter(is_searched)
                .for_each(|found| self.walk(&found.path, depth + 1, top, survey));
        }
        let has_problems = survey.targets.len() > found_before || survey.errors.len() > errors_before;
        // In the problems folder, an empty folder is a problem that has no cases yet.
        let is_filed =
            dir.starts_with(&self.workspace.problems) && self.workspace.problems != self.workspace.root;
        let has_sources =
            entries.iter().any(|found| !found.is_dir && self.workspace.languages.is_source(&found.path));
        if has_problems || is_problems_folder {
            survey.strays.extend((evidence > Evidence::None).then(|| files::shown(dir)));
        } else if evidence > Evidence::None
            || (is_filed
                && (has_sources
                    || depth == 0
                    || self.workspace.has_solutions(&self.place(dir, dir).id)
                    || files::parent(dir) == self.workspace.problems))
        {
            survey.without_cases.truncate(bare_before);
            survey.targets.push(Target { folder: self.place(dir, top), named: false, source: None });
        } else if has_sources {
            survey.without_cases.push(files::shown(dir));
        }
    }

    /// Points out solutions whose names match no problem.
    fn note_orphans(&self, survey: &mut Discovery) {
        if !self.workspace.problems.is_dir() || self.workspace.problems.starts_with(&self.workspace.solutions)
        {
            return;
        }
        let judged: BTreeSet<&Path> = survey.targets.iter().map(|target| &*target.folder.dir).collect();
        let mirror = |path: &Path| {
            self.workspace.problems.join(path.strip_prefix(&self.workspace.solutions).unwrap_or(path))
        };
        let found = files::walk(&self.workspace.solutions, |dir, _| !judged.contains(&*mirror(dir)));
        let mut orphans: Vec<_> = found
            .into_iter()
            .flatten()
            .filter(|found| !found.is_dir && self.workspace.languages.is_source(&found.path))
            .filter(|found| !judged.contains(&*mirror(&found.path.with_extension(""))))
            .map(|found| files::shown(&found.path))
            .collect();
        orphans.sort_by(|a, b| text::natural_order(a, b));
        if !orphans.is_empty() {
            survey
                .notes
                .push(format!("not judged, as no problem has their name: {}", text::some_of(&orphans)));
        }
    }

    fn is_problem(&self, dir: &Path, least: Evidence) -> bool {
        dir != self.workspace.problems
            && files::list(dir)
                .and_then(|entries| self.evidence(dir, &entries))
                .is_ok_and(|evidence| evidence >= least)
    }
}
