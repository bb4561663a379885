//! Where and how a text departs from a shape.

use super::super::bounds::Bounds;

/// The position is 1-based, within the text that was read, in characters.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub line: usize,
    pub column: usize,
    /// Whether the text has the shape's lines and items, and passes only bounds, letters or conditions.
    pub structure_fits: bool,
    pub reason: Departure,
    /// The word at the position, cut short if it is long. Empty at the end of a line.
    pub found: String,
    /// Whether the shape could read the text in too many ways to try them all.
    pub is_uncertain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Unexpected(Expected),
    InputEnds,
    /// A word or a row whose length is not the one that the input has stated.
    Length {
        letters: u64,
        expected: Bounds,
    },
    NegativeCount,
    OutOfRange(Bounds),
    RealOutOfRange {
        low: String,
        high: String,
    },
    TooManyDigits(u32),
    /// An integer with a `+` or a leading zero.
    NotPlain,
    /// A number of values, letters or rounds that is not printed, outside its range.
    Count {
        count: u64,
        allowed: Bounds,
    },
    /// The bounds or the count have no value, as after a division by zero.
    NoValue,
    Letter(char),
    NotOnce {
        letter: char,
        times: usize,
    },
    NotAChoice,
    NotSorted,
    RepeatedValue,
    Unbalanced,
    Loop,
    RepeatedEdge,
    Disconnected,
    Cycle,
    RepeatedRound,
    Narrowing,
    /// These give the line of the shape.
    Require(usize),
    Sum(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Integer,
    Decimal,
    Word,
    Text(String),
    Space,
    EndOfLine,
    EndOfInput,
}
