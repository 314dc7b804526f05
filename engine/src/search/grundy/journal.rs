//! The memo that both Grundy methods share, and the journal that checkpoints it. The memo never
//! evicts, so a later run restores it by replaying the journal.

use super::density::Density;
use super::values::Knowledge;
use crate::game::{Game, Objective, Packer};
use crate::limits::Meter;
use crate::persist::{Log, Progress};
use crate::search::saved_work::{Solver, claim};
use crate::store::{Framing, Memo};
use crate::{Impartial, Reason};

/// A frame ends after this many entries.
const FRAME_ENTRIES: u32 = 256;

pub(super) struct Journal<'a, S: Impartial> {
    log: Log<'a>,
    packer: Packer<'a, S>,
    /// The entries of the next frame: each is a state's bytes, then what is known of its value.
    entries: Vec<u8>,
    count: u32,
    has_failed: bool,
}

impl<'a, S: Impartial + 'a> Journal<'a, S> {
    /// Loads the checkpoint of the search from `start` into `memo`. Returns `None` without a work
    /// folder.
    pub(super) fn open(
        game: Game<'a, S>,
        start: &S,
        memo: &mut Memo<S, Knowledge>,
        meter: &Meter<'_>,
    ) -> Result<Option<Self>, Reason> {
        let (objective, starts) = (Objective::two_player(), std::slice::from_ref(start));
        let saved_search = claim(Solver::Grundy, game, objective, starts, meter)?;
        let Some((saved_search, packer)) = saved_search.zip(game.packer()) else { return Ok(None) };
        let mut count = 0_u64;
        let log = Log::open(saved_search, &mut |_, entries| {
            meter.check()?;
            for entry in Framing::Prefixed.records(entries) {
                let Some((state, knowledge)) = entry.split_last_chunk() else {
                    return Ok(Progress::Damaged);
                };
                memo.set(&packer.unpack(state)?, Knowledge::from_bytes(*knowledge), meter)?;
                count += 1;
            }
            Ok(Progress::Whole)
        })?;
        if count > 0 {
            log.saved_search.note(&format!("going on with {count} saved entries"));
        }
        Ok(Some(Self { log, packer, entries: Vec::new(), count: 0, has_failed: false }))
    }

    #[inline(never)]
    pub(super) fn add(&mut self, state: &S, knowledge: Knowledge) -> Result<(), Reason> {
        let start = Framing::Prefixed.begin(&mut self.entries);
        self.packer.pack(state, &mut self.entries)?;
        self.entries.extend_from_slice(&knowledge.to_bytes());
        Framing::Prefixed.end(&mut self.entries, start);
        self.count += 1;
        if self.count == FRAME_ENTRIES {
            self.end_frame();
        }
        Ok(())
    }

    #[cold]
    fn end_frame(&mut self) {
        if std::mem::take(&mut self.count) > 0
            && !self.has_failed
            && let Err(reason) =
                self.log.append(&self.entries).and_then(|_| self.log.flush_if_due())
        {
            self.log.saved_search.note_unsaved(reason);
            self.has_failed = true;
        }
        self.entries.clear();
    }

    pub(super) fn close(mut self, is_done: bool) {
        if !is_done {
            self.end_frame();
        }
        self.log.close(is_done);
    }
}

pub(super) struct Learnt<'a, S: Impartial> {
    pub(super) memo: &'a mut Memo<S, Knowledge>,
    /// The journal is opened lazily, at the first query.
    pub(super) journal: Option<Option<Journal<'a, S>>>,
    pub(super) density: Density,
}

impl<'a, S: Impartial + 'a> Learnt<'a, S> {
    #[inline]
    pub(super) fn add(
        &mut self,
        state: &S,
        knowledge: Knowledge,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        self.memo.set(state, knowledge, meter)?;
        match &mut self.journal {
            Some(Some(journal)) => journal.add(state, knowledge),
            _ => Ok(()),
        }
    }
}
