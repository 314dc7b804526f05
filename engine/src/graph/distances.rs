//! Pattern databases (Culberson and Schaeffer, "Pattern databases", 1998).
//!
//! A simplified puzzle is solved completely, by a breadth-first search from its goals. Its
//! distances are then an admissible heuristic for the real puzzle.

use crate::game::Game;
use crate::limits::Meter;
use crate::persist::{Log, Maker, Progress, RulesId, SavedSearch};
use crate::search::layers::{History, Layers, RankedLayers, Resident};
use crate::store::BudgetedVec;
use crate::table::format::{
    EncodedPart, Entry, Header, StateKey, TableFile, TimedValue, ValueKind, save_for_library,
};
use crate::{Limits, Ranked, Reason, Report, Stop};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use xxhash_rust::xxh3::xxh3_64;

/// The frames of a saved pattern database fit the CPU cache, so checking and copying them is quick.
const FRAME_BYTES: usize = 256 << 10;

/// A pattern database: the distances to the goal in a simplified puzzle, at a byte each.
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
#[doc(alias("pattern database", "PDB"))]
pub struct Distances(BudgetedVec<AtomicU8>);

impl Distances {
    /// Searches outwards from `goals`, so `S`'s moves must be those of the puzzle in reverse.
    ///
    /// Each of the `len` entries gets the least distance of the states that `entry` sends there.
    /// Distances over 255, and entries that no state reaches, read as 255.
    ///
    /// # Panics
    ///
    /// If `entry` gives a number that is not below `len`.
    pub fn build<S: Ranked>(
        rules: &S::Rules,
        goals: &[S],
        len: usize,
        entry: impl Fn(&S) -> usize + Sync,
        limits: &Limits,
    ) -> Report<Self> {
        Meter::run(limits, |meter| {
            let table = BudgetedVec::filled(len, || AtomicU8::new(u8::MAX), meter)?;
            // `candidates` keeps a best move towards a goal, and this search leads away from them.
            let game = Game::new(rules).only_canonical();
            let mut layers = RankedLayers::new(game, History::Drop, meter)?;
            layers.start(game, goals)?;
            for depth in 0..u8::MAX {
                if layers.width() == 0 {
                    break;
                }
                layers.advance_to_goal(&|states| {
                    for state in states {
                        // Threads that meet here write the same number.
                        let distance = &table[entry(state)];
                        distance.store(distance.load(Relaxed).min(depth), Relaxed);
                    }
                    None
                })?;
            }
            Ok(Self(table))
        })
    }

    /// Loads the pattern database named `about` from the [work folder](Limits::work_dir), or else
    /// calls `build` and saves the result there. With no work folder, it only calls `build`.
    ///
    /// Another program builds its own table, unless the folder has a [version](crate::WorkDir::rules_version).
    /// The file is not compressed, so it loads at the speed of the disk. It is never removed.
    #[doc(alias = "cached")]
    pub fn kept(
        about: &str,
        limits: &Limits,
        build: impl FnOnce(&Limits) -> Report<Self>,
    ) -> Report<Self> {
        Meter::run(limits, |meter| {
            let Some(dir) = limits.table_dir() else { return meter.delegate(build) };
            let search = xxh3_64(format!("distances {about}").as_bytes());
            let saved_search =
                SavedSearch::claim(dir, search, Box::new(|| 0), Arc::clone(meter.disk()));
            let (log, table) = Self::read_kept(saved_search, meter)?;
            if let Some(table) = table {
                return Ok(table);
            }
            log.saved_search.note(&format!("building a table to keep: {about}"));
            let table = meter.delegate(build)?;
            table.keep(&log).unwrap_or_else(|reason| log.saved_search.note_unsaved(reason));
            Ok(table)
        })
    }

    fn read_kept<'j>(
        saved_search: Arc<SavedSearch<'j>>,
        meter: &Meter<'_>,
    ) -> Result<(Log<'j>, Option<Self>), Reason> {
        let (mut table, mut filled) = (None, 0);
        let log = Log::open(saved_search, &mut |_, payload| {
            meter.check()?;
            let Some((len, bytes)) = payload.split_first_chunk() else {
                return Ok(Progress::Damaged);
            };
            let len = usize::try_from(u64::from_le_bytes(*len)).or(Err(Reason::Memory))?;
            let table = match &mut table {
                Some(table) => table,
                none => none.insert(BudgetedVec::filled(len, AtomicU8::default, meter)?),
            };
            let Some(places) = table.get_mut(filled..filled + bytes.len()) else {
                return Ok(Progress::Damaged);
            };
            places.iter_mut().zip(bytes).for_each(|(place, &byte)| *place.get_mut() = byte);
            filled += bytes.len();
            Ok(if filled == table.len() { Progress::Whole } else { Progress::Part })
        })?;
        Ok((log, table.filter(|table| table.len() == filled).map(Self)))
    }

    fn keep(&self, log: &Log<'_>) -> Result<(), Reason> {
        let whole = Log::scratch(&log.saved_search);
        for distances in self.0.chunks(FRAME_BYTES) {
            let mut frame = (self.0.len() as u64).to_le_bytes().to_vec();
            frame.extend(distances.iter().map(|distance| distance.load(Relaxed)));
            whole.append(&frame)?;
        }
        log.replace(whole)
    }

    /// Writes the pattern database to a file, atomically. `about` must identify it uniquely, since
    /// the file knows nothing of the puzzle. Only the same executable can load it.
    pub fn save(&self, path: impl AsRef<Path>, about: &str, limits: &Limits) -> Report<()> {
        self.save_versioned(path, about, "", limits)
    }

    /// Reads a table that this program has [saved](Self::save) with the same `about`.
    ///
    /// It stops with [`Reason::Table`] if the file is damaged or is another table. A pattern database
    /// cannot be checked, so one from another build is refused too, and must be built again.
    pub fn load(path: impl AsRef<Path>, about: &str, limits: &Limits) -> Report<Self> {
        Self::load_versioned(path, about, "", limits)
    }

    /// Like [`save`](Self::save), for any program that declares the same `version` of the rules.
    /// Change the version whenever the simplified puzzle or the numbering of its entries changes.
    pub fn save_versioned(
        &self,
        path: impl AsRef<Path>,
        about: &str,
        version: &str,
        limits: &Limits,
    ) -> Report<()> {
        Meter::run(limits, |meter| {
            let entry = |entry: usize| Entry::exact(TimedValue::of(self.get(entry).into()));
            let part = EncodedPart::of_ranks(self.0.len(), &entry, meter)?;
            let header = Header::of_library(ValueKind::Estimate, &RulesId::new(version));
            save_for_library(path.as_ref(), &header, about, &part)
        })
    }

    /// Like [`load`](Self::load), for a table that was [saved](Self::save_versioned) with this `version`.
    pub fn load_versioned(
        path: impl AsRef<Path>,
        about: &str,
        version: &str,
        limits: &Limits,
    ) -> Report<Self> {
        Meter::run(limits, |meter| {
            let file = TableFile::open(path.as_ref(), limits)?;
            file.only_part(ValueKind::Estimate, about)?;
            if RulesId::new(version).maker_of(&file.header.rules) != Maker::SameRules {
                let why = "another program or version of the rules saved it, so build it again";
                return Err(Stop::explained(Reason::Table, why.to_owned()));
            }
            let len = usize::try_from(file.checked_entries(0)?).or(Err(Reason::Memory))?;
            let mut table = BudgetedVec::filled(len, AtomicU8::default, meter)?;
            let mut places = (0..).zip(table.iter_mut());
            file.each(0, meter, &mut |key, entry| match (
                places.next(),
                u8::try_from(entry.low.amount),
            ) {
                (Some((rank, place)), Ok(distance)) if key == StateKey::Rank(rank) => {
                    *place.get_mut() = distance;
                    Ok(())
                }
                _ => Err(Stop::explained(Reason::Table, "it is no list of distances".to_owned())),
            })?;
            Ok(Self(table))
        })
    }

    /// The distance at `entry`.
    ///
    /// # Panics
    ///
    /// If `entry` is not below the table's length.
    #[inline]
    pub fn get(&self, entry: usize) -> u32 {
        self.0[entry].load(Relaxed).into()
    }
}
