//! Conveniences for solving during a contest.

use crate::harness::{Run, SUM_RS, Workspace};

#[test]
fn a_short_id_means_the_problem_nearest_the_current_folder() {
    let workspace = Workspace::new();
    workspace.write("judge.toml", "");
    for id in ["abc1/a", "abc1/b", "abc2/a", "abc2/b"] {
        workspace.case(&format!("problems/{id}/1"), "1 2", "3").write(&format!("solutions/{id}.rs"), SUM_RS);
    }
    for folder in ["problems/abc2", "problems/abc2/b", "solutions/abc2"] {
        let run = Run::of(workspace.command(&["a", "--format", "json"]).current_dir(workspace.path(folder)));
        assert_eq!(run.exits(0).results("problem"), ["abc2/a"], "{folder}");
    }
    workspace.judge(&["a"]).exits(2).says("could be abc1/a, abc2/a");
    workspace.judge(&["-s", "solutions/abc1/a.rs"]).says("is run on all 4: abc1/a, abc1/b");
    workspace.judge(&["abc1", "-s", "solutions/abc1/a.rs"]).never_says("is run on all");
}

#[test]
fn add_supplies_a_missing_answer_and_never_replaces_one() {
    let workspace = Workspace::with_sum();
    workspace.write("problems/sum/2.in", "2 2\n").write("answer", "4\n");
    workspace.judge(&["add", "sum", "2", "--output", "answer"]).exits(0).says("created problems/sum/2.out");
    assert_eq!(workspace.submit("a.rs", SUM_RS, &[]).cases("verdict"), ["AC", "AC"]);
    workspace.judge(&["add", "sum", "1", "--output", "answer"]).exits(2).says("left as it is");
    assert_eq!(workspace.read("problems/sum/1.out"), "3\n");
}

#[test]
fn add_notes_a_case_that_does_not_fit_the_shape() {
    let workspace = Workspace::with_sum();
    workspace
        .write("problems/sum/problem.toml", "input = '1..9, 1..9'")
        .write("good", "1 9\r\n")
        .write("bad", "1 10\n");
    workspace.judge(&["add", "sum", "--input", "good"]).exits(0).never_says("does not fit");
    workspace.judge(&["add", "sum", "--input", "bad"]).exits(0).says("line 1, column 3: 10 is outside 1..9");
}

#[test]
#[cfg(unix)]
fn open_starts_the_editor_on_the_starter() {
    let workspace = Workspace::new();
    let new = |id, visual| {
        let mut command = workspace.command(&["new", id, "--lang", "python", "--open"]);
        Run::of(command.env("VISUAL", visual).env("EDITOR", ""))
    };
    new("a b", "sh -c 'echo edited > \"$0\"'").exits(0);
    assert_eq!(workspace.read("solutions/a b.py"), "edited\n");
    new("c", "").exits(0).says("set VISUAL or EDITOR");
    new("d", "no-such-editor").exits(0).says("`no-such-editor` is not found");
}
