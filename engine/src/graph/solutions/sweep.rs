//! Finds the canonical states that lie on a shortest solution.
//!
//! A uniform-cost search up to par records every shortest way into each state. A pass back from the
//! goals then marks those ways. It uses `canonical` and the heuristic, which lose no solution, but
//! not `candidates` or `dominance`, which keep only one.

use crate::game::{Expansion, Game};
use crate::limits::{Meter, WorkerPool};
use crate::store::{BudgetedVec, Registry};
use crate::{Reason, Stop, Weighted};
use hashbrown::HashMap;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// How many states one thread expands before their children are numbered.
const SHARE: usize = 512;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Par {
    pub(super) cost: u64,
    /// No move costs less than this.
    pub(super) least_cost: u64,
}

/// The cost of a way, and its free moves. Without those, a free cycle would give endless solutions.
pub(super) type Distance = (u64, u32);

pub(super) fn after_move((cost, free): Distance, price: u64) -> Distance {
    (cost + price, free + u32::from(price == 0))
}

/// The states that lie on a shortest solution, by their numbers.
pub(super) struct Marked {
    /// Each one's distance from the starts, and its number of ways to finish, modulo 2⁶⁴.
    pub(super) states: HashMap<u32, (Distance, u64)>,
    /// The exact number of ways for each start.
    pub(super) starts: HashMap<u32, BigUint>,
}

/// What one thread found in a share of states.
#[derive(Default)]
struct Share {
    goals: Vec<u32>,
    /// The parent of each child, and the cost of its move.
    steps: Vec<(u32, u32)>,
}

struct Worker<S: Weighted> {
    expansion: Expansion<S>,
    children: Vec<S>,
    share: Share,
}

impl<S: Weighted> Worker<S> {
    /// Expands some states from which a solution may cost `left`.
    fn expand(
        &mut self,
        (game, registry): (Game<'_, S>, &Registry<S>),
        numbers: &[u32],
        left: Par,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let mut counter = meter.node_counter();
        for &number in numbers {
            let state = &*registry.get(number as usize)?;
            if state.is_solved(game.rules) {
                self.share.goals.push(number);
                continue;
            }
            if game.cost_bound(state).is_none_or(|bound| bound > left.cost) {
                continue;
            }
            counter.tick()?;
            for (index, (mv, child)) in self.expansion.legal(game, state).played(state).enumerate()
            {
                meter.check_move(index)?;
                let cost = state.cost(game.rules, mv);
                // The last layer is the largest, and only its goals matter.
                let is_of_use = |rest: u64| rest >= left.least_cost || child.is_solved(game.rules);
                if left.cost.checked_sub(cost.into()).is_some_and(is_of_use) {
                    self.children.push(game.canonical(child));
                    self.share.steps.push((number, cost));
                }
            }
        }
        Ok(())
    }
}

/// Numbers the states up to `par`, and marks those on its solutions.
#[inline(never)]
pub(super) fn mark<S: Weighted>(
    game: Game<'_, S>,
    starts: &[S],
    par: Par,
    meter: &Meter<'_>,
) -> Result<(Registry<S>, Marked), Stop> {
    let (mut registry, mut ways) = (Registry::new(game, meter), Ways::new(meter));
    let (pool, mut numbers) = (WorkerPool::new(meter), BudgetedVec::new(meter.account()));
    let mut workers: Vec<Worker<S>> = Vec::new();
    workers.resize_with(pool.size(), || Worker {
        expansion: Expansion::default(),
        children: Vec::new(),
        share: Share::default(),
    });
    for start in starts {
        ways.offer(registry.intern(game.canonical(start.clone()), meter)?.0, (0, 0), NONE)?;
    }
    while let Some((distance, states)) = ways.next_layer()? {
        let left = Par { cost: par.cost - distance.0, ..par };
        for round in states.chunks(SHARE * workers.len()) {
            pool.each(round.len() > SHARE, &mut workers, &|index, worker| {
                let share = round.chunks(SHARE).nth(index).unwrap_or_default();
                worker.expand((game, &registry), share, left, meter)
            })?;
            for worker in &mut workers {
                numbers.clear();
                registry.intern_all(&mut worker.children, &mut numbers, meter)?;
                ways.take(&mut worker.share, &numbers, distance)?;
            }
        }
    }
    Ok((registry, ways.mark(par)?))
}

struct Node {
    cost: u64,
    free_moves: u32,
    /// The first of the links to its parents on shortest ways.
    parents: u32,
}

impl Node {
    fn distance(&self) -> Distance {
        (self.cost, self.free_moves)
    }
}

/// The shortest ways from the starts to each numbered state.
struct Ways<'m> {
    meter: &'m Meter<'m>,
    nodes: BudgetedVec<Node>,
    /// A parent, and the next link of the same child.
    links: BudgetedVec<(u32, u32)>,
    waiting: BTreeMap<Distance, BudgetedVec<u32>>,
    goals: Vec<u32>,
}

impl<'m> Ways<'m> {
    fn new(meter: &'m Meter<'m>) -> Self {
        let (nodes, links) = (BudgetedVec::new(meter.account()), BudgetedVec::new(meter.account()));
        Self { meter, nodes, links, waiting: BTreeMap::new(), goals: Vec::new() }
    }

    /// The nearest states that are not expanded yet, unless the nearest goals have been found.
    fn next_layer(&mut self) -> Result<Option<(Distance, BudgetedVec<u32>)>, Reason> {
        self.meter.check()?;
        let layer = self.waiting.pop_first().filter(|_| self.goals.is_empty());
        Ok(layer.map(|(distance, mut states)| {
            states.retain(|&state| self.nodes[state as usize].distance() == distance);
            (distance, states)
        }))
    }

    /// Empties a `share` of states at the distance `from`, whose children have these `numbers`.
    fn take(&mut self, share: &mut Share, numbers: &[u32], from: Distance) -> Result<(), Reason> {
        self.goals.append(&mut share.goals);
        let mut steps = share.steps.drain(..).zip(numbers);
        steps.try_for_each(|((parent, cost), &child)| {
            self.offer(child, after_move(from, cost.into()), parent)
        })
    }

    #[inline]
    fn offer(&mut self, state: u32, distance: Distance, parent: u32) -> Result<(), Reason> {
        let unreached = || Node { cost: u64::MAX, free_moves: 0, parents: NONE };
        let node = self.nodes.get_or_pad(state as usize, unreached)?;
        if distance < node.distance() {
            *node = Node { cost: distance.0, free_moves: distance.1, parents: NONE };
            let new_layer = || BudgetedVec::new(self.meter.account());
            self.waiting.entry(distance).or_insert_with(new_layer).push(state)?;
        }
        if distance == node.distance() && parent != NONE {
            let link = u32::try_from(self.links.len() + 1).or(Err(Reason::Memory))? - 1;
            self.links.push((parent, std::mem::replace(&mut node.parents, link)))?;
        }
        Ok(())
    }

    /// Counts the ways back from the goals, the furthest states first.
    fn mark(&self, par: Par) -> Result<Marked, Stop> {
        let place = |state: u32| (self.nodes[state as usize].distance(), state);
        if self.goals.first().is_none_or(|&goal| place(goal).0.0 != par.cost) {
            let why = format!("the solver gave {}, but a search of all moves does not", par.cost);
            return Err(Stop::explained(Reason::Refuted, why));
        }
        let mut open: BTreeMap<_, BigUint> =
            self.goals.iter().map(|&goal| (place(goal), 1_u8.into())).collect();
        let mut marked = Marked { states: HashMap::new(), starts: HashMap::new() };
        let mut paid = self.meter.reserve(0)?;
        while let Some(((distance, state), count)) = open.pop_last() {
            if marked.states.len() == marked.states.capacity() {
                paid.resize(3 * marked.states.allocation_size() as u64)?;
            }
            self.meter.check_move(marked.states.len())?;
            marked.states.insert(state, (distance, count.iter_u64_digits().next().unwrap_or(0)));
            let mut link = self.nodes[state as usize].parents;
            while let Some(&(parent, next)) = self.links.get(link as usize) {
                *open.entry(place(parent)).or_default() += &count;
                link = next;
            }
            if distance == (0, 0) {
                marked.starts.insert(state, count);
            }
        }
        Ok(marked)
    }
}
