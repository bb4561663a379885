//! The two solutions of each shipped problem agree.

// Each solution has a `main` for submission, which goes unused here.
#![expect(dead_code)]

use std::thread;

use fastrand::Rng;

#[path = "../solutions/10250/divide.rs"]
mod divide;
#[path = "../solutions/1730/grid.rs"]
mod grid;
#[path = "../solutions/1730/layers.rs"]
mod layers;
#[path = "../solutions/20187/pattern.rs"]
mod pattern;
#[path = "../solutions/10250/simulate.rs"]
mod simulate;
#[path = "../solutions/20187/unfold.rs"]
mod unfold;

/// Every string of this length over U, D, L and R.
fn all_words(length: usize) -> impl Iterator<Item = String> {
    (0..1usize << (2 * length))
        .map(move |code| (0..length).map(|i| ['U', 'D', 'L', 'R'][(code >> (2 * i)) & 3]).collect())
}

fn check_folding(folds: &str, corner: usize) {
    let letters: Vec<String> = folds.chars().map(String::from).collect();
    let input = format!("{}\n{}\n{corner}\n", folds.len() / 2, letters.join(" "));
    assert_eq!(pattern::solve(&input), unfold::solve(&input), "on\n{input}");
}

fn check_hotels(cases: &[(usize, usize, usize)]) {
    let mut input = format!("{}\n", cases.len());
    for (height, width, guest) in cases {
        input += &format!("{height} {width} {guest}\n");
    }
    assert_eq!(divide::solve(&input), simulate::solve(&input), "on\n{input}");
}

fn check_woodcut(n: usize, moves: &str) {
    let input = format!("{n}\n{moves}\n");
    assert_eq!(grid::solve(&input), layers::solve(&input), "on\n{input}");
}

#[test]
fn folding_solutions_agree_on_every_input_up_to_k_4() {
    let orders: Vec<String> = (1..=4)
        .flat_map(|k| all_words(2 * k))
        .filter(|folds| folds.matches(['L', 'R']).count() * 2 == folds.len())
        .collect();
    let check_corner = |corner| {
        for folds in &orders {
            check_folding(folds, corner);
        }
        orders.len()
    };
    // A thread per corner keeps a debug build quick.
    let checked: usize = thread::scope(|scope| {
        let workers = [0, 1, 2, 3].map(|corner| scope.spawn(move || check_corner(corner)));
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert_eq!(checked, 77_216);
}

#[test]
fn folding_solutions_agree_on_large_sheets() {
    let mut random = Rng::with_seed(20187);
    for k in 5..=8 {
        for _ in 0..10 {
            let mut folds = String::new();
            for axis in [['L', 'R'], ['U', 'D']].repeat(k) {
                folds.insert(random.usize(..=folds.len()), axis[random.usize(0..=1)]);
            }
            check_folding(&folds, random.usize(0..=3));
        }
    }
}

#[test]
fn hotel_solutions_agree_on_every_guest_of_small_hotels() {
    for height in 1..=20 {
        for width in 1..=20 {
            let cases: Vec<_> = (1..=height * width).map(|guest| (height, width, guest)).collect();
            check_hotels(&cases);
        }
    }
}

#[test]
fn hotel_solutions_agree_on_large_hotels() {
    let mut random = Rng::with_seed(10250);
    for _ in 0..2000 {
        let (height, width) = (random.usize(1..=99), random.usize(1..=99));
        let anyone = random.usize(1..=height * width);
        let on_top_floor = height * random.usize(1..=width);
        check_hotels(&[(height, width, anyone), (height, width, on_top_floor)]);
    }
}

#[test]
fn woodcut_solutions_agree_on_every_short_path() {
    for moves in (0..=7).flat_map(all_words) {
        for n in 2..=4 {
            check_woodcut(n, &moves);
        }
    }
}

#[test]
fn woodcut_solutions_agree_on_long_paths() {
    let mut random = Rng::with_seed(1730);
    for _ in 0..2000 {
        let moves: String =
            (0..random.usize(0..=250)).map(|_| ['U', 'D', 'L', 'R'][random.usize(0..=3)]).collect();
        check_woodcut(random.usize(2..=10), &moves);
    }
}

/// A wrong woodcut: one step, where it meets one mark at one of its ends, leaves the wrong mark.
#[derive(Clone, Copy, Debug)]
struct WrongStep {
    step: char,
    end: usize,
    meets: char,
    leaves: char,
}

fn cut_with(mistake: WrongStep, input: &str) -> String {
    let n: usize = input.lines().next().unwrap().parse().unwrap();
    let mut grid = vec![vec!['.'; n]; n];
    let mut at = (0usize, 0usize);
    for step in input.lines().nth(1).unwrap().chars() {
        let (next, stroke) = match step {
            'U' => ((at.0.wrapping_sub(1), at.1), '|'),
            'D' => ((at.0 + 1, at.1), '|'),
            'L' => ((at.0, at.1.wrapping_sub(1)), '-'),
            _ => ((at.0, at.1 + 1), '-'),
        };
        if next.0 < n && next.1 < n {
            for (end, (row, column)) in [at, next].into_iter().enumerate() {
                grid[row][column] = match grid[row][column] {
                    mark if (step, end, mark) == (mistake.step, mistake.end, mistake.meets) => mistake.leaves,
                    mark if mark == '.' || mark == stroke => stroke,
                    _ => '+',
                };
            }
            at = next;
        }
    }
    grid.iter().map(|line| line.iter().collect::<String>() + "\n").collect()
}

#[test]
fn woodcut_cases_catch_every_wrong_step() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/1730");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<String> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    for (step, stroke) in [('U', '|'), ('D', '|'), ('L', '-'), ('R', '-')] {
        for (end, meets) in [0, 1].into_iter().flat_map(|end| ['+', '-', '|'].map(|meets| (end, meets))) {
            for leaves in ['.', '+', '-', '|'] {
                let mistake = WrongStep { step, end, meets, leaves };
                let is_caught = inputs.iter().any(|input| cut_with(mistake, input) != grid::solve(input));
                assert_eq!(is_caught, leaves != if meets == stroke { stroke } else { '+' }, "{mistake:?}");
            }
        }
    }
}
