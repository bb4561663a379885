//! Reads numbers and lists of them, and learns from them about the numbers that are not printed.

use std::collections::HashSet;

use super::super::bounds::Bounds;
use super::super::expr::{Expr, Range};
use super::super::real::Real;
use super::super::syntax::{Item, LINE_LEVEL, Number, Rule};
use super::misfit::{Departure, Expected};
use super::scan::{Blanks, is_glued, value_of};
use super::state::{Mode, Reader, Rejected};

/// A sign and the digits of 2^63.
const LONGEST_INTEGER: usize = 20;

impl Reader<'_> {
    /// Whether `test` can hold. If so, the open numbers in `exprs` are narrowed to where it can.
    pub fn admits(&mut self, exprs: &[&Expr], test: impl Fn(&[Bounds]) -> bool) -> bool {
        if !test(&self.cells) {
            return false;
        }
        if !self.has_open_numbers {
            return true;
        }
        for node in exprs.iter().flat_map(|expr| expr.named()) {
            let before = self.cells[node];
            let narrowed = before.tightened(&mut |part| {
                self.cells[node] = part;
                test(&self.cells)
            });
            self.cells[node] = before;
            match narrowed {
                Some(narrowed) => self.set(node, narrowed),
                None => return false,
            }
        }
        true
    }

    pub fn is_within(&mut self, range: &Range, value: i64) -> bool {
        self.admits(&[&range.low, &range.high], |cells| {
            range.bounds(cells).is_some_and(|all| all.contains(value))
        })
    }

    pub fn check_within(&mut self, range: &Range, value: i64, offset: usize) -> Result<(), Rejected> {
        if self.is_within(range, value) {
            return Ok(());
        }
        self.pass(offset, self.out_of(range))
    }

    fn out_of(&self, range: &Range) -> Departure {
        range.bounds(&self.cells).map_or(Departure::NoValue, Departure::OutOfRange)
    }

    pub fn keep(&mut self, number: &Number, value: i64) {
        self.set(number.node, Bounds::only(value));
        if number.is_drawn {
            self.column(number.node).values.push(value);
        }
    }

    /// The values that a count can have.
    pub fn allowed(&mut self, count: &Number) -> Result<Bounds, Rejected> {
        match count.range.bounds(&self.cells) {
            Some(allowed) if allowed.high >= 0 => Ok(Bounds { low: allowed.low.max(0), ..allowed }),
            None if count.is_drawn && self.mode == Mode::Structure => Ok(Bounds { low: 0, high: i64::MAX }),
            _ => Err(self.broken(self.place.offset, Departure::NegativeCount)),
        }
    }

    /// Takes note of how many things a count turned out to be.
    pub fn counted(&mut self, count: &Number, found: usize, offset: usize) -> Result<(), Rejected> {
        if !self.is_within(&count.range, found as i64) {
            let allowed = count.range.bounds(&self.cells);
            let reason = allowed
                .map_or(Departure::NoValue, |allowed| Departure::Count { count: found as u64, allowed });
            self.pass(offset, reason)?;
        }
        self.keep(count, found as i64);
        Ok(())
    }

    pub fn open(&mut self, number: &Number) -> Result<(), Rejected> {
        let bounds = number.range.bounds(&self.cells);
        self.require(bounds.is_some(), self.place.offset, Departure::NoValue)?;
        self.has_open_numbers |= number.is_drawn;
        self.set(number.node, bounds.unwrap_or(Bounds::ALL));
        Ok(())
    }

    /// Gives an open number the lowest value that what was read has left it.
    pub fn settle(&mut self, number: &Number) -> Result<i64, Rejected> {
        let left = self.cells[number.node];
        let value = number.range.bounds(&self.cells).map_or(left, |bounds| left.toward(bounds)).low;
        let fits = self.is_within(&number.range, value);
        self.require(fits, self.place.offset, Departure::NoValue)?;
        self.keep(number, value);
        Ok(value)
    }

    /// Reads the `len` bytes of an integer at `start`.
    pub fn integer_at(&mut self, start: usize, len: usize, range: &Range) -> Result<i64, Rejected> {
        let digits = &self.text[start..start + len];
        self.place.offset = start + len;
        let is_plain = !matches!(digits, [b'+', ..] | [b'-', b'0', ..] | [b'0', _, ..]);
        self.require(is_plain, start, Departure::NotPlain)?;
        let Ok(value) = i64::try_from(value_of(digits)) else {
            return self.pass(start, self.out_of(range)).map(|()| i64::MAX);
        };
        self.check_within(range, value, start)?;
        Ok(value)
    }

    /// Where the next integer of `item` starts, and its length.
    fn next_integer(&mut self, item: &Item, wanted: Expected) -> Result<(usize, usize), Rejected> {
        let Some(start) = self.start_of(item, Blanks::Skipped) else {
            return Err(self.missing(item, wanted));
        };
        let len = self.digits(start).len();
        let runs_on =
            item.level() == LINE_LEVEL && wanted == Expected::Integer && !self.is_at_break(start + len);
        if len == 0 || runs_on {
            return Err(self.broken(start, Departure::Unexpected(wanted)));
        }
        Ok((start, len))
    }

    pub fn integer(&mut self, item: &Item, number: &Number) -> Result<(), Rejected> {
        let (start, mut len) = self.next_integer(item, Expected::Integer)?;
        if is_glued(item) {
            len = len.min(LONGEST_INTEGER);
            let sign = usize::from(!self.text[start].is_ascii_digit());
            len -= self.fork(len - sign)?;
        }
        let value = self.integer_at(start, len, &number.range)?;
        self.advance(item, start + len);
        self.keep(number, value);
        Ok(())
    }

    /// Forgives fewer digits after the point than the shape has.
    pub fn real(&mut self, item: &Item, real: &Real) -> Result<(), Rejected> {
        let (start, len) = self.next_integer(item, Expected::Decimal)?;
        let mut end = start + len;
        let mut decimals: &[u8] = &[];
        if self.text[end] == b'.' {
            decimals = self.run(end + 1, |byte| byte.is_ascii_digit());
            end += decimals.len() + usize::from(!decimals.is_empty());
        }
        self.advance(item, end);
        // Decimal bounds are worked out from single values, so open numbers take their widest.
        for node in real.range.high.named() {
            self.set(node, Bounds::only(self.cells[node].high));
        }
        let Ok(scale) = real.scale(&self.cells) else {
            return self.pass(start, Departure::NoValue);
        };
        self.require(decimals.len() <= scale.digits as usize, start, Departure::TooManyDigits(scale.digits))?;
        let mut units = self.text[start..start + len].to_vec();
        units.extend(decimals.iter().chain(std::iter::repeat(&b'0')).take(scale.drawn as usize));
        match i64::try_from(value_of(&units)) {
            Ok(value) if scale.units.is_some_and(|units| units.contains(value)) => {
                self.column(item.node).values.push(value);
                Ok(())
            }
            _ => self.pass(
                start,
                Departure::RealOutOfRange { low: scale.from.to_string(), high: scale.to.to_string() },
            ),
        }
    }

    /// How many integers of `item` come one after another from here, up to `most`.
    fn integers_ahead(&mut self, item: &Item, most: usize) -> usize {
        let place = self.place;
        let mut found = 0;
        while let Some(start) = self.start_of(item, Blanks::Skipped).filter(|_| found < most) {
            let len = self.integer_len(item, start);
            if len == 0 {
                break;
            }
            self.advance(item, start + len);
            found += 1;
        }
        self.place = place;
        found
    }

    fn next_listed(&mut self, item: &Item) -> Result<(usize, usize), Rejected> {
        match self.start_of(item, Blanks::Skipped) {
            Some(start) if is_glued(item) && self.integer_len(item, start) > 0 => {
                Ok((start, self.integer_len(item, start)))
            }
            _ => self.next_integer(item, Expected::Integer),
        }
    }

    /// With nothing between the values of a list, each is one digit.
    fn integer_len(&mut self, item: &Item, start: usize) -> usize {
        if item.separators[item.level()].is_empty() {
            return self.text.get(start).is_some_and(u8::is_ascii_digit).into();
        }
        self.digits(start).len()
    }

    pub fn integers(
        &mut self,
        item: &Item,
        count: &Number,
        range: &Range,
        rule: Rule,
    ) -> Result<(), Rejected> {
        let roots = usize::from(rule == Rule::Parents);
        let allowed = self.allowed(count)?;
        let least = (allowed.low as usize).saturating_sub(roots);
        let len = if allowed.is_single() && !count.is_drawn {
            least
        } else {
            let most = if self.mode == Mode::Exact { allowed.high as usize } else { usize::MAX };
            let ahead = self.integers_ahead(item, most);
            ahead - self.fork(ahead + 1)?
        };
        let first = self.after_blanks(self.place.offset);
        self.counted(count, len + roots, first)?;
        let mut values = Vec::new();
        let mut seen = HashSet::new();
        for index in 0..len {
            let (start, digits) = self.next_listed(item)?;
            let value = self.integer_at(start, digits, range)?;
            self.advance(item, start + digits);
            match rule {
                Rule::Sorted => self.require(values.last() <= Some(&value), start, Departure::NotSorted)?,
                Rule::Distinct => self.require(seen.insert(value), start, Departure::RepeatedValue)?,
                Rule::Parents => {
                    let earlier = Bounds { low: 1, high: index as i64 + 1 };
                    self.require(earlier.contains(value), start, Departure::OutOfRange(earlier))?;
                }
                _ => {}
            }
            values.push(value);
        }
        self.column(item.node).push_row(values);
        Ok(())
    }
}
