//! The answers steer `gen`, and `stress --max` searches for the slow input.

use std::fs;

use crate::generating::contents;
use crate::harness::{Run, Workspace, has};

/// Random values nearly never have a repeat.
const HAS_REPEAT: &str = "n = int(input())\nprint('YES' if len(set(input().split())) < n else 'NO')\n";
const IS_SORTED: &str =
    "input()\na = list(map(int, input().split()))\nprint('YES' if a == sorted(a) else 'NO')\n";

fn problem(shape: &str, settings: &str, solution: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", format!("input = '''\n{shape}'''\n{settings}\n"));
    workspace.write("problems/p/main.py", solution);
    workspace
}

/// Of the cases in that folder whose inputs start so.
fn answers(workspace: &Workspace, folder: &str, start: &str) -> Vec<String> {
    let files = contents(workspace);
    let inputs = files.iter().filter(|(name, text)| {
        name.starts_with(folder) && name.ends_with(".in") && text.starts_with(start.as_bytes())
    });
    inputs.map(|(name, _)| workspace.read(&name.replace(".in", ".out")).trim().to_owned()).collect()
}

#[test]
fn the_largest_cases_of_each_group_get_both_answers() {
    if !has(&["python3"]) {
        return;
    }
    let groups =
        "[[groups]]\nname = 'a'\nwhere = 'n <= 40'\ngenerate = 16\n[[groups]]\nname = 'b'\ngenerate = 16";
    let workspace = problem("n = 1..90\nints(n, 1..1e9)", groups, IS_SORTED);
    workspace.judge(&["gen"]).exits(0);
    for (folder, start) in [("problems/p/a", "40\n"), ("problems/p/b", "90\n")] {
        let answers = answers(&workspace, folder, start);
        let yes = answers.iter().filter(|answer| *answer == "YES").count();
        assert!(answers.len() >= 10 && (4..=6).contains(&yes), "{answers:?}");
    }
    workspace.judge(&["verify"]).exits(0).says("0 errors, 0 warnings");
}

#[test]
fn the_cases_depend_neither_on_jobs_nor_on_which_were_made_before() {
    if !has(&["python3"]) {
        return;
    }
    let shape = "n = 1..30\nints(n, 1..1e9)";
    let at_once = problem(shape, "generate = 14", HAS_REPEAT);
    at_once.judge(&["gen", "-j", "4"]).exits(0);
    let in_steps = problem(shape, "generate = 6", HAS_REPEAT);
    in_steps.judge(&["gen", "-j", "1"]).exits(0);
    in_steps.write("problems/p/problem.toml", at_once.read("problems/p/problem.toml"));
    in_steps.judge(&["gen", "-j", "2"]).exits(0).says("16 files created");
    assert_eq!(contents(&in_steps), contents(&at_once));

    for name in ["gen-07.in", "gen-07.out", "gen-11.in", "gen-11.out"] {
        fs::remove_file(in_steps.path(&format!("problems/p/{name}"))).unwrap();
    }
    in_steps.judge(&["gen"]).exits(0).says("4 files created");
    assert_eq!(contents(&in_steps), contents(&at_once));
}

#[test]
fn the_cases_do_not_depend_on_which_answers_were_there() {
    if !has(&["python3"]) {
        return;
    }
    let [at_once, in_steps] =
        [16, 8].map(|count| problem("n = 1..30\nints(n, 1..1e9)", &format!("generate = {count}"), IS_SORTED));
    at_once.judge(&["gen"]).exits(0);
    in_steps.judge(&["gen"]).exits(0);
    for name in contents(&in_steps).keys().filter(|name| name.ends_with(".out")) {
        fs::remove_file(in_steps.path(name)).unwrap();
    }
    in_steps.write("problems/p/problem.toml", at_once.read("problems/p/problem.toml"));
    in_steps.judge(&["gen"]).exits(0);
    assert_eq!(contents(&in_steps), contents(&at_once));
}

#[test]
fn a_comment_in_the_shape_makes_no_steered_case_stale() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("n = 1..30\nints(n, 1..1e9)", "generate = 10", IS_SORTED);
    workspace.judge(&["gen"]).exits(0);
    let settings = workspace.read("problems/p/problem.toml").replace("1..30", "1..30  # the length");
    workspace.write("problems/p/problem.toml", settings).judge(&["verify"]).exits(0);
}

#[test]
fn a_problem_with_one_answer_still_gets_all_its_cases() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("n = 1..30\nints(n, 1..1e9)", "generate = 8", "print('NO')");
    workspace.judge(&["gen"]).exits(0).says("16 files created");
}

/// With a number of runs, the search does not end at a time.
#[track_caller]
fn is_too_slow(shape: &str, name: &str, solution: &str) -> Run {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", format!("input = '''\n{shape}'''\ntime_limit = 1\n"));
    workspace.write(&format!("problems/p/{name}"), solution);
    let run = workspace.json(&["stress", "p", "--max", "--seed", "1", "--runs", "3000"]);
    run.exits(1).verdicts("TLE");
    workspace.judge(&["shape", "p", "--check", "problems/p/stress-1.in"]).exits(0);
    run
}

#[test]
fn max_beats_a_union_find_without_balancing() {
    if !has(&["python3"]) {
        return;
    }
    let solution = "n, q = map(int, input().split())
parent = list(range(n + 1))
def find(v):
    while parent[v] != v: v = parent[v]
    return v
for _ in range(q):
    kind, a, b = map(int, input().split())
    if kind == 0: parent[find(a)] = find(b)
    else: print('YES' if find(a) == find(b) else 'NO')
";
    is_too_slow("n = 1..3e4, q = 1..3e4\nrepeat q\n  0..1, 1..n, 1..n", "main.py", solution);
}

#[test]
fn max_beats_a_bellman_ford_that_stops_early() {
    if !has(&["python3"]) {
        return;
    }
    let solution = "n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
far = [10**18] * (n + 1)
far[1], changed = 0, True
while changed:
    changed = False
    for a, b, w in edges:
        if far[a] + w < far[b]: far[b], changed = far[a] + w, True
print(*far[1:])
";
    is_too_slow(
        "n = 1..1e4, m = 0..2e4\ngraph(n, m, 'directed', 'disconnected'), 1..1e9",
        "main.py",
        solution,
    );
}

#[test]
fn max_beats_a_naive_substring_search() {
    if !has(&["python3"]) {
        return;
    }
    let solution = "text, pattern = input(), input()
def find():
    for start in range(len(text) - len(pattern) + 1):
        for index, letter in enumerate(pattern):
            if text[start + index] != letter: break
        else: return start
    return -1
print(find())
";
    // Even the least size that the search may choose is then well past what a busy machine adds to a run.
    is_too_slow("word(1..1e5, 'a-z')\nword(1..1e5, 'a-z')", "main.py", solution);
}

#[test]
fn max_climbs_to_an_input_that_no_fixed_way_makes() {
    // Each list that strictly alternates between a rise and a fall makes it three times as slow.
    let solution = r#"#include <stdio.h>
#include <time.h>
int main(void) {
  int n, a[64];
  double work = 0.006;
  scanf("%d", &n);
  for (int list = 0; list < 5; list++) {
    int turns = 0;
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    for (int i = 2; i < n; i++) turns += 1.0 * (a[i] - a[i - 1]) * (a[i - 1] - a[i - 2]) < 0;
    if (turns == n - 2) work *= 3;
  }
  while (clock() < work * n / 64 * CLOCKS_PER_SEC) {}
}
"#;
    if has(&["gcc"]) {
        let shape = format!("n = 32..64\n{}", "ints(n, 1..1e9)\n".repeat(5));
        is_too_slow(&shape, "main.c", solution).says("mutations");
    }
}

#[test]
fn each_scored_group_has_its_smallest_input() {
    if !has(&["python3"]) {
        return;
    }
    let groups = "[[groups]]\nname = 'a'\npoints = 1\nwhere = 'n <= 9'\ngenerate = 4\n\
                  [[groups]]\nname = 'b'\npoints = 1\ninput = 'n = 1..99'\ngenerate = 4";
    let workspace = problem("n = 1..99", groups, "print(input())");
    workspace.judge(&["gen"]).exits(0);
    assert_eq!(["a", "b"].map(|group| workspace.read(&format!("problems/p/{group}/gen-01.in"))), ["1\n"; 2]);
    workspace.judge(&["verify"]).exits(0).says("0 errors, 0 warnings");
}

#[test]
fn max_counts_its_mutations_among_the_runs_and_passes_a_quick_solution() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("n = 1..300\nints(n, 1..1e9)", "time_limit = 10", IS_SORTED);
    workspace.judge(&["stress", "p", "--max", "--runs", "30"]).exits(0).says("6 mutations at n = ");
    workspace.judge(&["stress", "p", "--max", "--runs", "24"]).exits(0).never_says("mutation");
    assert!(!workspace.path("problems/p/stress-1.in").exists());
}
