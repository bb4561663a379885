//! BOJ 1730: keep vertical and horizontal marks apart, and combine them only to print.

use std::io::{self, Read};

pub fn solve(input: &str) -> String {
    let mut lines = input.lines();
    let n: i32 = lines.next().unwrap().trim().parse().unwrap();
    let index = |x: i32, y: i32| (y * n + x) as usize;

    let mut vertical = vec![false; (n * n) as usize];
    let mut horizontal = vertical.clone();
    let (mut x, mut y) = (0, 0);
    // Reading all that is left also covers an empty line 2.
    for step in lines.flat_map(|line| line.trim().bytes()) {
        let (dx, dy, layer) = match step {
            b'U' => (0, -1, &mut vertical),
            b'D' => (0, 1, &mut vertical),
            b'L' => (-1, 0, &mut horizontal),
            b'R' => (1, 0, &mut horizontal),
            _ => unreachable!("a move is U, D, L or R"),
        };
        if (0..n).contains(&(x + dx)) && (0..n).contains(&(y + dy)) {
            layer[index(x, y)] = true;
            x += dx;
            y += dy;
            layer[index(x, y)] = true;
        }
    }

    let mut output = String::new();
    for y in 0..n {
        for x in 0..n {
            output.push(match (vertical[index(x, y)], horizontal[index(x, y)]) {
                (false, false) => '.',
                (true, false) => '|',
                (false, true) => '-',
                (true, true) => '+',
            });
        }
        output.push('\n');
    }
    output
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
