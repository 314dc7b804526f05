//! The results of the cases that a batch has finished, in its work folder.

use super::Position;
use crate::check::fingerprint::FULL_SAMPLE;
use crate::persist::{Log, Place, Progress, SavedSearch};
use crate::{Limits, Meter, Reason, Stop, WorkDir};
use hashbrown::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use xxhash_rust::xxh3::xxh3_64;

/// The first few cases get a full sample of the rules. The others get a move for this many nodes,
/// which keeps the sample cheap beside the search.
const FULLY_SAMPLED: u64 = 8;
const NODES_A_MOVE: u64 = 64;

/// A log whose frames are a case's key, the size and digest of its sample, a line that says what else
/// shaped its result, and that result. An empty frame revokes all before it.
pub struct FinishedCases {
    log: Log<'static>,
    /// The line that describes this run's settings, with its line break.
    origin: String,
    places: HashMap<u64, Place>,
    recorded: AtomicU64,
    /// Whether a sample has shown that the rules have changed.
    is_outdated: AtomicBool,
    has_failed: AtomicBool,
}

/// Splits a frame into the case's key, the sample's size and digest, and the remaining bytes.
fn split(payload: &[u8]) -> Option<([u64; 3], &[u8])> {
    let (head, result) = payload.split_at_checked(24)?;
    Some(([0, 1, 2].map(|word| u64::from_le_bytes(head.as_chunks().0[word])), result))
}

impl FinishedCases {
    /// Opens the results of the batch that `about` describes, and takes those with this `origin`.
    pub fn open(dir: &WorkDir, about: &str, origin: &str, limits: &Limits) -> Result<Self, Stop> {
        let (mut places, origin) = (HashMap::new(), format!("{origin}\n"));
        let report = Meter::run(limits, |meter| {
            let search = xxh3_64(format!("cases {about}").as_bytes());
            let job = SavedSearch::claim(dir, search, Box::new(|| 0), Arc::clone(meter.disk()));
            Ok(Log::open(job, &mut |place, payload| {
                meter.check_step(places.len())?;
                match split(payload) {
                    Some(([key, ..], rest)) if rest.starts_with(origin.as_bytes()) => {
                        places.insert(key, place);
                    }
                    Some(_) => {}
                    None => places.clear(),
                }
                Ok(Progress::Whole)
            })?)
        });
        let log = report.into_outcome()?;
        let (recorded, is_outdated, has_failed) = Default::default();
        Ok(Self { log, origin, places, recorded, is_outdated, has_failed })
    }

    /// How many results were saved.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// The saved result of `case`, unless its rules now behave otherwise.
    pub fn recall(&self, key: u64, case: &dyn Position) -> Option<Vec<u8>> {
        let mut buffer = Vec::new();
        let ([_, moves, digest], result) =
            split(self.log.read(*self.places.get(&key)?, &mut buffer).ok()?)?;
        if case.fingerprint(moves.min(FULL_SAMPLE)) != digest
            && !self.is_outdated.swap(true, SeqCst)
        {
            self.log.saved_search.note("the rules have changed, so the saved results are not used");
            self.try_to(|| self.log.append(&[]).map(drop));
        }
        (!self.is_outdated.load(SeqCst)).then(|| result[self.origin.len()..].to_vec())
    }

    /// Saves the `result` of a `case` that took this many `nodes`.
    pub fn record(&self, key: u64, case: &dyn Position, nodes: u64, result: &[u8]) {
        let is_early = self.recorded.fetch_add(1, SeqCst) < FULLY_SAMPLED;
        let moves = if is_early { FULL_SAMPLE } else { FULL_SAMPLE.min(nodes / NODES_A_MOVE) };
        let head = [key, moves, case.fingerprint(moves)].map(u64::to_le_bytes);
        let frame = [head.as_flattened(), self.origin.as_bytes(), result].concat();
        self.try_to(|| self.log.append(&frame).map(drop));
    }

    /// Makes the results so far outlive the process.
    pub fn flush(&self) {
        self.try_to(|| self.log.flush());
    }

    /// Ends the batch. One that `is_done` needs its results no more.
    pub fn close(&self, is_done: bool) {
        self.log.close(is_done);
    }

    fn try_to(&self, write: impl FnOnce() -> Result<(), Reason>) {
        if let Err(reason) = write()
            && !self.has_failed.swap(true, SeqCst)
        {
            self.log.saved_search.note_unsaved(reason);
        }
    }
}
