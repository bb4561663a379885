//! The two ways to grow an outline: add a line, or make its last statements the body of a repeat.

use std::ops::RangeInclusive;

use super::formula::{self, Formula, Place, Variable};
use super::outline::{self, Line, Rounds, Statement, Tail};
use super::price;
use super::read::Reader;
use super::table::Table;

const MAX_SINGLES: usize = 12;
const MAX_SINGLES_BEFORE_TAIL: usize = 3;
/// Fewer tokens than this are never a list of fixed length.
const SHORTEST_FIXED_LIST: usize = 4;
const FIXED_ROUNDS: RangeInclusive<i64> = 3..=100;
/// Of the formulas that give the same counts, only the cheapest few are tried.
const FORMULAS_PER_COUNT: usize = 3;
/// A dearer count is believed only if it ends about where the lines change.
const PRICE_OF_USUAL_COUNT: f64 = 6.0;
/// Lines are proposed from this many inputs.
const EXAMPLES: usize = 3;
const MARKER_DISTANCE: usize = 200;

/// The lines that could follow `before`, which has read up to `places`.
pub fn lines(table: &Table, before: &[Statement], places: &[Place]) -> Vec<Line> {
    let id = before.iter().map(Statement::line_count).sum();
    let mut lines = Vec::new();
    for place in places.iter().filter(|place| place.next < place.end).take(EXAMPLES) {
        for line in lines_at(table, before, id, *place) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

fn lines_at(table: &Table, before: &[Statement], id: usize, mut place: Place) -> Vec<Line> {
    let tokens = table.tokens(place.next);
    let width = tokens.len();
    place.rows[id] = place.next as u32;
    place.round = 1;
    let whole = |tail| Line { id, singles: 0, tail };
    let mut lines = Vec::new();
    if width <= MAX_SINGLES {
        lines.push(Line { id, singles: width, tail: Tail::Nothing });
        lines.push(whole(Tail::Query));
    }
    if width >= SHORTEST_FIXED_LIST {
        lines.push(whole(Tail::List(Formula::number(width as i64))));
    }
    lines.push(whole(Tail::Integers));
    let counters = outline::counters(before);
    let mut scope = formula::likeliest(&outline::scope_after(before));
    scope.push(Variable::Round);
    for singles in 0..=width.min(MAX_SINGLES_BEFORE_TAIL) {
        let line = |tail| Line { id, singles, tail };
        if singles > 0 {
            // A list after other tokens is counted by one of them, or plainly.
            scope = (0..singles).map(|at| Variable::Token { line: id, at }).collect();
        }
        let mut counts = Formula::counts(&scope);
        if singles > 0 {
            counts.extend(
                counters.iter().filter(|counter| is_in_scope(before, **counter)).map(|n| Formula::of(*n)),
            );
        }
        // A first line of a few numbers is a heading, even if one of them happens to count the rest.
        let is_heading = id == 0 && singles > 0 && width <= SHORTEST_FIXED_LIST;
        counts.retain(|count| !is_heading && count.value(table, &place) == Some((width - singles) as i64));
        let (by_round, plain) =
            counts.into_iter().partition(|count| count.variables().any(|n| n == Variable::Round));
        for mut counts in [plain, by_round] {
            sort_by_price(&mut counts, &counters);
            lines.extend(counts.iter().take(FORMULAS_PER_COUNT).map(|count| line(Tail::List(*count))));
        }
        if tokens[..singles].iter().all(|token| token.integer.is_some())
            && tokens.get(singles).is_some_and(|token| token.integer.is_none())
        {
            lines.push(line(Tail::Text));
        }
        if let Some(last @ (0 | -1)) = tokens[singles..].last().and_then(|token| token.integer)
            && singles <= 1
        {
            lines.push(line(Tail::IntegersUntil(last)));
        }
    }
    lines
}

fn is_in_scope(before: &[Statement], variable: Variable) -> bool {
    outline::scope_after(before).contains(&variable)
}

fn sort_by_price(counts: &mut Vec<Formula>, counters: &[Variable]) {
    counts.sort_by(|a, b| price::count(*a, counters).total_cmp(&price::count(*b, counters)));
    counts.dedup();
}

/// The ways in which `body` could repeat after `before`, which has read up to `places`.
pub fn rounds(
    reader: &mut Reader,
    before: &[Statement],
    body: &[Statement],
    places: &[Place],
) -> Vec<Rounds> {
    let table = reader.table;
    let most: Vec<i64> = places.iter().map(|place| reader.most_rounds(body, *place)).collect();
    let longest = most.iter().copied().max().unwrap_or(0);
    if longest == 0 {
        return Vec::new();
    }
    let counters = outline::counters(before);
    let mut counts = Formula::counts(&formula::likeliest(&outline::scope_after(before)));
    if FIXED_ROUNDS.contains(&longest) {
        counts.push(Formula::number(longest));
    }
    let values_of = |count: Formula| -> Option<Vec<i64>> {
        let within =
            |(place, most): (&Place, &i64)| count.value(table, place).filter(|n| (0..=*most).contains(n));
        places.iter().zip(&most).map(within).collect()
    };
    counts.retain(|count| values_of(*count).is_some());
    sort_by_price(&mut counts, &counters);

    let mut found = Vec::new();
    let mut tried: Vec<Vec<i64>> = Vec::new();
    for count in counts {
        let values = values_of(count).unwrap_or_default();
        let is_usual = price::count(count, &counters) <= PRICE_OF_USUAL_COUNT;
        let ends_at_change = values.iter().zip(&most).all(|(value, most)| most - value <= 1);
        let is_repeated = values.iter().any(|value| *value >= fewest_rounds(count));
        let alike = tried.iter().filter(|other| **other == values).count();
        if is_repeated && (is_usual || ends_at_change) && alike < FORMULAS_PER_COUNT {
            found.push(Rounds::Counted(count));
            tried.push(values);
        }
    }
    if longest > 1 && (most.len() == 1 || most.iter().any(|rounds| *rounds != longest)) {
        found.push(Rounds::UntilEnd);
    }
    found.extend(markers(table, &places[0]).into_iter().map(Rounds::UntilMarker));
    found
}

/// Nearly any formula can be made to give 1 or 2, so only the plainest are believed for those.
fn fewest_rounds(count: Formula) -> i64 {
    match (count.variable(), count.offset) {
        (Some(Variable::FIRST), 0) => 1,
        (Some(_), 0 | -1) => 2,
        _ => 3,
    }
}

/// The next row that looks like an end marker, and the last row if it does.
fn markers(table: &Table, place: &Place) -> Vec<usize> {
    let is_marker = |row: &usize| {
        let tokens = table.tokens(*row);
        let is_last_word = *row + 1 == place.end && tokens.len() == 1 && is_end_word(tokens[0].text);
        let is_number = |value| tokens.iter().all(|token| token.integer == Some(value));
        (1..=MAX_SINGLES).contains(&tokens.len()) && (is_last_word || is_number(0) || is_number(-1))
    };
    let next = (place.next + 1..place.end).take(MARKER_DISTANCE).find(is_marker);
    let last = (place.next + 1..place.end).next_back().filter(is_marker);
    let mut rows: Vec<usize> = next.into_iter().chain(last).collect();
    rows.dedup_by_key(|row| table.rest(*row, 0));
    rows
}

fn is_end_word(word: &str) -> bool {
    let is_sign = word.len() == 1 && word.starts_with(|letter: char| letter.is_ascii_punctuation());
    is_sign || ["end", "eoi", "eof", "stop"].iter().any(|end| word.eq_ignore_ascii_case(end))
}
