//! The first pass on a large input: a short stretch of it often fails too.
//!
//! Halving would get there as well, but a brute force cannot answer the halves.

use super::super::replay::Cut;
use super::shrinker::{SearchEnded, Shrinker};

/// An input with fewer choices than this is quick to halve.
const LARGE: usize = 2000;
/// The share of the input that the longest stretch tried has.
const LONGEST_SHARE: usize = 8;

impl Shrinker<'_> {
    /// Lowers every count to 2, then 8, and so on, keeping first the start of each list and then its end.
    pub(super) fn keep_a_stretch(&mut self) -> Result<(), SearchEnded> {
        let total = self.best.choices.len();
        let lengths = std::iter::successors(Some(2), |length| Some(length * 4));
        for length in lengths.take_while(|length| total >= LARGE && length * LONGEST_SHARE < total) {
            let mut choices = self.best.choices.clone();
            for (_, column) in
                self.shape.nodes.iter().zip(&mut choices.columns).filter(|(node, _)| node.sets_size)
            {
                column.values.iter_mut().for_each(|count| *count = (*count).min(length as i64));
            }
            if self.try_choices(&choices, Cut::END)?.0 || self.try_choices(&choices, Cut::at(0))?.0 {
                break;
            }
        }
        Ok(())
    }
}
