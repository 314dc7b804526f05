//! Breadth-first sweeps, a layer at a time. Each way of storing the layers implements [`Layers`],
//! and the solvers above them are written once.
//!
//! `hashed` stores small states, and `queued` large or packed ones. `ranked` uses bit arrays
//! indexed by rank, and keeps its layers in a `rank_list`. `saving` connects a sweep to the work
//! folder, for checkpoints and for spilling to disk.

mod hashed;
mod queued;
mod rank_list;
mod ranked;
mod saving;

pub(crate) use hashed::HashedLayers;
pub(crate) use queued::QueuedLayers;
pub(crate) use ranked::{History, RankedLayers};
pub(crate) use saving::{Purpose, sweep};

use crate::game::{Game, Packer, is_bulky};
use crate::limits::Meter;
use crate::persist::disk::{Age, LayerWriter};
use crate::store::{Identity, Whole};
use crate::{GameState, Puzzle, Reason, Stop};

/// Gives the index of the first goal among some states. It is called for many states at a time, so
/// that a sweep is compiled once whatever it looks for.
pub(crate) type FindGoal<'f, S> = dyn Fn(&[S]) -> Option<usize> + Sync + 'f;

/// The canonical states from a start to a goal.
pub(crate) type Chain<S> = Vec<S>;

/// A breadth-first sweep. Its first layer holds the starts.
pub(crate) trait Layers<S> {
    /// The number of states in the current layer.
    fn width(&self) -> u64;

    /// Moves to the next layer, unless it meets a goal on the way.
    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop>;

    /// The widths of the earlier layers, if the sweep resumed from a checkpoint. Call it before the
    /// first step.
    fn saved_widths(&self) -> Vec<u64> {
        Vec::new()
    }

    /// Returns true if the goal test happens when states are expanded, not when they are stored.
    /// The current layer is then still untested.
    fn tests_late(&self) -> bool {
        false
    }

    /// Tests the current layer, if that has not been done, for a sweep that ends here.
    fn finish(&mut self, _find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        Ok(None)
    }
}

/// An in-memory sweep. It starts empty, and is then given its starts or the layers of a checkpoint.
pub(crate) trait Resident<S: GameState>: Layers<S> {
    /// Takes canonical `states`, the old ones before any current one, and leaves the list empty.
    fn admit(&mut self, states: &mut Vec<S>, age: Age) -> Result<(), Reason>;

    /// Makes the current states the layer at `depth`. Paths are traced back no further than that
    /// layer.
    fn begin_at(&mut self, depth: u64) -> Result<(), Reason>;

    /// Writes the states of the current layer.
    fn export(
        &self,
        packer: &Packer<'_, S>,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason>;

    fn start(&mut self, game: Game<'_, S>, starts: &[S]) -> Result<(), Reason> {
        self.admit(&mut canonical_forms(game, starts), Age::Current)?;
        self.begin_at(0)
    }
}

/// A sweep in memory that can be asked for any of its states.
pub(crate) trait Indexed<S: GameState>: Resident<S> + Sync {
    /// Returns true if `state`, or one that dominates it, is in any layer so far.
    fn contains(&self, state: &S) -> bool;

    /// Moves to the next layer, unless one of its states is a goal. Then it returns that goal.
    fn advance_to_goal(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason>;

    /// The states from a start to `last`, which must be stored.
    fn chain_to(&self, last: S) -> Result<Chain<S>, Reason>;
}

fn canonical_forms<S: GameState>(game: Game<'_, S>, states: &[S]) -> Vec<S> {
    let mut forms = Vec::with_capacity(states.len());
    for state in states {
        forms.push(game.canonical(state.clone()));
    }
    forms
}

/// An empty sweep that hashes states, in the way that suits their size.
pub(crate) fn hashing<'a, S: GameState + 'a>(
    game: Game<'a, S>,
    pruning: impl Pruning<S> + 'a,
    meter: &'a Meter<'a>,
) -> Box<dyn Indexed<S> + 'a> {
    if const { is_bulky::<S>() } {
        Box::new(QueuedLayers::new(game, pruning, meter))
    } else {
        Box::new(HashedLayers::new(game, pruning, meter))
    }
}

/// Decides which children a sweep need not store.
pub(crate) trait Pruning<S>: Identity<S> {
    /// Returns true if a state at `depth` should be stored.
    fn keeps(self, state: &S, depth: u64) -> bool;
}

impl<S> Pruning<S> for Whole {
    #[inline(always)]
    fn keeps(self, _: &S, _: u64) -> bool {
        true
    }
}

/// A puzzle keeps the states that may yet reach a goal within its horizon.
impl<S: Puzzle> Pruning<S> for Game<'_, S> {
    #[inline(always)]
    fn keeps(self, state: &S, depth: u64) -> bool {
        let fits = |most: u32| depth + u64::from(self.lower_bound(state)) <= most.into();
        S::horizon(self.rules).is_none_or(fits)
    }
}
