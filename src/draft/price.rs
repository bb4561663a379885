//! What the parts of an outline cost, in bits. The rarer a part is in contests, the more it costs.

use super::formula::{Formula, Term, Variable};
use super::outline::{Line, Rounds, Statement, Tail};

const LINE: f64 = 6.0;
const SINGLE: f64 = 0.5;
/// Few lines have more single values than this, so each further one costs more.
const USUAL_SINGLES: usize = 3;
const UNUSUAL_SINGLE: f64 = 1.0;
/// A line whose width is a number stated before it is seldom an accident.
const LIST: f64 = -0.5;
const LIST_AFTER_SINGLES: f64 = 2.0;
const UNCOUNTED_LIST: f64 = 4.0;
const TEXT: f64 = 6.0;
const QUERY: f64 = 2.0;
const REPEAT: f64 = 2.0;
const UNTIL_END: f64 = 11.0;
const UNTIL_MARKER: f64 = 2.0;
const FIXED_COUNT: f64 = 9.0;
/// Nearly every input has a count on its first line, or alone on its second.
const HEADING_COUNTS: f64 = -4.0;
/// A line like the rounds beside it is more likely one of them.
const BESIDE_ITS_LIKE: f64 = 6.0;
const COUNTS_AGAIN: f64 = 2.5;
const REPEAT_OF_REPEAT: f64 = 6.0;
const OUT_OF_ORDER: f64 = 1.5;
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
        (Term::Plain(_), -1) => 2.5,
        (Term::Times(2, _), 0) => 5.0,
        (Term::Difference(..), _) => 7.0,
        (Term::Plain(_), _) => 10.0,
        (Term::Product(..) | Term::Sum(..) | Term::PowerOfTwo(_), 0) => 9.0,
        _ => 11.0,
    };
    let of_variable = |variable| match variable {
        Variable::Token { at, .. } if counters.contains(&variable) => {
            COUNTS_AGAIN + LATER_IN_LINE * at as f64
        }

        Variable::Token { line, at } => {
            let is_overtaken =
                (at + 1..=at + USUAL_SINGLES).any(|at| counters.contains(&Variable::Token { line, at }));
            LATER_IN_LINE * at as f64 + if is_overtaken { OUT_OF_ORDER } else { 0.0 }
        }
        Variable::Round => COUNTS_AGAIN,
    };
    form + count.variables().map(of_variable).sum::<f64>()
}

pub fn outline(statements: &[Statement]) -> f64 {
    let mut counters = Vec::new();
    let bits = block(statements, &mut counters);
    let mut heading = statements.iter().take(2).map_while(|statement| match statement {
        Statement::Line(line) if line.id == 0 || line.singles == 1 => Some(line),
        _ => None,
    });
    if heading.any(|line| has_count(line, &counters)) { bits + HEADING_COUNTS } else { bits }
}

fn has_count(line: &Line, counters: &[Variable]) -> bool {
    (0..line.singles).any(|at| counters.contains(&line.variable(at)))
}

fn block(statements: &[Statement], counters: &mut Vec<Variable>) -> f64 {
    let mut bits = 0.0;
    for statement in statements {
        bits += match statement {
            Statement::Line(line) => {
                let unusual = line.singles.saturating_sub(USUAL_SINGLES);
                LINE + SINGLE * line.singles as f64 + UNUSUAL_SINGLE * unusual as f64 + tail(line, counters)
            }
            Statement::Repeat(rounds, body) => {
                let is_counted_alike =
                    |inner: &Statement| matches!(inner, Statement::Repeat(its, _) if its == rounds);
                let own_count = if body.iter().any(is_counted_alike) { REPEAT_OF_REPEAT } else { 0.0 };
                let rounds = match rounds {
                    Rounds::Counted(formula) => new_count(*formula, counters),
                    Rounds::UntilEnd => UNTIL_END,
                    Rounds::UntilMarker(_) => UNTIL_MARKER,
                };
                REPEAT + rounds + block(body, counters) + oddness(body) + own_count
            }
        };
    }
    let after_first = statements.get(1..).unwrap_or_default();
    bits + BESIDE_ITS_LIKE
        * after_first.windows(2).filter(|pair| is_split_repeat(pair, counters)).count() as f64
}

/// Such bodies can read any number of lines that are alike, so they often fit by accident.
fn oddness(body: &[Statement]) -> f64 {
    match body {
        [Statement::Line(a), Statement::Line(b)] if a.singles == b.singles && a.tail == b.tail => {
            BESIDE_ITS_LIKE
        }
        [Statement::Repeat(..)] => REPEAT_OF_REPEAT,
        _ => 0.0,
    }
}

fn is_split_repeat(pair: &[Statement], counters: &[Variable]) -> bool {
    let ([Statement::Line(line), Statement::Repeat(rounds, body)]
    | [Statement::Repeat(rounds, body), Statement::Line(line)]) = pair
    else {
        return false;
    };
    let is_plainly_counted = matches!(rounds, Rounds::Counted(Formula { term: Term::Plain(_), offset: 0 }));
    let is_tree = line.singles == 2
        && matches!(pair[0], Statement::Repeat(Rounds::Counted(Formula { offset: -1, .. }), _));
    !has_count(line, counters)
        && !is_plainly_counted
        && !is_tree
        && matches!(body[..], [Statement::Line(round)] if round.singles == line.singles && round.tail == line.tail)
}

fn tail(line: &Line, counters: &mut Vec<Variable>) -> f64 {
    match line.tail {
        Tail::Nothing => 0.0,
        Tail::List(formula) if line.singles > 0 => LIST_AFTER_SINGLES + new_count(formula, counters),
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
