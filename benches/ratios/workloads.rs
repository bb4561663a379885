//! What is timed, against which floor, and the target of each.

use std::cell::Cell;
use std::fmt::Write;

use crate::desk::{Desk, peak_memory, succeed};
use crate::race::{Entrant, print_memory, print_skipped, race};
use crate::{peers, preambles};

type Workload = (&'static str, fn(&Desk));

pub const ALL: [Workload; 14] = [
    ("tiny", tiny_cases),
    ("large", large_case),
    ("cpp", edit_cpp),
    ("cpp-named", preambles::named_headers),
    ("cpp-pragma", preambles::macro_and_pragma),
    ("cpp-debug", preambles::debug_build),
    ("java", edit_java),
    ("python", python_behind_shim),
    ("workspace", large_workspace),
    ("stress", stress),
    ("scale", scale),
    ("setting", crate::setting::generate_and_verify),
    ("validator", crate::validator::large_inputs),
    ("grade", crate::class::grade),
];

const FLOOR: &str = include_str!("programs/floor.c");
const SUM: &str = include_str!("programs/sum.c");
const COPY: &str = include_str!("programs/copy.c");
const LARGE: usize = 58_000_000;

fn sum_workspace(desk: &Desk, name: &str, problems: usize, cases: usize) {
    for id in 1..=problems {
        desk.sums(&format!("{name}/problems/{id}"), cases, "out");
        desk.write(&format!("{name}/solutions/{id}.c"), SUM);
    }
}

/// Lines of one number below a million, each ended by `end`.
fn numbers(bytes: usize, end: &str) -> String {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    (0..bytes / 7).for_each(|_| write!(text, "{}{end}", random.u32(100_000..1_000_000)).unwrap());
    text
}

fn copy_workspace(desk: &Desk, name: &str, input: &str, answer: &str) {
    desk.write(&format!("{name}/problems/1/1.in"), input);
    desk.write(&format!("{name}/problems/1/1.out"), answer);
    desk.write(&format!("{name}/solutions/1.c"), COPY);
}

fn tiny_cases(desk: &Desk) {
    sum_workspace(desk, "w", 1, 1000);
    desk.compile_c("floor", FLOOR);
    desk.compile_c("sum", SUM);
    let floor = || desk.command(desk.path("floor"), &["1000", "w/problems/1/1.in", "./sum"]);
    let entrants = [
        Entrant("1,000 tiny cases in C, `-j 1`", Some(1.5), &|| desk.judge("w", &["-j", "1"])),
        Entrant("the same, default jobs", Some(1.0), &|| desk.judge("w", &[])),
    ];
    race(15, &floor, &entrants);
    desk.sums("package/data/secret", 1000, "ans");
    for jobs in ["1", "2"] {
        peers::oj(desk, &floor, "./sum", "w/problems/1", if jobs == "1" { &[] } else { &["-j2"] });
        peers::bapctools(desk, &floor, SUM, jobs);
    }
}

fn large_case(desk: &Desk) {
    let (clean, spaced) = (numbers(LARGE, "\n"), numbers(LARGE, " \n"));
    copy_workspace(desk, "clean", &clean, &clean);
    copy_workspace(desk, "spaced", &spaced, &clean);
    let floor = || desk.command("sh", &["-c", "cat clean/problems/1/1.in | cmp - clean/problems/1/1.out"]);
    let tokens = || desk.judge("spaced", &["--compare", "tokens"]);
    let entrants = [
        Entrant("one case, 58 MB in and out", Some(3.0), &|| desk.judge("clean", &[])),
        Entrant("the same, a space after each line", Some(6.0), &|| desk.judge("spaced", &[])),
        Entrant("that in `tokens` mode", Some(6.0), &tokens),
    ];
    race(15, &floor, &entrants);
    print_memory("the judge's peak memory on it", peak_memory(tokens()), 32.0);
    desk.compile_c("copy", COPY);
    peers::oj(desk, &floor, "./copy", "clean/problems/1", &["-S", "-s"]);
    desk.write("package/data/secret/1.in", &clean);
    desk.write("package/data/secret/1.ans", &clean);
    peers::bapctools(desk, &floor, COPY, "1");
}

/// Each round saves a changed source, then waits for the verdict on one case.
fn edit(desk: &Desk, language: &str, (name, source): (&str, &str), plain: &str, warm: &str, target: f64) {
    desk.sums("w/problems/1", 1, "out");
    let saves = Cell::new(0);
    let save = |path: &str| desk.write(path, format!("{source}// {}\n", saves.replace(saves.get() + 1)));
    let floor = || {
        save(name);
        desk.command("sh", &["-c", &format!("{plain} <w/problems/1/1.in")])
    };
    let judge = || {
        save(&format!("w/solutions/1/{name}"));
        desk.judge("w", &[])
    };
    let cold = || {
        let mut command = judge();
        command.env("JUDGE_NO_WARM_UP", "1");
        command
    };
    succeed(&mut judge());
    desk.await_in_cache(warm);
    let label = format!("edit to verdict, {language}");
    race(
        9,
        &floor,
        &[Entrant(&label, Some(target), &judge), Entrant("the same before the warm-up", None, &cold)],
    );
}

fn edit_cpp(desk: &Desk) {
    let source = ("sum.cpp", include_str!("programs/sum.cpp"));
    // The judge's default standard; the header takes longer with each newer one.
    edit(
        desk,
        "C++ with `bits/stdc++.h`",
        source,
        "g++ -O2 -std=gnu++20 sum.cpp && ./a.out",
        "preamble.h.gch",
        0.4,
    );
}

fn edit_java(desk: &Desk) {
    let source = ("Main.java", include_str!("programs/Main.java"));
    edit(desk, "Java", source, "javac Main.java && java Main", "javac.jsa", 0.7);
}

fn python_behind_shim(desk: &Desk) {
    let label = "Python behind a pyenv shim, 20 cases, `-j 1`";
    if !which::which("python3").is_ok_and(|path| path.parent().unwrap().ends_with("shims")) {
        return print_skipped(label, "`python3` is not a shim");
    }
    desk.sums("w/problems/1", 20, "out");
    desk.write("w/solutions/1.py", "print(sum(map(int, input().split())))\n");
    let real = succeed(&mut desk.command("python3", &["-c", "import sys; print(sys.executable)"]));
    let each_case = |python: &str| {
        let script = "for input in w/problems/1/*.in; do \"$0\" w/solutions/1.py <$input || exit; done";
        desk.command("sh", &["-c", script, python])
    };
    let entrants = [
        Entrant(label, Some(1.1), &|| desk.judge("w", &["-j", "1"])),
        Entrant("a shell loop over the shim itself", None, &|| each_case("python3")),
    ];
    race(9, &|| each_case(real.trim()), &entrants);
}

fn large_workspace(desk: &Desk) {
    sum_workspace(desk, "alone", 1, 3);
    sum_workspace(desk, "crowd", 3000, 3);
    succeed(&mut desk.judge("alone", &["1"]));
    let entrant = Entrant("one problem in a workspace of 3,000", Some(1.2), &|| desk.judge("crowd", &["1"]));
    race(101, &|| desk.judge("alone", &["1"]), &[entrant]);
}

fn stress(desk: &Desk) {
    // A hunt does not run an input twice. With eight numbers hardly any repeats, so it runs as often as the floor.
    let shape = ["1..10^9"; 8].join(", ");
    desk.write("w/problems/1/problem.toml", format!("input = '{shape}'\nreference = 'a.c'"));
    desk.write("w/problems/1/1.in", "1 2 3 4 5 6 7 8\n");
    desk.write("w/problems/1/1.out", "3\n");
    desk.write("w/solutions/1/a.c", SUM);
    desk.write("w/solutions/1/b.c", format!("{SUM}// another\n"));
    desk.compile_c("floor", FLOOR);
    desk.compile_c("sum", SUM);
    let hunt = |flags: &[&str]| {
        desk.judge("w", &[&["stress", "1", "--seed", "1", "--runs", "1000"], flags].concat())
    };
    let entrants = [
        Entrant("`judge stress`, 1,000 inputs by shape", Some(1.5), &|| hunt(&[])),
        Entrant("the same, `-j 1`", Some(1.5), &|| hunt(&["-j", "1"])),
    ];
    race(7, &|| desk.command(desk.path("floor"), &["2000", "w/problems/1/1.in", "./sum"]), &entrants);
}

fn scale(desk: &Desk) {
    for (name, factor) in [("1x", 1), ("10x", 10)] {
        sum_workspace(desk, &format!("cases-{name}"), 1, 1000 * factor);
        sum_workspace(desk, &format!("problems-{name}"), 200 * factor, 1);
        let text = numbers(LARGE / 2 * factor, "\n");
        copy_workspace(desk, &format!("bytes-{name}"), &text, &text);
    }
    let steps = [
        ("cases", "10,000 cases against 1,000"),
        ("problems", "2,000 problems against 200"),
        ("bytes", "290 MB against 29 MB"),
    ];
    for (kind, label) in steps {
        let entrant = Entrant(label, Some(11.0), &|| desk.judge(&format!("{kind}-10x"), &[]));
        race(5, &|| desk.judge(&format!("{kind}-1x"), &[]), &[entrant]);
    }
    print_memory("the judge's peak memory on 290 MB", peak_memory(desk.judge("bytes-10x", &[])), 32.0);
}
