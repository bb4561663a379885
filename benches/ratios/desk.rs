//! A temporary folder for one workload, and the commands that run in it.

use std::ffi::OsStr;
use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Names another judge to measure, such as an earlier release.
const OTHER_JUDGE: &str = "JUDGE_BENCH_BINARY";

pub static JUDGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let Some(other) = std::env::var_os(OTHER_JUDGE) else { return env!("CARGO_BIN_EXE_judge").into() };
    fs::canonicalize(&other).unwrap_or_else(|error| {
        eprintln!("{OTHER_JUDGE} names {}: {error}", other.display());
        std::process::exit(2)
    })
});

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes `count` cases that ask for a sum.
    pub fn sums(&self, folder: &str, count: usize, answer_extension: &str) {
        for number in 1..=count {
            self.write(&format!("{folder}/{number}.in"), format!("{number} 1\n"));
            self.write(&format!("{folder}/{number}.{answer_extension}"), format!("{}\n", number + 1));
        }
    }

    /// Builds the program `name`, as the judge would.
    pub fn compile_c(&self, name: &str, source: &str) {
        self.write(&format!("{name}.c"), source);
        succeed(&mut self.command("gcc", &["-O2", "-o", name, &format!("{name}.c")]));
    }

    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        // Cargo's library path would slow down every program that inherits it.
        command.env("JUDGE_CACHE_DIR", self.path("cache")).env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn judge(&self, workspace: &str, arguments: &[&str]) -> Command {
        self.command(&*JUDGE, &[&["-C", workspace], arguments].concat())
    }

    /// A script that shares the numbers out among as many cores as the judge uses, and fails if a program does.
    pub fn on_all_cores<F: Fn(usize) -> String>(
        &self,
        numbers: RangeInclusive<usize>,
        line_for: F,
    ) -> impl Fn() -> Command {
        let cores = num_cpus::get_physical().min(num_cpus::get());
        let mut script = String::from("set -e\n");
        for core in 0..cores {
            let lines: Vec<String> = numbers.clone().skip(core).step_by(cores).map(&line_for).collect();
            script += &format!("(:\n{}\n) &\nlanes=\"$lanes $!\"\n", lines.join("\n"));
        }
        script += "for lane in $lanes; do wait $lane; done\n";
        move || self.command("sh", &["-c", &script])
    }

    /// Waits for the file that a warm-up makes in the background.
    pub fn await_in_cache(&self, name: &str) {
        let is_complete = |entry: walkdir::DirEntry| {
            entry.file_name() == name
                && entry.path().ancestors().take(4).any(|dir| dir.join("manifest.json").exists())
        };
        for _ in 0..1200 {
            if walkdir::WalkDir::new(self.path("cache")).into_iter().flatten().any(is_complete) {
                return;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        eprintln!("no {name} was made, so the judge compiles without it");
    }
}

/// A time only counts with the right result.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.into_owned()
}

/// The peak resident memory of the command's own process in MB.
pub fn peak_memory(mut command: Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let (mut peak, started) = (None, Instant::now());
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        peak = kib.map(|kib: f64| kib / 1024.0).or(peak);
        // A long run is looked at seldom, so that looking does not slow it.
        std::thread::sleep((started.elapsed() / 1000).max(Duration::from_micros(500)));
    }
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    peak.expect("it ran long enough to be seen")
}
