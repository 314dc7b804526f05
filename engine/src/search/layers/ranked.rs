//! Layers of ranked states.
//!
//! Expanding a layer only sets bits in `reached`, with no test and in any order. The next layer is
//! then whatever `reached` has gained over `seen`, read off in rank order. So states that are
//! expanded together have children that lie close in memory, and threads cannot change the result.

use super::rank_list::{self, Block, RankList};
use super::{Chain, FindGoal, Layers, Resident};
use crate::game::{Expansion, Game, Packer};
use crate::hardware::{prefetch, tuned};
use crate::limits::{Meter, WorkerPool};
use crate::persist::disk::{Age, LayerWriter};
use crate::store::BudgetedVec;
use crate::{Moves, Ranked, Reason, Stop};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// If the bit array has this many words for each state of a layer, sorting the children is quicker
/// than scanning the array for them.
const WORDS_PER_THIN_STATE: usize = 128;
/// Threads extract a layer from the bit array this many words at a time.
const STRIPE: usize = 1 << 13;
const STRIPES_A_THREAD: usize = 8;
/// How many children are prefetched before their bits are set.
const BATCH: usize = 256;
/// Up to this many words stay in the processor's cache, so one thread sets their bits at once.
const NEAR_WORDS: usize = 1 << 19;
/// How many expanded states are tested for a goal in one call.
const GROUP: usize = 64;

/// Whether old layers are kept, so that a path can be traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum History {
    Keep,
    Drop,
}

/// Takes a batch of ranks.
type Found<'f> = dyn FnMut(&[u64]) -> Result<(), Reason> + 'f;

pub(crate) struct RankedLayers<'a, S: Ranked> {
    game: Game<'a, S>,
    meter: &'a Meter<'a>,
    history: History,
    pool: WorkerPool,
    seen: BudgetedVec<u64>,
    reached: BudgetedVec<AtomicU64>,
    ranks: RankList,
    /// The first block of each layer in `ranks`.
    layers: BudgetedVec<usize>,
    thin: BudgetedVec<u64>,
}

impl<'a, S: Ranked> RankedLayers<'a, S> {
    pub(crate) fn new(
        game: Game<'a, S>,
        history: History,
        meter: &'a Meter<'a>,
    ) -> Result<Self, Reason> {
        let words =
            usize::try_from(S::rank_count(game.rules).div_ceil(64)).map_err(|_| Reason::Memory)?;
        if (words as u64).saturating_mul(16) > meter.account().spare() {
            return Err(Reason::Memory);
        }
        Ok(Self {
            game,
            meter,
            history,
            pool: WorkerPool::new(meter),
            seen: BudgetedVec::filled(words, || 0, meter)?,
            reached: BudgetedVec::filled(words, AtomicU64::default, meter)?,
            ranks: RankList::new(meter.account()),
            layers: BudgetedVec::new(meter.account()),
            thin: BudgetedVec::new(meter.account()),
        })
    }

    fn blocks(&self, layer: usize) -> &[Block] {
        let end = self.layers.get(layer + 1).copied().unwrap_or(self.ranks.blocks().len());
        &self.ranks.blocks()[self.layers[layer]..end]
    }

    fn is_thin(&self, width: u64) -> bool {
        (width as usize) < self.seen.len() / WORDS_PER_THIN_STATE
    }

    fn current(&self) -> &[Block] {
        self.blocks(self.layers.len() - 1)
    }

    fn states<'p>(&'p self, blocks: &'p [Block]) -> impl Iterator<Item = S> {
        let ranks = blocks.iter().flat_map(|&block| self.ranks.read(block));
        ranks.map(|rank| S::unrank(self.game.rules, rank))
    }

    /// Moves to the next layer, unless a state of the current one is a goal. Then it returns the
    /// goal of least rank. `find_goal` sees each state of the current layer once.
    pub(crate) fn advance_to_goal(
        &mut self,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        let is_thin = self.is_thin(self.width());
        let goal =
            if is_thin { self.expand_thin(find_goal)? } else { self.expand_wide(find_goal)? };
        if goal.is_none() {
            if is_thin { self.collect_thin()? } else { self.collect_wide()? }
        }
        Ok(goal)
    }

    /// Hands `found` the ranks of the children of `blocks`, a batch at a time, up to any goal. With
    /// no `found`, it sets their bits, which no other thread may be doing.
    fn expand(
        &self,
        blocks: &mut dyn Iterator<Item = Block>,
        find_goal: &FindGoal<'_, S>,
        found: Option<&mut Found<'_>>,
    ) -> Result<Option<S>, Reason> {
        tuned(
            #[inline(always)]
            || self.expand_inlined(blocks, find_goal, found),
        )
    }

    #[inline(always)]
    fn expand_inlined(
        &self,
        blocks: &mut dyn Iterator<Item = Block>,
        find_goal: &FindGoal<'_, S>,
        mut found: Option<&mut Found<'_>>,
    ) -> Result<Option<S>, Reason> {
        let reached = &*self.reached;
        let game = self.game;
        let mut counter = self.meter.node_counter();
        let mut expansion = Expansion::default();
        let (mut batch, mut len) = ([0; BATCH], 0);
        let mut untested = Vec::with_capacity(GROUP);
        let take_goal = |states: &mut Vec<S>| {
            let goal = find_goal(states).map(|goal| states.swap_remove(goal));
            states.clear();
            goal
        };
        for block in blocks {
            for rank in self.ranks.read(block) {
                let state = S::unrank(game.rules, rank);
                counter.tick()?;
                let children = expansion.candidates(game, &state).played(&state);
                let children = children.map(
                    #[inline(always)]
                    |child| rank_of_child(game, &state, rank, child),
                );
                if let Some(found) = &mut found {
                    for child in children {
                        if len >= BATCH {
                            found(&batch)?;
                            len = 0;
                        }
                        batch[len] = child;
                        prefetch(reached.as_ptr().wrapping_add(child as usize / 64));
                        len += 1;
                    }
                } else {
                    for child in children {
                        set_alone(reached, child);
                    }
                }
                untested.push(state);
                if untested.len() == GROUP
                    && let Some(goal) = take_goal(&mut untested)
                {
                    return Ok(Some(goal));
                }
            }
            if let Some(goal) = take_goal(&mut untested) {
                return Ok(Some(goal));
            }
        }
        found.map_or(Ok(()), |found| found(&batch[..len])).map(|()| None)
    }

    fn expand_thin(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        let mut thin = std::mem::replace(&mut self.thin, BudgetedVec::new(self.meter.account()));
        let blocks = &mut self.current().iter().copied();
        let goal = self.expand(blocks, find_goal, Some(&mut |ranks| thin.extend_from_slice(ranks)));
        self.thin = thin;
        goal
    }

    fn expand_wide(&self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        let blocks = self.current();
        let threads = self.pool.size().min(blocks.len().div_ceil(4)).max(1);
        // Neighbouring blocks set neighbouring bits, so a thread takes a run of them.
        let run = blocks.len().div_ceil(16 * threads).max(1);
        let next = AtomicUsize::new(0);
        let mut goals: Vec<Option<S>> = vec![None; threads];
        self.pool.each(threads > 1, &mut goals, &|_, goal| {
            let runs = std::iter::from_fn(|| blocks.chunks(run).nth(next.fetch_add(1, Relaxed)));
            let mark: &mut Found<'_> = &mut |ranks| {
                self.mark(ranks, threads > 1);
                Ok(())
            };
            let found = (threads > 1 || self.reached.len() > NEAR_WORDS).then_some(mark);
            *goal = self.expand(&mut runs.flatten().copied(), find_goal, found)?;
            // Runs are taken in order, so some thread has already claimed every earlier one.
            if goal.is_some() {
                next.fetch_max(blocks.len(), Relaxed);
            }
            Ok(())
        })?;
        Ok(goals.into_iter().flatten().min_by_key(|goal| goal.rank(self.game.rules)))
    }

    #[inline]
    fn mark(&self, ranks: &[u64], shared: bool) {
        let reached = &*self.reached;
        let place = |rank: u64| (&reached[rank as usize / 64], 1 << (rank % 64));
        if shared {
            // Atomic instructions are slow, so the ranks that need one are picked out first.
            let (mut new, mut len) = ([0; BATCH], 0);
            for &rank in ranks {
                let (word, bit) = place(rank);
                new[len % BATCH] = rank;
                len += usize::from(word.load(Relaxed) & bit == 0);
            }
            for (word, bit) in new[..len].iter().copied().map(place) {
                word.fetch_or(bit, Relaxed);
            }
        } else {
            ranks.iter().for_each(|&rank| set_alone(reached, rank));
        }
    }

    fn start_layer(&mut self) -> Result<(), Reason> {
        if self.history == History::Drop {
            self.ranks.clear();
            self.layers.clear();
        }
        self.layers.push(self.ranks.blocks().len())
    }

    fn collect_thin(&mut self) -> Result<(), Reason> {
        self.start_layer()?;
        self.thin.sort_unstable();
        for &rank in self.thin.iter() {
            let (word, bit) = (rank as usize / 64, 1 << (rank % 64));
            if self.seen[word] & bit == 0 {
                self.seen[word] |= bit;
                *self.reached[word].get_mut() |= bit;
                self.ranks.push(rank)?;
            }
        }
        self.thin.clear();
        self.ranks.end_run()
    }

    fn collect_wide(&mut self) -> Result<(), Reason> {
        self.start_layer()?;
        let (meter, reached) = (self.meter, &self.reached);
        let stripes =
            self.seen.len().div_ceil(STRIPE).min(STRIPES_A_THREAD * self.pool.size()).max(1);
        let mut lists: Vec<RankList> =
            (0..stripes).map(|_| RankList::new(meter.account())).collect();
        for (band, seen) in self.seen.chunks_mut(stripes * STRIPE).enumerate() {
            let mut work: Vec<_> = seen.chunks_mut(STRIPE).zip(&mut lists).collect();
            self.pool.each(work.len() > 1, &mut work, &|stripe, (seen, list)| {
                let first = (band * stripes + stripe) * STRIPE;
                meter.check()?;
                tuned(
                    #[inline(always)]
                    || list_new_ranks(first, seen, &reached[first..], list),
                )
            })?;
            lists.iter_mut().try_for_each(|list| self.ranks.append(list))?;
        }
        Ok(())
    }

    /// The states from a start to `last`, which is in the current layer.
    fn chain_to(&self, last: S) -> Result<Chain<S>, Reason> {
        let game = self.game;
        let mut chain = vec![last];
        let (mut expansion, mut ways_back) = (Expansion::default(), Moves::new());
        let mut steps = 0..;
        for blocks in (0..self.layers.len() - 1).rev().map(|layer| self.blocks(layer)) {
            let child = &chain[chain.len() - 1];
            // Where moves can be undone, a parent is among the children, which spares the scan.
            let neighbours = game
                .candidates(child, &mut ways_back)
                .iter()
                .map(|&mv| game.canonical(game.play(child, mv)))
                .filter(|state| self.ranks.holds(blocks, state.rank(game.rules)));
            let mut parent = None;
            for (state, step) in neighbours.chain(self.states(blocks)).zip(&mut steps) {
                self.meter.check_step(step)?;
                if game.leads_to(&state, child, &mut expansion) {
                    parent = Some(state);
                    break;
                }
            }
            chain.push(parent.ok_or(Reason::UnsoundHook)?);
        }
        chain.reverse();
        Ok(chain)
    }
}

impl<S: Ranked> Layers<S> for RankedLayers<'_, S> {
    fn width(&self) -> u64 {
        rank_list::count(self.current())
    }

    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        let goal = self.advance_to_goal(find_goal)?;
        Ok(goal.map(|goal| self.chain_to(goal)).transpose()?)
    }

    /// A layer is stored as ranks, and its states exist only while they are expanded.
    fn tests_late(&self) -> bool {
        true
    }

    fn finish(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        for (step, state) in self.states(self.current()).enumerate() {
            self.meter.check_step(step)?;
            if find_goal(std::slice::from_ref(&state)).is_some() {
                return Ok(Some(self.chain_to(state)?));
            }
        }
        Ok(None)
    }
}

impl<S: Ranked> Resident<S> for RankedLayers<'_, S> {
    fn admit(&mut self, states: &mut Vec<S>, age: Age) -> Result<(), Reason> {
        for state in states.drain(..) {
            let rank = state.rank(self.game.rules);
            let (word, bit) = (rank as usize / 64, 1 << (rank % 64));
            *self.reached[word].get_mut() |= bit;
            match age {
                Age::Old => self.seen[word] |= bit,
                Age::Current if self.is_thin(self.thin.len() as u64) => self.thin.push(rank)?,
                Age::Current => {}
            }
        }
        Ok(())
    }

    fn begin_at(&mut self, _: u64) -> Result<(), Reason> {
        if self.is_thin(self.thin.len() as u64) {
            return self.collect_thin();
        }
        self.thin.clear();
        self.collect_wide()
    }

    /// The packing is by ranks, so the list can be written as it is.
    fn export(&self, _: &Packer<'_, S>, writer: &mut LayerWriter<'_, '_>) -> Result<(), Reason> {
        self.ranks.export(self.layers[self.layers.len() - 1], writer)
    }
}

/// Sets a bit without an atomic read-modify-write, so no other thread may be writing.
#[inline(always)]
fn set_alone(bits: &[AtomicU64], rank: u64) {
    let word = &bits[rank as usize / 64];
    word.store(word.load(Relaxed) | 1 << (rank % 64), Relaxed);
}

/// The rank of the canonical form of `next`, the result of `mv` in a state that has this `rank`.
#[inline(always)]
fn rank_of_child<S: Ranked>(
    game: Game<'_, S>,
    state: &S,
    rank: u64,
    (mv, next): (S::Move, S),
) -> u64 {
    let child = game.canonical(next.clone());
    if child == next {
        state.rank_after(game.rules, rank, mv, &next)
    } else {
        child.rank(game.rules)
    }
}

/// Lists what `reached` has gained over `seen`, and adds it there. Both begin at word `first`.
#[inline(always)]
fn list_new_ranks(
    first: usize,
    seen: &mut [u64],
    reached: &[AtomicU64],
    list: &mut RankList,
) -> Result<(), Reason> {
    for ((word, seen), reached) in (first as u64..).zip(seen).zip(reached) {
        let mut new = reached.load(Relaxed) ^ *seen;
        *seen ^= new;
        while new != 0 {
            list.push(word * 64 + u64::from(new.trailing_zeros()))?;
            new &= new - 1;
        }
    }
    list.end_run()
}
