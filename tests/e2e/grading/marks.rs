//! What a hand-in is worth, and what leaves a mark blank.

use std::fs;

use super::{PRODUCT, SUM, SUM_C, course, grade, grade_as, has_marks, student, write_class};
use crate::harness::has;

#[test]
fn points_count_where_a_problem_has_them() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    let groups = "[[groups]]\nname = 'a'\ncases = ['even']\npoints = 30\n[[groups]]\nname = 'b'\ncases = ['large']\npoints = 70\n";
    workspace.write("problems/hw2/problem.toml", groups).write("problems/hw1/no-answer.in", "5 5\n");
    write_class(
        &workspace,
        &[("ann/hw1.py", SUM), ("ann/hw2.py", SUM), ("bob/hw1.py", "("), ("bob/hw2.py", "(")],
    );
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 3 30, bob 0 0");
    assert_eq!(student(&run, "ann")["max_score"], 103);
    write_class(&workspace, &[("bob/hw2.py", "import no_such_module")]);
    let run = grade_as(&workspace, "text", &["class"]);
    run.exits(0).says("bob, hw1: SyntaxError").says("bob, hw2: ").says("no_such_module");
}

#[test]
fn one_that_loops_floods_or_does_not_compile_costs_only_its_own_mark() {
    if !has(&["gcc"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    workspace.write("problems/hw1/problem.toml", "time_limit = 0.2\noutput_limit = 1\n");
    (1..=4).for_each(|case| _ = workspace.case(&format!("problems/hw1/{case}"), "0 0\n", "0\n"));
    let files = [
        ("ann/hw1.c", SUM_C.replace("printf", "if (a == 0) for (;;) {} printf")),
        (
            "bob/hw1.c",
            SUM_C.replace("printf", "for (long i = 0; i < 100000000; i++) puts(\"flood\"); printf"),
        ),
        ("cy/hw1.c", "int main(".into()),
        ("dee/hw1.c", SUM_C.into()),
    ];
    write_class(&workspace, &files.each_ref().map(|(name, text)| (*name, text.as_str())));
    // The cases after Ann's third TLE still earn their points.
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 3, bob 0, cy 0, dee 7");
    assert_eq!(
        ["ann", "bob", "cy"].map(|it| student(&run, it)["results"][0]["verdict"].clone()),
        ["TLE", "OLE", "CE"]
    );
}

#[test]
fn a_tle_near_the_limit_is_run_again_alone() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    workspace.write("problems/hw1/problem.toml", "time_limit = 0.5\n").write("runs/.keep", "");
    // Each run leaves a file. Ann's first on a case is slow, and her second is right only with nothing beside it.
    let program = |name: &str, first: f64, second: f64| {
        format!(
            "import os, time\na, b = map(int, input().split())\nos.chdir({:?})\n\
             mine = f'{name}-{{a}}'\nis_first = not os.path.exists(mine + '-1')\n\
             open(mine + ('-1' if is_first else '-2'), 'w').close()\nbefore = os.listdir()\n\
             while time.process_time() < ({first} if is_first else {second}): pass\n\
             print(a + b if is_first or os.listdir() == before else 'disturbed')\n",
            workspace.path("runs")
        )
    };
    let programs = [program("ann", 0.6, 0.3), program("bob", 0.6, 0.6), program("cy", 9.0, 0.0)];
    write_class(
        &workspace,
        &[("ann/hw1.py", &programs[0]), ("bob/hw1.py", &programs[1]), ("cy/hw1.py", &programs[2])],
    );
    has_marks(workspace.json(&["grade", "class", "--no-sandbox", "-j", "4"]).exits(0), "ann 3, bob 0, cy 0");
    let mut runs: Vec<_> =
        fs::read_dir(workspace.path("runs")).unwrap().map(|it| it.unwrap().file_name()).collect();
    runs.retain(|name| name.to_string_lossy().ends_with("-2"));
    assert_eq!(runs.len(), 6, "{runs:?}");
}

#[test]
fn the_time_limit_holds_in_a_dialogue() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&[]);
    let interactor = "import sys\nprint(5, flush=True)\nsys.exit(input() != '10')\n";
    workspace.write("problems/p/interactor.py", interactor).write("problems/p/1.in", "\n");
    workspace.write("problems/p/problem.toml", "time_limit = 0.5\n");
    let late = "import time\nwhile time.process_time() < 0.6: pass\nprint(2 * int(input()))\n";
    write_class(&workspace, &[("ann/p.py", "print(2 * int(input()))"), ("bob/p.py", late)]);
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 1, bob 0");
    assert_eq!(student(&run, "bob")["results"][0]["verdict"], "TLE");
}

#[test]
fn a_grader_calls_the_students_functions() {
    if !has(&["python3", "gcc"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    workspace.write(
        "problems/hw1/grader.py",
        "from solution import add\nprint(add(*map(int, input().split())))\n",
    );
    workspace.write(
        "problems/hw1/grader.c",
        format!("#include \"add.h\"\n{}", SUM_C.replace("a + b", "add(a, b)")),
    );
    workspace.write("problems/hw1/add.h", "long add(long a, long b);\n");
    let files = [
        ("ann/mine.py", "def add(a, b):\n    return a + b\n"),
        ("ann/trial.py", "import mine\nprint(mine.add(1, 2))\n"),
        ("bob/hw1.c", "#include \"add.h\"\nlong add(long a, long b) { return a + b; }\n"),
        ("cy/hw1.py", "def add(a, b):\n    return 3\n"),
        ("cy/grader.py", SUM),
    ];
    write_class(&workspace, &files);
    has_marks(grade(&workspace, &["class"]).exits(0), "ann 3, bob 3, cy 1");
}

#[test]
fn a_fault_of_the_problem_or_the_machine_leaves_a_blank() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    workspace.write(
        "problems/hw2/checker.py",
        "raise KeyError(open(__import__('sys').argv[1]).read() + 'of the jury')",
    );
    workspace.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\nrun = ['no-such-program', '{source}']\n",
    );
    let files = [
        ("ann/hw1.py", SUM),
        ("ann/hw1.odd", ""),
        ("ann/hw2.py", PRODUCT),
        ("bob/hw1.py", PRODUCT),
        ("bob/hw1_final.odd", ""),
    ];
    write_class(&workspace, &files);
    has_marks(grade(&workspace, &["class"]).exits(2), "ann 3 ?, bob ? -");
    grade_as(&workspace, "text", &["class", "-o", "marks"])
        .exits(2)
        .says("no-such-program")
        .says("of the jury");
    assert_eq!(
        workspace.read("marks/grades.csv"),
        "\u{feff}student,id,hw1,hw2,total\r\nann,,3,,\r\nbob,,,0,\r\n"
    );
    assert!(!workspace.read("marks/students/ann.html").contains("of the jury"));
}

#[test]
fn a_problem_that_gives_no_mark_stops_the_grading() {
    let workspace = course(&["hw1"]);
    write_class(&workspace, &[("ann/hw1.py", SUM)]);
    workspace.write("problems/hw2/1.in", "1 2\n").write("problems/hw2/problem.toml", "");
    grade(&workspace, &["class", "-o", "marks"]).exits(2).says("hw2 has no case with an answer");
    workspace.write("problems/hw2/problem.toml", "time_limt = 1");
    grade(&workspace, &["class", "-o", "marks"]).exits(2).says("time_limt");
    assert!(!workspace.path("marks").exists());
}
