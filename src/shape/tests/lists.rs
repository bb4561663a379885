//! Conditions on lists, orders over the rounds of a repeat, and repeats with few rounds to spare.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::super::tree::ColumnOrder;
use super::super::{Bounds, Departure, FIRST_WAYS};
use super::properties::config;
use super::{arbitrary_failure, numbers, read_back, rows, shape, shrink, text};

/// What a shape promises, tested on the rows of an input with no code of the judge's.
type Promise = fn(&[Vec<i64>]) -> bool;

fn sum(values: &[i64]) -> i128 {
    values.iter().map(|value| i128::from(*value)).sum()
}

fn ends(values: &[i64]) -> (i64, i64) {
    (*values.iter().min().unwrap(), *values.iter().max().unwrap())
}

fn differ<T: Eq + std::hash::Hash>(values: &[T]) -> bool {
    values.iter().collect::<HashSet<_>>().len() == values.len()
}

fn column(rows: &[Vec<i64>], index: usize) -> Vec<i64> {
    rows[1..].iter().map(|row| row[index]).collect()
}

/// In each, the first number can be as large as `N`.
const PROMISES: [(&str, Promise); 22] = [
    ("n = 1..N\na = ints(n, 1..1e9)\nrequire sum(a) <= 1e9", |rows| sum(&rows[1]) <= 1_000_000_000),
    ("n = 1..N\na = ints(n, 1..2^63-1)\nrequire sum(a) <= 2^63-1", |rows| sum(&rows[1]) <= i64::MAX.into()),
    ("n = 1..N\na = ints(n, 1..1e18)\nrequire sum(a) % 2 == 1", |rows| sum(&rows[1]) % 2 == 1),
    ("n = 1..N, s = 1..1e9\na = ints(n, 1..1e9)\nrequire sum(a) == s", |rows| {
        sum(&rows[1]) == rows[0][1].into()
    }),
    ("n = 2..N\na = ints(n, -1e9..1e9)\nrequire a != 0 and sum(a) == 0", |rows| {
        sum(&rows[1]) == 0 && !rows[1].contains(&0)
    }),
    ("n = 0..N\na = ints(n, 1..1e9)\nb = sorted(n, -9..9)\nrequire a % 2 == 0 and b != 0", |rows| {
        rows[1].iter().all(|a| a % 2 == 0) && rows[2].is_sorted() && !rows[2].contains(&0)
    }),
    ("n = 1..N\na = distinct(n, 1..2*N)\nrequire a % 2 == 0", |rows| {
        differ(&rows[1]) && rows[1].iter().all(|a| a % 2 == 0)
    }),
    ("n = 1..N, k = 1..1e9\na = ints(n, 1..1e9)\nrequire max(a) <= k", |rows| ends(&rows[1]).1 <= rows[0][1]),
    ("n = 2..N\na = ints(n, 1..1e9)\nrequire min(a) == 1 and max(a) == 1e9", |rows| {
        ends(&rows[1]) == (1, 1_000_000_000)
    }),
    ("n = 1..N, k = 2*n\na = distinct(n, 1..1e9)\nrequire max(a) - min(a) <= k", |rows| {
        differ(&rows[1]) && ends(&rows[1]).1 - ends(&rows[1]).0 <= rows[0][1]
    }),
    ("n = 3..N\na = ints(n, 1..1e9)\nrequire 2*max(a) < sum(a)", |rows| {
        i128::from(2 * ends(&rows[1]).1) < sum(&rows[1])
    }),
    ("n = 1..N\na = sorted(n, 1..1e9)\ndistinct a\nrequire sum(a) == 1e8", |rows| {
        rows[1].is_sorted() && differ(&rows[1]) && sum(&rows[1]) == 100_000_000
    }),
    ("n = 0..N\na = ints(n, -9..9)\nsum(a), min(a), max(a)", |rows| {
        rows[2] == [sum(&rows[1]) as i64, ends(&rows[1]).0, ends(&rows[1]).1]
    }),
    ("n = 1..N\nrepeat n\n  x = 1..n\n  distinct x", |rows| differ(&column(rows, 0))),
    ("n = 1..N\nrepeat n\n  x = -1e9..1e9, y = 1..N\n  sorted x\n  distinct y", |rows| {
        column(rows, 0).is_sorted() && differ(&column(rows, 1))
    }),
    (
        "n = 1..N\nrepeat n\n  l = 1..4*N, r = l..4*N\n  require r % 2 == 0\n  distinct r\n  sorted r",
        |rows| {
            column(rows, 1).is_sorted()
                && differ(&column(rows, 1))
                && column(rows, 1).iter().all(|r| r % 2 == 0)
        },
    ),
    ("n = 1..N\nrepeat n\n  either\n    1, x = 1..9\n    distinct x\n  or\n    2, 0", |rows| {
        differ(&rows[1..].iter().filter(|row| row[0] == 1).collect::<Vec<_>>())
    }),
    ("n = 1..N\nrepeat n\n  s = 0..1e9, e = s+1..1e9\n  sorted s\n  distinct e", |rows| {
        column(rows, 0).is_sorted() && differ(&column(rows, 1))
    }),
    ("m = 1..N\nrepeat m distinct\n  a = 1..200, b = a+1..200\n  sorted a", |rows| {
        column(rows, 0).is_sorted() && differ(&rows[1..])
    }),
    ("m = 1..N, n = 2..64\nrepeat m distinct\n  a = 1..n, b = a+1..n", |rows| differ(&rows[1..])),
    ("m = 1..N, n = 1..46\nrepeat m distinct\n  a = 1..n, b = 1..n\n  require a != b", |rows| {
        differ(&rows[1..]) && rows[1..].iter().all(|row| row[0] != row[1])
    }),
    ("n = 1..N\ngraph(n, n-1, 'zero-based')", |rows| {
        let vertices: HashSet<i64> = rows[1..].concat().into_iter().chain([0]).collect();
        vertices == (0..rows[0][0]).collect()
    }),
];

#[test]
fn the_largest_inputs_keep_their_promise_at_full_size() {
    for (source, promise) in PROMISES {
        let shape = shape(&source.replace('N', "2000"));
        for way in 0..FIRST_WAYS {
            let sample = shape.largest(1, way).unwrap_or_else(|error| panic!("{source}: {error:?}"));
            let rows = rows(text(&sample));
            assert!(rows[0][0] == 2000 && promise(&rows), "{source}, way {way}: {:?}", rows[0]);
        }
    }
}

#[test]
fn a_hunt_and_its_shrinking_keep_the_promise() {
    for (source, promise) in PROMISES {
        let shape = shape(&source.replace('N', "30"));
        let assert_valid = |input: &str| {
            assert!(promise(&rows(input)), "{source}\n{input}");
            assert_eq!(read_back(&shape, input), input, "{source}");
        };
        for index in (0..240).step_by(3) {
            assert_valid(text(&shape.sample(2, index).unwrap_or_else(|error| panic!("{source}: {error:?}"))));
        }
        let found = shape.largest(2, 1).unwrap();
        let least_len = found.text.len() / 4;
        let mut calls = 0..80;
        shape.shrink(found, |input| {
            let input = str::from_utf8(input).unwrap();
            assert_valid(input);
            calls.next().map(|_| input.len() > least_len && arbitrary_failure(input, 2))
        });
    }
}

#[test]
fn values_that_are_moved_stay_varied() {
    // This way of being largest has random values.
    let random = |source| numbers(text(&shape(source).largest(1, 1).unwrap()));
    let different = |values: &[i64]| values.iter().collect::<HashSet<_>>().len();
    for source in [
        "a = ints(1000, 1..1e9)\nrequire sum(a) <= 1e9",
        "a = ints(1000, 1..1e9)\nrequire sum(a) == 9e11",
        "a = ints(1000, 1..1e9)\nrequire max(a) <= 1e6",
        "a = ints(1000, 1..1e9)\nrequire max(a) - min(a) <= 1e6 and sum(a) <= 1e11",
    ] {
        let values = random(source);
        assert!(different(&values) > 950 && !values.is_sorted(), "{source}");
    }
    for source in
        ["repeat 1000\n  x = 1..1e6\n  sorted x", "repeat 1000\n  l = 1..1e6, r = l..1e6\n  sorted r"]
    {
        let rows = rows(text(&shape(source).largest(1, 1).unwrap()));
        let tenths: Vec<i64> = rows.iter().map(|row| (row[row.len() - 1] - 1) / 100_000).collect();
        assert!(tenths.chunk_by(i64::eq).all(|run| run.len() < 150), "{source}");
    }
}

#[test]
fn a_distinct_repeat_can_have_every_possible_round() {
    for (row, rounds) in [
        ("a = 1..n, a+1..n", 1770),
        ("a = 1..n, 1..a", 1830),
        ("a = 1..n, b = 1..n\n  require a < b", 1770),
        ("a = 1..n, b = 1..n\n  require a >= b", 1830),
        ("a = 1..n, b = 1..n\n  require a != b", 3540),
        ("1..n, 1..n", 3600),
    ] {
        let shape = shape(&format!("n = 2..60, m = 1..1e5\nrepeat m distinct\n  {row}"));
        let rows = rows(text(&shape.largest(1, 0).unwrap()));
        assert!(rows[0] == [60, rounds] && differ(&rows[1..]), "{row}: {:?}", rows[0]);
    }
}

#[test]
fn a_misfit_names_the_value_and_the_line_that_it_breaks() {
    let order = |order, value| Departure::Order { line: 3, order, value };
    for (source, input, line, column, reason) in [
        ("a = ints(3, 0..9)\n0..9\nrequire a != 0", "4 0 2\n1", 1, 3, Departure::Require(3)),
        ("a = ints(0, 0..9), k = 0..9\nrequire a != 0 and k != 0", "0", 1, 1, Departure::Require(2)),
        ("a = ints(3, 0..9)\nrequire sum(a) < 6", "4 0 2", 1, 1, Departure::Require(2)),
        (
            "a = ints(2, 1..9e18)\nrequire sum(a) <= 2^63-1",
            "9000000000000000000 9000000000000000000",
            1,
            1,
            Departure::Require(2),
        ),
        ("a = ints(2, 0..9)\nmax(a)", "4 7\n4", 2, 1, Departure::OutOfRange(Bounds::only(7))),
        ("a = ints(0, 0..9)\nmax(a)", "\n4", 2, 1, Departure::NoValue),
        ("a = sorted(3, 0..9)\ndistinct a", "1 2 2", 1, 5, Departure::RepeatedValue),
        ("a = distinct(3, 0..9)\nsorted a", "1 3 2", 1, 5, Departure::NotSorted),
        ("repeat 3\n  x = 1..9\n  sorted x", "1\n5\n4", 3, 1, order(ColumnOrder::Sorted, 4)),
        ("repeat 3\n  x = 1..9\n  distinct x", "1\n5\n1", 3, 1, order(ColumnOrder::Distinct, 1)),
        ("repeat 2\n  let x = 1..9\n  distinct x\n  x+1", "3\n3", 2, 1, order(ColumnOrder::Distinct, 2)),
        ("graph(3, 2, 'zero-based')", "0 1\n1 3", 2, 3, Departure::OutOfRange(Bounds { low: 0, high: 2 })),
    ] {
        let misfit = shape(source).read(input.as_bytes()).err().unwrap_or_else(|| panic!("{source}"));
        assert_eq!((misfit.line, misfit.column, misfit.reason), (line, column, reason), "{source}");
    }
}

#[test]
fn an_order_starts_again_with_each_run_of_its_repeat() {
    let shape = shape("repeat 2\n  repeat 2\n    x = 1..2\n    sorted x\n    distinct x");
    assert_eq!(text(&shape.largest(1, 1).unwrap()), "1\n2\n1\n2\n");
    assert_eq!(read_back(&shape, "1\n2\n1\n2\n"), "1\n2\n1\n2\n");
}

#[test]
fn where_takes_the_sum_and_the_ends_of_a_list() {
    let small = shape("n = 1..99\na = ints(n, 1..99)").narrowed("sum(a) <= 12 and min(a) >= 3").unwrap();
    assert!(rows(text(&small.largest(1, 0).unwrap()))[1].iter().all(|value| *value >= 3));
    assert!(small.read(b"2\n3 9").is_ok());
    for input in ["2\n4 9", "2\n2 9"] {
        assert_eq!(small.read(input.as_bytes()).err().unwrap().reason, Departure::Narrowing);
    }
}

#[test]
fn a_zero_based_tree_comes_as_a_path_and_as_a_star() {
    let shape = shape("graph(4, 3, 'zero-based')");
    let made: Vec<_> = (0..FIRST_WAYS).map(|way| shape.largest(1, way).unwrap().text).collect();
    assert!(made.contains(&b"0 1\n1 2\n2 3\n".to_vec()) && made.contains(&b"0 1\n0 2\n0 3\n".to_vec()));
}

#[test]
fn inputs_with_promises_shrink_to_their_smallest() {
    for (source, smallest) in [
        ("n = 1..99, s = 1..1e9\na = ints(n, 1..1e9)\nrequire sum(a) == s", "3 3\n1 1 1\n"),
        ("n = 1..99\na = sorted(n, 1..1e9)\ndistinct a\nrequire a % 2 == 0", "3\n2 4 6\n"),
        ("n = 1..99\nrepeat n\n  x = 1..1e9\n  distinct x", "3\n1\n2\n3\n"),
        ("n = 1..99\ngraph(n, n-1, 'zero-based')", "3\n0 1\n0 2\n"),
    ] {
        let shape = shape(source);
        assert_eq!(shrink(&shape, shape.largest(1, 1).unwrap(), |input| numbers(input)[0] > 2).0, smallest);
    }
}

/// A list or a column of numbers, under conditions that often cannot be met together.
fn reckless_promises() -> impl Strategy<Value = String> {
    let range =
        select(vec!["1..9", "-5..5", "k..20", "0..1", "-2^63..2^63-1", "2^63-9..2^63-1", "-2^63..3-2^63"]);
    let term = select(vec![
        "a",
        "sum(a)",
        "sum(a)",
        "min(a)",
        "max(a)",
        "max(a)-min(a)",
        "a%3",
        "sum(a)%4",
        "k",
        "n",
        "7",
    ]);
    let comparison = (term.clone(), select(vec!["<", "<=", "==", "!=", ">="]), term)
        .prop_map(|(left, symbol, right)| format!("require {left} {symbol} {right}"));
    let line =
        prop_oneof![3 => comparison, 1 => select(vec!["sorted a", "distinct a"]).prop_map(str::to_owned)];
    let item = select(vec!["ints(n, R)", "sorted(n, R)", "distinct(0..n, R)", "perm(n)", "R", "k..9, a = R"]);
    (item, range, prop::collection::vec(line, 1..4)).prop_map(|(item, range, lines)| {
        let body = format!("a = {}\n{}", item.replace('R', range), lines.join("\n"));
        if item.contains('(') {
            return format!("n = 0..6, k = 0..9\n{body}");
        }
        let body = body.replace("sum(", "(").replace("min(", "(-").replace("max(", "abs(");
        format!("let n = 5\nlet k = 3\nrepeat n\n  {}", body.replace('\n', "\n  "))
    })
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn whatever_is_made_under_reckless_promises_is_read(source in reckless_promises(), seed: u64, index in 0..300u64) {
        let shape = shape(&source);
        let assert_fits = |input: &[u8]| {
            let misfit = shape.read(input).err();
            assert!(misfit.is_none(), "{source}\n{}{misfit:?}", String::from_utf8_lossy(input));
        };
        for made in [shape.sample(seed, index), shape.largest(seed, index)].into_iter().flatten() {
            assert_fits(&made.text);
            let mut calls = 0..15;
            shape.shrink(made, |input| {
                assert_fits(input);
                calls.next().map(|_| arbitrary_failure(&String::from_utf8_lossy(input), seed))
            });
        }
    }
}
