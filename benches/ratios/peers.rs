//! Other local judges, from the Python packages `online-judge-tools` and `bapctools`.

use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;

use crate::desk::Desk;
use crate::race::{Entrant, print_skipped, race};

/// They take seconds each.
const ROUNDS: usize = 3;

fn enter(program: &str, label: &str, floor: &dyn Fn() -> Command, make: &dyn Fn() -> Command) {
    match which::which(program) {
        Ok(_) => race(ROUNDS, floor, &[Entrant(label, None, make)]),
        Err(_) => print_skipped(label, "not installed"),
    }
}

/// Runs `program` on the `.in` and `.out` files in `cases`.
pub fn oj(desk: &Desk, floor: &dyn Fn() -> Command, program: &str, cases: &str, flags: &[&str]) {
    // A fresh record of its update check keeps it off the network.
    let record =
        json!({"time": SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs(), "version": "0.0.0"});
    let records = json!({"online-judge-tools": record, "online-judge-api-client": record});
    desk.write("peer-cache/online-judge-tools/pypi.json", records.to_string());
    let make = || {
        let mut command = desk.command("oj", &[&["test", "-c", program, "-d", cases], flags].concat());
        command.env("XDG_CACHE_HOME", desk.path("peer-cache"));
        command
    };
    enter("oj", &format!("peer: `{}`", [&["oj", "test"], flags].concat().join(" ")), floor, &make);
}

/// Runs `source` on the `.in` and `.ans` files in `package/data/secret`.
pub fn bapctools(desk: &Desk, floor: &dyn Fn() -> Command, source: &str, jobs: &str) {
    let sheet = "problem_format_version: 2025-09\nname: {en: Bench}\nuuid: 00000000-0000-4000-8000-000000000000\n\
        limits: {time_limit: 10, output: 128}\n";
    desk.write("package/problem.yaml", sheet);
    desk.write("package/statement/problem.en.tex", "\\problemname{Bench}\n");
    desk.write("package/submissions/accepted/a.c", source);
    let make = || {
        let mut command = desk.command("bt", &["run", "-G", "-S", "-B", "-j", jobs]);
        command.current_dir(desk.path("package")).env("TMPDIR", desk.path(""));
        command
    };
    enter("bt", &format!("peer: `bt run -j{jobs}`"), floor, &make);
}
