//! Finds the entries of a tablebase, in memory or in a file.
//!
//! An answer from a file is checked along its best line. Each entry on the line must follow from the
//! entries of its children, by the rule of the full checker, and the line must end as the literal
//! rules say. That costs a few look-ups a move.

use super::Tabulation;
use super::checker::{bounds_from, judge};
use crate::Stop;
use crate::game::{KeyList, StateKey};
use crate::limits::Meter;
use crate::table::format::{Entries, Entry, KeyCursor, KeySet, TableFile, TimedValue, ValueKind};
use crate::view::{AnyMove, State};
use std::sync::Arc;

/// Where the entries of a table are.
#[derive(Clone)]
pub(crate) enum EntrySource {
    Memory(Arc<Entries>),
    /// In the part of a file with this number.
    File(Arc<TableFile>, usize),
}

impl EntrySource {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Memory(entries) => entries.len() as u64,
            Self::File(file, part) => file.entry_count(*part),
        }
    }

    fn find(&self, key: StateKey<'_>) -> Result<Option<Entry>, Stop> {
        match self {
            Self::Memory(entries) => Ok(entries.find(key)),
            Self::File(file, part) => file.find(*part, key),
        }
    }

    /// The entry of `state`, if it has one.
    pub(crate) fn entry(&self, state: &State<'_>) -> Result<Option<Entry>, Stop> {
        let mut keys = KeyList::default();
        let keyed = state.push_key(&mut keys)?;
        let entry = if keyed.is_own { self.find(keys.get(0))? } else { None };
        Ok(entry.map(|entry| entry.plus(keyed.lead)))
    }

    /// All keys and their entries, a block at a time.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Result<(KeyList, Vec<Entry>), Stop>> {
        const BLOCK: usize = 4096;
        let mut cursor = KeyCursor::default();
        let block = move |at: usize| match self {
            Self::File(file, part) => file.listed(*part, at),
            Self::Memory(entries) => {
                let (states, mut keys) =
                    (at * BLOCK..entries.len().min((at + 1) * BLOCK), KeyList::default());
                states.clone().for_each(|state| keys.push(entries.index.key(state, &mut cursor)));
                Ok((keys, states.map(|state| entries.entry(state)).collect()))
            }
        };
        let mut has_failed = false;
        (0..).map(block).take_while(move |block| {
            !std::mem::replace(&mut has_failed, block.is_err())
                && !block.as_ref().is_ok_and(|block| block.1.is_empty())
        })
    }

    /// All entries in memory. `ranks` is the number of ranks, if keys are ranks.
    pub(crate) fn loaded(
        &self,
        ranks: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Arc<Entries>, Stop> {
        match self {
            Self::Memory(entries) => Ok(Arc::clone(entries)),
            Self::File(file, part) => file.load(*part, ranks, meter).map(Arc::new),
        }
    }

    /// Checks what a file says of each start of `game` along its best line. If it `rates_moves`, it
    /// does so for every move of the first start too. A table in memory was just built, and is trusted.
    pub(crate) fn check_lines(
        &self,
        game: Tabulation<'_>,
        rates_moves: bool,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        if matches!(self, Self::Memory(_)) {
            return Ok(());
        }
        // The states on all lines so far. A line ends where it meets one, so many starts stay cheap.
        let (view, mut seen) = (game.game.view(), KeySet::new(meter));
        for index in 0..game.facts().starts {
            let start = State::start(&*view, index);
            // A start that has no entry is valued by its children.
            if !self.check_line(game, &start, &mut seen, meter)? || (rates_moves && index == 0) {
                for mv in start.moves()? {
                    self.check_line(game, &start.after(mv), &mut seen, meter)?;
                }
            }
        }
        Ok(())
    }

    /// Checks the best line from `start`. Returns false if the table has no entry for that state.
    fn check_line(
        &self,
        game: Tabulation<'_>,
        start: &State<'_>,
        seen: &mut KeySet,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        if self.entry(start)?.is_none() {
            return Ok(false);
        }
        let (kind, view, mut keys) = (game.kind, game.game.view(), KeyList::default());
        let (mut next, mut children) = (seen.len(), Vec::new());
        start.push_key(&mut keys)?;
        seen.intern(keys.get(0), meter)?;
        while next < seen.len() {
            meter.check_move(next)?;
            let state = State::of_key(&*view, seen.key(next))?;
            let (entry, ending) =
                (self.find(seen.key(next))?.unwrap_or(kind.unknown()), state.ending()?);
            children.clear();
            for mv in state.moves()? {
                children.push((
                    self.entry(&state.after(mv))?.unwrap_or(kind.unknown()),
                    state.label(mv),
                ));
            }
            judge(kind, false, &state, entry, bounds_from(kind, ending, &children))?;
            next += 1;
            if let Some(best) = best_child(kind, &children).filter(|_| !ending.is_goal) {
                keys.clear();
                state.after(AnyMove::Legal(best)).push_key(&mut keys)?;
                seen.intern(keys.get(0), meter)?;
            }
        }
        Ok(true)
    }
}

/// The index of the first best move that has an entry. A puzzle with no solution has none.
fn best_child(kind: ValueKind, children: &[(Entry, u32)]) -> Option<usize> {
    let known = children.iter().enumerate().filter(|(_, child)| child.0 != kind.unknown());
    if kind == ValueKind::Grundy {
        return known.min_by_key(|(_, child)| child.0.low.amount).map(|(index, _)| index);
    }
    let moves = known.map(|(index, &(child, label))| (index, kind.entry_before(child, label)));
    let (best, entry) = moves.rev().max_by_key(|&(_, entry)| entry)?;
    (kind != ValueKind::Cost || entry.low != TimedValue::WORST).then_some(best)
}
