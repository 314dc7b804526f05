//! The reusable list that a game fills with moves, components or predecessors.

use std::ops::{Deref, DerefMut};

/// The list that [`GameState::moves`](crate::GameState::moves) fills.
pub type Moves<M> = List<M>;

/// A list that a game fills for a solver.
///
/// It arrives empty, and is used again for every state, so filling it does not allocate.
/// It dereferences to a slice, for sorting.
///
/// ```
/// let mut moves = gamesearch::Moves::new();
/// moves.extend([3, -1, 1, 2_i32]);
/// moves.sort_by_key(|step| step.abs());
/// moves.dedup_by_key(|step| step.abs());
/// moves.truncate(2);
/// assert_eq!(*moves, [-1, 2]);
/// ```
#[derive(Clone, Debug)]
pub struct List<T>(Vec<T>);

impl<T> List<T> {
    /// An empty list.
    #[inline(always)]
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds an item at the end.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    /// Keeps only the items that `keep` accepts, in order.
    #[inline(always)]
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// Keeps only the first `len` items.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Of neighbours with equal keys, keeps only the first.
    #[inline]
    pub fn dedup_by_key<K: PartialEq>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.0.dedup_by_key(|item| key(item));
    }

    /// Removes every item.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> List<T> {
    /// Takes every item out, in order.
    #[inline(always)]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.0.drain(..)
    }

    /// Replaces each item by what `change` makes of it.
    #[inline(always)]
    pub(crate) fn map_in_place(&mut self, change: impl FnMut(T) -> T) {
        self.0 = std::mem::take(&mut self.0).into_iter().map(change).collect();
    }
}

impl<T: Copy> List<T> {
    /// Adds the first `count` of `items`, without a branch for each.
    ///
    /// A game that looks its moves up in an array avoids one branch misprediction per state this
    /// way.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, count: usize, items: &[T; N]) {
        let len = self.0.len() + count;
        self.0.extend_from_slice(items);
        self.0.truncate(len);
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Extend<T> for List<T> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let items = items.into_iter();
        // For a few items, pushing one by one is faster than `Vec::extend`.
        if items.size_hint().0 > 64 {
            self.0.extend(items)
        } else {
            items.for_each(|item| self.push(item))
        }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
