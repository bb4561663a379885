//! Passes that move values toward their goal: the value in range nearest zero.

use super::super::node::NodeId;
use super::shrinker::{SearchEnded, Shrinker, Slot, toward};

/// This many values next to the goal are each tried, because failures such as "n is odd" mislead
/// a binary search.
const SCANNED: u64 = 10;

impl Shrinker<'_> {
    pub(super) fn reset_values(&mut self) -> Result<(), SearchEnded> {
        let nodes = &self.shape.nodes;
        (0..nodes.len()).filter(|node| !nodes[*node].sets_size).try_for_each(|node| self.reset_node(node))
    }

    /// Sets all of a node's values to their goal, then halves of them, then quarters, and so on.
    pub(super) fn reset_node(&mut self, node: NodeId) -> Result<(), SearchEnded> {
        let mut unsettled = self.unsettled(node)?;
        let mut len = unsettled.len();
        while len > 0 {
            let gains = self.gains;
            let mut misses = 0;
            for run in unsettled.chunks(len) {
                misses = if self.try_values(run.iter().copied())? { 0 } else { misses + 1 };
                if misses == self.misses_allowed {
                    break;
                }
            }
            if self.gains > gains {
                unsettled = self.unsettled(node)?;
            }
            len = if len == 1 { 0 } else { len.div_ceil(2) };
        }
        Ok(())
    }

    /// The first few values of each node that are not at their goal, each with that goal.
    fn worth_lowering(&mut self) -> Result<Vec<(Slot, i64)>, SearchEnded> {
        let mut slots = Vec::new();
        for node in 0..self.shape.nodes.len() {
            slots.extend(self.unsettled(node)?.into_iter().take(self.misses_allowed));
        }
        Ok(slots)
    }

    /// Keeps equal values equal, for failures that need a duplicate.
    pub(super) fn lower_equal_values(&mut self) -> Result<(), SearchEnded> {
        let mut unsettled = Vec::new();
        for node in 0..self.shape.nodes.len() {
            if !self.shape.nodes[node].sets_size {
                unsettled.extend(self.unsettled(node)?);
            }
        }
        unsettled.sort_by_key(|(slot, _)| self.value(*slot));
        let groups: Vec<_> = unsettled
            .chunk_by(|a, b| self.value(a.0) == self.value(b.0))
            .filter(|group| group.len() > 1)
            .take(self.misses_allowed)
            .collect();
        for group in groups {
            let slots: Vec<Slot> = group.iter().map(|(slot, _)| *slot).collect();
            self.lower(&slots, group[0].1)?;
        }
        Ok(())
    }

    pub(super) fn lower_each_value(&mut self) -> Result<(), SearchEnded> {
        for (slot, goal) in self.worth_lowering()? {
            self.lower(&[slot], goal)?;
        }
        Ok(())
    }

    /// Gives all of `slots` one value, as near `goal` as still fails.
    fn lower(&mut self, slots: &[Slot], goal: i64) -> Result<(), SearchEnded> {
        let Some(value) = self.value(slots[0]) else {
            return Ok(());
        };
        let mut set = |value| self.try_values(slots.iter().map(|slot| (*slot, value)));
        let mut distance = value.abs_diff(goal);
        for near in 0..distance.min(SCANNED) {
            if set(toward(goal, value, near))? {
                return Ok(());
            }
        }
        if value < 0 && set(value.saturating_neg())? {
            return Ok(());
        }
        if distance <= SCANNED {
            return Ok(());
        }
        // Two quick probes spare a value that is already minimal a whole search in every round.
        let mut set_distance = |distance| set(toward(goal, value, distance));
        if set_distance(distance - 1)? {
            distance -= 1;
        } else if set_distance(distance - 2)? {
            distance -= 2;
        } else if self.misses_allowed == super::MISSES_ALLOWED[0] {
            return Ok(());
        }
        bisect(SCANNED - 1, distance, |distance| {
            self.try_values(slots.iter().map(|slot| (*slot, toward(goal, value, distance))))
        })
    }

    /// Edits two values at once, for failures that depend on their order, difference or sum.
    pub(super) fn trade_between_values(&mut self) -> Result<(), SearchEnded> {
        let mut slots = self.worth_lowering()?;
        slots.truncate(self.misses_allowed.min(32));
        for (index, &(first, goal)) in slots.iter().enumerate() {
            let next = Slot { index: first.index + 1, ..first };
            if let (Some(a), Some(b)) = (self.value(first), self.value(next)) {
                self.try_values([(first, b), (next, a)])?;
            }
            for &(second, _) in slots[index + 1..].iter().take(self.misses_allowed.isqrt().min(4)) {
                for partner_goal in [i64::MIN, i64::MAX] {
                    self.move_together(first, goal, second, partner_goal)?;
                }
            }
        }
        Ok(())
    }

    /// Moves `first` as far toward `goal` as still fails, and `second` as far toward its own.
    fn move_together(
        &mut self,
        first: Slot,
        goal: i64,
        second: Slot,
        partner_goal: i64,
    ) -> Result<(), SearchEnded> {
        let (Some(a), Some(b)) = (self.value(first), self.value(second)) else {
            return Ok(());
        };
        let distance = a.abs_diff(goal);
        let mut leave = |left: u64| {
            let moved = distance - left;
            self.try_values([(first, toward(a, goal, moved)), (second, toward(b, partner_goal, moved))])
        };
        if distance == 0 || leave(0)? || !leave(distance - 1)? {
            return Ok(());
        }
        bisect(0, distance - 1, leave)
    }
}

/// Narrows down to the least number above `passing` for which `fails` holds. It finds the
/// magnitude first, since the answer is often far smaller than `failing`.
fn bisect(
    mut passing: u64,
    mut failing: u64,
    mut fails: impl FnMut(u64) -> Result<bool, SearchEnded>,
) -> Result<(), SearchEnded> {
    while failing.saturating_sub(passing) > 1 {
        let middle = if failing / 8 > passing {
            (passing + 1).isqrt() * failing.isqrt()
        } else {
            passing.midpoint(failing)
        }
        .clamp(passing + 1, failing - 1);
        if fails(middle)? {
            failing = middle;
        } else {
            passing = middle;
        }
    }
    Ok(())
}
