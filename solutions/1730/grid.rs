//! BOJ 1730: draw straight onto the picture, turning a point to `+` when it is crossed.

use std::io::{self, Read};

fn cut(point: &mut char, stroke: char) {
    *point = if *point == '.' || *point == stroke { stroke } else { '+' };
}

pub fn solve(input: &str) -> String {
    let mut tokens = input.split_whitespace();
    let n: usize = tokens.next().unwrap().parse().unwrap();
    // With no moves, line 2 is empty.
    let moves = tokens.next().unwrap_or("");

    let mut grid = vec![vec!['.'; n]; n];
    let (mut row, mut column) = (0, 0);
    for step in moves.chars() {
        let (next_row, next_column, stroke) = match step {
            'U' if row > 0 => (row - 1, column, '|'),
            'D' if row + 1 < n => (row + 1, column, '|'),
            'L' if column > 0 => (row, column - 1, '-'),
            'R' if column + 1 < n => (row, column + 1, '-'),
            _ => continue,
        };
        cut(&mut grid[row][column], stroke);
        cut(&mut grid[next_row][next_column], stroke);
        row = next_row;
        column = next_column;
    }

    grid.iter().map(|line| line.iter().collect::<String>() + "\n").collect()
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
