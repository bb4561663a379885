//! Accepts an input on stdin if it has k folds on each axis, which no shape can say.

use std::{io, process};

fn check(input: &str) -> Result<(), &'static str> {
    let [k, folds, corner] = input.lines().collect::<Vec<_>>()[..] else {
        return Err("there must be three lines");
    };
    let k = k.parse().ok().filter(|k| (1..=8).contains(k)).ok_or("k must be from 1 to 8")?;
    let folds: Vec<&str> = folds.split(' ').collect();
    let on_axis = |letters: [&str; 2]| folds.iter().filter(|fold| letters.contains(fold)).count();
    if folds.len() != 2 * k || on_axis(["L", "R"]) != k || on_axis(["U", "D"]) != k {
        return Err("there must be k folds that are L or R, and k that are U or D");
    }
    if !["0", "1", "2", "3"].contains(&corner) {
        return Err("the corner must be from 0 to 3");
    }
    Ok(())
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap_or_default();
    if let Err(fault) = check(&input) {
        eprintln!("{fault}");
        process::exit(1);
    }
}
