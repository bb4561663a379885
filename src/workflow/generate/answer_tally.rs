//! Counts the kinds of answer among a group's cases, to tell whether another case would add anything.

use std::collections::HashMap;

/// An answer is of one token's kind if that makes up this many tenths of it.
const TENTHS_OF_ONE_TOKEN: usize = 9;
/// An answer with this many tokens had room to vary.
const MANY_TOKENS: usize = 10;
/// No kind should have more than one case in this many, if there are that many kinds.
const MOST_SHARES: usize = 5;
/// The same for all the long answers of one token together.
const SHARES_OF_MONOTONOUS: usize = 3;

/// What an answer tells. `NO` and a thousand times `NO` tell the same.
#[derive(Clone, Copy)]
pub struct AnswerKind {
    digest: blake3::Hash,
    /// It repeats one token nearly throughout.
    is_monotonous: bool,
}

impl AnswerKind {
    pub fn of(answer: &[u8]) -> Self {
        let tokens = || answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        // Boyer and Moore's vote leaves the token that is in the majority, if one is.
        let (leader, _) = tokens().fold((&b""[..], 0usize), |(leader, lead), token| match lead {
            0 => (token, 1),
            _ if token == leader => (leader, lead + 1),
            _ => (leader, lead - 1),
        });
        let (all, leading) = (tokens().count(), tokens().filter(|token| *token == leader).count());
        if leading * 10 >= all * TENTHS_OF_ONE_TOKEN {
            return Self { digest: blake3::hash(leader), is_monotonous: all >= MANY_TOKENS };
        }
        Self { digest: blake3::hash(&tokens().collect::<Vec<_>>().join(&b' ')), is_monotonous: false }
    }
}

#[derive(Default)]
pub struct AnswerTally {
    counts: HashMap<blake3::Hash, usize>,
    monotonous: usize,
    total: usize,
}

impl AnswerTally {
    pub fn add(&mut self, kind: AnswerKind) {
        *self.counts.entry(kind.digest).or_default() += 1;
        self.monotonous += usize::from(kind.is_monotonous);
        self.total += 1;
    }

    /// How far that kind already is beyond its share of the cases. At 0, another is welcome.
    pub fn excess(&self, kind: AnswerKind) -> usize {
        let shares = if kind.is_monotonous { MOST_SHARES } else { self.counts.len().clamp(2, MOST_SHARES) };
        let count = self.counts.get(&kind.digest).copied().unwrap_or(0);
        let of_all_monotonous = self.monotonous.saturating_sub((self.total / SHARES_OF_MONOTONOUS).max(1));
        let of_kind = count.saturating_sub((self.total / shares).max(1));
        of_kind.max(if kind.is_monotonous { of_all_monotonous } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excess(earlier: &[&str], answer: &str) -> usize {
        let mut tally = AnswerTally::default();
        earlier.iter().for_each(|answer| tally.add(AnswerKind::of(answer.as_bytes())));
        tally.excess(AnswerKind::of(answer.as_bytes()))
    }

    #[test]
    fn two_answers_may_each_have_half_of_the_cases() {
        assert_eq!(excess(&["NO"], "NO"), 0);
        assert_eq!(excess(&["NO\n", "NO\r\n"], "NO"), 1);
        assert_eq!(excess(&["NO", "NO", "YES", "YES"], "NO"), 0);
        assert_eq!(excess(&["NO", "NO", "NO", "YES"], "NO"), 1);
        assert_eq!(excess(&["NO", "NO", "NO", "YES"], "YES"), 0);
    }

    #[test]
    fn among_many_answers_none_may_have_more_than_a_fifth() {
        assert_eq!(excess(&["-1", "-1", "3", "4", "5", "6"], "-1"), 1);
        assert_eq!(excess(&["1 2", "1 2", "3", "4", "5", "6"], "1\n2\n"), 1);
        assert_eq!(excess(&["1 2", "1 2", "3", "4", "5", "6"], "12"), 0);
    }

    #[test]
    fn an_answer_that_is_nearly_all_one_token_counts_as_that_token() {
        let (nearly, mixed) = ("0 ".repeat(19) + "7", "0 0 0 7 ".repeat(5));
        assert_eq!(excess(&["0", "0 0", "0 0 0", "5"], &nearly), 2);
        assert_eq!(excess(&["0", "0 0", "0 0 0", "5"], &mixed), 0);
        assert_eq!(excess(&["", "\n"], ""), 1);
    }

    #[test]
    fn long_answers_of_one_token_have_a_third_between_them() {
        let [ones, twos, threes] = ["1 ", "2 ", "3 "].map(|token| token.repeat(10));
        assert_eq!(excess(&[&ones, "4 5"], &twos), 0);
        assert_eq!(excess(&[&ones, &twos, "4 5"], &threes), 1);
        assert_eq!(excess(&[&ones, &twos, "4 5"], "3"), 0);
    }
}
