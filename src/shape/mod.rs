//! Shapes: a few lines that describe a problem's valid inputs (see docs/shapes.md).
//!
//! `parser` turns the text into a `tree`, which code can also build and `print` turns back into text.
//! `resolve` checks a tree and looks up its names. `evaluate` makes an input of the result, asking a
//! `Chooser` for every choice. The chooser is `random` in a hunt and `replay` while shrinking. Both
//! answer only within the bounds they are asked for, which is why every input is valid. `read` goes
//! the other way, from an input to the choices that would make it.

mod aggregates;
mod alphabet;
mod bounds;
mod choices;
mod columns;
mod edges;
mod evaluate;
mod expr;
mod lexer;
mod limits;
mod names;
mod parser;
mod print;
mod random;
mod reach;
mod read;
mod real;
mod replay;
mod resolve;
mod resolved;
mod shrink;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod validator;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use bounds::{Bounds, End};
pub use choices::Sample;
pub use columns::{ColumnKind, ValueColumn};
pub use limits::MAX_INPUT_BYTES;
use random::Ways;
pub use random::{Way, way_of_case};
pub use reach::{Reach, Unreached};
pub use read::{Departure, Expected, Misfit};
use replay::{Cut, Replay};
use resolved::ResolvedShape;
use tree::{Condition, Tree};

/// A hunt tries this many of a shape's ways of being largest at full size.
pub const FIRST_WAYS: u64 = 24;

/// A mistake in a shape. The position is 1-based, within the shape's text, in characters.
#[derive(Debug)]
pub struct ShapeError {
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The values drawn left none possible here, so other draws may do.
    pub is_dead_end: bool,
}

/// A description of valid inputs. It prints as the text of its tree, without what narrows it.
#[derive(Clone)]
pub struct Shape {
    tree: Arc<Tree>,
    /// The conditions that narrow it, split at their outermost `and`s.
    clauses: Vec<Condition>,
    resolved: Arc<ResolvedShape>,
    /// A search for a draft makes many shapes that never make an input.
    ways: Arc<OnceLock<Ways>>,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tree.fmt(f)
    }
}

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        Shape::of(parser::shape(text)?)
    }

    /// Where the tree has no positions, errors and misfits give the lines of its printed text.
    pub fn of(tree: Tree) -> Result<Shape, ShapeError> {
        Shape::new(Arc::new(tree), Vec::new())
    }

    /// The inputs that also meet `condition`, in which a list's name stands for each of its values.
    /// The position of an error is within `condition`. That no input meets it shows only in making one.
    pub fn narrowed(&self, condition: &str) -> Result<Shape, ShapeError> {
        Shape::new(
            self.tree.clone(),
            [self.clauses.clone(), parser::condition(condition)?.clauses()].concat(),
        )
    }

    fn new(tree: Arc<Tree>, clauses: Vec<Condition>) -> Result<Shape, ShapeError> {
        let resolved = Arc::new(resolve::resolve(&tree, &clauses)?);
        Ok(Shape { tree, clauses, ways: Arc::default(), resolved })
    }

    fn ways(&self) -> &Ways {
        self.ways.get_or_init(|| Ways::of(&self.resolved))
    }

    /// Input number `index` of a hunt; a pure function of its arguments. Index 0 is the smallest
    /// input. Sizes then grow to the whole range by index 200, while small ones keep recurring.
    pub fn sample(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        evaluate::evaluate(&self.resolved, &mut self.ways().hunting(&self.resolved.nodes, seed, index))
    }

    /// Variation number `index` of these samples of it, unless that leads to a dead end.
    pub fn varied(&self, known: &[Sample], seed: u64, index: u64) -> Option<Sample> {
        let choices = random::varied(&self.resolved.nodes, known, seed, index)?;
        evaluate::evaluate(&self.resolved, &mut Replay::new(&self.resolved.nodes, &choices, Cut::END)).ok()
    }

    /// Way number `index` of being largest. The ways cover each other in pairs, the most telling first.
    pub fn way(&self, seed: u64, index: u64) -> Way {
        self.ways().nth(seed, index)
    }

    /// One of its ways with a few changes, which differ for each `seed`.
    pub fn mutated(&self, way: &Way, seed: u64) -> Way {
        self.ways().mutated(way, seed)
    }

    /// One of its ways with a single change. Within `level_count` turns, each such change comes once.
    pub fn neighbour(&self, way: &Way, turn: u64) -> Way {
        self.ways().neighbour(way, turn)
    }

    /// How many levels its ways are made from, in all their factors.
    pub fn level_count(&self) -> u64 {
        self.ways().level_count()
    }

    /// The input of one of its ways. The numbers that `Sample::size` looks at exceed `size` only if they must.
    pub fn in_way(&self, way: &Way, size: u64) -> Result<Sample, ShapeError> {
        let (sample, outcome) = self.partly_in_way(way, size);
        outcome.map(|()| sample)
    }

    fn partly_in_way(&self, way: &Way, size: u64) -> (Sample, Result<(), ShapeError>) {
        let mut random = self.ways().random(&self.resolved.nodes, way).up_to(size);
        evaluate::evaluate_partly(&self.resolved, &mut random)
    }

    /// The input of way number `index`, at full size.
    pub fn largest(&self, seed: u64, index: u64) -> Result<Sample, ShapeError> {
        self.in_way(&self.way(seed, index), u64::MAX)
    }

    /// Like `largest`, but an input that cannot be made is tried again at half its size. True if it was.
    pub fn largest_possible(&self, seed: u64, index: u64) -> Result<(Sample, bool), ShapeError> {
        let way = self.way(seed, index);
        let mut size = u64::MAX;
        loop {
            match self.partly_in_way(&way, size) {
                (sample, Ok(())) => return Ok((sample, size < u64::MAX)),
                (part, Err(_)) if (2..=size).contains(&part.size()) => size = part.size() / 2,
                (_, Err(error)) => return Err(error),
            }
        }
    }

    /// The size of the largest input and its name, even if that input cannot be made.
    pub fn largest_size(&self) -> (u64, Option<String>) {
        let (sample, _) = self.partly_in_way(&self.way(0, 0), u64::MAX);
        (sample.size(), sample.size_name().map(str::to_owned))
    }

    /// The input of way number `index` with every count as large as `size` allows, so that sizes compare.
    pub fn at_size(&self, seed: u64, index: u64, size: u64) -> Result<Sample, ShapeError> {
        self.in_way(&self.ways().full(seed, index), size)
    }

    /// Case number `place`, from 0, of those to be stored: the smallest, and then the largest in way after way
    /// and some between. A further `attempt` gives another for the same place.
    pub fn stored(&self, seed: u64, place: u64, attempt: u64) -> Result<Sample, ShapeError> {
        let mut random = self.ways().stored(&self.resolved.nodes, seed, place, attempt);
        evaluate::evaluate(&self.resolved, &mut random)
    }

    /// What each of its items prints in one of its samples.
    pub fn columns(&self, sample: &Sample) -> Vec<ValueColumn> {
        columns::of(&self.resolved, sample)
    }

    /// How far the values of one of its samples go.
    pub fn reach(&self, sample: &Sample) -> Reach {
        Reach::of(&self.resolved, sample)
    }

    /// The ends of its ranges that lie beyond `reach`.
    pub fn unreached(&self, reach: &Reach) -> Vec<Unreached> {
        reach.unreached(&self.resolved.nodes)
    }

    /// `text` with the choices that would make it, so that it can be shrunk.
    pub fn read(&self, text: &[u8]) -> Result<Sample, Misfit> {
        read::read(&self.resolved, text)
    }

    /// The simplest input found that still fails, starting from one of this shape's samples.
    /// `still_fails` sees only valid inputs, each at most once, and ends the search with `None`.
    pub fn shrink(&self, found: Sample, mut still_fails: impl FnMut(&[u8]) -> Option<bool>) -> Sample {
        shrink::shrink(&self.resolved, found, shrink::passes::run, &mut still_fails)
    }

    /// Like `shrink`, but it only removes values, and leaves the others as they are where it can.
    pub fn shorten(&self, found: Sample, mut still_fails: impl FnMut(&[u8]) -> Option<bool>) -> Sample {
        shrink::shrink(&self.resolved, found, shrink::passes::only_cut, &mut still_fails)
    }
}
