//! An explicit state graph, for the analyses that walk it backwards. Its edges are state numbers in
//! compressed sparse rows, so the code that walks them is compiled once.

use super::{BudgetedVec, Registry};
use crate::game::{Expansion, Game, is_bulky};
use crate::limits::{Account, Meter, is_spot_check_due};
use crate::{GameState, Known, Reason};
use std::borrow::Cow;
use std::sync::OnceLock;

/// How many children are looked up together.
const BATCH: usize = 1024;

/// States numbered in breadth-first order, with an edge for each legal move.
pub(crate) struct Graph<S> {
    pub(crate) registry: Registry<S>,
    /// The unpacked states of a packed registry, computed on first use.
    unpacked: OnceLock<Vec<S>>,
    /// Each state's children, in the order of its moves.
    pub(crate) edges: Edges,
    /// The number of states at each depth.
    pub(crate) layers: BudgetedVec<u64>,
}

impl<S: GameState> Graph<S> {
    /// The states within `max_depth` moves of `starts`, merged by `canonical` unless the game is
    /// plain. A layer at that depth, or one that brings the states to `enough`, gets no edges and
    /// so is the last.
    pub(crate) fn build(
        game: Game<'_, S>,
        starts: &[S],
        max_depth: Option<u64>,
        enough: usize,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let (registry, unpacked) = (Registry::new(game, meter), OnceLock::new());
        let (edges, layers) = (Edges::new(meter.account())?, BudgetedVec::new(meter.account()));
        let mut graph = Self { registry, unpacked, edges, layers };
        graph.extend(game, starts, max_depth, enough, meter).map(|()| graph)
    }

    /// Adds the states that more `starts` lead to. The edges and layers are then those of the new
    /// states alone.
    pub(crate) fn extend(
        &mut self,
        mut game: Game<'_, S>,
        starts: &[S],
        max_depth: Option<u64>,
        enough: usize,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let Self { registry, edges, layers, unpacked } = self;
        let first = registry.len();
        unpacked.take();
        layers.clear();
        *edges = Edges::new(meter.account())?;
        // Bulky children are best freed while they are still in the cache.
        let batch_len = if is_bulky::<S>() { 1 } else { BATCH };
        for (step, start) in starts.iter().enumerate() {
            meter.check_step(step)?;
            registry.intern(game.canonical(start.clone()), meter)?;
        }
        let mut counter = meter.node_counter();
        let mut expansion = Expansion::default();
        let mut batch = Vec::new();
        let mut layer = first..registry.len();
        while !layer.is_empty() {
            meter.prove(Known::StatesAtLeast(layer.end as u64));
            let expands = max_depth != Some(layers.len() as u64) && layer.end < enough;
            layers.push(layer.len() as u64)?;
            for index in layer.clone() {
                counter.tick()?;
                // Every state found will cost a node, so a search that must exceed the node limit
                // can stop early.
                if !meter.allows_nodes((registry.len() - first) as u64) {
                    return Err(Reason::Nodes);
                }
                if expands {
                    let state = &*registry.get(index)?;
                    let mut successors = expansion.legal(game, state);
                    // An edge stands for the move with its index, so a hook with another order is dropped.
                    if successors.are_played()
                        && is_spot_check_due()
                        && *game.legal_moves(state) != *successors.moves
                    {
                        game = game.without_children();
                        successors = expansion.legal(game, state);
                    }
                    for (index, (_, child)) in successors.played(state).enumerate() {
                        meter.check_move(index)?;
                        batch.push(game.canonical(child));
                    }
                }
                edges.end_state(batch.len())?;
                if batch.len() >= batch_len || index + 1 == layer.end {
                    registry.intern_all(&mut batch, &mut edges.targets, meter)?;
                }
            }
            layer = layer.end..registry.len();
        }
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.registry.len()
    }

    pub(crate) fn state(&self, index: usize) -> Result<Cow<'_, S>, Reason> {
        self.registry.get(index)
    }

    /// All states at once. If they are packed, this takes the memory that packing saved.
    pub(crate) fn states(&self) -> &[S] {
        let unpack =
            |index: usize| self.state(index).expect("each was unpacked before").into_owned();
        let unpack_all = || (0..self.len()).map(unpack).collect();
        self.registry.whole().unwrap_or_else(|| self.unpacked.get_or_init(unpack_all))
    }

    pub(crate) fn position(&self, state: &S) -> Option<usize> {
        self.registry.number_of(state)
    }
}

/// The bit that [`Edges::reversed`] sets in a marked edge.
pub(crate) const MARK: u32 = 1 << 31;

/// For each state, the states that its edges lead to.
pub(crate) struct Edges {
    /// Where each state's targets begin, and where the last one's end.
    offsets: BudgetedVec<u32>,
    pub(crate) targets: BudgetedVec<u32>,
}

impl Edges {
    pub(crate) fn new(account: &Account) -> Result<Self, Reason> {
        let mut offsets = BudgetedVec::new(account);
        offsets.push(0)?;
        Ok(Self { offsets, targets: BudgetedVec::new(account) })
    }

    /// Ends a state's edges after `pending` targets that are still to be added.
    #[inline]
    pub(crate) fn end_state(&mut self, pending: usize) -> Result<(), Reason> {
        self.offsets.push(u32::try_from(self.targets.len() + pending).map_err(|_| Reason::Memory)?)
    }

    #[inline]
    pub(crate) fn states(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of a state's first edge. Edges are numbered in the order of their states.
    #[inline]
    pub(crate) fn first_of(&self, state: usize) -> u32 {
        self.offsets[state]
    }

    #[inline]
    pub(crate) fn of(&self, state: usize) -> &[u32] {
        &self.targets[self.offsets[state] as usize..self.offsets[state + 1] as usize]
    }

    /// Each state's parents, once for each edge. A parent has the bit [`MARK`] set if the edge's
    /// number is in `marked`, which must be ascending.
    pub(crate) fn reversed(
        &self,
        marked: &mut dyn Iterator<Item = u32>,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        // This is a counting sort. A state's count goes at its index plus 2, so after summing, the
        // entry at its index plus 1 is its cursor, and that ends up as the next state's offset.
        let mut offsets = BudgetedVec::filled(self.states() + 2, || 0, meter)?;
        for (step, &child) in self.targets.iter().enumerate() {
            meter.check_step(step)?;
            offsets[child as usize + 2] += 1;
        }
        for state in 2..offsets.len() {
            offsets[state] += offsets[state - 1];
        }
        let mut targets = BudgetedVec::filled(self.targets.len(), || 0, meter)?;
        let mut marked = marked.peekable();
        for parent in 0..self.states() {
            meter.check_step(parent)?;
            for (edge, &child) in (self.first_of(parent)..).zip(self.of(parent)) {
                let mark = if marked.next_if_eq(&edge).is_some() { MARK } else { 0 };
                let place = &mut offsets[child as usize + 1];
                targets[*place as usize] = parent as u32 | mark;
                *place += 1;
            }
        }
        offsets.pop();
        Ok(Self { offsets, targets })
    }
}
