//! Distance tables of simplified puzzles, known as pattern databases, for use as lower bounds.

use super::layers::{History, RankedLayers};
use crate::limits::Meter;
use crate::table::Store;
use crate::{Limits, Ranked, Report, Stop};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};
use std::time::Duration;

/// The distances to the goal in a simplified puzzle, at a byte each.
///
/// If every move of the real puzzle is at most one move of the simple one, they are lower bounds.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// # impl gamesearch::Ranked for Dial {
/// #     fn rank_count(_: &()) -> u64 { 100 }
/// #     fn rank(&self, _: &()) -> u64 { self.0 as u64 }
/// #     fn unrank(_: &(), rank: u64) -> Self { Dial(rank as i32) }
/// # }
/// // How far is the dial from 0, at least, knowing only its last digit?
/// let last_digit = |dial: &Dial| dial.0 as usize % 10;
/// let table = gamesearch::Distances::build(&(), &[Dial(0)], 10, last_digit, &Limits::new());
/// assert_eq!(table.into_outcome()?.get(7), 3);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[derive(Debug)]
pub struct Distances(Store<AtomicU8>);

impl Distances {
    /// Searches outwards from `goals`, so `S`'s moves must be those of the puzzle in reverse.
    ///
    /// Each of the `len` entries gets the least distance of the states that `entry` sends there.
    /// Distances over 255, and entries that no state reaches, read as 255.
    pub fn build<S: Ranked>(
        rules: &S::Rules,
        goals: &[S],
        len: usize,
        entry: impl Fn(&S) -> usize + Sync,
        limits: &Limits,
    ) -> Report<Self> {
        Meter::run(limits, |meter| {
            let table = Store::filled(len, || AtomicU8::new(u8::MAX), meter)?;
            let mut layers = RankedLayers::new(rules, goals, History::Drop, meter)?;
            for depth in 0..u8::MAX {
                if layers.width() == 0 {
                    break;
                }
                layers.advance(|state| {
                    // Threads that meet here write the same number.
                    let distance = &table[entry(state)];
                    distance.store(distance.load(Relaxed).min(depth), Relaxed);
                    false
                })?;
            }
            Ok(Self(table))
        })
    }

    /// The distance at `entry`, which must be below the table's length.
    #[inline]
    pub fn get(&self, entry: usize) -> u32 {
        self.0[entry].load(Relaxed).into()
    }
}

/// Keeps the tables that were built last, so that the cases of a batch share them.
#[derive(Debug)]
pub struct Shelf<K, T>(Mutex<Vec<(K, Arc<T>)>>);

impl<K: PartialEq, T> Shelf<K, T> {
    const CAPACITY: usize = 4;

    /// An empty shelf, fit for a `static`.
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The tables for `key`, built now if nobody has. Waiting for another builder counts against
    /// `limits`. `build` gets a function that tells what is left of them, to call for each table.
    pub fn get_or_build(
        &self,
        key: K,
        limits: &Limits,
        build: impl FnOnce(&dyn Fn() -> Limits) -> Result<T, Stop>,
    ) -> Result<Arc<T>, Stop> {
        let report = Meter::run(limits, |meter| {
            let mut shelf = loop {
                match self.0.try_lock() {
                    Ok(shelf) => break shelf,
                    Err(TryLockError::Poisoned(poisoned)) => {
                        break PoisonError::into_inner(poisoned);
                    }
                    Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                }
                meter.check()?;
            };
            if let Some((_, tables)) = shelf.iter().find(|(other, _)| *other == key) {
                return Ok(Arc::clone(tables));
            }
            shelf.truncate(Self::CAPACITY - 1);
            let tables = Arc::new(build(&|| meter.side_limits())?);
            shelf.insert(0, (key, Arc::clone(&tables)));
            Ok(tables)
        });
        report.into_outcome()
    }
}

impl<K: PartialEq, T> Default for Shelf<K, T> {
    fn default() -> Self {
        Self::new()
    }
}
