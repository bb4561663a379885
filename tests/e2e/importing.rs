//! `judge import`.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::harness::{SUM_RS, Workspace};
use crate::stage::ACTOR;

/// Content that starts with `-> ` makes a link.
pub fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    zipped_bytes(&Vec::from_iter(entries.iter().map(|(name, content)| (*name, content.as_bytes()))))
}

pub fn zipped_bytes(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut archive, options) = (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix(b"-> ") {
            archive.add_symlink(*name, str::from_utf8(target).unwrap(), options).unwrap();
        } else {
            archive.start_file(*name, options).unwrap();
            archive.write_all(content).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

/// Every file and folder beside the workspace or in it, hidden ones included.
pub fn everything(workspace: &Workspace) -> Vec<String> {
    let holder = workspace.root.parent().unwrap();
    let entries = walkdir::WalkDir::new(holder).into_iter().map(Result::unwrap);
    let mut paths: Vec<_> = entries.map(|entry| entry.path().display().to_string()).collect();
    paths.sort();
    paths
}

/// As Competitive Companion sends it.
pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Judge", "url": url, "interactive": false, "memoryLimit": 128, "timeLimit": 1250,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2\n", "output": "4\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "b", "size": 1},
    })
}

#[track_caller]
fn is_refused(workspace: &Workspace, arguments: &[&str], reason: &str) {
    let before = everything(workspace);
    workspace.judge(&[&["import"], arguments].concat()).exits(2).says(reason).never_says(".import-");
    assert_eq!(everything(workspace), before);
}

#[test]
fn cases_in_any_naming_come_from_a_zip_or_a_folder() {
    let namings = [
        ("1.in", "1.out"),
        ("wrapped/twice/a.in", "wrapped/twice/a.ans"),
        ("in/x.txt", "out/x.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("I.1", "O.1"),
        ("sum.in.1a", "sum.out.1a"),
        ("tests/01", "tests/01.a"),
        ("in1.txt", "ans1.txt"),
        ("input.txt", "output.txt"),
        ("testcases/1/input.txt", "testcases/1/output.txt"),
        ("예제 1.in", "예제 1.out"),
    ];
    let workspace = Workspace::new();
    for (number, (input, answer)) in namings.into_iter().enumerate() {
        let entries = [(input, "1 2\r\n"), (answer, "3\r\n"), ("__MACOSX/._1.in", "junk")];
        entries.iter().for_each(|(name, text)| _ = workspace.write(&format!("from/d{number}/{name}"), text));
        workspace.write(&format!("from/z{number}.zip"), zipped(&entries));
        for path in [format!("from/d{number}"), format!("from/z{number}.zip")] {
            workspace.judge(&["import", &path]).exits(0).says("1 new case");
        }
    }
    workspace.submit("sum.rs", SUM_RS, &[]).exits(0).verdicts(&["AC"; 22].join(" "));
}

#[test]
fn names_from_korean_windows_and_backslashes_are_read() {
    let mut archive = zipped(&[("d\\@@@@.in", "1 2"), ("d\\@@@@.out", "3")]);
    while let Some(at) = archive.windows(4).position(|bytes| bytes == b"@@@@") {
        archive[at..at + 4].copy_from_slice(b"\xbf\xb9\xc1\xa6");
    }
    let workspace = Workspace::new();
    workspace.write("k.zip", archive).judge(&["import", "k.zip", "--id", "koi/1"]).exits(0);
    assert_eq!(workspace.read("problems/koi/1/예제.out"), "3");
}

#[test]
fn a_repeated_import_adds_what_is_new_and_keeps_the_rest() {
    let workspace = Workspace::new();
    workspace
        .write("p.zip", zipped(&[("1.in", "say 1\nreject"), ("1.out", "1")]))
        .judge(&["import", "p.zip"])
        .exits(0);
    workspace.write("problems/p/1.out", "mine").write("problems/p/problem.toml", "title = \"mine\"");
    workspace.judge(&["import", "p.zip"]).exits(0).says("nothing new").says("yours were kept: 1");
    let more = [("1.in", "say 2\nreject"), ("1.out", "2"), ("checker.rs", ACTOR)];
    workspace.write("p.zip", zipped(&more)).judge(&["import", "p.zip"]).exits(0).says("1 new case");
    assert_eq!(
        [workspace.read("problems/p/1.out"), workspace.read("problems/p/problem.toml")],
        ["mine", "title = \"mine\""]
    );
    assert_eq!(workspace.submit("a.rs", ACTOR, &[]).cases("verdict"), ["WA", "WA"]);
}

#[test]
fn the_programs_beside_cases_come_along() {
    let entries = [
        ("data/1.in", "say 1\nreject"),
        ("data/1.out", "1"),
        ("checker.rs", ACTOR),
        ("wrong_answer/a.rs", ACTOR),
    ];
    let workspace = Workspace::new();
    workspace.write("p.zip", zipped(&entries)).judge(&["import", "p.zip"]).exits(0);
    workspace.json(&[]).exits(0).verdicts("WA");
}

const PACKAGE: &[(&str, &str)] = &[
    ("a/problem.yaml", "name: Sum"),
    ("a/.timelimit", "7"),
    ("a/.git/config", ""),
    ("a/data/sample/1.in", "1 2"),
    ("a/data/sample/1.ans", "3"),
    ("a/data/secret/all", "-> one"),
    ("a/data/secret/one/1.in", "-> ../../sample/1.in"),
    ("a/data/secret/one/1.ans", "-> ../../sample/1.ans"),
    ("a/submissions/accepted/sum.rs", SUM_RS),
];

#[test]
fn a_package_is_imported_whole_with_its_links_as_copies() {
    let workspace = Workspace::new();
    workspace.write("sum.kpp", zipped(PACKAGE)).judge(&["import", "sum.kpp"]).exits(0).says("3 new cases");
    workspace.judge(&["sum"]).exits(0).says("3/3").says("7 s");
    assert!(!workspace.path("problems/sum/.git").exists());
    workspace.write("problems/sum/problem.yaml", "name: Mine");
    std::fs::remove_dir_all(workspace.path("problems/sum/data/sample")).unwrap();
    workspace
        .judge(&["import", "sum.kpp"])
        .exits(0)
        .says("1 new case")
        .says("kept: problems/sum/problem.yaml");
    assert_eq!(workspace.read("problems/sum/problem.yaml"), "name: Mine");
    workspace.case("problems/plain/1", "", "");
    is_refused(&workspace, &["sum.kpp", "--id", "plain"], "different kind of problem");
    is_refused(&workspace, &["sum.kpp", "--id", "sum/inner"], "cannot hold another");
}

#[test]
fn a_contest_becomes_a_folder_of_problems() {
    let workspace = Workspace::new();
    let second = [("b/problem.toml", ""), ("b/1.in", "2 2"), ("b/1.out", "4"), ("b/sum.rs", SUM_RS)];
    workspace
        .write("finals.zip", zipped(&[PACKAGE, &second].concat()))
        .judge(&["import", "finals.zip"])
        .exits(0);
    assert_eq!(workspace.json(&[]).exits(0).results("problem"), ["finals/a", "finals/b"]);
    workspace.write("more.zip", zipped(&[PACKAGE, &[("c/problem.yaml", "validation: custom")]].concat()));
    workspace.judge(&["import", "more.zip"]).exits(0).says("judged yet: problems/more/c/problem.yaml");
    workspace.write("cases.zip", zipped(&second[1..3])).write("b.zip", zipped(&second));
    is_refused(&workspace, &["cases.zip", "--id", "finals"], "holds other problems");
    is_refused(&workspace, &["b.zip", "--id", "finals"], "different kind");
    is_refused(&workspace, &["finals.zip", "--id", "finals/b"], "different kind");
}

#[test]
fn a_bad_archive_is_refused_and_leaves_nothing() {
    let workspace = Workspace::new();
    let absolute = workspace.path("escaped").display().to_string();
    let table: &[(&[(&str, &str)], &str)] = &[
        (&[("../../../escaped", "x")], "outside"),
        (&[("..\\..\\..\\escaped", "x")], "outside"),
        (&[(&absolute, "x")], "outside"),
        (&[("link", "-> ../.."), ("link/escaped", "x")], "leads outside"),
        (&[("2.in", &format!("-> {absolute}"))], "leads outside"),
        (&[("x", "-> y"), ("y", "-> x")], "circle"),
        (&[("d/self", "-> .")], "circle"),
        (&[("2.in", "-> gone")], "its link `2.in`"),
        (&[("problem.yaml", "limits: [")], "problem.yaml"),
    ];
    for (entries, reason) in table {
        workspace.write("p.zip", zipped(&[&[("1.in", "1"), ("1.out", "1")], *entries].concat()));
        is_refused(&workspace, &["p.zip"], reason);
    }
    is_refused(workspace.write("p.zip", zipped(&[("README.md", "")])), &["p.zip"], "no cases");
    is_refused(workspace.write("p.zip", &zipped(PACKAGE)[..200]), &["p.zip"], "not a zip");
    is_refused(workspace.write("p.json", "{\"name\": 1}"), &["p.json"], "p.json");
    is_refused(&workspace, &["gone.zip"], "gone.zip");
    is_refused(&workspace, &["."], "judge it where it is");
    for id in ["../x", "/x", ".hidden", "nul", "a\nb", ""] {
        is_refused(workspace.write("p.zip", zipped(PACKAGE)), &["p.zip", "--id", id], "cannot be an id");
    }
}

#[test]
fn an_archive_that_states_a_huge_size_is_refused() {
    let mut archive = zipped(&[("1.in", "1"), ("1.out", "1")]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..directory + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    is_refused(Workspace::new().write("p.zip", archive), &["p.zip"], "more than the limit of 1 GB");
}

#[test]
fn a_companion_file_gives_the_id_settings_samples_and_a_starter() {
    let workspace = Workspace::new();
    workspace.write("judge.toml", "language = \"rust\"").write("templates/template.rs", SUM_RS);
    let mut problem = task("A+B \"합\"\nchecker = 'x'", "https://www.acmicpc.net/problem/1000");
    workspace
        .write("t.json", problem.to_string())
        .judge(&["import", "t.json"])
        .exits(0)
        .says("solutions/1000.rs");
    let settings: toml::Table = workspace.read("problems/1000/problem.toml").parse().unwrap();
    let wanted = json!({"title": problem["name"], "url": problem["url"], "site": "boj", "time_limit": "1.25 s", "memory_limit": "128 MB"});
    assert_eq!(json!(settings), wanted);
    assert_eq!(workspace.json(&["1000"]).exits(0).cases("name"), ["sample-1", "sample-2"]);

    std::fs::rename(workspace.path("solutions/1000.rs"), workspace.path("problems/1000/mine.rs")).unwrap();
    problem["tests"][0] = json!({"input": "5 5", "output": "10"});
    workspace.write("t.json", problem.to_string()).judge(&["import", "t.json"]).says("1 new case");
    assert_eq!(workspace.json(&["1000"]).verdicts("AC").cases("verdict").len(), 3);
}

#[test]
fn a_title_is_only_ever_a_plain_folder_name() {
    let workspace = Workspace::new();
    let table = [
        ("../../Up", "https://example.org/1", "up"),
        ("/up/", "https://example.org/2", "up-2"),
        ("Up", "https://open.kattis.com/problems/up", "up-3"),
        ("Up", "https://other.kattis.com/contests/x/problems/up", "up-3"),
        ("CON", "", "problem-con"),
        ("..", "", "problem"),
        ("두 수의 합", "", "두-수의-합"),
    ];
    for (title, url, id) in table {
        let run = workspace.write("t.json", task(title, url).to_string()).json(&["import", "t.json"]);
        assert_eq!(run.exits(0).document()["problem"], id);
        assert!(workspace.path(&format!("problems/{id}/sample-1.in")).is_file());
    }
}

#[test]
fn named_files_interaction_and_cph_checkers_are_not_lost_silently() {
    let workspace = Workspace::new();
    let mut problem = task("Cow", "");
    problem["input"] = json!({"type": "file", "fileName": "cow.in"});
    problem["output"] = json!({"type": "file", "fileName": "../cow.out"});
    workspace
        .write("t.json", problem.to_string())
        .judge(&["import", "t.json"])
        .exits(0)
        .says("not supported");
    let settings = workspace.read("problems/cow/problem.toml");
    assert!(settings.contains("input_file = \"cow.in\"") && !settings.contains("cow.out"), "{settings}");

    let cph = json!({"name": "Local: a", "url": "c:\\a.cpp", "interactive": true, "memoryLimit": 1024, "timeLimit": 3000,
        "srcPath": "c:\\a.cpp", "customCheckerPath": "c.py", "tests": [{"id": 17, "input": "1\r\n2", "output": "3"}]});
    workspace.write(".cph/.a.cpp_0f.prob", cph.to_string());
    workspace
        .judge(&["import", ".cph/.a.cpp_0f.prob"])
        .exits(0)
        .says("needs an interactor")
        .says("checker was not imported");
    workspace.json(&["local-a"]).exits(2).verdicts("SKIP");
}

#[test]
fn an_answer_that_is_not_known_yet_is_left_out_and_added_later() {
    let (workspace, mut task) = (Workspace::new(), task("Sum", ""));
    workspace.write("solutions/sum.rs", SUM_RS);
    task["tests"][1]["output"] = "".into();
    workspace.write("a.prob", task.to_string()).judge(&["import", "a.prob"]).exits(0);
    assert_eq!(workspace.json(&[]).cases("verdict"), ["AC", "RAN"]);
    task["tests"][1]["output"] = "4".into();
    workspace.write("a.prob", task.to_string()).judge(&["import", "a.prob"]).says("sample-2.out");
    assert_eq!(workspace.json(&[]).cases("verdict"), ["AC", "AC"]);
}

#[test]
fn a_problem_on_the_standard_streams_keeps_them_under_a_default_for_named_files() {
    let workspace = Workspace::new();
    workspace.write("judge.toml", "defaults = { input_file = '{name}.in', output_file = '{name}.out' }");
    let streams = r#""input": {"type": "stdin"}, "output": {"type": "stdout"}"#;
    let tests = r#""tests": [{"input": "1 2\n", "output": "3\n"}]"#;
    workspace.write("sum.json", format!(r#"{{"name": "sum", "url": "", {streams}, {tests}}}"#));
    workspace.judge(&["import", "sum.json"]).exits(0);
    workspace.submit("mine.rs", crate::harness::SUM_RS, &["sum"]).verdicts("AC");
}
