//! `judge run --watch`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use colored::Colorize;
use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::build::{Builder, Purpose};
use crate::cli::{Global, Run};
use crate::config::{SETTINGS_FILE, Workspace};
use crate::engine::{Plan, Status};
use crate::exec::{self, Cancel};
use crate::files;
use crate::report::{Format, screen};
use crate::{case_names, problem};

/// Editors save in several steps.
const QUIET: Duration = Duration::from_millis(40);
const SETTINGS: &[&str] = &["toml", "yaml", "xml", "ini", "testcases"];
const HEADERS: &[&str] = &["h", "hpp", "hh"];

/// What a round depends on. Folders are watched, not files, as editors save by renaming.
#[derive(Clone, Default)]
struct Interest {
    /// With whether all that is below them counts.
    folders: BTreeMap<PathBuf, bool>,
    files: BTreeSet<PathBuf>,
    extensions: BTreeSet<String>,
    /// Where `<id>.<ext>` would be a new solution.
    stems: BTreeSet<PathBuf>,
    /// Judging writes here, which must not start the next round.
    cache: Option<PathBuf>,
}

impl Interest {
    fn add_file(&mut self, path: &Path) {
        for path in [path.to_owned(), files::real(path)] {
            self.folders.entry(files::parent(&path).to_owned()).or_insert(false);
            self.files.insert(path);
        }
    }

    fn add_tree(&mut self, path: &Path) {
        // It may not exist yet, or be replaced whole.
        path.ancestors().take_while(|dir| *dir == path || !dir.exists()).for_each(|dir| self.add_file(dir));
        self.folders.extend([path.to_owned(), files::real(path)].map(|path| (path, true)));
    }

    fn of(workspace: &Workspace, plan: &Plan, arguments: &Run) -> Result<Self> {
        let extensions = workspace
            .languages
            .source_extensions()
            .chain(SETTINGS.iter().chain(HEADERS).copied())
            .map(str::to_owned)
            .collect();
        let mut interest = Self { extensions, ..Self::default() };
        interest.add_file(&workspace.root.join(SETTINGS_FILE));
        if arguments.targets.is_empty() || plan.places.is_empty() {
            [workspace.search_root(), &workspace.solutions]
                .into_iter()
                .for_each(|tree| interest.add_tree(tree));
        }
        for place in &plan.places {
            interest.add_tree(&place.dir);
            interest.add_tree(&workspace.solutions.join(&place.id));
            interest.stems.insert(workspace.solutions.join(&place.id));
        }
        let builder = Builder::new(workspace, false, [], &Cancel::default())?;
        interest.cache = Some(files::real(builder.cache.root()));
        for entry in &plan.entries {
            let problem = &entry.problem;
            problem
                .cases
                .iter()
                .flat_map(|case| [Some(&case.input), case.answer.as_ref()])
                .filter_map(|data| data?.path())
                .for_each(|path| interest.files.extend([path.to_owned()]));
            for source in
                entry.solution.source().into_iter().chain(&problem.jury.checkers).chain(problem.interactor())
            {
                let terms = workspace.sites.language_settings(&problem.keys, source.language.as_deref());
                let bundle = builder.gather(source, &terms, Purpose::Solution).into_iter();
                bundle
                    .flat_map(|bundle| bundle.files.into_values().chain(bundle.outside))
                    .for_each(|file| interest.add_file(&file.origin));
                if source.path.is_dir() {
                    interest.add_tree(&source.path)
                } else {
                    interest.add_file(&source.path)
                }
            }
            if let problem::SolutionKind::Command(words) = &entry.solution.program {
                words
                    .iter()
                    .map(|word| files::absolute(Path::new(word)))
                    .filter(|path| path.is_file())
                    .for_each(|path| interest.add_file(&path));
            }
        }
        Ok(interest)
    }

    fn is_touched_by(&self, event: &notify::Event) -> bool {
        let is_folder = |path: &Path| match event.kind {
            EventKind::Create(CreateKind::Folder) | EventKind::Remove(RemoveKind::Folder) => true,
            EventKind::Modify(ModifyKind::Name(_)) => path.is_dir() || self.folders.contains_key(path),
            _ => false,
        };
        let matters = |path: &PathBuf| {
            let tree = path.ancestors().find(|dir| self.folders.get(*dir) == Some(&true));
            let in_tree = tree.and_then(|tree| path.strip_prefix(tree).ok()).is_some_and(|rest| {
                rest.iter().all(|part| !files::is_litter(&part.to_string_lossy()) && part != "target")
            });
            let is_text = self.extensions.contains(files::extension(path));
            // It may be the one that the compiler has missed.
            let is_new_header = HEADERS.contains(&files::extension(path))
                && !files::is_litter(&files::name(path))
                && matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
            if self.cache.as_ref().is_some_and(|cache| path.starts_with(cache)) {
                return false;
            }
            self.files.contains(path)
                || is_new_header
                || (is_text && self.stems.contains(&path.with_extension("")))
                || (in_tree
                    && (is_text
                        || is_folder(path)
                        || case_names::looks_like_case(path)
                        || path.ends_with(".timelimit")))
        };
        event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(matters))
    }
}

struct Lookout {
    watcher: RecommendedWatcher,
    watched: BTreeMap<PathBuf, bool>,
    /// What to look out for, and the round to cancel when it happens.
    orders: Arc<Mutex<(Interest, Cancel)>>,
    changes: Receiver<()>,
}

impl Lookout {
    fn new() -> Result<Self> {
        let (orders, (changed, changes)) = (Arc::<Mutex<(Interest, Cancel)>>::default(), mpsc::channel());
        let shared = orders.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let (interest, round) = &*shared.lock().unwrap();
            if event.is_ok_and(|event| interest.is_touched_by(&event)) {
                round.cancel();
                let _ = changed.send(());
            }
        });
        Ok(Self {
            watcher: watcher.context("cannot watch for changes")?,
            watched: BTreeMap::new(),
            orders,
            changes,
        })
    }

    fn aim(&mut self, interest: Interest) -> Result<()> {
        let covered = |dir: &Path| {
            dir.ancestors().skip(1).any(|above| {
                interest.folders.get(above) == Some(&true) && files::real(dir).starts_with(files::real(above))
            })
        };
        let wanted: BTreeMap<PathBuf, bool> = interest
            .folders
            .iter()
            .filter(|(dir, _)| dir.is_dir() && !covered(dir))
            .map(|(dir, deep)| (dir.clone(), *deep))
            .collect();
        self.orders.lock().unwrap().0 = interest;
        for stale in self.watched.keys().filter(|dir| !wanted.contains_key(*dir)) {
            // The folder may be gone, and its watch with it.
            let _ = self.watcher.unwatch(stale);
        }
        // Renewed each time, since a folder that was replaced has lost its watch.
        for (dir, deep) in &wanted {
            let mode = if *deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            self.watcher
                .watch(dir, mode)
                .or_else(|error| if dir.exists() { Err(error) } else { Ok(()) })
                .with_context(|| format!("cannot watch {}", files::shown(dir)))?;
        }
        self.watched = wanted;
        Ok(())
    }
}

pub fn run(arguments: &Run, global: &Global) -> Result<Status> {
    let mut lookout = Lookout::new()?;
    let mut last_good = Interest::default();
    while !exec::interrupted() && screen::unread_for().is_zero() {
        let round = Cancel::default();
        lookout.orders.lock().unwrap().1 = round.clone();
        if global.format == Format::Text {
            screen::clear();
        }
        let planned = super::workspace().and_then(|workspace| {
            let plan = super::run::plan(arguments, &workspace)?;
            Ok((Interest::of(&workspace, &plan, arguments)?, workspace, plan))
        });
        let judged = match planned {
            Ok((interest, workspace, plan)) => {
                last_good = interest.clone();
                lookout.aim(interest)?;
                super::run::judge(plan, arguments, global, &workspace, &round)
            }
            // Settings in mid-edit, or a file that is being replaced: the next save may mend it.
            Err(error) => {
                files::current_dir()
                    .ancestors()
                    .map(|dir| dir.join(SETTINGS_FILE))
                    .filter(|path| path.exists())
                    .for_each(|path| last_good.add_file(&path));
                arguments.solution.iter().for_each(|path| last_good.add_file(&files::absolute(path)));
                if last_good.files.is_empty() {
                    return Err(error);
                }
                lookout.aim(last_good.clone())?;
                Err(error)
            }
        };
        if let Err(error) = judged {
            super::fail(global.format, &error);
        }
        if global.format == Format::Text && !exec::interrupted() {
            let state = if round.is_cancelled() {
                "changed; starting again"
            } else {
                "watching for changes; Ctrl-C ends"
            };
            screen::print(&state.dimmed().to_string());
        }
        if screen::unread_for().is_zero() {
            lookout.changes.recv()?;
            while lookout.changes.recv_timeout(QUIET).is_ok() {}
        }
    }
    Ok(Status::NotJudged)
}
