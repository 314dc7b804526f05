//! The states that one process owns, in the same hash sets as a local search uses.

use crate::game::{Expansion, Game, is_bulky};
use crate::limits::Meter;
use crate::search::layers::{FindGoal, HashedLayers, Layers, Pruning, QueuedLayers, Resident};
use crate::store::StateSet;
use crate::{GameState, Reason};
use std::ops::Range;

/// Smaller than a local round, as its children are copied several times on their way.
const ROUND_BYTES: usize = 1 << 20;

/// An in-memory sweep whose rounds have two phases, so that processes can exchange children in
/// between.
///
/// It stores its states in units, which are numbered in the order of their arrival.
pub(super) trait Share<S: GameState> {
    /// The number of states here in the current layer.
    fn width(&self) -> u64;

    fn units(&self) -> usize;

    /// Expands a round, and moves each child to the pile of its `owner`. Returns the units of the round.
    fn deal_round(&mut self, piles: &mut [Vec<S>]) -> Result<Range<u32>, Reason>;

    /// Stores those of the `children` that are new, and returns the first goal among them.
    fn take(
        &mut self,
        children: &mut Vec<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason>;

    fn end_layer(&mut self);

    fn unit_of(&self, state: &S) -> Option<usize>;

    /// A parent of `child` in some `units`, and its unit.
    fn parent_among(&self, units: Range<u32>, child: &S) -> Option<(S, usize)>;
}

/// A share that holds these `starts`.
pub(super) fn new<'a, S: GameState + 'a>(
    game: Game<'a, S>,
    starts: &[S],
    pruning: impl Pruning<S> + 'a,
    meter: &'a Meter<'a>,
) -> Result<Box<dyn Share<S> + 'a>, Reason> {
    if const { is_bulky::<S>() } {
        let mut layers = QueuedLayers::with_shards(1, game, pruning, meter);
        layers.start(game, starts)?;
        Ok(Box::new(Bulky { layers, game, pruning }))
    } else {
        let mut layers = HashedLayers::new(game, pruning, meter);
        layers.start(game, starts)?;
        // Small rounds would each cost a trip over the network.
        layers.round_bytes = ROUND_BYTES;
        layers.split_into_shards()?;
        Ok(Box::new(Small { layers, pruning }))
    }
}

/// The process that holds a state. The hash is mixed again, since the tables use its bits as they are.
#[inline]
pub(super) fn owner<S: GameState>(state: &S, pruning: impl Pruning<S>, processes: usize) -> usize {
    let mixed = StateSet::hash(state, pruning).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    ((mixed * processes as u64) >> 32) as usize
}

/// A share of small states. Its units are spans of states.
struct Small<'a, S: GameState, I> {
    layers: HashedLayers<'a, S, I>,
    pruning: I,
}

impl<S: GameState, I: Pruning<S>> Share<S> for Small<'_, S, I> {
    fn width(&self) -> u64 {
        self.layers.width()
    }

    fn units(&self) -> usize {
        self.layers.spans.len()
    }

    fn deal_round(&mut self, piles: &mut [Vec<S>]) -> Result<Range<u32>, Reason> {
        self.layers.expand()?;
        for child in self.layers.buckets.iter_mut().flatten().flat_map(|bucket| bucket.drain()) {
            piles[owner(&child, self.pruning, piles.len())].push(child);
        }
        Ok(self.layers.round.start as u32..self.layers.round.end as u32)
    }

    fn take(
        &mut self,
        children: &mut Vec<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        children.drain(..).try_for_each(|child| self.layers.add_child(child))?;
        self.layers.absorb(find_goal)
    }

    fn end_layer(&mut self) {
        self.layers.next_layer();
    }

    fn unit_of(&self, state: &S) -> Option<usize> {
        self.layers.span_of(state)
    }

    fn parent_among(&self, units: Range<u32>, child: &S) -> Option<(S, usize)> {
        self.layers.parent_in(units, child)
    }
}

/// A share of large states. Its units are single states.
struct Bulky<'a, S: GameState, I> {
    layers: QueuedLayers<'a, S, I>,
    game: Game<'a, S>,
    pruning: I,
}

impl<S: GameState, I: Pruning<S>> Share<S> for Bulky<'_, S, I> {
    fn width(&self) -> u64 {
        self.layers.width()
    }

    fn units(&self) -> usize {
        self.layers.visited.len()
    }

    fn deal_round(&mut self, piles: &mut [Vec<S>]) -> Result<Range<u32>, Reason> {
        let round = self.layers.expand_round(&|_| None)?;
        for share in &mut self.layers.shares {
            for place in 0..share.len() as u32 {
                let child = share.get(place)?.into_owned();
                piles[owner(&child, self.pruning, piles.len())].push(child);
            }
            share.clear();
        }
        Ok(round.start as u32..round.end as u32)
    }

    fn take(
        &mut self,
        children: &mut Vec<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        children
            .drain(..)
            .find_map(|child| self.layers.add(child, find_goal).transpose())
            .transpose()
    }

    fn end_layer(&mut self) {
        self.layers.next_layer();
    }

    fn unit_of(&self, state: &S) -> Option<usize> {
        self.layers.place_of(state).map(|place| place as usize)
    }

    fn parent_among(&self, units: Range<u32>, child: &S) -> Option<(S, usize)> {
        let expansion = &mut Expansion::default();
        units.into_iter().find_map(|place| {
            let state = self.layers.visited.get(place).ok()?;
            self.game
                .leads_to(&state, child, expansion)
                .then(|| (state.into_owned(), place as usize))
        })
    }
}
