//! Cram: players take turns to place dominoes.
//!
//! Regions that do not touch are separate games. Of several dead-end squares beside one square
//! only one can ever be covered, so the others are dropped. What is left is turned and pushed into
//! a corner, so that equal shapes meet in the table.
//!
//! The board is stored with its short side along the lines of a bit set, eight, four, two or one
//! squares to a line.

use crate::text::{bits, grid, scaled};
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Problem, Solvers};
use gamesearch::{GameState, Impartial, List, Move, Moves, Random};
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

/// The two squares of a domino, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domino(u8, u8);

impl Move for Domino {}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "squares {} and {}", self.0, self.1)
    }
}

/// How the board lies in the bits.
pub struct Layout<W> {
    rows: usize,
    columns: usize,
    /// The squares in a line: a power of two.
    stride: u8,
    /// The first square of every line.
    line_starts: W,
    /// The squares that were free at the start.
    floor: u128,
}

impl<W: Word> Layout<W> {
    /// `None` if the board does not fit in the word.
    fn new(rows: usize, columns: usize) -> Option<Self> {
        let (short, long) = (rows.min(columns), rows.max(columns));
        let strides =
            [8, 4, 2, 1].into_iter().filter(|&stride| W::STRIDE.is_none_or(|only| only == stride));
        let stride = strides.into_iter().find(|&stride| {
            short <= stride.into() && long * usize::from(stride) <= 8 * size_of::<W>()
        })?;
        Some(Self {
            rows,
            columns,
            stride,
            line_starts: W::of(u128::MAX / ((1 << stride) - 1)),
            floor: 0,
        })
    }

    #[inline(always)]
    fn stride(&self) -> u8 {
        W::STRIDE.unwrap_or(self.stride % 16)
    }

    /// The bit of a square, counted row after row.
    fn bit(&self, square: usize) -> u8 {
        let (row, column, stride) =
            (square / self.columns, square % self.columns, usize::from(self.stride));
        (if self.columns <= self.rows { row * stride + column } else { column * stride + row })
            as u8
    }

    /// The set moved one square in each direction.
    #[inline(always)]
    fn shifts(&self, set: W) -> [W; 4] {
        [
            set << 1 & !self.line_starts,
            (set & !self.line_starts) >> 1,
            set << self.stride(),
            set >> self.stride(),
        ]
    }

    #[inline(always)]
    fn around(&self, set: W) -> W {
        let [a, b, c, d] = self.shifts(set);
        a | b | c | d
    }

    /// The set without squares that can never be covered, or that can only stand in for another.
    #[inline(always)]
    fn essential(&self, set: W) -> W {
        let [a, b, c, d] = self.shifts(set);
        let (some, several) = (a | b | c | d, in_several([a, b, c, d]));
        // For each direction, the squares that have a dead end on that side.
        let [a, b, c, d] = self.shifts(set & some & !several);
        let spare = self.shifts(set & b & a)[0]
            | self.shifts(set & c & (a | b))[3]
            | self.shifts(set & d & (a | b | c))[2];
        set & some & !spare
    }

    #[inline(always)]
    fn to_corner(&self, set: W) -> W {
        let lines = set >> (set.lowest() & !(self.stride() - 1));
        let mut columns = lines.wide() as u64 | (lines.wide() >> 64) as u64;
        for width in [32, 16, 8, 4, 2, 1] {
            columns |= if width >= self.stride() { columns >> width } else { 0 };
        }
        lines >> (columns.trailing_zeros() % 8) as u8
    }

    /// Reverses each line.
    #[inline(always)]
    fn mirror(&self, set: u128) -> u128 {
        let swap = |set: u128, width: u8| {
            let low = u128::MAX / ((1 << width) + 1);
            if width < self.stride { (set & low) << width | set >> width & low } else { set }
        };
        swap(swap(swap(set, 1), 2), 4)
    }
}

/// The squares that are in at least two of the sets.
#[inline(always)]
fn in_several<W: Word>([a, b, c, d]: [W; 4]) -> W {
    a & b | c & d | (a | b) & (c | d)
}

/// The least of the eight images of a shape in the corner of 8 by 8 squares.
#[inline(always)]
fn least_image(shape: u64) -> u64 {
    let exchange = |shape: u64, mask: u64, shift: u32| {
        let change = (shape ^ shape >> shift) & mask;
        shape ^ change ^ change << shift
    };
    let transposed = exchange(
        exchange(exchange(shape, 0x00AA_00AA_00AA_00AA, 7), 0x0000_CCCC_0000_CCCC, 14),
        0xF0F0_F0F0,
        28,
    );
    let (spare_rows, spare_columns) = (shape.leading_zeros() & 56, transposed.leading_zeros() & 56);
    let least_flip = |shape: u64, below: u32, beside: u32| {
        let turned = shape.reverse_bits() >> (beside / 8);
        shape.min(shape.swap_bytes() >> below).min(turned >> below).min(turned.swap_bytes())
    };
    least_flip(shape, spare_rows, spare_columns).min(least_flip(
        transposed,
        spare_columns,
        spare_rows,
    ))
}

/// The free squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board<W>(W);

impl<W: Word> GameState for Board<W> {
    type Rules = Layout<W>;
    type Move = Domino;

    #[inline(always)]
    fn moves(&self, layout: &Layout<W>, out: &mut Moves<Domino>) {
        let [_, along, _, across] = layout.shifts(self.0);
        out.extend(bits((self.0 & along).wide()).map(|bit| Domino(bit, bit + 1)));
        out.extend(bits((self.0 & across).wide()).map(|bit| Domino(bit, bit + layout.stride())));
    }

    #[inline(always)]
    fn apply(&self, _: &Layout<W>, Domino(one, other): Domino) -> Self {
        Self(self.0 & !(W::of(1) << one | W::of(1) << other))
    }

    #[inline(always)]
    fn canonical(self, layout: &Layout<W>) -> Self {
        let shape = layout.to_corner(layout.essential(self.0));
        if let (8, Ok(small)) = (layout.stride(), u64::try_from(shape.wide())) {
            return Self(W::of(least_image(small).into()));
        }
        let mirrored = layout.mirror(shape.wide());
        let images = [mirrored, shape.wide().reverse_bits(), mirrored.reverse_bits()];
        Self(images.into_iter().map(|image| layout.to_corner(W::of(image))).fold(shape, W::min))
    }
}

impl<W: Word> Impartial for Board<W> {
    #[inline(always)]
    fn components(self, layout: &Layout<W>, out: &mut List<Self>) {
        let mut rest = self.0 & layout.around(self.0);
        while rest != W::of(0) {
            let grow = |region: W| region | layout.around(region) & rest;
            let (mut region, mut grown) = (W::of(0), grow(W::of(1) << rest.lowest()));
            while grown != region && grown != rest {
                region = grow(grown);
                grown = grow(region);
            }
            out.push(Self(grown));
            rest = rest & !grown;
        }
    }

    /// A square weighs more for each neighbour, and most for its second: dead ends are cheap.
    #[inline(always)]
    fn difficulty(&self, layout: &Layout<W>) -> u32 {
        let sides = layout.shifts(self.0);
        let count = |set: W| (self.0 & set).wide().count_ones();
        count(self.0) + 2 * (count(sides[0]) + count(sides[2])) + 3 * count(in_several(sides))
    }
}

impl<W: Word> Problem for Board<W> {
    type State = Self;
    const NAME: &str = "cram";
    const ABOUT: &str = include_str!("about/cram.txt");
    const SAMPLE: &str = include_str!("../samples/cram.in");
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows: usize = input.number("the number of rows", 1..=128)?;
        let columns: usize = input.number("the number of columns", 1..=128)?;
        let too_large =
            || input.error("expected a board within 8 by 16, 4 by 32, 2 by 64 or 1 by 128 squares");
        let mut layout = Layout::new(rows, columns).ok_or_else(too_large)?;
        input.end_line()?;
        let has_map = input.peek().is_some_and(|word| word.starts_with(['.', '#']));
        let free = if has_map {
            input.grid(rows, columns, Some(".#"))?.positions('.').collect()
        } else {
            Vec::from_iter(0..rows * columns)
        };
        layout.floor = free.into_iter().map(|square| 1 << layout.bit(square)).sum();
        let board = Self(W::of(layout.floor));
        Ok(Case::new(layout, board))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().grundy()
    }

    fn draw(layout: &Layout<W>, board: &Self) -> String {
        grid(layout.rows, layout.columns, |square| match 1 << layout.bit(square) {
            bit if board.0.wide() & bit != 0 => '.',
            bit if layout.floor & bit != 0 => 'o',
            _ => '#',
        })
    }

    fn name_move(layout: &Layout<W>, _: &Self, Domino(one, other): Domino) -> String {
        let square = |bit: u8| {
            (0..layout.rows * layout.columns).find(|&square| layout.bit(square) == bit).unwrap_or(0)
        };
        let [(row, column), (next_row, next_column)] = [one, other]
            .map(square)
            .map(|square| (square / layout.columns + 1, square % layout.columns + 1));
        if row == next_row {
            format!("cover row {row}, columns {column} and {next_column}")
        } else {
            format!("cover column {column}, rows {row} and {next_row}")
        }
    }

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let [rows, columns] = [5, 7].map(|most| random.number(1..=scaled(size, 3, most)) as usize);
        let blocked: Vec<bool> = (0..rows * columns).map(|_| random.chance(15)).collect();
        Some(format!(
            "{rows} {columns}\n{}",
            grid(rows, columns, |square| if blocked[square] { '#' } else { '.' })
        ))
    }
}
