use std::collections::HashSet;

use super::super::FIRST_WAYS;
use super::{arbitrary_failure, numbers, read_back, rows, shape, shrink, text};

pub const FORMS: [&str; 30] = [
    "let w = 1..6\nrepeat 1..4\n  word(w, 'ab'), ints(2*w, 0..w)",
    "let a = 1..9, b = a..9\nlet gap = b-a\na, gap, b % 3, abs(a-5)",
    "let h = 0..23, m = 0..59\njoin('', h/10, h%10, ':', m/10, m%10)",
    "n = 0..6\nfor i in 2..n\n  i, ints(i, -i..i)",
    "n = 1..9\nrepeat 1..9\n  either\n    1, l = 1..n, l+1..n\n  or\n    'add', k = 0..3\n    ints(k, 1..n)\n  or\n    ''\n0",
    "h = 1..3, w = 1..3, k = 0..9\nrepeat k distinct\n  1..h, 1..w",
    "repeat 1..9 distinct\n  word(1..3, 'ab')",
    "T = 1..9\nrepeat T\n  n = 2..20\n  sum n <= 20\n  tree(n), 1..9, choice('a', 'ab')",
    "a = 0..99, b = 0..99\nrequire a != b and (not a > 50 or b != 0 and a % b == 0)",
    "n = 1..6, m = 0..12\ngraph(n, m, 'directed'), real(-1..1, 2)",
    "n = 1..6, m = 0..12\ngraph(n, m, 'disconnected', 'loops')",
    "n = 1..6, m = 0..12\ngraph(n, m, 'multi')",
    "graph(1..5, 0..9, 'directed', 'disconnected', 'loops', 'multi')",
    "n = 1..7, m = 0..21\ndag(n, m), 1..3",
    "tree(1..6)\n0\nparents(1..9)",
    "grid(1..4, 1..4, '.#', once = 'SG')\n1..9",
    "word(0..6, 'ab', once = '*'), brackets(0..6)",
    "join(':', 0..23, 0..59), join('', '[', join(',', ints(0..4, -9..99)), ']')",
    "n = 0..4, times(n, join('-', word(1..3, 'a-c'), 1..20), real(0..1, 1))",
    "join('', word(1, 'a-h'), 1..12, ints(0..3, 0..1))",
    "repeat 1..9\n  -2..2, -2..2\n0, 0",
    "T = 1..3\nrepeat T\n  repeat 0..3\n    word(1..3, 'A-Z')\n  'END'",
    "repeat 1..4\n  word(0..9, 'ab ')\nword(1..4, 'a '), 1..9\ngrid(2, 3, ' *')",
    "word(0..2, 'ab'), ints(0..3, 1..9), 1..9, choice('', 'x y')",
    "a = ints(0..5, 1..9), sum = 1..3\nrequire sum(a) <= 12 and a != sum\nsum(a), sum\nrepeat sum(a)\n  0..1",
    "repeat 1..4\n  a = sorted(1..3, 1..9), min(a)..max(a)\n  distinct a\n  sum sum(a) <= 20",
    "repeat 1..6\n  x = 1..9, y = 1..9\n  let d = x-y\n  distinct d\n  sorted x",
    "for i in 1..5\n  let x = i..9\n  sorted x\n  distinct x\n  x+1",
    "n = 1..6, m = 0..12\ngraph(n, m, 'zero-based', 'directed'), 1..9",
    "n = 1..4, s = word(n, 'ab'), r = real(0..1, 12), t = times(n, x = 1..3)\ng = grid(n, 2, '.#')\ne = tree(n), x = 1..9\nrepeat n\n  x = 1..n\n  distinct x\nrepeat n\n  x = 1..n\n  sorted x",
];

fn inputs(source: &str) -> Vec<String> {
    let shape = shape(source);
    let hunted = (0..300).step_by(3).map(|index| shape.sample(5, index));
    let all = hunted.chain((0..FIRST_WAYS).map(|way| shape.largest(5, way)));
    all.map(|sample| text(&sample.unwrap_or_else(|error| panic!("{source}: {error:?}"))).to_owned()).collect()
}

#[test]
fn whatever_a_shape_makes_it_reads_back() {
    for source in FORMS {
        let shape = shape(source);
        for input in inputs(source) {
            assert_eq!(read_back(&shape, &input), input, "{source}");
        }
    }
}

#[test]
fn every_shrink_candidate_fits() {
    for source in FORMS {
        let shape = shape(source);
        let found = shape.largest(5, 1).unwrap();
        let least_len = found.text.len() / 2;
        let mut calls = 0..150;
        shape.shrink(found, |input| {
            let input = str::from_utf8(input).unwrap();
            assert_eq!(read_back(&shape, input), input, "{source}");
            calls.next().map(|_| input.len() > least_len && arbitrary_failure(input, 5))
        });
    }
}

#[test]
fn damaged_inputs_are_read_without_a_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces: [&[u8]; 9] = [b"", b" ", b"\n", b"\r", b"-", b"0", b"99999999999999999999", b"\xff", b"."];
    for source in FORMS {
        let shape = shape(source);
        for input in inputs(source) {
            let mut input = input.into_bytes();
            let start = rng.usize(..=input.len());
            let end = input.len().min(start + rng.usize(..3));
            input.splice(start..end, pieces[rng.usize(..pieces.len())].iter().copied());
            if let Err(misfit) = shape.read(&input) {
                assert!(misfit.line <= input.split(|byte| *byte == b'\n').count() + 1, "{source}");
            }
        }
    }
}

#[test]
fn small_shapes_make_exactly_their_inputs() {
    for (source, expected) in [
        ("let k = 2..3\nfor i in 2..k\n  i, i % 2", &["2 0\n", "2 0\n3 1\n"][..]),
        ("either\n  1\n  2\nor\n  ''", &["1\n2\n", "\n"]),
        ("repeat 2..5 distinct\n  1..2", &["1\n2\n", "2\n1\n"]),
        ("repeat 1..9\n  n = 2..3\n  sum n <= 4", &["2\n", "3\n", "2\n2\n"]),
        ("a = 1..1e9\nrequire a % 400_000_000 == 7 and 9 < a < 1e9", &["400000007\n", "800000007\n"]),
        ("repeat 2\n  n = 1..2, m = 1..1\n  sum(n*m) <= 3\n  sum (n) <= 2", &["1 1\n1 1\n"]),
        ("sorted = 1, distinct = 2\nsorted\ndistinct, sorted", &["1 2\n1\n2 1\n"]),
        ("a = ints(0..1, 1..2)\nrequire sum(a) == 0 or min(a) == 2", &["\n", "2\n"]),
        ("parents(3)", &["1 1\n", "1 2\n"]),
        ("brackets(2)", &["(())\n", "()()\n"]),
        ("word(2, 'aS', once = 'S')", &["aS\n", "Sa\n"]),
        ("join(':', 1, ints(0..2, 5..5)), times(2, 'x')", &["1 x x\n", "1:5 x x\n", "1:5:5 x x\n"]),
        ("graph(2, 2, 'directed'), 7", &["1 2 7\n2 1 7\n", "2 1 7\n1 2 7\n"]),
        ("graph(1, 2, 'loops', 'multi')", &["1 1\n1 1\n"]),
        ("dag(2, 0..5)", &["", "1 2\n", "2 1\n"]),
        (
            "let = 1, for = 2, sum = 3, either = 4, or = 5\nlet\nfor -1\nsum, 1\neither\nor",
            &["1 2 3 4 5\n1\n1\n3 1\n4\n5\n"],
        ),
    ] {
        let made: HashSet<_> = inputs(source).into_iter().collect();
        assert_eq!(made, expected.iter().map(|input| input.to_string()).collect(), "{source}");
    }
}

#[test]
fn each_word_of_a_graph_is_made_use_of() {
    let graphs: Vec<_> = inputs("graph(6, 6, 'directed', 'disconnected', 'loops', 'multi')")
        .iter()
        .map(|input| rows(input))
        .collect();
    let some_edge = |test: fn(&[i64], &[Vec<i64>]) -> bool| {
        graphs.iter().any(|edges| (0..6).any(|index| test(&edges[index], &edges[..index])))
    };
    assert!(some_edge(|edge, _| edge[0] == edge[1]));
    assert!(some_edge(|edge, earlier| earlier.iter().any(|other| other == edge)));
    assert!(some_edge(|edge, earlier| edge[0] != edge[1] && earlier.contains(&vec![edge[1], edge[0]])));
    assert!(graphs.iter().any(|edges| !edges.concat().contains(&3)));
}

fn assert_shrinks_to(source: &str, expected: &str, fails: fn(&str) -> bool) {
    let shape = shape(source);
    let found = (0..20).map(|way| shape.largest(2, way).unwrap()).find(|found| fails(text(found))).unwrap();
    assert_eq!(shrink(&shape, found, fails).0, expected, "{source}");
}

#[test]
fn new_forms_shrink_to_their_smallest() {
    assert_shrinks_to("brackets(1..99)", "()()\n", |input| input.contains(")("));
    assert_shrinks_to("parents(1..99)", "1 2\n", |input| numbers(input).iter().any(|parent| *parent > 1));
    assert_shrinks_to("grid(1..9, 1..9, '.#', once = 'S')", "#S\n", |input| input.contains("#S"));
    assert_shrinks_to("repeat 1..99 distinct\n  1..1e9", "1\n2\n3\n", |input| input.lines().count() > 2);
    assert_shrinks_to("a = 1..1e9, b = 1..1e9\nrequire a != b", "5 1\n", |input| numbers(input)[0] > 4);
    assert_shrinks_to("n = 1..99\nfor i in 1..n\n  ints(i, 0..9)", "2\n0\n0 0\n", |input| {
        input.contains(' ')
    });
    let stack = "repeat 1..99\n  either\n    'push', 1..99\n  or\n    'pop'";
    assert_shrinks_to(stack, "push 1\npop\n", |input| input.contains("\npop") && input.starts_with("push"));
}
