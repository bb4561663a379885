//! Which inputs a shape makes, from the smallest to each way of being largest.

use std::collections::HashSet;

use super::super::{FIRST_WAYS, Shape};
use super::{HOTEL, WOODCUT, numbers, rows, shape, text};

fn smallest(source: &str) -> String {
    text(&shape(source).sample(7, 0).unwrap()).to_owned()
}

fn largest(source: &str, index: u64) -> String {
    text(&shape(source).largest(7, index).unwrap()).to_owned()
}

fn hunt(source: &str, runs: u64) -> Vec<String> {
    let shape = shape(source);
    let samples = (0..runs).map(|index| shape.sample(7, index).unwrap());
    samples.map(|sample| text(&sample).to_owned()).collect()
}

#[test]
fn shapes_can_be_shared_between_threads() {
    fn assert_shareable<T: Send + Sync>() {}
    assert_shareable::<Shape>();
}

#[test]
fn the_first_input_is_the_smallest() {
    for (source, expected) in [
        (HOTEL, "1\n1 1 1\n"),
        (WOODCUT, "2\n\n"),
        ("-5..5, -9..-3, 4..8", "0 -3 4\n"),
        ("perm(3), sorted(2, 5..9)", "1 2 3 5 5\n"),
        ("0..5, ints(0..3, 1..9), choice(\"YES\", \"NO\")", "0 YES\n"),
        ("grid(2, 3, \"#.\") # walls", "###\n###\n"),
        ("n = 1..9\ntree(n)", "1\n"),
        ("n = 1..9, 3..n", "3 3\n"),
        ("real(-0.75..-0.5, 3), real(1/3..1, 2), real(2..3, 0)", "-0.500 0.34 2\n"),
    ] {
        assert_eq!(smallest(source), expected, "{source}");
    }
}

#[test]
fn arithmetic_is_exact() {
    assert_eq!(
        smallest("1+2*3, (1+2)*3, 2^3^2, -2^2, 7/2, -7/2, 9-3-2, min(3,1,2), max(3,4), 1.5e3, 1_000"),
        "7 9 512 -4 3 -3 4 1 4 1500 1000\n"
    );
    assert_eq!(smallest("1e18-1"), "999999999999999999\n");
    assert_eq!(largest("-2^63..2^63-1", 0), format!("{}\n", i64::MAX));
    assert_eq!(largest("-9223372036854775808..0", 2), format!("{}\n", i64::MIN));
    assert_eq!(largest("real(0..1e18, 2)", 0), "1000000000000000000.00\n");
    assert_eq!(largest("real(0..1e-9, 9)", 0), "0.000000001\n");
}

#[test]
fn layout_and_names_are_flexible() {
    let source = "\r\n\t\t개수 = 2 # two\r\n\r\n\t\trepeat 개수\r\n# aside\r\n\t\t\t개수 = 개수*3/2, \"x\"\r\n\t\t개수\r\n";
    assert_eq!(smallest(source), "2\n3 x\n3 x\n2\n");
    assert_eq!(smallest("min = 4, repeat = min(min, 9)"), "4 4\n");
}

#[test]
fn alphabets_expand_their_ranges() {
    let letters: HashSet<char> = largest("word(500, \"a-c가-각\\\"-\")", 1).chars().collect();
    assert_eq!(letters, "abc가각\"-\n".chars().collect());
}

#[test]
fn a_hunt_starts_small_and_reaches_the_whole_range() {
    let sizes: Vec<_> =
        hunt("n = 1..5000\nword(n, \"a\")", 300).iter().map(|input| input.matches('a').count()).collect();
    assert!(sizes[..30].iter().all(|size| *size <= 12));
    assert!(sizes.contains(&5000));
    assert!(sizes[200..].iter().filter(|size| **size <= 12).count() >= 40);
}

#[test]
fn large_inputs_are_rare_and_keep_coming() {
    let shape = shape("n = 1..1e5\nrepeat min(n, 2)\n  0");
    let large = (200..1000).filter(|index| shape.sample(7, *index).unwrap().size() > 10_000).count();
    assert!((15..60).contains(&large), "{large}");
}

#[test]
fn a_largest_input_that_cannot_be_made_is_halved_until_it_can() {
    let made =
        |source| shape(source).largest_possible(7, 0).map(|(sample, is_less)| (sample.size(), is_less));
    assert_eq!(made("n = 1..900\nword(n, \"a\")").unwrap(), (900, false));
    let steep = "n = 1..8000\nword(n/1500*1e8+1, \"a\")";
    assert_eq!(made(steep).unwrap(), (1000, true));
    assert_eq!(shape(steep).largest_size(), (8000, Some("n".into())));
    assert!(made("n = 1e12..1e13\nints(n, 1..9)").is_err());
}

#[test]
fn largest_inputs_set_columns_apart_and_come_near_a_lone_number() {
    let columns = all_largest("n = 1..50\nrepeat n\n  1..1e6, 1..999");
    assert!(columns.iter().any(|rows| rows[1..].iter().all(|row| row[1] == 999 && row[0] < 1_000_000)));
    let near = all_largest("1..1e9").into_iter().map(|rows| rows[0][0]).filter(|value| *value > 999_999_900);
    assert!(near.map(|value| value % 4).collect::<HashSet<_>>().len() >= 3);
}

#[test]
fn boundaries_come_up_often() {
    let pairs: Vec<_> = hunt("-1e18..1e18, -1e18..1e18", 300).iter().map(|input| numbers(input)).collect();
    for boundary in [-10i64.pow(18), 0, 10i64.pow(18)] {
        assert!(pairs.iter().filter(|pair| pair.contains(&boundary)).count() > 10);
    }
    assert!(pairs.iter().filter(|pair| pair[0] == pair[1]).count() > 10);
}

#[test]
fn dead_ends_are_retried_even_in_long_repeats() {
    let source = "n = 1..10\nrepeat 300\n  a = 1..n, b = a+1..n, 6/(b-a-1)";
    let largest = (0..7).map(|index| largest(source, index));
    for input in hunt(source, 20).into_iter().chain(largest) {
        let values = numbers(&input);
        assert_eq!(values.len(), 901);
        assert!(values[1..].chunks(3).all(|row| row[0] + 1 < row[1] && row[1] <= values[0]));
    }
}

#[test]
fn largest_inputs_have_full_counts_and_varied_values() {
    let source = "k = 1..4, n = 1..k+1\nints(n, 1..1000)";
    let lists: Vec<_> = (0..5).map(|index| numbers(&largest(source, index))).collect();
    assert!(lists.iter().all(|list| list[..2] == [4, 5] && list.len() == 7));
    assert_eq!(lists[0][2..], [1000; 5]);
    assert_eq!(lists[2][2..], [1; 5]);
    assert!(lists[3][2..].is_sorted());
    assert!(lists[4][2..].iter().rev().is_sorted());
    assert!(largest("n = 1..500, k = 1..1e9\ndistinct(n, 1..k)", 2).starts_with("500 "));
    assert_eq!(largest("repeat 1..3\n  1..9", 3), "1\n5\n9\n");
    assert_eq!(largest("tree(1..4)", 0), "1 2\n2 3\n3 4\n");
    assert_eq!(largest("tree(1..4)", 2), "1 4\n2 4\n3 4\n");
    assert_eq!(largest("graph(5, 0..99)", 1).lines().count(), 10);
}

fn all_largest(source: &str) -> Vec<Vec<Vec<i64>>> {
    let shape = shape(source);
    (0..FIRST_WAYS).map(|way| rows(text(&shape.largest(1, way).unwrap()))).collect()
}

#[test]
fn tests_are_few_and_large_as_well_as_many_and_small() {
    for (test, few, large) in [
        ("n = 1..2000/T", 1, 2000),
        ("n = 1..2000\n  sum n <= 2000", 1, 2000),
        ("n = 1..500\n  sum n <= 2000", 4, 500),
    ] {
        let inputs = all_largest(&format!("T = 1..100\nrepeat T\n  {test}\n  ints(n, 1..9)"));
        let splits: Vec<_> = inputs.iter().map(|input| (input[0][0], input[1][0])).collect();
        assert_eq!(splits[0], (few, large), "{test}");
        assert!(splits.contains(&(100, 20)), "{test}");
        assert!(splits.iter().all(|(tests, n)| tests * n == 2000), "{test}: {splits:?}");
    }
}

#[test]
fn each_query_comes_alone_and_mixed_over_wide_ranges() {
    let inputs = all_largest("n = 1..1000\nrepeat 50\n  either\n    1, 1..n\n  or\n    2, l = 1..n, l..n");
    let wide_queries =
        |input: &Vec<Vec<i64>>| input.iter().filter(|row| row.len() == 3 && row[2] - row[1] > 800).count();
    assert!(inputs.iter().any(|input| input[1..].iter().all(|row| row[0] == 1)));
    assert!(inputs.iter().any(|input| wide_queries(input) == 50));
    assert!(inputs.iter().any(|input| (15..35).contains(&wide_queries(input))));
}

#[test]
fn a_limit_is_at_its_largest_over_varied_values() {
    let inputs = all_largest("n = 1..9, k = 1..1e12\nints(n, 1..1e9)");
    assert!(inputs.iter().any(|input| input[0] == [9, 1_000_000_000_000] && !input[1].is_sorted()));
    assert!(inputs.iter().any(|input| input[0] == [9, 1_000_000_000_000] && input[1] == [1; 9]));
}

#[test]
fn a_count_that_takes_no_room_from_another_is_always_full() {
    assert!(all_largest("n = 1..50\nfor i in n..2*n\n  i").iter().all(|input| input[0] == [50]));
}

#[test]
fn a_size_caps_the_counts_or_else_the_integers() {
    for (source, size, start, used, name) in [
        ("n = 1..100, k = 1..1e9\nints(n, 1..1e9)", 8, [8, 1_000_000_000], 8, Some("n")),
        ("m = 1..5, n = 1..100\ngrid(m, n, '0')", 512, [5, 100], 100, Some("n")),
        ("n = 20..100\nints(n, 7..7)", 8, [20, 7], 20, Some("n")),
        ("1..5, 1..1e12", 64, [5, 64], 64, None),
    ] {
        let sample = shape(source).at_size(1, 0, size).unwrap();
        assert_eq!(numbers(text(&sample))[..2], start, "{source}");
        assert_eq!((sample.size(), sample.size_name()), (used, name), "{source}");
    }
}
