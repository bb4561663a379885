//! The Windows back end, on programs built by MinGW. `.ci/cross` runs these under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::harness::{Run, Workspace, eventually, has};

/// One case for each act, whose answer is "ok".
fn stage(acts: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for (number, act) in (1..).zip(acts) {
        workspace.case(&format!("problems/act/{number}"), format!("{act}\n"), "ok\n");
    }
    workspace.write("problems/act/problem.toml", "time_limit = 30\nmemory_limit = 128\noutput_limit = 1");
    workspace.write("solutions/act.c", include_str!("../fixtures/windows.c"));
    workspace
}

fn leftovers(workspace: &Workspace) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(&workspace.temp).min_depth(1).into_iter().flatten();
    entries.map(|entry| entry.into_path()).collect()
}

/// Rows are an act, its verdict and a part of its message.
#[track_caller]
fn check(flags: &[&str], rows: &[(&str, &str, &str)]) -> Option<Run> {
    has(&["gcc"]).then_some(())?;
    let workspace = stage(&rows.iter().map(|row| row.0).collect::<Vec<_>>());
    let run = workspace.json(&[&["--all-cases"], flags].concat());
    assert_eq!(run.cases("verdict"), rows.iter().map(|row| row.1).collect::<Vec<_>>(), "{run:#?}");
    for (row, message) in rows.iter().zip(run.cases("message")) {
        assert!(message.contains(row.2), "{}: {message}", row.0);
    }
    let left = leftovers(&workspace);
    assert!(!left.iter().any(|path| path.ends_with("scratch")), "{left:?}");
    Some(run)
}

/// A program that holds the file keeps it from being removed for as long as it lives.
fn is_released(held: &Path) -> bool {
    fs::remove_file(held).is_ok()
}

#[test]
fn text_mode_output_is_judged_as_on_linux() {
    check(&["--compare", "exact"], &[("say ok", "AC", ""), ("say no", "WA", ""), ("say ok ", "PE", "")]);
}

#[test]
fn time_runs_out_for_the_busy_the_idle_and_their_children() {
    let rows =
        [("spin", "TLE", "used more than"), ("child-spin", "TLE", "used more than"), ("sleep", "TLE", "")];
    check(&["-t", "1"], &rows);
}

#[test]
fn touched_memory_counts_and_declared_memory_does_not() {
    check(
        &[],
        &[("touch 20", "AC", ""), ("hoard 300", "MLE", "128 MB"), ("child-hoard 300", "MLE", "128 MB")],
    );
}

#[test]
fn stdout_and_files_are_capped_and_stderr_is_drained() {
    check(&[], &[("flood", "OLE", "wrote more than"), ("litter", "OLE", "scratch"), ("chatter 5", "AC", "")]);
}

#[test]
fn crashes_are_told_in_words() {
    let rows = [
        ("exit -1", "RE", "exit code -1"),
        ("null 0", "RE", "0xC0000005 (invalid memory access)"),
        ("divide 0", "RE", "0xC0000094 (integer division by zero)"),
    ];
    check(&[], &rows);
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    check(&[], &[("descend 500000", "AC", "")]);
}

#[test]
fn each_case_gets_a_clean_folder_and_a_small_environment() {
    let rows = [
        ("lock-up", "AC", ""),
        ("lock-up", "AC", ""),
        ("variable SystemRoot", "AC", ""),
        ("variable JUDGE_CACHE_DIR", "WA", "unset"),
    ];
    check(&["-j", "1"], &rows);
}

#[test]
fn no_child_outlives_its_case() {
    let holder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| holder.path().join(name));
    let acts = [format!("leave {}", first.display()), format!("leave-and-spin {}", second.display())];
    if check(&["-t", "3"], &[(&acts[0], "AC", ""), (&acts[1], "TLE", "")]).is_some() {
        assert!(is_released(&first) && is_released(&second));
    }
}

#[test]
fn a_killed_judge_takes_its_programs_along_and_the_next_one_tidies_up() {
    if !has(&["gcc"]) {
        return;
    }
    let workspace = stage(&[]);
    let held = workspace.temp.with_file_name("held");
    workspace.case("problems/act/1", format!("leave-and-spin {}\n", held.display()), "ok\n");
    let mut judge = workspace.command(&[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the child holds its file", || held.exists());
    assert!(!is_released(&held));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    let killed = std::time::Instant::now();
    eventually("the child is gone", || is_released(&held));
    assert!(killed.elapsed().as_secs() < 60, "it only ended by itself");
    assert!(!leftovers(&workspace).is_empty());
    // Its programs may take a moment to let go of their files.
    eventually("a later judge has tidied up", || {
        workspace.case("problems/act/1", "ok\n", "ok\n").json(&[]).verdicts("AC");
        leftovers(&workspace).is_empty()
    });
}

#[test]
fn cpp_needs_no_dll_and_builds_below_a_name_in_hangul() {
    if !has(&["g++"]) {
        return;
    }
    let mut workspace = Workspace::new();
    (workspace.cache, workspace.temp) = (workspace.path("../홍길동 cache"), workspace.path("../홍길동 temp"));
    fs::create_dir(&workspace.temp).unwrap();
    workspace
        .case("problems/기초/합/1", "1 2\n", "3\n")
        .write("problems/기초/합/problem.toml", "time_limit = 30");
    let source =
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }";
    let run = workspace.write("solutions/기초/합/내 풀이.cpp", source).json(&["기초\\합"]);
    assert_eq!(run.verdicts("AC").results("problem"), ["기초/합"]);
    assert_eq!(run.results("solution"), ["solutions/기초/합/내 풀이.cpp"]);
    workspace.judge(&["clean"]).exits(0);
    assert_eq!(fs::read_dir(&workspace.cache).unwrap().count(), 0);
}

#[test]
fn a_batch_file_can_be_a_compiler_and_a_command() {
    let workspace = Workspace::with_sum();
    let language = "[languages.batch]\nextensions = ['job']\ncompile = ['tools/copy it.cmd', '{source}']\nrun = ['{dir}/run.bat']";
    workspace.write("judge.toml", language).write("tools/copy it.cmd", "@copy %1 run.bat\r\n");
    workspace.submit("a.job", "@echo 3\r\n", &["-t", "30"]).verdicts("AC");
    workspace.write("my tools/three.bat", "@echo 3\r\n");
    workspace.json(&["-t", "30", "-c", r#""my tools\three.bat""#]).verdicts("AC");
}

#[test]
fn a_python3_that_only_offers_the_store_is_passed_over() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    workspace.write("store/python3.cmd", "@exit /b 9009\r\n").write("solutions/sum.py", "print(1 + 2)");
    let path = format!("{};{}", workspace.path("store").display(), std::env::var("PATH").unwrap());
    Run::of(workspace.command(&["-t", "30", "--format", "json"]).env("PATH", path)).verdicts("AC");
}
