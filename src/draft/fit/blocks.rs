//! Blocks and repeats, and what holds across the rounds of a repeat.

use super::super::formula::{Formula, Place, Variable};
use super::super::model::{self, Bounds, Count, Item, Part, Repeat, Scored};
use super::super::outline::{Line, Rounds, Statement, Tail};
use super::fitter::{Fitter, all_differ, bits_of_distinct, unstated_count};

/// Pairs of vertices are seldom counted by the number of vertices.
const BOUND_BY_OWN_COUNT: f64 = 1.0;
/// Fewer words than this may have the same length by chance.
const FEWEST_EVEN_ROWS: usize = 4;
const DISTINCT_VALUES: f64 = 3.0;
/// Rows of several values, such as points, are more often promised to differ.
const DISTINCT_ROWS: f64 = 0.3;

/// The places of one line, split into the runs of its repeat.
pub fn runs(places: &[Place]) -> Vec<&[Place]> {
    places.chunk_by(|a, b| a.round < b.round && a.end == b.end).collect()
}

impl Fitter<'_> {
    pub fn block(&self, statements: &[Statement], scope: &[Variable]) -> Option<Scored<Vec<Part>>> {
        let mut scope = scope.to_vec();
        let mut whole = Scored { value: Vec::new(), bits: 0.0 };
        for statement in statements {
            let fitted = match statement {
                Statement::Line(line) => self.line(line, &mut scope)?,
                Statement::Repeat(rounds, body) => self.repeat(*rounds, body, &scope, &whole.value)?,
            };
            whole.value.extend(fitted.value);
            whole.bits += fitted.bits;
        }
        Some(whole)
    }

    fn repeat(
        &self,
        rounds: Rounds,
        statements: &[Statement],
        scope: &[Variable],
        before: &[Part],
    ) -> Option<Scored<Vec<Part>>> {
        let is_stated = matches!(rounds, Rounds::Counted(count) if count.as_number().is_none());
        if !is_stated && statements.iter().any(Statement::has_uncounted_list) {
            // That would read any numbers at all, and explain none.
            return None;
        }
        let outer: Vec<Variable> =
            scope.iter().copied().filter(|variable| *variable != Variable::Round).collect();
        let mut inner = outer.clone();
        if statements.len() == 1 {
            inner.push(Variable::Round);
        }
        let Scored { value: mut body, mut bits } = self.block(statements, &inner)?;
        let count = match (rounds, statements.first()?) {
            (Rounds::Counted(count), _) => Count::Exactly(count),
            (_, Statement::Line(first)) => self.rounds_seen(first)?,
            (_, Statement::Repeat(..)) => return None,
        };
        let mut whole = None;
        let mut is_distinct = false;
        if let [Statement::Line(line)] = statements {
            if let Some(graph) = self.graph(line, count, &body, &outer)
                && !before.iter().any(is_graph)
            {
                bits += graph.bits;
                whole = Some(Part::Line(graph.value));
            } else if let Some(grid) = self.grid(line, count, &body) {
                whole = Some(Part::Line(vec![grid]));
            } else {
                is_distinct = self.has_distinct_rounds(line, &body);
                if is_bound_by_own_count(count, &body) {
                    bits += self.in_full(BOUND_BY_OWN_COUNT);
                }
            }
        }
        let mut marker = None;
        if let Rounds::UntilMarker(row) = rounds {
            let tokens = self.table.tokens(row);
            marker = Some(Part::Line(tokens.iter().map(|token| Item::literal(token.text)).collect()));
            if let Some(condition) = tokens[0].integer.and_then(|value| unlike_marker(&body, value)) {
                body.insert(1, condition);
            }
        }
        let repeat = whole.unwrap_or(Part::Repeat(Repeat { count, is_distinct, body }));
        Some(Scored { value: [repeat].into_iter().chain(marker).collect(), bits })
    }

    fn rounds_seen(&self, first: &Line) -> Option<Count> {
        let runs = runs(&self.reader.visits[first.id]);
        let mut lengths: Vec<i64> =
            runs.iter().filter_map(|run| run.last()).map(|last| last.round.into()).collect();
        if lengths.len() < self.table.inputs.len() {
            lengths.push(0);
        }
        Some(unstated_count(lengths.into_iter())?.value)
    }

    fn grid(&self, line: &Line, height: Count, body: &[Part]) -> Option<Item> {
        let [Part::Line(items)] = body else {
            return None;
        };
        let [Item::Word { length: width, letters }] = &items[..] else {
            return None;
        };
        let is_even = match width {
            Count::Exactly(_) => width.variables().all(|variable| variable != Variable::Round),
            Count::Unstated(bounds) => bounds.low == bounds.high && bounds.seen.count >= FEWEST_EVEN_ROWS,
        };
        if !is_even || !letters.once.is_empty() {
            return None;
        }
        let text = |place: &Place| self.table.rest(place.rows[line.id] as usize, 0);
        let grids: Vec<Vec<&str>> =
            runs(&self.reader.visits[line.id]).iter().map(|run| run.iter().map(text).collect()).collect();
        let mut letters = letters.clone();
        letters.set_apart_once(&grids);
        Some(Item::Grid { height, width: *width, letters })
    }

    fn has_distinct_rounds(&self, line: &Line, body: &[Part]) -> bool {
        let Some(Part::Line(items)) = body.first().filter(|_| line.tail == Tail::Nothing) else {
            return false;
        };
        let runs = runs(&self.reader.visits[line.id]);
        let text = |place: &Place| self.table.rest(place.rows[line.id] as usize, 0);
        // Ranges within a list are queries, which may well be asked twice.
        let is_range_end = |bounds: &Bounds| {
            bounds.low.variable().is_some() && bounds.low.offset == 0 && bounds.high.variable().is_some()
        };
        if uses_round(body)
            || items.iter().filter_map(Item::bounds).any(is_range_end)
            || !runs.iter().all(|run| all_differ(run.iter().map(text).collect()))
        {
            return false;
        }
        let choices_of = |item: &Item| match item {
            Item::Integer(_, bounds) => bounds.seen.most as f64 - bounds.seen.least as f64 + 1.0,
            Item::Choice(words) => words.len() as f64,
            Item::Word { length, letters } if is_one(*length) => letters.alphabet.len() as f64,
            _ => f64::from(u32::MAX),
        };
        let choices = items.iter().map(choices_of).product();
        let saved: f64 = runs.iter().map(|run| bits_of_distinct(run.len(), choices)).sum();
        saved > if items.len() > 1 { DISTINCT_ROWS } else { DISTINCT_VALUES }
    }
}

fn is_one(count: Count) -> bool {
    match count {
        Count::Exactly(formula) => formula.as_number() == Some(1),
        Count::Unstated(bounds) => bounds.seen.most == 1,
    }
}

/// The condition that keeps a round from starting like the end marker, if its bounds do not.
fn unlike_marker(body: &[Part], marker: i64) -> Option<Part> {
    let Part::Line(items) = body.first()? else {
        return None;
    };
    let unlike = |item: &Item| match item {
        Item::Integer(variable, bounds) if bounds.seen.least <= marker => {
            Some((*variable, Formula::number(marker)))
        }
        _ => None,
    };
    let pairs: Vec<_> = items.iter().map(unlike).collect::<Option<_>>()?;
    (!pairs.is_empty()).then_some(Part::Differ(pairs))
}

/// Pairs of vertices after a graph are queries, and not a second graph.
fn is_graph(part: &Part) -> bool {
    matches!(part, Part::Line(items) if matches!(items.first(), Some(Item::Graph { .. })))
}

fn is_bound_by_own_count(count: Count, body: &[Part]) -> bool {
    let Some(Part::Line(items)) = body.first() else {
        return false;
    };
    let counter = count.formula().filter(|count| count.offset == 0).and_then(Formula::variable);
    let high_of = |item: &Item| item.bounds().and_then(|bounds| bounds.cap.unwrap_or(bounds.high).variable());
    counter.is_some() && items.iter().filter(|item| high_of(item) == counter).count() >= 2
}

fn uses_round(body: &[Part]) -> bool {
    model::variables_in(body).contains(&Variable::Round)
}
