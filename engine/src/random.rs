//! A seeded random number generator whose output is reproducible.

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

    /// A random integer in `range`. The result does not depend on the integer type.
    ///
    /// # Panics
    ///
    /// If the range is empty, or holds more than 2⁶⁴ numbers.
    #[inline]
    pub fn number<T: TryInto<i128> + TryFrom<i128>>(&mut self, range: RangeInclusive<T>) -> T {
        let (low, high) = range.into_inner();
        let pick = || {
            let (low, high): (i128, i128) = (low.try_into().ok()?, high.try_into().ok()?);
            let width = u128::from(u64::try_from(high.checked_sub(low)?).ok()?) + 1;
            T::try_from(low + ((u128::from(self.0.next_u64()) * width) >> 64) as i128).ok()
        };
        pick().expect("the range of a random number is empty, or too wide")
    }

    /// An index into something of length `len`, which must not be 0.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        ((u128::from(self.0.next_u64()) * len as u128) >> 64) as usize
    }

    /// Returns true with a probability of `percent` in a hundred.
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
