//! A short hunt for other commands, which saves and reports nothing.

use std::time::Duration;

use super::attempt::{Attempt, Setup, Subject};
use super::hunt::{Hunt, HuntEnd};
use crate::engine::Activity;
use crate::judge::PreparedSolution;
use crate::workflow::inputs::Sizes;

const MOST_RUNS: u64 = 1000;

impl Setup<'_> {
    /// The failure that it finds within about `time_allowed`, shrunk unless the inputs are the largest.
    pub fn find_failure(
        self,
        solution: &PreparedSolution,
        sizes: Sizes,
        time_allowed: Duration,
        jobs: usize,
        progress: &mut dyn FnMut(u64, u64, Activity),
    ) -> Option<Box<Attempt>> {
        let runs = if sizes == Sizes::Largest { self.inputs.ways_of_being_largest() } else { MOST_RUNS };
        let hunt = Hunt { setup: self, wider: None, sizes, runs, time_allowed: Some(time_allowed), jobs };
        let subject = Subject { solution: solution.clone(), checked: None };
        match hunt.run(&subject, &mut |done, activity| progress(done, runs, activity)).end {
            HuntEnd::Found { attempt, .. } => Some(attempt),
            HuntEnd::Passed(_) | HuntEnd::Fault(_) => None,
        }
    }
}
