//! Asks the system for news of the watched paths.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::paths::WatchedPaths;
use crate::exec::Cancel;
use crate::files;

/// Editors save in several steps, so a change is over only after this long without news.
const QUIET: Duration = Duration::from_millis(40);

/// What the thread that receives the news goes by.
#[derive(Default)]
struct Current {
    paths: WatchedPaths,
    round: Cancel,
}

pub struct Watcher {
    system: RecommendedWatcher,
    registered: BTreeMap<PathBuf, RecursiveMode>,
    current: Arc<Mutex<Current>>,
    changes: Receiver<()>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let current = Arc::<Mutex<Current>>::default();
        let shared = current.clone();
        let (changed, changes) = mpsc::channel();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let current = shared.lock().unwrap();
            if event.is_ok_and(|event| current.paths.are_changed_by(&event)) {
                current.round.cancel();
                let _ = changed.send(());
            }
        });
        Ok(Self {
            system: system.context("cannot watch for changes")?,
            registered: BTreeMap::new(),
            current,
            changes,
        })
    }

    /// The next change cancels what is returned.
    pub fn begin_round(&self) -> Cancel {
        let round = Cancel::default();
        self.current.lock().unwrap().round = round.clone();
        round
    }

    pub fn watch(&mut self, paths: WatchedPaths) -> Result<()> {
        let wanted = paths.folders_to_register();
        self.current.lock().unwrap().paths = paths;
        // A folder that was replaced has lost its watch, or taken it along to its new name.
        for dir in self.registered.keys().filter(|dir| !wanted.contains_key(*dir)) {
            let _ = self.system.unwatch(dir);
        }
        for (dir, mode) in &wanted {
            self.system
                .watch(dir, *mode)
                .or_else(|error| if dir.exists() { Err(error) } else { Ok(()) })
                .with_context(|| format!("cannot watch {}", files::shown(dir)))?;
        }
        self.registered = wanted;
        Ok(())
    }

    pub fn wait_for_change(&self) -> Result<()> {
        self.changes.recv()?;
        while self.changes.recv_timeout(QUIET).is_ok() {}
        Ok(())
    }
}
