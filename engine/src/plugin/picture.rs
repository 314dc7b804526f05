//! How a state looks, for the pages and for a terminal with colours.

use std::fmt::Display;

/// A board of [`Square`]s, for [`Problem::picture`](super::Problem::picture).
///
/// ```
/// use gamesearch::plugin::{Colour, Picture, Square};
///
/// let look = |symbol: char| match symbol {
///     '#' => Square::WALL,
///     '.' => Square::TARGET,
///     '@' => Square::FLOOR.disc(Colour::Blue),
///     'A'..='Z' => Square::FLOOR.block(Colour::nth(symbol as usize)).label(symbol),
///     _ => Square::FLOOR,
/// };
/// let picture = Picture::new("#@AA.#\n# B  #".lines().map(|row| row.chars().map(look)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Picture(pub(crate) Scene);

impl Picture {
    /// A picture with these rows, from the top. They may differ in length.
    pub fn new(rows: impl IntoIterator<Item = impl IntoIterator<Item = Square>>) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(|square| square.0).collect());
        Self(Scene { rows: rows.collect(), caption: String::new() })
    }

    /// Adds words below the board, for what its squares do not show.
    pub fn caption(self, caption: impl Display) -> Self {
        Self(Scene { caption: caption.to_string(), ..self.0 })
    }
}

/// One square of a [`Picture`]: its ground, and perhaps a piece and a label.
///
/// A page moves a piece from one state to the next by its shape, colour and label, so keep those
/// the same. Pieces that differ only in colour get a letter, for those who cannot tell colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Square(Look);

impl Square {
    /// A square that pieces can stand on.
    pub const FLOOR: Self = Self::of(Ground::Floor);
    /// Floor with a mark, which shows through a piece.
    pub const TARGET: Self = Self::of(Ground::Target);
    /// A square that is in the way for good.
    pub const WALL: Self = Self::of(Ground::Wall);
    /// No part of the board. It may still have a label, such as the number of a column.
    pub const OUTSIDE: Self = Self::of(Ground::Outside);

    const fn of(ground: Ground) -> Self {
        Self(Look { ground, piece: None, label: String::new() })
    }

    /// Puts a piece here that fills the square. Neighbouring blocks with the same colour and label
    /// are one piece, unless they have no label.
    pub fn block(self, colour: Colour) -> Self {
        Self(Look { piece: Some((Shape::Block, colour)), ..self.0 })
    }

    /// Puts a round piece here.
    pub fn disc(self, colour: Colour) -> Self {
        Self(Look { piece: Some((Shape::Disc, colour)), ..self.0 })
    }

    /// Writes a character or two on the piece, or on the ground if there is none.
    pub fn label(self, label: impl Display) -> Self {
        Self(Look { label: label.to_string(), ..self.0 })
    }
}

/// The colour of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "Color")]
#[allow(missing_docs)]
pub enum Colour {
    Red,
    Blue,
    Yellow,
    Green,
    Purple,
    Orange,
    Teal,
    Pink,
    Brown,
    Grey,
}

impl Colour {
    /// A colour for each of many pieces. They repeat after a while.
    pub const fn nth(index: usize) -> Self {
        use Colour::*;
        let all = [Red, Blue, Yellow, Green, Purple, Orange, Teal, Pink, Brown, Grey];
        all[index % all.len()]
    }
}

/// The inside of a [`Picture`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Scene {
    pub rows: Vec<Vec<Look>>,
    pub caption: String,
}

/// The inside of a [`Square`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Look {
    pub ground: Ground,
    pub piece: Option<(Shape, Colour)>,
    pub label: String,
}

/// What a square is when no piece is on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Ground {
    Outside,
    Floor,
    Target,
    Wall,
}

/// The shape of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shape {
    Block,
    Disc,
}
