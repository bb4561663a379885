//! `judge try`, and seeing all that a solution printed.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::harness::{Run, SUM_RS, Workspace, has};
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

fn try_with(workspace: &Workspace, arguments: &[&str], stdin: &str) -> Run {
    workspace.write("typed", stdin);
    Run::of(
        workspace
            .command(&[&["try"], arguments].concat())
            .stdin(File::open(workspace.path("typed")).unwrap()),
    )
}

#[test]
fn a_try_passes_the_streams_through_untouched_for_any_source_file() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let source = "import sys\nprint('\\x1b[1m' + input(), end='')\nsys.stderr.write('x' * 100000 + '\\n')";
    let run = try_with(workspace.write("lone.py", source), &["lone.py"], "합\n");
    assert_eq!(run.exits(0).says("ended cleanly").stdout, "\x1b[1m합");
    assert!(run.stderr.starts_with(&"x".repeat(100_000)));
    let run = try_with(&workspace, &["lone.py", "--format", "json"], "1\n");
    assert_eq!(run.exits(0).verdicts("RAN").cases("stdout"), ["\x1b[1m1"]);
    try_with(&workspace, &["lone.py"], "").exits(1).says("read past the end of the input").says("lone.py:2");
    try_with(workspace.write("lone.py", "print("), &["lone.py"], "").exits(1).says("CE");
    try_with(workspace.write("lone.py", "while True: pass"), &["lone.py", "-t", "0.2"], "")
        .exits(1)
        .says("TLE");
}

#[test]
fn a_try_takes_a_case_and_the_solution_that_was_saved_last() {
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum/old.rs", "fn main() {}").write("solutions/sum/new.rs", SUM_RS);
    let old = File::options().write(true).open(workspace.path("solutions/sum/old.rs")).unwrap();
    old.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    let run = try_with(&workspace, &["sum", "--case", "1"], "5 5");
    assert_eq!(run.exits(0).says("solutions/sum/new.rs").stdout, "3\n");
    assert_eq!(try_with(&workspace, &["sum", "-s", "solutions/sum/old.rs"], "").exits(0).stdout, "");
    try_with(&workspace, &["sum", "--case", "7"], "").exits(2).says("neither a file nor a case");
    let unused =
        Run::of(workspace.command(&["sum"]).stdin(File::open(workspace.path("problems/sum/1.in")).unwrap()));
    unused.says("`judge try`");
    workspace.judge(&["sum"]).never_says("`judge try`");
}

#[test]
fn the_user_can_play_the_interactor_and_take_their_time() {
    let workspace = problem("interactive = true\ntime_limit = 0.1", &[]);
    let mut command = workspace.command(&["try", "p"]);
    let mut judge =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(judge.stdout.take().unwrap()).lines();
    let mut typed = judge.stdin.take().unwrap();
    writeln!(typed, "say ready; echo 1").unwrap();
    assert_eq!(said.next().unwrap().unwrap(), "ready");
    // Longer than a run may idle when it is judged.
    std::thread::sleep(std::time::Duration::from_millis(1400));
    writeln!(typed, "again").unwrap();
    assert_eq!(said.next().unwrap().unwrap(), "again");
    Run::from(judge.wait_with_output().unwrap()).exits(0);
}

const CRASHES_ON_7: &str = "#include <stdio.h>\nint main() {\n  int n;\n  scanf(\"%d\", &n);\n  int *volatile at = n == 7 ? 0 : &n;\n  return *at - n;\n}\n";

#[test]
fn a_crash_on_piped_input_is_traced_to_its_line() {
    if has(&["gcc"]) {
        let workspace = Workspace::new();
        try_with(workspace.write("a.c", CRASHES_ON_7), &["a.c"], "7\n")
            .exits(1)
            .says("null pointer")
            .says("a.c:6");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_debugger_opens_with_the_case_as_input() {
    if !has(&["gcc", "gdb"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.case("problems/p/1", "7\n", "").write("solutions/p.c", CRASHES_ON_7);
    let run = try_with(&workspace, &["p", "--case", "1", "--debugger"], "break 5\nrun\nprint n\nquit\n");
    run.exits(0).says("n == 7 ? 0").says("$1 = 7");
    try_with(workspace.write("a.py", ""), &["a.py", "--debugger"], "").exits(2).says("python has none");
}
