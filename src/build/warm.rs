//! Makes the files that speed up later compiles, such as a precompiled header. `lang` has the recipes.
//!
//! These take seconds to make, so a process of its own makes them after the verdict is out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::cache::{Cache, CachedBuild, Key};
use super::command::Command;
use super::compiler::Compiler;
use crate::exec::{Cancel, Containment, Sandbox, os};
use crate::files;
use crate::lang::WarmUp;

const ARGUMENT: &str = "__warm";
/// A run that misses a product this often is long enough to gain from it, so it is made at once.
const MISSES_BEFORE_STARTING: usize = 4;

/// All that the warm-up process is told.
#[derive(Serialize, Deserialize)]
struct Task {
    cache: PathBuf,
    cache_limit: u64,
    build_name: String,
    source_name: String,
    source_text: String,
    command: Command,
}

struct Missing {
    misses: usize,
    /// `None` once it has been started.
    task: Option<Task>,
}

/// The warm-ups that this run could have used.
pub struct WarmUps {
    cache: Cache,
    cache_limit: u64,
    /// By the name of the build in the cache.
    missing: Mutex<BTreeMap<String, Missing>>,
}

impl WarmUps {
    pub fn new(cache: &Cache, cache_limit: u64) -> Self {
        Self { cache: cache.clone(), cache_limit, missing: Mutex::default() }
    }

    /// What `command` made earlier. If there is nothing yet, it will be made in the background.
    pub fn find_or_request(&self, warm_up: &WarmUp, command: Command) -> Option<CachedBuild> {
        let key = Key::new("warm").with(command.identity());
        if let Some(made) = self.cache.peek(&key) {
            return Some(made);
        }
        let task = Task {
            cache: self.cache.root().to_owned(),
            cache_limit: self.cache_limit,
            build_name: key.name(),
            source_name: warm_up.source_name.into(),
            source_text: warm_up.source_text.into(),
            command,
        };
        let mut all_missing = self.missing.lock().unwrap();
        let missing = all_missing.entry(key.name()).or_insert(Missing { misses: 0, task: Some(task) });
        missing.misses += 1;
        if missing.misses >= MISSES_BEFORE_STARTING
            && let Some(task) = missing.task.take()
        {
            start(task);
        }
        None
    }

    pub fn start_pending(&self) {
        self.missing.lock().unwrap().values_mut().filter_map(|missing| missing.task.take()).for_each(start);
    }
}

fn start(task: Task) {
    let Ok(judge) = std::env::current_exe() else { return };
    let Ok(task) = serde_json::to_string(&task) else { return };
    let mut command = std::process::Command::new(judge);
    command
        .args([ARGUMENT, &task])
        .current_dir(std::env::temp_dir())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    os::detach(&mut command);
    // If it cannot start, later compiles still work, only no quicker.
    if let Ok(mut child) = command.spawn() {
        std::thread::spawn(move || child.wait());
    }
}

/// Does a warm-up's whole work if this process was started as one.
pub fn serve_if_warm_up() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let task: Task = serde_json::from_str(arguments.next()?.to_str()?).ok()?;
    let cache = Cache::at(task.cache.clone());
    let made = cache.obtain_named(&task.build_name, |dir| make(&task, dir).map(|()| Vec::new()));
    cache.trim_if_grown(task.cache_limit);
    Some(if made.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A compiler that refuses leaves `dir` empty. One that is stopped is an error, so it is tried again later.
fn make(task: &Task, dir: &Path) -> Result<()> {
    let source = dir.join(&task.source_name);
    fs::create_dir_all(files::parent(&source))?;
    fs::write(source, &task.source_text)?;
    let mut command = task.command.clone();
    command.place(dir, None);
    // The source is ours, so there is nothing to contain.
    let compiler = Compiler {
        sandbox: &Sandbox::new(false, []),
        containment: Containment::Off,
        cancel: &Cancel::default(),
        deadline: Duration::from_secs(120),
    };
    let (outcome, _) = compiler.run(&command, dir)?;
    ensure!(outcome.stopped.is_none(), "the compiler was stopped");
    if !outcome.succeeded() {
        os::empty_dir(dir)?;
    }
    Ok(())
}
