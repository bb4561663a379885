//! The input validator that `judge export` makes of a shape, on 200,000 numbers in several forms.

use std::fs::File;
use std::time::Instant;

use crate::desk::{Desk, succeed};
use crate::race::{print_skipped, print_time};

const TARGET_SECONDS: f64 = 2.0;
const ROUNDS: usize = 3;
const PAIRS: usize = 100_000;
const VALID: i32 = 42;

/// A label, a shape, and the text for pair number `i`, from 1, which follows a line with their count.
type Form = (&'static str, &'static str, fn(usize) -> String);

const FORMS: [Form; 5] = [
    ("one list", "n = 1..1e5\nints(2*n, 1..1e9)", |i| {
        format!("{} {}{}", large(i), large(i + 1), if i < PAIRS { ' ' } else { '\n' })
    }),
    ("lines of pairs", "n = 1..1e5\nrepeat n\n  l = 1..1e9, l..1e9", |i| format!("{i} {}\n", large(i))),
    ("a tree", "n = 1..1e5\ntree(n+1)", |i| format!("{} {}\n", i + 1, 1 + large(i) % i)),
    ("small tests", "T = 1..1e5\nrepeat T\n  n = 1..1e5\n  sum n <= 1e5\n  ints(n, 1..1e9)", |i| {
        format!("1\n{}\n", large(i))
    }),
    ("`either` queries", "q = 1..1e5\nrepeat q\n  either\n    1, 1..1e9\n  or\n    2, 1..1e9", |i| {
        format!("{} {}\n", 1 + i % 2, large(i))
    }),
];

fn large(i: usize) -> usize {
    100_000_000 + i * 2_654_435_761 % 900_000_000
}

pub fn large_inputs(desk: &Desk) {
    for (index, (form, shape, pair)) in FORMS.into_iter().enumerate() {
        let (id, problem) = (format!("p{index}"), format!("workspace/problems/p{index}"));
        desk.write(&format!("{problem}/problem.toml"), format!("input = '''\n{shape}'''\n"));
        desk.write(&format!("{problem}/statement.md"), "Print 0.\n");
        desk.write(&format!("{problem}/zero.py"), "print(0)\n");
        let input = format!("{problem}/large.in");
        desk.write(&input, format!("{PAIRS}\n{}", (1..=PAIRS).map(pair).collect::<String>()));
        desk.write(&format!("{problem}/large.out"), "0\n");
        succeed(&mut desk.judge("workspace", &["export", &id, "-o", &id]));
        let folder = format!("workspace/{id}/input_validators/adapter");
        succeed(&mut desk.command("sh", &[&format!("{folder}/build")]));

        for python in ["python3", "pypy3"] {
            let label = format!("the exported validator on 200,000 numbers as {form}, `{python}`");
            if which::which(python).is_err() {
                print_skipped(&label, "not installed");
                continue;
            }
            let seconds = || {
                let mut command = desk.command(python, &["-B", &format!("{folder}/shape/main.py")]);
                command.stdin(File::open(desk.path(&input)).unwrap());
                let start = Instant::now();
                assert_eq!(command.status().unwrap().code(), Some(VALID), "{label}");
                start.elapsed().as_secs_f64()
            };
            print_time(&label, (0..ROUNDS).map(|_| seconds()), TARGET_SECONDS);
        }
    }
}
