//! The visited table of a pass: the least depth at which each state has been met.

use super::walk::Memory;
use crate::game::Game;
use crate::limits::Meter;
use crate::store::{BudgetedVec, Memo};
use crate::{Puzzle, Reason};

#[derive(Clone, Copy)]
struct Visit {
    depth: u32,
    pass: u32,
}

impl Visit {
    /// Returns true if this visit makes a `later` one redundant: it was shallower, or as deep in
    /// the same pass.
    fn spares(self, later: Self) -> bool {
        (self.depth, later.pass) <= (later.depth, self.pass)
    }
}

pub(super) struct VisitedTable<'r, S: Puzzle> {
    game: Game<'r, S>,
    meter: &'r Meter<'r>,
    visits: Memo<S, Visit>,
    /// For each key of [`Puzzle::dominance`], a recent shallow visit and its amount of the
    /// resource.
    champions: Memo<S, (Visit, u32)>,
    /// Once memory is short the table takes no new states, and keeps the shallow ones that it has.
    full: bool,
    /// The states on the current path that the table had no place for, with their depths.
    unlisted: BudgetedVec<(u32, S)>,
    pass: u32,
    met: u64,
    repeats: u64,
    /// How many of the states met came by a redundant move, and how many of those were repeats.
    redundant: (u64, u64),
}

impl<'r, S: Puzzle> VisitedTable<'r, S> {
    pub(super) fn new(game: Game<'r, S>, meter: &'r Meter<'r>) -> Self {
        let account = meter.account();
        Self {
            game,
            meter,
            visits: Memo::new(game.codec(), account),
            champions: Memo::new(game.codec(), account),
            full: false,
            unlisted: BudgetedVec::new(account),
            pass: 0,
            met: 0,
            repeats: 0,
            redundant: (0, 0),
        }
    }

    pub(super) fn start_pass(&mut self) {
        self.pass += 1;
        (self.met, self.repeats, self.redundant) = (0, 0, (0, 0));
    }

    /// Returns true if this pass has met enough duplicates to justify the lookups. Those that
    /// [`Puzzle::redundant`] would prune do not count.
    pub(super) fn pays(&self, skips_redundant: bool) -> bool {
        let (met, repeats) = if skips_redundant { self.redundant } else { (0, 0) };
        (self.repeats - repeats) * 8 >= self.met - met
    }

    /// Returns true if a dominating state makes this visit redundant.
    #[inline]
    fn is_dominated(&mut self, state: &S, visit: Visit) -> bool {
        let Some((key, strength)) = self.game.dominance(state) else { return false };
        let champion = self.champions.get(&key);
        if champion.is_some_and(|(old, stronger)| stronger >= strength && old.spares(visit)) {
            return true;
        }
        if champion.map_or(!self.full, |(old, _)| visit.depth <= old.depth) {
            self.full |= self.champions.set(&key, (visit, strength), self.meter).is_err();
        }
        false
    }

    /// Records a visit. Returns false if the table is full.
    fn list(&mut self, key: &S, visit: Visit) -> bool {
        // Stop early enough to leave the stacks some room.
        self.full |= self.meter.account().spare() < self.meter.account().peak() / 4;
        self.full = self.full || self.visits.set(key, visit, self.meter).is_err();
        !self.full
    }
}

impl<S: Puzzle> Memory<S> for VisitedTable<'_, S> {
    #[inline]
    fn enter(&mut self, state: &S, line: &[S::Move]) -> Result<bool, Reason> {
        let depth = line.len() as u32;
        let is_redundant = matches!(*line, [.., last, mv] if self.game.redundant(mv, last));
        self.met += 1;
        self.redundant.0 += u64::from(is_redundant);
        while self.unlisted.last().is_some_and(|&(above, _)| above >= depth) {
            self.unlisted.pop();
        }
        let (key, visit) = (self.game.canonical(state.clone()), Visit { depth, pass: self.pass });
        let old = self.visits.get(&key);
        if old.is_some_and(|old| old.spares(visit)) || self.is_dominated(&key, visit) {
            self.repeats += 1;
            self.redundant.1 += u64::from(is_redundant);
            return Ok(false);
        }
        let listed = if old.is_some() {
            self.visits.set(&key, visit, self.meter).is_ok()
        } else {
            self.list(&key, visit)
        };
        if !listed {
            // The table cannot tell whether this closes a cycle, so the path must.
            if self.unlisted.iter().any(|(_, above)| above == state) {
                return Ok(false);
            }
            self.unlisted.push((depth, state.clone()))?;
        }
        Ok(true)
    }

    fn covers(&self, state: &S, depth: u32) -> bool {
        self.visits.get(&self.game.canonical(state.clone())).is_some_and(|old| old.depth < depth)
    }
}
