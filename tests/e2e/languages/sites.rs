//! Site presets: flags, bonuses and comparison.

use crate::harness::{SUM_RS, Workspace, has};

#[test]
fn a_site_brings_its_comparison() {
    let workspace = Workspace::new();
    workspace.case("problems/p/1", "", "yes 1\n").case("problems/p/2", "", "yes\n1\n");
    workspace
        .case("problems/p/3", "", "YES 1\n")
        .write("solutions/p.rs", "fn main() { println!(\"yes 1\"); }");
    // What a problem's site says is not mixed with what the workspace's says.
    workspace.write("judge.toml", "defaults.site = \"kattis\"");
    let table = [
        ("", "AC AC AC"),
        ("site = \"boj\"", "AC PE WA"),
        ("site = \"atcoder\"", "AC AC WA"),
        ("site = \"codeforces\"", "AC AC AC"),
        ("site = \"codeforces\"\nignore_case = false", "AC AC WA"),
        ("site = \"codeforces\"\nignore_case = true", "AC AC AC"),
        ("site = \"atcoder\"\ncompare = \"lines\"", "AC PE WA"),
    ];
    for (keys, verdicts) in table {
        let run = workspace.write("problems/p/problem.toml", keys).json(&[]);
        assert_eq!(run.cases("verdict").join(" "), verdicts, "{keys}");
    }
    workspace
        .write("problems/p/problem.toml", "site = \"atcodr\"")
        .judge(&[])
        .exits(2)
        .says("did you mean `atcoder`");
}

#[test]
fn a_site_brings_its_flags_unless_the_user_sets_them() {
    let source = "#include <stdio.h>\nint main() {\n#ifdef BOJ\nputs(\"boj\");\n#endif\n\
        #ifdef ATCODER\nputs(\"atcoder\");\n#endif\n}";
    if has(&["gcc"]) {
        let workspace = Workspace::new();
        for site in ["atcoder", "boj"] {
            workspace.write(&format!("{site}/problem.toml"), format!("site = \"{site}\""));
            workspace.case(&format!("{site}/1"), "", site).write(&format!("{site}/main.c"), source);
        }
        workspace.json(&[]).verdicts("AC AC");
        workspace.write("judge.toml", "sites.boj.languages.c.flags = []").json(&[]).verdicts("AC WA");
        workspace.write("judge.toml", "languages.c.flags = [\"-DBOJ\"]").json(&[]).verdicts("WA AC");
    }
}

#[test]
fn a_language_s_bonus_is_granted_and_shown() {
    if has(&["python3"]) {
        let workspace = Workspace::with_sum();
        workspace.write("solutions/sum.py", "kept = b'x' * (80 << 20)\nprint(3)");
        let limits = "time_limit = 10\nmemory_limit = 64\n";
        workspace.write("problems/sum/problem.toml", limits).json(&[]).verdicts("MLE");
        workspace.write("problems/sum/problem.toml", format!("{limits}site = \"boj\""));
        workspace.judge(&[]).exits(0).says("32 s").says("160 MB").says("site boj").says("bonus");
        workspace.write("judge.toml", "sites.boj.languages.python.time_factor = 4");
        workspace.judge(&[]).exits(0).says("42 s").says("160 MB");
        workspace.write("problems/sum/problem.toml", format!("{limits}site = \"boj\"\nbonus = false"));
        workspace.judge(&[]).exits(0).never_says("42 s").says("160 MB");
    }
}

#[test]
fn judge_toml_adds_a_site() {
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum.rs", SUM_RS).write("problems/sum/problem.toml", "site = \"school\"");
    workspace.write("judge.toml", "sites.school.languages.rust = { time_extra = 5, memory_factor = 3 }");
    workspace.judge(&[]).exits(0).says("7 s").says("768 MB").says("site school");
    workspace
        .write("judge.toml", "sites.school.languages.rusty = {}")
        .judge(&[])
        .exits(2)
        .says("did you mean `rust`");
    workspace
        .write("judge.toml", "sites.school.languages.rust.time_factor = -1")
        .judge(&[])
        .exits(2)
        .says("judge.toml:1");
}
