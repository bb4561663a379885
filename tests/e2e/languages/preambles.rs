//! A precompiled preamble changes nothing but the wait.

use std::path::PathBuf;

use crate::harness::{Run, Workspace, eventually, has};

fn judge(workspace: &Workspace, arguments: &[&str]) -> Run {
    Run::of(workspace.command(arguments).args(["--format", "json"]).env_remove("JUDGE_NO_WARM_UP"))
}

/// The folders of the warm-ups that have ended.
fn warm_ups(workspace: &Workspace) -> Vec<PathBuf> {
    let builds = std::fs::read_dir(workspace.cache.join("judge-v1/builds")).unwrap().flatten();
    let named = builds.filter(|entry| entry.file_name().to_string_lossy().starts_with("warm-"));
    named.map(|entry| entry.path()).filter(|dir| dir.join("manifest.json").exists()).collect()
}

fn shortened_sources(workspace: &Workspace) -> usize {
    let entries = walkdir::WalkDir::new(&workspace.cache).into_iter().flatten();
    entries.filter(|entry| entry.file_name() == ".shortened.Main.cpp").count()
}

const PREAMBLE: &str = "// Comments do not count.
#ifdef ONLINE_JUDGE
#pragma GCC optimize(\"Ofast\")
#else
#pragma GCC optimize(\"O0\")
#endif

#define NDEBUG
#include <cassert>
#define TWICE(x) \\
    ((x) + (x))
#undef NDEBUG
#include <cstdio>
#include <utility>
#define int long long
";

#[test]
fn meaning_messages_and_lines_are_those_of_a_plain_compile() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = Workspace::with_sum().own_cache();
    let bodies = [
        "signed main() { assert(false); printf(\"%d\", TWICE(__LINE__) - 37 + (int) sizeof(int)); }",
        "#ifdef __FAST_MATH__\n#error\n#endif\nsigned main() { puts(\"3\"); }",
        "signed main() { const int a = 1; std::pair<const int, int> p(a, a), q(p); p.swap(q); }",
    ];
    let outcome = |run: Run| ["verdict", "warnings", "message"].map(|field| run.result()[field].clone());
    let save = |body, edit| workspace.write("solutions/sum.cpp", format!("{PREAMBLE}{body}\n// {edit}"));
    save("signed main() {}", 0);
    judge(&workspace, &[]);
    eventually("the header is made", || warm_ups(&workspace).len() == 1);
    for body in bodies {
        let plain = outcome(save(body, 1).json(&[]));
        assert_eq!(outcome(judge(save(body, 2), &[])), plain);
    }
    let before = shortened_sources(&workspace);
    judge(save(bodies[0], 3), &[]).verdicts("AC").says("solutions/sum.cpp:16: the format");
    assert_eq!(shortened_sources(&workspace), before + 1);
}

#[test]
fn a_debug_build_uses_a_header_and_names_the_user_s_line() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = Workspace::with_sum().own_cache();
    judge(workspace.write("solutions/sum.cpp", "#include <cstdio>\nint main() {}"), &["--debug"]);
    eventually("the header is made", || warm_ups(&workspace).len() == 1);
    let crashes = "/* Two\nlines. */\n#include <cstdio>\nint main() {\nint *p = 0;\nreturn *p; }";
    let run = judge(workspace.write("solutions/sum.cpp", crashes), &["--debug"]);
    run.verdicts("RE").says("solutions/sum.cpp:6").never_says("shortened");
    assert_eq!(shortened_sources(&workspace), 1);
}

#[test]
fn an_archive_makes_few_headers_and_old_ones_give_way() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = Workspace::with_sum().own_cache();
    workspace.write("judge.toml", "cache_limit = '512 MB'");
    // It takes no room on disk, but counts as more than a quarter of the cache.
    let old = "../cache/judge-v1/builds/warm-old/files/preamble.h.gch";
    let file = std::fs::File::create(workspace.write(old, "").path(old)).unwrap();
    file.set_len(200 << 20).unwrap();
    for number in 0..6 {
        let source = format!("#define N {number}\n#include <cstdio>\nint main() {{ puts(\"3\"); }}");
        workspace.write(&format!("solutions/sum/{number}.cpp"), source);
    }
    judge(&workspace, &[]).exits(0);
    eventually("three headers are made", || warm_ups(&workspace).len() >= 3);
    eventually("the old header is evicted", || !workspace.path(old).exists());
    assert_eq!(warm_ups(&workspace).len(), 3);
}
