//! Each verdict, earned by a real program.

use crate::harness::{Run, SUM_RS, Workspace};

const PERFORMER: &str = include_str!("../fixtures/performer.rs");

/// One problem whose cases are numbered from 1, solved by the actor.
fn stage(cases: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (number, (input, answer)) in (1..).zip(cases) {
        workspace.case(&format!("problems/act/{number}"), format!("{input}\n"), answer);
    }
    workspace.write("solutions/act.rs", PERFORMER);
    workspace
}

/// Rows are input, answer and verdict.
#[track_caller]
fn check(flags: &[&str], rows: &[(&str, &str, &str)]) -> Run {
    let cases: Vec<_> = rows.iter().map(|&(input, answer, _)| (input, answer)).collect();
    let run = stage(&cases).json(&[&["--all-cases"], flags].concat());
    let got: Vec<_> = rows.iter().map(|row| row.0).zip(run.cases("verdict")).collect();
    let wanted: Vec<_> = rows.iter().map(|row| (row.0, row.2.to_owned())).collect();
    assert_eq!(got, wanted, "{run:#?}");
    run
}

#[test]
fn lines_ignore_only_trailing_white_space() {
    check(
        &[],
        &[
            (r"say 1 2 \r\n3", "1 2\n3\n", "AC"),
            (r"say 7\n\n\n", "7", "AC"),
            ("say", "", "AC"),
            (r"say *\n**\n", " *\n**\n", "PE"),
            (r"say \n7\n", "7\n", "PE"),
            (r"say 1  2\n", "1 2\n", "PE"),
            (r"say 1\n2\n", "1 2\n", "PE"),
            (r"say 12\n", "1 2\n", "WA"),
            (r"say 7\n8\n", "7\n", "WA"),
            ("say", "7\n", "WA"),
            (r"say yes\n", "YES\n", "WA"),
            ("byte 192", "A\n", "WA"),
            ("byte 0", "", "WA"),
        ],
    )
    .verdicts("PE")
    .exits(1);
}

#[test]
fn tokens_ignore_all_white_space() {
    let rows = [(r"say \n 1\n\n2 ", "1 2\n", "AC"), ("say 1 2 3", "1 2\n", "WA"), ("say 1.0", "1\n", "WA")];
    check(&["--compare", "tokens"], &rows);
}

#[test]
fn exact_counts_every_byte() {
    let rows = [(r"say 4 \n", "4\n", "PE"), (r"say 4\n", "4\n", "AC"), ("say 4", "4\n", "PE")];
    check(&["--compare", "exact"], &rows);
    stage(&[(r"say 4 \n", "4\n")]).judge(&["--compare", "exact"]).says("4·");
}

#[test]
fn the_right_answer_does_not_excuse_a_crash() {
    let run = check(&[], &[("exit 3", "ok\n", "RE"), ("abort", "ok\n", "RE"), ("exit 0", "ok\n", "AC")]);
    let messages = run.cases("message");
    assert!(messages[0].contains("exit code 3"), "{messages:?}");
    assert!(cfg!(windows) || messages[1].contains("SIGABRT"), "{messages:?}");
}

#[test]
fn a_busy_and_an_idle_program_both_run_out_of_time() {
    let run =
        check(&["-t", "200ms"], &[("spin", "ok\n", "TLE"), ("sleep", "ok\n", "TLE"), ("ok", "ok\n", "AC")]);
    let messages = run.cases("message");
    assert!(messages[0].contains("CPU time") && messages[1].starts_with("idle"), "{messages:?}");
}

#[test]
fn memory_that_is_touched_counts() {
    let rows = [("touch 30", "ok\n", "AC"), ("touch 100", "ok\n", "MLE"), ("hoard", "ok\n", "MLE")];
    let run = check(&["-m", "64", "-t", "20"], &rows);
    let kib = run.result()["cases"][0]["memory_kib"].as_u64().unwrap();
    assert!((30 * 1024..40 * 1024).contains(&kib), "{kib}");
}

#[test]
fn endless_output_is_cut_off() {
    let workspace = stage(&[("flood", "ok\n")]);
    workspace.write("problems/act/problem.toml", "output_limit = 1");
    workspace.json(&[]).verdicts("OLE").says("wrote more than 1 MB").exits(1);
}

#[test]
fn large_streams_never_block() {
    let lines: String = (1..=200_000).map(|line| format!("{line}\n")).collect();
    let unread = format!("ok\n{}", "0123456789\n".repeat(1_000_000));
    let copied = format!("copy\n{lines}");
    let cases = [("count 200000", &*lines), (&unread, "ok\n"), (&copied, &lines), ("chatter 100", "ok\n")];
    stage(&cases).json(&["-t", "20"]).verdicts("AC").exits(0);
}

#[test]
fn the_output_limit_grows_to_fit_the_answer() {
    let lines: String = (1..=300_000).map(|line| format!("{line}\n")).collect();
    let workspace = stage(&[("count 300000", &lines)]);
    workspace.write("problems/act/problem.toml", "output_limit = 1").json(&[]).verdicts("AC");
}

#[test]
fn a_failure_shows_a_capped_copy_of_stderr() {
    let run = stage(&[("chatter 20", "other\n")]).judge(&["-v"]);
    assert!(run.says("stderr").says("dddd").stdout.len() < 200_000);
}

#[test]
fn a_compile_error_quotes_the_compiler_with_the_users_file_name() {
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum/내 풀이.rs", "fn main() { let x: u8 = \"\"; }");
    let run = workspace.json(&[]);
    let message = run.verdicts("CE").exits(1).results("message").remove(0);
    assert!(message.contains("mismatched types") && message.contains("내 풀이.rs:1"), "{message}");
}

#[test]
fn a_case_without_an_answer_is_never_accepted() {
    let workspace = stage(&[]);
    workspace.write("problems/act/1.in", "say all by itself\n");
    workspace.json(&[]).verdicts("RAN").exits(2);
    workspace.judge(&[]).says("all by itself");
    let run = workspace.case("problems/act/2", "ok\n", "ok\n").json(&[]);
    assert_eq!(run.exits(0).cases("verdict"), ["RAN", "AC"]);
}

#[test]
fn a_broken_checker_is_the_judges_error() {
    let workspace = stage(&[("ok", "ok\n")]);
    workspace.write("problems/act/checker.rs", "fn main() { std::process::abort() }");
    workspace.json(&[]).verdicts("JE").exits(2);
}

#[test]
fn a_missing_compiler_is_a_skip() {
    let workspace = Workspace::with_sum();
    let language = "[languages.odd]\nextensions = ['odd']\ncompile = ['no-such-compiler', '{source}']\nrun = ['{binary}']";
    workspace
        .write("judge.toml", language)
        .write("solutions/sum/a.odd", "")
        .write("solutions/sum/b.rs", SUM_RS);
    workspace.json(&[]).verdicts("SKIP AC").says("no-such-compiler").exits(2);
}

#[test]
fn the_first_failure_in_order_decides_whatever_the_number_of_jobs() {
    let workspace = stage(&[("ok", "ok\n"), ("spin", "ok\n"), ("exit 1", "ok\n"), ("say no", "ok\n")]);
    for jobs in ["1", "4"] {
        let run = workspace.json(&["-t", "200ms", "-j", jobs]);
        assert_eq!(run.verdicts("TLE").cases("verdict"), ["AC", "TLE", "RE", "WA"]);
        let run = workspace.json(&["-t", "200ms", "-j", jobs, "-x"]);
        assert_eq!(run.verdicts("TLE").exits(1).cases("verdict"), ["AC", "TLE", "SKIP", "SKIP"]);
    }
}

#[test]
fn three_time_limits_skip_the_rest() {
    let workspace = stage(&[("spin", ""), ("spin", ""), ("spin", ""), ("ok", "ok\n")]);
    assert_eq!(workspace.json(&["-t", "100ms"]).cases("verdict"), ["TLE", "TLE", "TLE", "SKIP"]);
    assert_eq!(workspace.json(&["-t", "100ms", "--all-cases"]).cases("verdict"), ["TLE", "TLE", "TLE", "AC"]);
}
