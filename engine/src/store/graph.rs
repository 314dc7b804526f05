//! A state graph, held whole, for the analyses that walk it backwards.

use super::{BudgetedVec, Edges, Registry};
use crate::game::{Game, is_bulky};
use crate::limits::Meter;
use crate::{GameState, Known, Moves, Reason};
use std::borrow::Cow;
use std::sync::OnceLock;

/// How many children are looked up together.
const BATCH: usize = 1024;

/// States numbered in breadth-first order, with an edge for each legal move.
pub(crate) struct Graph<S> {
    registry: Registry<S>,
    /// The states of a packed registry, once someone has asked for all of them.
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
        game: Game<'_, S>,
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
        let mut moves = Moves::new();
        let mut batch = Vec::new();
        let mut layer = first..registry.len();
        while !layer.is_empty() {
            meter.prove(Known::StatesAtLeast(layer.end as u64));
            let expands = max_depth != Some(layers.len() as u64) && layer.end < enough;
            layers.push(layer.len() as u64)?;
            for index in layer.clone() {
                counter.tick()?;
                // Every state that is found costs a node, so the limit is known to come long before it does.
                if !meter.allows_nodes((registry.len() - first) as u64) {
                    return Err(Reason::Nodes);
                }
                if expands {
                    let state = &*registry.get(index)?;
                    for (index, &mv) in game.moves(state, &mut moves).iter().enumerate() {
                        meter.check_move(index)?;
                        batch.push(game.child(state, mv));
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
