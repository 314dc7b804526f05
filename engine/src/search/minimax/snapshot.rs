//! Checkpoints the transposition table periodically, and at a stop. The table evicts entries, so
//! each snapshot replaces the last.

use crate::game::Packer;
use crate::limits::Meter;
use crate::persist::{Log, Progress, SavedSearch};
use crate::store::{Bounds, Framing, NumberTable, Stored, TranspositionTable, hash_of};
use crate::{GameState, Reason};
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// The time between two snapshots is at least this multiple of the expected duration of the next,
/// and at least `LEAST_PAUSE`.
const PATIENCE: f64 = 30.0;
const LEAST_PAUSE: Duration = Duration::from_millis(500);
/// The seconds that a bucket is taken to cost, until a snapshot has been timed.
const FIRST_GUESS: f64 = 200e-9;
const FRAME_BYTES: usize = 32 << 10;
/// A frame begins with the transposition table's size. A frame of proof numbers begins with 0 and
/// the number of buckets in their table.
const SIZE_BYTES: usize = 16;

/// Takes an entry: a state's bytes, the bounds on its score, and the logarithm of its work.
type TakeEntry<'t> = dyn FnMut(&[u8], Bounds, u8) -> Result<(), Reason> + 't;

/// A transposition table seen as bytes, so that the rest of this file is compiled once.
pub(super) trait PackedTable {
    fn size(&self) -> [u64; 2];

    fn grow_to(&mut self, size: [u64; 2], meter: &Meter<'_>) -> Result<(), Reason>;

    fn each(&mut self, take: &mut TakeEntry<'_>) -> Result<(), Reason>;

    fn insert(&mut self, state: &[u8], bounds: Bounds, work: u8) -> Result<(), Reason>;

    fn numbers(&mut self) -> &mut Option<NumberTable>;
}

impl<S: GameState> PackedTable for (&mut TranspositionTable<S>, &Packer<'_, S>) {
    fn size(&self) -> [u64; 2] {
        self.0.size()
    }

    fn grow_to(&mut self, size: [u64; 2], meter: &Meter<'_>) -> Result<(), Reason> {
        self.0.grow_to(size, meter)
    }

    fn each(&mut self, take: &mut TakeEntry<'_>) -> Result<(), Reason> {
        let ((table, packer), mut bytes) = (self, Vec::new());
        table.each(&mut |state, bounds, work| match state {
            Stored::Packed(packed) => take(packed, bounds, work),
            Stored::Whole(state) => {
                bytes.clear();
                packer.pack(state, &mut bytes)?;
                take(&bytes, bounds, work)
            }
        })
    }

    fn insert(&mut self, state: &[u8], bounds: Bounds, work: u8) -> Result<(), Reason> {
        let state = self.1.unpack(state)?;
        let hash = hash_of(&state);
        self.0.alone().narrow(state, hash, bounds.into(), 1 << work.min(63));
        Ok(())
    }

    fn numbers(&mut self) -> &mut Option<NumberTable> {
        &mut self.0.numbers
    }
}

pub(super) struct Snapshots<'a> {
    log: Log<'a>,
    saved_at: Instant,
    /// The buckets of the last snapshot, and the seconds that it took.
    last_cost: (u64, f64),
    has_failed: bool,
}

impl<'a> Snapshots<'a> {
    /// Reads into `table` what `saved_search` has saved.
    pub(super) fn open(
        saved_search: Arc<SavedSearch<'a>>,
        table: &mut dyn PackedTable,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let mut count = 0_u64;
        let log = Log::open(saved_search, &mut |_, payload| {
            meter.check()?;
            let Some((size, entries)) = payload.split_at_checked(SIZE_BYTES) else {
                return Ok(Progress::Damaged);
            };
            let size = [0, 1].map(|word| u64::from_le_bytes(size.as_chunks().0[word]));
            if let [0, buckets] = size {
                let numbers = table.numbers().take().map_or_else(|| NumberTable::new(meter), Ok)?;
                let numbers = table.numbers().insert(numbers);
                numbers.grow_to(buckets, meter)?;
                entries.as_chunks().0.iter().for_each(|&entry| numbers.restore(entry));
                count += entries.len() as u64 / 16;
                return Ok(Progress::Whole);
            }
            if count == 0 {
                table.grow_to(size, meter)?;
            }
            for entry in Framing::Prefixed.records(entries) {
                let Some((state, [bounds @ .., work])) = entry.split_last_chunk::<9>() else {
                    return Ok(Progress::Damaged);
                };
                let [low, high] = [0, 1].map(|word| i32::from_le_bytes(bounds.as_chunks().0[word]));
                table.insert(state, Bounds { low, high }, *work)?;
                count += 1;
            }
            Ok(Progress::Whole)
        })?;
        if count > 0 {
            log.saved_search.note(&format!("going on with {count} saved entries"));
        }
        Ok(Self { log, saved_at: Instant::now(), last_cost: (0, 0.0), has_failed: false })
    }

    pub(super) fn save_if_due(&mut self, table: &mut dyn PackedTable) {
        let (buckets, seconds) = self.last_cost;
        let growth = table.size()[0].saturating_sub(buckets) as f64 * FIRST_GUESS;
        let pause = self.saved_at.elapsed();
        if pause >= LEAST_PAUSE && pause.as_secs_f64() >= PATIENCE * (seconds + growth) {
            self.save(table);
        }
    }

    fn save(&mut self, table: &mut dyn PackedTable) {
        let started = Instant::now();
        if !self.has_failed
            && let Err(reason) = self.write(table)
        {
            self.log.saved_search.note_unsaved(reason);
            self.has_failed = true;
        }
        self.last_cost = (table.size()[0], started.elapsed().as_secs_f64());
        self.saved_at = Instant::now();
    }

    fn write(&self, table: &mut dyn PackedTable) -> Result<(), Reason> {
        let snapshot = Log::scratch(&self.log.saved_search);
        let mut frame = table.size().map(u64::to_le_bytes).concat();
        table.each(&mut |state, Bounds { low, high }, work| {
            let start = Framing::Prefixed.begin(&mut frame);
            frame.extend_from_slice(state);
            frame.extend_from_slice([low, high].map(i32::to_le_bytes).as_flattened());
            frame.push(work);
            Framing::Prefixed.end(&mut frame, start);
            if frame.len() >= FRAME_BYTES {
                snapshot.append(&frame)?;
                frame.truncate(SIZE_BYTES);
            }
            Ok(())
        })?;
        snapshot.append(&frame)?;
        if let Some(numbers) = table.numbers() {
            let mut entries = numbers.entries().peekable();
            while entries.peek().is_some() {
                frame = [0, numbers.buckets()].map(u64::to_le_bytes).concat();
                frame.extend(entries.by_ref().take(FRAME_BYTES / 16).flatten());
                snapshot.append(&frame)?;
            }
        }
        self.log.replace(snapshot)
    }

    /// Ends the search. An unfinished one saves its transposition table.
    pub(super) fn close(&mut self, table: &mut dyn PackedTable, is_done: bool) {
        if is_done { self.log.close(true) } else { self.save(table) }
    }
}
