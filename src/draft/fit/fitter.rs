//! What every part of the fitting knows.

use super::super::formula::{self, Formula, Place, Variable};
use super::super::model::{Bounds, Count, Scored, Seen};
use super::super::outline::{self, Statement};
use super::super::price;
use super::super::read::{Extent, Reader};
use super::super::table::{SCORED_WIDTH, Table, Token};

/// A value, and the place where it was read.
pub type Cell<'a, T> = (T, &'a Place);

pub struct Fitter<'a> {
    pub table: &'a Table<'a>,
    pub reader: &'a Reader<'a>,
    /// The variables that are known to set the input's size.
    pub sizes: Vec<Variable>,
    /// The sizes of things that are known to be numbered from 0.
    pub from_zero: Vec<Variable>,
    counters: Vec<Variable>,
    pub(super) tests: Vec<Variable>,
    /// How much a bit of the values weighs against a bit of the outline.
    weight: f64,
}

impl<'a> Fitter<'a> {
    pub fn new(reader: &'a Reader<'a>, statements: &[Statement], weight: f64) -> Self {
        let counters = outline::counters(statements);
        let tests = outline::test_counters(statements);
        Self {
            table: reader.table,
            reader,
            sizes: counters.clone(),
            counters,
            from_zero: Vec::new(),
            tests,
            weight,
        }
    }

    /// Some prices speak of the structure, and so count in full, however little the values weigh.
    pub(super) fn in_full(&self, bits: f64) -> f64 {
        bits / self.weight
    }

    pub(super) fn tokens(&self, line: usize, place: &Place) -> &'a [Token<'a>] {
        self.table.tokens(place.rows[line] as usize)
    }

    /// How many tokens of a line, or letters of a word, are looked at.
    pub(super) fn width(&self) -> usize {
        if self.reader.extent == Extent::Whole { usize::MAX } else { SCORED_WIDTH }
    }

    /// A count that the input states somewhere in `scope`.
    pub(super) fn stated_count(&self, counts: &[Cell<i64>], scope: &[Variable]) -> Option<Scored<Count>> {
        let holds =
            |count: &Formula| counts.iter().all(|(n, place)| count.value(self.table, place) == Some(*n));
        let score =
            |count| Scored { value: Count::Exactly(count), bits: price::count(count, &self.counters) };
        Scored::cheapest(Formula::counts(&formula::likeliest(scope)).into_iter().filter(holds).map(score))
    }
}

pub fn unstated_count(counts: impl Iterator<Item = i64>) -> Option<Scored<Count>> {
    let seen = Seen::of(counts)?;
    let choices = (seen.most - seen.least + 1) as f64;
    let bits = price::number(seen.most as f64) + price::number(choices) + seen.count as f64 * choices.log2();
    Some(Scored { value: Count::Unstated(Bounds::as_seen(seen)), bits })
}

/// The bits saved by knowing that `count` draws from `choices` values all differ.
pub fn bits_of_distinct(count: usize, choices: f64) -> f64 {
    (0..count).map(|drawn| (choices / (choices - drawn as f64).max(1.0)).log2()).sum()
}

pub fn all_differ<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}
