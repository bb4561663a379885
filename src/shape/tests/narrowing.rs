//! Shapes that a `where` narrows.

use proptest::prelude::*;
use proptest::sample::select;

use super::super::{Departure, FIRST_WAYS};
use super::properties::config;
use super::{arbitrary_failure, numbers, shape, text};

#[test]
fn a_narrowed_shape_makes_and_reads_only_what_meets_its_condition() {
    let whole = shape("T = 1..9\nrepeat T\n  k = 1..1e5, n = k..2e5\n  a = ints(n, 1..1e9)");
    let small = whole.narrowed("T == 1 and n <= 30").unwrap().narrowed("a <= 1000 and a % 2 == 0").unwrap();
    assert_eq!(numbers(text(&small.largest(1, 0).unwrap())), [&[1, 30, 30][..], &[1000; 30]].concat());
    for index in 0..300 {
        let sample = small.sample(1, index).unwrap();
        let values = numbers(text(&sample));
        assert!(values[0] == 1 && values[2] <= 30 && values[3..].iter().all(|a| *a <= 1000 && a % 2 == 0));
        assert!(small.read(&sample.text).is_ok());
    }
    let misfit = small.read(b"1\n1 2\n2 1002").err().unwrap();
    assert_eq!((misfit.line, misfit.reason, misfit.structure_fits), (3, Departure::Narrowing, true));
    assert_eq!(whole.narrowed("n < 9 and q < 9").err().unwrap().column, 11);
    assert!(whole.narrowed("n > 2e5").unwrap().sample(1, 0).err().unwrap().message.contains("`where`"));
}

#[test]
fn an_empty_list_meets_any_condition() {
    let shape = shape("n = 0..20\na = ints(n, 1..40)").narrowed("a < n % 2").unwrap();
    assert_eq!(text(&shape.largest(1, 0).unwrap()), "0\n\n");
}

#[test]
fn a_list_meets_conditions_that_few_values_do() {
    for (source, condition) in [
        ("n = 1..500\na = sorted(n, 1..1e9)", "a*a % 1009 == 4"),
        ("n = 1..500, k = 1..1e9\na = ints(n, 1..1e9)", "abs(a - k) == 5"),
        ("n = 1..500\na = ints(n, 1..1e9)\nk = 1..1e9", "a <= k"),
        ("n = 1..500\na = ints(n, 1..1e9)\nk = 1..1e9", "a >= k"),
    ] {
        let shape = shape(source).narrowed(condition).unwrap();
        for way in 0..FIRST_WAYS {
            let sample = shape.largest(1, way).unwrap_or_else(|error| panic!("{condition}: {error:?}"));
            assert!(sample.size() == 500 && shape.read(&sample.text).is_ok(), "{condition}");
        }
    }
}

/// Each shape has the names `n` and `k`, and `a` for a list or for a number in a block.
const NARROWABLE: [&str; 12] = [
    "n = 1..20, k = 1..30\na = ints(n, -5..40)",
    "n = 0..20\na = sorted(n, 1..40)\nk = 1..30",
    "n = 1..20, k = 1..30\na = distinct(n, 1..k+n)",
    "n = 1..20, a = perm(n), k = 1..n",
    "n = 1..20, k = 1..9\na = parents(n)",
    "n = 2..12, k = 1..30\ntree(n), a = 1..40",
    "T = 1..4\nrepeat T\n  n = 1..20, k = 0..n\n  sum n <= 30\n  a = ints(n, 1..40)",
    "n = 1..20, k = 1..9\nrepeat n\n  either\n    1, a = 1..40\n  or\n    2, a = ints(0..3, k..20)",
    "n = 1..12, k = 1..30\nrepeat n distinct\n  a = 1..40, a = 1..a, 1..20",
    "let n = 1..20\nk = 1..30\na = ints(n, 1..40)",
    "n = 1..20\nlet k = 2*n\njoin(':', times(n, a = 0..k))",
    "let k = 1..9\nn = k..20\nfor i in 1..n\n  a = ints(2, i..i+k)",
];

fn condition() -> impl Strategy<Value = String> {
    let term =
        select(vec!["n", "k", "a", "a", "n*k", "a+k", "a%3", "n%2", "abs(a-k)", "12/(k-3)", "1", "2", "7"]);
    let comparison = (term.clone(), select(vec!["<", "<=", "==", "!=", ">=", ">"]), term)
        .prop_map(|(left, symbol, right)| format!("{left} {symbol} {right}"));
    let pair = (comparison.clone(), select(vec!["and", "or", "and not"]), comparison.clone());
    prop_oneof![comparison, pair.prop_map(|(left, word, right)| format!("{left} {word} {right}"))]
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_narrowed_shape_reads_all_that_it_makes(
        source in select(NARROWABLE.to_vec()),
        condition in condition(),
        seed: u64,
        index in 0..300u64,
    ) {
        let whole = shape(source);
        let shape = whole.narrowed(&condition).unwrap();
        // A condition that no input meets would only show how long giving up takes.
        prop_assume!((0..40).any(|index| shape.read(&whole.sample(seed, index).unwrap().text).is_ok()));
        let assert_fits = |input: &[u8]| {
            let misfit = shape.read(input).and(whole.read(input)).err();
            assert!(misfit.is_none(), "{source}\n{condition}\n{}{misfit:?}", String::from_utf8_lossy(input));
        };
        let made = [
            shape.sample(seed, index),
            shape.largest(seed, index),
            shape.at_size(seed, index, 5),
            shape.stored(seed, index % 30, 0),
        ];
        for made in made.into_iter().flatten() {
            assert_fits(&made.text);
            let mut calls = 0..15;
            let found = if seed.is_multiple_of(2) { shape.read(&made.text).unwrap() } else { made };
            shape.shrink(found, |input| {
                assert_fits(input);
                calls.next().map(|_| arbitrary_failure(&String::from_utf8_lossy(input), seed))
            });
        }
    }
}
