//! `generator SEED SIZE` prints one valid input. SIZE 1 gives k = 1 and SIZE 100 gives k = 8.

use std::{env, process};

/// SplitMix64, because neighbouring seeds must give unrelated inputs.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) % bound as u64) as usize
    }
}

fn arguments() -> Option<(u64, usize)> {
    let seed = env::args().nth(1)?.parse().ok()?;
    let size = env::args().nth(2)?.parse().ok()?;
    (1..=100).contains(&size).then_some((seed, size))
}

fn main() {
    let Some((seed, size)) = arguments() else {
        eprintln!("usage: generator SEED SIZE, with SIZE from 1 to 100");
        process::exit(2);
    };
    let mut random = Random(seed);
    let k = 1 + (size - 1) * 8 / 100;

    // Only k folds on each axis leave a 1 x 1 square.
    let mut folds = Vec::new();
    for _ in 0..k {
        folds.push(["L", "R"][random.below(2)]);
        folds.push(["U", "D"][random.below(2)]);
    }
    for last in (1..folds.len()).rev() {
        folds.swap(last, random.below(last + 1));
    }

    println!("{k}\n{}\n{}", folds.join(" "), random.below(4));
}
