//! BOJ 20187: open the sheet one fold at a time, joining it to its mirror image.

use std::io::{self, Read};

/// The corner of the hole in each cell, row by row.
type Sheet = Vec<Vec<u8>>;

fn mirror_left_right(row: &[u8]) -> Vec<u8> {
    const IMAGE: [u8; 4] = [1, 0, 3, 2];
    row.iter().rev().map(|&hole| IMAGE[hole as usize]).collect()
}

fn mirror_top_bottom(sheet: &[Vec<u8>]) -> Sheet {
    const IMAGE: [u8; 4] = [2, 3, 0, 1];
    sheet.iter().rev().map(|row| row.iter().map(|&hole| IMAGE[hole as usize]).collect()).collect()
}

/// The half that moved goes back to the side it came from.
fn unfold(sheet: Sheet, fold: &str) -> Sheet {
    match fold {
        "D" => [mirror_top_bottom(&sheet), sheet].concat(),
        "U" => [sheet.clone(), mirror_top_bottom(&sheet)].concat(),
        "R" => sheet.iter().map(|row| [&mirror_left_right(row), &row[..]].concat()).collect(),
        "L" => sheet.iter().map(|row| [&row[..], &mirror_left_right(row)].concat()).collect(),
        _ => unreachable!("a fold is D, U, R or L"),
    }
}

pub fn solve(input: &str) -> String {
    let tokens: Vec<&str> = input.split_whitespace().collect();
    let (corner, folds) = tokens[1..].split_last().unwrap();
    let mut sheet = vec![vec![corner.parse().unwrap()]];
    for fold in folds.iter().rev() {
        sheet = unfold(sheet, fold);
    }

    let mut output = Vec::new();
    for row in sheet {
        for hole in row {
            output.push(b'0' + hole);
            output.push(b' ');
        }
        output.pop();
        output.push(b'\n');
    }
    String::from_utf8(output).unwrap()
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    print!("{}", solve(&input));
}
