use std::fmt;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

/// A set of squares. One machine word is twice as fast as two.
pub trait Word:
    Copy
    + Ord
    + Hash
    + fmt::Debug
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<u8, Output = Self>
    + Shr<u8, Output = Self>
{
    /// The squares in a line, if there is no choice.
    const STRIDE: Option<u8>;

    /// The low bits of `set`.
    fn of(set: u128) -> Self;

    /// The same set in two words.
    fn wide(self) -> u128;

    /// The first square, or 0 if there is none.
    #[inline(always)]
    fn lowest(self) -> u8 {
        (self.wide().trailing_zeros() % 128) as u8
    }
}

impl Word for u64 {
    const STRIDE: Option<u8> = Some(8);

    #[inline(always)]
    fn of(set: u128) -> Self {
        set as Self
    }

    #[inline(always)]
    fn wide(self) -> u128 {
        self.into()
    }
}

impl Word for u128 {
    const STRIDE: Option<u8> = None;

    #[inline(always)]
    fn of(set: u128) -> Self {
        set
    }

    #[inline(always)]
    fn wide(self) -> u128 {
        self
    }
}
