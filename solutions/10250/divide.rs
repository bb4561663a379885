//! BOJ 10250: rooms fill in columns of H, so dividing N by H locates the guest.

use std::io::{self, Read};

pub fn solve(input: &str) -> String {
    let numbers: Vec<usize> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut output = String::new();
    for case in numbers[1..].chunks(3).take(numbers[0]) {
        let (height, guest) = (case[0], case[2]);
        // Counting from zero keeps a multiple of H on the top floor, not on floor 0.
        let floor = (guest - 1) % height + 1;
        let position = (guest - 1) / height + 1;
        output += &format!("{floor}{position:02}\n");
    }
    output
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
