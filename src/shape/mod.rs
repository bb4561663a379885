//! Shapes: a few lines that describe a problem's valid inputs (see docs/shapes.md).
//!
//! `evaluate` turns a parsed shape into text, asking a `Chooser` for every choice. The chooser is
//! `random` in a hunt and `replay` while shrinking. Both answer only within the bounds they are
//! asked for, which is why every input is valid.

mod choices;
mod error;
mod evaluate;
mod expr;
mod lexer;
mod limits;
mod node;
mod parser;
mod random;
mod replay;
mod shrink;
mod syntax;
#[cfg(test)]
mod tests;

pub use choices::Sample;
pub use error::ShapeError;
pub use limits::MAX_INPUT_BYTES;
use random::Random;
use syntax::ParsedShape;

/// A description of valid inputs.
pub struct Shape {
    parsed: ParsedShape,
}

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        parser::parse(text).map(|parsed| Shape { parsed })
    }

    /// Input number `index` of a hunt; a pure function of its arguments. Index 0 is the smallest
    /// input. Sizes then grow to the whole range by index 200, while small ones keep recurring.
    pub fn sample(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        evaluate::evaluate(&self.parsed, &mut Random::hunting(seed, index))
    }

    /// An input with every count, and everything a count depends on, at its largest. The other
    /// values follow a pattern that varies with `index`.
    pub fn largest(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        evaluate::evaluate(&self.parsed, &mut Random::largest(seed, index))
    }

    /// The simplest input found that still fails, starting from one of this shape's samples.
    /// `still_fails` sees only valid inputs, each at most once, and ends the search with `None`.
    pub fn shrink(&self, found: Sample, mut still_fails: impl FnMut(&[u8]) -> Option<bool>) -> Sample {
        shrink::shrink(&self.parsed, found, &mut still_fails)
    }
}
