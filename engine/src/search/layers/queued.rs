//! Layers of bulky states, whole or packed, in one queue.
//!
//! Such states cost most where they are made and freed, so a child that is known is dropped at once,
//! while its memory is still in the cache. In a wide layer each thread gathers the new children of
//! some parents in a small set, and those sets join the queue in order. The queue is then the same
//! on any number of threads.

use super::{Chain, FindGoal, Indexed, Layers, Pruning, Resident};
use crate::game::{Game, Packer};
use crate::limits::{Meter, NodeCounter, WorkerPool};
use crate::persist::disk::{Age, LayerWriter};
use crate::store::{BudgetedVec, BulkySet, Key, Lookup};
use crate::{GameState, Moves, Reason, Stop};
use std::ops::Range;

/// How many parents a thread takes at a time.
const SHARE: usize = 256;
const SHARES_A_THREAD: usize = 8;
/// The parent of a state that a sweep was given.
const NO_PARENT: u32 = u32::MAX;

/// States, each with the position of its parent in the queue.
pub(crate) struct Queue<S> {
    pub(crate) set: BulkySet<S>,
    parents: BudgetedVec<u32>,
    key: Key,
    /// The last state, if it is a goal.
    goal: Option<S>,
}

/// What the threads of a sweep share.
pub(crate) struct Expander<'a, S: GameState, I> {
    game: Game<'a, S>,
    identity: I,
    meter: &'a Meter<'a>,
    /// The depth of the current layer.
    depth: u64,
}

pub(crate) struct QueuedLayers<'a, S: GameState, I> {
    expander: Expander<'a, S, I>,
    pool: WorkerPool,
    pub(crate) queue: Queue<S>,
    /// The states of the current layer that are not expanded yet.
    pub(crate) waiting: Range<usize>,
    /// For each share of a round, the children that the queue lacks.
    pub(crate) shares: Vec<Queue<S>>,
}

impl<S: GameState> Queue<S> {
    fn new(game: Game<'_, S>, meter: &Meter<'_>) -> Self {
        let set = BulkySet::new(game.codec(), meter.account());
        Self { set, parents: BudgetedVec::new(meter.account()), key: Key::default(), goal: None }
    }

    pub(crate) fn clear(&mut self) {
        self.set.clear();
        self.parents.clear();
    }
}

impl<S: GameState, I: Pruning<S>> Expander<'_, S, I> {
    /// Adds `state` to `queue`, unless it or `known` has it.
    #[inline]
    fn offer(
        &self,
        state: S,
        parent: u32,
        known: Option<&BulkySet<S>>,
        queue: &mut Queue<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<(), Reason> {
        let Queue { set, parents, key, goal } = queue;
        let mut lookup = known.unwrap_or(set).look_up(&state, self.identity, key)?;
        if known.is_some() && matches!(lookup, Lookup::New { .. }) {
            lookup = set.look_up_again(&state, self.identity, key)?;
        }
        if let Lookup::New { weaker } = lookup {
            parents.push(parent)?;
            let state = set.add(state, key, weaker, self.meter)?;
            if find_goal(std::slice::from_ref(&state)).is_some() {
                *goal = Some(state.into_owned());
            }
        }
        Ok(())
    }

    /// Adds the children of `parents` to `queue`, up to a goal. The parents are in `known`, or
    /// else in `queue` itself.
    fn expand(
        &self,
        parents: Range<usize>,
        known: Option<&BulkySet<S>>,
        queue: &mut Queue<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<(), Reason> {
        let mut counter: NodeCounter<'_> = self.meter.node_counter();
        let mut moves = Moves::new();
        for parent in parents {
            counter.tick()?;
            let unpacked = match known.unwrap_or(&queue.set) {
                set if set.whole().is_none() => Some(set.get(parent)?.into_owned()),
                _ => None,
            };
            // The queue may grow between two children, so the parent is borrowed anew for each.
            fn borrow<'s, S: GameState>(
                unpacked: &'s Option<S>,
                set: &'s BulkySet<S>,
                parent: usize,
            ) -> &'s S {
                unpacked.as_ref().unwrap_or_else(|| &set.whole().unwrap_or_default()[parent])
            }
            let state = borrow(&unpacked, known.unwrap_or(&queue.set), parent);
            for (place, &mv) in self.game.candidates(state, &mut moves).iter().enumerate() {
                self.meter.check_move(place)?;
                let state = borrow(&unpacked, known.unwrap_or(&queue.set), parent);
                let child = self.game.child(state, mv);
                if self.identity.keeps(&child, self.depth + 1) {
                    self.offer(child, parent as u32, known, queue, find_goal)?;
                    if queue.goal.is_some() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}

impl<'a, S: GameState, I: Pruning<S>> QueuedLayers<'a, S, I> {
    pub(crate) fn new(game: Game<'a, S>, identity: I, meter: &'a Meter<'a>) -> Self {
        Self {
            expander: Expander { game, identity, meter, depth: 0 },
            pool: WorkerPool::new(meter),
            queue: Queue::new(game, meter),
            waiting: 0..0,
            shares: Vec::new(),
        }
    }

    pub(crate) fn next_layer(&mut self) {
        self.waiting = self.waiting.end..self.queue.set.len();
        self.expander.depth += 1;
    }

    /// Expands a round of parents into the shares, on all threads, and returns those parents.
    pub(crate) fn expand_round(
        &mut self,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Range<usize>, Reason> {
        let Self { expander, pool, queue, waiting, shares } = self;
        shares.resize_with(SHARES_A_THREAD * pool.size(), || {
            Queue::new(expander.game, expander.meter)
        });
        let round = waiting.start..waiting.end.min(waiting.start + SHARE * shares.len());
        waiting.start = round.end;
        pool.each(round.len() > SHARE, shares, &|number, share| {
            let first = round.start + number * SHARE;
            let parents = first..round.end.min(first + SHARE);
            expander.expand(parents, Some(&queue.set), share, find_goal)
        })?;
        Ok(round)
    }

    /// Adds a state that no parent here has made. Returns it if it is new and a goal.
    pub(crate) fn add(
        &mut self,
        state: S,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        self.expander.offer(state, NO_PARENT, None, &mut self.queue, find_goal)?;
        Ok(self.queue.goal.take())
    }

    /// Moves the shares into the queue, up to the first that ends in a goal.
    fn absorb_round(&mut self) -> Result<(), Reason> {
        let Expander { identity, meter, .. } = self.expander;
        let Queue { set, parents, goal, .. } = &mut self.queue;
        for share in &mut self.shares {
            let mut added = |position: usize| parents.push(share.parents[position]);
            set.absorb(&mut share.set, identity, meter, &mut added)?;
            share.clear();
            if share.goal.is_some() {
                *goal = share.goal.take();
                break;
            }
        }
        Ok(())
    }

    /// The position of `state`, or of one that dominates it.
    pub(crate) fn position(&self, state: &S) -> Option<usize> {
        match self.queue.set.look_up(state, self.expander.identity, &mut Key::default()) {
            Ok(Lookup::Found(position)) => Some(position),
            _ => None,
        }
    }
}

impl<S: GameState, I: Pruning<S>> Layers<S> for QueuedLayers<'_, S, I> {
    fn width(&self) -> u64 {
        self.waiting.len() as u64
    }

    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        let goal = self.advance_to_goal(find_goal)?;
        Ok(goal.map(|goal| self.chain_to(goal)).transpose()?)
    }
}

impl<S: GameState, I: Pruning<S>> Resident<S> for QueuedLayers<'_, S, I> {
    fn admit(&mut self, states: &mut Vec<S>, age: Age) -> Result<(), Reason> {
        for state in states.drain(..) {
            self.add(state, &|_| None)?;
        }
        let len = self.queue.set.len();
        self.waiting = if age == Age::Old { len } else { self.waiting.start }..len;
        Ok(())
    }

    fn begin_at(&mut self, depth: u64) -> Result<(), Reason> {
        self.expander.depth = depth;
        Ok(())
    }

    fn export(
        &self,
        packer: &Packer<'_, S>,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason> {
        let set = &self.queue.set;
        let mut bytes = Vec::new();
        for position in self.waiting.clone() {
            match set.bytes(position) {
                Some(packed) if !packer.is_ranks() => writer.push(packed)?,
                _ => {
                    bytes.clear();
                    packer.pack(&*set.get(position)?, &mut bytes)?;
                    writer.push(&bytes)?;
                }
            }
        }
        Ok(())
    }
}

impl<S: GameState, I: Pruning<S>> Indexed<S> for QueuedLayers<'_, S, I> {
    fn contains(&self, state: &S) -> bool {
        self.position(state).is_some()
    }

    fn advance_to_goal(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        while !self.waiting.is_empty() {
            if self.pool.size() == 1 || self.waiting.len() < 2 * SHARE {
                let parents = self.waiting.clone();
                self.waiting.start = parents.end;
                self.expander.expand(parents, None, &mut self.queue, find_goal)?;
            } else {
                self.expand_round(find_goal)?;
                self.absorb_round()?;
            }
            if self.queue.goal.is_some() {
                return Ok(self.queue.goal.take());
            }
        }
        self.next_layer();
        Ok(None)
    }

    fn chain_to(&self, last: S) -> Result<Chain<S>, Reason> {
        let mut position = self.position(&last).ok_or(Reason::UnsoundHook)?;
        let mut chain = Vec::new();
        loop {
            self.expander.meter.check_step(chain.len())?;
            chain.push(self.queue.set.get(position)?.into_owned());
            match self.queue.parents[position] {
                NO_PARENT => break,
                parent => position = parent as usize,
            }
        }
        chain.reverse();
        Ok(chain)
    }
}
