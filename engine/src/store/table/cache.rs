//! Keeps the decoded blocks of a table's file from one look-up to the next.

use super::block::Block;
use crate::limits::{Account, Reservation};
use hashbrown::HashMap;
use std::sync::Arc;

/// The cache may take this much without asking the memory budget.
const FREE_BYTES: u64 = 8 << 20;

/// It doubles while memory is plentiful, so that many look-ups decode each block only once.
pub(super) struct BlockCache {
    /// The blocks, by their offsets in the file.
    blocks: HashMap<u64, Arc<Block>>,
    bytes: u64,
    capacity: u64,
    account: Account,
    paid: Reservation,
}

impl BlockCache {
    pub(super) fn new(account: Account) -> Self {
        let paid = account.reservation();
        Self { blocks: HashMap::new(), bytes: 0, capacity: FREE_BYTES, account, paid }
    }

    pub(super) fn get(&self, offset: u64) -> Option<Arc<Block>> {
        self.blocks.get(&offset).cloned()
    }

    pub(super) fn insert(&mut self, offset: u64, block: Arc<Block>) {
        self.bytes += block.size() as u64;
        while self.bytes > self.capacity && !self.grow() {
            let Some((_, evicted)) = self.blocks.extract_if(|_, _| true).next() else { break };
            self.bytes -= evicted.size() as u64;
        }
        // Two threads may have decoded the same block.
        self.bytes -= self.blocks.insert(offset, block).map_or(0, |twin| twin.size() as u64);
    }

    /// Returns true if the capacity was doubled. Most of the memory is left to the searches.
    fn grow(&mut self) -> bool {
        let has_room = 4 * self.capacity <= self.account.spare()
            && self.paid.resize(2 * self.capacity - FREE_BYTES).is_ok();
        self.capacity <<= u32::from(has_room);
        has_room
    }
}
