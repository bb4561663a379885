//! Hints about time and memory.

use std::time::Duration;

use super::hint::{Hint, Resource, Slowness};
use crate::exec::{Outcome, Stop};
use crate::limits::Limits;

const NEAR: f64 = 0.8;

pub fn too_slow(outcome: &Outcome, is_interactive: bool) -> Hint {
    Hint::TooSlow(match outcome.stopped {
        Some(Stop::Wall) if is_interactive => Slowness::BothSidesWaited,
        Some(Stop::Wall) => Slowness::Waited,
        Some(_) => Slowness::StillComputing,
        None => Slowness::FinishedLate,
    })
}

pub fn near_limit(cpu: Duration, memory: u64, limits: &Limits) -> Vec<Hint> {
    let shares = [
        (Resource::Time, cpu.div_duration_f64(limits.cpu)),
        (Resource::Memory, memory as f64 / limits.memory as f64),
    ];
    let near = shares.into_iter().filter(|(_, share)| *share > NEAR);
    near.map(|(resource, share)| Hint::NearLimit { resource, share }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_more_than_four_fifths_of_a_limit_is_near() {
        let limits = Limits::new(Duration::from_secs(1), 1000, 1);
        let near = |millis, memory| near_limit(Duration::from_millis(millis), memory, &limits);
        assert!(near(800, 800).is_empty());
        let used = |resource, share| Hint::NearLimit { resource, share };
        assert_eq!(near(810, 990), [used(Resource::Time, 0.81), used(Resource::Memory, 0.99)]);
    }
}
