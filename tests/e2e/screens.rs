//! What people see. After a change, `INSTA_UPDATE=always cargo test screens::` renews the snapshots.

use regex_lite::{Captures, Regex};
use unicode_width::UnicodeWidthStr;

use crate::harness::{JUDGE, Run, Workspace};

/// Prints its input, so a case's `.in` is the output to show. A few first words make it misbehave.
const ECHO: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    match text.split_whitespace().next() {
        Some("noisy") => (1..=40).for_each(|step| eprintln!("\x1b[31m단계 {}", step.min(30))),
        Some("panic") => print!("{}", text.as_bytes()[text.len()]),
        Some("spin") => loop {},
        Some("pause") => while !std::path::Path::new(text.lines().nth(1).unwrap()).exists() {},
        _ => {}
    }
    print!("{text}");
}
"#;

/// Times and sizes become zeros of the same width, so that columns still line up.
fn masked(screen: &str) -> String {
    let replace = |text: &str, pattern, with: &dyn Fn(&str) -> String| {
        Regex::new(pattern).unwrap().replace_all(text, |found: &Captures| with(&found[0])).into_owned()
    };
    let screen = screen
        .replace(&format!("'{JUDGE}'"), "judge")
        .replace(&format!("\"{JUDGE}\""), "judge")
        .replace(JUDGE, "judge");
    let screen = replace(&screen, r" +(\d+ ms|\d+\.\d\d s) +[\d.]+ MB", &|usage| {
        format!("{:>1$}", "0 ms   0.0 MB", usage.len())
    });
    let screen = replace(&screen, r" in [\d.]+ s", &|_| " in 0.0 s".into());
    replace(&screen, r"'main' \(\d+\)", &|_| "'main'".into())
}

fn screen(workspace: &Workspace, columns: usize, arguments: &[&str]) -> String {
    masked(&Run::of(workspace.command(arguments).env("COLUMNS", columns.to_string())).stdout)
}

fn with_echo(cases: &[(&str, &str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("solutions/1.rs", ECHO);
    for (name, output, answer) in cases {
        workspace.case(&format!("problems/1/{name}"), output, answer);
    }
    workspace
}

/// Each case's card, one after the other.
fn cards(cases: &[(&str, &str, &str)], columns: usize) -> String {
    let workspace = with_echo(cases);
    let card = |(name, ..): &(&str, &str, &str)| {
        screen(&workspace, columns, &["1", "--case", name]).split("\n\n").nth(1).unwrap().to_owned()
    };
    cases.iter().map(card).collect::<Vec<_>>().join("\n\n")
}

fn contest() -> Workspace {
    let workspace = Workspace::new();
    for (id, title, cases) in
        [("1730", "판화", 3), ("10250", "ACM 호텔", 12), ("abc300/가", "N-choice question", 70)]
    {
        workspace.write(&format!("problems/{id}/problem.toml"), format!("title = '{title}'"));
        workspace.write(&format!("solutions/{id}/풀이.rs"), ECHO);
        for case in 1..=cases {
            let output = if [5, 9].contains(&case) { "003\n" } else { "602\n" };
            workspace.case(&format!("problems/{id}/{case}"), output, "602\n");
        }
    }
    workspace.write("problems/20187/problem.toml", "title = '종이접기'");
    workspace
}

#[test]
fn the_table_fits_the_screen_with_hangul_in_it() {
    let workspace = contest();
    for columns in [40, 80, 140] {
        let screen = screen(&workspace, columns, &[]);
        // A command must stay on one line to be pasted.
        assert!(screen.lines().all(|line| line.width() <= columns || line.contains("again")), "{screen}");
        if cfg!(unix) {
            insta::assert_snapshot!(format!("table_{columns}"), screen);
        }
    }
}

#[test]
fn one_solution_gets_a_row_for_each_case() {
    let spins = ["spin-1", "spin-2", "spin-3", "then-1", "then-2"].map(|name| (name, "spin\n", "1\n"));
    let others = [("sample-1", "1\n", "1\n"), ("sample-2", "1\n", "2\n"), ("sample-공백", " 1\n", "1\n")];
    let workspace = with_echo(&[&spins[..], &others].concat());
    workspace.write("problems/1/sample-unchecked.in", "7\n");
    insta::assert_snapshot!(screen(&workspace, 80, &["-t", "0.2"]));
}

#[test]
fn a_far_difference_is_shown_in_its_context() {
    let tall: String = (1..4000).map(|n| format!("{}\n", n * n)).collect();
    let wide: String = (0..30_000).map(|n| format!("{:03} ", n % 1000)).collect();
    let (changed_line, changed_column) =
        (tall.replace("\n6250000\n", "\n6250001\n"), format!("{}x{}", &wide[..99_998], &wide[99_999..]));
    insta::assert_snapshot!(cards(
        &[("line", &changed_line, &tall), ("column", &format!("0{changed_column}"), &format!("0{wide}"))],
        80
    ));
}

#[test]
fn grids_stand_side_by_side() {
    let large = format!("{}\n", ".#".repeat(50)).repeat(40);
    let changed = format!("{}X{}", &large[..101 * 25 + 70], &large[101 * 25 + 71..]);
    let cases = [
        ("small", "|..|.\n+|.|.\n.+++.\n.....\n", "|..|.\n++.|.\n.+-+.\n.....\n"),
        ("large", &changed, &large),
    ];
    insta::assert_snapshot!([40, 80].map(|columns| cards(&cases, columns)).join("\n\n"));
}

#[test]
fn white_space_and_control_characters_are_made_visible() {
    let cases = [
        ("indent", "*\n**\n", " *\n**\n"),
        ("empty-line", "가 나\n\n다\n", "가 나\n다\n"),
        ("tab", "1\t2\n", "1 2\n"),
        ("no-break", "1\u{a0}2\n", "1 2\n"),
        ("escape", "한글 \x1b[2J\x07\n", "한글 x\n"),
    ];
    insta::assert_snapshot!(cards(&cases, 80));
}

#[test]
fn stderr_and_crashes_are_shown() {
    insta::assert_snapshot!(cards(&[("noisy", "noisy\n", "quiet\n"), ("panic", "panic\n", "1\n")], 80));
    with_echo(&[("noisy", "noisy\n", "quiet\n")]).judge(&["-v"]).says("단계 15");
}

#[test]
fn a_hunt_shows_its_count_its_seed_and_its_finding() {
    let workspace = Workspace::new();
    workspace.write("problems/1/problem.toml", "input = '1..99'\nreference = 'echo.rs'");
    let solutions = [("echo", ECHO), ("same", ECHO), ("short", &ECHO.replace("\"{text}\"", "\"{text:.1}\""))];
    solutions
        .iter()
        .for_each(|(name, source)| _ = workspace.write(&format!("solutions/1/{name}.rs"), source));
    insta::assert_snapshot!(screen(&workspace, 80, &["stress", "1", "--seed", "7", "--runs", "30"]));
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let workspace = with_echo(&[("1", "1\n", "1\n"), ("2", "1 2 3\n", "1 5 3\n")]);
    workspace.judge(&[]).never_says("\x1b").never_says("\r");
    let forced = |name| Run::of(workspace.command(&[]).env("CLICOLOR_FORCE", "1").env(name, "1"));
    forced("UNRELATED").says("\x1b[");
    forced("NO_COLOR").never_says("\x1b");
    insta::assert_snapshot!(screen(&workspace, 80, &["--color", "always"]).replace('\x1b', "␛"));
}

#[test]
#[cfg(unix)]
fn a_terminal_gets_live_progress_and_a_pipe_does_not() {
    if !crate::harness::has(&["python3"]) {
        return;
    }
    let workspace = with_echo(&[]);
    // The solution goes on once the progress line has been seen, or at once if there is to be none.
    let signal = workspace.path("seen");
    let text = format!("pause\n{}\n", signal.display());
    workspace.case("problems/1/1", &text, &text).write("seen", "");
    workspace.judge(&["--no-sandbox"]).exits(0).never_says("\r").never_says("[0/1]");
    let script = "import os, pty, sys
if os.environ['TERM'] != 'dumb': os.remove('seen')
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
shown = b''
try:
    while piece := os.read(terminal, 4096):
        shown += piece
        if b'running' in shown: open('seen', 'w')
except OSError: pass
os.write(1, shown)
os.wait()";
    let run_on_terminal = |variable: (&str, &str), format: &str| {
        let arguments = ["-c", script, JUDGE, "--no-sandbox", "-t", "60", "--format", format];
        Run::of(workspace.program("python3", &arguments).envs([("TERM", "xterm"), variable]))
    };
    let on_terminal = |variable| run_on_terminal(variable, "text");
    run_on_terminal(("NO_COLOR", "1"), "json").says("[0/1] running").says("\r\x1b[K{\"version\":1");
    // The progress line is wiped before a row takes its place.
    on_terminal(("NO_COLOR", "")).says("[0/1] running solutions/1.rs").says("\r\x1b[K  1  \x1b[1;32mAC");
    on_terminal(("NO_COLOR", "1")).says("[0/1]").says("\r\x1b[K  1  AC");
    on_terminal(("TERM", "dumb")).says("1 accepted").never_says("\x1b");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let workspace = with_echo(&[("1", "1\n", "1\n"), ("2", "1\n", "2\n")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(workspace.command(&[]).stdout(writer));
    // Death by SIGPIPE has no status, and a run that is given up because nobody reads it has 2.
    assert!([1, 2].contains(&run.status) && !run.stderr.contains("error"), "{run:#?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_rerun_command_works_for_names_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let workspace = with_echo(&[("1", "1\n", "2\n")]);
    let korean = std::ffi::OsStr::from_bytes(b"\xc7\xd5");
    let source = workspace.path("problems/1").join(korean).with_extension("rs");
    std::fs::rename(workspace.path("solutions/1.rs"), source).unwrap();
    let paste = || {
        let first = workspace.judge(&[]).stdout;
        let command = first.lines().find_map(|line| line.strip_prefix("  again")).unwrap();
        Run::of(&mut workspace.program("bash", &["-c", command])).exits(1).says("expected 2, got 1");
    };
    paste();
    std::fs::rename(workspace.path("problems/1"), workspace.path("problems").join(korean)).unwrap();
    paste();
}

#[test]
#[cfg(unix)]
fn the_rerun_command_works_when_pasted() {
    if !crate::harness::has(&["bash"]) {
        return;
    }
    let workspace = Workspace::new();
    let names = [
        ("list", "1"),
        ("1000. A+B", "it's $x"),
        ("[x]/합", "[1]*"),
        ("-p", "-1"),
        ("a\x1b[2Jb", "c\td\x07"),
        ("{a,b}", "{1,2}"),
    ];
    for (id, case) in names {
        workspace.case(&format!("w/problems/{id}/{case}"), "1.4\n", "1\n").case(
            &format!("w/problems/{id}/z"),
            "1\n",
            "1\n",
        );
        workspace.write(&format!("w/solutions/{id}/echo.rs"), ECHO);
    }
    workspace.write("w/judge.toml", "");
    let rerun_each = |folder: &str, arguments: &[&str], count: usize| {
        let first = Run::of(workspace.command(arguments).current_dir(workspace.path(folder)));
        first.never_says("\x1b").never_says("\x07");
        let commands: Vec<_> = first.stdout.lines().filter_map(|line| line.strip_prefix("  again")).collect();
        assert_eq!(commands.len(), count, "{first:#?}");
        for command in commands {
            let mut bash = workspace.program("bash", &["-c", command]);
            bash.current_dir(workspace.path(folder));
            Run::of(&mut bash).exits(1).says(" 0/1 ").says("of 1.5 s, 99 MB").says(command);
        }
    };
    rerun_each("", &["-C", "w", "-t", "1.5", "-m", "99", "-e", "0.001"], names.len());
    rerun_each("w/problems/1000. A+B", &["-t", "1.5", "-m", "99"], 1);
    rerun_each("w/solutions", &["run", "list", "-c", "sed 's/4/ 5/'", "-t", "1.5", "-m", "99"], 1);
}

#[test]
fn groups_keep_their_names_beside_a_short_solution() {
    let workspace = Workspace::new();
    workspace.case("problems/a/1", "1 2", "3").case("problems/a/sample/1", "1 2", "3");
    workspace.write("solutions/a.rs", crate::harness::SUM_RS).judge(&[]).says("\n  other cases  AC");
}
