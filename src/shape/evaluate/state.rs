//! The input that is being made, and why making it can fail.

use super::super::choices::Column;
use super::super::error::{Position, ShapeError};
use super::super::limits::{self, MAX_INPUT_BYTES};
use super::super::node::NodeId;
use super::super::syntax::ParsedShape;

pub struct Failure {
    pub error: ShapeError,
    /// The node that had no possible value, if other draws before it might give it one.
    pub dead_end: Option<NodeId>,
}

impl From<ShapeError> for Failure {
    fn from(error: ShapeError) -> Failure {
        Failure { error, dead_end: None }
    }
}

pub struct Evaluator<'a, S> {
    pub shape: &'a ParsedShape,
    pub chooser: &'a mut S,
    pub text: Vec<u8>,
    pub columns: Vec<Column>,
    /// The latest value of each number.
    pub values: Vec<i64>,
    /// For each repeat, the rounds finished so far, which is the number of rows in its body.
    pub rows: Vec<usize>,
    pub steps: u64,
    pub waste: u64,
}

impl<S> Evaluator<'_, S> {
    /// Fails if `bytes` more would make the input too large.
    pub fn check_size(&self, at: Position, bytes: u64) -> Result<(), Failure> {
        if bytes.saturating_add(self.text.len() as u64) > MAX_INPUT_BYTES {
            return Err(limits::too_large(at).into());
        }
        Ok(())
    }
}
