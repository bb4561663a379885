//! Passes that make an input shorter: they lower a count and choose where its lists lose values.

use super::super::choices::Choices;
use super::super::node::NodeId;
use super::super::replay::Cut;
use super::shrinker::{SearchEnded, Shrinker, Slot, edited};

/// `cut_and_adjust` tries a number of candidates that grows with the square of this.
const MAX_CHOICES_TO_ADJUST: usize = 24;

impl Shrinker<'_> {
    fn count_nodes(&self) -> Vec<NodeId> {
        let nodes = &self.shape.nodes;
        (0..nodes.len()).filter(|node| nodes[*node].sets_size).collect()
    }

    pub(super) fn cut_counts(&mut self) -> Result<(), SearchEnded> {
        for node in self.count_nodes() {
            self.reset_node(node)?;
            let mut misses = 0;
            for (slot, lowest) in self.unsettled(node)? {
                let gains = self.gains;
                self.cut_count(slot, lowest)?;
                misses = if self.gains > gains { 0 } else { misses + 1 };
                if misses == self.misses_allowed {
                    break;
                }
            }
        }
        Ok(())
    }

    fn slack(&self, slot: Slot, lowest: i64) -> u64 {
        let value = self.value(slot).filter(|value| *value > lowest);
        value.map_or(0, |value| value.abs_diff(lowest))
    }

    /// Removes runs of half the length, then a quarter, and so on.
    fn cut_count(&mut self, slot: Slot, lowest: i64) -> Result<(), SearchEnded> {
        let mut len = self.slack(slot, lowest);
        while len > 0 {
            let nodes = self.sweep(slot, lowest, len, None)?;
            // Lists of one length usually belong together, but not always.
            if nodes.len() > 1 && len <= 2 {
                for node in nodes {
                    self.sweep(slot, lowest, len, Some(node))?;
                }
            }
            len = match len {
                // Moves and brackets often cancel out in twos, so no short length is skipped.
                0..=4 => len - 1,
                _ => len.div_ceil(2),
            }
            .min(self.slack(slot, lowest));
        }
        Ok(())
    }

    /// Tries to remove `len` values at each position in turn. Gives the nodes that this shortens.
    fn sweep(
        &mut self,
        slot: Slot,
        lowest: i64,
        len: u64,
        only: Option<NodeId>,
    ) -> Result<Vec<NodeId>, SearchEnded> {
        let stride = match len {
            0..=4 if self.misses_allowed > super::MISSES_ALLOWED[0] => 1,
            _ => usize::try_from(len).unwrap_or(usize::MAX),
        };
        let mut nodes = Vec::new();
        let (mut start, mut misses) = (0, 0);
        while self.slack(slot, lowest) >= len && misses < self.misses_allowed {
            let cut = Cut { start, only };
            let mut choices = lowered(&self.best.choices, slot, len);
            let (mut gained, shortened) = self.try_choices(&choices, cut)?;
            if !gained && self.shift_indexes(&mut choices, slot.node, start, len) {
                gained = self.try_choices(&choices, cut)?.0;
            }
            nodes = shortened.nodes;
            if gained {
                misses = 0;
            } else if start >= shortened.last_start {
                break;
            } else {
                start = start.saturating_add(stride);
                misses += 1;
            }
        }
        Ok(nodes)
    }

    /// Values bounded by a count are often positions in its lists: keeps them pointing at the
    /// same things after a cut. False if none had to move.
    fn shift_indexes(&self, choices: &mut Choices, count: NodeId, start: usize, len: u64) -> bool {
        let start = i64::try_from(start).unwrap_or(i64::MAX);
        let mut moved = false;
        for (node, column) in self.shape.nodes.iter().zip(&mut choices.columns) {
            if node.bounded_by.contains(&count) && !node.sets_size {
                for value in column.values.iter_mut().filter(|value| **value > start) {
                    *value = value.saturating_sub_unsigned(len).max(start);
                    moved = true;
                }
            }
        }
        moved
    }

    /// For tiny inputs that no single edit improves: removes one value and, in the same
    /// candidate, removes another or moves one by a step.
    pub(super) fn cut_and_adjust(&mut self) -> Result<(), SearchEnded> {
        if self.best.choices.len() > MAX_CHOICES_TO_ADJUST {
            return Ok(());
        }
        let shorter = self.single_cuts(&self.best.choices.clone())?;
        for choices in &shorter {
            for twice_cut in self.single_cuts(choices)? {
                if self.try_choices(&twice_cut, Cut::END)?.0 {
                    return Ok(());
                }
            }
        }
        for choices in &shorter {
            for (slot, value) in slots(choices) {
                for adjusted in [value.saturating_sub(1), value.saturating_add(1)] {
                    if self.try_choices(&edited(choices, [(slot, adjusted)]), Cut::END)?.0 {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Every way of lowering one count by one.
    fn single_cuts(&mut self, choices: &Choices) -> Result<Vec<Choices>, SearchEnded> {
        let mut results = Vec::new();
        let nodes = &self.shape.nodes;
        for (slot, _) in slots(choices).filter(|(slot, _)| nodes[slot.node].sets_size) {
            let lowered = lowered(choices, slot, 1);
            for start in 0.. {
                let (sample, shortened) = self.replay(&lowered, Cut::at(start))?;
                let shorter = sample.map(|sample| sample.choices);
                results.extend(shorter.filter(|shorter| shorter.len() < choices.len()));
                if start >= shortened.last_start {
                    break;
                }
            }
        }
        Ok(results)
    }
}

fn lowered(choices: &Choices, slot: Slot, amount: u64) -> Choices {
    let value = choices.columns[slot.node].values[slot.index];
    edited(choices, [(slot, value.saturating_sub_unsigned(amount))])
}

fn slots(choices: &Choices) -> impl Iterator<Item = (Slot, i64)> {
    choices.columns.iter().enumerate().flat_map(|(node, column)| {
        let values = column.values.iter().enumerate();
        values.map(move |(index, value)| (Slot { node, index }, *value))
    })
}
