//! The random numbers behind every input. They are computed here, with integers only, so that a
//! seed means the same on every machine and with every release of our dependencies.

use std::ops::{Range, RangeInclusive};

/// The two constants of the wyrand generator.
const STEP: u64 = 0x2d35_8dcc_aa6c_78a5;
const MASK: u64 = 0x8bb8_4b93_962e_acc9;

pub struct Rng {
    state: u64,
}

impl Rng {
    /// Scrambles the seed first, so that neighbouring seeds share no inputs.
    pub fn new(seed: u64, index: u64) -> Rng {
        let scramble = |state| Rng { state }.next();
        Rng { state: scramble(scramble(seed) ^ index) }
    }

    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(STEP);
        let product = u128::from(self.state) * u128::from(self.state ^ MASK);
        (product >> u64::BITS) as u64 ^ product as u64
    }

    /// Scales `bits` random bits to `0..=most`. The few that would favour some values are drawn again.
    fn up_to(&mut self, most: u64, bits: u32) -> u64 {
        let count = u128::from(most) + 1;
        let all_bits = (1 << bits) - 1;
        loop {
            let scaled = (u128::from(self.next()) & all_bits) * count;
            let fraction = scaled & all_bits;
            if fraction >= count || fraction >= (all_bits + 1) % count {
                return (scaled >> bits) as u64;
            }
        }
    }

    pub fn bool(&mut self) -> bool {
        self.next().is_multiple_of(2)
    }

    pub fn u16(&mut self) -> u16 {
        self.next() as u16
    }

    pub fn u32(&mut self, range: Range<u32>) -> u32 {
        range.start + self.up_to((range.end - range.start - 1).into(), u32::BITS) as u32
    }

    pub fn u64(&mut self, range: RangeInclusive<u64>) -> u64 {
        range.start() + self.up_to(range.end() - range.start(), u64::BITS)
    }

    pub fn below(&mut self, count: u64) -> u64 {
        self.u64(0..=count - 1)
    }

    pub fn i64(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start().wrapping_add_unsigned(self.up_to(range.end().abs_diff(*range.start()), u64::BITS))
    }
}
