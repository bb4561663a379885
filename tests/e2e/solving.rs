//! Seeing all that a solution printed.

use crate::harness::{Workspace, has};
use crate::stage::{play, problem};

#[test]
fn one_case_in_full_shows_the_whole_output_and_stderr_on_a_pass_too() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let answer: String = (0..3000).map(|line| format!("line {line}\n")).collect();
    workspace.case("problems/p/1", "", &answer).case("problems/p/2", "", "other\n");
    let source = "import sys\nfor at in range(3000): print('line', at); print('debug print number', at, file=sys.stderr)";
    workspace.write("solutions/p.py", source);
    for (case, status) in [("1", 0), ("2", 1)] {
        let run = workspace.judge(&["--case", case, "-v"]);
        run.exits(status).says("line 1500\n").says("line 2999\n").says("debug print number 1500\n");
    }
    workspace.judge(&["--case", "1"]).never_says("debug");
    let stderr = &workspace.json(&[]).cases("stderr")[0];
    assert!(
        stderr.starts_with("debug print number 0\n") && stderr.ends_with("2999\n") && stderr.len() < 5000
    );
}

#[test]
fn one_case_in_full_shows_the_whole_dialogue() {
    let workspace = problem("", &["interactor"]);
    let run =
        play(&workspace, &[("say first; lines 30 x", "brief; expect first; skip 30; accept", "AC", "")], 1);
    assert!(run.result()["cases"][0]["stderr"].is_null());
    workspace.judge(&["--case", "1", "-v"]).exits(0).says("solution: first");
}
