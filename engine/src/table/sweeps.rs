//! Solves a game with cycles by value iteration, which needs neither predecessors nor stored edges.
//!
//! Every state starts as if play never ended. A sweep gives each the best of its moves, in place.
//! Wins, losses and solutions only appear and get shorter, and after n sweeps all that take up to
//! n moves are exact.

use super::walker::{Solving, Walker, edges};
use crate::Reason;
use crate::table::format::{Entry, ValueKind, Values};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Runs the given range of sweeps, numbered from 0. Returns true if the values have converged.
pub(super) fn solve(
    job: &Solving<'_>,
    values: &Values,
    sweeps: Range<u64>,
    has_unit_costs: bool,
) -> Result<bool, Reason> {
    let (kind, endless) = (job.kind, job.kind.endless());
    let counts_moves = kind != ValueKind::Cost || has_unit_costs;
    for sweep in sweeps {
        let has_changed = AtomicBool::new(false);
        job.each_state(&|walker, state| {
            let old = values.value(values.load(state), &mut walker.palette);
            if counts_moves && old.is_some_and(|old| old != endless && old.moves() <= sweep) {
                return Ok(());
            }
            let node = walker.expand(state)?;
            values.prefetch(&walker.numbers);
            let Walker { numbers, steps, palette, .. } = walker;
            let moves = edges(numbers, &steps.labels).map(|(child, label)| {
                kind.before(values.value(values.load(child), palette).unwrap_or(endless), label)
            });
            let new = node.ending.or_else(|| moves.max()).unwrap_or(endless);
            if new != old.unwrap_or(endless) {
                values.store(state, values.cell_of(Entry::exact(new), palette)?);
                if !has_changed.load(Relaxed) {
                    has_changed.store(true, Relaxed);
                }
            }
            Ok(())
        })?;
        if !has_changed.into_inner() {
            return Ok(true);
        }
    }
    Ok(false)
}
