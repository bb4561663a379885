//! How a run goes about its work.

use crate::judge::{BuildMode, OutputKept};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    pub stop: StopRule,
    pub mode: BuildMode,
    pub output_kept: OutputKept,
}

/// When the rest of a solution's cases are skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopRule {
    FirstFailure,
    ThreeTimeLimits,
    Never,
}
