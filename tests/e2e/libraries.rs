//! `include`, `extra_flags` and `local_flags`, and the next step when a library is missing.

use crate::harness::{Run, Workspace, has};

/// Prints 3 only with the usual flags, and `VALUE` more.
const CHECKS_FLAGS: &str = "#include <stdio.h>
#if !defined __OPTIMIZE__ || !defined ONLINE_JUDGE || !defined BOJ
#define VALUE 10
#elif defined LOCAL
#define VALUE 20
#else
#define VALUE EXTRA
#endif
int main(void) { printf(\"%d\", 3 + VALUE); }
";

#[test]
fn an_included_folder_is_searched_and_its_edits_are_seen() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    workspace
        .write("judge.toml", "languages.c.include = ['../내 것']\nlanguages.python.include = ['../내 것']");
    workspace.write("../내 것/mine/all", "#include \"mine/value.h\"\n");
    workspace.write("../내 것/mine/__init__.py", "from .value import VALUE\n");
    workspace.write(
        "solutions/sum/a.c",
        "#include <stdio.h>\n#include <mine/all>\nint main(void) { printf(\"%d\", VALUE); }",
    );
    workspace.write("solutions/sum/b.py", "import mine\nprint(mine.VALUE)");
    for (value, verdicts) in [(3, "AC AC"), (4, "WA WA")] {
        workspace.write("../내 것/mine/value.h", format!("#define VALUE {value}\n"));
        workspace.write("../내 것/mine/value.py", format!("VALUE = {value}\n"));
        workspace.json(&[]).verdicts(verdicts);
    }
}

#[test]
fn extra_and_local_flags_add_to_the_site_s_and_flags_says_what_it_drops() {
    if !has(&["gcc"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    let set =
        |keys: &str| workspace.write("judge.toml", format!("defaults.site = 'boj'\n[languages.c]\n{keys}"));
    set("extra_flags = ['-DEXTRA=0']");
    workspace.submit("a.c", CHECKS_FLAGS, &[]).verdicts("AC").never_says("extra_flags");
    workspace.judge(&["try", "./a.c"]).exits(0).says("23");
    set("extra_flags = ['-DEXTRA=0']\nlocal_flags = ['-UEXTRA', '-DEXTRA=40']");
    workspace.judge(&["try", "./a.c"]).exits(0).says("43");

    set("flags = ['-Ilibrary']");
    workspace.submit("a.c", CHECKS_FLAGS, &[]).verdicts("WA").says("without -O2 -std=gnu11 -DONLINE_JUDGE;");
    set("flags = ['-O3', '-std=c99']");
    workspace.submit("a.c", CHECKS_FLAGS, &[]).says("without -DONLINE_JUDGE;");
}

#[test]
fn rust_and_java_are_told_that_they_run_locally() {
    let workspace = Workspace::with_sum();
    workspace.write("a.rs", "fn main() { println!(\"{} {}\", cfg!(LOCAL), cfg!(ONLINE_JUDGE)) }");
    workspace.judge(&["try", "./a.rs"]).says("true true");
    if has(&["javac", "java"]) {
        let main = "System.out.println(\"local: \" + Boolean.getBoolean(\"LOCAL\"));";
        workspace
            .write("a.java", format!("class Main {{ public static void main(String[] a) {{ {main} }} }}"));
        workspace.judge(&["try", "./a.java"]).says("local: true");
    }
}

#[test]
fn a_missing_library_gets_the_next_step() {
    if !has(&["g++", "python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    workspace.write("judge.toml", "languages.cpp.include = ['libary']");
    let run = workspace.submit("a.cpp", "#include <atcoder/no_such_part>\nint main() {}", &[]);
    run.verdicts("CE").says("git clone").says("[languages.cpp]").says("libary, which is not a folder");

    let run = workspace.submit("a.rs", "use proconio::input;\nfn main() { input!(n: u8); }", &[]);
    run.verdicts("CE").says("--name solution a").says("cargo add").says("proconio --features");

    workspace
        .write("../modules/mine.py", "VALUE = 3")
        .write("solutions/sum.py", "import mine\nprint(mine.VALUE)");
    let judge = || Run::of(workspace.command(&[]).env("PYTHONPATH", workspace.path("../modules")));
    let run = judge();
    let (_, advice) = run.exits(1).says("PYTHONPATH").stdout.split_once("put include").unwrap();
    let (folders, _) = advice.split_once(" under [languages.python]").unwrap();
    workspace.write("judge.toml", format!("[languages.python]\ninclude{folders}"));
    judge().exits(0);
}
