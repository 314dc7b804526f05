//! The open list of the hints for a puzzle: short queues, so that none takes long to grow or to free.

use crate::Reason;
use crate::limits::{Account, Reservation};
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

const LONGEST_QUEUE: usize = 1024;
/// About what a short queue takes, with its place in the map.
const QUEUE_BYTES: usize = 128;

/// The least cost of a solution through a state, and the bound on the rest of it.
pub(super) type Rank = (u64, u64);

pub(super) struct OpenList {
    /// The queues of the current round come first. Those of one rank are numbered as they are made.
    queues: BTreeMap<(Reverse<u32>, Rank, u64), VecDeque<u32>>,
    round: Reverse<u32>,
    bytes: usize,
    reservation: Reservation,
}

impl OpenList {
    pub(super) fn new(account: &Account) -> Self {
        let reservation = account.reservation();
        Self { queues: BTreeMap::new(), round: Reverse(0), bytes: 0, reservation }
    }

    /// Makes the list look empty. The old entries are left for [`free_some`](Self::free_some).
    pub(super) fn clear(&mut self) {
        self.round.0 += 1;
    }

    pub(super) fn push(&mut self, rank: Rank, state: u32) -> Result<(), Reason> {
        let same_rank = (self.round, rank, 0)..=(self.round, rank, u64::MAX);
        let number = match self.queues.range_mut(same_rank).next_back() {
            Some((_, queue)) if queue.len() < queue.capacity() => {
                queue.push_back(state);
                return Ok(());
            }
            Some((key, _)) => key.2 + 1,
            None => 0,
        };
        let mut queue = VecDeque::with_capacity(LONGEST_QUEUE.min(4 << number.min(16)));
        self.reservation.resize((self.bytes + bytes_of(&queue)) as u64)?;
        self.bytes += bytes_of(&queue);
        queue.push_back(state);
        self.queues.insert((self.round, rank, number), queue);
        Ok(())
    }

    /// The first state, and the least cost of a solution through it.
    pub(super) fn first(&self) -> Option<(u32, u64)> {
        let (&(round, rank, _), queue) = self.queues.first_key_value()?;
        (round == self.round).then(|| (queue[0], rank.0))
    }

    /// Removes the [first](Self::first) state.
    pub(super) fn pop(&mut self) {
        let Some(mut first) = self.queues.first_entry() else { return };
        first.get_mut().pop_front();
        if first.get().is_empty() {
            self.bytes -= bytes_of(&first.remove());
        }
    }

    /// Frees one queue of an earlier round. Returns false if there is none.
    pub(super) fn free_some(&mut self) -> bool {
        let Some(last) = self.queues.last_entry().filter(|last| last.key().0 != self.round) else {
            return false;
        };
        self.bytes -= bytes_of(&last.remove());
        self.reservation.resize(self.bytes as u64).is_ok()
    }
}

fn bytes_of(queue: &VecDeque<u32>) -> usize {
    QUEUE_BYTES + queue.capacity() * size_of::<u32>()
}
