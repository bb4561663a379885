//! Counts the verdicts that change under load: `cargo bench --bench steady [-- REPEATS]`.
//!
//! Needs Linux with gcc. Every core is kept busy, and `-j` goes round from 1 to 16.

use std::fs;
use std::process::{Command, ExitCode};

use serde_json::Value;

const SETTINGS: &str = "time_limit = '200ms'\nmemory_limit = 64\n";
/// What the probe does, the answer, and the verdict. None is between 70% and 130% of a limit.
const SET: [(&str, &str, &str); 16] = [
    ("burn 135", "ok", "AC"),
    ("burn 265", "ok", "TLE"),
    ("burn-in-threads 65", "ok", "AC"),
    ("burn-in-threads 135", "ok", "TLE"),
    ("burn-in-child 130", "ok", "AC"),
    ("burn-in-child 265", "ok", "TLE"),
    ("touch 42", "ok", "AC"),
    ("touch 84", "ok", "MLE"),
    ("sleep", "ok", "TLE"),
    ("shell sleep 0.1", "ok", "AC"),
    ("threads 20", "ok", "AC"),
    ("leave-daemon steady", "ok", "AC"),
    ("ok", "ok", "AC"),
    ("ok", " ok", "PE"),
    ("ok", "no", "WA"),
    ("crash", "ok", "RE"),
];

fn main() -> ExitCode {
    let repeats: usize = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(200);
    let root = tempfile::tempdir().unwrap();
    let problem = root.path().join("problems/mixed");
    fs::create_dir_all(&problem).unwrap();
    let write = |name: &str, text: &str| fs::write(problem.join(name), text).unwrap();
    write("problem.toml", SETTINGS);
    write("probe.c", include_str!("../tests/fixtures/probe.c"));
    for (number, (act, answer, _)) in (1..).zip(SET) {
        write(&format!("{number}.in"), act);
        write(&format!("{number}.out"), answer);
    }
    for _ in 0..num_cpus::get() {
        std::thread::spawn(|| {
            loop {
                std::hint::spin_loop();
            }
        });
    }
    let mut changed = 0;
    for repeat in 0..repeats {
        let jobs = (repeat % 16 + 1).to_string();
        let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
        judge.args(["--all-cases", "--format", "json", "-j", &jobs]).current_dir(root.path());
        let output = judge.env("JUDGE_CACHE_DIR", root.path().join("cache")).output().unwrap();
        let document: Value = serde_json::from_slice(&output.stdout).unwrap();
        for (index, (act, _, verdict)) in SET.into_iter().enumerate() {
            let case = &document["results"][0]["cases"][index];
            if case["verdict"] != verdict {
                changed += 1;
                println!("-j {jobs}: `{act}` should be {verdict}: {case}");
            }
        }
    }
    println!("{changed} of {} verdicts changed in {repeats} repeats", repeats * SET.len());
    if changed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
