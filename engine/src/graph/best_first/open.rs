//! The open list of the states that wait to be expanded, and the orders in which they can wait.

use super::space::{By, Rating, Wanted};
use crate::Reason;
use crate::limits::{Account, Reservation};
use hashbrown::HashMap;
use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

/// About what a queue takes when it is empty, with its place in the index.
const QUEUE_BYTES: usize = 96;

/// In a width search, a rank has the estimate in this many low bits, and the novelty above them.
pub(super) const ESTIMATE_BITS: u32 = 48;

/// A state in the open list. The least rank goes first, then the least tie, then the newest state.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    pub(super) rank: u64,
    pub(super) tie: u64,
    pub(super) state: u32,
}

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.rank, other.tie, self.state).cmp(&(self.rank, self.tie, other.state))
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A priority queue for each set of features. They take turns.
pub(super) struct OpenList {
    queues: Vec<BinaryHeap<Entry>>,
    index: HashMap<u64, usize>,
    /// The features that were looked up last, and their queue.
    last: Option<(u64, usize)>,
    /// The queues that are not empty, the next first.
    turns: VecDeque<usize>,
    bytes: usize,
    reservation: Reservation,
}

impl OpenList {
    pub(super) fn new(account: &Account) -> Self {
        Self {
            queues: Vec::new(),
            index: HashMap::new(),
            last: None,
            turns: VecDeque::new(),
            bytes: 0,
            reservation: account.reservation(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, features: u64, entry: Entry) -> Result<(), Reason> {
        let number = match self.last {
            Some((last, number)) if last == features => number,
            _ => self.queue_of(features)?,
        };
        let len = self.queues[number].len();
        if len == self.queues[number].capacity() {
            let more = (len / 4).max(8);
            self.pay(more * size_of::<Entry>())?;
            self.queues[number].try_reserve_exact(more).map_err(|_| Reason::Memory)?;
        }
        if len == 0 {
            self.turns.push_back(number);
        }
        self.queues[number].push(entry);
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Entry> {
        let number = self.turns.pop_front()?;
        let entry = self.queues[number].pop();
        if !self.queues[number].is_empty() {
            self.turns.push_back(number);
        }
        entry
    }

    pub(super) fn queue_count(&self) -> usize {
        self.queues.len()
    }

    /// Drops every entry. Returns true if there was any.
    pub(super) fn clear(&mut self) -> bool {
        let had_entries = !self.turns.is_empty();
        self.turns.drain(..).for_each(|number| self.queues[number].clear());
        had_entries
    }

    fn queue_of(&mut self, features: u64) -> Result<usize, Reason> {
        let number = *self.index.entry(features).or_insert(self.queues.len());
        if number == self.queues.len() {
            self.queues.push(BinaryHeap::new());
            self.pay(QUEUE_BYTES)?;
        }
        self.last = Some((features, number));
        Ok(number)
    }

    fn pay(&mut self, bytes: usize) -> Result<(), Reason> {
        self.bytes += bytes;
        self.reservation.resize(self.bytes as u64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Policy {
    /// A*: the least cost so far plus bound, and of those the state that has come furthest.
    Cheapest,
    /// Greedy search: the least heuristic first. With a fitness, the feature values take turns, and
    /// within each the first state is the one whose path has the fewest moves that did not raise
    /// the fitness.
    Greedy(By),
    /// Best-first width search: the most [novel](super::novelty) state first, of those the one that
    /// looks nearest to a goal, and then the cheapest.
    Width(By),
    /// A layer at a time, of which only this many states are kept: those with the least cost plus
    /// bound, or the fittest.
    Beam(By, usize),
    /// The fewest moves away from the best plan so far, which finds its shortcuts.
    NearPlan,
}

impl Policy {
    /// Returns true if it looks only for a first plan, whatever that costs.
    pub(crate) fn ignores_cost(self) -> bool {
        matches!(self, Self::Greedy(_) | Self::Width(_))
    }

    /// The parts of a rating that this policy needs. An unneeded heuristic is deferred until
    /// expansion.
    #[inline]
    pub(super) fn wanted(self) -> Wanted {
        match self {
            Self::Cheapest
            | Self::Greedy(By::Bound)
            | Self::Width(By::Bound)
            | Self::Beam(By::Bound, _) => Wanted::Bound,
            Self::Greedy(By::Fitness) | Self::Width(By::Fitness) => Wanted::FitnessAndFeatures,
            Self::Beam(By::Fitness, _) => Wanted::Fitness,
            Self::NearPlan => Wanted::Nothing,
        }
    }

    /// The place in the order of a `state` that is reached at this `cost` from `parent`.
    #[inline]
    pub(super) fn entry(
        self,
        parent: Option<Entry>,
        (state, cost): (u32, u64),
        rating: Rating,
    ) -> Entry {
        let bound = rating.bound.unwrap_or(u64::MAX);
        let unfitness = i64::MAX.abs_diff(rating.fitness);
        let (rank, tie) = match self {
            Self::Cheapest | Self::Beam(By::Bound, _) => (cost.saturating_add(bound), !cost),
            Self::Greedy(By::Bound) => (bound, cost),
            Self::Greedy(By::Fitness) => {
                let setbacks = |parent: Entry| parent.rank + u64::from(unfitness >= parent.tie);
                (parent.map_or(0, setbacks), unfitness)
            }
            Self::Width(By::Bound) => (bound.min((1 << ESTIMATE_BITS) - 1), cost),
            Self::Width(By::Fitness) => {
                const MOST: i64 = (1 << (ESTIMATE_BITS - 1)) - 1;
                (MOST.abs_diff(rating.fitness.clamp(-MOST, MOST)), cost)
            }
            Self::Beam(By::Fitness, _) => (unfitness, cost),
            Self::NearPlan => (parent.map_or(0, |parent| parent.rank + 1), cost),
        };
        Entry { rank, tie, state }
    }
}
