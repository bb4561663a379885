//! Each built-in language with its real toolchain, and languages that `judge.toml` adds or changes.

mod java;
mod local_files;
#[cfg(target_os = "linux")]
mod preambles;
mod python;
mod sites;

use crate::harness::{Run, SUM_RS, Workspace, has};

/// Judges a program that does as its input says, and one that does not compile.
///
/// On `sum` it prints 3, on `deep` the depth of a recursion of `depth` calls. On `fail` it prints 3
/// and throws; on `hoard` it keeps up to 1 GiB.
fn behaves(name: &str, extension: &str, depth: u32, source: &str) {
    let workspace = Workspace::new();
    workspace.write("judge.toml", "compile_time_limit = \"10 min\"");
    workspace.case("1", "sum\n", "3\n").case("2", "deep\n", format!("{depth}\n"));
    workspace.case("3", "fail\n", "3\n").case("4", "hoard\n", "3\n");
    let flags = ["--lang", name, "-t", "30"];
    let run = workspace.submit(&format!("1000 풀이.{extension}"), source, &flags);
    assert_eq!(run.cases("verdict"), ["AC", "AC", "RE", "MLE"], "{run:#?}");
    assert_eq!(run.results("language"), [name]);

    let broken = format!("broken.{extension}");
    let run = workspace.submit(&broken, "\n)(\n", &flags);
    let message = &run.verdicts("CE").exits(1).results("message")[0];
    assert!(message.contains(&broken) && !message.contains("Main."), "{message}");
}

const C_PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int deep(int n) { volatile char frame[64]; frame[0] = 1; return n ? deep(n - 1) + frame[0] : 0; }
char *volatile kept;
int main(void) {
#if !defined ONLINE_JUDGE || !defined __OPTIMIZE__
    freopen("missing.txt", "r", stdin);
#endif
    char word[8];
    if (scanf("%7s", word) != 1) return 1;
    for (int i = 0; word[0] == 'h' && i < 1024; i++) memset(kept = (char *)malloc(1 << 20), 1, 1 << 20);
    printf("%d\n", word[0] == 'd' ? deep(1000000) : 3);
    return word[0] == 'f';
}"#;

#[test]
fn c() {
    if has(&["gcc"]) {
        behaves("c", "c", 1_000_000, C_PROGRAM);
    }
}

#[test]
fn cpp() {
    if has(&["g++"]) {
        behaves("cpp", "cpp", 1_000_000, &format!("static_assert(__cplusplus > 201703);\n{C_PROGRAM}"));
    }
}

#[test]
fn rust() {
    let source = r#"use std::hint::black_box;
fn deep(n: u32) -> u32 { let frame = black_box([1u8; 64]); if n == 0 { 0 } else { deep(n - 1) + black_box(&frame)[0] as u32 } }
fn main() {
    let word = std::io::stdin().lines().next().unwrap().unwrap();
    let kept: Vec<_> = (0..if word == "hoard" { 1024 } else { 0 }).map(|_| vec![1u8; 1 << 20]).collect();
    black_box(kept);
    println!("{}", if word == "deep" { deep(1_000_000) } else { 3 });
    assert!(word != "fail" && cfg!(ONLINE_JUDGE));
}"#;
    behaves("rust", "rs", 1_000_000, source);
}

#[test]
fn java() {
    let source = r#"import java.util.*;
public class Main {
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    public static void main(String[] arguments) {
        String word = new Scanner(System.in).next();
        List<byte[]> kept = new ArrayList<>();
        while (word.equals("hoard") && kept.size() < 1024) kept.add(new byte[1 << 20]);
        System.out.println(word.equals("deep") ? deep(1000000) : 3);
        if (word.equals("fail") || System.getProperty("ONLINE_JUDGE") == null) throw new Error();
    }
}"#;
    if has(&["javac", "java"]) {
        behaves("java", "java", 1_000_000, source);
    }
}

#[test]
fn kotlin() {
    let source = r#"package 백준
fun deep(n: Int): Int = if (n == 0) 0 else deep(n - 1) + 1
fun main() {
    val word = readln()
    val kept = List(if (word == "hoard") 1024 else 0) { ByteArray(1 shl 20) }
    println(if (word == "deep") deep(1000000) else 3 + kept.size)
    check(word != "fail")
}"#;
    if has(&["kotlinc", "java"]) {
        behaves("kotlin", "kt", 1_000_000, source);
    }
}

const PYTHON_PROGRAM: &str = r#"import sys
sys.setrecursionlimit(10 ** 6)
def deep(n): return n and deep(n - 1) + 1
word = input()
kept = [bytes([i % 255 + 1]) * 2 ** 20 for i in range(1024 * (word == "hoard"))]
print(deep(100000) if word == "deep" else 3)
assert word != "fail" and sys.implementation.name == "NAME"
"#;

#[test]
fn python() {
    if has(&["python3"]) {
        behaves("python", "py", 100_000, &PYTHON_PROGRAM.replace("NAME", "cpython"));
    }
}

#[test]
fn pypy() {
    if has(&["pypy3"]) {
        let source = PYTHON_PROGRAM.replace("NAME", "pypy");
        behaves("pypy", "py", 100_000, &source);

        let workspace = Workspace::new();
        workspace.case("1", "sum", "3");
        workspace.submit("a.py", format!("#!/usr/bin/env pypy3\n{source}"), &["-t", "30"]).verdicts("AC");
        workspace.write("judge.toml", "languages.pypy.extensions = [\"py\"]");
        workspace.submit("a.py", source, &["-t", "30"]).verdicts("AC");
    }
}

#[test]
fn javascript() {
    let source = r#"const deep = n => n && deep(n - 1) + 1;
const word = require("fs").readFileSync(0, "utf8").trim(), kept = [];
while (word == "hoard" && kept.length < 1024) kept.push(Buffer.alloc(1 << 20, 1));
console.log(word == "deep" ? deep(100000) : 3);
if (word == "fail") throw new Error();"#;
    if has(&["node"]) {
        behaves("javascript", "js", 100_000, source);
    }
}

#[test]
fn go() {
    let source = r#"package main
import ("bytes"; "fmt")
var kept [][]byte
func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }
func main() {
    var word string
    fmt.Scan(&word)
    for word == "hoard" && len(kept) < 1024 { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }
    if word == "deep" { fmt.Println(deep(1000000)) } else { fmt.Println(3) }
    if word == "fail" { panic(word) }
}"#;
    if has(&["go"]) {
        behaves("go", "go", 1_000_000, source);
    }
}

#[test]
fn csharp() {
    let source = r#"using System; using System.Linq; using System.Numerics; using System.Threading;
class Program {
    static int Deep(int n) { return n == 0 ? 0 : Deep(n - 1) + 1; }
    static void Main() {
        var word = Console.ReadLine();
        var kept = Enumerable.Range(0, word == "hoard" ? 1024 : 0).Select(i => new string('x', 1 << 19)).ToList();
        var thread = new Thread(() => Console.WriteLine(new BigInteger(3) + kept.Count));
        if (word == "deep") Console.WriteLine(Deep(1000000)); else { thread.Start(); thread.Join(); }
        if (word == "fail") throw new Exception();
    }
}"#;
    if has(&["mcs", "mono"]) {
        behaves("csharp", "cs", 1_000_000, source);
    }
}

#[test]
fn node_runs_either_module_system_whatever_package_json_says() {
    if has(&["node"]) {
        let workspace = Workspace::with_sum().own_cache();
        workspace
            .write("package.json", r#"{"type": "module"}"#)
            .write("../package.json", r#"{"type": "module"}"#);
        let stdin = if cfg!(windows) { "0" } else { "'/dev/stdin'" };
        let sum =
            format!("const [a, b] = fs.readFileSync({stdin}, 'utf8').split(' '); console.log(+a + +b);");
        workspace.write("solutions/sum/old.js", format!("const fs = require('fs');\n{sum}"));
        workspace.write("solutions/sum/new.js", format!("import fs from 'fs';\n{sum}"));
        workspace.json(&["-t", "30"]).verdicts("AC AC");
    }
}

#[cfg(unix)]
#[test]
fn standard_input_can_be_mapped() {
    let source = "#include <stdio.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\nint main() { struct stat s;
        fstat(0, &s); char *p = mmap(0, s.st_size, PROT_READ, MAP_SHARED, 0, 0); printf(\"%d\", p[0] + p[2] - 96); }";
    if has(&["gcc"]) {
        Workspace::with_sum().submit("map.c", source, &[]).verdicts("AC");
    }
}

#[test]
fn a_program_that_opens_a_file_is_pointed_to_input_file() {
    let source = "fn main() { std::fs::read_to_string(\"input.txt\").unwrap(); println!(\"3\"); }";
    let workspace = Workspace::with_sum();
    workspace.submit("file.rs", source, &[]).verdicts("RE").says("input_file");
    workspace.write("problems/sum/problem.toml", "input_file = \"input.txt\"");
    workspace.submit("file.rs", source, &[]).verdicts("AC");
}

#[test]
fn a_source_for_another_version_of_the_language_compiles_with_a_note() {
    let workspace = Workspace::with_sum();
    let chained = "fn main() { if let Some(a) = Some(3) && a > 0 { println!(\"{a}\"); } }";
    workspace.submit("new.rs", chained, &[]).verdicts("AC").says("--edition=2024");
    if has(&["g++"]) {
        let old = "#include <cstdio>\nint requires = 1, concept = 2;\nint main() { printf(\"%d\", requires + concept); }";
        workspace.submit("old.cpp", old, &[]).verdicts("AC").says("-std=gnu++17");
    }
}

#[test]
fn a_missing_toolchain_is_a_skip_that_names_it() {
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum/a.cpp", "int main() {}").write("solutions/sum/b.hs", "main = print 3");
    let run = Run::of(workspace.command(&["--format", "json"]).env("PATH", &workspace.temp));
    run.verdicts("SKIP SKIP").exits(2).says("`g++` is not installed").says("to get it: ");
    run.says("no language is set up for solutions/sum/b.hs");
}

#[test]
fn judge_toml_adds_a_language() {
    let workspace = Workspace::with_sum();
    let settings = "[languages.oxide]\nextensions = [\".ox\"]\ncompile = [\"rustc\", \"{source}\", \"-o\", \"{binary}\"]";
    let run = workspace.write("judge.toml", settings).write("solutions/sum.ox", SUM_RS).json(&[]);
    assert_eq!(run.verdicts("AC").results("language"), ["oxide"]);
    workspace.write("judge.toml", "[languages.oxide]\nextensions = [\"ox\"]");
    workspace.judge(&[]).exits(2).says("judge.toml:1").says("needs `extensions` and a `run` command");
}

#[test]
fn an_added_language_may_run_a_script_of_the_workspace() {
    if has(&["python3"]) {
        let workspace = Workspace::with_sum();
        let settings =
            "[languages.text]\nextensions = [\"text\"]\nrun = [\"python3\", \"tools/show.py\", \"{source}\"]";
        workspace
            .write("judge.toml", settings)
            .write("tools/show.py", "import sys; print(open(sys.argv[1]).read())");
        workspace.write("solutions/sum.text", "3").json(&["-t", "30"]).verdicts("AC");
    }
}

#[test]
fn judge_toml_overrides_a_built_in_language_key_by_key() {
    let workspace = Workspace::with_sum();
    workspace.write("solutions/sum.rs", "fn main() { println!(\"{}\", if cfg!(mine) { 3 } else { 0 }); }");
    workspace.json(&[]).verdicts("WA");
    workspace.write("judge.toml", "[languages.rust]\nflags = [\"--cfg\", \"mine\"]").json(&[]).verdicts("AC");
    let compile =
        "[languages.rust]\ncompile = [\"rustc\", \"--cfg=mine\", \"{source}\", \"-o\", \"{binary}\"]";
    workspace.write("judge.toml", compile).json(&[]).verdicts("AC");
    workspace
        .write("judge.toml", "[languages.rust]\nflag = []")
        .judge(&[])
        .exits(2)
        .says("did you mean `flags`");
}

#[test]
fn doctor_tells_working_missing_and_broken_languages_apart() {
    let workspace = Workspace::new();
    // Trying every installed toolchain would take long, and each has its own test.
    let others = ["c", "cpp", "csharp", "go", "java", "javascript", "pypy", "python", "python2", "kotlin"];
    let settings = others.map(|name| format!("languages.{name}.compile = [\"absent-{name}\"]\n")).concat();
    workspace.write("judge.toml", &settings);
    let status = |run: &Run, name: &str| {
        let languages = run.document()["languages"].as_array().unwrap().clone();
        languages.iter().find(|row| row["language"] == name).unwrap()["status"].clone()
    };
    let run = workspace.json(&["doctor"]);
    assert_eq!([status(run.exits(0), "rust"), status(&run, "go")], ["ok", "missing"]);
    workspace.judge(&["doctor"]).says("rustc 1.").says("`absent-go` is not installed").says("containment");

    workspace.write("judge.toml", settings + "languages.rust.flags = [\"--no-such-flag\"]");
    assert_eq!(status(workspace.json(&["doctor"]).exits(2).says("no-such-flag"), "rust"), "broken");
}
