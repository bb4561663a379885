//! Fresh choices: how large each input of a hunt is, and how its values are spread.

use fastrand::Rng;

use super::choices::{At, Bounds, Chooser, Redraw, simplest};
use super::node::NodeId;
use super::syntax::Rule;

/// The index from which a hunt reaches the whole of every range.
const FULL_SIZE_INDEX: u64 = 200;
/// A tiny input's counts exceed their lowest by at most this.
const TINY_REACH: u64 = 10;
/// A count with no more values than this is cheap to fill, and a full buffer is where bugs hide.
const MODEST_SPAN: u64 = 1000;
/// At a dead end, the largest input redraws only its other values this often before its counts.
const ATTEMPTS_AT_FULL_SIZE: u32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Simplest,
    Highest,
    Lowest,
    Uniform,
    Ascending,
    Descending,
    /// Only the two ends of the range.
    Extremes,
    /// Uniform values among boundaries, repeats and values of every magnitude.
    Mixed,
    /// Within this distance of the simplest value.
    Near(u64),
    /// One value throughout a list.
    Constant,
}

#[derive(Clone, Copy)]
enum Sizes {
    Smallest,
    /// Counts use `percent` of the bits of their range, or exceed their lowest by up to `reach`.
    Scaled {
        percent: u64,
        reach: u64,
    },
    /// Modest counts are at their largest, and the others anywhere.
    Filled,
    Largest,
}

#[derive(Clone, Copy)]
enum TreeForm {
    Path,
    Random,
    Star,
    Binary,
    /// A long spine with short branches.
    Deep,
}

const TREE_FORMS: [TreeForm; 5] =
    [TreeForm::Path, TreeForm::Random, TreeForm::Star, TreeForm::Binary, TreeForm::Deep];

pub struct Random {
    rng: Rng,
    sizes: Sizes,
    pattern: Pattern,
    /// `None` picks anew for each tree.
    tree_form: Option<TreeForm>,
    /// The last value drawn, which later draws like to equal.
    previous: i64,
    /// The nodes being drawn again, each with its attempt.
    retries: Vec<(NodeId, u32)>,
}

impl Random {
    pub fn hunting(seed: u64, index: u64) -> Random {
        let mut rng = generator(seed, index);
        let ceiling = index.min(FULL_SIZE_INDEX) * 100 / FULL_SIZE_INDEX;
        let percent = match index % 8 {
            0 => ceiling,
            2 | 4 | 6 => rng.u64(0..=ceiling),
            _ => 0,
        };
        let reach = rng.u64(1..=(1 + index / 4).min(TINY_REACH));
        let sizes = match index {
            0..=2 => Sizes::Smallest,
            FULL_SIZE_INDEX.. if index % 4 == 2 => Sizes::Filled,
            _ => Sizes::Scaled { percent, reach },
        };
        let pattern = match (index, rng.u8(0..8)) {
            (0, _) => Pattern::Simplest,
            (1, _) => Pattern::Highest,
            (2, _) => Pattern::Lowest,
            (_, 0..=2) if matches!(sizes, Sizes::Filled) => Pattern::Uniform,
            (_, 0..=2) => Pattern::Near(rng.u64(1..=TINY_REACH)),
            (_, 3) => Pattern::Uniform,
            _ => Pattern::Mixed,
        };
        let tree_form = (index == 0).then_some(TreeForm::Star);
        Random::new(rng, sizes, pattern, tree_form)
    }

    pub fn largest(seed: u64, index: u64) -> Random {
        let patterns = [
            Pattern::Highest,
            Pattern::Uniform,
            Pattern::Lowest,
            Pattern::Ascending,
            Pattern::Descending,
            Pattern::Extremes,
            Pattern::Mixed,
        ];
        let pattern = patterns[(index % patterns.len() as u64) as usize];
        let tree_form = TREE_FORMS[(index % TREE_FORMS.len() as u64) as usize];
        Random::new(generator(seed, index), Sizes::Largest, pattern, Some(tree_form))
    }

    fn new(rng: Rng, sizes: Sizes, pattern: Pattern, tree_form: Option<TreeForm>) -> Random {
        Random { rng, sizes, pattern, tree_form, previous: 0, retries: Vec::new() }
    }

    fn uniform(&mut self, bounds: Bounds) -> i64 {
        self.rng.i64(bounds.low..=bounds.high)
    }

    fn near(&mut self, centre: i64, distance: u64, bounds: Bounds) -> i64 {
        let centre = bounds.clamp(centre);
        let low = bounds.clamp(centre.saturating_sub_unsigned(distance));
        let high = bounds.clamp(centre.saturating_add_unsigned(distance));
        self.uniform(Bounds { low, high })
    }

    fn size(&mut self, bounds: Bounds) -> i64 {
        let (percent, reach) = match self.sizes {
            Sizes::Smallest => return bounds.low,
            Sizes::Largest => return bounds.high,
            Sizes::Filled if bounds.span() <= MODEST_SPAN => return bounds.high,
            Sizes::Filled => (self.rng.u64(0..=100), TINY_REACH),
            Sizes::Scaled { percent, reach } => (percent, reach),
        };
        let bits = u64::from(u64::BITS - bounds.span().leading_zeros());
        let unused_bits = (bits * (100 - percent) / 100) as u32;
        let reach = reach.max(bounds.span().checked_shr(unused_bits).unwrap_or(0));
        match self.rng.u8(0..16) {
            0 => bounds.low,
            1..=5 => bounds.clamp(bounds.low.saturating_add_unsigned(reach)),
            _ => self.near(bounds.low, reach, bounds),
        }
    }

    fn value(&mut self, pattern: Pattern, bounds: Bounds) -> i64 {
        self.previous = match pattern {
            Pattern::Simplest => bounds.clamp(simplest(false)),
            Pattern::Highest => bounds.high,
            Pattern::Lowest => bounds.low,
            Pattern::Uniform | Pattern::Ascending | Pattern::Descending => self.uniform(bounds),
            Pattern::Extremes if self.rng.bool() => bounds.low,
            Pattern::Extremes => bounds.high,
            Pattern::Near(distance) => self.near(0, distance, bounds),
            Pattern::Mixed | Pattern::Constant => self.mixed(bounds),
        };
        self.previous
    }

    fn mixed(&mut self, bounds: Bounds) -> i64 {
        match self.rng.u8(0..16) {
            0 | 1 => bounds.low,
            2 | 3 => bounds.high,
            4 => bounds.clamp(0),
            5 | 6 if bounds.contains(self.previous) => self.previous,
            7 => {
                let centre = [bounds.low, bounds.high, 0, self.previous][self.index(4)];
                self.near(centre, 2, bounds)
            }
            8 | 9 => {
                let bits = u64::BITS - bounds.span().leading_zeros();
                let distance = bounds.span() >> self.rng.u32(0..bits.max(1));
                self.near(0, distance, bounds)
            }
            _ => self.uniform(bounds),
        }
    }

    /// Draws in 64 bits, so that a seed means the same on every platform.
    fn index(&mut self, len: usize) -> usize {
        self.rng.u64(0..len as u64) as usize
    }

    fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in 1..values.len() {
            values.swap(last, self.index(last + 1));
        }
    }

    /// Moves a draw that led to a dead end, a little at first, so that the smallest input stays
    /// small and the largest large.
    fn move_from_dead_end(&mut self, value: i64, bounds: Bounds, attempt: u32, gently: bool) -> i64 {
        // With several redraws, moving all alike could keep them in the same dead end.
        if self.retries.len() > 1 && self.rng.bool() {
            return value;
        }
        let growth = if gently { 4 } else { 1 };
        let distance = (1..attempt).fold(1u64, |far, _| far.saturating_add((far / growth).max(1)));
        let up = value.checked_add_unsigned(distance);
        let down = value.checked_sub_unsigned(distance);
        match [up, down].map(|moved| moved.filter(|moved| bounds.contains(*moved))) {
            [Some(up), Some(_)] if self.rng.bool() => up,
            [_, Some(moved)] | [Some(moved), _] => moved,
            [None, None] => self.mixed(bounds),
        }
    }

    fn list_pattern(&mut self) -> Pattern {
        if self.pattern != Pattern::Mixed {
            return self.pattern;
        }
        match self.rng.u8(0..16) {
            0 => Pattern::Highest,
            1 => Pattern::Lowest,
            2 => Pattern::Constant,
            3 => Pattern::Ascending,
            4 => Pattern::Descending,
            5 => Pattern::Extremes,
            6..=8 => Pattern::Uniform,
            _ => Pattern::Mixed,
        }
    }

    fn values(&mut self, pattern: Pattern, len: usize, bounds: Bounds) -> Vec<i64> {
        if pattern == Pattern::Constant {
            return vec![self.value(pattern, bounds); len];
        }
        (0..len).map(|_| self.value(pattern, bounds)).collect()
    }

    /// Ascending. Spreading out sorted draws needs no set, however full the range.
    fn distinct(&mut self, pattern: Pattern, len: usize, bounds: Bounds) -> Vec<i64> {
        let high = bounds.high - len.saturating_sub(1) as i64;
        let mut values = self.values(pattern, len, Bounds { high, ..bounds });
        values.sort_unstable();
        for (value, offset) in values.iter_mut().zip(0..) {
            *value += offset;
        }
        values
    }

    /// The parent of `child`, among the vertices before it.
    fn parent(&mut self, form: TreeForm, child: usize) -> usize {
        match form {
            TreeForm::Path => child - 1,
            TreeForm::Random => self.index(child),
            TreeForm::Star => 0,
            TreeForm::Binary => (child - 1) / 2,
            TreeForm::Deep => child - 1 - self.index(child.min(3)),
        }
    }
}

impl Chooser for Random {
    /// The round's index and its repeat's count.
    type Round = (usize, usize);
    const OUTERMOST: Self::Round = (0, 1);

    fn round(&mut self, _: At<Self>, index: usize, count: usize) -> Self::Round {
        (index, count)
    }

    fn number(&mut self, (node, (index, count)): At<Self>, bounds: Bounds, sets_size: bool) -> i64 {
        let progress = || (u128::from(bounds.span()) * index as u128 / (count - 1) as u128) as u64;
        let value = match self.pattern {
            _ if sets_size => self.size(bounds),
            Pattern::Ascending if count > 1 => bounds.low.saturating_add_unsigned(progress()),
            Pattern::Descending if count > 1 => bounds.high.saturating_sub_unsigned(progress()),
            pattern => self.value(pattern, bounds),
        };
        match self.retries.iter().find(|retry| retry.0 == node) {
            Some(&(_, attempt)) => {
                let gently = sets_size || self.pattern == Pattern::Simplest;
                self.move_from_dead_end(value, bounds, attempt, gently)
            }
            None => value,
        }
    }

    fn list(&mut self, _: At<Self>, len: usize, bounds: Bounds, rule: Rule) -> Vec<i64> {
        let pattern = self.list_pattern();
        let mut values = match rule {
            Rule::Distinct => self.distinct(pattern, len, bounds),
            Rule::Any | Rule::Sorted => self.values(pattern, len, bounds),
        };
        match (rule, pattern) {
            (Rule::Sorted, _) | (_, Pattern::Ascending) => values.sort_unstable(),
            (_, Pattern::Descending) => values.sort_unstable_by(|a, b| b.cmp(a)),
            (Rule::Any, _) | (_, Pattern::Simplest) => {}
            (Rule::Distinct, _) => self.shuffle(&mut values),
        }
        values
    }

    fn grid(&mut self, at: At<Self>, height: usize, width: usize, bounds: Bounds) -> Vec<i64> {
        self.list(at, height * width, bounds, Rule::Any)
    }

    fn graph(&mut self, _: At<Self>, vertices: usize, edges: usize) -> Vec<i64> {
        let any_form = TREE_FORMS[self.index(TREE_FORMS.len())];
        let form = self.tree_form.unwrap_or(any_form);
        let mut pairs: Vec<[usize; 2]> =
            (1..vertices).map(|child| [self.parent(form, child), child]).collect();

        // The pairs outside the tree are numbered child by child; `child` has `child - 1` of them.
        let spare = (vertices as i64 - 1) * (vertices as i64 - 2) / 2;
        let numbers = Bounds { low: 0, high: (spare - 1).max(0) };
        let mut child = 2;
        let mut first_number = 0;
        for number in self.distinct(Pattern::Uniform, edges - pairs.len(), numbers) {
            while number - first_number >= child as i64 - 1 {
                first_number += child as i64 - 1;
                child += 1;
            }
            let other = (number - first_number) as usize;
            let parent = pairs[child - 1][0];
            pairs.push([other + usize::from(other >= parent), child]);
        }

        let mut labels: Vec<i64> = (1..=vertices as i64).collect();
        let is_orderly = match self.pattern {
            Pattern::Simplest | Pattern::Highest | Pattern::Lowest | Pattern::Ascending => true,
            Pattern::Uniform => false,
            _ => self.rng.u8(0..4) == 0,
        };
        if !is_orderly {
            self.shuffle(&mut labels);
            self.shuffle(&mut pairs);
            pairs.iter_mut().for_each(|pair| self.shuffle(pair));
        }
        pairs.iter().flatten().map(|end| labels[*end]).collect()
    }

    fn retry(&mut self, redraws: &[Redraw], attempt: u32) -> bool {
        self.end_retries(redraws);
        let spares_counts =
            matches!(self.sizes, Sizes::Largest) && redraws.iter().any(|redraw| !redraw.sets_size);
        for redraw in redraws {
            let delay = if spares_counts && redraw.sets_size { ATTEMPTS_AT_FULL_SIZE } else { 0 };
            if attempt > delay {
                self.retries.push((redraw.node, attempt - delay));
            }
        }
        true
    }

    fn end_retries(&mut self, redraws: &[Redraw]) {
        self.retries.retain(|(node, _)| redraws.iter().all(|redraw| redraw.node != *node));
    }
}

/// Scrambles the seed first, so that hunts with neighbouring seeds share no inputs.
fn generator(seed: u64, index: u64) -> Rng {
    let scramble = |value| Rng::with_seed(value).u64(..);
    Rng::with_seed(scramble(scramble(seed) ^ index))
}
