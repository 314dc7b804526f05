//! Detects when the same parts are met over and over.
//!
//! Proving single values pays by leaving positions unsearched. Where each part is a child of dozens
//! of positions, as the heaps of a heap game are, hardly any is left out, and the many questions
//! about each cost more than its value.

use hashbrown::HashSet;

/// The different parts are counted from one in this many, picked by their hashes.
const SAMPLE: u64 = 64;
/// A game with more parts than this in the sample is taken not to be dense.
const MOST_SAMPLED: usize = 1 << 14;
/// Nothing is judged before this many parts have been met.
const LEAST_MET: u64 = 1 << 15;
/// A game is dense from this many meetings a part, and stays so down to half of them.
const MEETINGS: u64 = 24;

#[derive(Default)]
pub(super) struct Density {
    met: u64,
    sampled: HashSet<u64>,
    is_dense: bool,
    is_off: bool,
}

impl Density {
    /// Counts a meeting with the part that has this `hash`.
    #[inline(always)]
    pub(super) fn meet(&mut self, hash: u64) {
        self.met += 1;
        if (hash >> 20).is_multiple_of(SAMPLE) && !self.is_off {
            self.sample(hash);
        }
    }

    #[cold]
    fn sample(&mut self, hash: u64) {
        self.sampled.insert(hash);
        let meetings = if self.is_dense { MEETINGS / 2 } else { MEETINGS };
        self.is_dense = self.met >= LEAST_MET.max(meetings * SAMPLE * self.sampled.len() as u64);
        if self.sampled.len() > MOST_SAMPLED && !self.is_dense {
            self.turn_off();
        }
    }

    #[inline(always)]
    pub(super) fn is_dense(&self) -> bool {
        self.is_dense
    }

    pub(super) fn turn_off(&mut self) {
        *self = Self { is_off: true, ..Self::default() };
    }
}
