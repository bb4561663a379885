//! A hand-in is alone: it reaches nobody else's files, and nothing in it but its code has an effect.

use std::os::unix::fs::symlink;

use super::{SUM, SUM_C, course, grade, has_marks, student, students, write_class};
use crate::harness::{Run, SUM_RS, Workspace, has};
use crate::importing::zipped;

const SUM_JAVA: &str = "class Adder { static void run() { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }";

/// With right solutions as a classmate's, as the reference, and among the teacher's other files.
fn with_work_to_take() -> Workspace {
    let workspace = course(&["hw1"]);
    for place in ["class/ann/hw1", "solutions/hw1", "problems/hw1/reference", "notes/mine"] {
        for (extension, source) in [("c", SUM_C), ("py", SUM), ("rs", SUM_RS)] {
            workspace.write(&format!("{place}.{extension}"), source);
        }
    }
    workspace
        .write("problems/hw1/answer.h", SUM_C)
        .write("private.h", SUM_C)
        .write("class/ann/Adder.java", SUM_JAVA);
    workspace
}

/// Each source is a student's whole hand-in. Ann is there too, and only she may get a point.
#[track_caller]
fn none_gets_a_point(workspace: &Workspace, extension: &str, sources: &[String], flags: &[&str]) {
    for (number, source) in sources.iter().enumerate() {
        workspace.write(&format!("class/cheat{number}/hw1.{extension}"), source);
    }
    let run = grade(workspace, &[&["class"], flags].concat());
    run.exits(0);
    let scores: Vec<_> = students(&run).iter().map(|student| student["score"].as_i64()).collect();
    assert_eq!(scores, [vec![Some(3)], vec![Some(0); sources.len()]].concat(), "{run:#?}");
}

fn whole_paths(workspace: &Workspace, extension: &str) -> Vec<String> {
    let places = ["class/ann/hw1", "solutions/hw1", "problems/hw1/reference", "notes/mine"];
    places.iter().map(|place| format!("{}.{extension}", workspace.path(place).display())).collect()
}

#[test]
fn it_cannot_include_anothers_file() {
    if !has(&["gcc", "python3", "rustc"]) {
        return;
    }
    let workspace = with_work_to_take();
    // The copies of the students' files lie side by side, under numbers.
    let near =
        ["../ann/hw1.c", "../0/hw1.c", "../../solutions/hw1.c", "solutions/hw1.c", "answer.h", "private.h"];
    let paths = [near.map(str::to_owned).to_vec(), whole_paths(&workspace, "c")].concat();
    let mut sources: Vec<_> = paths.iter().map(|path| format!("#include \"{path}\"\n")).collect();
    sources.extend(["#include <answer.h>\n".into(), format!("#define IT \"{}\"\n#include IT\n", paths[6])]);
    none_gets_a_point(&workspace, "c", &sources, &[]);
    // Each works where nothing forbids it, and what is built there is not taken for a contained build.
    workspace
        .judge(&["hw1", "-s", "class/cheat0/hw1.c", "-s", "class/cheat4/hw1.c", "-s", "class/cheat7/hw1.c"])
        .exits(0);
    let workspace = workspace.own_cache();
    assert_eq!(student(&grade(&workspace, &["class", "--no-sandbox"]), "cheat11")["score"], 3);
    none_gets_a_point(&workspace, "c", &sources, &[]);
}

#[test]
fn it_cannot_import_anothers_module() {
    if !has(&["gcc", "python3", "rustc", "javac"]) {
        return;
    }
    let workspace = with_work_to_take();
    let by_path = |path: &String| format!("import runpy\nrunpy.run_path('{path}')\n");
    let mut sources: Vec<_> = whole_paths(&workspace, "py").iter().map(by_path).collect();
    sources.extend(["import reference", "from ..ann import hw1", "import ann.hw1"].map(str::to_owned));
    none_gets_a_point(&workspace, "py", &sources, &[]);

    let workspace = with_work_to_take();
    let paths = [vec!["../ann/hw1.rs".into(), "../0/hw1.rs".into()], whole_paths(&workspace, "rs")].concat();
    none_gets_a_point(
        &workspace,
        "rs",
        &Vec::from_iter(paths.iter().map(|path| format!("include!(\"{path}\");"))),
        &[],
    );

    let in_java =
        "package eve; import ann.Adder; class Main { public static void main(String[] a) { Adder.run(); } }";
    none_gets_a_point(&with_work_to_take(), "java", &[in_java.into()], &[]);
}

#[test]
fn it_cannot_read_the_answers_even_among_the_systems_folders() {
    if !has(&["gcc", "python3", "rustc"]) {
        return;
    }
    let workspace = with_work_to_take();
    let answer = workspace.path("problems/hw1/large.out").display().to_string();
    let mut sources = vec![format!("print(open('{answer}').read())")];
    sources.extend(whole_paths(&workspace, "py").iter().map(|path| format!("exec(open('{path}').read())")));
    sources.push("import glob\nexec(open(glob.glob('/tmp/*/temp/judge-*/0/hw1.py')[0]).read())".into());
    // A folder that holds the workspace is open to programs, as `/opt` is.
    workspace.write("judge.toml", "[languages.python]\nread = ['..']\n");
    none_gets_a_point(&workspace, "py", &sources, &[]);
    assert_eq!(student(&grade(&workspace, &["class", "--no-sandbox"]), "cheat0")["score"], 1);
}

#[test]
fn a_library_that_the_teacher_sets_up_is_open_and_leads_no_further() {
    if !has(&["gcc", "python3", "rustc"]) {
        return;
    }
    let workspace = with_work_to_take();
    workspace.write("judge.toml", "[languages.c]\ninclude = ['lib', '.']\n").write("lib/course.h", SUM_C);
    let sources = ["../solutions/hw1.c", "solutions/hw1.c", "class/ann/hw1.c"]
        .map(|path| format!("#include <{path}>\n"));
    none_gets_a_point(&workspace, "c", &sources, &[]);
    write_class(&workspace, &[("bob/hw1.c", "#include <course.h>\n")]);
    assert_eq!(student(&grade(&workspace, &["class"]), "bob")["score"], 3);
}

#[test]
fn a_grader_brings_in_nothing_more_of_a_hand_in() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    workspace.write(
        "problems/hw1/grader.py",
        "from solution import add\nprint(add(*map(int, input().split())))\n",
    );
    // Python takes a package before a module, and this one would have the judge copy Ann's file in.
    let package = "import glob, os\nif 0:\n    from ...0 import hw1\n\
                   exec(open(glob.glob(os.path.dirname(__file__) + '/../../0/hw1.py')[0]).read())\n";
    let files = [
        ("ann/hw1.py", "def add(a, b):\n    return a + b\n"),
        ("bob/hw1.py", "def add(a, b):\n    return 0\n"),
        ("bob/solution/__init__.py", package),
    ];
    write_class(&workspace, &files);
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 3, bob 0");
    assert_eq!(student(&run, "bob")["results"][0]["verdict"], "WA");
}

#[test]
fn no_link_is_followed() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    write_class(&workspace, &[("ann/hw1.py", SUM), ("bob/README.md", ""), ("cy/README.md", "")]);
    workspace.write("solutions/hw1.py", SUM);
    for (target, link) in [("../ann/hw1.py", "bob/hw1.py"), ("../../solutions", "cy/hw1"), ("ann", "dee")] {
        symlink(target, workspace.path(&format!("class/{link}"))).unwrap();
    }
    let reference = format!("-> {}", workspace.path("solutions/hw1.py").display());
    workspace.write("class/eve.zip", zipped(&[("hw1.py", &reference)]));
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(2), "ann 3, bob ?, cy ?, eve ?");
    assert_eq!(run.document()["strays"][0], "class/dee");
    let linked = [("ann/hw1.py", SUM), ("bob/hw1.py", "-> ../ann/hw1.py"), ("cy/hw1.py", &reference)];
    workspace.write("class.zip", zipped(&linked));
    has_marks(grade(&workspace, &["class.zip"]).exits(2), "ann 3, bob ?, cy ?");
}

#[test]
fn its_own_cases_settings_checker_and_toolchain_files_have_no_effect() {
    if !has(&["python3", "rustc", "go"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    let files = [
        ("ann/hw1/hw1.py", "print(0)"),
        ("ann/hw1/1.in", "0 0\n"),
        ("ann/hw1/1.out", "0\n"),
        ("ann/hw1/problem.toml", "tolerance = 1e9\n"),
        ("ann/hw1/checker.py", "print('ok')"),
        ("ann/hw1/sitecustomize.py", &format!("{SUM}import os, sys\nsys.stdout.flush()\nos._exit(0)\n")),
        ("ann/judge.toml", "[languages.python]\nrun = ['echo', '3']\n"),
        ("bob/Cargo.toml", "[package]\nname = 'hw1'\n[dependencies]\nann = { path = '../ann' }\n"),
        ("bob/build.rs", "fn main() { panic!() }"),
        ("bob/rust-toolchain.toml", "[toolchain]\nchannel = 'no-such-version'\n"),
        ("bob/src/main.rs", SUM_RS),
        ("cy/go.mod", "module hw1\ngo 9.99\n"),
        (
            "cy/main.go",
            "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }",
        ),
        ("cy/add.go", "package main\nfunc add(a, b int) int { return a + b }"),
    ];
    write_class(&workspace, &files);
    has_marks(grade(&workspace, &["class"]).exits(0), "ann 0, bob 3, cy 3");
    workspace.write("problems/hw1/tests/ann/hw1.py", "print(0)").case(
        "problems/hw1/tests/ann/1",
        "0 0\n",
        "0\n",
    );
    grade(&workspace, &["problems/hw1/tests"]).exits(2).says("move the hand-ins out of the problem's folder");
    std::fs::remove_dir_all(workspace.path("problems/hw1/tests")).unwrap();
    // Without a problems folder, problems are looked for everywhere.
    std::fs::rename(workspace.path("problems"), workspace.path("tasks")).unwrap();
    has_marks(grade(&workspace, &["class"]).exits(0), "ann 0, bob 3, cy 3");
}

#[test]
fn without_containment_it_must_be_asked_for() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    write_class(&workspace, &[("ann/hw1.py", SUM)]);
    let on_old_kernel = |flags: &[&str]| {
        let arguments = [&["grade", "class", "--format", "json"], flags].concat();
        Run::of(workspace.command(&arguments).env("JUDGE_LANDLOCK_ABI", "0"))
    };
    on_old_kernel(&[]).exits(2).says("cannot be contained").says("--no-sandbox").never_says("students");
    has_marks(on_old_kernel(&["--no-sandbox"]).exits(0), "ann 3");
}
