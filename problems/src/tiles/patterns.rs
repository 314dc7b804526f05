//! Additive pattern tables (Korf and Felner), for boards of up to 16 cells.
//!
//! The tiles are split into patterns. For each, the engine solves a puzzle in which the other
//! tiles are invisible and slide for free, so the distances add. On a square board the mirror
//! image gives a second sum from the same tables.

use super::frame::Shape;
use super::{Frame, Nibbles, Places};
use crate::bits::bits;
use gamesearch::{Distances, GameState, Limits, Moves, Ranked, Shelf};
use std::sync::Arc;

/// About as many nodes as can be searched while the tables are built.
pub(super) const WORTH_BUILDING: u64 = 1_000_000;
const PATTERN_TILES: usize = 5;
const PATTERN_MASK: u64 = (1 << (4 * PATTERN_TILES)) - 1;

/// The cells of the goal: the blank's, then those of one compact pattern after another.
pub(super) fn tile_order(shape: Shape) -> Vec<u8> {
    let mut order = vec![shape.blank_home];
    while order.len() < shape.cells().into() {
        let pattern = &order[order.len() - (order.len() - 1) % PATTERN_TILES..];
        let spread =
            |cell: u8| pattern.iter().map(|&member| shape.distance(cell, member)).sum::<u8>();
        let free = (0..shape.cells()).filter(|cell| !order.contains(cell));
        let next = free
            .min_by_key(|&cell| (spread(cell), u8::MAX - shape.distance(cell, shape.blank_home)));
        order.extend(next);
    }
    order
}

pub(super) struct Tables {
    /// Each pattern's table, with the mask of its tiles.
    patterns: Vec<(Distances, u64)>,
    /// For each byte of a board and each value of it, its share of the mirrored board.
    mirror: Option<Box<[[u64; 256]; 8]>>,
}

impl Tables {
    pub(super) fn of(frame: &Frame, limits: &Limits) -> Option<Arc<Self>> {
        static SHELF: Shelf<Shape, Tables> = Shelf::new();
        let shape = Some(frame.geometry.shape)
            .filter(|shape| usize::from(shape.cells()) <= Nibbles::CAPACITY)?;
        let tables = SHELF.get_or_build(shape, limits, |limits| {
            let table = |homes: &[u8]| {
                let rules = Sketch::new(shape, homes.len());
                let places = Nibbles::new(homes).0 & rules.mask;
                let goal = rules.pattern(places, shape.blank_home);
                let entry = |pattern: &Pattern| pattern.places as usize;
                let distances =
                    Distances::build(&rules, &[goal], rules.mask as usize + 1, entry, limits);
                Ok((distances.into_outcome()?, rules.mask))
            };
            let patterns = frame.geometry.homes[1..]
                .chunks(PATTERN_TILES)
                .map(table)
                .collect::<Result<_, gamesearch::Stop>>()?;
            Ok(Self { patterns, mirror: mirror(shape, &frame.geometry.homes) })
        });
        tables.ok()
    }

    #[inline]
    pub(super) fn bound(&self, places: u64) -> u32 {
        let mirrored = |mirror: &[[u64; 256]; 8]| {
            mirror
                .iter()
                .zip(places.to_le_bytes())
                .fold(0, |all, (shares, byte)| all | shares[usize::from(byte)])
        };
        let (mut straight, mut mirrored) =
            (places >> 4, self.mirror.as_deref().map_or(places, mirrored) >> 4);
        let mut sums = [0; 2];
        for (table, mask) in &self.patterns {
            sums[0] += table.get((straight & mask) as usize);
            sums[1] += table.get((mirrored & mask) as usize);
            (straight, mirrored) =
                (straight >> (4 * PATTERN_TILES), mirrored >> (4 * PATTERN_TILES));
        }
        sums[0].max(sums[1])
    }
}

/// The reflection in a diagonal that runs through the blank's home, if there is one.
fn mirror(shape: Shape, homes: &[u8]) -> Option<Box<[[u64; 256]; 8]>> {
    let side = Some(shape.rows).filter(|&rows| rows == shape.columns)?;
    let transpose = |cell: u8| cell % side * side + cell / side;
    let reflections: [&dyn Fn(u8) -> u8; 2] =
        [&transpose, &|cell| shape.cells() - 1 - transpose(cell)];
    let reflect =
        reflections.into_iter().find(|reflect| reflect(shape.blank_home) == shape.blank_home)?;
    let share = |tile: usize, cell: u8| {
        let home = reflect(*homes.get(tile).filter(|_| cell < shape.cells())?);
        Some(u64::from(reflect(cell)) << (4 * homes.iter().position(|&other| other == home)?))
    };
    let pair = |byte: usize, cells: u8| {
        share(2 * byte, cells & 15).unwrap_or(0) | share(2 * byte + 1, cells >> 4).unwrap_or(0)
    };
    Some(Box::new(std::array::from_fn(|byte| std::array::from_fn(|cells| pair(byte, cells as u8)))))
}

/// The rules of the puzzle with one pattern's tiles.
struct Sketch {
    tiles: usize,
    mask: u64,
    /// The cells next to each cell.
    neighbours: [u16; 16],
    /// For a set of taken cells and a free cell, the least cell of that one's region.
    regions: Vec<Nibbles>,
}

impl Sketch {
    fn new(shape: Shape, tiles: usize) -> Self {
        let around = |cell: u8| shape.slides(cell).map(|slide| 1 << slide.from).sum();
        let neighbours: [u16; 16] =
            std::array::from_fn(
                |cell| if cell < shape.cells().into() { around(cell as u8) } else { 0 },
            );
        let regions = |taken: u16| {
            let mut least: [u8; 16] = std::array::from_fn(|cell| cell as u8);
            let free = |set: u16| bits((set & !taken).into()).map(usize::from);
            // A region's least cell spreads by at least one step a round.
            for _ in 0..if taken.count_ones() as usize == tiles { shape.cells() } else { 0 } {
                for cell in free(u16::MAX) {
                    least[cell] =
                        free(neighbours[cell]).map(|next| least[next]).fold(least[cell], u8::min);
                }
            }
            Nibbles::new(&least)
        };
        let regions = (0..=u16::MAX).map(regions).collect();
        Self { tiles, mask: PATTERN_MASK >> (4 * (PATTERN_TILES - tiles)), neighbours, regions }
    }

    #[inline]
    fn pattern(&self, places: u64, blank: u8) -> Pattern {
        let taken = (0..self.tiles).fold(0, |taken, tile| taken | 1 << Nibbles(places).of(tile));
        self.pattern_on(taken, places, blank)
    }

    #[inline]
    fn pattern_on(&self, taken: u16, places: u64, blank: u8) -> Pattern {
        Pattern { places, taken, region: self.regions[usize::from(taken)].of(blank.into()) }
    }
}

/// The places of a pattern's tiles, and the region of free cells that the blank roams.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pattern {
    places: u64,
    taken: u16,
    region: u8,
}

impl GameState for Pattern {
    type Rules = Sketch;
    /// A tile times 16, plus the cell that it goes to.
    type Move = u8;

    #[inline]
    fn moves(&self, sketch: &Sketch, out: &mut Moves<u8>) {
        let regions = sketch.regions[usize::from(self.taken)];
        let roamed = (0..16)
            .fold(0_u16, |set, cell| set | u16::from(regions.of(cell) == self.region) << cell);
        for tile in 0..sketch.tiles {
            let mut targets =
                sketch.neighbours[usize::from(Nibbles(self.places).of(tile))] & roamed;
            while targets != 0 {
                out.push(tile as u8 * 16 + targets.trailing_zeros() as u8);
                targets &= targets - 1;
            }
        }
    }

    #[inline]
    fn apply(&self, sketch: &Sketch, mv: u8) -> Self {
        let (tile, to) = (usize::from(mv / 16), mv % 16);
        let from = Nibbles(self.places).of(tile);
        sketch.pattern_on(
            self.taken ^ 1 << from ^ 1 << to,
            self.places ^ u64::from(from ^ to) << (4 * tile),
            from,
        )
    }
}

impl Ranked for Pattern {
    fn rank_count(sketch: &Sketch) -> u64 {
        (sketch.mask + 1) * 16
    }

    #[inline]
    fn rank(&self, _: &Sketch) -> u64 {
        self.places * 16 + u64::from(self.region)
    }

    #[inline]
    fn unrank(sketch: &Sketch, rank: u64) -> Self {
        sketch.pattern(rank / 16, rank as u8 % 16)
    }
}
