use super::super::{Bounds, Departure, Expected};
use super::{numbers, read_back, shape, shrink, text};

#[test]
fn layout_is_forgiven() {
    for (source, input, clean) in [
        ("n = 1..5\nints(n, -9..9)", "\u{feff}2 \r\n -1\t 3", "2\n-1 3\n"),
        ("1..5", "3\n\n \n", "3\n"),
        ("2..10\nword(0..9, 'UD')", "2", "2\n\n"),
        ("real(-1..1, 3), real(-1..1, 3)", "-0.5 1\n", "-0.500 1.000\n"),
        ("word(2, 'a ')", "a  \n", "a \n"),
    ] {
        assert_eq!(read_back(&shape(source), input), clean, "{source}");
    }
}

#[test]
fn bounds_and_conditions_leave_the_structure_fitting() {
    let range = |low, high| Bounds { low, high };
    let queries = "repeat 3\n  either\n    1, 1..5\n  or\n    2, 1..9";
    for (source, input, line, column, reason) in [
        ("n = 1..2\nints(n, 1..9)", "3\n1 0 1", 1, 1, Departure::OutOfRange(range(1, 2))),
        ("1..9", "99999999999999999999999999999999999999999999", 1, 1, Departure::OutOfRange(range(1, 9))),
        (queries, "2 9\n1 5\n2 10", 3, 3, Departure::OutOfRange(range(1, 9))),
        ("0..9", "07", 1, 1, Departure::NotPlain),
        ("real(0..1, 1)", "0.25", 1, 1, Departure::TooManyDigits(1)),
        ("word(1..9, '가-힣')", "가나x", 1, 3, Departure::Letter('x')),
        ("ints(1..2, 1..9)", "1 2 3", 1, 1, Departure::Count { count: 3, allowed: range(1, 2) }),
        ("repeat 1..2\n  1", "1\n1\n1", 3, 1, Departure::Count { count: 3, allowed: range(1, 2) }),
        ("sorted(3, 1..9)", "1 3 2", 1, 5, Departure::NotSorted),
        ("perm(3)", "1 3 1", 1, 5, Departure::RepeatedValue),
        ("parents(3)", "1 3", 1, 3, Departure::OutOfRange(range(1, 2))),
        ("brackets(2)", "())(", 1, 1, Departure::Unbalanced),
        ("grid(2, 2, '.', once = 'S')", "S.\n.S", 1, 1, Departure::NotOnce { letter: 'S', times: 2 }),
        ("choice('YES', 'NO')", "YESS", 1, 1, Departure::NotAChoice),
        ("tree(3)", "1 2\n2 1", 2, 1, Departure::RepeatedEdge),
        ("tree(3)", "1 2\n3 3", 2, 1, Departure::Loop),
        ("tree(3)", "1 2\n0 3", 2, 1, Departure::OutOfRange(range(1, 3))),
        ("tree(4)", "1 2\n2 3\n3 1", 3, 1, Departure::Disconnected),
        ("dag(3, 3)", "1 2\n2 3\n3 1", 3, 1, Departure::Cycle),
        ("repeat 3 distinct\n  1..9", "1\n2\n1 ", 3, 1, Departure::RepeatedRound),
        ("a = 1..9, b = 1..9\nrequire a < b", "2 2", 1, 1, Departure::Require(2)),
        ("repeat 3\n  n = 1..9\n  sum n <= 9", "5\n5\n5", 2, 1, Departure::Sum(3)),
        ("let k = 1..9\nk, k", "3 4", 1, 3, Departure::OutOfRange(range(3, 3))),
    ] {
        let misfit =
            shape(source).read(input.as_bytes()).err().unwrap_or_else(|| panic!("{source} read {input}"));
        assert_eq!((misfit.line, misfit.column, misfit.reason), (line, column, reason), "{source}");
        assert!(misfit.structure_fits && !misfit.is_uncertain, "{source}");
    }
}

#[test]
fn a_departure_from_the_structure_is_reported_before_an_earlier_bound() {
    for (input, line, column, reason) in [
        ("2\n0 1 1\nab", 2, 5, Departure::Unexpected(Expected::EndOfLine)),
        ("2\n0\nab", 2, 2, Departure::Unexpected(Expected::Integer)),
        ("2\n0 1x\nab", 2, 3, Departure::Unexpected(Expected::Integer)),
        ("2\n0 1\nabc", 3, 1, Departure::Length { letters: 3, expected: Bounds::only(2) }),
        ("2\n0 1\nab\n\n7", 5, 1, Departure::Unexpected(Expected::EndOfInput)),
        ("2\n0 1\n", 3, 1, Departure::InputEnds),
        ("", 1, 1, Departure::InputEnds),
    ] {
        let misfit = shape("n = 1..9\nints(n, 1..9)\nword(n, 'a-z')").read(input.as_bytes()).err().unwrap();
        assert_eq!((misfit.line, misfit.column, misfit.reason), (line, column, reason), "{input}");
        assert!(!misfit.structure_fits);
    }
}

#[test]
fn ambiguity_does_not_explode() {
    let input = "1\n".repeat(300) + "x";
    let branches =
        shape("repeat 300\n  either\n    1..2\n  or\n    0..1").read(input.as_bytes()).err().unwrap();
    assert_eq!((branches.line, branches.is_uncertain), (301, false));
    let nested = shape("repeat 1..99\n  repeat 1..99\n    repeat 1..99\n      1")
        .read(input.as_bytes())
        .err()
        .unwrap();
    assert_eq!((nested.line, nested.is_uncertain), (301, true));
    assert!(shape("n = 1..1e18\nrepeat n\n  repeat 0\n    1").read(b"1000000000000000000").is_err());
}

#[test]
fn large_inputs_that_were_read_shrink_in_few_calls() {
    for (source, most_numbers) in [
        ("n = 1..2e4\nints(n, 1..1e9)", 2),
        ("n = 1..2e4\nperm(n)\nints(n, 1..1e9)", 3),
        ("n = 1..1e4\ntree(n), 1..1e9", 4),
        ("n = 1..3e3, m = 0..6e3\ngraph(n, m), 1..1e9", 5),
        ("n = 1..3e3, m = 0..6e3\ndag(n, m), 1..1e9", 5),
        (
            "n = 1..5e3, q = 1..5e3\nparents(n)\nrepeat q\n  either\n    1, 1..n\n  or\n    2, l = 1..n, l..n, 1..1e9",
            6,
        ),
    ] {
        let shape = shape(source);
        let large = shape.largest(1, 1).unwrap();
        let values: Vec<_> = numbers(text(&large)).into_iter().filter(|value| *value > 100_000_000).collect();
        let needle = values[values.len() * 5 / 8].to_string();
        let (result, calls) =
            shrink(&shape, shape.read(&large.text).unwrap(), |input| input.contains(&needle));
        assert!(
            numbers(&result).len() <= most_numbers && calls < 300,
            "{source}: {calls} calls for {result}"
        );
    }
}
