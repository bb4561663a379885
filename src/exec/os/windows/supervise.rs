//! Watches one running job, and ends it with all its children.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Child;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::job::JobObject;
use super::process::Process;
use super::snapshot::{self, Activity};
use super::{launch, status};
use crate::exec::stderr::Capture;
use crate::exec::{Job, Outcome, Stop};
use crate::files;
use crate::limits::{MAX_SCRATCH_FILES, MAX_TASKS};

/// The end of the program is an event; CPU time, memory and output need sampling.
const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Threads and files take milliseconds to count.
const SURVEY_EVERY: Duration = Duration::from_millis(100);
/// Only a process that is stuck in a driver takes this long to die.
const DYING_TIME: Duration = Duration::from_secs(5);

pub struct Watch<'a> {
    job: &'a Job,
    scratch: &'a Path,
    group: &'a JobObject,
    /// Unless it is a pipe, where asking for the size would wait for a blocked writer.
    stdout: Option<&'a File>,
    stderr: JoinHandle<Capture>,
    child: Child,
    main: Process,
    /// Held until they have ended and their peak has been read.
    others: HashMap<u32, Process>,
    started: Instant,
    cpu: Duration,
    memory: u64,
    /// Time spent ready to run while other work had the cores.
    starved: Duration,
    /// When it was made, the CPU time by then, and what it showed.
    last_survey: (Duration, Duration, Activity),
}

pub fn start<'a>(
    job: &'a Job,
    scratch: &'a Path,
    group: &'a JobObject,
    stdin: &File,
    stdout: &'a File,
) -> io::Result<Watch<'a>> {
    let (errors, their_errors) = super::pipe()?;
    let regular_stdout = super::is_regular(stdout).then_some(stdout);
    let stderr = thread::Builder::new().spawn(move || capture(errors))?;
    let (child, main) = launch::start(job, scratch, [stdin, stdout, &their_errors], group)?;
    Ok(Watch {
        job,
        scratch,
        group,
        stdout: regular_stdout,
        stderr,
        child,
        main,
        others: HashMap::new(),
        // Only now, as a virus scanner does most of its work while the process is created.
        started: Instant::now(),
        cpu: Duration::ZERO,
        memory: 0,
        starved: Duration::ZERO,
        last_survey: Default::default(),
    })
}

fn capture(pipe: File) -> Capture {
    let (mut capture, mut buffer) = (Capture::default(), [0; 16 * 1024]);
    while let Ok(length @ 1..) = super::read_pipe(&pipe, &mut buffer) {
        capture.push(&buffer[..length]);
    }
    capture
}

impl Watch<'_> {
    /// Returns when the main process has ended, or with the reason to end it.
    pub fn until_end(&mut self, deadline: Duration) -> Option<Stop> {
        let limits = self.job.limits;
        while !self.main.ends_within(SAMPLE_EVERY) {
            let (members, now) = (self.sample(), self.started.elapsed());
            let is_due = now >= self.last_survey.0 + SURVEY_EVERY;
            if is_due {
                self.survey(&members, now);
            }
            let checks = [
                (self.cpu > limits.cpu, Stop::Cpu),
                (self.memory > limits.memory, Stop::Memory),
                (self.wrote_too_much(), Stop::Output),
                (self.last_survey.2.threads > MAX_TASKS, Stop::Tasks),
                (is_due && self.filled_disk(), Stop::Disk),
                ((is_due && now.saturating_sub(self.starved) > limits.wall) || now > deadline, Stop::Wall),
            ];
            if let Some((_, stop)) = checks.into_iter().find(|(broken, _)| *broken) {
                return Some(stop);
            }
        }
        None
    }

    /// Returns the ids of the live processes.
    fn sample(&mut self) -> Vec<u32> {
        let members = self.group.members();
        for &id in members.iter().filter(|&&id| id != self.child.id()) {
            if !self.others.contains_key(&id) {
                self.others.extend(Process::open(id).map(|process| (id, process)));
            }
        }
        let mut together = 0;
        for memory in self.others.values().chain([&self.main]).map(Process::memory) {
            together += memory.now;
            self.memory = self.memory.max(memory.peak).max(together);
        }
        self.others.retain(|_, process| !process.ends_within(Duration::ZERO));
        self.cpu = self.cpu.max(self.group.cpu());
        members
    }

    fn survey(&mut self, members: &[u32], now: Duration) {
        let (activity, (then, cpu_then, before)) = (snapshot::activity(members), self.last_survey);
        // Wine keeps neither a job's accounts nor its threads' states, only the times in a snapshot.
        self.cpu = self.cpu.max(activity.cpu);
        if activity.runnable || (!activity.has_states && activity.cpu != before.cpu) {
            self.starved += (now - then).saturating_sub(self.cpu - cpu_then);
        }
        self.last_survey = (now, self.cpu, activity);
    }

    fn wrote_too_much(&self) -> bool {
        self.stdout.is_some_and(|file| file.metadata().is_ok_and(|meta| meta.len() > self.job.limits.output))
    }

    fn filled_disk(&self) -> bool {
        // A folder's listing has the size that a file had when it was last closed, so each file is asked.
        let sizes = |dir: &Path| -> Vec<u64> {
            let entries = WalkDir::new(dir).min_depth(1).into_iter().flatten().take(MAX_SCRATCH_FILES + 1);
            entries.map(|entry| fs::symlink_metadata(entry.path()).map_or(0, |meta| meta.len())).collect()
        };
        let (scratch, built) =
            (sizes(self.scratch), self.job.dir.iter().flat_map(|dir| sizes(files::parent(dir))));
        scratch.len() > MAX_SCRATCH_FILES
            || scratch.into_iter().chain(built).sum::<u64>() > self.job.limits.disk
    }

    pub fn finish(mut self, stopped: Option<Stop>) -> io::Result<Outcome> {
        let (wall, limits) = (self.started.elapsed(), self.job.limits);
        self.sweep()?;
        let exit = status::exit(self.child.wait()?.code().unwrap_or_default());
        let stack = if status::is_stack_overflow(exit) { limits.stack } else { 0 };
        let (cpu, memory) = (self.cpu, self.memory);
        let overflowed = self.wrote_too_much() && cpu <= limits.cpu && memory <= limits.memory;
        let stopped = stopped.or(overflowed.then_some(Stop::Output));
        if let Some(stdout) = self.stdout {
            super::undo_text_mode(stdout)?;
        }
        let stderr = self.stderr.join().expect("reading does not panic").into_text().replace("\r\n", "\n");
        Ok(Outcome { exit, stopped, cpu, wall, memory, stack, stderr })
    }

    /// Waits until every process is gone, as only then are their files unlocked.
    fn sweep(&mut self) -> io::Result<()> {
        let give_up = Instant::now() + DYING_TIME;
        self.sample();
        loop {
            self.group.terminate();
            let are_gone =
                self.others.values().chain([&self.main]).all(|process| process.ends_within(SAMPLE_EVERY));
            if self.sample().is_empty() && are_gone {
                return Ok(());
            } else if Instant::now() > give_up {
                return Err(io::Error::other("the program could not be ended"));
            }
            thread::yield_now();
        }
    }
}
