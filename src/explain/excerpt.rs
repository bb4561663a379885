//! The few lines of a text, however large, that are worth showing.

use std::io;

use crate::check::{Difference, is_space};
use crate::data::DataReader;
use crate::text::{self, is_continuation};

/// How many bytes are read on each side of a position.
const SPAN: u64 = 2048;
const HEAD_LINES: usize = 10;
/// Enough for a small grid to be shown whole.
const CONTEXT_LINES: usize = 10;
const QUOTED_COLUMNS: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub lines: Vec<Line>,
    /// The number of the first line, from 1.
    pub first: u64,
    pub has_more: bool,
    /// An index into `lines`, which may be one past their end, and an offset in that line.
    pub mark: Option<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub bytes: Vec<u8>,
    /// Its start is missing.
    pub is_cut: bool,
    pub has_newline: bool,
}

/// Like [`text::escape`], and spaces that only look like U+0020 are spelled out too.
pub fn visible(bytes: &[u8]) -> String {
    let spell =
        |c: char| if c.is_whitespace() && c != ' ' { c.escape_unicode().to_string() } else { c.into() };
    text::escape(bytes).chars().map(spell).collect()
}

/// The line and the column, in characters, of an offset.
fn position(data: &mut DataReader, offset: u64) -> io::Result<(u64, u64)> {
    let (mut line, mut column) = (1, 1);
    data.scan(offset, |piece| {
        let start = memchr::memrchr(b'\n', piece).map_or(0, |last| last + 1);
        line += memchr::memchr_iter(b'\n', &piece[..start]).count() as u64;
        column = if start > 0 { 1 } else { column }
            + piece[start..].iter().filter(|&&byte| !is_continuation(byte)).count() as u64;
    })?;
    // Two characters may differ only in a later byte.
    let is_inside = column > 1 && data.slice(offset, 1)?.first().is_some_and(|&byte| is_continuation(byte));
    Ok((line, column - u64::from(is_inside)))
}

fn split(bytes: &[u8]) -> Vec<Line> {
    let line = |bytes: &[u8]| Line {
        bytes: bytes.strip_suffix(b"\n").unwrap_or(bytes).to_vec(),
        is_cut: false,
        has_newline: bytes.ends_with(b"\n"),
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect()
}

impl Excerpt {
    pub fn head(data: &mut DataReader, clean: bool) -> io::Result<Self> {
        let bytes = data.slice(0, 2 * SPAN)?;
        let mut lines = if clean { split(&crate::encoding::clean(&bytes)) } else { split(&bytes) };
        let has_more = lines.len() > HEAD_LINES || data.length > bytes.len() as u64;
        lines.truncate(HEAD_LINES);
        Ok(Self { lines, first: 1, has_more, mark: None })
    }

    fn around(data: &mut DataReader, offset: u64, line: u64) -> io::Result<Self> {
        let start = offset.saturating_sub(SPAN);
        let window = data.slice(start, offset - start + SPAN)?;
        let torn = if start > 0 {
            window.iter().take(3).take_while(|&&byte| is_continuation(byte)).count()
        } else {
            0
        };
        let (window, at) = (&window[torn..], (offset - start) as usize - torn);
        let row = memchr::memchr_iter(b'\n', &window[..at]).count();
        let column = at - memchr::memrchr(b'\n', &window[..at]).map_or(0, |last| last + 1);
        let mut lines = split(window);
        if let Some(first) = lines.first_mut() {
            first.is_cut = start > 0;
        }
        let has_more = lines.len() > row + CONTEXT_LINES + 1 || data.length > offset + SPAN;
        if data.length > offset + SPAN && lines.len() > row + 1 {
            lines.pop_if(|last| !last.has_newline);
        }
        lines.truncate(row + CONTEXT_LINES + 1);
        let dropped = row.saturating_sub(CONTEXT_LINES).max(usize::from(start > 0 && row > 0));
        lines.drain(..dropped);
        Ok(Self {
            lines,
            first: line - (row - dropped) as u64,
            has_more,
            mark: Some((row - dropped, column)),
        })
    }
}

/// Where an output departs from its answer.
pub struct Mismatch {
    pub message: String,
    pub expected: Excerpt,
    pub got: Excerpt,
    /// The white space that each has at the difference, if that is all that differs.
    pub gaps: Option<(Gap, Gap)>,
    /// Where each has the word that holds the difference.
    pub word_starts: (u64, u64),
}

pub struct Gap {
    pub bytes: Vec<u8>,
    pub starts_text: bool,
    pub ends_text: bool,
}

/// The bytes on both sides of `offset` that `belongs` accepts, and where `offset` is among them.
fn run_at(data: &mut DataReader, offset: u64, belongs: impl Fn(u8) -> bool) -> io::Result<(Vec<u8>, usize)> {
    let start = offset.saturating_sub(256);
    let window = data.slice(start, 512)?;
    let at = (offset - start) as usize;
    let before = window[..at].iter().rev().take_while(|&&byte| belongs(byte)).count();
    let after = window[at..].iter().take_while(|&&byte| belongs(byte)).count();
    Ok((window[at - before..at + after].to_vec(), before))
}

struct Word {
    shown: String,
    starts_here: bool,
}

fn word_start(data: &mut DataReader, offset: u64) -> io::Result<u64> {
    Ok(offset - run_at(data, offset, |byte| !is_space(byte))?.1 as u64)
}

fn word_at(data: &mut DataReader, offset: u64) -> io::Result<Option<Word>> {
    let (word, at) = run_at(data, offset, |byte| !is_space(byte))?;
    let starts_here = at == 0;
    let mut shown = visible(&word);
    if text::width(&shown) > QUOTED_COLUMNS {
        let at = text::char_start(&word, at);
        shown = text::clip_start(&visible(&word[..at]), QUOTED_COLUMNS / 2)
            + &text::clip(&visible(&word[at..]), QUOTED_COLUMNS / 2);
    }
    Ok((!word.is_empty()).then_some(Word { shown, starts_here }))
}

impl Gap {
    fn at(data: &mut DataReader, offset: u64) -> io::Result<Self> {
        let (bytes, at) = run_at(data, offset, is_space)?;
        Ok(Self {
            starts_text: offset == at as u64,
            ends_text: offset + (bytes.len() - at) as u64 == data.length,
            bytes,
        })
    }

    fn shown(&self) -> String {
        let drawn = text::clip(&text::escape(&self.bytes).replace(' ', "·"), QUOTED_COLUMNS);
        if drawn.is_empty() { "no white space".into() } else { format!("\"{drawn}\"") }
    }
}

impl Mismatch {
    pub fn describe(
        expected: &mut DataReader,
        got: &mut DataReader,
        difference: Difference,
    ) -> io::Result<Self> {
        let (line, column) = position(got, difference.got)?;
        let (expected_line, _) = position(expected, difference.expected)?;
        let gaps = if difference.only_layout {
            Some((Gap::at(expected, difference.expected)?, Gap::at(got, difference.got)?))
        } else {
            None
        };
        let (wanted, found) = match &gaps {
            Some((wanted, found)) => (wanted.shown(), found.shown()),
            None => {
                let words = [word_at(expected, difference.expected)?, word_at(got, difference.got)?];
                // If only one word starts here, the other text has ended after a word that matched.
                let is_new_word = words.iter().flatten().any(|word| word.starts_here);
                let [wanted, found] = words.map(|word| {
                    word.filter(|word| word.starts_here || !is_new_word)
                        .map_or("the end of the output".into(), |word| word.shown)
                });
                (wanted, found)
            }
        };
        Ok(Self {
            message: format!("line {line}, column {column}: expected {wanted}, got {found}"),
            expected: Excerpt::around(expected, difference.expected, expected_line)?,
            got: Excerpt::around(got, difference.got, line)?,
            gaps,
            word_starts: (word_start(expected, difference.expected)?, word_start(got, difference.got)?),
        })
    }
}
