//! The table of a remembering walk: the least depth at which each state has been met.

use super::walk::Memory;
use crate::limits::Account;
use crate::table::{Memo, Store};
use crate::{Puzzle, Reason};

#[derive(Clone, Copy)]
struct Visit {
    depth: u32,
    strength: u32,
    pass: u32,
}

pub(super) struct Recall<'r, S: Puzzle> {
    rules: &'r S::Rules,
    account: Account,
    visits: Memo<S, Visit>,
    /// Once memory is short the table takes no new states, and keeps the shallow ones that it has.
    full: bool,
    /// The states on the current path that the table had no place for, with their depths.
    unlisted: Store<(u32, S)>,
    pass: u32,
    met: u64,
    repeats: u64,
}

impl<'r, S: Puzzle> Recall<'r, S> {
    pub(super) fn new(rules: &'r S::Rules, account: &Account) -> Self {
        let (visits, unlisted) = (Memo::new(account), Store::new(account));
        let account = account.clone();
        Self { rules, account, visits, full: false, unlisted, pass: 0, met: 0, repeats: 0 }
    }

    pub(super) fn start_pass(&mut self) {
        self.pass += 1;
        (self.met, self.repeats) = (0, 0);
    }

    /// Whether enough states of this pass were repeats to pay for looking them up.
    pub(super) fn pays(&self) -> bool {
        self.repeats * 8 >= self.met
    }

    #[inline]
    fn key(&self, state: &S) -> (S, u32) {
        let state = state.clone().canonical(self.rules);
        state.dominance(self.rules).unwrap_or((state, 0))
    }

    /// Records a visit, unless the table is full.
    fn list(&mut self, key: &S, visit: Visit) -> bool {
        // Stop early enough to leave the stacks some room.
        self.full |= self.account.spare() < self.account.peak() / 4;
        self.full = self.full || self.visits.set(key, visit).is_err();
        !self.full
    }
}

impl<S: Puzzle> Memory<S> for Recall<'_, S> {
    #[inline]
    fn enter(&mut self, state: &S, depth: u32) -> Result<bool, Reason> {
        self.met += 1;
        while self.unlisted.last().is_some_and(|&(above, _)| above >= depth) {
            self.unlisted.pop();
        }
        let (key, strength) = self.key(state);
        let visit = Visit { depth, strength, pass: self.pass };
        let listed = match self.visits.get(&key) {
            Some(old)
                if old.strength >= strength && (old.depth, self.pass) <= (depth, old.pass) =>
            {
                self.repeats += 1;
                return Ok(false);
            }
            Some(old) if depth <= old.depth => self.visits.set(&key, visit).is_ok(),
            Some(_) => false,
            None => self.list(&key, visit),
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
        let (key, strength) = self.key(state);
        self.visits.get(&key).is_some_and(|old| old.strength >= strength && old.depth < depth)
    }
}
