//! Sets the bounds of a model's sizes, so that small inputs can be made and every input is possible.

use std::collections::HashMap;

use super::formula::{Formula, Term, Variable};
use super::model::{self, Allowed, Bounds, Count, GraphKind, Item, Order, Part, Repeat, Seen};

/// A least value stays when smaller ones were this unlikely to be missing by accident, in bits.
const EVIDENCE_OF_LEAST: f64 = 6.0;
/// This many values, or fewer, are no evidence of a least one.
const FEW: usize = 5;
/// No problem forbids all sizes below more than this.
const LARGEST_LEAST_SIZE: i64 = 10;

/// The variables that count something, or number the vertices.
pub fn of(parts: &[Part]) -> Vec<Variable> {
    let mut sizes = Vec::new();
    model::walk(parts, &mut Vec::new(), &mut |part, _| match part {
        Part::Repeat(repeat) => sizes.extend(repeat.count.variables()),
        Part::Equal(count, _) => sizes.extend(count.variables()),
        _ => {}
    });
    model::each_item(parts, |item, around| {
        sizes.extend(item.counts().into_iter().flat_map(Count::variables));
        sizes.extend(
            bound_of_many(item, around).and_then(Formula::variable).filter(|size| *size == Variable::FIRST),
        );
        if let Item::Graph { vertices, .. } = item {
            sizes.push(*vertices);
        }
    });
    sizes.retain(|size| *size != Variable::Round);
    sizes
}

/// The sizes `n` for which some list or column holds values in `0..n-1`.
pub fn numbered_from_zero(parts: &[Part]) -> Vec<Variable> {
    let mut sizes = Vec::new();
    model::each_item(parts, |item, around| {
        if item.bounds().is_some_and(|bounds| bounds.seen.least == 0) {
            sizes.extend(
                bound_of_many(item, around).filter(|high| high.offset < 0).and_then(Formula::variable),
            );
        }
    });
    sizes
}

/// The upper bound of a list, or of a column in a repeat.
fn bound_of_many(item: &Item, around: &[&Repeat]) -> Option<Formula> {
    let is_many = !around.is_empty() || !item.counts().is_empty();
    item.bounds().filter(|_| is_many).map(|bounds| bounds.cap.unwrap_or(bounds.high))
}

/// What the structure asks of each variable.
#[derive(Default)]
struct Needs {
    least: HashMap<Variable, i64>,
    low: HashMap<Variable, Formula>,
    cap: HashMap<Variable, Formula>,
}

pub fn settle(parts: &mut [Part]) {
    let sizes = of(parts);
    let mut needs = Needs::default();
    model::walk(parts, &mut Vec::new(), &mut |part, _| needs.of_part(part));
    let mut greatest = HashMap::new();
    model::each_item_mut(parts, |item| {
        item.counts_mut().into_iter().for_each(lower_count);
        if let Item::Integer(variable, bounds) = item {
            let need = needs.least.get(variable).copied().unwrap_or(1);
            if bounds.low.as_number().is_some() {
                let least = if sizes.contains(variable) {
                    least_size(bounds.seen, need)
                } else {
                    least_value(bounds, need)
                };
                bounds.low = Formula::number(least);
            }
            bounds.low = needs.low.get(variable).copied().unwrap_or(bounds.low);
            if bounds.high.as_number().is_some() {
                bounds.cap = needs.cap.get(variable).copied().or(bounds.cap);
            }
            greatest.insert(*variable, bounds.seen.most);
        }
        if let Item::Integer(_, bounds) | Item::List { bounds, .. } = item
            && bounds.cap.is_some_and(|cap| is_below(cap, bounds.high, &greatest))
        {
            bounds.high = bounds.cap.take().unwrap_or(bounds.high);
        }
    });
    model::walk_mut(parts, 0, &mut |part, _| {
        if let Part::Repeat(repeat) = part {
            lower_count(&mut repeat.count);
        }
    });
}

fn is_below(cap: Formula, high: Formula, greatest: &HashMap<Variable, i64>) -> bool {
    let most = cap.variable().and_then(|variable| greatest.get(&variable)?.checked_add(cap.offset));
    most.zip(high.as_number()).is_some_and(|(most, high)| most <= high)
}

fn lower_count(count: &mut Count) {
    if let Count::Unstated(bounds) = count {
        bounds.low = Formula::number(least_size(bounds.seen, 1));
    }
}

fn least_size(seen: Seen, need: i64) -> i64 {
    let share = (seen.most as f64 - seen.least as f64 + 1.0) / seen.most as f64;
    let evidence = seen.count as f64 * -share.log2();
    let is_plausible = seen.least == seen.most || seen.least <= LARGEST_LEAST_SIZE;
    let is_by_rule = seen.count > FEW && is_plausible && evidence > EVIDENCE_OF_LEAST;
    if is_by_rule { seen.least } else { seen.least.min(need) }
}

/// A range with hardly more values than were seen would leave a hunt nothing to try.
fn least_value(bounds: &Bounds, need: i64) -> i64 {
    let Seen { least, most, count } = bounds.seen;
    let low = bounds.low.offset;
    match most.abs_diff(least) {
        0 if count <= 2 => low.min(need),
        // Here more than one case has avoided 1, which statements often rule out.
        1 | 2 if count <= FEW => low.min(need.max(2)),
        _ => low.max(need.min(least)),
    }
}

impl Needs {
    fn at_least(&mut self, formula: Formula, least: i64) {
        if let Some(variable) = formula.variable() {
            let known = self.least.entry(variable).or_insert(1);
            *known = (*known).max(least.saturating_sub(formula.offset));
        }
    }

    /// Only a variable that comes later in the input can be bound by another.
    fn at_most(&mut self, count: Count, most: Formula) {
        if let Some(variable) = later_variable(count, most) {
            self.cap.insert(variable, most);
        }
    }

    fn of_part(&mut self, part: &Part) {
        match part {
            Part::Line(items) => items.iter().for_each(|item| self.of_item(item)),
            Part::Repeat(repeat) => self.of_repeat(repeat),
            Part::Equal(count, value) => self.at_least(*count, *value),
            Part::Differ(_) | Part::Either(_) => {}
        }
    }

    fn of_repeat(&mut self, repeat: &Repeat) {
        if let Some(count) = repeat.count.formula() {
            self.at_least(count, 1);
        }
        let Some(Part::Line(items)) = repeat.body.first().filter(|_| repeat.is_distinct) else {
            return;
        };
        match &items[..] {
            [Item::Integer(_, bounds)] => self.of_distinct(repeat.count, bounds),
            [Item::Integer(first, _), Item::Integer(_, second), ..]
                if second.low == Term::Plain(*first).plus(1) =>
            {
                if let Some(vertices) =
                    second.high.variable().filter(|_| items.len() == 2 && second.high.offset == 0)
                {
                    self.at_most(repeat.count, Term::Pairs(vertices).plus(0));
                }
            }
            _ => {}
        }
    }

    fn of_distinct(&mut self, count: Count, bounds: &Bounds) {
        if let (Some(low), Some(_)) = (bounds.low.as_number(), bounds.high.variable()) {
            self.at_most(
                count,
                bounds.high.term.plus(bounds.high.offset.saturating_sub(low).saturating_add(1)),
            );
        }
    }

    fn of_item(&mut self, item: &Item) {
        for count in item.counts().into_iter().filter_map(Count::formula) {
            self.at_least(count, 1);
        }
        if let Some(bounds) = item.bounds() {
            for high in [bounds.high].into_iter().chain(bounds.cap) {
                self.at_least(high, bounds.low.as_number().unwrap_or(1));
            }
        }
        match item {
            Item::List { count, bounds, order: Order::Distinct } => self.of_distinct(*count, bounds),
            Item::Graph { vertices, edges, kind } => self.of_graph(*vertices, Count::Exactly(*edges), *kind),
            _ => {}
        }
    }

    fn of_graph(&mut self, vertices: Variable, edges: Count, kind: GraphKind) {
        let spanning = Term::Plain(vertices).plus(-1);
        self.at_least(spanning, 1);
        if let GraphKind::General(Allowed { disconnected: false, .. }) = kind
            && let Some(variable) = later_variable(edges, spanning)
        {
            self.low.insert(variable, spanning);
        }
        if let GraphKind::Acyclic
        | GraphKind::General(Allowed { directed: false, loops: false, multi: false, .. }) = kind
        {
            self.at_most(edges, Term::Pairs(vertices).plus(0));
        }
    }
}

fn later_variable(count: Count, bound: Formula) -> Option<Variable> {
    let variable = count.formula().filter(|count| count.offset == 0)?.variable()?;
    bound.variables().all(|other| other < variable).then_some(variable)
}
