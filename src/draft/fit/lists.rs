//! Lists of integers on one line, and the order that they keep.

use super::super::formula::{Formula, Place, Variable};
use super::super::model::{Count, Item, Order, Scored};
use super::super::table::Token;
use super::fitter::{Cell, Fitter, all_differ, bits_of_distinct};
use super::integers::Context;

const SORTED: f64 = 6.0;
const DISTINCT: f64 = 3.0;
const PERMUTATION: f64 = 1.0;
const PARENTS: f64 = 0.0;
/// By the length of the longest list. Examples seldom have only such short rows, so they are more likely columns.
const SHORT_ROWS: [f64; 4] = [10.0, 7.0, 6.0, 1.5];
const ONE_VALUE: f64 = 2.5;

impl Fitter<'_> {
    pub(super) fn list(
        &self,
        lists: &[(&[Token], &Place)],
        count: Count,
        scope: &[Variable],
    ) -> Option<Scored<Item>> {
        let mut cells: Vec<Cell<i64>> = Vec::new();
        for (tokens, place) in lists {
            for token in tokens.iter().take(self.width()) {
                cells.push((token.integer?, place));
            }
        }
        let fitted = self.bounds(&cells, Context { scope, variable: None, neighbour: None })?;
        let mut bounds = fitted.value;
        let runs: Vec<&[Cell<i64>]> = cells.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).collect();
        let longest = lists.iter().map(|list| list.0.len()).max()?;

        let mut orders = vec![Scored { value: Order::Any, bits: 0.0 }];
        if runs.iter().all(|run| run.is_sorted_by_key(|cell| cell.0)) {
            let saved: f64 = runs.iter().map(|run| bits_of_order(run)).sum();
            orders.push(Scored { value: Order::Sorted, bits: SORTED - saved });
        }
        if runs.iter().all(|run| all_differ(run.iter().map(|cell| cell.0).collect())) {
            let saved: f64 =
                runs.iter().map(|run| bits_of_distinct(run.len(), self.choices(&run[0], &bounds))).sum();
            let is_permutation =
                |run: &&[Cell<i64>]| run.iter().all(|cell| (1..=run.len() as i64).contains(&cell.0));
            if runs.iter().all(is_permutation) {
                // An example is often the identity, which says little about order.
                orders.truncate(1);
                orders.push(Scored { value: Order::Permutation, bits: PERMUTATION - saved });
            } else {
                orders.push(Scored { value: Order::Distinct, bits: DISTINCT - saved });
            }
        }
        let has_parents =
            |run: &&[Cell<i64>]| run.iter().zip(1..).all(|(cell, most)| (1..=most).contains(&cell.0));
        if count.formula().is_some_and(|count| count.offset == -1) && runs.iter().all(has_parents) {
            let cheapest = orders.iter().map(|order| order.bits).fold(0.0, f64::min);
            orders.insert(0, Scored { value: Order::Parents, bits: cheapest + PARENTS });
        }
        let order = Scored::cheapest(orders)?;
        if order.value == Order::Distinct && bounds.cap.take().is_some() {
            bounds.low = Formula::number(bounds.seen.least);
        }
        let are_rows =
            lists.iter().any(|list| list.1.round > 1) && lists.iter().all(|list| list.0.len() == longest);
        let shortness = match SHORT_ROWS.get(longest) {
            Some(price) if are_rows => *price,
            _ if longest == 1 => ONE_VALUE,
            _ => 0.0,
        };
        let bits = fitted.bits + order.bits + self.in_full(shortness);
        Some(Scored { value: Item::List { count, bounds, order: order.value }, bits })
    }
}

/// The bits that it takes to say in which order these sorted values come.
fn bits_of_order(run: &[Cell<i64>]) -> f64 {
    let of_factorial = |n: usize| (2..=n).map(|factor| (factor as f64).log2()).sum::<f64>();
    let among_equals: f64 = run.chunk_by(|a, b| a.0 == b.0).map(|equals| of_factorial(equals.len())).sum();
    of_factorial(run.len()) - among_equals
}
