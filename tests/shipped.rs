//! The shipped problems: their solutions agree, are accepted, and their cases catch known slips.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread;

use serde_json::Value;

// Each solution has a `main` for submission, which goes unused here.
#[allow(dead_code)]
#[path = "../solutions/10250/divide.rs"]
mod divide;
#[allow(dead_code)]
#[path = "../solutions/1730/grid.rs"]
mod grid;
#[allow(dead_code)]
#[path = "../solutions/1730/layers.rs"]
mod layers;
#[allow(dead_code)]
#[path = "../solutions/20187/pattern.rs"]
mod pattern;
#[allow(dead_code)]
#[path = "../solutions/10250/simulate.rs"]
mod simulate;
#[allow(dead_code)]
#[path = "../solutions/20187/unfold.rs"]
mod unfold;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A fixed generator, so that a failure repeats on every machine.
struct Random(u64);

impl Random {
    fn between(&mut self, low: usize, high: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (self.0 >> 33) as usize % (high - low + 1)
    }
}

/// Every string of this length over U, D, L and R.
fn all_words(length: usize) -> impl Iterator<Item = String> {
    (0..1usize << (2 * length))
        .map(move |code| (0..length).map(|i| ['U', 'D', 'L', 'R'][(code >> (2 * i)) & 3]).collect())
}

fn check_folding(folds: &str, corner: usize) {
    let letters: Vec<String> = folds.chars().map(String::from).collect();
    let input = format!("{}\n{}\n{corner}\n", folds.len() / 2, letters.join(" "));
    assert_eq!(pattern::solve(&input), unfold::solve(&input), "on\n{input}");
}

fn check_hotels(cases: &[(usize, usize, usize)]) {
    let mut input = format!("{}\n", cases.len());
    for (height, width, guest) in cases {
        input += &format!("{height} {width} {guest}\n");
    }
    assert_eq!(divide::solve(&input), simulate::solve(&input), "on\n{input}");
}

fn check_woodcut(n: usize, moves: &str) {
    let input = format!("{n}\n{moves}\n");
    assert_eq!(grid::solve(&input), layers::solve(&input), "on\n{input}");
}

#[test]
fn folding_solutions_agree_on_every_input_up_to_k_4() {
    let orders: Vec<String> = (1..=4)
        .flat_map(|k| all_words(2 * k))
        .filter(|folds| folds.matches(['L', 'R']).count() * 2 == folds.len())
        .collect();
    let check_corner = |corner| {
        for folds in &orders {
            check_folding(folds, corner);
        }
        orders.len()
    };
    // A thread per corner keeps a debug build quick.
    let checked: usize = thread::scope(|scope| {
        let workers = [0, 1, 2, 3].map(|corner| scope.spawn(move || check_corner(corner)));
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert_eq!(checked, 77_216);
}

#[test]
fn folding_solutions_agree_on_large_sheets() {
    let mut random = Random(20187);
    for k in 5..=8 {
        for _ in 0..10 {
            let mut folds = String::new();
            for axis in [['L', 'R'], ['U', 'D']].repeat(k) {
                folds.insert(random.between(0, folds.len()), axis[random.between(0, 1)]);
            }
            check_folding(&folds, random.between(0, 3));
        }
    }
}

#[test]
fn hotel_solutions_agree_on_every_guest_of_small_hotels() {
    for height in 1..=20 {
        for width in 1..=20 {
            let cases: Vec<_> = (1..=height * width).map(|guest| (height, width, guest)).collect();
            check_hotels(&cases);
        }
    }
}

#[test]
fn hotel_solutions_agree_on_large_hotels() {
    let mut random = Random(10250);
    for _ in 0..2000 {
        let (height, width) = (random.between(1, 99), random.between(1, 99));
        let anyone = random.between(1, height * width);
        let on_top_floor = height * random.between(1, width);
        check_hotels(&[(height, width, anyone), (height, width, on_top_floor)]);
    }
}

#[test]
fn woodcut_solutions_agree_on_every_short_path() {
    for moves in (0..=7).flat_map(all_words) {
        for n in 2..=4 {
            check_woodcut(n, &moves);
        }
    }
}

#[test]
fn woodcut_solutions_agree_on_long_paths() {
    let mut random = Random(1730);
    for _ in 0..2000 {
        let moves: String =
            (0..random.between(0, 250)).map(|_| ['U', 'D', 'L', 'R'][random.between(0, 3)]).collect();
        check_woodcut(random.between(2, 10), &moves);
    }
}

/// Runs `judge run` on the repository and returns its results, one for each solution.
fn judge(cache: &str, arguments: &[&str], status: i32) -> Vec<Value> {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shipped").join(cache);
    let output = Command::new(env!("CARGO_BIN_EXE_judge"))
        .current_dir(ROOT)
        .env("JUDGE_CACHE_DIR", cache)
        .args(["run", "--format", "json"])
        .args(arguments)
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{stdout}\n{stderr}");
    let report: Value = serde_json::from_str(&stdout).unwrap();
    report["results"].as_array().unwrap().clone()
}

/// The names, less the extension, of the files in a folder that have that extension.
fn stems(folder: &str, extension: &str) -> BTreeSet<String> {
    fs::read_dir(Path::new(ROOT).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}

#[test]
fn all_six_solutions_are_accepted_on_every_case() {
    // Named one by one, so that a user's own attempts beside them cannot fail this test.
    let solutions = [
        "solutions/1730/grid.rs",
        "solutions/1730/layers.rs",
        "solutions/10250/divide.rs",
        "solutions/10250/simulate.rs",
        "solutions/20187/pattern.rs",
        "solutions/20187/unfold.rs",
    ];
    let results = judge("accepted", &solutions, 0);
    assert_eq!(results.len(), solutions.len());
    for result in results {
        assert_eq!(result["verdict"], "AC", "{result:#}");
        let accepted: BTreeSet<String> = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["verdict"] == "AC")
            .map(|case| case["name"].as_str().unwrap().to_owned())
            .collect();
        let folder = format!("problems/{}", result["problem"].as_str().unwrap());
        assert_eq!(accepted, stems(&folder, "in"), "{}", result["solution"]);
    }
}

/// Checks that each slip of a problem fails the case made for it, given (slip, case) pairs.
fn check_slips(id: &str, table: &[(&str, &str)]) {
    let folder = format!("tests/fixtures/slips/{id}");
    let listed: BTreeSet<String> = table.iter().map(|(slip, _)| slip.to_string()).collect();
    assert_eq!(listed, stems(&folder, "rs"), "every slip needs a case");

    let files: Vec<String> = listed.iter().map(|slip| format!("{folder}/{slip}.rs")).collect();
    let mut arguments = vec![id, "--all-cases"];
    for file in &files {
        arguments.extend(["-s", file]);
    }
    let results = judge(id, &arguments, 1);

    let caught = |judged: &Value| matches!(judged["verdict"].as_str(), Some("WA" | "PE" | "RE"));
    for &(slip, name) in table {
        let file = format!("{slip}.rs");
        let result = results
            .iter()
            .find(|result| Path::new(result["solution"].as_str().unwrap()).ends_with(&file))
            .unwrap_or_else(|| panic!("{file} was not judged"));
        assert!(caught(result), "{result:#}");
        let cases = result["cases"].as_array().unwrap();
        let case = cases.iter().find(|case| case["name"] == name);
        assert!(case.is_some_and(caught), "{name} misses {file}: {case:?}");
        // A slip that fails everything would say nothing about its case.
        assert!(cases.iter().any(|case| case["verdict"] == "AC"), "{file} passes no case");
    }
}

#[test]
fn folding_cases_catch_their_slips() {
    check_slips(
        "20187",
        &[
            ("add-for-xor", "last-r-u-corner-1"),
            ("first-fold", "first-folds-differ"),
            ("one-mirror", "last-r-d-corner-0"),
            ("side-in-a-byte", "largest"),
            ("skips-first-fold", "smallest-across-first"),
            ("skips-first-fold", "smallest-down-first"),
            ("swapped-mirrors", "last-l-d-corner-3"),
            ("table-typo", "last-l-u-corner-2"),
        ],
    );
}

#[test]
fn hotel_cases_catch_their_slips() {
    check_slips(
        "10250",
        &[
            ("always-pads", "two-digit-position"),
            ("last-room", "last-room"),
            ("no-padding", "padded-position"),
            ("one-column", "one-column"),
            ("one-floor", "one-floor"),
            ("short-table", "largest-hotel"),
            ("top-floor", "top-floor"),
        ],
    );
}

#[test]
fn woodcut_cases_catch_their_slips() {
    check_slips(
        "1730",
        &[
            ("bottom-edge", "off-bottom"),
            ("drops-move-250", "most-moves"),
            ("left-edge", "off-left"),
            ("needs-a-move", "no-moves-empty-line"),
            ("needs-line-2", "no-moves-missing-line"),
            ("overwrites-plus", "plus-again"),
            ("retrace", "retrace-horizontal"),
            ("retrace", "retrace-vertical"),
            ("right-edge", "off-right"),
            ("top-edge", "off-top"),
        ],
    );
}
