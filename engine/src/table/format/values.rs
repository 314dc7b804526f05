//! The values of a tablebase in memory. There are few distinct entries, so each state has only a
//! small cell with a code, and a palette maps codes to entries.

use super::{Entry, Index, StateKey, TimedValue};
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::Meter;
use crate::store::{BudgetedVec, hash_of};
use hashbrown::HashTable;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The slots of a [`PaletteCache`].
const CACHED: usize = 256;

/// A state's cell: the palette code of its entry, or a counter while the state is open (unsolved).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(u32);

impl Cell {
    #[inline(always)]
    pub(crate) const fn open(count: u32) -> Self {
        Self(count << 1)
    }

    #[inline(always)]
    pub(crate) fn is_open(self) -> bool {
        self.0 & 1 == 0
    }

    /// The count, or the code.
    #[inline(always)]
    pub(crate) fn number(self) -> u32 {
        self.0 >> 1
    }
}

pub(super) enum Cells {
    Narrow(BudgetedVec<AtomicU16>),
    Wide(BudgetedVec<AtomicU32>),
}

impl Cells {
    #[inline(always)]
    pub(super) fn load(&self, state: usize) -> Cell {
        Cell(match self {
            Self::Narrow(cells) => cells[state].load(Acquire).into(),
            Self::Wide(cells) => cells[state].load(Acquire),
        })
    }
}

pub(super) struct Palette {
    pub(super) entries: BudgetedVec<Entry>,
    codes: HashTable<u32>,
}

pub(crate) struct Values {
    pub(super) cells: Cells,
    pub(super) palette: Mutex<Palette>,
    pub(super) has_overflowed: AtomicBool,
}

/// The part of the palette that one thread has used lately, so that it seldom takes the lock.
pub(crate) struct PaletteCache {
    by_code: Vec<(Cell, TimedValue)>,
    by_entry: Vec<(Cell, Entry)>,
}

impl Default for PaletteCache {
    fn default() -> Self {
        let (none, value) = (Cell::open(0), TimedValue::ZERO);
        Self {
            by_code: vec![(none, value); CACHED],
            by_entry: vec![(none, Entry::exact(value)); CACHED],
        }
    }
}

impl Values {
    /// Runs `fill` on `len` open cells of two bytes, and again on wider ones if those overflow.
    pub(crate) fn filled_by(
        len: usize,
        meter: &Meter<'_>,
        fill: &mut dyn FnMut(&Self) -> Result<(), Reason>,
    ) -> Result<Self, Reason> {
        let narrow =
            Self::new(Cells::Narrow(BudgetedVec::filled(len, AtomicU16::default, meter)?), meter);
        match fill(&narrow) {
            Err(_) if narrow.has_overflowed.load(Relaxed) => drop(narrow),
            filled => return filled.map(|()| narrow),
        }
        let wide =
            Self::new(Cells::Wide(BudgetedVec::filled(len, AtomicU32::default, meter)?), meter);
        fill(&wide).map(|()| wide)
    }

    fn new(cells: Cells, meter: &Meter<'_>) -> Self {
        let palette =
            Palette { entries: BudgetedVec::new(meter.account()), codes: HashTable::new() };
        Self { cells, palette: Mutex::new(palette), has_overflowed: AtomicBool::new(false) }
    }

    fn palette(&self) -> MutexGuard<'_, Palette> {
        self.palette.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails unless a cell can hold this count or code.
    fn fit(&self, number: usize) -> Result<u32, Reason> {
        let bits = if matches!(self.cells, Cells::Narrow(_)) { 15 } else { 31 };
        if number >> bits != 0 {
            self.has_overflowed.store(true, Relaxed);
            return Err(Reason::Memory);
        }
        Ok(number as u32)
    }

    pub(crate) fn open_cell(&self, count: usize) -> Result<Cell, Reason> {
        self.fit(count).map(Cell::open)
    }

    pub(crate) fn cell_of(&self, entry: Entry, cache: &mut PaletteCache) -> Result<Cell, Reason> {
        let hash = hash_of(&entry);
        let slot = &mut cache.by_entry[hash as usize % CACHED];
        if slot.0.is_open() || slot.1 != entry {
            let Palette { entries, codes } = &mut *self.palette();
            let code = match codes.find(hash, |&code| entries[code as usize] == entry) {
                Some(&code) => code,
                None => {
                    let code = self.fit(entries.len())?;
                    entries.push(entry)?;
                    codes.insert_unique(hash, code, |&code| hash_of(&entries[code as usize]));
                    code
                }
            };
            *slot = (Cell(code << 1 | 1), entry);
        }
        Ok(slot.0)
    }

    /// The lower bound of a cell's entry, unless it is open.
    #[inline]
    pub(crate) fn value(&self, cell: Cell, cache: &mut PaletteCache) -> Option<TimedValue> {
        if cell.is_open() {
            return None;
        }
        let slot = &mut cache.by_code[cell.number() as usize % CACHED];
        if slot.0 != cell {
            *slot = (cell, self.palette().entries[cell.number() as usize].low);
        }
        Some(slot.1)
    }

    #[inline(always)]
    pub(crate) fn load(&self, state: usize) -> Cell {
        self.cells.load(state)
    }

    /// Keeps the `states` that are open, with their `labels`. A number out of range counts as not
    /// open.
    pub(crate) fn keep_open(&self, states: &mut Vec<u32>, labels: &mut [u32]) {
        #[inline(always)]
        fn keep(states: &mut Vec<u32>, labels: &mut [u32], is_open: impl Fn(usize) -> bool) {
            let first =
                states.iter().position(|&state| is_open(state as usize)).unwrap_or(states.len());
            let mut kept = 0;
            for at in first..states.len() {
                let state = states[at];
                (states[kept], labels[kept]) = (state, labels[at]);
                kept += usize::from(is_open(state as usize));
            }
            states.truncate(kept);
        }
        match &self.cells {
            Cells::Narrow(cells) => {
                let cells = &**cells;
                keep(states, labels, |at| {
                    cells.get(at).is_some_and(|cell| Cell(cell.load(Relaxed).into()).is_open())
                });
            }
            Cells::Wide(cells) => {
                let cells = &**cells;
                keep(states, labels, |at| {
                    cells.get(at).is_some_and(|cell| Cell(cell.load(Relaxed)).is_open())
                });
            }
        }
    }

    /// Starts loading the cells of `states`, unless all cells fit in the cache.
    #[inline]
    pub(crate) fn prefetch(&self, states: &[u32]) {
        let (first, len, size) = match &self.cells {
            Cells::Narrow(cells) => (cells.as_ptr().cast::<u8>(), cells.len(), 2),
            Cells::Wide(cells) => (cells.as_ptr().cast::<u8>(), cells.len(), 4),
        };
        if len > 1 << 18 {
            states.iter().for_each(|&state| prefetch(first.wrapping_add(size * state as usize)));
        }
    }

    #[inline(always)]
    pub(crate) fn store(&self, state: usize, cell: Cell) {
        match &self.cells {
            Cells::Narrow(cells) => cells[state].store(cell.0 as u16, Release),
            Cells::Wide(cells) => cells[state].store(cell.0, Release),
        }
    }

    /// Stores `new` if the cell still holds `old`. Returns true if it was stored.
    #[inline(always)]
    pub(crate) fn replace(&self, state: usize, old: Cell, new: Cell) -> bool {
        match &self.cells {
            Cells::Narrow(cells) => {
                cells[state].compare_exchange(old.0 as u16, new.0 as u16, AcqRel, Acquire).is_ok()
            }
            Cells::Wide(cells) => {
                cells[state].compare_exchange(old.0, new.0, AcqRel, Acquire).is_ok()
            }
        }
    }
}

pub(crate) struct Entries {
    pub(crate) index: Index,
    cells: Cells,
    palette: BudgetedVec<Entry>,
    /// The entry of the states that were left open.
    rest: Entry,
}

impl Entries {
    pub(crate) fn new(index: Index, Values { cells, palette, .. }: Values, rest: Entry) -> Self {
        let palette = palette.into_inner().unwrap_or_else(PoisonError::into_inner).entries;
        Self { index, cells, palette, rest }
    }

    /// The table in which each state has the `entry` of its number.
    pub(crate) fn of(
        index: Index,
        entry: &dyn Fn(usize) -> Entry,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let values = values_of(index.len(), entry, meter)?;
        Ok(Self::new(index, values, Entry::exact(TimedValue::ZERO)))
    }

    /// The table with what `change` makes of each state's number and entry.
    pub(crate) fn map(
        self,
        change: &dyn Fn(usize, Entry) -> Entry,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let values = values_of(self.len(), &|state| change(state, self.entry(state)), meter)?;
        Ok(Self::new(self.index, values, self.rest))
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub(crate) fn entry(&self, state: usize) -> Entry {
        let cell = self.cells.load(state);
        if cell.is_open() { self.rest } else { self.palette[cell.number() as usize] }
    }

    pub(crate) fn find(&self, key: StateKey<'_>) -> Option<Entry> {
        Some(self.entry(self.index.number_of(key)?))
    }
}

fn values_of(
    len: usize,
    entry: &dyn Fn(usize) -> Entry,
    meter: &Meter<'_>,
) -> Result<Values, Reason> {
    Values::filled_by(len, meter, &mut |values| {
        let cache = &mut PaletteCache::default();
        (0..len).try_for_each(|state| {
            values.store(state, values.cell_of(entry(state), cache)?);
            meter.check_step(state)
        })
    })
}
