//! What the commands that run solutions make of the flags that they share.

use std::time::Duration;

use anyhow::Result;

use crate::build::{Builder, Key};
use crate::cli::{Global, Judging, WorkerArgs};
use crate::config::{Flags, RunOptions, Workspace};
use crate::engine::{Options, Plan, PlanNote, Progress, StopRule};
use crate::exec::{Cancel, os};
use crate::judge::{BuildMode, OutputKept};
use crate::limits::MIB;
use crate::report::screen;
use crate::report::wording::{Detail, Worded};
use crate::report::{Format, View};
use crate::text;

/// A run that is nearly done still ends with its true status. A long one is given up when nobody reads it.
const UNREAD_FOR_AT_MOST: Duration = Duration::from_secs(3);

/// Rows that pass through a pipe to the same terminal would run into the line.
pub fn shows_progress(format: Format) -> bool {
    format != Format::Text || screen::is_interactive()
}

/// Keeps a line of progress on a terminal.
pub fn progress_line(format: Format, cancel: &Cancel) -> impl Fn(Progress) + Sync {
    move |progress: Progress| {
        if screen::unread_for() > UNREAD_FOR_AT_MOST {
            cancel.cancel();
        } else if shows_progress(format) {
            screen::progress(&progress.words());
        }
    }
}

impl WorkerArgs {
    pub(super) fn detail(self) -> Detail {
        Detail::of_verbose(self.verbose)
    }

    /// The same flags, as `run` would have them.
    pub(super) fn judging(self) -> Judging {
        Judging { jobs: self.jobs, no_sandbox: self.no_sandbox, ..Judging::default() }
    }
}

impl Judging {
    pub(super) fn flags(&self) -> Flags {
        Flags {
            time_limit: self.limits.time_limit,
            memory_limit: self.limits.memory_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            generator: None,
            run: RunOptions { is_local: self.local, ..RunOptions::default() },
        }
    }

    pub(super) fn options(&self, workspace: &Workspace, stop: StopRule) -> Options {
        // Two runs on one core slow each other down, and that would count as their CPU time.
        let physical_cores = || num_cpus::get_physical().min(num_cpus::get());
        let mode = if self.debug { BuildMode::Debug } else { BuildMode::Usual };
        Options {
            jobs: self.jobs.or(workspace.jobs).unwrap_or_else(physical_cores),
            stop,
            mode,
            output_kept: OutputKept::Excerpts,
        }
    }

    pub(super) fn builder<'a>(
        &self,
        workspace: &'a Workspace,
        plan: &mut Plan,
        cancel: &Cancel,
    ) -> Result<Builder<'a>> {
        let builder = Builder::new(workspace, !self.no_sandbox, plan.secrets(), cancel)?;
        if !self.no_sandbox && !plan.submissions.is_empty() {
            // This is said once on a machine, and `judge doctor` repeats it.
            let gaps: Vec<String> = os::containment_gaps().into_iter().map(str::to_owned).collect();
            let key = Key::new("containment gaps");
            if !gaps.is_empty() && builder.cache.recall::<Vec<String>>(&key).is_none_or(|said| said != gaps) {
                builder.cache.remember(&key, &gaps);
                plan.notes.push(PlanNote::ContainmentGaps(gaps));
            }
        }
        Ok(builder)
    }

    pub(super) fn view(&self, workspace: &Workspace, global: &Global) -> View {
        let valued = [
            ("-t", self.limits.time_limit.map(|time| text::seconds(time.0).replace(' ', ""))),
            ("-m", self.limits.memory_limit.map(|size| (size.0 as f64 / MIB as f64).to_string())),
            ("--compare", self.compare.map(|layout| format!("{layout:?}").to_lowercase())),
            ("-e", self.tolerance.map(|tolerance| format!("{:e}", tolerance.0))),
        ];
        let valued = valued.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        let switches = [("--debug", self.debug), ("--local", self.local), ("--no-sandbox", self.no_sandbox)];
        let switches = switches.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_owned());
        let directory =
            global.directory.iter().flat_map(|dir| ["-C".into(), dir.to_string_lossy().into_owned()]);
        View {
            verbose: self.verbose,
            rerun_flags: valued.chain(switches).collect(),
            rerun_prefix: directory.collect(),
            problems: workspace.search_root().to_owned(),
        }
    }
}
