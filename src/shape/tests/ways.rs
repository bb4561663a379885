//! The ways of being largest: the hard forms among them, and how they combine.

use std::collections::HashSet;

use super::forms::FORMS;
use super::{rows, shape, text};
use crate::shape::FIRST_WAYS;

type Rows = Vec<Vec<i64>>;

/// The largest among 40 stored cases.
fn largest_stored(source: &str) -> Vec<String> {
    let shape = shape(source);
    let samples = (0..40).map(|place| shape.stored(5, place, 0).unwrap());
    samples.filter(|sample| sample.size() == shape.largest_size().0).map(|it| text(&it).to_owned()).collect()
}

fn largest_rows(source: &str) -> Vec<Rows> {
    largest_stored(source).iter().map(|input| rows(input)).collect()
}

fn degrees(edges: &[Vec<i64>]) -> Vec<usize> {
    let mut degrees = vec![0; edges.len() + 1];
    edges.iter().flatten().for_each(|vertex| degrees[*vertex as usize - 1] += 1);
    degrees
}

#[test]
fn deep_trees_get_queries_between_different_vertices() {
    let inputs = largest_rows("n = 2..200, q = 1..200\ntree(n)\nrepeat q\n  1..n, 1..n");
    assert!(inputs.len() >= 26, "{}", inputs.len());
    let full: Vec<&Rows> = inputs.iter().filter(|input| input[0] == [200, 200]).collect();
    let asks_nothing = |input: &Rows| input[200..].iter().all(|query| query[0] == query[1]);
    assert!(!inputs[..6].iter().any(asks_nothing));
    assert!(full.iter().filter(|input| asks_nothing(input)).count() <= 2);

    let with_degree =
        |input: &Rows, degree| degrees(&input[1..200]).iter().filter(|it| **it == degree).count();
    let is_far = |query: &Vec<i64>| query[0].abs_diff(query[1]) > 150;
    assert!(full.iter().any(|input| with_degree(input, 2) == 198 && input[200..].iter().all(is_far)));
    assert!(full.iter().any(|input| with_degree(input, 199) == 1));
    let is_caterpillar = |input: &Rows| {
        let degrees = degrees(&input[1..200]);
        let has_leaf = |edge: &&Vec<i64>| edge.iter().any(|vertex| degrees[*vertex as usize - 1] == 1);
        let holders = input[1..200].iter().filter(has_leaf).flatten().collect::<HashSet<_>>();
        with_degree(input, 3) >= 98 && holders.len() == 200
    };
    assert!(full.iter().any(|input| is_caterpillar(input)));
}

#[test]
fn large_directed_graphs_come_with_and_without_a_cycle() {
    let has_cycle = |input: &Rows| {
        let mut edges = input[1..].to_vec();
        loop {
            let (before, entered) = (edges.len(), edges.iter().map(|edge| edge[1]).collect::<HashSet<_>>());
            edges.retain(|edge| entered.contains(&edge[0]));
            if edges.len() == before {
                return before > 0;
            }
        }
    };
    let inputs = largest_rows("n = 1..100, m = 0..300\ngraph(n, m, 'directed', 'disconnected')");
    let first: Vec<bool> = inputs[..8].iter().map(has_cycle).collect();
    assert!((2..=6).contains(&first.iter().filter(|it| **it).count()), "{first:?}");

    let without_two_way_edges = |input: &Rows| {
        Vec::from_iter(input.iter().filter(|edge| !input[1..].contains(&vec![edge[1], edge[0]])).cloned())
    };
    let is_one_pair_the_cycle =
        |input: &Rows, rest: Rows| rest.len() + 2 == input.len() && has_cycle(input) && !has_cycle(&rest);
    assert!(inputs.iter().any(|input| is_one_pair_the_cycle(input, without_two_way_edges(input))));
}

#[test]
fn words_and_grids_take_their_hard_forms() {
    let words = largest_stored("n = 1..13\nword(n, 'ab')");
    for form in ["aaaaaaaaaaaaa", "ababababababa", "aaaaaaaaaaaab", "abaababaabaab"] {
        let swapped: String = form.chars().map(|letter| if letter == 'a' { 'b' } else { 'a' }).collect();
        assert!(words.iter().any(|word| word.contains(form) || word.contains(&swapped)), "{form}");
    }
    let grids = largest_stored("n = 1..5\ngrid(n, n, '.#')");
    let is_snake = |grid: &String| grid.ends_with(".....\n####.\n.....\n.####\n.....\n");
    assert!(grids.iter().any(is_snake), "{grids:?}");
}

#[test]
fn sides_that_share_a_limit_are_often_even_and_sometimes_thin() {
    let shape = shape("r = 1..400, c = 1..400\nrequire r*c <= 400\nrepeat r\n  ints(c, 0..1)");
    let sides: Vec<_> = (0..6).map(|way| rows(text(&shape.largest(1, way).unwrap())).remove(0)).collect();
    assert!(sides.contains(&vec![1, 400]) && sides.contains(&vec![400, 1]), "{sides:?}");
    assert!(sides.iter().filter(|it| **it == [20, 20]).count() >= 2, "{sides:?}");
}

#[test]
fn one_count_is_sometimes_lower_while_another_is_full() {
    let counts: HashSet<_> = (0..FIRST_WAYS)
        .map(|way| {
            rows(text(
                &shape("n = 1..100, m = 1..100\nints(n, 0..9)\nints(m, 0..9)").largest(1, way).unwrap(),
            ))
        })
        .map(|input| (input[0][0], input[0][1]))
        .collect();
    assert!(counts.iter().all(|(n, m)| *n.max(m) == 100));
    assert!(counts.iter().any(|(n, _)| *n < 100) && counts.iter().any(|(_, m)| *m < 100), "{counts:?}");
}

#[test]
fn a_way_stays_valid_however_it_is_mutated_and_at_any_size() {
    for source in FORMS {
        let shape = shape(source);
        let mut way = shape.way(3, 7);
        let mut made = 0;
        for turn in 0..40 {
            way = shape.mutated(&way, turn);
            let Ok(sample) = shape.in_way(&way, [1, 6, 30, 200][turn as usize % 4]) else { continue };
            assert!(shape.read(&sample.text).is_ok(), "{source}: {}", text(&sample));
            made += 1;
        }
        assert!(made >= 20, "{source}: {made}");
    }
}
