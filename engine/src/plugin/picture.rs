//! How a state looks, for the pages and for a terminal with colours.

use std::fmt::{self, Display};
use std::sync::Arc;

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

/// The picture as text, which is the default of [`Problem::draw`](super::Problem::draw).
///
/// ```
/// use gamesearch::plugin::{Colour, Picture, Side, Square};
///
/// let robot = Square::FLOOR.disc(Colour::Red).wall(Side::Right).wall(Side::Bottom);
/// let picture = Picture::new([[robot, Square::TARGET]]);
/// assert_eq!(picture.to_string(), "\n R|*\n -\n");
/// ```
impl Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scene { rows, caption } = &self.0;
        let width =
            rows.iter().flatten().fold(1, |width, look| look.symbol().chars().count().max(width));
        let has_edges = rows.iter().flatten().any(|look| look.edges != [false; 4]);
        let gap = if has_edges || width > 1 { " " } else { "" };
        for row in 0..=rows.len() {
            let columns = rows[row.saturating_sub(1)..rows.len().min(row + 1)]
                .iter()
                .map(Vec::len)
                .max()
                .unwrap_or(0);
            let top = |column| {
                format!(
                    " {}",
                    if self.0.has_wall_above(row, column) { "-" } else { " " }.repeat(width)
                )
            };
            let square = |column| {
                let symbol = rows
                    .get(row)
                    .and_then(|looks| looks.get(column))
                    .map(Look::symbol)
                    .unwrap_or_default();
                format!(
                    "{}{symbol:>width$}",
                    if self.0.has_wall_before(row, column) { "|" } else { gap }
                )
            };
            if has_edges {
                writeln!(f, "{}", (0..columns).map(top).collect::<String>().trim_end())?;
            }
            if row < rows.len() {
                writeln!(f, "{}", (0..=columns).map(square).collect::<String>().trim_end())?;
            }
        }
        f.write_str(caption)
    }
}

/// A small square image, for [`Square::sprite`]. Cloning it is cheap.
///
/// ```
/// use gamesearch::plugin::{Colour, Sprite, Square};
///
/// let pixel = |symbol: char| (symbol == 'o').then_some(Colour::Rgb(250, 200, 40));
/// let ring = Sprite::new([".o.", "o.o", ".o."].map(|row| row.chars().map(pixel)));
/// let square = Square::FLOOR.ground(Colour::Green).sprite(&ring);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sprite(Arc<[Vec<Option<Colour>>]>);

impl Sprite {
    /// A sprite with these rows of pixels, from the top. `None` is transparent, and so is all that
    /// the rows lack of a square.
    pub fn new(rows: impl IntoIterator<Item = impl IntoIterator<Item = Option<Colour>>>) -> Self {
        Self(rows.into_iter().map(Vec::from_iter).collect())
    }

    fn side(&self) -> usize {
        self.0.iter().map(Vec::len).fold(self.0.len(), usize::max)
    }
}

/// A side of a [`Square`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

/// One square of a [`Picture`]: its ground, and perhaps sprites, a piece, a label and thin walls.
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
        Self(Look {
            ground,
            tint: None,
            sprites: Vec::new(),
            edges: [false; 4],
            piece: None,
            label: String::new(),
        })
    }

    /// Gives the ground a colour. On a [`TARGET`](Self::TARGET), the mark gets it.
    pub fn ground(self, colour: Colour) -> Self {
        Self(Look { tint: Some(colour), ..self.0 })
    }

    /// Adds a layer with a sprite, above the ground and earlier sprites, and below any piece.
    pub fn sprite(mut self, sprite: &Sprite) -> Self {
        self.0.sprites.push(sprite.clone());
        self
    }

    /// Puts a thin wall on one side, between this square and the next.
    pub fn wall(mut self, side: Side) -> Self {
        self.0.edges[side as usize] = true;
        self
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

/// The colour of a piece, of the ground or of a pixel.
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
    /// Any colour, by its red, green and blue.
    Rgb(u8, u8, u8),
}

impl Colour {
    /// A letter for the colour, where nothing else tells two pieces apart.
    #[doc(hidden)]
    pub fn letter(self) -> char {
        let named = (0..10).find(|&index| Self::nth(index) == self);
        named.and_then(|index| "RBYGPOTKNE".chars().nth(index)).unwrap_or('X')
    }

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
    pub tint: Option<Colour>,
    sprites: Vec<Sprite>,
    edges: [bool; 4],
    pub piece: Option<(Shape, Colour)>,
    pub label: String,
}

impl Scene {
    fn has_edge(&self, row: Option<usize>, column: Option<usize>, side: Side) -> bool {
        let look = row.zip(column).and_then(|(row, column)| self.rows.get(row)?.get(column));
        look.is_some_and(|look| look.edges[side as usize])
    }

    /// Returns true if a thin wall runs along the top of a square, which may lie just below the board.
    pub fn has_wall_above(&self, row: usize, column: usize) -> bool {
        self.has_edge(Some(row), Some(column), Side::Top)
            || self.has_edge(row.checked_sub(1), Some(column), Side::Bottom)
    }

    /// Returns true if a thin wall runs along the left of a square, which may lie just right of the board.
    pub fn has_wall_before(&self, row: usize, column: usize) -> bool {
        self.has_edge(Some(row), Some(column), Side::Left)
            || self.has_edge(Some(row), column.checked_sub(1), Side::Right)
    }
}

impl Look {
    /// The pixels along one side of its finest sprite, or 0 if it has none.
    pub fn resolution(&self) -> usize {
        self.sprites.iter().map(Sprite::side).max().unwrap_or(0)
    }

    /// The colour of its sprites at a pixel, where the square is `side` pixels wide.
    pub fn pixel(&self, row: usize, column: usize, side: usize) -> Option<Colour> {
        self.sprites.iter().rev().find_map(|sprite| {
            let [row, column] = [row, column].map(|at| (2 * at + 1) * sprite.side() / (2 * side));
            *sprite.0.get(row)?.get(column)?
        })
    }

    /// The square in a drawing that has only text.
    fn symbol(&self) -> String {
        let letter = |colour: Colour| {
            if self.ground == Ground::Target {
                colour.letter().to_ascii_lowercase()
            } else {
                colour.letter()
            }
        };
        match (self.piece, self.ground, self.tint) {
            _ if !self.label.is_empty() => self.label.clone(),
            (Some((_, colour)), ..) => letter(colour).into(),
            (_, Ground::Outside, _) => " ".into(),
            (_, Ground::Wall, _) => "#".into(),
            (_, Ground::Target, tint) => {
                tint.map_or("*".into(), |tint| format!("*{}", letter(tint)))
            }
            _ if self.sprites.is_empty() => ".".into(),
            _ => self.sprites.len().to_string(),
        }
    }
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
