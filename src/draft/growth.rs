//! Opens a model's upper bounds, for timing a solution on inputs larger than any case.

use std::collections::HashMap;

use super::formula::{Formula, Term, Variable};
use super::model::{self, Bounds, Count, Item, LARGEST_KIND, Order, Part, Repeat};

/// About how many values the largest input has in each of its lists.
const GROWN_SIZE: f64 = 1e6;

const GROWN_EXPONENT: i64 = 20;
const GROWN_DISTINCT_VALUE: i64 = 1_000_000_000;
const GROWN_LONE_VALUE: i64 = 1_000_000_000_000_000_000;

/// The largest value of each size.
#[derive(Default)]
struct Sizes {
    seen: HashMap<Variable, i64>,
    /// How many parts use each variable.
    uses: HashMap<Variable, usize>,
    grown: HashMap<Variable, i64>,
}

pub fn open(parts: &mut [Part]) {
    let mut sizes = Sizes::default();
    model::walk(parts, &mut Vec::new(), &mut |part, _| {
        part.variables().into_iter().for_each(|variable| *sizes.uses.entry(variable).or_default() += 1);
    });
    model::each_item(parts, |item, _| {
        if let Item::Integer(variable, bounds) = item {
            sizes.seen.insert(*variable, bounds.seen.most);
        }
    });
    model::each_item(parts, |item, around| sizes.note(item, around));

    let mut is_opened = !sizes.grown.is_empty();
    model::walk_mut(parts, 0, &mut |part, depth| match part {
        Part::Repeat(repeat) => {
            if depth == 0 && !has_own_sizes(repeat) {
                is_opened |= open_unstated(vec![&mut repeat.count]);
            }
            if repeat.is_distinct {
                model::each_item_mut(&mut repeat.body, widen);
            }
        }
        Part::Line(items) if depth == 0 => {
            items.iter_mut().for_each(|item| is_opened |= open_unstated(item.counts_mut()))
        }
        _ => {}
    });
    model::each_item_mut(parts, |item| match item {
        Item::Integer(variable, bounds) if sizes.grown.contains_key(variable) => {
            raise(bounds, sizes.grown[variable])
        }
        Item::Integer(_, bounds) | Item::List { bounds, .. } if !is_opened => raise(bounds, GROWN_LONE_VALUE),
        Item::Integer(_, bounds) | Item::List { bounds, .. }
            if bounds.cap.is_some() && bounds.seen.most > LARGEST_KIND =>
        {
            raise(bounds, GROWN_SIZE as i64);
        }
        Item::List { order: Order::Distinct | Order::Sorted, .. } => widen(item),
        _ => {}
    });
    scale_parameters(parts, &sizes);
}

/// A number that is said once after a size, such as a budget, keeps its proportion to that size.
/// Left small, it would end the work early.
fn scale_parameters(parts: &mut [Part], sizes: &Sizes) {
    let mut size = None;
    for part in parts {
        let Part::Line(items) = part else { continue };
        // What follows a graph is a column of its edges.
        for item in items.iter_mut().take_while(|item| !matches!(item, Item::Graph { .. })) {
            let Item::Integer(variable, bounds) = item else { continue };
            if sizes.grown.contains_key(variable) {
                size.get_or_insert(*variable);
            } else if let (Some(size), Some(high), None) = (size, bounds.high.as_number(), bounds.cap)
                && (LARGEST_KIND + 1..GROWN_SIZE as i64).contains(&high)
            {
                let factor = (high / sizes.seen[&size].max(1)).max(1);
                bounds.high = Term::Times(factor, size).plus(high);
            }
        }
    }
}

impl Sizes {
    /// Shares the size among the counts whose product is the number of this item's values.
    fn note(&mut self, item: &Item, around: &[&Repeat]) {
        let mut room = GROWN_SIZE;
        let mut counts = Vec::new();
        let mut kept = Vec::new();
        for repeat in around {
            let tests = repeat.count.variables().next();
            if !has_own_sizes(repeat) {
                counts.push(repeat.count);
            } else if tests.is_some_and(|count| self.uses[&count] > 1) {
                // These are not separate tests but rows with a length each, so it is the rows that grow.
                counts.push(repeat.count);
                model::each_item(&repeat.body, |item, _| kept.extend(variable_of(item)));
            } else {
                room /= tests.and_then(|count| self.seen.get(&count)).map_or(1.0, |most| *most as f64);
            }
        }
        counts.extend(item.counts());
        counts.retain(|count| count.variables().all(|variable| !kept.contains(&variable)));
        let formulas: Vec<Formula> = counts.into_iter().filter_map(Count::formula).collect();
        let degree: i32 = formulas.iter().map(|formula| degree(*formula)).sum();
        let each = rounded(room.powf(1.0 / f64::from(degree.max(1))));
        for formula in formulas {
            let most = if matches!(formula.term, Term::PowerOfTwo(_)) {
                GROWN_EXPONENT / i64::from(degree)
            } else {
                each
            };
            formula.variables().for_each(|variable| self.limit(variable, most));
        }
        if let Item::Graph { vertices, .. } = item {
            self.limit(*vertices, each);
        }
        if degree > 0
            && item.bounds().is_some_and(|bounds| bounds.high.variable() == Some(Variable::FIRST))
            && !around.iter().any(|repeat| has_own_sizes(repeat))
        {
            self.limit(Variable::FIRST, GROWN_SIZE as i64);
        }
    }

    fn limit(&mut self, variable: Variable, most: i64) {
        if variable != Variable::Round {
            let known = self.grown.entry(variable).or_insert(most);
            *known = most.min(*known);
        }
    }
}

fn variable_of(item: &Item) -> Option<Variable> {
    match item {
        Item::Integer(variable, _) => Some(*variable),
        _ => None,
    }
}

/// Whether each round states sizes of its own, as the tests in one file do.
pub fn has_own_sizes(repeat: &Repeat) -> bool {
    let sizes = super::sizes::of(&repeat.body);
    let mut found = false;
    model::each_item(&repeat.body, |item, _| {
        found |= variable_of(item).is_some_and(|own| sizes.contains(&own))
    });
    found
}

fn degree(count: Formula) -> i32 {
    match count.term {
        Term::Zero => 0,
        Term::Product(..) | Term::Pairs(_) => 2,
        _ => 1,
    }
}

/// To one significant digit.
fn rounded(size: f64) -> i64 {
    let size = size.round().max(1.0) as i64;
    size - size % 10i64.pow(size.ilog10())
}

/// Opens the counts that the input does not state and that vary. False if there are none.
fn open_unstated(counts: Vec<&mut Count>) -> bool {
    let each = rounded(GROWN_SIZE.powf(1.0 / counts.len().max(1) as f64));
    let mut is_opened = false;
    for count in counts {
        if let Count::Unstated(bounds) = count
            && bounds.low != bounds.high
        {
            raise(bounds, each);
            is_opened = true;
        }
    }
    is_opened
}

/// Makes room for many different values.
fn widen(item: &mut Item) {
    if let Item::Integer(_, bounds) | Item::List { bounds, .. } = item {
        raise(bounds, GROWN_DISTINCT_VALUE);
    }
}

fn raise(bounds: &mut Bounds, most: i64) {
    if let Some(high) = bounds.high.as_number() {
        bounds.high = Formula::number(high.max(most));
    }
}
