//! A hunt runs a solution just as judging does: with the same arguments and under the same limits.

use crate::harness::{Workspace, has};

const BURN: &str = "import time\nwhile time.process_time() < SECONDS: pass\nprint(input())\n";

/// The package `p`, with one case, whose inputs are numbers and whose answers repeat them.
fn package(metadata: &str) -> Workspace {
    let workspace = Workspace::new().own_cache();
    workspace.write("p/problem.yaml", metadata).write("p/problem.toml", "input = '1..9'");
    workspace.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    workspace
}

#[test]
fn the_reference_gets_the_arguments_of_the_cases_too() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = package("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    let source = "import sys\nprint(input() if sys.argv[1:] == ['ten'] else 'none')\n";
    workspace.write("p/data/secret/test_group.yaml", "args: [ten]");
    workspace.write("p/submissions/accepted/a.py", source).write("b.py", source);
    workspace.json(&["stress", "p", "-s", "b.py", "--runs", "3"]).exits(0).verdicts("AC");
    assert!(!workspace.path("p/data/secret/stress-1.ans").exists());
}

#[test]
fn a_hunt_uses_the_derived_time_limit() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = package("limits: {time_resolution: 12, time_multiplier: 1}");
    workspace.write("p/submissions/accepted/a.py", "print(input())");
    for command in [&["p"][..], &["stress", "p", "--max", "--runs", "1"]] {
        assert_eq!(workspace.json(command).exits(0).result()["time_limit_ms"], 12_000.0);
    }
}

#[test]
fn a_remembered_limit_is_derived_again_when_a_file_of_a_solution_changes() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = package("limits: {time_resolution: 1, time_multiplier: 1}");
    workspace.write("mine.py", "print(input())");
    let limit_after = |seconds: &str| {
        workspace.write("p/submissions/accepted/a/main.py", BURN.replace("SECONDS", seconds));
        workspace.json(&["p", "-s", "mine.py"]).exits(0).result()["time_limit_ms"].clone()
    };
    assert_eq!(limit_after("0"), 1000.0);
    assert_eq!(limit_after("1.1"), 2000.0);
}

#[test]
fn a_shrunk_time_limit_finding_reports_the_limit_of_the_problem() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", "input = '1..1'\ntime_limit = 1");
    workspace.write("solutions/p.py", "print(input())").write("loops.py", "while True: pass");
    let run = workspace.json(&["stress", "p", "-s", "loops.py", "-j", "1"]);
    assert_eq!(run.exits(1).verdicts("TLE").says("more than 1 s").result()["time_limit_ms"], 1000.0);
}
