//! Finds the states that the starts can reach, and numbers them.

use super::tabulation::{Expander, Tabulation};
use crate::limits::{Meter, NodeCounter, WorkerPool};
use crate::store::BudgetedVec;
use crate::table::format::{
    Index, KeyList, KeySet, Marks, RankSet, StateKey, Visit, is_worth_a_bitmap,
};
use crate::view::{Steps, VisitKey};
use crate::{Known, Reason};
use std::collections::BTreeMap;

/// About this many moves are made in one round, by all threads.
const ROUND_MOVES: usize = 1 << 16;
/// A round is split into this many shares. That is fixed, so that numbering does not depend on
/// threads.
const SHARES: usize = 32;

/// Every state that `starts`, or the endgames of an endgame table, can reach. They are hashed until there are enough to justify a bitmap
/// of ranks.
pub(super) fn all(
    game: Tabulation<'_>,
    starts: &KeyList,
    pool: &WorkerPool,
    meter: &Meter<'_>,
) -> Result<Index, Reason> {
    let mut ranks = game.facts().ranks;
    let (mut set, mut rounds) = (KeySet::new(meter), Rounds::new(game, pool, meter));
    for (step, key) in starts.iter().enumerate() {
        meter.check_step(step)?;
        set.intern(key, meter)?;
    }
    if let Some(set) = dense_endgames(game, pool, meter)? {
        return Ok(Index::Ranked(set));
    }
    each_endgame(game, meter, &mut |key| set.intern(key, meter).map(drop))?;
    let mut next = 0;
    while next < set.len() {
        meter.prove(Known::StatesAtLeast(set.len() as u64));
        if let Some(count) = ranks.take_if(|&mut count| is_worth_a_bitmap(set.len(), count)) {
            match Marks::new(count, meter) {
                Ok(mut marks) => {
                    for (number, &rank) in set.ranks().iter().enumerate() {
                        if rank >= count {
                            return Err(Reason::Packing);
                        }
                        marks.add(rank, number >= next);
                    }
                    drop(set);
                    return flood(game, marks, true, pool, meter).map(Index::Ranked);
                }
                Err(Reason::Memory) => {}
                Err(reason) => return Err(reason),
            }
        }
        let states: Vec<u32> = (next as u32..set.len() as u32).take(rounds.len).collect();
        next += states.len();
        let is_new = |key: StateKey<'_>, _| set.number_of(key).is_none();
        for Steps { keys, .. } in rounds.expand(&set, &states, &is_new)? {
            set.prefetch(keys);
            keys.iter().try_for_each(|key| set.intern(key, meter).map(drop))?;
        }
    }
    Ok(Index::Hashed(set))
}

/// Visits the positions of an endgame table, the smallest first. Another table has none.
fn each_endgame(
    game: Tabulation<'_>,
    meter: &Meter<'_>,
    visit: &mut VisitKey<'_>,
) -> Result<(), Reason> {
    let mut steps = 0..;
    game.kind.endgame_size().into_iter().flat_map(|most| 0..=most).try_for_each(|size| {
        meter.check()?;
        game.game.each_endgame(size, &mut |key| {
            meter.check_step(steps.next().unwrap_or(0)).and_then(|()| visit(key))
        })
    })
}

/// The states of an endgame table as a bitmap, if small positions have small ranks.
fn dense_endgames(
    game: Tabulation<'_>,
    pool: &WorkerPool,
    meter: &Meter<'_>,
) -> Result<Option<RankSet>, Reason> {
    if game.kind.endgame_size().and(game.facts().ranks).is_none() {
        return Ok(None);
    }
    let mut marks = Marks::new(0, meter)?;
    let listed = each_endgame(game, meter, &mut |key| match key {
        StateKey::Rank(rank) if is_worth_a_bitmap(marks.count() as usize + (1 << 20), rank) => {
            marks.lengthen(rank + 1).map(|()| marks.add(rank, true))
        }
        _ => Err(Reason::Packing),
    });
    // A rank that lies too far out is no fault, since the hashed index has room for it.
    match listed.and_then(|()| flood(game, marks, false, pool, meter)) {
        Err(Reason::Packing) => Ok(None),
        flooded => flooded.map(Some),
    }
}

/// Continues the enumeration in a bitmap, from the ranks that wait there. If it has room for
/// `every_rank`, the enumeration can end once it is full.
fn flood(
    game: Tabulation<'_>,
    marks: Marks,
    every_rank: bool,
    pool: &WorkerPool,
    meter: &Meter<'_>,
) -> Result<RankSet, Reason> {
    let visit = || -> Visit<'_> {
        let (mut expander, mut nodes, mut steps) =
            (game.expander(), meter.node_counter(), Steps::default());
        Box::new(move |rank, found| {
            nodes.tick()?;
            expander.open(StateKey::Rank(rank), Some(&mut steps))?;
            std::mem::swap(found, &mut steps.keys.ranks);
            Ok(())
        })
    };
    let flooded =
        marks.flood(std::iter::repeat_with(visit).take(pool.size()).collect(), every_rank, pool);
    meter.prove(Known::StatesAtLeast(marks.count()));
    flooded.and_then(|()| RankSet::new(marks, meter))
}

/// The states of a puzzle that cost less than some bound to reach.
pub(super) struct Near {
    pub(super) set: KeySet,
    /// The least that each costs.
    pub(super) spent: BudgetedVec<u64>,
    /// Whether a move leads to a state that is left out.
    pub(super) is_cut: bool,
}

/// The states that `starts` can reach at a cost below `bound`, by Dijkstra's algorithm.
pub(super) fn near(
    game: Tabulation<'_>,
    starts: &KeyList,
    bound: u64,
    pool: &WorkerPool,
    meter: &Meter<'_>,
) -> Result<Near, Reason> {
    let mut near =
        Near { set: KeySet::new(meter), spent: BudgetedVec::new(meter.account()), is_cut: false };
    let (mut queue, mut rounds) = (BTreeMap::new(), Rounds::new(game, pool, meter));
    let offer = |near: &mut Near,
                 queue: &mut BTreeMap<u64, BudgetedVec<u32>>,
                 key: StateKey<'_>,
                 cost: u64| {
        if cost >= bound {
            near.is_cut = true;
            return Ok(());
        }
        let number = near.set.intern(key, meter)?;
        let spent = near.spent.get_or_pad(number, || u64::MAX)?;
        if cost < *spent {
            *spent = cost;
            queue
                .entry(cost)
                .or_insert_with(|| BudgetedVec::new(meter.account()))
                .push(number as u32)?;
        }
        Ok::<(), Reason>(())
    };
    starts.iter().try_for_each(|key| offer(&mut near, &mut queue, key, 0))?;
    while let Some((cost, waiting)) = queue.pop_first() {
        let mut rest = &*waiting;
        while let Some(states) =
            rest.split_off(..rounds.len.min(rest.len())).filter(|states| !states.is_empty())
        {
            meter.prove(Known::StatesAtLeast(near.set.len() as u64));
            let states: Vec<u32> = states
                .iter()
                .copied()
                .filter(|&state| near.spent[state as usize] == cost)
                .collect();
            let is_nearer = |key: StateKey<'_>, label: u32| {
                near.set
                    .number_of(key)
                    .is_none_or(|known| cost + u64::from(label) < near.spent[known])
            };
            for Steps { keys, labels } in rounds.expand(&near.set, &states, &is_nearer)? {
                near.set.prefetch(keys);
                for (key, &label) in keys.iter().zip(labels) {
                    offer(&mut near, &mut queue, key, cost + u64::from(label))?;
                }
            }
        }
    }
    Ok(near)
}

/// Expands states on all threads, while their set does not change.
struct Rounds<'r> {
    pool: &'r WorkerPool,
    meter: &'r Meter<'r>,
    game: Tabulation<'r>,
    shares: Vec<Share<'r>>,
    /// How many states the next round should have.
    len: usize,
}

#[repr(align(128))]
struct Share<'s> {
    expander: Expander<'s>,
    children: Steps,
    kept: Steps,
    moves: usize,
}

type Keep<'k> = dyn Fn(StateKey<'_>, u32) -> bool + Sync + 'k;

impl<'r> Rounds<'r> {
    fn new(game: Tabulation<'r>, pool: &'r WorkerPool, meter: &'r Meter<'r>) -> Self {
        Self { pool, meter, game, shares: Vec::new(), len: 1 }
    }

    /// Lists the children of `states` that `keep` accepts.
    fn expand(
        &mut self,
        set: &KeySet,
        states: &[u32],
        keep: &Keep<'_>,
    ) -> Result<impl Iterator<Item = &Steps> + use<'_, 'r>, Reason> {
        let is_large = 8 * states.len() >= self.len && states.len() >= SHARES;
        let count = if is_large { SHARES } else { 1 };
        while self.shares.len() < count {
            let (children, kept) = Default::default();
            self.shares.push(Share { expander: self.game.expander(), children, kept, moves: 0 });
        }
        let (meter, shares) = (self.meter, &mut self.shares[..count]);
        self.pool.each(is_large, shares, &|at, share| {
            let own = &states[at * states.len() / count..(at + 1) * states.len() / count];
            share.expand(set, own, keep, meter.node_counter())
        })?;
        let moves: usize = shares.iter().map(|share| share.moves).sum();
        let fitting = ROUND_MOVES * states.len() / (moves + states.len()).max(1);
        self.len = fitting.clamp(1, 2 * self.len);
        Ok(shares.iter().map(|share| &share.kept))
    }
}

impl Share<'_> {
    fn expand(
        &mut self,
        set: &KeySet,
        states: &[u32],
        keep: &Keep<'_>,
        mut nodes: NodeCounter<'_>,
    ) -> Result<(), Reason> {
        let Self { expander, children, kept, moves } = self;
        kept.keys.clear();
        kept.labels.clear();
        *moves = 0;
        for &state in states {
            nodes.tick()?;
            *moves += expander.open(set.key(state as usize), Some(children))?.moves;
            set.prefetch(&children.keys);
            for (key, &label) in children.keys.iter().zip(&children.labels) {
                if keep(key, label) {
                    kept.keys.push(key);
                    kept.labels.push(label);
                }
            }
        }
        Ok(())
    }
}
