//! Which bounds a set of inputs reaches.

use super::super::{End, Reach, Shape};
use super::shape;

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
