//! The input validator that `judge export` makes of a problem's shapes, run as a contest system runs it.

use std::fs::File;

use crate::harness::{Run, Workspace, has};

const VALIDATOR: &str = "p/input_validators/adapter";
const VALID: i32 = 42;
const INVALID: i32 = 43;

/// A problem with these settings, whose cases all have `input`.
fn problem(settings: &str, cases: &[&str], input: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problems/p/problem.toml", settings)
        .write("problems/p/statement.md", "Print 0.\n")
        .write("problems/p/zero.py", "print(0)\n");
    for case in cases {
        workspace.case(&format!("problems/p/{case}"), input, "0\n");
    }
    workspace
}

/// For a case in the package's folder `folder`.
fn validate(workspace: &Workspace, folder: &str, input: &str) -> Run {
    let input = File::open(workspace.write("input", input).path("input")).unwrap();
    Run::of(workspace.program("sh", &[&format!("{VALIDATOR}/run"), folder]).stdin(input))
}

#[test]
fn each_group_has_its_own_rules() {
    if !has(&["python3"]) {
        return;
    }
    let settings = "input = '''\nn = 2..9\ntree(n)'''\nwhere = 'n != 5'\n\
                    [[groups]]\nname = 'small'\npoints = 40\nwhere = 'n <= 3'\n\
                    [[groups]]\nname = 'path'\npoints = 60\ninput = '''\nn = 2..9\nfor i in 2..n\n  i-1, i'''\n";
    let workspace = problem(settings, &["sample", "small/1", "path/1"], "2\n1 2\n");
    workspace.judge(&["export", "p", "-o", "p"]).exits(0);
    Run::of(&mut workspace.program("sh", &[&format!("{VALIDATOR}/build")])).exits(0);

    let (small_star, star, path) = ("3\n1 2\n1 3\n", "4\n1 2\n1 3\n1 4\n", "4\n1 2\n2 3\n3 4\n");
    let check = |folder, input| validate(&workspace, folder, input);
    check("secret/1-small", small_star).exits(VALID);
    check("secret/1-small", path).exits(INVALID).says("line 1: this breaks the `where` (in the group 'small')");
    check("secret/2-path", path).exits(VALID);
    check("secret/2-path", small_star).exits(INVALID).says("line 3: 1 is not in 2..2 (in the group 'path')");
    // The problem's own `where` holds in a group that has an `input` too.
    check("secret/2-path", "5\n1 2\n2 3\n3 4\n4 5\n").exits(INVALID).says("`where`");
    check("sample", small_star).exits(VALID);
    check("sample", path).exits(VALID);
    check("sample", star).exits(INVALID).says("fits no other group");
    check("sample", "2\n1  2\n").exits(INVALID).says("line 2: expected an integer");
}

#[test]
fn a_shape_that_it_cannot_check_is_not_exported() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("input = '''\nlet k = 1..1e9\nk % 7'''\n", &["sample", "1"], "3\n");
    workspace.judge(&["export", "p", "-o", "p"]).exits(2).says("problem.toml:3:").says("no input states `k`");
    assert!(!workspace.path("p").exists());
}
