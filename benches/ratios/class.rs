//! `judge grade` on a large class, against the same compiles and runs from a shell.
//!
//! One round takes minutes, so there is only one. Half of each floor runs before it and half after.

use std::fs;
use std::time::Instant;

use crate::desk::{Desk, peak_memory, succeed};
use crate::race::{print_memory, print_ratio, seconds};

const STUDENTS: usize = 300;
const FEW_STUDENTS: usize = STUDENTS / 10;
const CASES: usize = 20;

/// A problem's id, its language's extension and comment, and a solution.
const PROBLEMS: [(&str, &str, &str, &str); 3] = [
    ("hw1", "c", "//", include_str!("programs/sum.c")),
    ("hw2", "java", "//", include_str!("programs/Main.java")),
    ("hw3", "py", "#", "print(sum(map(int, input().split())))\n"),
];

pub fn grade(desk: &Desk) {
    for (id, extension, comment, source) in PROBLEMS {
        desk.sums(&format!("problems/{id}"), CASES, "out");
        for student in 1..=STUDENTS {
            // The comment keeps two students from sharing a build.
            let source = format!("{source}{comment} {student}\n");
            let name = format!("{student}/{id}/Main.{extension}");
            ["class", "floor"].iter().for_each(|folder| desk.write(&format!("{folder}/{name}"), &source));
            if student <= FEW_STUDENTS {
                desk.write(&format!("few/{name}"), &source);
            }
        }
    }
    // A version manager's shim would slow the floor down.
    let python = succeed(&mut desk.command("python3", &["-c", "import sys; print(sys.executable)"]));
    let floor = |students| seconds(desk.on_all_cores(students, |it| commands_for(it, python.trim()))());
    let before = [floor(1..=STUDENTS / 2), graded(desk, "few", FEW_STUDENTS).0];
    let (time, memory) = graded(desk, "class", STUDENTS);
    let after = [graded(desk, "few", FEW_STUDENTS).0, floor(STUDENTS / 2 + 1..=STUDENTS)];
    let (floor, few) = (before[0] + after[1], (before[1] + after[0]) / 2.0);
    let label = "`grade`: 300 students, in C, Java and Python, on 20 cases each";
    print_ratio(label, [time, floor], time / floor, Some(1.2));
    print_memory("the judge's peak memory on them", memory, 200.0);
    print_ratio("300 students against 30", [time, few], time / few, Some(11.0));
}

fn commands_for(student: usize, python: &str) -> String {
    let each_case = |id: &str, run: &str| {
        format!("for n in $(seq {CASES}); do {run} < ../../problems/{id}/$n.in > out; done")
    };
    let steps = [
        format!("cd floor/{student}; gcc -O2 -o program hw1/Main.c"),
        each_case("hw1", "./program"),
        "javac hw2/Main.java".into(),
        each_case("hw2", "java -XX:+UseSerialGC -cp hw2 Main"),
        each_case("hw3", &format!("{python} hw3/Main.py")),
        "cd ../..".into(),
    ];
    steps.join("; ")
}

/// The seconds and the megabytes that it takes with an empty cache, reports included.
fn graded(desk: &Desk, class: &str, students: usize) -> (f64, f64) {
    let _ = fs::remove_dir_all(desk.path("cache"));
    let mut command = desk.judge(".", &["grade", class, "-o", "marks"]);
    // A warm-up would run on beside the floor.
    command.env("JUDGE_NO_WARM_UP", "1");
    let started = Instant::now();
    let memory = peak_memory(command);
    let time = started.elapsed().as_secs_f64();
    let table = fs::read_to_string(desk.path("marks/grades.csv")).unwrap();
    assert_eq!(table.matches(",20,20,20,60").count(), students, "{table}");
    (time, memory)
}
