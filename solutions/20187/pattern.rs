//! BOJ 20187: one 2 x 2 block tiles the sheet, and the last fold on each axis decides it.

use std::io::{self, Read};

// Bit 0 of a corner number means "right" and bit 1 "bottom", so mirroring is an xor.
const LEFT_RIGHT: u8 = 1;
const TOP_BOTTOM: u8 = 2;

pub fn solve(input: &str) -> String {
    let tokens: Vec<&str> = input.split_whitespace().collect();
    let k: usize = tokens[0].parse().unwrap();
    let folds = &tokens[1..=2 * k];
    let mut top_left: u8 = tokens[2 * k + 1].parse().unwrap();

    // Opening R or D puts the mirror image in front of the punched cell.
    if folds.iter().rfind(|fold| matches!(**fold, "L" | "R")) == Some(&"R") {
        top_left ^= LEFT_RIGHT;
    }
    if folds.iter().rfind(|fold| matches!(**fold, "U" | "D")) == Some(&"D") {
        top_left ^= TOP_BOTTOM;
    }

    let blocks = 1 << (k - 1);
    let row = |left: u8| {
        let pair = format!("{left} {}", left ^ LEFT_RIGHT);
        vec![pair.as_str(); blocks].join(" ") + "\n"
    };
    (row(top_left) + &row(top_left ^ TOP_BOTTOM)).repeat(blocks)
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
