//! `judge gen` and then `judge verify`, against the same runs of the same programs from a shell.

use std::fs;
use std::process::Command;

use crate::desk::{Desk, JUDGE, succeed};
use crate::race::{Entrant, race};

const CASES: usize = 50;
const ROUNDS: usize = 5;
const TARGET: f64 = 1.2;
const GENERATOR: &str = include_str!("programs/list.c");
const VALIDATOR: &str = include_str!("programs/in_range.c");
const REFERENCE: &str = include_str!("programs/median.c");

pub fn generate_and_verify(desk: &Desk) {
    for (name, source) in [("list", GENERATOR), ("validator", VALIDATOR), ("median", REFERENCE)] {
        desk.compile_c(name, source);
        desk.write(&format!("commands/problems/p/{name}.c"), source);
    }
    let commands: Vec<String> = (1..=CASES).map(|case| format!("'list.c 200000 {case}'")).collect();
    let settings = format!("[[groups]]\nname = 'all'\ngenerate = [{}]\n", commands.join(", "));
    desk.write("commands/problems/p/problem.toml", settings);
    // Each of the two commands runs the generator, the validator and the reference once on every case.
    let floor = desk.on_all_cores(1..=CASES, |case| {
        let checks = format!("./validator < {case}.in; ./median < {case}.in > {case}.out");
        format!("./list 200000 {case} > {case}.in; {checks}; ./list 200000 {case} > {case}.again; {checks}")
    });
    let label = "`gen` and `verify`: 50 lists of 200,000, from a generator in C";
    race(ROUNDS, &floor, &[Entrant(label, Some(TARGET), &|| from_nothing(desk, "commands"))]);

    let settings = format!(
        "input = '''\nn = 1..2e5\nints(n, 1..1e9)'''\n[[groups]]\nname = 'all'\ngenerate = {CASES}\n"
    );
    desk.write("shape/problems/p/problem.toml", settings);
    desk.write("shape/problems/p/median.c", REFERENCE);
    succeed(&mut desk.judge("shape", &["gen"]));
    fs::rename(desk.path("shape/problems/p/all"), desk.path("inputs")).unwrap();
    let floor = desk.on_all_cores(1..=CASES, |case| {
        let answer = format!("./median < inputs/gen-{case:02}.in > {case}.out");
        format!("{answer}; {answer}")
    });
    let label = "the same from a shape, so that the reference is the only program";
    race(ROUNDS, &floor, &[Entrant(label, Some(TARGET), &|| from_nothing(desk, "shape"))]);
}

/// The cases of the round before are removed first, which is not timed.
fn from_nothing(desk: &Desk, workspace: &str) -> Command {
    let _ = fs::remove_dir_all(desk.path(&format!("{workspace}/problems/p/all")));
    let _ = fs::remove_file(desk.path(&format!("{workspace}/problems/p/.judge-generated")));
    let both = r#""$0" -C "$1" gen && "$0" -C "$1" verify"#;
    desk.command("sh", &["-c", both, &JUDGE.to_string_lossy(), workspace])
}
