//! The shape of a board, the slides that it allows, and the constants that rank its positions.

use gamesearch::Move;
use smallvec::SmallVec;
use std::fmt;

/// The way that a tile goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Left,
    Right,
    Down,
}

/// A tile's move from one cell to the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct Slide {
    pub(super) from: u8,
    pub(super) to: u8,
    pub(super) direction: Direction,
}

impl Move for Slide {}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["up", "left", "right", "down"][self.direction as usize])
    }
}

pub(super) const MOST_CELLS: usize = 64;

/// A byte for each cell or tile. A file may hold millions of boards, and most are small.
pub(super) type Cells = SmallVec<[u8; 16]>;

/// The size of a board, and where its blank belongs. Tables depend on nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) rows: u8,
    pub(super) columns: u8,
    pub(super) blank_home: u8,
}

impl Shape {
    pub(super) fn cells(self) -> u8 {
        self.rows * self.columns
    }

    pub(super) fn distance(self, one: u8, other: u8) -> u8 {
        let columns = self.columns;
        (one / columns).abs_diff(other / columns) + (one % columns).abs_diff(other % columns)
    }

    /// The slides into a blank at `to`.
    pub(super) fn slides(self, to: u8) -> impl Iterator<Item = Slide> {
        let sources = [
            (to + self.columns, Direction::Up),
            (to + 1, Direction::Left),
            (to.wrapping_sub(1), Direction::Right),
            (to.wrapping_sub(self.columns), Direction::Down),
        ];
        let is_sideways = |direction| matches!(direction, Direction::Left | Direction::Right);
        let fits = move |&(from, direction): &(u8, Direction)| {
            from < self.cells()
                && is_sideways(direction) == (from / self.columns == to / self.columns)
                && self.distance(from, to) == 1
        };
        sources.into_iter().filter(fits).map(move |(from, direction)| Slide { from, to, direction })
    }
}

/// Beyond this, the ranks would not fit in memory anyway.
const MOST_RANKED_CELLS: u8 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ranking {
    pub(super) cells: u32,
    pub(super) count: u64,
    /// 2⁶⁴ / `count`, rounded up: digits then come out of multiplications, not divisions.
    pub(super) reciprocal: u64,
    /// For each place of the blank, whether the permutation is odd.
    pub(super) odd: u64,
    /// What a unit of each tile's digit is worth.
    pub(super) weights: [u64; 16],
}

impl Ranking {
    pub(super) fn new(shape: Shape, parity: bool) -> Self {
        let ranked = shape.cells() <= MOST_RANKED_CELLS && shape.rows.min(shape.columns) > 1;
        let count = if ranked { (3..=u64::from(shape.cells())).product() } else { u64::MAX };
        let odd = (0..shape.cells()).filter(|&cell| (shape.distance(cell, 0) % 2 == 1) != parity);
        Self {
            cells: shape.cells().into(),
            count,
            reciprocal: u64::MAX / count + 1,
            weights: std::array::from_fn(|tile| {
                match u64::from(shape.cells()).saturating_sub(tile as u64) {
                    later @ 3..=16 if ranked => (3..later).product(),
                    _ => 0,
                }
            }),
            odd: odd.map(|cell| 1 << cell).sum(),
        }
    }
}
