//! Nothing that could be a solution, a case or a setting is passed over in silence.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::harness::{Run, Workspace, has};

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const WRONG: &str = "print(0)\n";

/// A problem with one case and a right solution in this folder.
fn solved(workspace: &Workspace, dir: &str) {
    workspace.case(&format!("{dir}/1"), "1 2\n", "3\n").write(&format!("{dir}/main.py"), RIGHT);
}

fn package(workspace: &Workspace, dir: &str) {
    workspace.write(&format!("{dir}/problem.yaml"), "").write(&format!("{dir}/.timelimit"), "5");
    workspace
        .write(&format!("{dir}/data/secret/1.in"), "1 2\n")
        .write(&format!("{dir}/data/secret/1.ans"), "3\n");
    workspace.write(&format!("{dir}/submissions/accepted/a.py"), RIGHT);
}

fn piped(workspace: &Workspace, arguments: &[&str], text: &str) -> Run {
    let mut command = workspace.command(arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_comment_imports_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    solved(&workspace, ".");
    workspace.write("main.py", format!("# no need to import a library\n{RIGHT}")).write("a.py", WRONG);
    workspace.json(&[]).verdicts("WA AC").exits(1);
}

#[test]
fn files_that_are_not_used_are_named_with_the_reason() {
    let table = [
        ("helper.py", "another source imports them"),
        ("input2.csv", "not named or placed as cases are"),
        ("problem.toml.txt", "not read as settings"),
        ("old/first.py", "only when named with -s"),
        ("second.py.txt", "not source files"),
    ];
    let workspace = Workspace::new();
    solved(&workspace, "p");
    workspace.write("p/main.py", "import helper\n").write("judge.toml.txt", "");
    for (name, _) in table {
        workspace.write(&format!("p/{name}"), "x = 1\n");
    }
    let run = workspace.json(&["list"]);
    run.says("another name or place: judge.toml.txt");
    let files = run.document()["problems"][0]["files"].as_array().unwrap().clone();
    assert!(files.contains(&json!({"path": "p/1.in", "role": "input", "reason": null})));
    for (name, reason) in table {
        assert!(
            run.stderr.lines().any(|line| line.contains(reason) && line.ends_with(name)),
            "{name}: {run:#?}"
        );
        assert!(files.iter().any(|file| file["path"] == format!("p/{name}") && file["role"] == "unused"));
    }
}

#[test]
fn stray_cases_hide_no_problem_below_them() {
    if !has(&["python3"]) {
        return;
    }
    let archive = Workspace::new();
    archive.case("test", "5 5\n", "10\n").write("scratch.py", "print(10)").write("judge.toml", "");
    solved(&archive, "gold/a");
    archive.write("gold/a/main.py", WRONG);
    archive.json(&[]).verdicts("WA AC").exits(1);
    archive.json(&["-C", "gold/a"]).verdicts("WA");

    let contest = Workspace::new();
    contest.case("sample/a", "1 2\n", "3\n");
    package(&contest, "a");
    package(&contest, "b");
    contest.json(&[]).verdicts("AC AC").says("also problems");
}

#[test]
fn numbered_attempts_get_all_the_cases() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .case("1_1", "0 0\n", "0\n")
        .case("2_1", "1 2\n", "3\n")
        .write("1.py", WRONG)
        .write("2.py", RIGHT);
    workspace.json(&[]).verdicts("WA AC");
}

#[test]
fn a_package_s_cases_may_be_in_capitals() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    package(&workspace, "p");
    workspace.write("p/data/secret/2.IN", "1 2\n").write("p/data/secret/2.ANS", "4\n");
    assert_eq!(workspace.json(&[]).cases("verdict"), ["AC", "WA"]);
}

#[test]
fn a_folder_of_several_programs_starts_the_right_one_or_all() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum/ann/draft.py", WRONG).write("solutions/sum/ann/sum.py", RIGHT);
    workspace.write("solutions/sum/bob/main.py.txt", RIGHT);
    workspace.json(&[]).verdicts("AC").says("ann/draft.py").says("not judged: solutions/sum/bob");
    workspace.json(&["sum", "-s", "solutions/sum/ann/draft.py"]).verdicts("WA");
    workspace.write("solutions/sum/cy/a.py", RIGHT).write("solutions/sum/cy/b.py", WRONG);
    workspace.json(&[]).verdicts("AC AC WA");
}

#[test]
fn solutions_from_a_glob_are_judged_once_each_and_told_apart() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    workspace.write("x/sol.py", RIGHT).write("y/sol.py", WRONG);
    let arguments = ["sum", "-s", "x/sol.py", "y/sol.py", "x/sol.py"];
    workspace.json(&arguments).verdicts("AC WA");
    workspace.judge(&arguments).says("x/sol.py").says("y/sol.py");
}

#[test]
fn an_unknown_command_judges_nothing() {
    let workspace = Workspace::new();
    solved(&workspace, "p");
    workspace.json(&["submit", "p"]).exits(2).verdicts("").says("no such command or problem: `submit`");
}

#[test]
fn a_piped_case_that_holds_the_end_mark_is_refused() {
    let workspace = Workspace::with_sum();
    for text in ["3\nabc\n---\nxyz\n---\n1\n", "3\n+-+\n---\n|.|\n"] {
        piped(&workspace, &["add", "sum"], text).exits(2).says("--input and --output");
        assert!(!workspace.path("problems/sum/2.in").exists());
    }
}

#[test]
fn an_added_case_reads_back_in_the_stated_encoding() {
    if !has(&["python3"]) {
        return;
    }
    for encoding in ["windows-1251", "utf-16le"] {
        let workspace = Workspace::new();
        workspace.write("problems/p/problem.toml", format!("encoding = '{encoding}'"));
        piped(&workspace, &["add", "p"], "Иван\n---\n4\n").exits(0);
        piped(&workspace, &["add", "p"], "합\n---\n1\n").exits(0);
        workspace.write("solutions/p.py", "print(len(input()))").json(&[]).verdicts("AC");
    }
}

#[test]
fn competitest_s_cases_are_decoded() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("a.testcases", b"\x91\x82\xa5input\xa4\xc7\xd1\xb1\xdb\xa6output\xa1\x32");
    workspace.write("a.py", "print(len(input()))").json(&[]).verdicts("AC");
}

#[test]
fn an_import_names_no_break_spaces_and_takes_no_dialogue_for_a_case() {
    let workspace = Workspace::new();
    let mut task = json!({"name": "a", "tests": [{"input": "1\u{a0}2\n", "output": "3\n"}, {"input": "0\n", "output": "&nbsp;\n"}]});
    workspace
        .write("t.json", task.to_string())
        .judge(&["import", "t.json"])
        .says("real data: sample-1, sample-2");
    task["interactive"] = true.into();
    workspace.write("t.json", task.to_string()).judge(&["import", "t.json", "--id", "b"]).says("dialogues");
    assert_eq!(workspace.json(&["list", "b"]).document()["problems"][0]["cases"], json!([]));
    assert_eq!(workspace.read("problems/b/sample-2.interaction"), "<0\n>&nbsp;\n");
}

#[test]
fn an_import_removes_what_a_killed_one_left_but_not_a_live_one_s() {
    let workspace = Workspace::new();
    for name in ["dead", "live"] {
        workspace.write(&format!("problems/.import-{name}/lock"), "").case(
            &format!("problems/.import-{name}/problem/1"),
            "",
            "",
        );
    }
    let lock = std::fs::File::open(workspace.path("problems/.import-live/lock")).unwrap();
    lock.lock().unwrap();
    workspace.case("new/1", "1 2", "3").judge(&["import", "new"]).exits(0);
    assert!(!workspace.path("problems/.import-dead").exists());
    assert!(workspace.path("problems/.import-live/problem").exists());
}

#[cfg(unix)]
#[test]
fn doubled_folder_links_are_refused() {
    let workspace = Workspace::new();
    for level in 0..22 {
        workspace.write(&format!("{level}/notes.md"), "");
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(
                format!("../{}", level + 1),
                workspace.path(&format!("{level}/{name}")),
            )
            .unwrap();
        }
    }
    workspace.judge(&["list"]).exits(2).says("links lead to");
    workspace.write("0/problem.toml", "").judge(&["list", "0"]).exits(2).says("links lead to");
}

#[test]
fn a_key_that_is_like_none_gets_no_suggestion() {
    let workspace = Workspace::with_sum();
    workspace.write("problems/sum/problem.toml", "subtasks = 1");
    workspace.judge(&["list"]).exits(2).says("time_limit").never_says("did you mean");
}

#[test]
fn notes_of_one_kind_are_given_once_unless_all_is_asked_for() {
    let workspace = Workspace::new();
    for number in 0..30 {
        solved(&workspace, &format!("p{number}"));
        workspace.write(&format!("p{number}/old/a.py"), WRONG);
    }
    assert_eq!(workspace.judge(&["list"]).says("29 more").stderr.lines().count(), 1);
    assert_eq!(workspace.judge(&["list", "-v"]).stderr.lines().count(), 30);
}

const FOLDERS: &[&str] = &[
    "",
    "old/",
    "tests/",
    "sample/",
    "src/",
    "solutions/",
    "solutions/ann/",
    "data/",
    "data/secret/",
    "data/extra/",
    "submissions/",
    "submissions/accepted/",
    "../",
    "../other/",
];
const SOURCES: &[&str] = &["odd.py", "odd.py.txt", "odd.PY"];
const CASES: &[[&str; 2]] = &[
    ["odd.in", "odd.out"],
    ["odd.in", "odd.ans"],
    ["odd.IN", "odd.ANS"],
    ["odd_input7.txt", "odd_output7.txt"],
    ["odd_input7.csv", "odd_output7.csv"],
];

/// Makes a tree whose solutions are all right, and returns the folders of its problems.
fn random_tree(workspace: &Workspace, random: &mut fastrand::Rng) -> Vec<String> {
    let top = random.choice(["problems/", "archive/", "archive/gold/"]).unwrap();
    let dirs: Vec<_> = (0..random.usize(1..3)).map(|number| format!("{top}p{number}")).collect();
    for dir in &dirs {
        match random.u8(0..3) {
            0 => package(workspace, dir),
            1 => solved(workspace, dir),
            _ => solved(workspace.write(&format!("{dir}/problem.toml"), ""), dir),
        }
    }
    if random.u8(0..4) == 0 {
        solved(workspace, top);
    }
    dirs
}

#[test]
fn a_wrong_solution_or_failing_case_is_never_passed_over_in_silence() {
    if !has(&["python3"]) {
        return;
    }
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let workspace = Workspace::new();
        let dirs = random_tree(&workspace, &mut random);
        let folder = random.choice(FOLDERS).unwrap();
        let place = format!("{}/{folder}", random.choice(&dirs).unwrap());
        if random.bool() {
            workspace.write(&format!("{place}{}", random.choice(SOURCES).unwrap()), WRONG);
        } else {
            let [input, answer] = random.choice(CASES).unwrap();
            workspace.write(&format!("{place}{input}"), "1 2\n").write(&format!("{place}{answer}"), "4\n");
        }
        let run = workspace.judge(&["-v"]);
        // A note may name the file or its folder, and a folder of cases alone is shown as unsolved.
        let last_folder = folder.rsplit('/').nth(1).filter(|name| *name != "..");
        let is_named = run.stderr.contains("odd")
            || last_folder.is_some_and(|name| run.stderr.contains(name))
            || (*folder == "../other/" && run.stdout.contains("other"))
            || (*folder == "../" && run.stderr.contains("hold case files"));
        assert!(run.status != 0 || is_named, "seed {seed}, {place}: {run:#?}");
    }
}

#[test]
fn wrong_solutions_in_odd_places_are_judged_on_every_case() {
    if !has(&["python3"]) {
        return;
    }
    let (right, wrong) = ("print(sum(map(int, input().split())))", "print(3)");
    let table = [
        (
            ["problems/p/1", "problems/p/2"],
            [("solutions/p/2024/ann/p.py", right), ("solutions/p/2024/bob/p.py", wrong)],
            "AC WA",
        ),
        (["ok/1", "secret/2"], [("ok/main.py", right), ("secret/main.py", wrong)], "AC WA"),
        (
            ["problems/p/1", "problems/p/big/2"],
            [("problems/p/main.py", wrong), ("problems/p/big/tool.py", right)],
            "WA",
        ),
        (["p/1", "p/big/2"], [("p/main.py", wrong), ("p/big/brute.py", right)], "WA"),
        (["small1", "big2"], [("big.py", right), ("small.py", wrong)], "AC WA"),
    ];
    for (cases, sources, verdicts) in table {
        let workspace = Workspace::new();
        workspace.case(cases[0], "1 2", "3").case(cases[1], "2 2", "4");
        sources.iter().for_each(|(name, source)| _ = workspace.write(name, source));
        workspace.json(&[]).exits(1).verdicts(verdicts);
    }
}
