//! Scored problems.

use serde_json::{Value, json};

use crate::harness::{Run, Workspace, has};
use crate::stage::{ACTOR, problem};

const RIGHT: &str = "say 42";
const WRONG: &str = "say 0";

/// The first solution's score, then each group's name, verdict and score.
fn scores(run: &Run) -> String {
    let result = run.result();
    let groups = result["groups"].as_array().unwrap_or_else(|| panic!("{run:#?}"));
    let group = |group: &Value| format!(", {} {} {}", group["name"], group["verdict"], group["score"]);
    let groups: String = groups.iter().map(group).collect();
    format!("{}/{}{groups}", result["score"], result["max_score"]).replace('"', "")
}

fn case_scores(run: &Run) -> Value {
    run.result()["cases"].as_array().unwrap().iter().map(|case| case["score"].clone()).collect()
}

fn with_cases(workspace: Workspace, cases: &[(&str, &str)]) -> Workspace {
    for (name, script) in cases {
        workspace.case(&format!("problems/p/{name}"), format!("{script}\n"), "42\n");
    }
    workspace
}

/// The package `p`. Each settings file is given by its folder under `data`.
fn package(metadata: &str, file: &str, settings: &[(&str, &str)], cases: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("p/problem.yaml", format!("type: scoring\nlimits: {{time_limit: 5}}\n{metadata}"));
    for (folder, keys) in settings {
        workspace.write(&format!("p/data/{folder}/{file}"), keys);
    }
    for (name, script) in cases {
        workspace.write(&format!("p/data/{name}.in"), format!("{script}\n"));
        workspace.write(&format!("p/data/{name}.ans"), "42\n");
    }
    workspace.write("p/submissions/partially_accepted/a.rs", ACTOR);
    workspace
}

fn legacy(metadata: &str, settings: &[(&str, &str)], cases: &[(&str, &str)]) -> Workspace {
    package(metadata, "testdata.yaml", settings, cases)
}

fn current(settings: &[(&str, &str)], cases: &[(&str, &str)]) -> Workspace {
    package("problem_format_version: 2025-09", "test_group.yaml", settings, cases)
}

const THREE_GROUPS: &str = r#"
groups = [
    { name = "a", points = 20 },
    { name = "b", points = 30, scoring = "sum" },
    { name = "c", points = 50, needs = ["b"], cases = ["c/*", "a"] },
]
"#;

#[test]
fn a_group_earns_its_worst_or_mean_share_if_what_it_needs_is_accepted() {
    let cases =
        [("sample", RIGHT), ("a/1", RIGHT), ("b/1", WRONG), ("b/2", RIGHT), ("b/3", RIGHT), ("c/1", RIGHT)];
    let workspace = with_cases(problem(THREE_GROUPS, &[]), &cases);
    let run = workspace.json(&[]);
    assert_eq!(
        scores(run.exits(1).verdicts("WA").never_says("no group")),
        "40/100, a AC 20, b WA 20, c AC 0"
    );
    assert_eq!(case_scores(&run), json!([1, 1, 0, 1, 1, 1]));
    let table = "\n\
        p      score      a      b        c\n      \
              of 100  of 20  of 30    of 50\n\
        p.rs      40     20  WA 20  needs b\n";
    workspace.judge(&[]).says("40/100").says(table);
    let narrow = Run::of(workspace.command(&[]).env("COLUMNS", "24"));
    narrow.says("p.rs  WA 20  needs b\n");
    workspace
        .judge(&["--format", "junit"])
        .says(r#"name="score" value="40""#)
        .says(r#""group.b.max_score" value="30""#);

    let workspace = with_cases(workspace, &[("b/1", RIGHT), ("stray", RIGHT)]);
    let run = workspace.json(&[]);
    assert_eq!(scores(run.exits(0).says("earn no points: stray")), "100/100, a AC 20, b AC 30, c AC 50");
    assert_eq!(
        scores(workspace.json(&["--case", "a/*"]).exits(0)),
        "null/100, a AC 20, b SKIP null, c SKIP null"
    );
    assert!(scores(&workspace.submit("broken.rs", "fn main() {", &[])).starts_with("0/100, a CE 0"));
}

#[test]
fn a_problem_without_points_has_no_scores() {
    let workspace = with_cases(problem("[[groups]]\nname = 'a'", &[]), &[("a/1", RIGHT)]);
    let run = workspace.json(&[]);
    assert_eq!((scores(run.exits(0)), case_scores(&run)), ("null/null".into(), json!([null])));
    workspace.judge(&[]).never_says("score");
}

#[test]
fn a_share_of_a_case_is_a_share_of_its_group() {
    let share = |share: &str| format!("{RIGHT}\nsay {share}");
    let (half, quarter, all) = (share("0.5"), share("0.25"), share("1"));
    let cases = [("a/1", &*half), ("a/2", &*quarter), ("b/1", &*half), ("b/2", &*all), ("c/1", &*all)];
    let workspace = with_cases(problem(&format!("protocol = 'cms'{THREE_GROUPS}"), &["checker"]), &cases);
    let run = workspace.json(&[]);
    assert_eq!(scores(run.exits(1).verdicts("PA")), "27.5/100, a PA 5, b PA 22.5, c PA 0");
    assert_eq!(case_scores(&run), json!([0.5, 0.25, 0.5, 1, 1]));
    workspace.judge(&[]).says("50% of its points");
}

#[test]
fn an_expected_score_passes_or_fails_like_an_expected_verdict() {
    let workspace = with_cases(problem("", &[]), &[("a/1", RIGHT), ("b/1", WRONG), ("c/1", RIGHT)]);
    let expecting =
        |score: &str| workspace.write("problems/p/problem.toml", format!("{THREE_GROUPS}[scores]\n{score}"));
    assert_eq!(expecting("'p.rs' = 20").json(&[]).exits(0).results("expected"), ["20"]);
    workspace.json(&["--fail-fast"]).exits(0);
    expecting("'p.rs' = 50").judge(&[]).exits(1).says("it scored 20, but is expected to score 50");
    workspace.judge(&["--format", "junit"]).exits(1).says(r#"failures="1""#);
    expecting("'p.rs' = 101").judge(&[]).exits(2).says("problem.toml:8: no solution can score more than 100");
    expecting("'q.rs' = 20").judge(&[]).exits(2).says("problem.toml:8: q.rs is not among the solutions");

    std::fs::remove_file(workspace.path("solutions/p.rs")).unwrap();
    expecting("'a.rs' = 20")
        .write("solutions/p/run_time_error/a.rs", ACTOR)
        .json(&[])
        .exits(1)
        .says("filed as RE");
    std::fs::rename(
        workspace.path("solutions/p/run_time_error"),
        workspace.path("solutions/p/partially_accepted"),
    )
    .unwrap();
    expecting("").json(&[]).exits(0);
    workspace.case("problems/p/a/1", WRONG, "42").json(&[]).exits(1).says("but it scored 0");
    workspace.case("problems/p/a/1", RIGHT, "42").case("problems/p/b/1", RIGHT, "42");
    workspace.json(&[]).exits(1).says("but it scored 100");
}

#[test]
fn skipping_costs_no_points_whatever_the_number_of_workers() {
    let settings = r#"time_limit = 0.2
        groups = [
            { name = "a", points = 10 },
            { name = "b", points = 20, scoring = "sum" },
            { name = "c", points = 30, needs = "a" },
            { name = "d", points = 40 },
        ]
        scores = { "p.rs" = 50 }"#;
    let cases =
        [("a/1", "spin"), ("a/2", RIGHT), ("b/1", "spin"), ("b/2", RIGHT), ("c/1", RIGHT), ("d/1", RIGHT)];
    let workspace = with_cases(problem(settings, &[]), &cases);
    for jobs in ["1", "6"] {
        let run = workspace.json(&["-j", jobs]);
        assert_eq!(run.exits(0).cases("verdict").join(" "), "TLE SKIP TLE AC SKIP AC");
        assert_eq!(scores(&run), "50/100, a TLE 0, b TLE 10, c SKIP 0, d AC 40");
    }
    assert_eq!(workspace.json(&["--all-cases"]).exits(0).cases("verdict").join(" "), "TLE AC TLE AC AC AC");
}

#[test]
fn bad_groups_are_named_with_their_file_and_cause() {
    let table = [
        ("{ name = 'b' }", "the group `b` has no cases; put some"),
        ("{ name = 'b', generate = 3 }", "the group `b` has no cases yet; run `judge gen p`"),
        ("{ name = 'a', cases = ['a/*', 'x*'] }", "no cases that match `x*`"),
        ("{ name = 'a', needs = ['b'] }, { name = 'b', needs = ['a'] }", "circle: a needs b needs a"),
        ("{ name = 'a', needs = ['aa'] }", "unknown group `aa`"),
        ("{ name = 'a' }, { name = 'A' }", "two groups are named `A`"),
        ("{ name = '../a' }", "cannot be `../a`"),
        ("{ name = 'a', points = -1 }", "`points` must be a number from 0 up"),
        ("{ name = 'a', points = nan }", "`points` must be a number from 0 up"),
        ("{ name = 'a', scoring = 'avg' }", "unknown value `avg`"),
        ("{ name = 'a', point = 1 }", "did you mean `points`"),
        ("{ name = 'a', generate = 0 }", "`generate` must be from 1"),
        ("{ name = 'a', generate = [''] }", "is not a command"),
    ];
    let workspace = with_cases(problem("", &[]), &[("a/1", RIGHT)]);
    for (groups, cause) in table {
        workspace.write("problems/p/problem.toml", format!("\ngroups = [{groups}]"));
        workspace.judge(&[]).exits(2).says("problem.toml:2: ").says(cause);
    }
    workspace
        .write("problems/p/problem.toml", "scores = { 'p.rs' = 1 }")
        .judge(&[])
        .exits(2)
        .says("has no points");
}

#[test]
fn generators_and_validators_are_no_solutions() {
    let workspace =
        with_cases(problem("generate = ['big.rs 5 {seed}']", &["big", "validator"]), &[("1", RIGHT)]);
    workspace.json(&[]).verdicts("AC").never_says("big.rs").never_says("validator");
}

const OLYMPIAD: &[(&str, &str)] = &[
    (".", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
    ("sample", "accept_score: 0\ngrader_flags: first_error"),
    ("secret", "grader_flags: first_error accept_if_any_accepted"),
    ("secret/a", "on_reject: break\naccept_score: 40\nrange: 0 40\ngrader_flags: min"),
    ("secret/b", "on_reject: break\naccept_score: 60\nrange: 0 60\ngrader_flags: min"),
];

#[test]
fn a_legacy_package_adds_up_as_its_folders_say() {
    let cases = [("sample/1", WRONG), ("secret/a/1", RIGHT), ("secret/b/1", RIGHT), ("secret/b/2", WRONG)];
    let run = legacy("", OLYMPIAD, &cases).json(&["p"]);
    assert_eq!(scores(run.exits(0)), "40/100, sample WA 0, secret/a AC 40, secret/b WA 0");
    assert_eq!(case_scores(&run), json!([0, 40, 60, 0]));

    // The cases after a break are left out of the mean, and a package must accept a partial score.
    let cases = [("secret/1", RIGHT), ("secret/2", WRONG), ("secret/3", RIGHT)];
    let table = [
        ("", "1/3", 1),
        ("on_reject: continue\ngrader_flags: always_accept", "2/3", 0),
        ("accept_score: 9\nreject_score: 1\ngrader_flags: avg always_accept", "5/9", 0),
        ("accept_score: 9\ngrader_flags: min max accept_if_any_accepted", "9/9", 1),
        ("range: 5 6\ngrader_flags: always_accept", "null/null", 2),
        ("range: 5", "null/null", 2),
    ];
    for (keys, score, status) in table {
        let run = legacy("", &[(".", keys)], &cases).json(&["p"]);
        let result = run.exits(status).result();
        assert_eq!(format!("{}/{}", result["score"], result["max_score"]), score, "{keys}");
    }
}

#[test]
fn a_legacy_validator_gives_points_and_a_custom_grader_adds_them_up() {
    let giving = |points: &str| format!("{RIGHT}\nfeedback score.txt {points}; accept");
    let cases = [("secret/a/1", &*giving("40")), ("secret/b/1", &*giving("15"))];
    let workspace = legacy("validation: custom score", OLYMPIAD, &cases);
    let run = workspace.write("p/output_validators/v.rs", ACTOR).json(&["p"]);
    assert_eq!(scores(run.exits(0).verdicts("PA")), "55/100, secret/a AC 40, secret/b PA 15");
    // The format asks only for accepted outputs in `accepted`, but the user's own solution must get it all.
    workspace.write("p/submissions/accepted/a.rs", ACTOR).json(&["p"]).exits(0).verdicts("PA PA");
    workspace.write("mine.rs", ACTOR).json(&["p", "-s", "mine.rs"]).exits(1).verdicts("PA");

    workspace.write("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2");
    workspace.judge(&["p"]).exits(2).says("secret/testdata.yaml asks for a custom grader");
    if has(&["python3"]) {
        for group in ["a", "b"] {
            workspace.write(&format!("p/data/secret/{group}/testdata.yaml"), "grading: default");
        }
        let grader =
            "import sys\nprint('AC', min(float(x.split()[1]) for x in sys.stdin) * int(sys.argv[1]))";
        let run = workspace.write("p/graders/g.py", grader).json(&["p", "-s", "mine.rs"]);
        assert!(scores(run.exits(1).verdicts("PA").says("it scored 30 of 100")).starts_with("30/100"));
        workspace.write("p/graders/g.py", "print('fine')").json(&["p"]).exits(2).says("g.py printed `fine`");
    }

    let workspace = legacy("validation: custom score", &[], &[("secret/1", "say 42\naccept")]);
    workspace.write("p/output_validators/v.rs", ACTOR).json(&["p"]).exits(2).says("wrote no score.txt");
    workspace.write("p/data/secret/1.in", "\nfeedback score.txt 0; reject").json(&["p"]).verdicts("WA");
}

#[test]
fn a_case_that_is_linked_into_several_groups_runs_once() {
    let clock = "fn main() { eprint!(\"{:?}\", std::time::SystemTime::now()); print!(\"42\") }";
    let workspace = legacy("", OLYMPIAD, &[("secret/a/1", ""), ("secret/b/2", "")]);
    // This is how Git on Windows checks out a link.
    workspace.write("p/data/secret/b/1.in", "../a/1.in").write("p/data/secret/b/1.ans", "../a/1.ans");
    #[cfg(unix)]
    for extension in ["in", "ans"] {
        let link = workspace.path(&format!("p/data/secret/b/1.{extension}"));
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(format!("../a/1.{extension}"), link).unwrap();
    }
    let run = workspace.write("clock.rs", clock).json(&["p", "-s", "clock.rs", "-j", "3"]);
    let times = run.exits(0).cases("stderr");
    assert!(times[0] == times[1] && times[0] != times[2], "{times:?}");
    assert_eq!(case_scores(&run), json!([40, 60, 60]));
}

#[test]
fn a_current_package_has_groups_multipliers_and_expected_scores() {
    let settings = [
        ("secret/a", "max_score: 20"),
        ("secret/b", "max_score: 30\nscore_aggregation: sum\nrequire_pass: [sample, secret/a]"),
        ("secret/c", "max_score: 50\nscore_aggregation: min"),
    ];
    let cases = [
        ("sample/1", "\naccept"),
        ("secret/a/1", "\naccept"),
        ("secret/b/1", "\nfeedback score.txt 5; accept"),
        ("secret/b/2", "\naccept"),
        ("secret/c/1", "\nfeedback score_multiplier.txt 0.5; accept"),
        ("secret/c/2", "\naccept"),
    ];
    let workspace = current(&settings, &cases);
    let run = workspace.write("p/output_validator/v.rs", ACTOR).json(&["p"]);
    assert_eq!(scores(run.exits(0)), "65/100, sample AC 0, secret/a AC 20, secret/b PA 20, secret/c PA 25");
    let table = [
        ("score: 65", 0, ""),
        ("score: [60, 70], permitted: [AC], secret/c: {score: 25}", 0, ""),
        ("score: [70, 80]", 1, "expected to score from 70 to 80"),
        ("'secret/{a,c}': {score: 20}", 1, "it scored 25 in secret/c"),
        ("secret/x: {score: 20}", 2, "submissions.yaml: a score is stated for `secret/x`"),
    ];
    for (keys, status, words) in table {
        workspace.write("p/submissions/submissions.yaml", format!("'*/a.rs': {{{keys}}}"));
        workspace.json(&["p"]).exits(status).says(words);
    }
    workspace.write("p/submissions/submissions.yaml", "").write("p/data/sample/1.in", "\nreject");
    assert!(scores(&workspace.json(&["p"])).starts_with("45/100"));

    for (case, script, fault) in [
        ("a/1", "feedback score.txt 1; accept", "only pass or fail"),
        ("b/1", "feedback score.txt 16; accept", "gave 16 points, which is outside 0 to 15"),
        ("b/2", "feedback score.txt 1; reject", "rejected the output, but gave a score"),
        ("c/1", "feedback score_multiplier.txt half; accept", "no number in score_multiplier.txt"),
    ] {
        workspace
            .write(&format!("p/data/secret/{case}.in"), format!("\n{script}"))
            .json(&["p"])
            .exits(2)
            .says(fault);
    }
}

#[test]
fn a_current_package_without_groups_shares_out_100_points() {
    let cases = [("secret/1", RIGHT), ("secret/x/2", RIGHT), ("secret/x/3", WRONG), ("secret/y/4", RIGHT)];
    assert_eq!(scores(current(&[], &cases).json(&["p"]).exits(0)), "75/100, secret WA 75");
    current(&[("secret/x", "max_score: 5")], &cases).judge(&["p"]).exits(2).says("secret/1 is in none");
    let late = [("secret/x", "max_score: 5\nrequire_pass: secret/y"), ("secret/y", "max_score: 5")];
    current(&late, &cases[1..])
        .judge(&["p"])
        .exits(2)
        .says("x/test_group.yaml: require_pass names `secret/y`");
    let draft =
        [("secret/x", "scoring: {score: 30, aggregation: min}"), ("secret/y", "scoring: {score: 70}")];
    let workspace = package("problem_format_version: 2025-09", "testdata.yaml", &draft, &cases[1..]);
    assert_eq!(scores(&workspace.json(&["p"])), "70/100, secret/x WA 0, secret/y AC 70");
}

#[test]
fn a_hunt_finds_a_partial_result_and_gives_no_score() {
    let settings = "protocol = 'cms'\ninput = 'n = 1..3'\ngroups = [{ name = 'a', points = 10 }]";
    let workspace = Workspace::new();
    let checker = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(3).unwrap()).unwrap();
        println!("{}", if output == "best" { 1.0 } else { 0.5 });
    }"#;
    workspace.write("p/problem.toml", settings).write("p/checker.rs", checker).case("p/a/1", "1", "best");
    workspace.write("p/brute.rs", r#"fn main() { print!("best") }"#).write("p/a.rs", "fn main() {}");
    assert_eq!(scores(workspace.json(&["stress", "p"]).exits(1).verdicts("PA")), "null/null");
}
