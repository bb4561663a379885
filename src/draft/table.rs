//! The inputs, split once into lines and tokens.

use std::ops::Range;

/// The search scores about this many lines from the starts of the inputs, and as many from the rest.
const SCORED_LINES: usize = 60;
const SCORED_LINES_OF_EACH_INPUT: usize = 3;
/// The search scores this many tokens of a line, and letters of a word.
pub const SCORED_WIDTH: usize = 48;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Set only if a shape would write the value in this very way.
    pub integer: Option<i64>,
}

impl<'a> Token<'a> {
    pub fn new(text: &'a str) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = text == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
        Self { text, integer: if is_plain { text.parse().ok() } else { None } }
    }
}

pub struct Row<'a> {
    text: &'a str,
    tokens: Range<usize>,
    /// How many tokens at its end are integers.
    pub last_integers: usize,
    /// Every outline is scored on the same lines, so that scores compare however long the inputs are.
    pub is_scored: bool,
}

pub struct Table<'a> {
    tokens: Vec<Token<'a>>,
    /// The lines of all the inputs. An empty one follows each input, and stands for its end.
    pub rows: Vec<Row<'a>>,
    pub inputs: Vec<Range<usize>>,
}

impl<'a> Table<'a> {
    /// `None` if an input is not text.
    pub fn new(inputs: &[&'a [u8]]) -> Option<Self> {
        let mut table = Self { tokens: Vec::new(), rows: Vec::new(), inputs: Vec::new() };
        for input in inputs {
            let text = str::from_utf8(input).ok()?;
            if text.contains(|letter: char| letter.is_control() && !letter.is_ascii_whitespace()) {
                return None;
            }
            let start = table.rows.len();
            text.trim_ascii_end().lines().for_each(|line| table.push(line));
            table.inputs.push(start..table.rows.len());
            table.push("");
        }
        let head = SCORED_LINES_OF_EACH_INPUT.max(SCORED_LINES / inputs.len().max(1));
        // An odd step does not keep to one side of lines that alternate.
        let step = (table.rows.len() / SCORED_LINES) | 1;
        for input in &table.inputs {
            for row in input.start..=input.end {
                table.rows[row].is_scored = row < input.start + head || row % step == 0;
            }
        }
        Some(table)
    }

    fn push(&mut self, line: &'a str) {
        let start = self.tokens.len();
        self.tokens.extend(line.split_ascii_whitespace().map(Token::new));
        let last_integers = self.tokens[start..].iter().rev().map_while(|token| token.integer).count();
        let tokens = start..self.tokens.len();
        self.rows.push(Row { text: line.trim_ascii_end(), tokens, last_integers, is_scored: false });
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    pub fn tokens(&self, row: usize) -> &[Token<'a>] {
        &self.tokens[self.rows[row].tokens.clone()]
    }

    /// The text of a line after its first `skipped` tokens.
    pub fn rest(&self, row: usize, skipped: usize) -> &'a str {
        let skip =
            |text: &'a str, token: &Token| text.trim_ascii_start()[token.text.len()..].trim_ascii_start();
        self.tokens(row).iter().take(skipped).fold(self.rows[row].text, skip)
    }
}
