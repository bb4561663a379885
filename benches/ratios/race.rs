//! Runs commands in turn, and prints how they compare.

use std::process::Command;
use std::time::Instant;

use crate::desk::succeed;

/// A label, the highest ratio wanted, and what makes the command for each round.
pub struct Entrant<'a>(pub &'a str, pub Option<f64>, pub &'a dyn Fn() -> Command);

pub fn print_heading() {
    println!("| Workload | Time | Floor | Ratio | Target |\n|---|--:|--:|--:|---|");
}

fn seconds(mut command: Command) -> f64 {
    let start = Instant::now();
    succeed(&mut command);
    start.elapsed().as_secs_f64()
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn shown(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1000.0),
        ..1.0 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{seconds:.2} s"),
    }
}

fn against(value: f64, target: f64) -> String {
    format!("≤ {target}{}", if value > target { ", **missed**" } else { "" })
}

/// Each round times the floor and every entrant, so a slow spell hits all of them. The first
/// round only fills the caches.
pub fn race(rounds: usize, floor: &dyn Fn() -> Command, entrants: &[Entrant]) {
    let round = |_| (seconds(floor()), entrants.iter().map(|entrant| seconds(entrant.2())).collect());
    let rounds: Vec<(f64, Vec<f64>)> = (0..=rounds).map(round).collect();
    let rounds = || rounds[1..].iter();
    for (index, Entrant(label, target, _)) in entrants.iter().enumerate() {
        let ratio = median(rounds().map(|(floor, times)| times[index] / floor));
        println!(
            "| {label} | {} | {} | {ratio:.2} | {} |",
            shown(median(rounds().map(|(_, times)| times[index]))),
            shown(median(rounds().map(|(floor, _)| *floor))),
            target.map(|target| against(ratio, target)).unwrap_or_default(),
        );
    }
}

pub fn print_memory(label: &str, megabytes: f64, target: f64) {
    println!("| {label} | {megabytes:.1} MB | | | {} |", against(megabytes, target));
}

pub fn print_skipped(label: &str, reason: &str) {
    println!("| {label} | | | | skipped: {reason} |");
}
