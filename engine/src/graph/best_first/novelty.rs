//! Counted novelty, for best-first width search (Lipovetzky and Geffner, "Best-first width search:
//! exploration and exploitation in classical planning", 2017).
//!
//! The bits in which a state's bytes differ from those of the start stand for what has happened in
//! it. Among states with the same estimate, one is novel if it has such a bit that few others had.
//! Trying those first leads a search off a plateau, with no knowledge of the puzzle.

use crate::Reason;
use crate::limits::Account;
use crate::store::BudgetedVec;
use hashbrown::HashMap;

pub(super) struct Novelty {
    start: Option<Vec<u8>>,
    /// For each estimate, how many states have had each bit.
    counts: HashMap<(u64, u64), BudgetedVec<u16>>,
    account: Account,
}

impl Novelty {
    pub(super) fn new(account: &Account) -> Self {
        Self { start: None, counts: HashMap::new(), account: account.clone() }
    }

    /// Counts the `bytes` of a state with this `estimate`, and returns how many earlier ones had its
    /// rarest bit. The first state is the start.
    pub(super) fn count(&mut self, estimate: (u64, u64), bytes: &[u8]) -> Result<u16, Reason> {
        let start = self.start.get_or_insert_with(|| bytes.to_vec());
        start.resize(start.len().max(bytes.len()), 0);
        let counts = self.counts.entry(estimate).or_insert_with(|| BudgetedVec::new(&self.account));
        counts.get_or_pad(8 * bytes.len(), || 0)?;
        let mut rarest = u16::MAX;
        for ((byte, first), counts) in bytes.iter().zip(&*start).zip(counts.as_chunks_mut::<8>().0)
        {
            let mut changed = byte ^ first;
            while changed != 0 {
                let count = &mut counts[changed.trailing_zeros() as usize];
                rarest = rarest.min(*count);
                *count = count.saturating_add(1);
                changed &= changed - 1;
            }
        }
        Ok(rarest)
    }
}
