//! Stored cases are promised to keep their bytes. If a digest here changes, the change to the code is
//! wrong: keep the old behaviour for plans that are not `is_hunting`. Only new rows may be added.

use super::super::Reach;
use super::{shape, text};

/// Enough for every way of being largest, and for every size between.
const PLACES: u64 = 40;

/// A shape, a condition and a digest, for every form of the language.
const PINNED: &[(&str, &str, &str)] = &[
    ("a = -1e18..1e18, b = -2^63..2^63-1, \"x\", a % 7", "", "82ca56e538bd1aa5"),
    ("n = 1..300\nints(n, -1e9..1e9)", "", "ff8d62d166745065"),
    ("n = 1..100\ndistinct(n, 1..150)\nsorted(n, 0..1e6)\nperm(n)", "", "c147dfea951993c9"),
    ("n = 1..9\nreal(-0.5..n/3, 4), real(0..1e9, 12)", "", "f77dd44adbd63c44"),
    ("word(0..200, \"a-z\"), choice(\"YES\", \"NO\")\nword(1..20, \"가-힣\")", "", "2a0434bc8139537a"),
    (
        "h = 1..20, w = 2..20\ngrid(h, w, \".#\", once = \"SG\")\nword(w, \"ab\", once = \"c\")",
        "",
        "97c621cd468f91e8",
    ),
    ("n = 1..200\nbrackets(n)\nparents(n)", "", "23475e58a6acec2a"),
    ("n = 1..200\ntree(n), 1..1e9", "", "aaae9bf697a1dcf3"),
    ("n = 2..40, m = n-1..min(150, n*(n-1)/2)\ngraph(n, m)", "", "5b974812747f0630"),
    (
        "n = 1..40, m = 0..99\ngraph(n, m, \"directed\", \"disconnected\", \"loops\", \"multi\")",
        "",
        "36cd8c8e86a314ba",
    ),
    ("n = 2..40, m = n-1..min(99, n*(n-1)/2)\ndag(n, m), 0..9", "", "6d8a5577b94e741a"),
    ("T = 1..50\nrepeat T\n  n = 1..300\n  sum n <= 300\n  ints(n, 1..9)", "", "fd2b9f17ba65ad00"),
    ("T = 1..50\nrepeat T\n  n = 1..200/T\n  perm(n)", "", "9af2a5f2e71a07d1"),
    (
        "n = 1..99, q = 1..99\nrepeat q\n  either\n    1, 1..n, 1..1e9\n  or\n    2, l = 1..n, l..n",
        "",
        "6072507626a26a42",
    ),
    ("n = 2..60\nfor i in 2..n\n  1..i-1, i", "", "a0a28f5ec297bc89"),
    ("n = 1..60\nrepeat n distinct\n  1..8, 1..8", "", "976334a22798ca5a"),
    ("let k = 1..30\nn = k..50, 1..k\ntimes(n, join(\":\", 0..23, 0..59))", "", "9d541a6573972bcb"),
    ("a = 1..99, b = 1..99, c = a+1..60\nrequire a != b and abs(a - b) % 3 == 1", "", "98b5c914fd43f0bc"),
    (
        "n = 1..2e5, k = 1..n\na = ints(n, 1..1e9)",
        "n <= 300 and a <= 1000 and k % 2 == 1",
        "2f723d04af9fcb12",
    ),
];

#[test]
fn stored_cases_keep_their_bytes() {
    let mut changed = Vec::new();
    for (source, condition, pinned) in PINNED {
        let whole = shape(source);
        let shape = if condition.is_empty() { whole } else { whole.narrowed(condition).unwrap() };
        let mut hasher = blake3::Hasher::new();
        for (place, attempt) in (0..PLACES).map(|place| (place, 0)).chain([(0, 1), (1, 1), (2, 5)]) {
            let sample =
                shape.stored(7, place, attempt).unwrap_or_else(|error| panic!("{source}: {error:?}"));
            assert!(shape.read(&sample.text).is_ok(), "{source}: {}", text(&sample));
            hasher.update(&sample.text);
        }
        let digest = hasher.finalize().to_hex()[..16].to_owned();
        if digest != *pinned {
            changed.push(format!("{digest} {source:?}"));
        }
    }
    assert!(changed.is_empty(), "\n{}", changed.join("\n"));
}

#[test]
fn ten_cases_are_the_smallest_the_largest_and_between() {
    let list = shape("n = 1..5000\nints(n, -9..9)");
    let samples: Vec<_> = (0..10).map(|place| list.stored(1, place, 0).unwrap()).collect();
    assert_eq!(text(&samples[0]), "1\n-9\n");
    let is_largest: Vec<u8> = samples.iter().map(|sample| (sample.size() == 5000).into()).collect();
    assert_eq!(is_largest, [0, 1, 0, 1, 1, 0, 1, 1, 0, 1]);
    assert!((50..2500).contains(&samples[8].size()), "{}", samples[8].size());
}

#[test]
fn ten_cases_reach_every_bound_of_usual_shapes() {
    for source in [
        "n = 1..2000, q = 1..2000\nints(n, -1e9..1e9)\nrepeat q\n  l = 1..n, l..n",
        "T = 1..100\nrepeat T\n  n = 1..2000\n  sum n <= 2000\n  tree(n), 1..1e9",
        "n = 2..100, m = n-1..min(200, n*(n-1)/2)\ngraph(n, m)",
        "a = -1e9..1e9, b = 0..9",
    ] {
        let shape = shape(source);
        let mut reach = Reach::default();
        (0..10).for_each(|place| reach.add(&shape.reach(&shape.stored(1, place, 0).unwrap())));
        assert_eq!(shape.unreached(&reach), [], "{source}");
    }
}
