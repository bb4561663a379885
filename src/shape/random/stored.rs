//! The plans of the cases that `judge gen` stores. Users rely on their bytes, so nothing here is
//! tuned, and none of it comes from a hunt's plans. `tests/stored.rs` pins the result.

use super::plan::{Branches, Pattern, Plan, Sizes, TreeForm};

/// The lengths of these two lists have no common factor, so every pair comes up.
const PERCENTS: [u64; 7] = [25, 0, 60, 85, 0, 40, 100];
const PATTERNS: [Pattern; 6] = [
    Pattern::Uniform,
    Pattern::Near(9),
    Pattern::Uniform,
    Pattern::Near(2),
    Pattern::Uniform,
    Pattern::NearHighest(9),
];

const SMALLEST: Plan = Plan {
    sizes: Sizes::Smallest,
    pattern: Pattern::Lowest,
    parameters: None,
    tree_form: Some(TreeForm::Star),
    branches: Branches::Only(0),
    is_hunting: false,
};

/// The smallest input comes first. Then two cases of three are the largest in one of its `ways`,
/// while those last, and the others lie between. Each further `attempt` at a place lies between.
pub fn plan(ways: &[Plan], place: u64, attempt: u64) -> Plan {
    let Some(later) = place.checked_sub(1) else {
        return if attempt == 0 { SMALLEST } else { between(attempt) };
    };
    let largest_before = (later - (later + 1) / 3).min(ways.len() as u64);
    match ways.get(largest_before as usize) {
        Some(way) if attempt == 0 && later % 3 != 1 => *way,
        _ => between(later - largest_before + attempt),
    }
}

fn between(turn: u64) -> Plan {
    Plan {
        sizes: Sizes::Between { percent: PERCENTS[(turn % PERCENTS.len() as u64) as usize] },
        pattern: PATTERNS[(turn % PATTERNS.len() as u64) as usize],
        tree_form: None,
        branches: Branches::Even,
        ..SMALLEST
    }
}
