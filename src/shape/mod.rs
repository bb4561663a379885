//! Shapes: a few lines that describe a problem's valid inputs (see docs/shapes.md).
//!
//! `evaluate` turns a parsed shape into text, asking a `Source` for every choice. The source is
//! `random` in a hunt and `replay` while shrinking. Both answer only within the bounds they are
//! asked for, which is why every input is valid.

mod choices;
mod evaluate;
mod expr;
mod lexer;
mod limits;
mod parser;
mod random;
mod replay;
mod shrink;
mod syntax;
#[cfg(test)]
mod tests;

use choices::Choices;
use random::Random;
use syntax::Program;

/// No shape may make a larger input.
pub const MAX_INPUT_BYTES: u64 = 64 << 20;

/// A description of valid inputs.
pub struct Shape {
    program: Program,
}

/// A mistake in a shape. The position is 1-based, within the shape's text, in characters.
#[derive(Debug)]
pub struct ShapeError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// One input, with the choices that made it.
#[derive(Clone)]
pub struct Sample {
    pub text: Vec<u8>,
    choices: Choices,
}

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        parser::parse(text).map(|program| Shape { program })
    }

    /// Input number `index` of a hunt; a pure function of its arguments. Index 0 is the smallest
    /// input. Sizes then grow to the whole range by index 200, while small ones keep recurring.
    pub fn sample(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        evaluate::evaluate(&self.program, &mut Random::hunting(seed, index))
    }

    /// An input with every count, and everything a count depends on, at its largest. The other
    /// values follow a pattern that varies with `index`.
    pub fn largest(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        evaluate::evaluate(&self.program, &mut Random::largest(seed, index))
    }

    /// The simplest input found that still fails, starting from one of this shape's samples.
    /// `still_fails` sees only valid inputs, each at most once, and ends the search with `None`.
    pub fn shrink(&self, found: Sample, mut still_fails: impl FnMut(&[u8]) -> Option<bool>) -> Sample {
        shrink::shrink(&self.program, found, &mut still_fails)
    }
}
