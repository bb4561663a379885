//! What the parts of an outline cost, in bits. The rarer a part is in contests, the more it costs.

use super::formula::{Formula, Term, Variable};
use super::outline::{Line, Rounds, Statement, Tail};

const LINE: f64 = 5.0;
const SINGLE: f64 = 0.5;
const LIST: f64 = 2.0;
const UNCOUNTED_LIST: f64 = 12.0;
const TEXT: f64 = 6.0;
const QUERY: f64 = 1.0;
const REPEAT: f64 = 2.0;
const UNTIL_END: f64 = 16.0;
const UNTIL_MARKER: f64 = 5.0;
const FIXED_COUNT: f64 = 7.0;
/// An input's very first number nearly always counts something.
const FIRST_NUMBER_COUNTS: f64 = -3.0;
const COUNTS_AGAIN: f64 = 2.0;
/// For each token before a count on its line, as counts come first and in the order of their use.
const LATER_IN_LINE: f64 = 0.4;

/// The bits of a number that nothing else foretells.
pub fn number(size: f64) -> f64 {
    1.5 + 1.3 * (size.abs() + 1.0).log2()
}

/// `counters` are the variables that count something else already.
pub fn count(count: Formula, counters: &[Variable]) -> f64 {
    let form = match (count.term, count.offset) {
        (Term::Zero, value) => FIXED_COUNT + number(value as f64),
        (Term::Plain(_), 0) => 0.0,
        (Term::Plain(_), -1) => 3.5,
        (Term::Times(2, _), 0) => 5.0,
        (Term::Plain(_) | Term::Difference(..), _) => 7.0,
        (Term::Product(..) | Term::Sum(..) | Term::PowerOfTwo(_), 0) => 9.0,
        _ => 11.0,
    };
    let of_variable = |variable| match variable {
        Variable::Token { at, .. } if counters.contains(&variable) => COUNTS_AGAIN + LATER_IN_LINE * at as f64,
        Variable::Token { line: 0, at: 0 } => FIRST_NUMBER_COUNTS,
        Variable::Token { at, .. } => LATER_IN_LINE * at as f64,
        Variable::Round => COUNTS_AGAIN,
    };
    form + count.variables().map(of_variable).sum::<f64>()
}

pub fn outline(statements: &[Statement]) -> f64 {
    block(statements, &mut Vec::new())
}

fn block(statements: &[Statement], counters: &mut Vec<Variable>) -> f64 {
    let mut bits = 0.0;
    for statement in statements {
        bits += match statement {
            Statement::Line(line) => LINE + SINGLE * line.singles as f64 + tail(line, counters),
            Statement::Repeat(rounds, body) => {
                let rounds = match rounds {
                    Rounds::Counted(formula) => new_count(*formula, counters),
                    Rounds::UntilEnd => UNTIL_END,
                    Rounds::UntilMarker(_) => UNTIL_MARKER,
                };
                REPEAT + rounds + block(body, counters)
            }
        };
    }
    bits
}

fn tail(line: &Line, counters: &mut Vec<Variable>) -> f64 {
    match line.tail {
        Tail::Nothing => 0.0,
        Tail::List(formula) => LIST + new_count(formula, counters),
        Tail::Integers | Tail::IntegersUntil(_) => UNCOUNTED_LIST,
        Tail::Text => TEXT,
        Tail::Query => QUERY,
    }
}

fn new_count(formula: Formula, counters: &mut Vec<Variable>) -> f64 {
    let bits = count(formula, counters);
    counters.extend(formula.variables());
    bits
}
