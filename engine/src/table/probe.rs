//! Looks states up in a tablebase from inside a search, to narrow the bounds on their scores.

use super::EntrySource;
use crate::game::KeyList;
use crate::limits::Meter;
use crate::table::format::{Entries, Entry, ValueKind};
use crate::view::{AnyGame, TypedGame};
use crate::{GameState, Limits, Reason, Report, Stop};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A file is loaded once the search has asked for one state for every so many of its entries. A
/// small search then never waits for a large table.
const ENTRIES_A_STATE: u64 = 256;
/// A file with up to this many entries is loaded at once.
const FEW_ENTRIES: u64 = 1 << 18;

/// A tablebase for the time of one search.
pub(crate) struct Tablebase<'t> {
    source: &'t EntrySource,
    kind: ValueKind,
    /// The limits on loading it.
    limits: &'t Limits,
    asked: AtomicU64,
    entries: OnceLock<Result<Arc<Entries>, Stop>>,
}

impl<'t> Tablebase<'t> {
    pub(crate) fn new(source: &'t EntrySource, kind: ValueKind, limits: &'t Limits) -> Self {
        Self { source, kind, limits, asked: AtomicU64::new(0), entries: OnceLock::new() }
    }

    /// The bounds on the score of `state`, which is keyed as `game` says.
    #[inline]
    pub(crate) fn probe<S: GameState>(
        &self,
        game: &TypedGame<'_, S>,
        state: &S,
    ) -> Option<(i32, i32)> {
        thread_local!(static KEYS: Cell<KeyList> = Cell::default());
        if let Some((hooks, most)) = game.endgames.zip(self.kind.endgame_size())
            && (hooks.size)(state, game.game.rules) > most
        {
            return None;
        }
        let (entries, mut keys) = (self.entries(game.facts().ranks)?, KEYS.take());
        keys.clear();
        let entry = game.push_key(state.clone(), &mut keys).ok().and_then(|(form, lead)| {
            let entry = entries.find(keys.get(0))?;
            // Bytes stand for their state, but the rank of an unreachable state may be another's.
            let is_own =
                game.facts().ranks.is_none() || game.is_key_of(keys.get(0), &form) == Ok(true);
            is_own.then(|| entry.plus(lead))
        });
        KEYS.set(keys);
        entry.map(|entry| self.bounds(entry))
    }

    fn entries(&self, ranks: Option<u64>) -> Option<&Entries> {
        if let Some(loaded) = self.entries.get() {
            return loaded.as_deref().ok();
        }
        let entries = match self.source {
            EntrySource::Memory(entries) => self.entries.get_or_init(|| Ok(Arc::clone(entries))),
            EntrySource::File(file, part) => {
                let worth = self.asked.fetch_add(ENTRIES_A_STATE, Relaxed) + FEW_ENTRIES;
                let load = || file.keep_loaded(*part, ranks, &Meter::new(self.limits));
                (file.entry_count(*part) <= worth).then(|| self.entries.get_or_init(load))?
            }
        };
        entries.as_deref().ok()
    }

    fn bounds(&self, Entry { low, high }: Entry) -> (i32, i32) {
        let (low, high) = (low.amount, high.amount);
        let (low, high) = match self.kind {
            ValueKind::Grundy if low != high => (i64::MIN, i64::MAX),
            ValueKind::Grundy if low == 0 => (-1, -1),
            ValueKind::Grundy => (1, 1),
            // An outcome is only the sign of a score.
            ValueKind::Outcome => {
                (if low < 0 { i64::MIN } else { low }, if high > 0 { i64::MAX } else { high })
            }
            _ => (low, high),
        };
        let narrow = |score: i64| score.clamp((-i32::MAX).into(), i32::MAX.into()) as i32;
        (narrow(low), narrow(high))
    }

    /// The `report` of the search, unless the file has turned out to be damaged. A table that does
    /// not fit in memory is only left unused.
    pub(crate) fn finish<T>(&self, mut report: Report<T>) -> Report<T> {
        if let Some(Err(stop)) = self.entries.get()
            && matches!(stop.reason(), Reason::Table | Reason::FalseTable)
        {
            report.outcome = Err(stop.clone());
        }
        report
    }
}
