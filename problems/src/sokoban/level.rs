//! What is fixed in a case.

use super::bound::Bound;
use super::floor::{Floor, Square, Squares};
use super::packing_order::PackingOrder;
use super::symmetry::Symmetry;
use std::sync::OnceLock;

/// What the answer counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Metric {
    /// A move is a walk and one push.
    Pushes,
    /// A move is one step, with a push or without.
    Steps,
}

/// The level as it was written, for drawing it.
#[derive(PartialEq)]
pub(super) struct Map {
    pub(super) width: usize,
    /// The symbol at each place of the grid, row after row.
    pub(super) symbols: Vec<u8>,
    /// The square at each place.
    pub(super) numbers: Vec<Square>,
}

/// The rules of one case.
pub struct Level {
    pub(super) map: Map,
    pub(super) metric: Metric,
    pub(super) floor: Floor,
    pub(super) targets: Squares,
    /// Whether the keeper's walls part a crate from the last target that it could have.
    pub(super) has_stray_crate: bool,
    pub(super) has_spare_targets: bool,
    /// They keep the crates of the start too, so that the packing order has them as well.
    pub(super) symmetries: Vec<Symmetry>,
    /// Where the crates and the keeper start.
    pub(super) start: (Squares, Square),
    /// Tables are made on first use, so that reading a large collection is quick.
    pub(super) bound: OnceLock<Box<Bound>>,
    pub(super) packing_order: OnceLock<Option<PackingOrder>>,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        let flags = |level: &Self| (level.metric, level.has_stray_crate, level.has_spare_targets);
        (&self.floor, &self.targets, flags(self)) == (&other.floor, &other.targets, flags(other))
            && self.symmetries == other.symmetries
    }
}

impl Level {
    #[inline]
    pub(super) fn bound(&self) -> &Bound {
        self.bound.get_or_init(|| Box::new(Bound::new(&self.floor, &self.targets)))
    }

    #[inline]
    pub(super) fn packing_order(&self) -> Option<&PackingOrder> {
        let (crates, keeper) = &self.start;
        let new = || PackingOrder::new(&self.floor, &self.targets, crates, *keeper);
        self.packing_order.get_or_init(new).as_ref()
    }
}
