//! Moves through the text: separators, numbers and the ends of lines.

use super::super::syntax::Item;
use super::misfit::{Departure, Expected};
use super::state::{Reader, Rejected};

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

pub fn is_break(byte: u8) -> bool {
    is_blank(byte) || byte == b'\n'
}

/// Whether a value can have blanks of its own at its start.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    Skipped,
    Kept,
}

impl<'a> Reader<'a> {
    /// The bytes from `offset` on, for as long as they are `wanted`.
    pub fn run(&mut self, offset: usize, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[offset..];
        let len = rest.iter().position(|byte| !wanted(*byte)).unwrap_or(rest.len());
        self.work += len;
        &rest[..len]
    }

    pub fn after_blanks(&mut self, offset: usize) -> usize {
        offset + self.run(offset, is_blank).len()
    }

    pub fn is_at_break(&self, offset: usize) -> bool {
        self.text.get(offset).is_none_or(|byte| is_break(*byte))
    }

    /// Whether only the empty line that was added is left.
    pub fn is_at_end(&self) -> bool {
        self.place.offset + 1 >= self.text.len()
    }

    /// Where a value starts that has `separator` before it, after `offset`.
    pub fn after(&mut self, offset: usize, separator: &str, blanks: Blanks) -> Option<usize> {
        if separator == " " && blanks == Blanks::Skipped {
            return Some(self.after_blanks(offset)).filter(|start| *start > offset);
        }
        self.text[offset..].starts_with(separator.as_bytes()).then_some(offset + separator.len())
    }

    /// Where the next value of `item` would start.
    pub fn start_of(&mut self, item: &Item, blanks: Blanks) -> Option<usize> {
        if self.place.level == 0 && blanks == Blanks::Skipped {
            return Some(self.after_blanks(self.place.offset));
        }
        self.after(self.place.offset, &item.separators[self.place.level], blanks)
    }

    /// Says why no value of `item` can start here.
    pub fn missing(&mut self, item: &Item, wanted: Expected) -> Rejected {
        let next = self.after_blanks(self.place.offset);
        let separator = &item.separators[self.place.level];
        let expected = match separator.as_str() {
            _ if self.is_at_break(next) => wanted,
            " " => Expected::Space,
            _ => Expected::Text(separator.clone()),
        };
        self.broken(self.place.offset, Departure::Unexpected(expected))
    }

    pub fn advance(&mut self, item: &Item, end: usize) {
        self.place.offset = end;
        self.place.level = item.level();
    }

    /// A sign, if there is one, and the digits after it. Empty if there are no digits.
    pub fn digits(&mut self, start: usize) -> &'a [u8] {
        let sign = usize::from(matches!(self.text.get(start), Some(b'-' | b'+')));
        match self.run(start + sign, |byte| byte.is_ascii_digit()).len() {
            0 => &[],
            len => &self.text[start..start + sign + len],
        }
    }

    pub fn end_line(&mut self) -> Result<(), Rejected> {
        let end = self.after_blanks(self.place.offset);
        if self.text.get(end) != Some(&b'\n') {
            return Err(self.broken(end, Departure::Unexpected(Expected::EndOfLine)));
        }
        self.place.offset = end + 1;
        self.place.level = 0;
        Ok(())
    }

    pub fn end_input(&mut self) -> Result<(), Rejected> {
        let end = self.place.offset + self.run(self.place.offset, is_break).len();
        if end < self.text.len() {
            return Err(self.broken(end, Departure::Unexpected(Expected::EndOfInput)));
        }
        Ok(())
    }
}

/// Whether another item can follow one of `item`'s values with nothing between them.
pub fn is_glued(item: &Item) -> bool {
    item.separators[1..].iter().any(String::is_empty)
}

/// The value of a sign and digits, as far as 128 bits go.
pub fn value_of(digits: &[u8]) -> i128 {
    let digit_values = digits.iter().filter(|byte| byte.is_ascii_digit()).map(|byte| i128::from(byte - b'0'));
    let size = digit_values.fold(0i128, |size, digit| size.saturating_mul(10).saturating_add(digit));
    if digits.first() == Some(&b'-') { -size } else { size }
}
