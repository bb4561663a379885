//! Java, whatever its file, class and package are called.

use crate::harness::{Workspace, has};

const MAIN: &str = "public static void main(String[] a) { System.out.println(3); }";

#[test]
fn any_name_is_accepted_with_a_note_where_the_site_would_refuse_it() {
    if !has(&["javac", "java"]) {
        return;
    }
    let table = [
        ("p1000", format!("public class Main {{ {MAIN} }}"), None),
        ("Main", format!("package 백준.실버;\npublic class Main {{ {MAIN} }}"), Some("백준.실버.Main")),
        ("종이접기", format!("public class BOJ_20187_종이접기 {{ {MAIN} }}"), Some("BOJ_20187_종이접기")),
        ("helper-first", format!("class Helper {{}}\nclass Main {{ {MAIN} }}"), None),
        ("comment", format!("// class Main {{\npublic class Solution {{ {MAIN} }}"), Some("Solution")),
    ];
    let workspace = Workspace::with_sum();
    workspace.write("problems/sum/problem.toml", "site = \"boj\"\ntime_limit = 20");
    for (stem, source, refused) in table {
        let run = workspace.submit(&format!("{stem}.java"), source, &[]);
        match refused {
            Some(class) => run.verdicts("AC").says(&format!("class Main outside any package, not {class}")),
            None => run.verdicts("AC").never_says("only accepts"),
        };
    }
}

#[test]
fn garbage_is_not_memory_in_use() {
    let source = "public class Main { public static void main(String[] a) {
        byte[][] slots = new byte[new java.util.Scanner(System.in).nextInt()][];
        for (int i = 0; i < 500; i++) java.util.Arrays.fill(slots[i % slots.length] = new byte[2 << 20], (byte) 1);
        System.out.println(slots[0][0]); } }";
    if has(&["javac", "java"]) {
        let workspace = Workspace::new();
        workspace.case("1", "1", "1").case("2", "20", "1").case("3", "500", "1");
        for settings in ["", "site = \"boj\""] {
            workspace.write("problem.toml", settings);
            let run = workspace.submit("Main.java", source, &["-m", "64", "-t", "30"]);
            assert_eq!(run.cases("verdict"), ["AC", "AC", "MLE"], "{run:#?}");
        }
    }
}

#[test]
fn a_class_in_another_file_is_part_of_the_program_but_another_solution_is_not() {
    if has(&["javac", "java"]) {
        let workspace = Workspace::with_sum();
        let source = "import java.util.*; import lib.Two; class Main { public static void main(String[] a) {
            Queue<Integer> queue = new ArrayDeque<>(); System.out.println(One.get() + Two.get()); } }";
        let helper = |value| format!("class One {{ static int get() {{ return {value}; }} }}");
        workspace.write("solutions/sum/Main.java", source).write("solutions/sum/One.java", helper(1));
        workspace.write(
            "solutions/sum/lib/Two.java",
            "package lib; public class Two { public static int get() { return 2; } }",
        );
        workspace.write("solutions/sum/Queue.java", format!("public class Queue {{ {MAIN} }}"));
        workspace.json(&["-t", "30"]).verdicts("AC AC");
        workspace.write("solutions/sum/One.java", helper(7)).json(&["-t", "30"]).verdicts("WA AC");
    }
}
