//! Runs commands in turn, and prints how they compare.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::desk::succeed;

/// A race may end early after this many rounds and this much time.
const FEWEST_ROUNDS: usize = 3;
const SHORTEST_RACE: Duration = Duration::from_secs(10);
/// How far from their median the ratios may lie, as a share of it, for more rounds to be of no use.
const AGREEMENT: f64 = 0.05;

/// A label, the highest ratio wanted, and what makes the command for each round.
pub struct Entrant<'a>(pub &'a str, pub Option<f64>, pub &'a dyn Fn() -> Command);

pub fn print_heading() {
    println!("| Workload | Time | Floor | Ratio | Target |\n|---|--:|--:|--:|---|");
}

pub fn seconds(mut command: Command) -> f64 {
    let start = Instant::now();
    succeed(&mut command);
    start.elapsed().as_secs_f64()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let values = sorted(values);
    values[values.len() / 2]
}

/// Whether the ratios agree, leaving out the lowest and the highest quarter.
fn agree(ratios: impl Iterator<Item = f64>) -> bool {
    let ratios = sorted(ratios);
    let (median, quarter) = (ratios[ratios.len() / 2], ratios.len() / 4);
    ratios[quarter..ratios.len() - quarter].iter().all(|ratio| (ratio / median - 1.0).abs() <= AGREEMENT)
}

/// The seconds that the floor and each entrant took.
struct Round {
    floor: f64,
    entrants: Vec<f64>,
}

fn ratios(rounds: &[Round], entrant: usize) -> impl Iterator<Item = f64> {
    rounds.iter().map(move |round| round.entrants[entrant] / round.floor)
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

/// Each round times the floor and every entrant, so a slow spell hits all of them. Before the first, each
/// entrant runs once to fill its caches. A noisy machine gets `most_rounds`; a quiet one stops when they agree.
pub fn race(most_rounds: usize, floor: &dyn Fn() -> Command, entrants: &[Entrant]) {
    let run_entrants = || entrants.iter().map(|entrant| seconds(entrant.2())).collect::<Vec<_>>();
    run_entrants();
    let start = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < most_rounds {
        rounds.push(Round { floor: seconds(floor()), entrants: run_entrants() });
        // Only an odd number of rounds has a middle one.
        let may_end =
            rounds.len() >= FEWEST_ROUNDS && rounds.len() % 2 == 1 && start.elapsed() >= SHORTEST_RACE;
        if may_end && (0..entrants.len()).all(|index| agree(ratios(&rounds, index))) {
            break;
        }
    }
    for (index, Entrant(label, target, _)) in entrants.iter().enumerate() {
        let time = median(rounds.iter().map(|round| round.entrants[index]));
        let floor = median(rounds.iter().map(|round| round.floor));
        print_ratio(label, [time, floor], median(ratios(&rounds, index)), *target);
    }
}

pub fn print_ratio(label: &str, [time, floor]: [f64; 2], ratio: f64, target: Option<f64>) {
    let target = target.map(|target| against(ratio, target)).unwrap_or_default();
    println!("| {label} | {} | {} | {ratio:.2} | {target} |", shown(time), shown(floor));
}

pub fn print_time(label: &str, rounds: impl Iterator<Item = f64>, target: f64) {
    let seconds = median(rounds);
    println!("| {label} | {} | | | {} |", shown(seconds), against(seconds, target));
}

pub fn print_memory(label: &str, megabytes: f64, target: f64) {
    println!("| {label} | {megabytes:.1} MB | | | {} |", against(megabytes, target));
}

pub fn print_skipped(label: &str, reason: &str) {
    println!("| {label} | | | | skipped: {reason} |");
}
