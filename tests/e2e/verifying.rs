//! `judge verify`.

use crate::generating::{SUM, contents, problem, set};
use crate::harness::{Run, Workspace, has};

/// Checks the findings: each is its severity, its case or `-`, and a part of its message.
#[track_caller]
pub fn finds(workspace: &Workspace, status: i32, expected: &[[&str; 3]]) -> Run {
    let before = contents(workspace);
    let run = workspace.json(&["verify"]);
    assert_eq!(contents(workspace), before);
    let document = run.exits(status).document();
    assert_eq!(document["ok"], status == 0);
    let findings = document["findings"].as_array().unwrap();
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (finding, [severity, case, part]) in findings.iter().zip(expected) {
        assert_eq!([&finding["problem"], &finding["severity"]], ["p", severity], "{findings:#?}");
        assert_eq!(finding["case"].as_str().unwrap_or("-"), *case, "{findings:#?}");
        assert!(finding["message"].as_str().unwrap().contains(part), "no `{part}` in {findings:#?}");
    }
    run
}

/// With cases that reach every bound, and so with no finding.
pub fn sound(settings: &str) -> Workspace {
    let workspace = problem(settings);
    workspace.case("problems/p/least", "1\n1\n", "1\n");
    workspace.case("problems/p/most", format!("50\n{}\n", ["1000"; 50].join(" ")), "50000\n");
    workspace
}

#[test]
fn the_shipped_problems_are_sound() {
    let run = Workspace::with_examples().json(&["verify"]);
    let document = run.exits(0).document();
    assert_eq!(document["problems"].as_array().unwrap().len(), 3);
    assert_eq!(document["findings"], serde_json::json!([]));
}

#[test]
fn inputs_are_held_against_their_groups_and_the_validators() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("[[groups]]\nname = 'small'\nwhere = 'n <= 3'");
    workspace.case("problems/p/small/1", "2\r\n5 6\r\n", "11\r\n").case(
        "problems/p/small/2",
        "4\n1 1 1 1\n",
        "4\n",
    );
    workspace.case("problems/p/copy", "2\n5 6\n", "11\n").case("problems/p/wide", "1\n1001\n", "1001\n");
    workspace.case("problems/p/unlucky", "1\n13\n", "13\n").write("problems/p/open.in", "1\n2\n");
    workspace.write("problems/p/validator.py", "input()\nexit('not 13' if input() == '13' else 42)\n");
    workspace.write("problems/p/format.ctd", "INT(1, 50) NEWLINE\n");
    finds(
        &workspace,
        1,
        &[
            ["error", "open", "it has no answer"],
            ["error", "small/2", "in the group `small`"],
            ["error", "unlucky", "validator.py refuses it (exit code 1): not 13"],
            ["error", "wide", "line 2, column 1: 1001 is outside 1..1000"],
            [
                "warning",
                "-",
                "no case of the group `small` reaches the upper bound 3 of `n` (problems/p/problem.toml:2)",
            ],
            ["warning", "small/1", "a duplicate of that of copy"],
            ["warning", "-", "format.ctd was not run"],
        ],
    );
}

#[test]
fn bounds_that_no_case_reaches_are_only_warnings() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    workspace.case("problems/p/1", "1\n1000\n", "1000\n");
    let unreached =
        ["upper bound 50 of `n` (problems/p/problem.toml:2); the most is 1", "lower bound 1 of `a`"];
    finds(&workspace, 0, &unreached.map(|part| ["warning", "-", part]));
    workspace.write("problems/p/problem.toml", "");
    finds(&workspace, 0, &[["warning", "-", "nothing checks the inputs"]]);
}

#[test]
fn generated_files_are_stale_only_if_they_would_now_differ() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = 3");
    finds(&workspace, 1, &[["error", "-", "run `judge gen p`"]]);
    workspace.judge(&["gen"]).exits(0);
    workspace.write("problems/p/sum.py", format!("{SUM}# The same answers.\n"));
    finds(&workspace, 0, &[]);
    // A second solution leaves the reference unclear, which matters only for new answers.
    workspace.write("problems/p/second.py", SUM);
    finds(&workspace, 0, &[]);
    finds(set(&workspace, "generate = 4"), 1, &[["error", "-", "gen-04.in is missing"]]);
    finds(set(&workspace, "generate = 2"), 1, &[["error", "gen-03", "no longer asked for"]; 2]);
    workspace
        .write("problems/p/problem.toml", "input = \"\"\"\nn = 1..50\nints(n, 1..1000)\"\"\"\ngenerate = 3");
    finds(&workspace, 0, &[]);
    set(&workspace, "generate = 3\nreference = 'sum.py'").write("problems/p/gen-03.in", "1\n2\n");
    workspace.judge(&["verify"]).exits(1).says("gen-03.out is stale").says("gen-03.in was edited");
}

#[test]
fn the_checker_must_accept_each_answer_and_reject_junk() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("protocol = 'testlib'");
    let read = "import sys\noutput, answer = (open(path).read().split() for path in sys.argv[2:4])\n";
    let with_rule = |rule: &str| workspace.write("problems/p/checker.py", format!("{read}exit({rule})\n"));
    finds(with_rule("output != answer"), 0, &[]);
    finds(with_rule("0"), 1, &[["error", "least", "accepts junk"]]);
    finds(
        with_rule("any(a != b for a, b in zip(output, answer))"),
        1,
        &[["error", "least", "accepts an empty output"]],
    );
    finds(with_rule("3 * (output != answer)"), 0, &[["warning", "least", "fails on junk"]]);
    let rejected = [
        ["error", "most", "does not accept the case's own answer"],
        ["error", "most", "sum.py is expected to get AC"],
    ];
    finds(with_rule("output != ['1']"), 1, &rejected);
    workspace.write("problems/p/validator.cpp", "not a program");
    with_rule("output != answer").judge(&["verify"]).exits(2).says("the validator problems/p/validator.cpp");
}

#[test]
fn a_wrong_solution_that_passes_gets_the_input_that_would_catch_it() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("");
    workspace
        .write("problems/p/wrong_answer/first.py", "n = int(input())\nprint(n * int(input().split()[0]))\n");
    let run =
        finds(&workspace, 1, &[["error", "-", "first.py passes every case, but is expected to get WA"]]);
    run.says("this input would catch it, with WA").says(r":\n2\n");
    let validator = "n = int(input())\nif len(set(input().split())) > 1: import absent\n";
    let run = workspace.write("problems/p/validator.py", validator).judge(&["verify"]);
    run.says("the hunt for an input that would catch it failed").says("absent").never_says("found no input");
    std::fs::remove_file(workspace.path("problems/p/validator.py")).unwrap();
    finds(workspace.case("problems/p/mixed", "2\n1 2\n", "3\n"), 0, &[]);
}

#[test]
fn times_are_drawn_against_the_limit_with_the_range_that_would_do() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("time_limit = 0.5");
    let busy = |seconds: f64| {
        let wait =
            format!("import time\nif input() == '50':\n    while time.process_time() < {seconds}: pass");
        SUM.replacen("input()", &wait, 1)
    };
    workspace.write("problems/p/time_limit_exceeded/slow.py", busy(0.6));
    workspace.write("problems/p/near.py", busy(0.3));
    let warnings = [["warning", "most", "near.py takes"], ["warning", "most", "slow.py takes only"]];
    let document = finds(&workspace, 0, &warnings).document();
    let range = ["least_time_limit_ms", "most_time_limit_ms"]
        .map(|field| document["problems"][0][field].as_f64().unwrap());
    assert!(range[0] >= 600.0 && (400.0..500.0).contains(&range[1]), "{range:?}");

    workspace.write("problems/p/near.py", SUM).write("problems/p/time_limit_exceeded/slow.py", busy(5.0));
    let run = workspace.judge(&["verify"]);
    run.exits(0).says("to at least 1.00 s separates right from slow; it is 0.5 s");
    run.says(&format!("TLE    ≥ 1.50 s  {0}│{0}\n", "█".repeat(20)));
}

#[cfg(unix)]
#[test]
fn an_icpc_package_has_its_own_validators_and_may_link_a_case() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: P\nlimits:\n  time_limit: 5\n"),
        ("input_validators/most.py", "import sys\nexit(42 if int(input()) <= int(sys.argv[1]) else 0)\n"),
        ("input_validators/format.viva", "<n>;\n"),
        ("submissions/accepted/sum.py", SUM),
        ("data/secret/a/test_group.yaml", "input_validator_args: ['1']\n"),
        ("data/secret/b/test_group.yaml", "input_validator_args: ['2']\n"),
        ("data/secret/b/1.in", "2\n1 2\n"),
        ("data/secret/b/1.ans", "3\n"),
        ("data/invalid_input/test_group.yaml", "input_validator_args: ['2']\n"),
        ("data/invalid_input/long.in", "3\n1 1 1\n"),
        ("data/invalid_input/short.in", "2\n1\n"),
    ] {
        workspace.write(&format!("problems/p/{name}"), text);
    }
    for name in ["1.in", "1.ans"] {
        let link = workspace.path(&format!("problems/p/data/secret/a/{name}"));
        std::os::unix::fs::symlink(format!("../b/{name}"), link).unwrap();
    }
    let refused = ["error", "secret/a/1", "most.py refuses it (exit code 0)"];
    finds(&workspace, 1, &[refused, ["warning", "-", "format.viva was not run"]]);
    std::fs::remove_file(workspace.path("problems/p/input_validators/format.viva")).unwrap();
    finds(&workspace, 1, &[refused, ["error", "invalid_input/short", "no validator refuses it"]]);
}

#[test]
fn an_interactive_problem_gets_inputs_only_and_its_interactor_must_reject_junk() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = 2\nprotocol = 'testlib'");
    let asks = "import sys\ntext = open(sys.argv[1]).read()\nprint(text, end='', flush=True)\nreply = sys.stdin.readline()\n";
    let is_wrong = "reply.split() != [str(sum(map(int, text.split()[1:])))]";
    workspace.write("problems/p/interactor.py", format!("{asks}exit({is_wrong})\n"));
    workspace.judge(&["gen"]).exits(0).says("2 files created");
    finds(&workspace, 0, &[]);
    finds(
        workspace.write("problems/p/interactor.py", asks),
        1,
        &[["error", "-", "the interactor accepts junk"]],
    );
}

#[test]
fn a_solution_that_scores_too_much_is_hunted_within_the_group_that_it_should_fail() {
    if !has(&["python3"]) {
        return;
    }
    let groups = "[[groups]]\nname = 'one'\npoints = 10\nwhere = 'n == 1'\ngenerate = 2\n\
                  [[groups]]\nname = 'few'\npoints = 20\nwhere = 'n <= 3 and a >= 998'\ngenerate = 2\n\
                  [[groups]]\nname = 'all'\npoints = 70\ngenerate = 4";
    let with_score = |score: u32| format!("{groups}\n[scores]\n'first.py' = {score}");
    let workspace = problem(&with_score(30));
    workspace.write("problems/p/first.py", "n = int(input())\nprint(n * int(input().split()[0]))\n");
    workspace.judge(&["gen"]).exits(0);
    assert_eq!(finds(&workspace, 0, &[]).document()["problems"][0]["solutions"][0]["score"], 30.0);

    let too_much = [[
        "error",
        "-",
        "first.py: it scored 30, but is expected to score 10\nthis input for the group `few`",
    ]];
    finds(set(&workspace, &with_score(10)), 1, &too_much).says("would catch it, with WA");
    finds(set(&workspace, &with_score(50)), 1, &[["error", "-", "it scored 30"]]).never_says("hunt");
}
