use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use std::ops::RangeInclusive;

/// Random numbers that depend only on their seed: the same on every machine, in every release.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// The sequence with this seed.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of many independent sequences with this seed.
    pub(crate) fn stream(seed: u64, stream: u64) -> Self {
        // PCG streams that share a state are correlated, so the stream alters the state too.
        Self(Pcg32::new(seed ^ stream.wrapping_mul(0x9E37_79B9_7F4A_7C15), stream))
    }

    /// A number in `range`, which must not be empty.
    #[inline]
    pub fn number(&mut self, range: RangeInclusive<u32>) -> u32 {
        let (low, high) = range.into_inner();
        assert!(low <= high, "there is no number from {low} to {high}");
        let width = u128::from(high - low) + 1;
        low + ((u128::from(self.0.next_u64()) * width) >> 64) as u32
    }

    /// An index into something of length `len`, which must not be 0.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        ((u128::from(self.0.next_u64()) * len as u128) >> 64) as usize
    }

    /// True `percent` times in a hundred.
    #[inline]
    pub fn chance(&mut self, percent: u32) -> bool {
        self.number(0..=99) < percent
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
