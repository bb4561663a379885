//! Hints about time and memory.

use std::time::Duration;

use crate::exec::{Outcome, Stop};
use crate::limits::Limits;

const NEAR: f64 = 0.8;

pub fn too_slow(outcome: &Outcome, interactive: bool) -> String {
    let (state, advice) = match (outcome.stopped, interactive) {
        (Some(Stop::Wall), true) => {
            ("idle: both sides were waiting to read", "flush the output after every line")
        }
        (Some(Stop::Wall), false) => {
            ("idle: it was waiting, not computing", "look for a sleep or a deadlock")
        }
        (None, _) => ("busy: it finished, but just too late", "faster input and output may be enough"),
        _ => (
            "busy: it was computing when it was stopped",
            "the method is too slow for this input, or a loop never ends",
        ),
    };
    format!("{state}; {advice}")
}

pub fn near_limit(cpu: Duration, memory: u64, limits: &Limits) -> Vec<String> {
    let shares =
        [("time", cpu.div_duration_f64(limits.cpu)), ("memory", memory as f64 / limits.memory as f64)];
    let near = shares.into_iter().filter(|(_, share)| *share > NEAR);
    near.map(|(what, share)| format!("used {:.0}% of the {what} limit", share * 100.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_more_than_four_fifths_of_a_limit_is_near() {
        let limits = Limits::new(Duration::from_secs(1), 1000, 1);
        let near = |millis, memory| near_limit(Duration::from_millis(millis), memory, &limits);
        assert!(near(800, 800).is_empty());
        assert_eq!(near(810, 990), ["used 81% of the time limit", "used 99% of the memory limit"]);
    }
}
