//! Checks, draws and writes each kind of item.

use super::super::choices::{Bounds, Chooser};
use super::super::error::Position;
use super::super::expr::{Expr, Undefined};
use super::super::limits;
use super::super::node::NodeId;
use super::super::syntax::{Item, ItemKind, Number, Range, Rule};
use super::state::{Evaluator, Failure};

const MAX_DIGITS: u32 = 18;

impl<S: Chooser> Evaluator<'_, S> {
    pub(super) fn item(&mut self, item: &Item, round: S::Round) -> Result<(), Failure> {
        match &item.kind {
            ItemKind::Integer(number) => {
                let bounds = self.number_bounds(number)?;
                let value = self.number(number, bounds, round);
                write_integer(&mut self.text, value);
                Ok(())
            }
            ItemKind::Real { range, digits } => self.real(item, range, digits, round),
            ItemKind::Integers { count, range, rule } => {
                let bounds = self.bounds(item.node, item.at, &range.low, &range.high)?;
                let most = match rule {
                    Rule::Distinct => bounds.span().saturating_add(1),
                    Rule::Any | Rule::Sorted => u64::MAX,
                };
                let len = self.count_within(count, 0, most, round)?;
                if len > most {
                    let Bounds { low, high } = bounds;
                    let message = format!("{len} distinct values are needed, but {low}..{high} has {most}");
                    return Err(dead_end(item.node, item.at, message));
                }
                self.integers(item, len, bounds, *rule, round)
            }
            ItemKind::Permutation(count) => {
                let len = self.count(count, round)?;
                let high = len.max(1) as i64;
                self.integers(item, len, Bounds { low: 1, high }, Rule::Distinct, round)
            }
            ItemKind::Word { length, alphabet } => {
                let len = self.count(length, round)?;
                self.check_size(item.at, limits::least_word_bytes(len, alphabet))?;
                let bounds = Bounds::indexes(alphabet.len());
                let letters = self.chooser.list((item.node, round), len as usize, bounds, Rule::Any);
                self.write_letters(item.at, &letters, alphabet)?;
                self.columns[item.node].push_row(letters);
                Ok(())
            }
            ItemKind::Choice(words) => {
                let index = self.draw(item.node, Bounds::indexes(words.len()), round);
                self.text.extend(words[index as usize].as_bytes());
                Ok(())
            }
            ItemKind::Grid { height, width, alphabet } => self.grid(item, height, width, alphabet, round),
            ItemKind::Graph { vertices, edges } => self.graph(item, vertices, edges.as_ref(), round),
        }
    }

    fn integer(&self, node: NodeId, expr: &Expr) -> Result<i64, Failure> {
        let value = expr.integer(&self.values);
        value.map_err(|cause| undefined(node, cause))
    }

    fn bounds(&self, node: NodeId, at: Position, low: &Expr, high: &Expr) -> Result<Bounds, Failure> {
        let low = self.integer(node, low)?;
        let high = self.integer(node, high)?;
        if low > high {
            let message = format!("the range {low}..{high} is empty");
            return Err(dead_end(node, at, message));
        }
        Ok(Bounds { low, high })
    }

    fn number_bounds(&self, number: &Number) -> Result<Bounds, Failure> {
        let high = number.high.as_ref().unwrap_or(&number.low);
        self.bounds(number.node, number.at, &number.low, high)
    }

    fn draw(&mut self, node: NodeId, bounds: Bounds, round: S::Round) -> i64 {
        let sets_size = self.shape.nodes[node].sets_size;
        let value = self.chooser.number((node, round), bounds, sets_size);
        self.columns[node].values.push(value);
        value
    }

    fn number(&mut self, number: &Number, bounds: Bounds, round: S::Round) -> i64 {
        self.values[number.node] = match number.high {
            Some(_) => self.draw(number.node, bounds, round),
            None => bounds.low,
        };
        self.values[number.node]
    }

    pub(super) fn count(&mut self, count: &Number, round: S::Round) -> Result<u64, Failure> {
        self.count_within(count, 0, u64::MAX, round)
    }

    /// Keeps a count that is a range within `least..most`, as far as its own bounds allow.
    fn count_within(
        &mut self,
        count: &Number,
        least: u64,
        most: u64,
        round: S::Round,
    ) -> Result<u64, Failure> {
        let written = self.number_bounds(count)?;
        let [low, high] = [least, most].map(|end| written.clamp(end.try_into().unwrap_or(i64::MAX)));
        let value = self.number(count, Bounds { low, high }, round);
        u64::try_from(value).map_err(|_| {
            let message = format!("a count cannot be negative, and this one is {value}");
            dead_end(count.node, count.at, message)
        })
    }

    fn real(&mut self, item: &Item, range: &Range, digits: &Expr, round: S::Round) -> Result<(), Failure> {
        let asked = self.integer(item.node, digits)?;
        let Some(digits) = u32::try_from(asked).ok().filter(|n| *n <= MAX_DIGITS) else {
            let message = format!("a real has 0 to {MAX_DIGITS} digits after the point, not {asked}");
            return Err(digits.at.error(message).into());
        };
        let fraction = |expr: &Expr| {
            let value = expr.fraction(&self.values);
            value.map_err(|cause| undefined(item.node, cause))
        };
        let from = fraction(&range.low)?;
        let to = fraction(&range.high)?;
        // Digits that do not fit in 64 bits are written as zeros.
        let scaled = (0..=digits).rev().find_map(|drawn| {
            let (_, low) = from.round_both_ways(drawn)?;
            let (high, _) = to.round_both_ways(drawn)?;
            Some((drawn, low, high))
        });
        let (drawn, low, high) = scaled.ok_or_else(|| Undefined::Overflow(item.at).error())?;
        if low > high {
            let message = format!("the range {from}..{to} is empty at {digits} digits after the point");
            return Err(dead_end(item.node, item.at, message));
        }
        let value = self.draw(item.node, Bounds { low, high }, round);
        if value < 0 {
            self.text.push(b'-');
        }
        let size = value.unsigned_abs();
        let unit = 10u64.pow(drawn);
        write_digits(&mut self.text, size / unit, 1);
        if digits > 0 {
            self.text.push(b'.');
            let decimals = size % unit * 10u64.pow(digits - drawn);
            write_digits(&mut self.text, decimals, digits as usize);
        }
        Ok(())
    }

    fn integers(
        &mut self,
        item: &Item,
        len: u64,
        bounds: Bounds,
        rule: Rule,
        round: S::Round,
    ) -> Result<(), Failure> {
        self.check_size(item.at, limits::least_list_bytes(len, bounds, rule))?;
        let values = self.chooser.list((item.node, round), len as usize, bounds, rule);
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                self.text.push(b' ');
            }
            write_integer(&mut self.text, *value);
            self.check_size(item.at, 0)?;
        }
        self.columns[item.node].push_row(values);
        Ok(())
    }

    fn write_letters(&mut self, at: Position, letters: &[i64], alphabet: &[char]) -> Result<(), Failure> {
        for &index in letters {
            match alphabet[index as usize] {
                letter if letter.is_ascii() => self.text.push(letter as u8),
                letter => self.text.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            self.check_size(at, 0)?;
        }
        Ok(())
    }

    fn grid(
        &mut self,
        item: &Item,
        height: &Number,
        width: &Number,
        alphabet: &[char],
        round: S::Round,
    ) -> Result<(), Failure> {
        let height = self.count(height, round)?;
        let width = self.count(width, round)?;
        self.check_size(item.at, limits::least_grid_bytes(height, width, alphabet))?;
        let height = height as usize;
        let width = width as usize;
        let bounds = Bounds::indexes(alphabet.len());
        let cells = self.chooser.grid((item.node, round), height, width, bounds);
        for row in 0..height {
            self.write_letters(item.at, &cells[row * width..][..width], alphabet)?;
            self.text.push(b'\n');
        }
        self.columns[item.node].push_row(cells);
        self.columns[item.node].heights.push(height as u32);
        Ok(())
    }

    fn graph(
        &mut self,
        item: &Item,
        vertices: &Number,
        edges: Option<&Number>,
        round: S::Round,
    ) -> Result<(), Failure> {
        let vertices = self.count_within(vertices, 1, u64::MAX, round)?;
        let Some(least) = vertices.checked_sub(1) else {
            let message = "a tree or graph needs at least 1 vertex, not 0".to_owned();
            return Err(dead_end(item.node, item.at, message));
        };
        self.check_size(item.at, limits::least_graph_bytes(least))?;
        let most = vertices * least / 2;
        let edges = match edges {
            Some(edges) => self.count_within(edges, least, most, round)?,
            None => least,
        };
        if !(least..=most).contains(&edges) {
            let message = format!(
                "a simple connected graph on {vertices} vertices has {least} to {most} edges, not {edges}"
            );
            return Err(dead_end(item.node, item.at, message));
        }
        self.check_size(item.at, limits::least_graph_bytes(edges))?;
        let at = (item.node, round);
        let ends = self.chooser.graph(at, vertices as usize, edges as usize);
        for (end, after) in ends.iter().zip(b" \n".iter().cycle()) {
            write_integer(&mut self.text, *end);
            self.text.push(*after);
            self.check_size(item.at, 0)?;
        }
        self.columns[item.node].push_row(ends);
        Ok(())
    }
}

fn dead_end(node: NodeId, at: Position, message: String) -> Failure {
    Failure { error: at.error(message), dead_end: Some(node) }
}

fn undefined(node: NodeId, cause: Undefined) -> Failure {
    Failure {
        error: cause.error(),
        // Retrying an overflow would silently leave the large values untested.
        dead_end: (!matches!(cause, Undefined::Overflow(_))).then_some(node),
    }
}

fn write_integer(text: &mut Vec<u8>, value: i64) {
    if value < 0 {
        text.push(b'-');
    }
    write_digits(text, value.unsigned_abs(), 1);
}

/// Pads with zeros to `width`. Several times faster than `write!`.
fn write_digits(text: &mut Vec<u8>, mut value: u64, width: usize) {
    let mut digits = [b'0'; 20];
    let mut start = digits.len();
    while value > 0 {
        start -= 1;
        digits[start] += (value % 10) as u8;
        value /= 10;
    }
    text.extend_from_slice(&digits[start.min(digits.len() - width)..]);
}
