use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

/// The list that [`GameState::moves`](crate::GameState::moves) fills.
pub type Moves<M> = List<M>;

/// A list that a game fills for a solver.
///
/// It arrives empty, and is used again for every state, so filling it does not allocate.
/// It dereferences to a slice, for sorting.
#[derive(Clone, Debug)]
pub struct List<T>(SmallVec<[T; 16]>);

impl<T> List<T> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    /// Keeps only the items that `keep` accepts, in order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|item| keep(item));
    }

    /// Removes every item.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T: Copy> List<T> {
    /// Adds the first `count` of `items`, without a branch for each.
    ///
    /// A game that keeps its moves in a table saves a mispredicted jump a state this way.
    #[inline]
    pub fn push_first<const N: usize>(&mut self, count: usize, items: [T; N]) {
        let len = self.0.len() + count;
        for item in items {
            self.0.push(item);
        }
        self.0.truncate(len);
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Extend<T> for List<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
