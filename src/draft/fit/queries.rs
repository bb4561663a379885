//! Lines whose first token says which kind of query they are.

use std::collections::BTreeMap;

use super::super::formula::{Place, Variable};
use super::super::model::{Item, Part, Scored};
use super::super::outline::Line;
use super::super::table::Token;
use super::fitter::Fitter;

const MAX_KINDS: usize = 14;
const MAX_WIDTH: usize = 9;
const KIND: f64 = 1.2;
const ARGUMENT: f64 = 0.4;
/// Kinds are numbered from 0 or 1, and examples tend to show them all.
const MISSING_NUMBER: f64 = 4.0;
const LETTER_OF_NAME: f64 = 0.5;
/// Against plain columns, which fit lines of one width too, kinds of query keep their own bounds.
const ONE_WIDTH: f64 = -1.5;
const MAX_KINDS_OF_ONE_WIDTH: usize = 4;

impl Fitter<'_> {
    pub(super) fn queries(
        &self,
        line: &Line,
        places: &[&Place],
        scope: &[Variable],
    ) -> Option<Scored<Vec<Part>>> {
        let mut kinds: BTreeMap<&str, Vec<&Place>> = BTreeMap::new();
        let width = |place: &Place| self.tokens(line.id, place).len();
        for place in places {
            let alike = kinds.entry(self.tokens(line.id, place)[0].text).or_default();
            alike.push(place);
            if width(alike[0]) != width(place) || width(place) > MAX_WIDTH || kinds.len() > MAX_KINDS {
                return None;
            }
        }
        let mut price = price_of_names(&kinds.keys().copied().collect::<Vec<_>>())?;
        if places.iter().all(|place| width(place) == width(places[0])) {
            if width(places[0]) < 2 || kinds.len() > MAX_KINDS_OF_ONE_WIDTH || kinds.len() == places.len() {
                return None;
            }
            price += ONE_WIDTH;
        }
        if kinds.len() < 2 || places[0].round == 0 {
            return None;
        }
        let kind_count = kinds.len() as f64;
        let mut bits = self.in_full(price + KIND * kind_count) + places.len() as f64 * kind_count.log2();
        let mut blocks = Vec::new();
        for (name, places) in kinds {
            let columns = self.columns(line, 1..width(places[0]), &places, &mut scope.to_vec())?;
            let mut items = columns.value;
            let differ = self.differ(&items, &places);
            items.insert(0, Item::literal(name));
            bits += columns.bits + self.in_full(ARGUMENT * (items.len() - 1) as f64);
            blocks.push([Part::Line(items)].into_iter().chain(differ).collect());
        }
        Some(Scored { value: vec![Part::Either(blocks)], bits })
    }
}

/// `None` unless they are all small numbers or all words.
fn price_of_names(names: &[&str]) -> Option<f64> {
    if names.iter().all(|name| !name.contains(|letter: char| letter.is_ascii_digit())) {
        return Some(LETTER_OF_NAME * names.concat().chars().count() as f64);
    }
    let numbers: Vec<i64> = names.iter().map(|name| Token::new(name).integer).collect::<Option<_>>()?;
    let is_small = |number: &i64| (-1..=MAX_KINDS as i64).contains(number);
    let missing = (1..*numbers.iter().filter(|number| is_small(number)).max()?)
        .filter(|number| !numbers.contains(number));
    numbers.iter().all(is_small).then(|| MISSING_NUMBER * missing.count() as f64)
}
