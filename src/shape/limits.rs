//! Lower bounds on an input's size, so that one too large is refused before it is made.

use super::choices::Bounds;
use super::error::{Position, ShapeError};
use super::expr::Expr;
use super::node::NodeId;
use super::syntax::{ItemKind, Repeat, Rule, Statement};

/// No shape may make a larger input.
pub const MAX_INPUT_BYTES: u64 = 64 << 20;

pub fn too_large(at: Position) -> ShapeError {
    let mebibytes = MAX_INPUT_BYTES >> 20;
    at.error(format!("this would take the input past the limit of {mebibytes} MiB; lower the counts"))
}

pub fn too_many_steps(at: Position) -> ShapeError {
    let mebibytes = MAX_INPUT_BYTES >> 20;
    at.error(format!(
        "this repeats too often while yielding little or nothing: \
         the limit is the work of a {mebibytes} MiB input"
    ))
}

fn magnitude(value: u64) -> u64 {
    value.checked_ilog10().unwrap_or(0).into()
}

/// Each value is counted with the space or newline after it.
pub fn least_list_bytes(len: u64, bounds: Bounds, rule: Rule) -> u64 {
    let shortest = bounds.clamp(0);
    let mut each = magnitude(shortest.unsigned_abs()) + 2 + u64::from(shortest < 0);
    if rule == Rule::Distinct {
        each = each.max(magnitude(len));
    }
    len.saturating_mul(each)
}

pub fn least_graph_bytes(edges: u64) -> u64 {
    // Many different edges need long vertex numbers.
    edges.saturating_mul((magnitude(edges) + 1).max(4))
}

pub fn least_word_bytes(len: u64, alphabet: &[char]) -> u64 {
    let is_ascii = alphabet.first().is_some_and(char::is_ascii);
    // Scanning a long alphabet for every short word would cost more than making the word.
    if is_ascii || len < alphabet.len() as u64 {
        return len;
    }
    let narrowest = alphabet.iter().map(|letter| letter.len_utf8()).min();
    len.saturating_mul(narrowest.unwrap_or(1) as u64)
}

pub fn least_grid_bytes(height: u64, width: u64, alphabet: &[char]) -> u64 {
    height.saturating_mul(least_word_bytes(width, alphabet).saturating_add(1))
}

/// What one round of `repeat` yields at the least, given the values drawn before it.
pub fn least_round_bytes(repeat: &Repeat, values: &[i64]) -> u64 {
    let first_unknown = repeat.node;
    SizeEstimator { values, first_unknown }.block(&repeat.body)
}

struct SizeEstimator<'a> {
    values: &'a [i64],
    first_unknown: NodeId,
}

impl SizeEstimator<'_> {
    fn known(&self, expr: &Expr) -> Option<i64> {
        let mut known = true;
        expr.names(&mut |node| known &= node < self.first_unknown);
        known.then(|| expr.integer(self.values).ok())?
    }

    fn at_least(&self, count: &Expr) -> u64 {
        self.known(count).map_or(0, |count| count.max(0) as u64)
    }

    fn bounds(&self, low: &Expr, high: &Expr) -> Bounds {
        let low = self.known(low).unwrap_or(i64::MIN);
        let high = self.known(high).unwrap_or(i64::MAX).max(low);
        Bounds { low, high }
    }

    fn block(&self, body: &[Statement]) -> u64 {
        let sizes = body.iter().map(|statement| match statement {
            Statement::Repeat(repeat) => {
                let rounds = self.at_least(&repeat.count.low);
                rounds.saturating_mul(self.block(&repeat.body))
            }
            Statement::Line(items) => {
                let newline = !items.iter().any(|item| item.kind.yields_whole_lines());
                let sizes = items.iter().map(|item| self.item(&item.kind));
                sizes.fold(0, u64::saturating_add).max(newline.into())
            }
        });
        sizes.fold(0, u64::saturating_add)
    }

    fn item(&self, kind: &ItemKind) -> u64 {
        match kind {
            ItemKind::Integer(number) => {
                let high = number.high.as_ref().unwrap_or(&number.low);
                least_list_bytes(1, self.bounds(&number.low, high), Rule::Any)
            }
            ItemKind::Real { digits, .. } => 2 + self.at_least(digits),
            ItemKind::Integers { count, range, rule } => {
                let bounds = self.bounds(&range.low, &range.high);
                least_list_bytes(self.at_least(&count.low), bounds, *rule)
            }
            ItemKind::Permutation(count) => {
                let bounds = Bounds::indexes(1);
                least_list_bytes(self.at_least(&count.low), bounds, Rule::Distinct)
            }
            ItemKind::Word { length, alphabet } => least_word_bytes(self.at_least(&length.low), alphabet),
            ItemKind::Choice(words) => words.iter().map(String::len).min().unwrap_or(0) as u64,
            ItemKind::Grid { height, width, alphabet } => {
                least_grid_bytes(self.at_least(&height.low), self.at_least(&width.low), alphabet)
            }
            ItemKind::Graph { vertices, edges } => {
                let spanning = self.at_least(&vertices.low).saturating_sub(1);
                let asked = edges.as_ref().map_or(0, |edges| self.at_least(&edges.low));
                least_graph_bytes(spanning.max(asked))
            }
        }
    }
}
