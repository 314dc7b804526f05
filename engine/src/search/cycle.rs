//! Cycle detection for the depth-first solvers, by doubling as in Brent's algorithm.
//!
//! A depth-first search that enters a cycle goes ever deeper. So the path is searched for a repeat
//! only when its depth has doubled, and games without cycles pay next to nothing.

use crate::limits::Meter;
use crate::store::hash_of;
use crate::{GameState, Reason, Stop};
use hashbrown::HashTable;
use std::fmt::Debug;

const MOST_SHOWN: usize = 8;

pub(super) struct CycleWatch {
    next_depth: usize,
}

impl CycleWatch {
    pub(super) fn new() -> Self {
        Self { next_depth: 128 }
    }

    /// Fails, showing the cycle, if a state repeats on a path that is deeper than ever.
    #[inline]
    pub(super) fn check<F, S: GameState>(
        &mut self,
        path: &[F],
        state_of: impl Fn(&F) -> &S,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        if path.len() < self.next_depth {
            return Ok(());
        }
        self.next_depth *= 2;
        let at = |depth: usize| state_of(&path[depth]);
        let hash = |depth: usize| hash_of(at(depth));
        match first_repeat(path.len(), &hash, &|one, other| at(one) == at(other), meter)? {
            Some((first, again)) => Err(describe(first, again, &|depth| at(depth))),
            None => Ok(()),
        }
    }
}

/// The depths of the first state on a path that repeats an earlier one, that one first.
#[cold]
fn first_repeat(
    len: usize,
    hash: &dyn Fn(usize) -> u64,
    are_equal: &dyn Fn(usize, usize) -> bool,
    meter: &Meter<'_>,
) -> Result<Option<(usize, usize)>, Reason> {
    // A table takes at most three slots an entry, each with a control byte.
    let _paid = meter.reserve((3 * len * (size_of::<usize>() + 1)) as u64)?;
    let mut depths = HashTable::with_capacity(len);
    for depth in 0..len {
        meter.check_step(depth)?;
        if let Some(&first) = depths.find(hash(depth), |&first| are_equal(first, depth)) {
            return Ok(Some((first, depth)));
        }
        depths.insert_unique(hash(depth), depth, |&depth| hash(depth));
    }
    Ok(None)
}

#[cold]
pub(super) fn describe<'s>(
    first: usize,
    again: usize,
    state_at: &dyn Fn(usize) -> &'s dyn Debug,
) -> Stop {
    let shown = (first..again).take(MOST_SHOWN);
    let shown: String = shown.map(|depth| format!("{:?} -> ", state_at(depth))).collect();
    let gap = if again - first > MOST_SHOWN { "... -> " } else { "" };
    Stop::explained(Reason::Cycle, format!("{shown}{gap}{:?}", state_at(again)))
}
