//! The usual hard forms of lists, words, grids and single numbers.

use super::seeded;
use crate::shape::bounds::Bounds;

/// The golden ratio's fraction, in units of 2^-64.
const GOLDEN_FRACTION: u128 = 0x9E37_79B9_7F4A_7C15;
/// Taken in this order, they give a product with about the most divisors for its size.
const FACTORS: [i64; 24] = [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41];

/// Where a value stands among those that are drawn together: a list, a grid, or a column down a repeat.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    pub len: usize,
    /// Those values are the rows from `first_row` of a table of this size.
    pub first_row: usize,
    pub width: usize,
    pub height: usize,
}

impl Place {
    pub fn in_line(index: usize, len: usize) -> Place {
        Place { index, len, first_row: 0, width: len, height: 1 }
    }

    pub fn column_and_row(self) -> (usize, usize) {
        (self.index % self.width, self.first_row + self.index / self.width)
    }
}

/// How values rise and fall through their whole range.
#[derive(Clone, Copy, PartialEq)]
pub enum Slope {
    Up,
    Down,
    Mountain,
    Valley,
    /// The lowest, the highest, the second lowest, and so on.
    Zigzag,
    /// Up, with the lowest last. As a permutation, that is one cycle.
    Rotated,
}

impl Slope {
    pub fn value(self, Place { index, len, .. }: Place, bounds: Bounds) -> i64 {
        let last = len - 1;
        let peak = if 2 * index <= last { 2 * index } else { 2 * (last - index) + 1 };
        let rank = match self {
            Slope::Up => index,
            Slope::Down => last - index,
            Slope::Mountain => peak,
            Slope::Valley => last - peak,
            Slope::Zigzag if index % 2 == 0 => index / 2,
            Slope::Zigzag => last - index / 2,
            Slope::Rotated => (index + 1) % len,
        };
        let distance = u128::from(bounds.span()) * rank as u128 / last.max(1) as u128;
        bounds.low.saturating_add_unsigned(distance as u64)
    }
}

/// Which places have the second of two values. In a grid, the first is the floor and the second the wall.
#[derive(Clone, Copy, PartialEq)]
pub enum Mask {
    Last,
    First,
    Middle,
    SecondHalf,
    Alternating,
    Fibonacci,
    ThueMorse,
    /// About one place in this many.
    Scattered(u32),
    Checkerboard,
    /// One corridor, to and fro.
    Snake,
    Spiral,
    Rings,
    /// Corridors with many dead ends and no cycle.
    Maze,
}

impl Mask {
    pub fn has_second(self, place: Place, seed: u64) -> bool {
        let Place { index, len, width, height, .. } = place;
        let (x, y) = place.column_and_row();
        let chance = |x: usize, y: usize, odds| seeded(seed, (y * width + x) as u64).u32(..odds) == 0;
        let ring = x.min(y).min(width - 1 - x).min(height - 1 - y);
        match self {
            Mask::Last => index == len - 1,
            Mask::First => index == 0,
            Mask::Middle => index == len / 2,
            Mask::SecondHalf => index >= len / 2,
            Mask::Alternating => index % 2 == 1,
            Mask::Fibonacci => {
                let floor = |count: usize| (count as u128 * GOLDEN_FRACTION) >> u64::BITS;
                floor(index + 2) == floor(index + 1)
            }
            Mask::ThueMorse => index.count_ones() % 2 == 1,
            Mask::Scattered(odds) => chance(x, y, odds),
            Mask::Checkerboard => (x + y) % 2 == 1,
            Mask::Snake => y % 2 == 1 && x != if y % 4 == 1 { width - 1 } else { 0 },
            Mask::Spiral => (ring % 2 == 1) != (x == ring && y == ring + 1),
            Mask::Rings => ring % 2 == 1,
            // Each room, at an even column and row, opens either to the left or upward.
            Mask::Maze => {
                let opens_left = |x, y| y == 0 || (x > 0 && chance(x, y, 2));
                match (x % 2, y % 2) {
                    (0, 0) => false,
                    (1, 0) => !opens_left(x + 1, y),
                    (0, _) => opens_left(x, y + 1),
                    _ => true,
                }
            }
        }
    }
}

/// The two values of a `Mask`. A shape does not say which letter is the wall, so each gets its turn.
#[derive(Clone, Copy, PartialEq)]
pub enum TwoValues {
    LowAndNext,
    NextAndLow,
    LowAndHigh,
    HighAndLow,
}

impl TwoValues {
    pub fn within(self, bounds: Bounds) -> [i64; 2] {
        let next = bounds.clamp(bounds.low.saturating_add(1));
        match self {
            TwoValues::LowAndNext => [bounds.low, next],
            TwoValues::NextAndLow => [next, bounds.low],
            TwoValues::LowAndHigh => [bounds.low, bounds.high],
            TwoValues::HighAndLow => [bounds.high, bounds.low],
        }
    }
}

/// A large number on which arithmetic takes long or goes wrong.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HardNumber {
    Prime,
    ManyDivisors,
    PowerOfTwo,
    AllOnes,
}

impl HardNumber {
    /// The result may lie above a `high` of less than 2.
    pub fn up_to(self, high: i64) -> i64 {
        let high = high.max(2);
        match self {
            HardNumber::Prime => (2..=high).rev().find(|number| is_probable_prime(*number)).unwrap_or(2),
            HardNumber::ManyDivisors => FACTORS.iter().fold(1, |product: i64, factor| {
                product.checked_mul(*factor).filter(|more| *more <= high).unwrap_or(product)
            }),
            HardNumber::PowerOfTwo => 1 << high.ilog2(),
            HardNumber::AllOnes => ((1u64 << (high as u64 + 1).ilog2()) - 1) as i64,
        }
    }
}

/// Fermat's test. The rare number that fools it is as valid a value as a prime.
fn is_probable_prime(number: i64) -> bool {
    let modulus = number as u128;
    [2, 3, 5, 7].into_iter().all(|base: u128| {
        let bits = (0..u64::BITS).rev().map(|bit| (modulus - 1) >> bit & 1);
        let power = bits.fold(1, |power, bit| power * power % modulus * base.pow(bit as u32) % modulus);
        base == modulus || power == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(mask: Mask, width: usize, height: usize) -> Vec<String> {
        let place = |index| Place { index, len: width * height, first_row: 0, width, height };
        let cell = |index| if mask.has_second(place(index), 1) { '#' } else { '.' };
        (0..height).map(|y| (y * width..(y + 1) * width).map(cell).collect()).collect()
    }

    #[test]
    fn words_and_grids_have_their_known_forms() {
        assert_eq!(drawn(Mask::Fibonacci, 13, 1), [".#..#.#..#..#"]);
        assert_eq!(drawn(Mask::ThueMorse, 8, 1), [".##.#..#"]);
        assert_eq!(drawn(Mask::Snake, 3, 5), ["...", "##.", "...", ".##", "..."]);
        assert_eq!(drawn(Mask::Spiral, 5, 5), [".....", "####.", "...#.", ".###.", "....."]);
    }

    #[test]
    fn a_maze_has_one_opening_fewer_than_rooms() {
        let floor = drawn(Mask::Maze, 9, 7).concat().matches('.').count();
        assert_eq!(floor, 2 * 5 * 4 - 1);
    }

    #[test]
    fn each_slope_takes_every_rank_once() {
        use Slope::*;
        for (slope, len) in [Up, Down, Mountain, Valley, Zigzag, Rotated].into_iter().zip([1, 2, 5, 6, 7, 8])
        {
            let value = |index| slope.value(Place::in_line(index, len), Bounds::indexes(len));
            let mut ranks: Vec<i64> = (0..len).map(value).collect();
            ranks.sort_unstable();
            assert_eq!(ranks, Vec::from_iter(0..len as i64));
        }
    }

    #[test]
    fn hard_numbers_are_the_known_ones() {
        use HardNumber::*;
        let all = |high| [Prime, ManyDivisors, PowerOfTwo, AllOnes].map(|kind| kind.up_to(high));
        assert_eq!(all(1_000_000_000), [999_999_937, 735_134_400, 1 << 29, (1 << 29) - 1]);
        assert_eq!(all(7), [7, 6, 4, 7]);
        assert_eq!((Prime.up_to(i64::MAX), AllOnes.up_to(i64::MAX)), (i64::MAX - 24, i64::MAX));
    }
}
