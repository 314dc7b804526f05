//! Visits the numbered states of a tablebase that is being solved, on all threads.

use super::tabulation::{Expander, Node, Tabulation};
use crate::Reason;
use crate::limits::{Meter, NodeCounter, WorkerPool};
use crate::table::format::{Index, KeyCursor, MISSING, PaletteCache, ValueKind};
use crate::view::Steps;

/// One thread's view of a game whose states have been numbered.
// Each thread writes to its walker constantly, so no two may share a cache line.
#[repr(align(128))]
pub(super) struct Walker<'w> {
    expander: Expander<'w>,
    index: &'w Index,
    cursor: KeyCursor,
    nodes: NodeCounter<'w>,
    /// Whether moves may lead out of the index.
    is_cut: bool,
    pub(super) steps: Steps,
    /// The number of each key in `steps`, or [`MISSING`].
    pub(super) numbers: Vec<u32>,
    pub(super) palette: PaletteCache,
    /// A scratch list for solvers.
    pub(super) spare: Vec<u64>,
}

/// The states of a table, and the threads that solve them.
pub(super) struct Solving<'j> {
    pub(super) game: Tabulation<'j>,
    pub(super) kind: ValueKind,
    pub(super) index: &'j Index,
    pub(super) is_cut: bool,
    pub(super) pool: &'j WorkerPool,
    pub(super) meter: &'j Meter<'j>,
}

/// Work on one state.
pub(super) type Each<'e> = dyn Fn(&mut Walker<'_>, usize) -> Result<(), Reason> + Sync + 'e;

impl<'j> Solving<'j> {
    pub(super) fn walkers(&self) -> Vec<Walker<'j>> {
        let walker = || Walker {
            expander: self.game.expander(),
            index: self.index,
            cursor: KeyCursor::default(),
            nodes: self.meter.node_counter(),
            is_cut: self.is_cut,
            steps: Steps::default(),
            numbers: Vec::new(),
            palette: PaletteCache::default(),
            spare: Vec::new(),
        };
        std::iter::repeat_with(walker).take(self.pool.size()).collect()
    }

    /// Runs `work` on every state, the last first. Those that were found later tend to be nearer
    /// the end of the game.
    pub(super) fn each_state(&self, work: &Each<'_>) -> Result<(), Reason> {
        let len = self.index.len();
        self.pool.in_chunks(&mut self.walkers(), len, &|walker, turns| {
            turns.into_iter().try_for_each(|turn| work(walker, len - 1 - turn))
        })
    }
}

impl Walker<'_> {
    /// Lists the moves of a state without applying them.
    pub(super) fn look(&mut self, state: usize) -> Result<Node, Reason> {
        self.nodes.tick()?;
        self.expander.open(self.index.key(state, &mut self.cursor), None)
    }

    /// Finds the children of a state.
    pub(super) fn expand(&mut self, state: usize) -> Result<Node, Reason> {
        self.nodes.tick()?;
        let key = self.index.key(state, &mut self.cursor);
        let node = self.expander.open(key, Some(&mut self.steps))?;
        self.index.numbers_of(&self.steps.keys, &mut self.numbers);
        // Every child was found earlier, so only nondeterministic rules or hooks can make one
        // missing.
        if !self.is_cut && self.numbers.contains(&MISSING) {
            return Err(Reason::UnsoundHook);
        }
        Ok(node)
    }

    /// Finds the parents of a state, by the game's hook.
    pub(super) fn retract(&mut self, state: usize) -> Result<(), Reason> {
        self.nodes.tick()?;
        self.expander
            .view
            .predecessors(self.index.key(state, &mut self.cursor), &mut self.steps)?;
        self.index.numbers_of(&self.steps.keys, &mut self.numbers);
        Ok(())
    }

    /// The steps that stay in the index, each as a state's number and a label.
    #[inline]
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, u32)> {
        edges(&self.numbers, &self.steps.labels)
    }
}

#[inline]
pub(super) fn edges(numbers: &[u32], labels: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    let inside = numbers.iter().zip(labels).filter(|&(&number, _)| number != MISSING);
    inside.map(|(&number, &label)| (number as usize, label))
}
