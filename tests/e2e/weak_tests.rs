//! What `judge verify` says of tests that are too weak, and the commands that strengthen them.

use crate::generating::{SUM, problem, set};
use crate::harness::{Workspace, has};
use crate::verifying::{finds, sound};

/// Right only while all the values are equal.
#[cfg(unix)]
const FIRST: &str = "n = int(input())\nprint(n * int(input().split()[0]))\n";

#[test]
fn answers_that_are_all_the_same_are_a_warning() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("[[groups]]\nname = 'few'\n[[groups]]\nname = 'samples'");
    workspace.case("problems/p/samples/1", "1\n2\n", "2\n").case("problems/p/samples/2", "2\n1 1\n", "2\n");
    finds(workspace.case("problems/p/few/1", "1\n7\n", "7\n"), 0, &[]);
    let same = "the answers of 2 cases of the group `few` are all the same, so printing `7` passes them";
    finds(workspace.case("problems/p/few/2", "2\r\n3 4\r\n", "7\r\n"), 0, &[["warning", "-", same]]);
    finds(workspace.case("problems/p/few/3", "2\n4 4\n", "8\n"), 0, &[]);

    let workspace = problem("");
    workspace.case("problems/p/sample-1", "1\n1000\n", "1000\n").case("problems/p/1", "1\n50\n", "50\n");
    workspace.case("problems/p/2", format!("50\n{}\n", ["1"; 50].join(" ")), "50\n");
    finds(&workspace, 0, &[["warning", "-", "the answers of 2 cases are all the same"]]);
}

#[test]
fn answers_that_are_only_hints_may_be_the_same() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let checker = "import sys\nexit(42 if sys.stdin.read() == open(sys.argv[1]).read() else 43)\n";
    for (name, text) in [
        ("problem.yaml", "validation: custom\n"),
        ("output_validators/same.py", checker),
        ("submissions/accepted/echo.py", "print(input())\n"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "possible\n"),
        ("data/secret/2.in", "2\n"),
        ("data/secret/2.ans", "possible\n"),
    ] {
        workspace.write(&format!("problems/p/{name}"), text);
    }
    workspace.judge(&["verify"]).exits(0).says("does not accept the case's own").never_says("all the same");
}

#[test]
fn the_validators_together_must_refuse_junk_unless_a_shape_does() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("");
    let with_validator =
        |text: &str| workspace.write("problems/p/validator.py", format!("import sys\n{text}\n"));
    finds(with_validator("assert '13' not in sys.stdin.read().split()"), 0, &[]);
    workspace.write("problems/p/problem.toml", "");
    finds(
        &workspace,
        0,
        &[["warning", "-", "the validator problems/p/validator.py accepts junk as the input"]],
    );
    let lines = "n = int(input())\nassert len(input().split()) == n\n";
    finds(with_validator(lines), 0, &[["warning", "-", "accepts junk after the input of least"]]);
    finds(with_validator(&format!("{lines}assert not sys.stdin.read()")), 0, &[]);
    finds(with_validator("if 'junk' in sys.stdin.read(): import absent"), 0, &[]);

    let package = Workspace::new();
    package.write("problems/p/problem.yaml", "").write("problems/p/submissions/accepted/sum.py", SUM);
    package.write("problems/p/data/secret/1.in", "1\n1\n").write("problems/p/data/secret/1.ans", "1\n");
    package.write("problems/p/input_validators/a.py", "exit(42)\n");
    let second = |text: &str| package.write("problems/p/input_validators/b.py", text);
    finds(second("import sys\nlist(map(int, sys.stdin.read().split()))\nexit(42)\n"), 0, &[]);
    finds(second("exit(42)\n"), 0, &[["warning", "-", "each validator (problems/p/input_validators/a.py"]]);
}

#[test]
fn a_generator_must_give_the_same_bytes_for_the_same_arguments() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = sound("generate = ['seeded.py {seed}', 'clock.py 8', 'clock.py 9']");
    let prints = "print(9)\nprint(*(random.randint(1, 1000) for _ in range(9)))\n";
    let generator = |name: &str, seed: &str| {
        let text = format!("import random, sys, time\nrandom.seed({seed})\n{prints}");
        workspace.write(&format!("problems/p/{name}.py"), text)
    };
    generator("seeded", "sys.argv[1]");
    generator("clock", "sys.argv[1] + str(int(time.time()))").judge(&["gen"]).exits(0);
    finds(&workspace, 0, &[["warning", "-", "`clock.py 8` now differs from problems/p/gen-02.in"]]);

    set(generator("generator", "sys.argv[1]"), "generator = 'generator.py'").judge(&["gen"]).exits(0);
    for name in ["seeded", "clock"] {
        std::fs::remove_file(workspace.path(&format!("problems/p/{name}.py"))).unwrap();
    }
    finds(&workspace, 0, &[]);
    let of_hunts = [["warning", "-", "generator.py gives other bytes for the same arguments"]];
    finds(generator("generator", "None"), 0, &of_hunts);
    finds(generator("generator", "int(time.time())"), 0, &of_hunts);
    finds(generator("generator", "sys.argv[2]"), 0, &[]);
}

/// Runs in a shell each command that `verify` prints. After that it must find no error.
#[cfg(unix)]
#[track_caller]
fn keeps(workspace: &Workspace, arguments: &[&str], commands: usize) -> crate::harness::Run {
    let before = crate::generating::contents(workspace);
    let run = workspace.judge(arguments);
    assert_eq!(crate::generating::contents(workspace), before);
    let lines: Vec<&str> = run.exits(1).stdout.lines().collect();
    let announced: Vec<_> = lines.windows(2).filter(|pair| pair[0].ends_with("as a case, run:")).collect();
    assert_eq!(announced.len(), commands, "{run:#?}");
    for pair in announced {
        crate::harness::Run::of(&mut workspace.program("sh", &["-c", pair[1]])).exits(0).never_says("note");
    }
    workspace.judge(arguments).exits(0);
    run
}

#[cfg(unix)]
#[test]
fn the_printed_commands_keep_the_inputs_that_catch_wrong_solutions() {
    if !has(&["python3"]) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.cache = workspace.root.with_file_name("캐시 it's");
    let write =
        |name: &str, text: &str| workspace.write(&format!("내 대회/problems/두 수의 $합/{name}"), text);
    write("problem.toml", "input = '''\nn = 1..9\nints(n, 1..9)\n'''\n");
    for (name, text) in [("1.in", "1\n1\n"), ("1.out", "1\n"), ("sum.py", SUM)] {
        write(name, text);
    }
    write("wrong_answer/one.py", "print(1)\n");
    write("wrong_answer/one too.py", "print(1)\n");
    write("wrong_answer/short.py", "n = int(input())\nprint(sum(map(int, input().split())) * (n < 5))\n");
    let document = workspace.json(&["-C", "내 대회", "verify"]).document();
    let found = &document["findings"][2]["counterexample"];
    assert_eq!((&found["verdict"], &found["confirmed"]), (&"WA".into(), &true.into()), "{document:#}");
    assert!(found["command"].as_str().unwrap().contains(" stress-2 --input "), "{found}");
    let text = |field: &str| workspace.read(&format!("내 대회/{}", found[field].as_str().unwrap()));
    assert_eq!([text("input"), text("answer")], ["5\n1 1 1 1 1\n", "5\n"]);
    keeps(&workspace, &["-C", "내 대회", "verify"], 2).says("the command above keeps this input too");
}

#[cfg(unix)]
#[test]
fn a_kept_case_joins_the_group_that_the_solution_should_fail() {
    if !has(&["python3"]) {
        return;
    }
    for (cases, name, kept) in [
        ("", "큰 것/1", "큰 것/stress-1"),
        ("", "tests/큰 것/1", "tests/큰 것/stress-1"),
        ("cases = 'big-*'", "big-1", "big-1-stress-1"),
    ] {
        let workspace = problem(&format!(
            "scores = {{ 'first.py' = 70 }}\n[[groups]]\nname = '큰 것'\npoints = 30\nwhere = 'n >= 3'\n{cases}\n\
             [[groups]]\nname = 'any'\npoints = 70"
        ));
        workspace.write("problems/p/first.py", FIRST).case("problems/p/any/1", "1\n1\n", "1\n");
        workspace.case(&format!("problems/p/{name}"), "3\n1 1 1\n", "3\n");
        keeps(&workspace, &["verify"], 1).says("for the group `큰 것`");
        assert!(workspace.path(&format!("problems/p/{kept}.out")).exists(), "{kept}");
    }
}

#[cfg(unix)]
#[test]
fn a_large_input_is_kept_for_a_slow_solution() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    let settings = "time_limit = 0.3\ninput = '''\nn = 1..20000\nints(n, 1..1000)\n'''\n";
    workspace.write("problems/p/problem.toml", settings).case("problems/p/1", "1\n1\n", "1\n");
    let slow = SUM.replacen("input()", "for _ in range(int(input()) ** 2): pass", 1);
    workspace.write("problems/p/time_limit_exceeded/slow.py", slow);
    keeps(&workspace, &["verify"], 1).says("would catch it, with TLE");
    assert!(workspace.read("problems/p/stress-1.in").starts_with("20000\n"));
}

#[cfg(unix)]
#[test]
fn in_a_package_the_case_goes_where_the_validators_accept_it() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    let validator =
        "import sys\nn, *a = map(int, sys.stdin.read().split())\nexit(42 + (n > int(sys.argv[1])))\n";
    std::fs::remove_file(workspace.path("problems/p/sum.py")).unwrap();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: P\nlimits:\n  time_limit: 5\n"),
        ("input_validators/most.py", validator),
        ("submissions/accepted/sum.py", SUM),
        ("submissions/wrong_answer/first.py", FIRST),
        ("data/secret/a/test_group.yaml", "input_validator_args: ['50']\n"),
        ("data/secret/a/1.in", "2\n1 1\n"),
        ("data/secret/a/1.ans", "2\n"),
        ("data/secret/b/test_group.yaml", "input_validator_args: ['1']\n"),
        ("data/secret/b/1.in", "1\n1\n"),
        ("data/secret/b/1.ans", "1\n"),
    ] {
        workspace.write(&format!("problems/p/{name}"), text);
    }
    keeps(&workspace, &["verify"], 1);
    assert!(workspace.path("problems/p/data/secret/a/stress-1.ans").exists());
}

#[test]
fn an_input_that_no_name_would_put_in_its_group_is_left_to_be_copied() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("[[groups]]\nname = 'listed'\npoints = 1\ncases = 'only'");
    workspace.case("problems/p/only", "1\n1\n", "1\n").write("problems/p/wrong_answer/one.py", "print(1)\n");
    let run = workspace.json(&["verify"]);
    let found =
        &run.exits(1).says("cannot put it where it would count").document()["findings"][0]["counterexample"];
    assert!(found["command"].is_null() && found["group"] == "listed", "{found}");
    assert_ne!(workspace.read(found["answer"].as_str().unwrap()), "1\n");
}

#[cfg(unix)]
#[test]
fn a_kept_case_has_the_stated_encoding_and_no_answer_if_it_is_interactive() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = "encoding = 'euc-kr'\nprotocol = 'testlib'\ninput = 'choice(\"a\", \"가\")'\n";
    workspace.write("problems/p/problem.toml", settings).case("problems/p/1", "a\n", "a\n");
    workspace.write("problems/p/echo.py", "print(input())\n");
    keeps(workspace.write("problems/p/wrong_answer/a.py", "print('a')\n"), &["verify"], 1);
    let kept = ["in", "out"].map(|extension| workspace.path(&format!("problems/p/stress-1.{extension}")));
    for path in &kept {
        assert_eq!(std::fs::read(path).unwrap(), b"\xb0\xa1\n");
        std::fs::remove_file(path).unwrap();
    }
    let interactor = "import sys\nword = open(sys.argv[1]).read().strip()\nprint(word, flush=True)\n\
                      exit(sys.stdin.readline().strip() != word)\n";
    keeps(workspace.write("problems/p/interactor.py", interactor), &["verify"], 1);
    assert_eq!(kept.map(|path| path.exists()), [true, false]);
}
