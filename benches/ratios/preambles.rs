//! From an edit to its verdict in C++, for the other ways in which a source begins or is built.

use std::cell::Cell;

use crate::desk::{Desk, succeed};
use crate::race::{Entrant, race};

const SUM: &str = include_str!("programs/sum.cpp");
const OPTIMIZED: &str = "-O2";
const SANITIZED: &str = "-O0 -g -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined";

struct Edit<'a> {
    label: &'a str,
    source: String,
    /// For `g++` by hand.
    flags: &'a str,
    /// For the judge.
    arguments: &'a [&'a str],
    target: f64,
}

pub fn named_headers(desk: &Desk) {
    let headers =
        ["iostream", "vector", "algorithm", "map", "queue"].map(|name| format!("#include <{name}>"));
    let source = SUM.replace("#include <bits/stdc++.h>", &headers.join("\n"));
    Edit { label: "five named headers", source, flags: OPTIMIZED, arguments: &[], target: 0.5 }.time(desk);
}

pub fn macro_and_pragma(desk: &Desk) {
    let source = format!("#pragma GCC optimize(\"O3\")\n#define _USE_MATH_DEFINES\n{SUM}");
    let label = "a pragma and a macro before `bits/stdc++.h`";
    Edit { label, source, flags: OPTIMIZED, arguments: &[], target: 0.4 }.time(desk);
}

pub fn debug_build(desk: &Desk) {
    let source = SUM.to_owned();
    Edit { label: "`--debug`", source, flags: SANITIZED, arguments: &["--debug"], target: 0.6 }.time(desk);
}

impl Edit<'_> {
    fn time(&self, desk: &Desk) {
        desk.sums("w/problems/1", 1, "out");
        let saves = Cell::new(0);
        let save = |path| desk.write(path, format!("{}// {}\n", self.source, saves.replace(saves.get() + 1)));
        let by_hand = format!("g++ {} -std=gnu++20 sum.cpp && ./a.out <w/problems/1/1.in", self.flags);
        let floor = || {
            save("sum.cpp");
            let mut command = desk.command("sh", &["-c", &by_hand]);
            // The judge does not look for leaks either.
            command.env("ASAN_OPTIONS", "detect_leaks=0");
            command
        };
        let judge = || {
            save("w/solutions/1.cpp");
            desk.judge("w", self.arguments)
        };
        succeed(&mut judge());
        desk.await_in_cache("preamble.h.gch");
        let label = format!("edit to verdict, C++ with {}", self.label);
        race(9, &floor, &[Entrant(&label, Some(self.target), &judge)]);
    }
}
