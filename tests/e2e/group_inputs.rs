//! A group's own `input`.

use crate::generating::contents;
use crate::harness::{Workspace, has};

const TREE: &str = "input = '''\nn = 2..30\ntree(n)\n'''\n";
const PATH: &str = "n = 2..20\nfor i in 2..n\n  i-1, i\n";
const STAR: &str = "4\n1 2\n1 3\n1 4\n";
/// Prints the number of vertices and the largest degree.
const DEGREES: &str = "import sys
n, *ends = sys.stdin.read().split()
print(n, max(map(ends.count, ends)))
";

/// The group `path` has this shape, and the group `all` the problem's.
fn set<'a>(workspace: &'a Workspace, top: &str, path: &str) -> &'a Workspace {
    let groups = format!(
        "[[groups]]\nname = 'path'\npoints = 30\ninput = '''\n{path}'''\ngenerate = 4\n\
         [[groups]]\nname = 'all'\npoints = 70\ngenerate = 8\n"
    );
    workspace.write("problems/p/problem.toml", format!("reference = 'degrees.py'\n{top}{groups}"))
}

fn trees() -> Workspace {
    let workspace = Workspace::new();
    set(&workspace, TREE, PATH).write("problems/p/degrees.py", DEGREES);
    workspace
}

fn is_path(input: &str) -> bool {
    let n: usize = input.lines().next().unwrap().parse().unwrap();
    input.lines().skip(1).map(str::to_owned).eq((2..=n).map(|i| format!("{} {i}", i - 1)))
}

#[test]
fn the_cases_of_a_subtask_are_made_and_checked_by_its_shape() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = trees();
    set(&workspace, &format!("scores = {{ 'paths.py' = 30 }}\n{TREE}"), PATH);
    workspace.write("problems/p/paths.py", "n = int(input())\nprint(n, min(n - 1, 2))\n");
    workspace.case("problems/p/all/star", STAR, "4 3\n").judge(&["gen"]).exits(0);
    assert!((1..=4).all(|number| is_path(&workspace.read(&format!("problems/p/path/gen-0{number}.in")))));
    workspace.judge(&["verify"]).exits(0).never_says("`path`");

    workspace.write("star.txt", STAR).write("answer.txt", "4 3\n");
    workspace.judge(&["shape", "p", "--check", "star.txt"]).exits(0);
    let add = workspace.judge(&["add", "p", "path/star", "--input", "star.txt", "--output", "answer.txt"]);
    add.exits(0).says("line 3, column 1").says("in the group `path`");
    workspace.judge(&["shape", "p", "--check", "problems/p/path/star.in"]).exits(1).says("the group `path`");
    workspace.judge(&["verify"]).exits(1).says("case path/star: the input is not valid");
}

#[test]
fn a_changed_input_makes_only_the_cases_of_its_group_stale() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = trees();
    workspace.judge(&["gen"]).exits(0);
    let before = contents(&workspace);
    let run = set(&workspace, TREE, &PATH.replace("2..20", "21..30")).judge(&["verify", "-v"]);
    run.exits(1).says("path/gen-01.in is stale").never_says("all/gen");
    workspace.judge(&["gen"]).exits(0);
    for (name, text) in contents(&workspace).iter().filter(|(name, _)| name.ends_with(".in")) {
        assert_eq!(before[name] == *text, name.contains("/all/"), "{name}");
    }
    workspace.judge(&["verify"]).exits(0);
}

#[test]
fn a_group_may_not_make_what_the_problem_refuses() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = trees();
    let run = set(&workspace, TREE, &PATH.replace("2..20", "31..40")).judge(&["gen"]);
    run.exits(2).says("31 is outside 2..30").says(
        "the `input` of the group `path` (problems/p/problem.toml:10) allows that, and the problem's shape \
         (problems/p/problem.toml:3) does not",
    );
    assert!(!workspace.path("problems/p/path").exists());
    let run = set(&workspace, &format!("{TREE}where = 'n >= 21'\n"), PATH).judge(&["gen"]);
    run.exits(2).says("the problem's shape (problems/p/problem.toml:6) does not");
    set(&workspace, TREE, "n = 2..20\ntree(m)\n").judge(&["gen"]).exits(2).says("problem.toml:11:6");

    // Nor does a hunt show such an input to a solution.
    set(&workspace, TREE, &PATH.replace("2..20", "31..40"));
    workspace.write("problems/p/small.py", format!("{DEGREES}assert int(n) <= 30\n"));
    workspace.judge(&["stress", "p", "--runs", "6"]).exits(0).says("the group `path`");
}

#[test]
fn a_hunt_draws_from_the_group_too() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = trees();
    set(&workspace, TREE, "n = 30\nfor i in 2..n\n  i-1, i\n");
    let samples = workspace.json(&["shape", "p", "--sample", "4", "--seed", "1"]).exits(0).document();
    let samples = samples["samples"].as_array().unwrap().iter().map(|sample| sample.as_str().unwrap());
    assert_eq!(samples.filter(|sample| sample.starts_with("30\n") && is_path(sample)).count(), 2);
    workspace.write("problems/p/shallow.py", format!("{DEGREES}assert ends[-2:] != ['29', '30']\n"));
    workspace.judge(&["stress", "p", "--runs", "4"]).exits(1);
    assert!(is_path(&workspace.read("problems/p/stress-1.in")));
}

#[test]
fn without_a_shape_of_the_problem_the_other_cases_are_said_to_be_unchecked() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = trees();
    let path = format!("[[groups]]\nname = 'path'\ninput = '''\n{PATH}'''\nwhere = 'n <= 9'\ngenerate = 3\n");
    workspace.write("problems/p/problem.toml", &path).case("problems/p/star", STAR, "4 3\n");
    workspace.judge(&["gen"]).exits(0);
    workspace.judge(&["shape", "p"]).exits(0).says("# the group path\nn = 2..20");
    workspace.judge(&["verify"]).exits(0).says("case star: the input may not be valid: nothing checks it");
    workspace.write("junk.txt", "?\n").write("path.txt", "2\n1 2\n");
    let run = workspace.judge(&["shape", "p", "--check", "junk.txt", "path.txt"]);
    run.says("junk.txt: nothing checks it").says("path.txt fits");

    // Subtasks that all have a shape share out the inputs.
    workspace.write("problems/p/problem.toml", format!("{path}points = 100\n"));
    workspace.judge(&["verify"]).exits(1).says("case star").says("no other group takes it");
    workspace.write("problems/p/problem.toml", format!("{path}[[groups]]\nname = 'all'\ngenerate = 2\n"));
    workspace.judge(&["gen"]).exits(2).says("has no `input` for them");
}
