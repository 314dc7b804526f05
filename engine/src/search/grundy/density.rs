//! Detects a dense game: one in which the same components recur over and over.
//!
//! Testing single values saves work by leaving positions unsearched. If each component is a child
//! of dozens of positions, as in a heap game, hardly any is skipped, and the repeated tests cost
//! more than computing its value.

use hashbrown::HashSet;

/// Distinct components are counted on a sample of one in this many, chosen by hash.
const SAMPLE: u64 = 64;
/// A game with more parts than this in the sample is taken not to be dense.
const MOST_SAMPLED: usize = 1 << 14;
/// Nothing is judged before this many parts have been met.
const LEAST_MET: u64 = 1 << 15;
/// A game becomes dense at this many occurrences per component, and stays so down to half as many.
const MEETINGS: u64 = 24;

#[derive(Default)]
pub(super) struct Density {
    met: u64,
    sampled: HashSet<u64>,
    is_dense: bool,
    is_off: bool,
}

impl Density {
    /// Counts an occurrence of the component that has this `hash`.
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
