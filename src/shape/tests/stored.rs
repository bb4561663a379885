//! The cases that `generate = N` stores, and which bounds a set of inputs reaches.

use std::collections::HashSet;

use super::super::{End, Reach, Shape};
use super::forms::FORMS;
use super::{numbers, rows, shape, text};

#[test]
fn a_stored_case_is_valid_and_depends_only_on_its_seed_and_place() {
    for source in FORMS {
        let shape = shape(source);
        for (place, attempt) in (0..30).map(|place| (place, 0)).chain([(0, 1), (1, 1), (2, 5)]) {
            let make =
                || shape.stored(7, place, attempt).unwrap_or_else(|error| panic!("{source}: {error:?}"));
            let sample = make();
            assert!(shape.read(&sample.text).is_ok(), "{source}: {}", text(&sample));
            assert_eq!(make().text, sample.text, "{source}");
        }
    }
}

#[test]
fn the_largest_cases_differ_and_so_do_further_attempts() {
    let list = shape("n = 1..50\nints(n, 1..1e9)");
    let text = |place, attempt| list.stored(1, place, attempt).unwrap().text;
    // Two ways may differ only in what a constant list does not show. `gen` then makes a further attempt.
    assert!((0..30).map(|place| text(place, 0)).collect::<HashSet<_>>().len() >= 28);
    assert!((0..20).map(|attempt| text(1, attempt)).collect::<HashSet<_>>().len() >= 12);
}

#[test]
fn stored_cases_have_the_odd_forms_of_a_hunt() {
    let some_case = |source, test: fn(&str) -> bool| {
        let shape = shape(source);
        (0..60).any(|place| test(text(&shape.stored(1, place, 0).unwrap())))
    };
    assert!(some_case("ints(20, 1..1e9)", |input| {
        let values = numbers(input);
        values.iter().eq(values.iter().rev()) && values[0] != values[1]
    }));
    assert!(some_case("graph(1000, 1020, 'loops')", |input| {
        rows(input).iter().filter(|edge| edge[0] == edge[1]).count() > 2
    }));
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

/// Each as `name end bound nearest`.
fn unreached(shape: &Shape, inputs: &[&str]) -> Vec<String> {
    let mut reach = Reach::default();
    for input in inputs {
        reach.add(&shape.reach(&shape.read(input.as_bytes()).unwrap()));
    }
    let rows = shape.unreached(&reach).into_iter().map(|row| {
        let name = row.name.unwrap_or(format!("{}:{}", row.line, row.column));
        format!("{name} {} {} {}", if row.end == End::Low { "low" } else { "high" }, row.bound, row.nearest)
    });
    rows.collect()
}

#[test]
fn inputs_reach_bounds_together() {
    let list = shape("n = 1..3\nints(n, -5..5)\n");
    assert_eq!(unreached(&list, &["2\n0 5\n"]), ["n low 1 2", "n high 3 2", "2:1 low -5 0"]);
    assert_eq!(unreached(&list, &["1\n5\n", "3\n0 -5 0\n"]), [""; 0]);
}

#[test]
fn a_size_must_reach_its_largest_and_a_position_only_the_end_of_its_list() {
    let queries = shape("n = 1..4, m = 1..n\nrepeat m\n  p = 1..n\n");
    assert_eq!(unreached(&queries, &["1 1\n1\n", "4 2\n2\n3\n"]), ["m high 4 2"]);
    assert_eq!(unreached(&queries, &["4 4\n1\n2\n3\n3\n"]), ["n low 1 4", "m low 1 4", "p high 4 3"]);
}

#[test]
fn a_condition_moves_the_bound() {
    let narrowed = shape("n = 1..100\na = ints(n, 1..1e9)\n").narrowed("n <= 2 and a <= 7").unwrap();
    assert_eq!(unreached(&narrowed, &["1\n1\n", "2\n6 6\n"]), ["a high 7 6"]);
}

#[test]
fn what_no_input_states_has_no_bounds_to_reach() {
    let hidden = shape("let k = 1..9\n1..k\nparents(3)\nword(2, \"a-z\")\nreal(0..1, 2)\n");
    assert_eq!(unreached(&hidden, &["1\n1 1\nbc\n0.50\n"]), [""; 0]);
}
