//! Limits on a running program, and on what the judge itself accepts.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

pub const MAX_SETTINGS_BYTES: u64 = MIB;
pub const MAX_SOURCE_BYTES: u64 = 64 * MIB;
/// Of a statement's text, and of a saved page with its markup and scripts.
pub const MAX_STATEMENT_BYTES: u64 = MIB;
pub const MAX_PAGE_BYTES: u64 = 16 * MIB;
pub const MAX_FOLDER_DEPTH: usize = 32;
pub const MAX_CASES: usize = 250_000;
pub const MAX_CASE_BYTES: u64 = 4 * GIB;
pub const MAX_WORKSHEET_BYTES: u64 = 64 * MIB;
/// Of one student: their sources and headers, and their programs for one problem.
pub const MAX_HAND_IN_SOURCES: usize = 200;
pub const MAX_HAND_IN_BYTES: u64 = 8 * MIB;
pub const MAX_PROGRAMS_PER_PROBLEM: usize = 10;
pub const MAX_JOBS: usize = 256;
/// Processes and threads that one program may have alive at once.
pub const MAX_TASKS: usize = 512;
/// Files and folders that one program may keep in its scratch folder.
pub const MAX_SCRATCH_FILES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent waiting for a free core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    /// For stdout, and for each file written.
    pub output: u64,
    /// For all files together.
    pub disk: u64,
}

/// The stated limit, unless an answer of this size needs more. A right output may have a blank after every word.
pub fn output_limit(stated: u64, answer: u64) -> u64 {
    if 2 * answer > stated { 2 * answer + 4 * KIB } else { stated }
}

impl Limits {
    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        Self {
            cpu,
            wall: cpu * 2 + Duration::from_secs(1),
            memory,
            stack: memory,
            output,
            disk: output + 64 * MIB,
        }
    }

    /// For the problem's own programs: checkers, interactors and generators.
    pub fn for_jury(cpu: Duration, memory: u64) -> Self {
        Self { stack: memory.min(512 * MIB), ..Self::new(cpu, memory, 256 * MIB) }
    }

    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self { cpu, wall: Self::new(cpu, self.memory, self.output).wall, ..self }
    }

    /// No run lasts longer than this, however busy the machine is. One that would is JE.
    pub fn hard_wall(&self) -> Duration {
        self.wall * 20
    }
}
