//! Programs of several files. A change in any of them is a new build.

use crate::harness::{Run, SUM_RS, Workspace, has};

/// The one solution is right with `3` in place of `VALUE` in `text`, and wrong with `4`.
#[track_caller]
fn follows(workspace: &Workspace, path: &str, text: &str) {
    for (value, verdict) in [("4", "WA"), ("3", "AC")] {
        workspace.write(path, text.replace("VALUE", value)).json(&["-t", "30"]).verdicts(verdict);
    }
}

fn printing_c(include: &str) -> String {
    format!("#include <stdio.h>\n#include {include}\nint main() {{ printf(\"%d\", ANSWER); }}")
}

#[test]
fn headers_are_followed_wherever_they_lie() {
    if !has(&["gcc"]) {
        return;
    }
    let table = [
        ("\"answer.h\"", "solutions/answer.h", ""),
        ("\"../lib/outer.h\"", "lib/도구/inner.h", ""),
        ("<lib/outer.h>", "lib/도구/inner.h", ""),
        ("<answer.h>", "include/answer.h", "languages.c.flags = [\"-I\", \"include\"]"),
        ("<answer.h>", "../far/answer.h", "languages.c.flags = ['-IFAR']"),
    ];
    for (include, header, settings) in table {
        let workspace = Workspace::with_sum();
        let far = workspace.root.with_file_name("far");
        workspace.write("judge.toml", settings.replace("FAR", far.to_str().unwrap()));
        workspace
            .write("lib/outer.h", "#include \"도구/inner.h\"")
            .write("solutions/sum.c", printing_c(include));
        follows(&workspace, header, "#define ANSWER VALUE");
    }
}

#[test]
fn headers_on_cpath_are_followed() {
    if has(&["gcc"]) {
        let workspace = Workspace::with_sum();
        workspace.write("solutions/sum.c", printing_c("<answer.h>"));
        for (value, verdict) in [(4, "WA"), (3, "AC")] {
            workspace.write("../far/answer.h", format!("#define ANSWER {value}"));
            let far = workspace.root.with_file_name("far");
            Run::of(workspace.command(&["--format", "json"]).env("CPATH", far)).verdicts(verdict);
        }
    }
}

#[test]
fn an_answer_file_is_never_part_of_a_program() {
    let workspace = Workspace::new();
    workspace.write("in/big/x.txt", "1 2").write("out/big/x.txt", "3").case("1", "1 2", "3");
    for answer in ["1.out", "out/big/x.txt"] {
        let source = format!("fn main() {{ print!(\"{{}}\", include_str!(\"{answer}\")); }}");
        workspace.submit("peek.rs", source, &[]).verdicts("CE");
    }
}

#[test]
fn a_folder_of_c_files_is_linked_together() {
    if has(&["gcc"]) {
        let workspace = Workspace::with_sum();
        let main = "#include <stdio.h>\nint answer(void);\nint main() { printf(\"%d\", answer()); }";
        workspace.write("solutions/sum/split/start.c", main);
        follows(&workspace, "solutions/sum/split/parts/answer.c", "int answer(void) { return VALUE; }");
    }
}

#[test]
fn rust_modules_are_followed() {
    let workspace = Workspace::with_sum();
    workspace
        .write("solutions/sum/main.rs", "mod tools;\nfn main() { println!(\"{}\", tools::inner::ANSWER); }");
    workspace.write("solutions/sum/tools.rs", "pub mod inner;");
    follows(&workspace, "solutions/sum/tools/inner.rs", "pub const ANSWER: i32 = VALUE;");
}

#[test]
fn python_imports_are_followed() {
    if has(&["python3"]) {
        let workspace = Workspace::with_sum();
        workspace.write("solutions/sum/a.py", "from 도구 import answer\nprint(answer)");
        workspace.write("solutions/sum/도구.py", "from lib.inner import *");
        follows(&workspace, "solutions/sum/lib/inner.py", "answer = VALUE");
    }
}

#[test]
fn a_solution_named_after_a_library_module_does_not_replace_it() {
    if has(&["python3"]) {
        let workspace = Workspace::with_sum();
        let source = "import heapq\nprint(heapq.nlargest(1, [1, 3])[0])";
        workspace.write("solutions/sum/heapq.py", source).write("solutions/sum/other.py", source);
        workspace.json(&["-t", "30"]).verdicts("AC AC");
    }
}

#[test]
fn node_requires_are_followed() {
    if has(&["node"]) {
        let workspace = Workspace::with_sum();
        workspace.write("solutions/sum.js", "console.log(require('../lib/answer'))");
        follows(&workspace, "lib/answer.js", "module.exports = VALUE");
    }
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\n{rest}")
}

#[test]
fn a_cargo_package_is_one_solution() {
    let workspace = Workspace::with_sum();
    let dependencies = "edition = \"2021\"\n[dependencies]\ntools = { path = \"../../tools\" }";
    workspace.write("solutions/sum/Cargo.toml", manifest("sum", dependencies));
    workspace.write("solutions/sum/src/main.rs", "fn main() { println!(\"{}\", tools::ANSWER); }");
    workspace
        .write("solutions/sum/src/bin/draft.rs", "unfinished")
        .write("tools/Cargo.toml", manifest("tools", ""));
    follows(&workspace, "tools/src/lib.rs", "pub const ANSWER: i32 = VALUE;");
    assert!(["target", "Cargo.lock"].iter().all(|name| !workspace.path("solutions/sum").join(name).exists()));

    workspace.write("solutions/sum/src/main.rs", "fn main() { missing }");
    workspace.json(&[]).verdicts("CE").says("solutions/sum/src/main.rs:1");
    workspace.write("solutions/sum/Cargo.toml", "[package").json(&[]).verdicts("CE").says("Cargo.toml");
}

#[test]
fn each_binary_of_a_contest_package_is_built_with_its_workspace_s_dependencies() {
    let workspace = Workspace::new();
    // The judge needs this crate too, so Cargo has it already.
    let root = "[workspace]\nmembers = [\"abc*\", \"unrelated\"]\npackage.edition = \"2021\"\ndependencies.strsim = \"0.11\"";
    let inherited = "edition.workspace = true\n[dependencies]\nstrsim.workspace = true";
    workspace.write("Cargo.toml", root).write("abc1/Cargo.toml", manifest("abc1", inherited));
    workspace.write("abc1/src/bin/a.rs", SUM_RS).write("abc1/src/bin/c.rs", "unfinished");
    workspace.write(
        "abc1/src/bin/b.rs",
        "fn main() { println!(\"{}\", strsim::levenshtein(\"kitten\", \"k\")); }",
    );
    workspace.case("abc1/tests/a/1", "1 2", "3").case("abc1/tests/b/1", "", "5").case(
        "abc1/tests/c/1",
        "",
        "",
    );
    workspace.write("judge.toml", "compile_time_limit = \"10 min\"");
    workspace.json(&[]).verdicts("AC AC CE");
    workspace.json(&["abc1/src/bin/b.rs"]).verdicts("AC");
}
