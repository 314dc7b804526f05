//! Additive pattern tables (Korf and Felner), for boards of up to 25 cells.
//!
//! The tiles are split into patterns. For each, the engine solves a puzzle in which the other
//! tiles are invisible and slide for free, so the distances add. On a square board the mirror
//! image gives a second sum from the same tables.

mod partition;
mod placements;
mod sketch;

pub(super) use partition::tile_order;

use super::Places;
use super::shape::Shape;
use gamesearch::{Distances, Limits, Meter, Reason, Shelf, Stop};
use placements::Placements;
use sketch::{Pattern, Sketch};
use std::sync::Arc;

const MOST_CELLS: u8 = 25;
/// The cells of a pattern are the digits of a number. With up to this many, that is its index.
/// With more, most such numbers would be unused, so it pays to number the placements.
const MOST_DIRECT_TILES: usize = 6;
/// A table of fewer entries is built in a moment.
const WORTH_KEEPING: usize = 1 << 21;
/// The numbers of four patterns, each as it is and then mirrored.
type Lanes = [u32; 8];

/// The value of the option `tables`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Small,
    Large,
}

impl Size {
    /// Whether a search of so many `nodes` should get tables. Small ones take about that long to
    /// build. Large ones were asked for, so only a trivial search goes without.
    pub(super) fn is_due(self, nodes: u64) -> bool {
        nodes > if self == Self::Small { 100_000 } else { 1000 }
    }

    /// The tiles that a pattern may have, the most first.
    fn choices(self, shape: Shape) -> &'static [usize] {
        match (self, shape.cells()) {
            (Self::Small, ..=16) => &[5],
            (Self::Small, _) => &[4],
            (Self::Large, ..=16) => &[8, 7, 6, 5],
            (Self::Large, _) => &[6, 5, 4],
        }
    }
}

/// One pattern's distances.
struct Table {
    distances: Distances,
    /// What numbers its entries, unless its digits do.
    placements: Option<Placements>,
}

/// Up to four tables. The cells of their patterns are gathered from a board in one go.
struct Bank {
    tables: Vec<Table>,
    /// For each byte of a board and each value of it, its share of the lanes.
    shares: Vec<[Lanes; 256]>,
}

pub(super) struct Tables(Vec<Bank>);

impl Tables {
    /// The largest tables of this `size` that memory allows, for tiles that have these `homes`.
    pub(super) fn of<P: Places>(
        shape: Shape,
        homes: &[u8],
        size: Size,
        limits: &Limits,
    ) -> Option<Arc<Self>> {
        static SHELF: Shelf<(Shape, Size, usize), Tables> = Shelf::new();
        let shape = Some(shape).filter(|shape| shape.cells() <= MOST_CELLS)?;
        let build = |limits: &Limits| {
            let choices = size.choices(shape).iter();
            let mut tried =
                choices.map(|&tiles| Self::build((shape, homes), tiles, P::TILES_A_BYTE, limits));
            let fits = |built: &Result<Self, Stop>| {
                !built.as_ref().is_err_and(|stop| stop.reason() == Reason::Memory)
            };
            tried.find(fits).unwrap_or(Err(Reason::Memory.into()))
        };
        SHELF.get_or_build((shape, size, P::TILES_A_BYTE), limits, build).ok()
    }

    fn build(
        (shape, homes): (Shape, &[u8]),
        tiles: usize,
        tiles_a_byte: usize,
        limits: &Limits,
    ) -> Result<Self, Stop> {
        let patterns = partition::patterns(shape, tiles);
        // To find out now that they do not fit is better than after building all but one.
        let entries = patterns.iter().map(|homes| Table::len(shape, homes.len()));
        let reserve =
            |meter: &Meter<'_>| Ok(meter.reserve(entries.sum::<usize>() as u64).map(drop)?);
        Meter::run(limits, reserve).into_outcome()?;
        let bank = |patterns: &[Vec<u8>]| {
            let tables = patterns.iter().map(|homes| Table::build(shape, homes, limits));
            let tables = tables.collect::<Result<_, Stop>>()?;
            Ok(Bank { tables, shares: shares(shape, homes, patterns, tiles_a_byte) })
        };
        patterns.chunks(4).map(bank).collect::<Result<_, Stop>>().map(Self)
    }

    #[inline(always)]
    pub(super) fn bound<P: Places>(&self, places: &P) -> u32 {
        let mut sums = [0; 2];
        for Bank { tables, shares } in &self.0 {
            let mut lanes = Lanes::default();
            for (shares, byte) in shares.iter().zip(places.bytes()) {
                lanes = std::array::from_fn(|lane| {
                    lanes[lane].wrapping_add(shares[usize::from(byte)][lane])
                });
            }
            // All indices come first, so that the misses of the cache overlap.
            for (table, pair) in tables.iter().zip(lanes.as_chunks_mut::<2>().0) {
                if let Some(placements) = &table.placements {
                    *pair = [placements.number(pair[0]), placements.number(pair[1])];
                }
            }
            for (Table { distances, .. }, &[straight, mirrored]) in
                tables.iter().zip(lanes.as_chunks().0)
            {
                sums[0] += distances.get(straight as usize);
                sums[1] += distances.get(mirrored as usize);
            }
        }
        sums[0].max(sums[1])
    }
}

impl Table {
    /// The base in which the cells of so many `tiles` are digits.
    fn base(shape: Shape, tiles: usize) -> u32 {
        if tiles <= MOST_DIRECT_TILES { shape.cells().into() } else { 16 }
    }

    fn len(shape: Shape, tiles: usize) -> usize {
        match tiles {
            ..=MOST_DIRECT_TILES => usize::from(shape.cells()).pow(tiles as u32),
            _ => Placements::new(shape, tiles).count(),
        }
    }

    /// The table of the tiles that have these `homes`.
    fn build(shape: Shape, homes: &[u8], limits: &Limits) -> Result<Self, Stop> {
        let (len, is_direct) = (Self::len(shape, homes.len()), homes.len() <= MOST_DIRECT_TILES);
        let build = |limits: &Limits| {
            let sketch = Sketch::new(shape, homes.len());
            let entry = |&pattern: &Pattern| match is_direct {
                true => sketch.digits(pattern, shape.cells().into()),
                false => sketch.placement(pattern),
            };
            Distances::build(
                &sketch,
                &[sketch.pattern(homes, shape.blank_home)],
                len,
                entry,
                limits,
            )
        };
        let Shape { rows, columns, blank_home } = shape;
        let about =
            format!("the tiles of cells {homes:?} on {rows}x{columns}, blank on {blank_home}");
        let built = if len < WORTH_KEEPING {
            build(limits)
        } else {
            Distances::kept(&about, limits, build)
        };
        let placements = (!is_direct).then(|| Placements::new(shape, homes.len()));
        Ok(Self { distances: built.into_outcome()?, placements })
    }
}

fn shares(
    shape: Shape,
    homes: &[u8],
    patterns: &[Vec<u8>],
    tiles_a_byte: usize,
) -> Vec<[Lanes; 256]> {
    let images = [(0..shape.cells()).collect(), partition::mirror(shape)];
    let share = |tile: usize, cell: usize, lane: usize| {
        let image: &Vec<u8> = &images[lane % 2];
        let home = image[usize::from(*homes.get(tile)?)];
        let pattern = patterns.get(lane / 2)?;
        let place = pattern.iter().position(|&other| other == home)?;
        Some(u32::from(*image.get(cell)?) * Table::base(shape, pattern.len()).pow(place as u32))
    };
    let bits = 8 / tiles_a_byte;
    let lanes = |byte: usize, value: usize| {
        std::array::from_fn(|lane| {
            let cell = |part: usize| value >> (bits * part) & ((1 << bits) - 1);
            (0..tiles_a_byte)
                .filter_map(|part| share(byte * tiles_a_byte + part, cell(part), lane))
                .sum()
        })
    };
    let bytes = 0..homes.len().div_ceil(tiles_a_byte);
    bytes.map(|byte| std::array::from_fn(|value| lanes(byte, value))).collect()
}
