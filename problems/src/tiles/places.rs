//! The two ways to store where each tile is. Tiles that a board lacks are on cells that it lacks.

use super::shape::MOST_CELLS;
use std::fmt::Debug;
use std::hash::Hash;

pub(super) const EVERY_NIBBLE: u64 = 0x1111_1111_1111_1111;

/// A cell for each tile.
pub trait Places: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The most cells.
    const CAPACITY: usize;
    /// How many tiles share a byte.
    const TILES_A_BYTE: usize = Self::CAPACITY / size_of::<Self>();

    /// From each tile's cell.
    fn new(cells: &[u8]) -> Self;
    /// The cell of a tile.
    fn of(&self, tile: usize) -> u8;
    /// The tile on a cell.
    fn tile_at(&self, cell: u8) -> usize;
    /// Moves `tile` from its cell to the blank's.
    fn swap_with_blank(self, tile: usize, from: u8, to: u8) -> Self;
    /// Fills `bytes`, which has the size of this type.
    fn write(&self, bytes: &mut [u8]);
    /// Undoes `write`.
    fn read(bytes: &[u8]) -> Self;

    /// What `write` gives.
    #[inline(always)]
    fn bytes(&self) -> impl Iterator<Item = u8> {
        let mut bytes = [0; MOST_CELLS];
        self.write(&mut bytes[..size_of::<Self>()]);
        bytes.into_iter()
    }

    /// From the places as nibbles.
    fn from_packed(packed: u64) -> Self {
        Self::new(&std::array::from_fn::<_, 16, _>(|tile| Nibbles(packed).of(tile)))
    }
}

/// Four bits a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nibbles(pub(super) u64);

impl Places for Nibbles {
    const CAPACITY: usize = 16;

    fn new(cells: &[u8]) -> Self {
        let cell = |tile: usize| cells.get(tile).map_or(tile as u64, |&cell| cell.into());
        Self((0..16).map(|tile| cell(tile) << (4 * tile)).sum())
    }

    #[inline(always)]
    fn of(&self, tile: usize) -> u8 {
        (self.0 >> (4 * tile)) as u8 & 15
    }

    #[inline(always)]
    fn tile_at(&self, cell: u8) -> usize {
        // The lowest nibble that borrows is the one that was zero.
        let difference = self.0 ^ EVERY_NIBBLE.wrapping_mul(cell.into());
        let borrows = difference.wrapping_sub(EVERY_NIBBLE) & !difference & (8 * EVERY_NIBBLE);
        borrows.trailing_zeros() as usize / 4
    }

    #[inline(always)]
    fn swap_with_blank(self, tile: usize, from: u8, to: u8) -> Self {
        let change = u64::from(from ^ to);
        Self(self.0 ^ change ^ change << (4 * tile % 64))
    }

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0.to_le_bytes());
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(u64::from_le_bytes(std::array::from_fn(|at| bytes[at])))
    }

    #[inline(always)]
    fn bytes(&self) -> impl Iterator<Item = u8> {
        self.0.to_le_bytes().into_iter()
    }

    #[inline(always)]
    fn from_packed(packed: u64) -> Self {
        Self(packed)
    }
}

/// A byte a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes([u8; MOST_CELLS]);

impl Places for Bytes {
    const CAPACITY: usize = MOST_CELLS;

    fn new(cells: &[u8]) -> Self {
        Self(std::array::from_fn(|tile| cells.get(tile).copied().unwrap_or(tile as u8)))
    }

    #[inline(always)]
    fn of(&self, tile: usize) -> u8 {
        self.0[tile]
    }

    #[inline(always)]
    fn tile_at(&self, cell: u8) -> usize {
        // Only one tile is there, so this sum finds it, with no branch and many bytes at a time.
        let tiles =
            self.0.iter().zip(0..).map(|(&place, tile)| if place == cell { tile } else { 0 });
        tiles.fold(0, u8::wrapping_add).into()
    }

    #[inline(always)]
    fn swap_with_blank(mut self, tile: usize, from: u8, to: u8) -> Self {
        (self.0[0], self.0[tile]) = (from, to);
        self
    }

    #[inline(always)]
    fn bytes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().copied()
    }

    fn write(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0);
    }

    fn read(bytes: &[u8]) -> Self {
        Self::new(bytes)
    }
}
