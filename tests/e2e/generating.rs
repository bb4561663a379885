//! `judge gen`.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use crate::harness::{Run, Workspace, has};
use crate::manual::project;

pub const SHAPE: &str = "input = \"\"\"\nn = 1..50\na = ints(n, 1..1000)\n\"\"\"\n";
pub const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const GENERATOR: &str = "import random, sys
n = int(sys.argv[1])
random.seed(int(sys.argv[2]))
print(n)
print(*(random.randint(1, 1000) for _ in range(n)))
";

/// The problem `p`, with the shape, these further settings and one solution.
pub fn problem(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    set(&workspace, settings).write("problems/p/sum.py", SUM);
    workspace
}

pub fn set<'a>(workspace: &'a Workspace, settings: &str) -> &'a Workspace {
    workspace.write("problems/p/problem.toml", format!("{SHAPE}{settings}\n"))
}

/// Every file of the workspace, hidden ones too.
pub fn contents(workspace: &Workspace) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(&workspace.root).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(&workspace.root).unwrap().to_string_lossy().replace('\\', "/");
        (name, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

fn inputs(workspace: &Workspace) -> Vec<String> {
    let inputs = contents(workspace).into_iter().filter(|(name, _)| name.ends_with(".in"));
    inputs.map(|(_, text)| String::from_utf8(text).unwrap()).collect()
}

/// The paths of one field, from the problem's folder on.
fn paths(run: &Run, field: &str) -> String {
    let document = run.document();
    let paths = document[field].as_array().unwrap().iter();
    let paths: Vec<_> = paths.map(|path| path.as_str().unwrap().trim_start_matches("problems/p/")).collect();
    paths.join(" ")
}

#[track_caller]
fn generates(workspace: &Workspace, [created, replaced, removed]: [&str; 3]) -> Run {
    let run = workspace.json(&["gen"]);
    run.exits(0);
    let done = ["created", "replaced", "removed"].map(|field| paths(&run, field));
    assert_eq!(done, [created, replaced, removed], "{run:#?}");
    run
}

#[test]
fn groups_get_different_cases_that_meet_their_conditions_and_keep_their_bytes() {
    if !has(&["python3"]) {
        return;
    }
    let groups = "[[groups]]\nname = '작은'\nwhere = 'n <= 5 and a <= 9'\ngenerate = 4\n\
                  [[groups]]\nname = 'large'\ngenerate = 4\n\
                  [[groups]]\nname = 'seeds'\ngenerate = ['echo.py {seed}', 'echo.py {seed}']";
    let workspace = problem(groups);
    workspace.write("problems/p/echo.py", "import sys\nprint(1)\nprint(int(sys.argv[1]) % 1000 + 1)\n");
    workspace.judge(&["gen", "p", "-j", "3"]).exits(0).says("20 files created, with the answers of sum.py");
    assert_eq!(workspace.read("problems/p/작은/gen-01.in"), "1\n1\n");
    assert_eq!(workspace.read("problems/p/작은/gen-02.in"), "5\n9 9 9 9 9\n");
    assert_eq!(workspace.read("problems/p/large/gen-02.out"), "50000\n");
    let inputs = inputs(&workspace);
    assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), 10);
    let elsewhere = problem(groups);
    elsewhere
        .write("problems/p/echo.py", workspace.read("problems/p/echo.py"))
        .judge(&["gen", "-j", "1"])
        .exits(0);
    assert_eq!(contents(&elsewhere), contents(&workspace));
    workspace.json(&["p"]).exits(0).verdicts("AC");
    generates(&workspace, ["", "", ""]);
}

/// The problem `p`, as the first release with `gen` generated it.
fn generated_by_first_release() -> Workspace {
    let workspace = Workspace::new();
    for entry in walkdir::WalkDir::new(project("tests/fixtures/generated-v1")).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = format!("problems/p/{}", entry.relative_path().display());
            workspace.write(&name, fs::read(entry.path()).unwrap());
        }
    }
    workspace
}

#[test]
fn no_release_rewrites_a_case_whose_settings_are_unchanged() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = generated_by_first_release();
    let before = contents(&workspace);
    workspace.judge(&["verify"]).exits(0).says("0 errors, 0 warnings");
    assert_eq!(contents(&workspace), before);
    let old_inputs = inputs(&workspace);
    for _ in 0..2 {
        workspace.judge(&["gen"]).exits(0).says("nothing to write for its 10 cases");
        workspace.judge(&["verify"]).exits(0).says("0 errors, 0 warnings");
    }
    assert_eq!(inputs(&workspace), old_inputs);

    // A larger number keeps them too, and another `where` makes only its own group again.
    let settings = workspace.read("problems/p/problem.toml").replacen("generate = 4", "generate = 5", 1);
    generates(workspace.write("problems/p/problem.toml", &settings), ["gen-05.in gen-05.out", "", ""]);
    workspace.write("problems/p/problem.toml", settings.replace("a <= 9", "a <= 99"));
    workspace.judge(&["verify"]).exits(1).says("small/gen-02.in is stale");
    let replaced = paths(workspace.json(&["gen"]).exits(0), "replaced");
    assert!(replaced.contains("gen-02.in") && replaced.split(' ').all(|path| path.starts_with("small/")));

    // This release would have drawn other inputs, so they were kept and not merely made again.
    let afresh = generated_by_first_release();
    for name in before.keys().filter(|name| name.contains("gen-")) {
        fs::remove_file(afresh.path(name)).unwrap();
    }
    afresh.judge(&["gen"]).exits(0);
    assert_ne!(inputs(&afresh), old_inputs);
}

#[test]
fn a_case_of_the_first_release_that_the_shape_no_longer_reads_is_made_again() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = generated_by_first_release();
    let settings = workspace.read("problems/p/problem.toml");
    workspace.write("problems/p/problem.toml", settings.replace("n <= 4", "n <= 3"));
    let replaced = paths(workspace.json(&["gen"]).exits(0), "replaced");
    assert!(replaced.contains("small/gen-02.in") && !replaced.contains("small/gen-01.in"), "{replaced}");
    workspace.judge(&["verify"]).exits(0);
}

#[test]
fn only_what_has_changed_is_made_again() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = ['gen.py 3 1', 'gen.py 4 1']");
    // Each run of these prints something else, so any needless one would replace a file.
    workspace.write("problems/p/gen.py", GENERATOR.replace("int(sys.argv[2])", ""));
    workspace.write("problems/p/sum.py", "import random\nprint(random.random())\n");
    generates(&workspace, ["gen-01.in gen-01.out gen-02.in gen-02.out", "", ""]);
    // As Git does on Windows, and with nothing left in the cache.
    for (name, bytes) in contents(&workspace) {
        workspace.write(&name, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    let workspace = workspace.own_cache();
    assert_eq!(paths(&generates(&workspace, ["", "", ""]), "kept"), "");

    set(&workspace, "generate = ['gen.py 3 1', 'gen.py 5 1', 'gen.py 6 1']");
    generates(&workspace, ["gen-03.in gen-03.out", "gen-02.in gen-02.out", ""]);
    set(&workspace, "generate = ['gen.py 3 1']");
    generates(&workspace, ["", "", "gen-02.out gen-03.out gen-02.in gen-03.in"]);
    workspace.write("problems/p/sum.py", SUM);
    generates(&workspace, ["", "gen-01.out", ""]);
    workspace.write("problems/p/gen.py", GENERATOR);
    generates(&workspace, ["", "gen-01.in gen-01.out", ""]);
    workspace.write("problems/p/gen.py", format!("{GENERATOR}# The same inputs.\n"));
    generates(&workspace, ["", "", ""]);
    set(&workspace, "");
    generates(&workspace, ["", "", "gen-01.out gen-01.in"]);
    assert!(!workspace.path("problems/p/.judge-generated").exists());
}

#[test]
fn a_file_that_the_user_wrote_or_edited_is_never_lost() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = 4");
    workspace.case("problems/p/gen-04", "1\n7\n", "7\n");
    workspace.judge(&["gen"]).exits(0).says("gen-04.in was not written by `judge gen`");
    workspace.write("problems/p/gen-02.in", "2\n3 4\n").write("problems/p/gen-03.out", "mine\n");
    let third_input = workspace.read("problems/p/gen-03.in");

    set(&workspace, "generate = 4\nwhere = 'a >= 2'");
    let run = generates(&workspace, ["", "gen-01.in gen-01.out gen-02.out", ""]);
    assert_eq!(paths(&run, "kept"), "gen-02.in gen-03.out gen-04.in");
    set(&workspace, "");
    generates(&workspace, ["", "", "gen-01.out gen-01.in"]);
    let read = |name| workspace.read(&format!("problems/p/{name}"));
    assert_eq!(
        ["gen-02.in", "gen-02.out", "gen-03.in", "gen-03.out", "gen-04.in"].map(read),
        ["2\n3 4\n", "7\n", &third_input, "mine\n", "1\n7\n"]
    );
}

#[test]
fn a_file_that_is_edited_while_gen_runs_is_kept() {
    if !has(&["python3"]) {
        return;
    }
    for (edited, text, other, expected) in
        [("gen-01.in", "2\n3 4\n", "gen-01.out", "7\n"), ("gen-01.out", "mine\n", "gen-01.in", "1\n1\n")]
    {
        let workspace = problem("generate = 1");
        workspace.judge(&["gen"]).exits(0);
        // The reference stands in for the user, at the moment when the new input is made but not yet written.
        let path = workspace.path(&format!("problems/p/{edited}"));
        let edits = format!("open({path:?}, 'w').write({text:?})\n{SUM}");
        set(&workspace, "generate = 1\nwhere = 'a >= 2'").write("problems/p/sum.py", edits);
        assert_eq!(paths(workspace.json(&["gen", "--no-sandbox"]).exits(0), "kept"), edited);
        let read = |name| workspace.read(&format!("problems/p/{name}")).replace('\r', "");
        assert_eq!([read(edited), read(other)], [text, expected]);
    }
}

#[test]
fn empty_answers_come_only_from_a_reference_that_prints_something_elsewhere() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = 5");
    workspace.judge(&["gen"]).exits(0);
    for source in ["", "print()\n"] {
        let before = contents(workspace.write("problems/p/sum.py", source));
        workspace.judge(&["gen"]).exits(2).says("the reference sum.py printed nothing on any case");
        assert_eq!(contents(&workspace), before);
    }

    let workspace =
        problem("generate = ['gen.py 1 1', 'gen.py 1 2', 'gen.py 1 3', 'gen.py 1 4', 'gen.py 2 1']");
    workspace
        .write("problems/p/gen.py", GENERATOR)
        .write("problems/p/sum.py", "if input() != '1': print('many')\n");
    workspace.judge(&["gen", "-j", "1"]).exits(0).says("10 files created");
    assert_eq!(workspace.read("problems/p/gen-01.out"), "");
    generates(workspace.write("problems/p/later.in", "1\n5\n"), ["later.out", "", ""]);
}

#[test]
fn cases_are_answered_again_when_anything_that_the_answers_rest_on_changes() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let grader = |more: u32| {
        format!("#include <stdio.h>\nint f(void);\nint main() {{ printf(\"%d\\n\", f() + {more}); }}\n")
    };
    workspace.write("problems/p/f.c", "#ifndef K\n#define K 1\n#endif\nint f(void) { return K; }\n");
    workspace.write("problems/p/1.in", "1\n").write("problems/p/grader.c", grader(10));
    generates(&workspace, ["1.out", "", ""]);
    workspace.write("problems/p/grader.c", grader(20)).judge(&["verify"]).exits(1).says("1.out is stale");
    generates(&workspace, ["", "1.out", ""]);
    generates(workspace.write("judge.toml", "[languages.c]\nextra_flags = ['-DK=2']"), ["", "1.out", ""]);
    assert_eq!(workspace.read("problems/p/1.out"), "22\n");

    let workspace = Workspace::new();
    workspace.write("problems/p/size.py", "import sys\nprint(len(sys.stdin.buffer.read()))\n");
    generates(workspace.write("problems/p/1.in", "ab\r\n"), ["1.out", "", ""]);
    generates(workspace.write("problems/p/problem.toml", "compare = 'exact'"), ["", "1.out", ""]);

    let workspace = Workspace::new();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}"),
        ("submissions/accepted/a.py", "import sys\nprint(sys.argv[1:], open('word.txt').read())\n"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.files/word.txt", "one"),
    ] {
        workspace.write(&format!("problems/p/{name}"), text);
    }
    generates(&workspace, ["data/secret/1.ans", "", ""]);
    for (name, text) in [("1.files/word.txt", "two"), ("test_group.yaml", "args: [ten]")] {
        generates(
            workspace.write(&format!("problems/p/data/secret/{name}"), text),
            ["", "data/secret/1.ans", ""],
        );
    }
}

#[test]
fn a_damaged_record_is_an_error_and_a_merged_one_is_not() {
    if !has(&["python3"]) {
        return;
    }
    const RECORD: &str = "problems/p/.judge-generated";
    let workspace = generated_by_first_release();
    let whole = workspace.read(RECORD);
    for (text, how) in [
        ("junk\n", "at line 1"),
        (&whole[..whole.len() - 9], "at line 20"),
        (&whole.replacen("gen-02.in", "../gen-02.in", 1), "at line 3"),
        ("", "and lists no file"),
    ] {
        let before = contents(workspace.write(RECORD, text));
        for command in ["gen", "verify"] {
            workspace.judge(&[command]).exits(2).says(RECORD).says(&format!("is damaged {how}"));
        }
        assert_eq!(contents(&workspace), before);
    }
    workspace.write(RECORD, format!("<<<<<<< ours\n{whole}=======\n\n{whole}>>>>>>> theirs\n"));
    generates(&workspace, ["", "", ""]);
}

#[test]
fn of_a_program_that_fails_after_logging_the_start_and_the_end_are_shown() {
    if !has(&["python3"]) {
        return;
    }
    let logs = "import sys\nfor i in range(2500): print('step', i, file=sys.stderr)\nsys.exit('the cause')\n";
    for (program, commands) in [
        ("sum.py", &[&["gen"][..], &["stress", "-s", "mine.py", "-j", "1"]][..]),
        (
            "gen.py",
            &[&["gen"], &["verify"], &["stress", "-s", "mine.py", "--generator", "problems/p/gen.py"]],
        ),
    ] {
        let workspace = problem("generate = ['gen.py 3 1']");
        workspace.write("problems/p/gen.py", GENERATOR).judge(&["gen"]).exits(0);
        workspace.write("mine.py", SUM).write(&format!("problems/p/{program}"), logs);
        for command in commands {
            let command = [&[command[0], "p"], &command[1..]].concat();
            let run = workspace.judge(&command);
            run.says("step 0\n").says("step 2499\n").says("the cause");
            assert!(run.stdout.lines().count() + run.stderr.lines().count() < 60, "{run:#?}");
            workspace.judge(&[&command[..], &["-v"]].concat()).says("step 1250\n");
        }
    }
}

#[test]
fn missing_answers_are_written_where_each_layout_keeps_them() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    workspace.write("problems/p/1.in", "1\n5\n").write("problems/p/1.ans", "5\n");
    workspace.write("problems/p/2.in", "\u{feff}2\r\n5 6\r\n").write("problems/p/input/input3.txt", "1\n9\n");
    generates(&workspace, ["2.ans output/output3.txt", "", ""]);
    assert_eq!(workspace.read("problems/p/2.ans"), "11\n");
    assert_eq!(workspace.json(&["p"]).cases("verdict"), ["AC"; 3]);
    // An answer left alone would be run with an empty input.
    fs::remove_file(workspace.path("problems/p/2.in")).unwrap();
    generates(&workspace, ["", "", "2.ans"]);
}

#[test]
fn a_case_that_fails_is_not_written_and_replaces_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = ['gen.py 3 1']");
    workspace.write("problems/p/gen.py", GENERATOR).judge(&["gen"]).exits(0);
    let refuser = "import sys\nif input() == '7':\n    sys.exit('seven is unlucky')\n";
    workspace.write("problems/p/validator.py", refuser);
    workspace.write(
        "problems/p/sum.py",
        format!("{SUM}# Fails on a length of 8.\n").replacen("input()", "assert input() != '8'", 1),
    );
    for (command, cause) in [
        ("gen.py x 1", "the generator problems/p/gen.py failed for `gen.py x 1`: exit code 1"),
        (
            "gen.py 51 1",
            "gen-01.in: the input from `gen.py 51 1` is not valid: line 1, column 1: 51 is outside 1..50",
        ),
        ("gen.py 7 1", "validator.py refuses it (exit code 1): seven is unlucky"),
        ("gen.py 8 1", "gen-01.in: the reference sum.py got RE"),
    ] {
        let before = contents(set(&workspace, &format!("generate = ['{command}']")));
        assert_eq!(workspace.json(&["gen"]).exits(2).says(cause).document()["ok"], false);
        assert_eq!(contents(&workspace), before, "{command}");
    }
}

#[test]
fn answers_come_only_from_a_reference_that_is_clear_and_not_known_to_be_wrong() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("generate = 3");
    workspace.write("problems/p/wrong.py", "print(0)\n").case("problems/p/sample", "1\n5\n", "5\n");
    workspace.judge(&["gen"]).exits(2).says("any of sum.py, wrong.py could give the answers");
    set(&workspace, "generate = 3\nreference = 'wrong.py'");
    workspace.judge(&["gen"]).exits(2).says("wrong.py itself got WA on the case sample");
    assert_eq!(inputs(&workspace).len(), 1);
}

#[test]
fn bad_settings_name_their_file_and_cause() {
    for (settings, message) in [
        (
            "where = 'n > 50'\ngenerate = 3",
            "problem.toml:5:10: no input of the shape was found that meets this `where`",
        ),
        ("[[groups]]\nname = 'g'\nwhere = 'a < 0'\ngenerate = 1", "problem.toml:7:10: no input of the shape"),
        ("where = 'm < 5'\ngenerate = 1", "problem.toml:5:10: unknown name `m`"),
        ("generate = ['lost.py 1']", "problem.toml:5: the generator problems/p/lost.py does not exist"),
    ] {
        let workspace = problem(settings);
        let before = contents(&workspace);
        workspace.judge(&["gen"]).exits(2).says(message);
        workspace.judge(&["verify"]).exits(2).says(message);
        assert_eq!(contents(&workspace), before);
    }
    let workspace = problem("");
    workspace.write("problems/p/problem.toml", "generate = 3\n");
    workspace.judge(&["gen"]).exits(2).says("problem.toml:1: these cases are made from the shape");
}

#[test]
fn a_shape_with_few_inputs_gives_each_once() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("where = 'n == 1 and a <= 3'\ngenerate = 5");
    workspace.judge(&["gen"]).exits(0).says("gen-04.in is not made, as the shape gives no more");
    assert_eq!(inputs(&workspace), ["1\n1\n", "1\n3\n", "1\n2\n"]);
}

#[test]
fn text_is_stored_so_that_the_stated_encoding_reads_it_back() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(
        "problems/p/problem.toml",
        "encoding = 'euc-kr'\ninput = 'word(1..5, \"가-힣\")'\ngenerate = 2\n",
    );
    workspace.write("problems/p/echo.py", "print(input())\n").judge(&["gen"]).exits(0);
    assert_eq!(workspace.read("problems/p/gen-01.out"), "\u{feff}가\n");
    assert_eq!(workspace.json(&["verify"]).exits(0).document()["findings"], serde_json::json!([]));
}

#[test]
fn a_polygon_package_gets_its_generated_tests() {
    if !has(&["python3"]) {
        return;
    }
    let source = |path: &str| format!("<source path='{path}' type='python.3'/>");
    let descriptor = format!(
        "<problem><judging><testset name='tests'><time-limit>2000</time-limit>
         <memory-limit>268435456</memory-limit><test-count>4</test-count>
         <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
         <tests><test method='manual' group='g'/><test method='generated' cmd='gen 3 01' group='g'/>
         <test method='generated' cmd='many' from-file='3' group='g'/>
         <test method='generated' cmd='many' from-file='4' group='g'/></tests></testset></judging>
         <files><executables><executable>{}</executable><executable>{}</executable></executables></files>
         <assets><validators><validator>{}</validator></validators>
         <solutions><solution tag='accepted'>{}</solution><solution tag='main'>{}</solution></solutions></assets></problem>",
        source("files/gen.py"),
        source("files/many.py"),
        source("files/val.py"),
        source("solutions/other.py"),
        source("solutions/main.py"),
    );
    let workspace = Workspace::new();
    for (name, text) in [
        ("problem.xml", descriptor.as_str()),
        ("tests/01", "1\r\n5\r\n"),
        ("files/gen.py", GENERATOR),
        ("files/many.py", "open('3', 'w').write('1\\n3\\n')\nopen('04', 'w').write('1\\n4\\n')\n"),
        (
            "files/val.py",
            "import sys\nassert sys.argv[1:] == ['--testset', 'tests', '--group', 'g']\nlist(map(int, sys.stdin.read().split()))\n",
        ),
        ("solutions/main.py", SUM),
        ("solutions/other.py", SUM),
    ] {
        workspace.write(&format!("problems/p/{name}"), text);
    }
    workspace.judge(&["verify"]).exits(1).says("`judge gen p`");
    workspace.judge(&["gen"]).exits(0).says("7 files created").says("main.py");
    assert_eq!(workspace.read("problems/p/tests/04.a"), "4\n");
    generates(&workspace, ["", "", ""]);
    workspace.judge(&["verify"]).exits(0).says("0 errors, 0 warnings");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_cut_off_leaves_whole_cases_and_is_taken_up_again() {
    if !has(&["python3"]) {
        return;
    }
    for signal in ["-INT", "-KILL"] {
        let workspace = problem("generate = ['gen.py 3 1', 'gen.py 4 1']");
        let waits = SUM.replacen("input()", "if input() == '4':\n    import time\n    time.sleep(15)", 1);
        workspace.write("problems/p/gen.py", GENERATOR).write("problems/p/sum.py", waits);
        let mut child = workspace.command(&["gen"]).stderr(std::process::Stdio::null()).spawn().unwrap();
        crate::harness::eventually("the first case is written", || {
            workspace.path("problems/p/gen-01.out").exists()
        });
        Run::of(&mut workspace.program("kill", &[signal, &child.id().to_string()])).exits(0);
        assert!(!child.wait().unwrap().success());
        let names: Vec<String> =
            contents(&workspace).into_keys().map(|name| name.replace("problems/p/", "")).collect();
        assert_eq!(
            names,
            [".judge-generated", "gen-01.in", "gen-01.out", "gen.py", "problem.toml", "sum.py"]
        );

        set(&workspace, "generate = ['gen.py 2 1', 'gen.py 5 1']");
        generates(&workspace, ["gen-02.in gen-02.out", "gen-01.in gen-01.out", ""]);
    }
}
