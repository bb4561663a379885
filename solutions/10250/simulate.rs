//! BOJ 10250: hand out the rooms one by one, nearest the lift first, then lowest.

use std::io::{self, Read};

fn room_of(guest: u32, height: u32, width: u32) -> u32 {
    let mut arrived = 0;
    for position in 1..=width {
        for floor in 1..=height {
            arrived += 1;
            if arrived == guest {
                return floor * 100 + position;
            }
        }
    }
    unreachable!("N is at most H * W")
}

pub fn solve(input: &str) -> String {
    let mut tokens = input.split_whitespace();
    let mut next = || tokens.next().unwrap().parse::<u32>().unwrap();
    let mut output = String::new();
    for _ in 0..next() {
        let (height, width, guest) = (next(), next(), next());
        output += &room_of(guest, height, width).to_string();
        output.push('\n');
    }
    output
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
