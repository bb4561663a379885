//! `judge export`: what it refuses, and that its packages judge as their sources do, here and in `verifyproblem`.

use std::fs;

use crate::harness::{Workspace, has};

const SHAPE: &str = "input = 'a = 0..99, b = 0..99'\n";
const SUM: &str = "print(sum(map(int, input().split())))\n";
const STATEMENT: &str = "Print $a + b$.\n";

/// The problem `p`, which asks for a sum and can be exported.
fn problem(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problems/p/problem.toml", format!("{SHAPE}{settings}"))
        .write("problems/p/statement.md", STATEMENT)
        .write("problems/p/right.py", SUM)
        .case("problems/p/sample", "1 2\n", "3\n")
        .case("problems/p/1", "20 30\n", "50\n");
    workspace
}

fn names_in(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(workspace.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The messages of its errors, once it has been seen to leave nothing behind.
#[track_caller]
fn refusal(workspace: &Workspace, status: i32) -> String {
    let before = names_in(workspace, "");
    let document = workspace.json(&["export", "p", "-o", "new/p.zip"]).exits(status).document();
    assert_eq!((&document["ok"], &document["created"]), (&false.into(), &serde_json::json!([])));
    assert_eq!((names_in(workspace, ""), fs::read_dir(&workspace.temp).unwrap().count()), (before, 0));
    format!("{} {}", document["errors"], document["findings"])
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in {text}"));
}

#[test]
fn nothing_is_replaced_and_a_zip_is_the_same_each_time() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    let created = workspace.json(&["export", "p", "-o", "p.zip"]).exits(0).document();
    assert_eq!((&created["version"], &created["ok"]), (&1.into(), &true.into()));
    assert_eq!(created["created"], serde_json::json!(["p.zip"]));
    workspace.judge(&["-C", "problems/p", "export", "-o", "../../again.zip"]).exits(0).says("created");
    let [first, second] = ["p.zip", "again.zip"].map(|name| fs::read(workspace.path(name)).unwrap());
    assert!(first == second);
    let archive = zip::ZipArchive::new(fs::File::open(workspace.path("p.zip")).unwrap()).unwrap();
    for name in ["problem.yaml", ".timelimit", "data/sample/1-sample.ans", "problem_statement/problem.html"] {
        assert!(archive.index_for_name(name).is_some(), "{name}");
    }

    workspace.write("mine.zip", "mine");
    fs::create_dir(workspace.path("empty")).unwrap();
    for taken in ["mine.zip", "empty"] {
        workspace.judge(&["export", "p", "-o", taken]).exits(2).says("exists already");
    }
    assert_eq!((workspace.read("mine.zip"), names_in(&workspace, "empty").len()), ("mine".into(), 0));
    workspace.judge(&["export", "p", "-o", "My sum.zip"]).exits(2).says("only a to z and digits");
    workspace.case("problems/q/1", "", "").judge(&["export", "-o", "both"]).exits(2).says("name one");
    assert_eq!(names_in(&workspace, ""), ["again.zip", "empty", "mine.zip", "p.zip", "problems"]);
}

#[test]
fn only_a_zip_may_lie_in_the_problem_s_folder() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem("");
    workspace.judge(&["export", "p", "-o", "problems/p/new/p"]).exits(2).says("part of the problem");
    workspace.judge(&["export", "p", "-o", "problems/p/p.zip"]).exits(0);
    assert!(!workspace.path("problems/p/new").exists());
}

#[test]
fn points_that_are_shared_by_thirds_still_add_up() {
    if !has(&["python3"]) {
        return;
    }
    let groups = "[[groups]]\nname = 'all'\npoints = 100\nscoring = 'sum'\ncases = '?'\n\
                  [[groups]]\nname = 'middle'\ncases = '2'\n";
    let workspace = problem(groups);
    workspace.case("problems/p/2", "2 2\n", "4\n").case("problems/p/3", "3 3\n", "6\n");
    workspace.judge(&["export", "p", "-o", "out/p"]).exits(0);
    assert_holds(&workspace.read("out/p/data/testdata.yaml"), &["range: 0 100\n"]);
}

#[test]
fn a_problem_that_fails_verify_is_not_exported() {
    if has(&["python3"]) {
        let workspace = problem("");
        workspace.case("problems/p/2", "100 1\n", "101\n");
        assert_holds(&refusal(&workspace, 1), &[r#""case":"2""#, r#""severity":"error""#]);
    }
}

#[test]
fn all_that_the_format_cannot_hold_is_named_at_once() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = problem(
        "site = 'boj'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\ngrader = 'grader.c'\noutput_limit = '1KB'\n",
    );
    let by_files = "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'w'))\n";
    workspace
        .write("problems/p/right.py", by_files)
        .write("problems/p/grader.c", "int main() {}\n")
        .write("problems/p/compile_error/broken.py", "(\n")
        .write("problems/p/statement.md", "![a](gone.png) ![b](../../other.png) [c](right.py) [d](1.out)\n")
        .write("other.png", "")
        .case("problems/p/spaced", "1  2 \n", "3\n")
        .write(
            "problems/p/checker.py",
            "import sys\ngot, wanted = (open(name).read().split() for name in sys.argv[2:])\n\
             sys.exit(got[0] != wanted[0])\n",
        );
    let named = ["`input_file`", "`output_file`", "grader.c", "site boj", "gone.png", "other.png"];
    let found = refusal(&workspace, 2);
    assert_holds(&found, &named);
    assert_holds(&found, &["right.py, so contestants", "1.out, so contestants"]);
    assert_holds(
        &found,
        &["`output_limit`", "broken.py", "refuses case spaced", "needs a verdict on any output"],
    );
}

#[test]
fn all_that_the_format_demands_is_named_at_once() {
    let workspace = Workspace::new();
    workspace.case("problems/p/sample", "1 2\n", "3\n");
    let lacking =
        ["a statement", "an input validator", "a case that is no sample", "a solution that is accepted"];
    assert_holds(&refusal(&workspace, 2), &lacking);
    for (name, text, named) in [
        ("statement.pdf", "%PDF", "PDF"),
        ("statement.html", "<p><svg></svg>", "<svg>"),
        ("statement.tex", "\\documentclass{article}", "documentclass"),
    ] {
        assert_holds(&refusal(workspace.write(&format!("problems/p/{name}"), text), 2), &[name, named]);
    }
    workspace
        .write("problems/p/problem.yaml", "")
        .judge(&["export", "p", "-o", "p"])
        .exits(2)
        .says("already");
}

#[test]
fn programs_that_a_contest_system_could_not_build_or_trust_are_named() {
    if !has(&["python3", "node"]) {
        return;
    }
    let workspace = problem("");
    let interactor = "import sys, shared\ntext = open(sys.argv[1]).read()\nprint(text.strip(), flush=True)\n\
                      sys.exit(int(input()) != sum(map(int, text.split())))\n";
    let by_lines =
        "require('readline').createInterface({ input: process.stdin }).on('line', require('./add.js'));\n";
    let add = "module.exports = line => { console.log(eval(line.replace(' ', '+'))); process.exit(); };\n";
    workspace
        .write("judge.toml", "[languages.python]\ninclude = ['library']\n")
        .write("library/shared.py", "")
        .write("problems/p/interactor.py", interactor)
        .write("problems/p/validator.js", "")
        .write("solutions/p/parts/main.js", by_lines)
        .write("solutions/p/parts/add.js", add);
    let named = [
        "validator.js only as",
        "shared.py, which",
        "cannot be made into one file",
        "the interactor crashed",
    ];
    assert_holds(&refusal(&workspace, 2), &named);
}

#[test]
fn scores_and_passes_of_other_formats_are_named() {
    let polygon = |judging: &str, testset: &str, points: u32| {
        format!(
            "<problem><judging {judging}><testset name='tests' {testset}><time-limit>1000</time-limit>\
             <memory-limit>134217728</memory-limit><test-count>2</test-count>\
             <input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>\
             <tests><test group='a' points='{points}'/><test group='b' points='{points}'/></tests>\
             <groups><group name='a'/><group name='b'><dependencies><dependency group='a'/></dependencies></group>\
             </groups></testset></judging></problem>"
        )
    };
    let percent = "treat-points-from-checker-as-percent='true'";
    let product = "name: p\nn_input: 1\nscore_type: GroupMul\nscore_type_parameters: [[100, 1]]\n";
    for (name, settings, named) in [
        ("problem.xml", polygon("run-count='2'", "", 0), &["only once", "no maximum"][..]),
        ("problem.xml", polygon(percent, percent, 5), &["cannot limit a group's score"]),
        ("task.yaml", product.to_owned(), &["by none of them"]),
    ] {
        let workspace = Workspace::new();
        for file in ["1", "1.a", "2", "2.a", "input/input0.txt", "output/output0.txt", "sol/notes.txt"] {
            workspace.write(&format!("problems/p/{file}"), format!("{file}\n"));
        }
        assert_holds(&refusal(workspace.write(&format!("problems/p/{name}"), settings), 2), named);
    }
}

/// A package's `build` and `run` are shell scripts.
#[cfg(unix)]
mod packages {
    use super::*;
    use crate::harness::Run;

    /// Each solution's verdict and score, in the order of their names.
    fn outcomes(workspace: &Workspace, target: &str) -> Vec<String> {
        let document = workspace.json(&[target]).exits(0).document();
        let outcome = |result: &serde_json::Value| {
            let name = result["solution"].as_str().unwrap().rsplit('/').next().unwrap();
            let name = name.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
            let name = name.split('.').next().unwrap();
            let score = result["score"].as_f64().map(|score| format!(" {score}")).unwrap_or_default();
            format!("{name} {}{score}", result["verdict"].as_str().unwrap())
        };
        let mut outcomes: Vec<_> = document["results"].as_array().unwrap().iter().map(outcome).collect();
        outcomes.sort();
        outcomes
    }

    /// Exports `p` as `out/p`, and has both judged.
    #[track_caller]
    fn assert_both_get(workspace: &Workspace, expected: &[&str]) {
        workspace.judge(&["export", "p", "-o", "out/p"]).exits(0);
        assert_eq!(outcomes(workspace, "p"), expected);
        assert_eq!(outcomes(workspace, "out/p"), expected);
    }

    #[track_caller]
    fn verifyproblem(workspace: &Workspace, reported: &[&str]) {
        if has(&["verifyproblem", "lualatex", "pypy3"]) {
            // A version manager's `python3` is slow to start, and the validators start very often.
            let beside = which::which("verifyproblem").unwrap().with_file_name("");
            let path = format!("{}:{}", beside.display(), std::env::var("PATH").unwrap());
            // Its own command asks for Java 21, whichever is installed.
            let java = "java: { compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}' }\n";
            let config = workspace.write("config/problemtools/languages.yaml", java).path("config");
            // It times a dialogue by the clock, so the limit leaves room for a busy machine.
            let mut command = workspace.program("verifyproblem", &["out/p", "-t", "20"]);
            let run = Run::of(command.env("PATH", path).env("XDG_CONFIG_HOME", config));
            assert_holds(&run.exits(0).says("p tested: 0 errors").stdout, reported);
        }
    }

    /// The exit code of the package's output validator on the case `1`, and the score that it wrote.
    fn validate(workspace: &Workspace, folder: &str, output: &str) -> (i32, Option<f64>) {
        let feedback = tempfile::tempdir().unwrap();
        let [input, answer] = ["in", "ans"].map(|extension| format!("out/p/data/{folder}/1-1.{extension}"));
        let run = "out/p/output_validators/adapter/run";
        let mut command =
            workspace.program("sh", &[run, &input, &answer, feedback.path().to_str().unwrap(), folder]);
        let output = fs::File::open(workspace.write("output", output).path("output")).unwrap();
        let status = Run::of(command.stdin(output)).status;
        let score = fs::read_to_string(feedback.path().join("score.txt")).ok();
        (status, score.map(|score| score.trim().parse().unwrap()))
    }

    #[test]
    fn a_plain_problem_in_korean() {
        if !has(&["python3", "javac"]) {
            return;
        }
        let workspace = problem("validator = '검사 기.py'\n");
        let statement = "# 합 & 50%\n\n두 수 $a_1 \\lt 10^2$ ≤ \\$5 #1 \\input{x} `a_b  --`\n\n![그림](<내 그림.png>)\n\n\
                         ## 입력\n\n3. [x] *셋*\n\n| a | b |\n|-|-|\n| [1] | $|$ |\n\n```\n\\end{verbatim}\n  ^\n```\n\
                         [tool](tool.txt) [top](#top)\n\n<!-- the trick -->\n";
        let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
                        \0\0\0\nIDAT\x78\x9c\x63\x60\0\0\0\x02\0\x01\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82";
        let java =
            "public class Wrong { public static void main(String[] words) { System.out.println(3); } }\n";
        workspace
            .write("problems/p/statement.md", statement)
            .write("problems/p/내 그림.png", picture)
            .write("problems/p/tool.txt", "try this\n")
            .write("problems/p/검사 기.py", "assert input() != '7 7'\n")
            .case("problems/p/큰 수", b"\xef\xbb\xbf99 99\r\n", "198")
            .case("problems/p/작은 수", "0 0", "0\r\n")
            .write("problems/p/run_time_error/crash.py", "1 / 0\n")
            .write("problems/p/wrong_answer/Wrong.java", java)
            .write("solutions/p/parts/main.py", "import adding\nprint(adding.total())\n")
            .write("solutions/p/parts/adding.py", "def total(): return sum(map(int, input().split()))\n");
        assert_both_get(&workspace, &["Wrong WA", "crash RE", "parts AC", "right AC"]);
        assert_eq!(names_in(&workspace, "out/p/data/secret").len(), 7);
        let texts = ["2.in", "2.ans", "3.in", "3.ans"]
            .map(|name| workspace.read(&format!("out/p/data/secret/{name}")));
        assert_eq!(texts, ["0 0\n", "0\n", "99 99\n", "198\n"]);
        assert_holds(
            &workspace.read("out/p/problem_statement/problem.ko.tex"),
            &[
                "\\problemname{합 \\& 50\\%}",
                "\\(a_1 < 10^2\\)",
                "\\$5 \\#1 \\textbackslash{}input",
                "{1.png}",
                "tool (2-tool.txt) top\n",
            ],
        );
        assert_eq!(workspace.read("out/p/attachments/2-tool.txt"), "try this\n");
        assert!(!workspace.read("out/p/problem_statement/problem.html").contains("trick"));
        verifyproblem(&workspace, &["Java) OK: WA", "OK: RTE"]);

        for (input, status) in [("7 8\n", 0), ("7 7\n", 1), ("7 100\n", 1)] {
            workspace.write("input", input).judge(&["shape", "out/p", "--check", "input"]).exits(status);
        }
    }

    #[test]
    fn a_checked_problem() {
        if !has(&["python3", "g++"]) {
            return;
        }
        let workspace = problem("checker = 'jury/check.cpp'\n");
        let checker = "#include <fstream>\n#include \"../lib/near.h\"\nint main(int, char** paths) {\n\
                       long got, wanted; std::ifstream output(paths[2]), answer(paths[3]); answer >> wanted;\n\
                       return !(output >> got && near(got, wanted)); }\n";
        workspace
            .write("problems/p/jury/check.cpp", checker)
            .write("problems/p/lib/near.h", "bool near(long a, long b) { return a == b || a == b + 1; }\n")
            .write("problems/p/above.py", SUM.replace("print(", "print(1 + "))
            .write("problems/p/wrong_answer/below.py", SUM.replace("print(", "print(-1 + "));
        assert_both_get(&workspace, &["above AC", "below WA", "right AC"]);
        verifyproblem(&workspace, &["below.py (Python 3 (w/PyPy3)) OK: WA"]);
    }

    #[test]
    fn an_interactive_problem() {
        if !has(&["python3"]) {
            return;
        }
        let workspace = problem("");
        // It leaves the check to the comparison of what it writes.
        let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
                          said = sys.stdin.readline().strip()\nif not said.isdecimal(): sys.exit('no number')\n\
                          print(said, file=open(sys.argv[2], 'w'))\n";
        workspace
            .write("problems/p/interactor.py", interactor)
            .write("problems/p/wrong_answer/three.py", "input()\nprint(3)\n")
            .write("problems/p/wrong_answer/word.py", "input()\nprint('no', flush=True)\ninput()\n")
            .write("problems/p/run_time_error/crash.py", "input()\n1 / 0\n");
        assert_both_get(&workspace, &["crash RE", "right AC", "three WA", "word WA"]);
        verifyproblem(&workspace, &[]);
    }

    #[test]
    fn a_scored_problem() {
        if !has(&["python3"]) {
            return;
        }
        let workspace = problem(
            "protocol = 'cms'\nscores = { 'half.py' = 15, 'most.py' = 65, 'skips.py' = 0, 'tail.py' = 82.5 }\n\
             [[groups]]\nname = '작은 수'\npoints = 30\nwhere = 'a < 10'\n\
             [[groups]]\nname = 'large'\npoints = 70\nwhere = 'a >= 10'\nscoring = 'sum'\nneeds = '작은 수'\n",
        );
        let checker = "import sys\nwanted, got = (open(name).read().strip() for name in sys.argv[2:])\n\
                       print({wanted: 1, wanted + '?': 0.5}.get(got, 0))\n";
        let solution = |printed: &str| format!("a, b = map(int, input().split())\nprint({printed})\n");
        ["in", "out"]
            .iter()
            .for_each(|it| fs::remove_file(workspace.path(&format!("problems/p/1.{it}"))).unwrap());
        workspace
            .case("problems/p/작은 수/1", "3 4\n", "7\n")
            .case("problems/p/large/1", "20 30\n", "50\n")
            .case("problems/p/large/2", "99 1\n", "100\n")
            .write("problems/p/checker.py", checker)
            .write("problems/p/half.py", solution("str(a + b) + '?' * (a == 3)"))
            .write("problems/p/most.py", solution("(a + b) % 100"))
            .write("problems/p/skips.py", solution("a + b - (a == 3)"))
            .write("problems/p/tail.py", solution("str(a + b) + '?' * (a == 99)"));
        let expected = ["half PA 15", "most WA 65", "right AC 100", "skips WA 0", "tail PA 82.5"];
        assert_both_get(&workspace, &expected);
        verifyproblem(&workspace, &["OK: AC (15)", "OK: AC (65)", "AC(52.50)", "OK: AC (100)", "OK: WA"]);

        workspace.write("problems/p/wrong_answer/sample.py", solution("a + b - (a == 1)"));
        assert_holds(&refusal(&workspace, 2), &["sample.py, which gets WA and yet all the points"]);
    }

    #[test]
    fn the_package_compares_as_the_judge_does() {
        if !has(&["python3"]) {
            return;
        }
        let outputs = [
            "Yes 0.5\nb\n",
            "Yes 0.5 \r\nb\n\n",
            "Yes 0.5\nb",
            "Yes  0.5\nb\n",
            "Yes 0.5 b\n",
            "\nYes 0.5\nb\n",
            "YES 0.5\nb\n",
            "Yes 0.5\nB\n",
            "Yes 0.6\nb\n",
            "Yes 0.6000000000000000001\nb\n",
            "Yes 0x.8\nb\n",
            "Yes 0_0.5\nb\n",
            "Yes 0.5\nb c\n",
        ];
        let loose = "compare = 'words'\nignore_case = true\ntolerance = 0.1";
        for settings in ["", loose, "compare = 'exact'", "compare = 'tokens'", "site = 'codeforces'"] {
            let workspace = Workspace::new();
            workspace
                .write("problems/p/problem.toml", format!("input = 'n = 0..99'\n{settings}\n"))
                .write("problems/p/statement.txt", STATEMENT)
                .write("problems/p/right.py", "print('Yes 0.5\\nb')\n")
                .case("problems/p/1", "0\n", outputs[0]);
            workspace.judge(&["export", "p", "-o", "out/p"]).exits(0);
            // Each case is now one more output for the same answer.
            for index in 1..outputs.len() {
                let input = format!("{index}\n");
                workspace.case(&format!("problems/p/case-{index:02}"), &input, outputs[0]);
                workspace.write(&format!("out/p/data/secret/case-{index:02}.in"), input);
                workspace.write(&format!("out/p/data/secret/case-{index:02}.ans"), outputs[0]);
            }
            workspace.write("each.py", format!("print({outputs:?}[int(input())], end='')\n"));
            let [source, package] =
                ["p", "out/p"].map(|it| workspace.json(&[it, "-s", "each.py"]).cases("verdict"));
            assert_eq!(source.len(), outputs.len());
            assert_eq!(source.join(" ").replace("PE", "WA"), package.join(" "), "{settings}");
        }
    }

    #[test]
    fn each_protocol_keeps_its_meaning() {
        if !has(&["python3"]) {
            return;
        }
        let (accepted, half, rejected, failed) = ((42, Some(10.0)), (42, Some(5.0)), (43, None), (1, None));
        let testlib = [
            ("end(0)", accepted),
            ("end(2)", rejected),
            ("end(7, 'points 0.5 so so')", half),
            ("end(7, 'points 0')", rejected),
            ("end(7, 'points 2')", failed),
            ("end(50, 'partially correct (50)')", half),
            ("end(1, 'wrong answer not partially correct (1)')", rejected),
            ("end(0, 'Wrong Answer')", failed),
            ("end(3)", failed),
            ("1 / 0", failed),
        ];
        let cms = [("print(1)", accepted), ("print(0.5)", half), ("print(0)", rejected), ("end(0)", failed)];
        let boj =
            [("end(0)", (42, None)), ("end(3)", rejected), ("os.abort()", rejected), ("end(42)", failed)];
        let icpc = [
            ("end(42)", accepted),
            ("give('score.txt', 0.5); end(42)", half),
            ("give('score_multiplier.txt', 0.5); end(42)", half),
            ("give('score.txt', 0); end(43)", rejected),
            ("end(0)", failed),
        ];
        for (protocol, output, right, wrong, table) in [
            ("testlib", "open(sys.argv[2])", "end(0)", "end(1)", &testlib[..]),
            ("cms", "open(sys.argv[3])", "print(1)", "print(0)", &cms),
            ("boj", "open(sys.argv[3])", "end(0)", "end(1)", &boj),
            ("icpc", "sys.stdin", "end(42)", "end(43)", &icpc),
        ] {
            let workspace = problem(&format!(
                "protocol = '{protocol}'\n[[groups]]\nname = 'g'\npoints = 10\ncases = '1'"
            ));
            // An output that starts with `do` tells it how to end.
            let checker = format!(
                "import os, sys\ndef end(code, said=''): print(said, file=sys.stderr); sys.exit(code)\n\
                 def give(name, mark): print(mark, file=open(sys.argv[3] + name, 'w'))\n\
                 got, wanted = {output}.read().strip(), str(sum(map(int, open(sys.argv[1]).read().split())))\n\
                 exec(got[3:] if got.startswith('do ') else '{right}' if got == wanted else '{wrong}')\n"
            );
            workspace.write("problems/p/checker.py", checker).judge(&["export", "p", "-o", "out/p"]).exits(0);
            assert_eq!(validate(&workspace, "secret/1-g", "50"), failed, "it is not built yet");
            Run::of(&mut workspace.program("sh", &["out/p/output_validators/adapter/build"])).exits(0);
            for (action, expected) in table {
                assert_eq!(
                    validate(&workspace, "secret/1-g", &format!("do {action}")),
                    *expected,
                    "{protocol}: {action}"
                );
            }
        }
    }
}
