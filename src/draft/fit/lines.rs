//! One line of an outline: its columns, how they relate, and its tail.

use super::super::formula::{Formula, Place, Term, Variable};
use super::super::model::{Count, Item, LARGEST_KIND, Part, Scored};
use super::super::outline::{Line, Tail};
use super::super::table::Token;
use super::fitter::{Cell, Fitter, unstated_count};
use super::integers::Context;

/// Long rows of digits as long as a stated number are seldom an accident.
const SHORT_DIGITS: f64 = 1.0;
const LONG_DIGITS: f64 = -2.0;
/// Some value of a line is often by chance the number of those after it.
const COUNTED_ONCE_IN_LINE: f64 = 4.0;
/// The most that lists pay for having lengths that nothing explains.
const UNEXPLAINED_LENGTHS: f64 = 40.0;
const UNEXPLAINED_WORD_LENGTHS: f64 = 10.0;
const DIFFER: f64 = 0.5;
const MAX_WORDS_IN_LIST: usize = 30;
const MAX_LIST_LENGTHS: usize = 6;

impl Fitter<'_> {
    /// Adds the line's integers to `scope`.
    pub(super) fn line(&self, line: &Line, scope: &mut Vec<Variable>) -> Option<Scored<Vec<Part>>> {
        let places: Vec<&Place> = self.reader.visits[line.id].iter().collect();
        if places.is_empty() {
            // None of its rows is among those scored.
            scope.extend((0..line.singles).map(|at| line.variable(at)));
            return Some(Scored { value: vec![Part::Line(Vec::new())], bits: 0.0 });
        }
        if line.tail == Tail::Query {
            return self.queries(line, &places, scope);
        }
        let Scored { value: mut items, mut bits } = self.columns(line, 0..line.singles, &places, scope)?;
        let differ = self.differ(&items, &places);
        let rest = |place| &self.tokens(line.id, place)[line.singles..];
        let mut lists: Vec<(&[Token], &Place)> = places.iter().map(|place| (rest(place), *place)).collect();
        if matches!(line.tail, Tail::List(_)) && line.singles > 0 && places.len() == 1 {
            bits += self.in_full(COUNTED_ONCE_IN_LINE);
        }
        let mut closing = None;
        let tail = match line.tail {
            Tail::Nothing | Tail::Query => None,
            Tail::List(count) => match self.list(&lists, Count::Exactly(count), scope) {
                Some(list) => Some(list),
                None => return self.list_of_words(Scored { value: items, bits }, &lists, count),
            },
            Tail::Integers | Tail::IntegersUntil(_) => {
                if let Tail::IntegersUntil(last) = line.tail {
                    lists.iter_mut().for_each(|list| list.0 = &list.0[..list.0.len() - 1]);
                    closing = Some(last);
                }
                let count = unstated_count(lists.iter().map(|list| list.0.len() as i64))?;
                let list = self.list(&lists, count.value, scope)?;
                if closing
                    .is_some_and(|last| list.value.bounds().is_some_and(|bounds| bounds.seen.least <= last))
                {
                    return None;
                }
                bits += self.in_full(count.bits.min(UNEXPLAINED_LENGTHS));
                Some(list)
            }
            Tail::Text => Some(self.rest_of_line(line, &places, scope)?),
        };
        if let Some(tail) = tail {
            items.push(tail.value);
            bits += tail.bits;
        }
        if let Some(last) = closing {
            items.push(Item::literal(&last.to_string()));
        }
        let mut parts = vec![Part::Line(items)];
        parts.extend(differ);
        Some(Scored { value: parts, bits })
    }

    pub(super) fn columns(
        &self,
        line: &Line,
        columns: std::ops::Range<usize>,
        places: &[&Place],
        scope: &mut Vec<Variable>,
    ) -> Option<Scored<Vec<Item>>> {
        let mut fitted: Vec<Scored<Item>> = Vec::new();
        for at in columns {
            let neighbour = fitted.last().and_then(|last| last.value.bounds()).map(|bounds| bounds.high);
            let column = self.column(line, at, places, scope, neighbour)?;
            if let Item::Integer(variable, bounds) = column.value {
                if let Some(last) = fitted.last_mut()
                    && let Item::Integer(before, last_bounds) = &mut last.value
                    && bounds.high.variable().is_some_and(|high| high < *before)
                    && last_bounds.high != bounds.high
                {
                    if bounds.low.variable() == Some(*before)
                        && last_bounds.seen.most > LARGEST_KIND
                        && last_bounds.low != last_bounds.high
                    {
                        // The start of a range can go as far as its end.
                        last_bounds.high = bounds.high.term.plus(bounds.high.offset - bounds.low.offset);
                        last_bounds.cap = None;
                    } else {
                        *last =
                            self.column(line, at - 1, places, &scope[..scope.len() - 1], Some(bounds.high))?;
                    }
                }
                scope.push(variable);
            }
            fitted.push(column);
        }
        let bits = fitted.iter().map(|column| column.bits).sum();
        Some(Scored { value: fitted.into_iter().map(|column| column.value).collect(), bits })
    }

    pub(super) fn column(
        &self,
        line: &Line,
        at: usize,
        places: &[&Place],
        scope: &[Variable],
        neighbour: Option<Formula>,
    ) -> Option<Scored<Item>> {
        let variable = line.variable(at);
        let token = |place: &Place| self.tokens(line.id, place)[at];
        let texts: Vec<Cell<&str>> = places.iter().map(|place| (token(place).text, *place)).collect();
        let integers: Option<Vec<Cell<i64>>> =
            places.iter().map(|place| Some((token(place).integer?, *place))).collect();
        let Some(integers) = integers else {
            let text = self.text(&texts, scope)?;
            return Some(Scored { bits: text.bits + self.in_full(price_of_lengths(&text.value)), ..text });
        };
        let bounds = self.bounds(&integers, Context { scope, variable: Some(variable), neighbour })?;
        let integer = bounds.map(|bounds| Item::Integer(variable, bounds));
        let is_alone = self.tokens(line.id, places[0]).len() == 1 && !self.sizes.contains(&variable);
        let digits = if is_alone { self.digits(&texts, scope) } else { None };
        let price = if texts.iter().any(|cell| cell.0.len() > 3) && texts.len() > 1 {
            LONG_DIGITS
        } else {
            SHORT_DIGITS
        };
        let digits =
            digits.map(|word| Scored { bits: word.bits + self.in_full(price).max(-word.bits / 2.0), ..word });
        Scored::cheapest([integer].into_iter().chain(digits))
    }

    /// Two columns side by side that are never equal. For two vertices, that needs no more evidence.
    pub(super) fn differ(&self, items: &[Item], places: &[&Place]) -> Option<Part> {
        items.windows(2).find_map(|pair| {
            let [Item::Integer(a, first), Item::Integer(b, second)] = pair else {
                return None;
            };
            let is_related = second.formulas().any(|bound| bound.term == Term::Plain(*a));
            let equal_at = |place: &&Place| a.value(self.table, place) == b.value(self.table, place);
            if is_related || self.sizes.contains(a) || self.sizes.contains(b) || places.iter().any(equal_at) {
                return None;
            }
            let vertices = first.cap.unwrap_or(first.high);
            let are_vertices = vertices.variable().is_some()
                && first.low != first.high
                && second.low != second.high
                && vertices == second.cap.unwrap_or(second.high);
            let span = |least: i64, most: i64| (most as f64 - least as f64 + 1.0).max(0.0);
            let shared = span(first.seen.least.max(second.seen.least), first.seen.most.min(second.seen.most));
            let chance =
                shared / span(first.seen.least, first.seen.most) / span(second.seen.least, second.seen.most);
            let saved = -(1.0 - chance).log2() * places.len() as f64;
            (are_vertices || saved > DIFFER).then(|| Part::Differ(vec![(*a, Formula::of(*b))]))
        })
    }

    fn rest_of_line(&self, line: &Line, places: &[&Place], scope: &[Variable]) -> Option<Scored<Item>> {
        let rest = |place: &Place| self.table.rest(place.rows[line.id] as usize, line.singles);
        let cells: Vec<Cell<&str>> = places.iter().map(|place| (rest(place), *place)).collect();
        let is_numbers =
            |text: &str| !text.is_empty() && text.split(' ').all(|word| word.parse::<f64>().is_ok());
        // Numbers that nothing explains are no text, and random ones would make a useless draft.
        if 4 * cells.iter().filter(|cell| is_numbers(cell.0)).count() > cells.len() {
            return None;
        }
        let text = self.text(&cells, scope)?;
        Some(Scored { bits: text.bits + self.in_full(price_of_lengths(&text.value)), ..text })
    }

    /// A shape has lists only of integers, so any other list is written out, once for each length seen.
    fn list_of_words(
        &self,
        before: Scored<Vec<Item>>,
        lists: &[(&[Token], &Place)],
        count: Formula,
    ) -> Option<Scored<Vec<Part>>> {
        let mut lengths: Vec<usize> = lists.iter().map(|list| list.0.len()).collect();
        lengths.sort_unstable();
        lengths.dedup();
        let is_one_sentence = count.as_number().is_some() && lists.len() == 1;
        if is_one_sentence
            || lengths.len() > MAX_LIST_LENGTHS
            || !(3..=MAX_WORDS_IN_LIST).contains(lengths.last()?)
        {
            return None;
        }
        let cells = lists.iter().flat_map(|(tokens, place)| tokens.iter().map(|token| (token.text, *place)));
        let word = self.text(&cells.collect::<Vec<_>>(), &[])?;
        let block = |length: usize| {
            let mut items = before.value.clone();
            items.extend(vec![word.value.clone(); length]);
            let is_count =
                |item: &&mut Item| matches!(item, Item::Integer(own, _) if Formula::of(*own) == count);
            if let Some(stated) = items.iter_mut().find(is_count) {
                *stated = Item::literal(&length.to_string());
            } else if count.as_number().is_none() {
                return vec![Part::Equal(count, length as i64), Part::Line(items)];
            }
            vec![Part::Line(items)]
        };
        let parts = match lengths[..] {
            [length] => block(length),
            _ => vec![Part::Either(lengths.into_iter().map(block).collect())],
        };
        Some(Scored { value: parts, bits: before.bits + word.bits })
    }
}

/// An outline that explains the lengths of words is better than one that does not.
fn price_of_lengths(item: &Item) -> f64 {
    match item {
        Item::Word { length: Count::Unstated(bounds), .. } if bounds.low != bounds.high => {
            (bounds.seen.count as f64).min(UNEXPLAINED_WORD_LENGTHS)
        }
        _ => 0.0,
    }
}
