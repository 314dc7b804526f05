//! The periodicity theorem of Guy and Smith.
//!
//! Let a move take at most t tokens, and let the values repeat with period p from heap v ≥ 1 on.
//! If they do so through the first 2(v + p) + t heaps, they do so for ever. Where heaps never
//! split, a value depends only on the t before it, and v + p + t heaps are enough.

use super::rule::{HeapRule, Kind};
use crate::Reason;
use crate::limits::Meter;
use crate::store::BudgetedVec;

#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    pub(super) start: u64,
    pub(super) length: u64,
}

impl Period {
    /// The least period that `values` prove, found by the Z algorithm run from their end.
    pub(super) fn prove(
        rule: &HeapRule,
        values: &[u32],
        meter: &Meter<'_>,
    ) -> Result<Option<Self>, Reason> {
        if rule.kind != Kind::Octal {
            return Ok(None);
        }
        let (len, taken) = (values.len(), rule.most_taken());
        let copies = if rule.takes[2].is_empty() { 1 } else { 2 };
        let from_end = |back: usize| values[len - 1 - back];
        let longest = len.saturating_sub(taken) / copies;
        // For each shift, how many values at the end equal those that far before them.
        let mut matches = BudgetedVec::filled(longest, || 0_usize, meter)?;
        let (mut anchor, mut reach) = (0, 0);
        for shift in 1..longest {
            meter.check_step(shift)?;
            let mut run =
                if shift < reach { matches[shift - anchor].min(reach - shift) } else { 0 };
            while shift + run < len && from_end(run) == from_end(shift + run) {
                run += 1;
            }
            matches[shift] = run;
            if shift + run > reach {
                (anchor, reach) = (shift, shift + run);
            }
            let start = len - shift - run;
            if start.max(1) + shift <= longest {
                return Ok(Some(Self { start: start as u64, length: shift as u64 }));
            }
        }
        Ok(None)
    }
}
