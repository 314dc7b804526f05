//! The keys of a tablebase: the ranks of states, or else their packed bytes.

/// Keys are ordered as numbers, or as strings of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StateKey<'k> {
    Rank(u64),
    Bytes(&'k [u8]),
}

/// A short list of keys, either all ranks or all byte strings.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyList {
    pub(crate) ranks: Vec<u64>,
    pub(super) bytes: Vec<u8>,
    pub(super) ends: Vec<usize>,
}

impl KeyList {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ranks.len() + self.ends.len()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.ranks.clear();
        self.bytes.clear();
        self.ends.clear();
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> StateKey<'_> {
        if let Some(&rank) = self.ranks.get(at) {
            return StateKey::Rank(rank);
        }
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        StateKey::Bytes(&self.bytes[start..self.ends[at]])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = StateKey<'_>> {
        (0..self.len()).map(|at| self.get(at))
    }

    pub(crate) fn push(&mut self, key: StateKey<'_>) {
        match key {
            StateKey::Rank(rank) => self.ranks.push(rank),
            StateKey::Bytes(bytes) => {
                self.bytes.extend_from_slice(bytes);
                self.ends.push(self.bytes.len());
            }
        }
    }

    /// How many keys of a sorted list are not above `key`.
    pub(crate) fn count_up_to(&self, key: StateKey<'_>) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) <= key { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Its approximate size in bytes.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len() + 8 * self.len()
    }
}
