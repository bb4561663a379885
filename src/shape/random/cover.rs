//! Chooses a level for each of some factors, row after row, so that every two levels come together soon.
//!
//! Each level has a weight, and a pair of levels is worth the product of theirs. A row starts from the least
//! used levels, and each factor in turn then takes the level that adds the most that no earlier row has. So
//! every prefix of the rows is a good choice, and the rows go on for as long as they are asked for.

use std::cmp::Reverse;

/// What a level that no row has yet is worth for each unit of its weight, besides its pairs.
const WORTH_OF_UNUSED: u32 = 6;
const PASSES: usize = 2;

/// A factor, and one of its levels.
type Choice = (usize, usize);

pub struct PairCover {
    /// By factor and level. A level that weighs nothing is only in the rows that are given.
    weights: Vec<Vec<u32>>,
    uses: Vec<Vec<u32>>,
    /// The levels of all factors are numbered in a row. These are the numbers of each factor's first.
    firsts: Vec<usize>,
    /// By the numbers of two levels.
    is_covered: Vec<Vec<bool>>,
    rows: Vec<Vec<usize>>,
}

impl PairCover {
    /// It starts with the `given` rows.
    pub fn new(weights: Vec<Vec<u32>>, given: Vec<Vec<usize>>) -> Self {
        let uses = weights.iter().map(|levels| vec![0; levels.len()]).collect();
        let firsts = (0..weights.len()).map(|factor| weights[..factor].iter().map(Vec::len).sum()).collect();
        let levels = weights.iter().map(Vec::len).sum();
        let is_covered = vec![vec![false; levels]; levels];
        let mut cover = Self { weights, uses, firsts, is_covered, rows: Vec::new() };
        given.into_iter().for_each(|row| cover.add(row));
        cover
    }

    pub fn row(&mut self, index: usize) -> &[usize] {
        while self.rows.len() <= index {
            let row = self.next_row();
            self.add(row);
        }
        &self.rows[index]
    }

    fn add(&mut self, row: Vec<usize>) {
        for (factor, &level) in row.iter().enumerate() {
            self.uses[factor][level] += 1;
            for (first, other) in self.firsts.iter().zip(&row) {
                self.is_covered[self.firsts[factor] + level][first + other] = true;
            }
        }
        self.rows.push(row);
    }

    fn covers(&self, one: Choice, other: Choice) -> bool {
        self.is_covered[self.firsts[one.0] + one.1][self.firsts[other.0] + other.1]
    }

    fn next_row(&self) -> Vec<usize> {
        let factors = 0..self.weights.len();
        let least_used: Vec<usize> = factors.clone().map(|factor| self.best_level(factor, |_| 0)).collect();
        let row = self.improved(least_used.clone());
        if factors.clone().any(|factor| self.gain(&row, (factor, row[factor])) > 0) {
            return row;
        }
        // The last pairs may each need two factors to change at once.
        let choices = || factors.clone().flat_map(|factor| self.levels(factor).map(move |it| (factor, it)));
        let mut pairs = choices().flat_map(|one| choices().map(move |other| (one, other)));
        let missing = pairs.find(|pair| pair.0.0 < pair.1.0 && !self.covers(pair.0, pair.1));
        let mut row = least_used;
        missing.into_iter().flat_map(<[Choice; 2]>::from).for_each(|(factor, level)| row[factor] = level);
        self.improved(row)
    }

    fn improved(&self, mut row: Vec<usize>) -> Vec<usize> {
        // The factor that chooses last has the least choice, so that passes round.
        for turn in 0..PASSES * row.len() {
            let factor = (self.rows.len() + turn) % row.len();
            row[factor] = self.best_level(factor, |level| self.gain(&row, (factor, level)));
        }
        row
    }

    fn levels(&self, factor: usize) -> impl Iterator<Item = usize> {
        (0..self.weights[factor].len()).filter(move |level| self.weights[factor][*level] > 0)
    }

    /// Of those with the same gain, the one that is least used for its weight.
    fn best_level(&self, factor: usize, gain: impl Fn(usize) -> u32) -> usize {
        let usage = |level: usize| u64::from(self.uses[factor][level] * 2 + 1) * 360;
        let rank =
            |level: &usize| (Reverse(gain(*level)), usage(*level) / u64::from(self.weights[factor][*level]));
        self.levels(factor).min_by_key(rank).unwrap_or(0)
    }

    /// What `choice` adds, beside the other factors of `row`.
    fn gain(&self, row: &[usize], choice: Choice) -> u32 {
        let (factor, level) = choice;
        let is_new = |other: &Choice| other.0 != factor && !self.covers(choice, *other);
        let partners = row.iter().copied().enumerate().filter(is_new);
        let unused = if self.uses[factor][level] == 0 { WORTH_OF_UNUSED * row.len() as u32 } else { 0 };
        self.weights[factor][level] * (unused + partners.map(|(it, at)| self.weights[it][at]).sum::<u32>())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_pair_comes_within_little_more_than_the_fewest_rows() {
        for sizes in [&[8, 11][..], &[3, 3, 3, 3], &[20, 4, 9, 4, 3, 20], &[1, 5]] {
            let weights = sizes.iter().map(|size| (0..*size).map(|level| 1 + level % 3).collect()).collect();
            let mut cover = PairCover::new(weights, Vec::new());
            let pairs = || (0..sizes.len()).flat_map(|b| (0..b).map(move |a| (sizes[a] * sizes[b]) as usize));
            cover.row(pairs().max().unwrap() * 3 / 2);
            let pairs_of = |row: &Vec<usize>| {
                Vec::from_iter((0..row.len()).flat_map(|b| (0..b).map(move |a| [a, row[a], b, row[b]])))
            };
            let covered: HashSet<_> = cover.rows.iter().flat_map(pairs_of).collect();
            assert_eq!(covered.len(), pairs().sum::<usize>(), "{sizes:?}");
        }
    }

    #[test]
    fn a_lone_factor_takes_its_levels_by_their_weights() {
        let mut cover = PairCover::new(vec![vec![0, 1, 3]], vec![vec![0]]);
        let levels: Vec<usize> = (0..9).map(|row| cover.row(row)[0]).collect();
        assert_eq!(levels[..3], [0, 2, 1]);
        assert_eq!([0, 1, 2].map(|level| levels.iter().filter(|it| **it == level).count()), [1, 2, 6]);
    }
}
