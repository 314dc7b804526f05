//! A small cache of the values of small components, as they are cut off.
//!
//! A few small shapes make up much of all components. Looking them up as they are spares their
//! canonical forms and a trip to the memo, which is too large for the processor's cache.

const SLOTS: usize = 1 << 13;
/// The cache is made after this many misses, so that a small search does not wait for it.
const FIRST_MISSES: usize = SLOTS / 4;

pub(super) struct Scraps<S> {
    slots: Vec<Option<(S, u32)>>,
    misses: usize,
}

impl<S: Eq> Scraps<S> {
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), misses: 0 }
    }

    #[inline(always)]
    pub(super) fn get(&self, part: &S, hash: u64) -> Option<u32> {
        let (stored, value) = self.slots.get(hash as usize % SLOTS)?.as_ref()?;
        (stored == part).then_some(*value)
    }

    pub(super) fn set(&mut self, part: S, hash: u64, value: u32) {
        self.misses += 1;
        if self.misses >= FIRST_MISSES {
            self.slots.resize_with(SLOTS, || None);
            self.slots[hash as usize % SLOTS] = Some((part, value));
        }
    }
}
