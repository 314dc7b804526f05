//! The reusable list that a game fills with moves, components or predecessors.

use std::any::type_name;
use std::fmt;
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
#[derive(Clone)]
pub struct List<T> {
    items: Vec<T>,
    inquiry: Inquiry,
}

/// A solver's question whether a state has a hook of its own.
#[derive(Clone, Copy)]
enum Inquiry {
    None,
    /// The question is about the type with this name.
    About(&'static str),
    IsDefault,
}

impl<T> List<T> {
    /// An empty list.
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: Vec::new(), inquiry: Inquiry::None }
    }

    /// Adds an item at the end.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Keeps only the items that `keep` accepts, in order.
    #[inline(always)]
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Keeps only the first `len` items.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Of neighbours with equal keys, keeps only the first.
    #[inline]
    pub fn dedup_by_key<K: PartialEq>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.items.dedup_by_key(|item| key(item));
    }

    /// Removes every item.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> List<T> {
    /// Refills the list by a `hook` of the state `S`. Returns false, with nothing listed, if that
    /// hook is only the default, which the solver can do better by itself.
    #[inline(always)]
    pub(super) fn refill_by<S>(&mut self, hook: impl FnOnce(&mut Self)) -> bool {
        self.items.clear();
        self.inquiry = Inquiry::About(type_name::<S>());
        hook(self);
        !matches!(std::mem::replace(&mut self.inquiry, Inquiry::None), Inquiry::IsDefault)
    }

    /// Called by a default hook of `S`. Returns true if the list was [asked](Self::refill_by) for
    /// that state's own hook, and not for one that passes the list on to `S`.
    #[inline(always)]
    pub(super) fn declines_default<S>(&mut self) -> bool {
        let is_asked = matches!(self.inquiry, Inquiry::About(name) if name == type_name::<S>());
        if is_asked {
            self.inquiry = Inquiry::IsDefault;
        }
        is_asked
    }

    /// Takes every item out, in order.
    #[inline(always)]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.items.drain(..)
    }

    /// Replaces each item by what `change` makes of it.
    #[inline(always)]
    pub(crate) fn map_in_place(&mut self, change: impl FnMut(T) -> T) {
        self.items = std::mem::take(&mut self.items).into_iter().map(change).collect();
    }
}

impl<T: Copy> List<T> {
    /// Adds the first `count` of `items`, without a branch for each.
    ///
    /// A game that looks its moves up in an array avoids one branch misprediction per state this
    /// way.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, count: usize, items: &[T; N]) {
        let len = self.items.len() + count;
        self.items.extend_from_slice(items);
        self.items.truncate(len);
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("List").field(&self.items).finish()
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
            self.items.extend(items)
        } else {
            items.for_each(|item| self.push(item))
        }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
