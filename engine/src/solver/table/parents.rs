//! The edges of a game in reverse, for one that has few and no hook to list them.

use super::walker::{Job, Walker};
use crate::Reason;
use crate::store::BudgetedVec;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(super) struct Parents {
    /// Where each state's parents begin, and where the last one's end.
    offsets: BudgetedVec<AtomicU32>,
    parents: BudgetedVec<AtomicU32>,
    /// The label of each edge, unless all have the `usual` one.
    labels: BudgetedVec<AtomicU32>,
    usual: u32,
}

impl Parents {
    /// Makes every move twice, to count and to place it. There are at most `edges`.
    pub(super) fn list(job: &Job<'_>, edges: u64, only_label: Option<u32>) -> Result<Self, Reason> {
        let edges = u32::try_from(edges).or(Err(Reason::Memory))? as usize;
        let zeros = |len: usize| BudgetedVec::filled(len, AtomicU32::default, job.meter);
        let (parents, labels) =
            (zeros(edges)?, zeros(if only_label.is_some() { 0 } else { edges })?);
        let mut offsets = zeros(job.index.len() + 1)?;
        job.each_state(&|walker, state| {
            walker.expand(state)?;
            walker.edges().for_each(|(child, _)| _ = offsets[child].fetch_add(1, Relaxed));
            Ok(())
        })?;
        let mut total = 0;
        for offset in offsets.iter_mut().map(AtomicU32::get_mut) {
            total += *offset;
            *offset = total;
        }
        job.each_state(&|walker, state| {
            walker.expand(state)?;
            for (child, label) in walker.edges() {
                let edge = offsets[child].fetch_sub(1, Relaxed).wrapping_sub(1) as usize;
                parents.get(edge).ok_or(Reason::UnsoundHook)?.store(state as u32, Relaxed);
                labels.get(edge).inspect(|place| place.store(label, Relaxed));
            }
            Ok(())
        })?;
        Ok(Self { offsets, parents, labels, usual: only_label.unwrap_or(0) })
    }

    /// Puts the parents of `state` in the walker, as its hook would.
    pub(super) fn retract(&self, state: usize, walker: &mut Walker<'_>) {
        let [start, end] = [state, state + 1].map(|at| self.offsets[at].load(Relaxed) as usize);
        walker.numbers.clear();
        walker.numbers.extend(self.parents[start..end].iter().map(|parent| parent.load(Relaxed)));
        let label =
            |edge: usize| self.labels.get(edge).map_or(self.usual, |label| label.load(Relaxed));
        walker.steps.labels.clear();
        walker.steps.labels.extend((start..end).map(label));
    }
}
