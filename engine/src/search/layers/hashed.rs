//! Layers of small, hashed states.
//!
//! A layer is expanded in rounds. A round first sorts its children into buckets by hash, then each
//! shard of the table takes in its own bucket. Neither step needs a lock, and the order of the
//! states, so every result, is the same on any number of threads.
//!
//! No state records its parent. A span of states records the round that made it, and a path is
//! traced backwards by expanding that round again to find each state's parent.

use super::{Chain, FindGoal, Indexed, Layers, Pruning, Resident};
use crate::game::{Expansion, Game, Packer};
use crate::limits::{Meter, WorkerPool};
use crate::persist::disk::{Age, LayerWriter};
use crate::store::{BudgetedVec, Identity, StateSet, pack_all};
use crate::{GameState, Reason, Stop};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

const SHARD_BITS: u32 = 5;
/// A search stays in one set, with tiny rounds, until it has this many states.
const SHARD_FROM: usize = 1 << 16;
const SMALL_SPAN: u32 = 16;
const LARGE_SPAN: u32 = 256;
/// Large rounds use each page of a shard many times for one miss in the TLB.
const ROUND_BYTES: usize = 4 << 20;
const WORTH_THREADS: usize = 2048;

/// How many new states are goal-tested between two checks of the limits.
const TESTED_TOGETHER: usize = 4096;

/// A range of consecutive states in one set.
pub(crate) struct Span {
    set: u32,
    states: Range<u32>,
    /// The spans of the round that made these states; empty for the starts.
    parents: Range<u32>,
}

/// A set, and what the current round added to it.
struct Shard<S> {
    set: StateSet<S>,
    old_len: usize,
    /// The first goal among the new states.
    goal: Option<usize>,
}

pub(crate) struct HashedLayers<'a, S: GameState, I> {
    game: Game<'a, S>,
    meter: &'a Meter<'a>,
    identity: I,
    /// The depth of the current layer.
    depth: u64,
    pool: WorkerPool,
    /// The one set of a small search, then the shards of a large one.
    shards: Vec<Shard<S>>,
    pub(crate) spans: BudgetedVec<Span>,
    /// The spans of the current layer that are not expanded yet.
    pub(crate) waiting: Range<usize>,
    /// The spans of the current round.
    pub(crate) round: Range<usize>,
    /// For each task of a round, its children for each shard in use.
    pub(crate) buckets: Vec<Vec<BudgetedVec<S>>>,
    /// Each task's buffers, kept since a small round may be a single node.
    expansions: Vec<Mutex<Expansion<S>>>,
    /// How many tasks the current round has.
    tasks: usize,
    branching: usize,
    pub(crate) round_bytes: usize,
}

impl<'a, S: GameState, I: Pruning<S>> HashedLayers<'a, S, I> {
    pub(crate) fn new(game: Game<'a, S>, identity: I, meter: &'a Meter<'a>) -> Self {
        Self {
            game,
            meter,
            identity,
            depth: 0,
            pool: WorkerPool::new(meter),
            shards: vec![Shard { set: StateSet::new(meter.account()), old_len: 0, goal: None }],
            spans: BudgetedVec::new(meter.account()),
            waiting: 0..0,
            round: 0..0,
            buckets: vec![vec![BudgetedVec::new(meter.account())]],
            expansions: vec![Mutex::default()],
            tasks: 1,
            branching: 8,
            round_bytes: ROUND_BYTES,
        }
    }

    pub(crate) fn next_layer(&mut self) {
        self.waiting = self.waiting.end..self.spans.len();
        self.depth += 1;
    }

    /// The first step of a round: fills the buckets with children.
    pub(crate) fn expand(&mut self) -> Result<(), Reason> {
        self.split_if_large()?;
        let parents = self.start_round();
        let Self { game, identity, meter, .. } = *self;
        let child_depth = self.depth + 1;
        let round = &self.spans[self.round.clone()];
        let tasks = if parents >= WORTH_THREADS { self.buckets.len() } else { 1 };
        self.pool.each(tasks > 1, &mut self.buckets[..tasks], &|task, buckets| {
            let mut counter = meter.node_counter();
            let mut kept = self.expansions[task].lock().unwrap_or_else(PoisonError::into_inner);
            let mut expansion = std::mem::take(&mut *kept);
            for span in &round[round.len() * task / tasks..round.len() * (task + 1) / tasks] {
                for state in states_of(&self.shards, span) {
                    counter.tick()?;
                    for (_, child) in expansion.candidates(game, state).played(state) {
                        let child = game.canonical(child);
                        if identity.keeps(&child, child_depth) {
                            let bucket = bucket_of(&child, identity, buckets.len());
                            buckets[bucket].push(child)?;
                        }
                    }
                }
            }
            *kept = expansion;
            Ok(())
        })?;
        let children: usize =
            self.buckets[..tasks].iter().flatten().map(|bucket| bucket.len()).sum();
        self.tasks = tasks;
        self.branching = children / parents.max(1) + 1;
        Ok(())
    }

    /// Takes the spans of a round off the waiting list, and counts their states.
    fn start_round(&mut self) -> usize {
        let child_bytes = self.branching * size_of::<S>().max(8);
        let wanted =
            if self.shards.len() == 1 { 1 } else { (self.round_bytes / child_bytes).max(1) };
        let (first, mut parents) = (self.waiting.start, 0);
        while parents < wanted
            && let Some(span) = self.waiting.next()
        {
            parents += self.spans[span].states.len();
        }
        self.round = first..self.waiting.start;
        parents
    }

    #[inline]
    pub(crate) fn add_child(&mut self, child: S) -> Result<(), Reason> {
        let buckets = &mut self.buckets[0];
        let bucket = bucket_of(&child, self.identity, buckets.len());
        buckets[bucket].push(child)
    }

    /// The second step of a round: stores the new children, and returns the first goal among them.
    pub(crate) fn absorb(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        let Self { identity, meter, .. } = *self;
        let buckets = &self.buckets[..self.tasks];
        let first = self.shards.len() - buckets[0].len();
        self.pool.each(self.tasks > 1, &mut self.shards[first..], &|index, shard| {
            shard.old_len = shard.set.states().len();
            for task in buckets.iter().filter(|task| !task[index].is_empty()) {
                shard.set.insert_all(&task[index], identity, meter, None)?;
            }
            shard.goal = None;
            let new = &shard.set.states()[shard.old_len..];
            for (number, states) in new.chunks(TESTED_TOGETHER).enumerate() {
                if number > 0 {
                    meter.check()?;
                }
                if let Some(goal) = find_goal(states) {
                    shard.goal = Some(number * TESTED_TOGETHER + goal);
                    break;
                }
            }
            Ok(())
        })?;
        self.buckets[..self.tasks].iter_mut().flatten().for_each(BudgetedVec::clear);

        let span_len = if first == 0 { SMALL_SPAN } else { LARGE_SPAN };
        let narrow = |index: usize| u32::try_from(index).map_err(|_| Reason::Memory);
        let parents = narrow(self.round.start)?..narrow(self.round.end)?;
        for (set, shard) in (0..).zip(&self.shards).skip(first) {
            let (mut start, len) = (shard.old_len as u32, shard.set.states().len() as u32);
            while start < len {
                let end = len.min(start.saturating_add(span_len));
                self.spans.push(Span { set, states: start..end, parents: parents.clone() })?;
                start = end;
            }
        }
        let goal_of =
            |shard: &Shard<S>| Some(shard.set.states()[shard.old_len + shard.goal?].clone());
        Ok(self.shards[first..].iter().find_map(goal_of))
    }

    fn split_if_large(&mut self) -> Result<(), Reason> {
        let is_large = self.shards.len() == 1 && self.shards[0].set.states().len() >= SHARD_FROM;
        if is_large { self.split_into_shards() } else { Ok(()) }
    }

    /// Copies the small set into shards. It stays too, because spans point into it.
    #[cold]
    pub(crate) fn split_into_shards(&mut self) -> Result<(), Reason> {
        let (account, identity) = (self.meter.account(), self.identity);
        let tasks = if self.pool.size() == 1 { 1 } else { 4 * self.pool.size() };
        let buckets = || (0..1 << SHARD_BITS).map(|_| BudgetedVec::new(account)).collect();
        self.expansions.resize_with(tasks, Mutex::default);
        self.buckets = (0..tasks).map(|_| buckets()).collect();
        for index in 0..self.shards[0].set.states().len() {
            self.add_child(self.shards[0].set.states()[index].clone())?;
        }
        for bucket in &mut self.buckets[0] {
            let mut set = StateSet::new(account);
            set.insert_all(bucket, identity, self.meter, None)?;
            bucket.clear();
            self.shards.push(Shard { set, old_len: 0, goal: None });
        }
        Ok(())
    }

    /// The span that holds `state`. The search is from the end, where goals are.
    pub(crate) fn span_of(&self, state: &S) -> Option<usize> {
        let shard = 1 + bucket_of(state, self.identity, 1 << SHARD_BITS) as u32;
        let holds = |span: &Span| {
            [0, shard].contains(&span.set) && states_of(&self.shards, span).contains(state)
        };
        self.spans.iter().rposition(holds)
    }

    /// A parent of `child` among the spans of `round`, and its span.
    pub(crate) fn parent_in(&self, round: Range<u32>, child: &S) -> Option<(S, usize)> {
        let expansion = &mut Expansion::default();
        let mut is_parent = |state: &&S| self.game.leads_to(state, child, expansion);
        (round.start as usize..round.end as usize).find_map(|span| {
            let parent = states_of(&self.shards, &self.spans[span]).iter().find(&mut is_parent)?;
            Some((parent.clone(), span))
        })
    }
}

impl<S: GameState, I: Pruning<S>> Layers<S> for HashedLayers<'_, S, I> {
    fn width(&self) -> u64 {
        self.spans[self.waiting.clone()].iter().map(|span| span.states.len() as u64).sum()
    }

    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        let goal = self.advance_to_goal(find_goal)?;
        Ok(goal.map(|goal| self.chain_to(goal)).transpose()?)
    }
}

impl<S: GameState, I: Pruning<S>> Resident<S> for HashedLayers<'_, S, I> {
    fn admit(&mut self, states: &mut Vec<S>, age: Age) -> Result<(), Reason> {
        self.split_if_large()?;
        for state in states.drain(..) {
            self.add_child(state)?;
        }
        self.absorb(&|_| None)?;
        let first = if age == Age::Old { self.spans.len() } else { self.waiting.start };
        self.waiting = first..self.spans.len();
        Ok(())
    }

    fn begin_at(&mut self, depth: u64) -> Result<(), Reason> {
        self.depth = depth;
        Ok(())
    }

    fn export(
        &self,
        packer: &Packer<'_, S>,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason> {
        let mut records = Vec::new();
        for span in &self.spans[self.waiting.clone()] {
            pack_all(packer, states_of(&self.shards, span), &mut records)?;
            writer.push_all(&records, span.states.len())?;
            records.clear();
        }
        Ok(())
    }
}

impl<S: GameState, I: Pruning<S>> Indexed<S> for HashedLayers<'_, S, I> {
    fn contains(&self, state: &S) -> bool {
        let in_use = self.buckets[0].len();
        let shard = self.shards.len() - in_use + bucket_of(state, self.identity, in_use);
        self.shards[shard].set.position(state, self.identity).is_some()
    }

    fn advance_to_goal(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        while !self.waiting.is_empty() {
            self.expand()?;
            if let Some(goal) = self.absorb(find_goal)? {
                return Ok(Some(goal));
            }
        }
        self.next_layer();
        Ok(None)
    }

    fn chain_to(&self, last: S) -> Result<Chain<S>, Reason> {
        let mut span = self.span_of(&last).ok_or(Reason::UnsoundHook)?;
        let mut chain = vec![last];
        while !self.spans[span].parents.is_empty() {
            self.meter.check_step(chain.len())?;
            let parent = self.parent_in(self.spans[span].parents.clone(), &chain[chain.len() - 1]);
            let (parent, earlier) = parent.ok_or(Reason::UnsoundHook)?;
            chain.push(parent);
            span = earlier;
        }
        chain.reverse();
        Ok(chain)
    }
}

#[inline]
fn bucket_of<S: GameState>(state: &S, identity: impl Identity<S>, buckets: usize) -> usize {
    if buckets == 1 { 0 } else { (StateSet::hash(state, identity) >> (64 - SHARD_BITS)) as usize }
}

#[inline]
fn states_of<'s, S: GameState>(shards: &'s [Shard<S>], span: &Span) -> &'s [S] {
    &shards[span.set as usize].set.states()[span.states.start as usize..span.states.end as usize]
}
