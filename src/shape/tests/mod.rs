mod errors;
mod forms;
mod generation;
mod lists;
mod narrowing;
mod printing;
mod properties;
mod reading;
mod shrinking;
mod stored;
mod validator;
mod ways;

use std::collections::HashSet;

use super::evaluate::evaluate;
use super::replay::{Cut, Replay};
use super::{Sample, Shape};

const HOTEL: &str = "T = 1..100\nrepeat T\n  H = 1..99, W = 1..99, N = 1..H*W\n";
const WOODCUT: &str = "N = 2..10\nword(0..250, \"UDLR\")\n";

fn shape(text: &str) -> Shape {
    Shape::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn text(sample: &Sample) -> &str {
    str::from_utf8(&sample.text).unwrap()
}

fn numbers(text: &str) -> Vec<i64> {
    let words = text.split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

/// Shrinks, checking that no text is offered twice. Gives the result and the number of calls.
fn shrink(shape: &Shape, found: Sample, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let mut offered = HashSet::from([found.text.clone()]);
    let result = shape.shrink(found, |input| {
        assert!(offered.insert(input.to_vec()), "offered twice");
        Some(fails(str::from_utf8(input).unwrap()))
    });
    assert!(fails(text(&result)));
    (text(&result).to_owned(), offered.len() - 1)
}

/// A failure with no structure, which drives the shrinker through odd edits.
fn arbitrary_failure(input: &str, salt: u64) -> bool {
    let hash = input.bytes().fold(salt, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash >> 32).is_multiple_of(5)
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

/// What the choices that were read from `input` make.
fn read_back(shape: &Shape, input: &str) -> String {
    let read = shape.read(input.as_bytes()).unwrap_or_else(|misfit| panic!("{input:?}: {misfit:?}"));
    let mut replay = Replay::new(&shape.resolved.nodes, &read.choices, Cut::END);
    text(&evaluate(&shape.resolved, &mut replay).unwrap()).to_owned()
}
