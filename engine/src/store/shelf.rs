//! A cache of precomputed tables, such as pattern databases, that several cases share.

use crate::limits::Meter;
use crate::{Limits, Stop};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};
use std::time::Duration;

/// A cache of the most recently built tables, such as pattern databases, for the cases of a batch.
///
/// ```
/// use gamesearch::{Limits, Shelf};
///
/// static SQUARES: Shelf<u32, Vec<u32>> = Shelf::new();
///
/// let build = |_: &Limits| Ok((0..10).map(|number| number * number).collect());
/// SQUARES.get_or_build(10, &Limits::new(), build)?;
/// let again = SQUARES.get_or_build(10, &Limits::new(), |_| unreachable!())?;
/// assert_eq!(again[7], 49);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[derive(Debug)]
#[doc(alias("table cache", "memoize"))]
pub struct Shelf<K, T>(Mutex<Vec<(K, Arc<T>)>>);

impl<K: PartialEq, T> Shelf<K, T> {
    const CAPACITY: usize = 4;

    /// An empty shelf, fit for a `static`.
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Returns the tables for `key`, and builds them if they are not cached. The time limit covers
    /// both waiting for another builder and what `build` does under the limits that it is given.
    ///
    /// # Errors
    ///
    /// If a limit is reached while waiting, or `build` fails. Nothing is kept then.
    pub fn get_or_build(
        &self,
        key: K,
        limits: &Limits,
        build: impl FnOnce(&Limits) -> Result<T, Stop>,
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
            let tables = Arc::new(build(&meter.side_limits())?);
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
