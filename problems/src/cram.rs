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

type Squares = u128;

/// The two squares of a domino, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Domino(u8, u8);

impl Move for Domino {}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "squares {} and {}", self.0, self.1)
    }
}

pub(crate) struct Layout {
    rows: usize,
    columns: usize,
    /// The squares in a line: a power of two.
    stride: u8,
    /// The first square of every line.
    line_starts: Squares,
    /// The squares that were free at the start.
    floor: Squares,
}

impl Layout {
    fn new(rows: usize, columns: usize) -> Self {
        let stride = rows.min(columns).next_power_of_two() as u8;
        Self { rows, columns, stride, line_starts: Squares::MAX / ((1 << stride) - 1), floor: 0 }
    }

    /// The bit of a square, counted row after row.
    fn bit(&self, square: usize) -> u8 {
        let (row, column, stride) =
            (square / self.columns, square % self.columns, usize::from(self.stride));
        (if self.columns <= self.rows { row * stride + column } else { column * stride + row })
            as u8
    }

    /// The set moved one square in each direction.
    #[inline]
    fn shifts(&self, set: Squares) -> [Squares; 4] {
        let stride = self.stride % 16;
        [set << 1 & !self.line_starts, (set & !self.line_starts) >> 1, set << stride, set >> stride]
    }

    #[inline]
    fn around(&self, set: Squares) -> Squares {
        self.shifts(set).into_iter().fold(0, |all, shifted| all | shifted)
    }

    /// The set without squares that can never be covered, or that can only stand in for another.
    #[inline]
    fn essential(&self, set: Squares) -> Squares {
        let [a, b, c, d] = self.shifts(set);
        let (some, several) = (a | b | c | d, a & b | c & d | (a | b) & (c | d));
        // For each direction, the squares that have a dead end on that side.
        let [a, b, c, d] = self.shifts(set & some & !several).map(|owners| owners & set);
        let spare =
            self.shifts(b & a)[0] | self.shifts(c & (a | b))[3] | self.shifts(d & (a | b | c))[2];
        set & some & !spare
    }

    #[inline]
    fn to_corner(&self, set: Squares) -> Squares {
        let mut set = set >> (set.trailing_zeros() % 128 & !(u32::from(self.stride) - 1));
        while set != 0 && set & self.line_starts == 0 {
            set >>= 1;
        }
        set
    }

    /// Reverses each line.
    #[inline]
    fn mirror(&self, set: Squares) -> Squares {
        let swap = |set: Squares, width: u8| {
            let low = Squares::MAX / ((1 << width) + 1);
            if width < self.stride { (set & low) << width | set >> width & low } else { set }
        };
        swap(swap(swap(set, 1), 2), 4)
    }
}

/// The least of the eight images of a shape within 8 by 8 squares, eight to a line.
#[inline]
fn least_image(shape: u64) -> u64 {
    let flip = |shape: u64| shape.swap_bytes() >> (shape.leading_zeros() & 56);
    let transpose = |mut shape: u64| {
        for (mask, shift) in
            [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0xF0F0_F0F0, 28)]
        {
            let change = (shape ^ shape >> shift) & mask;
            shape ^= change ^ change << shift;
        }
        shape
    };
    let (mut image, mut least) = (shape, shape);
    for _ in 0..4 {
        let flipped = flip(image);
        image = transpose(flipped);
        least = least.min(flipped).min(image);
    }
    least
}

/// The free squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(8))]
pub(crate) struct Board(Squares);

impl GameState for Board {
    type Rules = Layout;
    type Move = Domino;

    #[inline]
    fn moves(&self, layout: &Layout, out: &mut Moves<Domino>) {
        let [_, along, _, across] = layout.shifts(self.0);
        out.extend(bits(self.0 & along).map(|bit| Domino(bit, bit + 1)));
        out.extend(bits(self.0 & across).map(|bit| Domino(bit, bit + layout.stride)));
    }

    #[inline]
    fn apply(&self, _: &Layout, Domino(one, other): Domino) -> Self {
        Self(self.0 ^ 1 << one ^ 1 << other)
    }

    #[inline]
    fn canonical(self, layout: &Layout) -> Self {
        let shape = layout.to_corner(layout.essential(self.0));
        if let (8, Ok(small)) = (layout.stride, u64::try_from(shape)) {
            return Self(least_image(small).into());
        }
        let mirrored = layout.mirror(shape);
        let images = [mirrored, shape.reverse_bits(), mirrored.reverse_bits()];
        Self(images.into_iter().map(|image| layout.to_corner(image)).fold(shape, Squares::min))
    }
}

impl Impartial for Board {
    #[inline]
    fn components(self, layout: &Layout, out: &mut List<Self>) {
        let mut rest = self.0 & layout.around(self.0);
        while rest != 0 {
            let (mut region, mut grown) = (0, rest & rest.wrapping_neg());
            while grown != region {
                (region, grown) = (grown, grown | layout.around(grown) & rest);
            }
            out.push(Self(region));
            rest ^= region;
        }
    }

    #[inline]
    fn difficulty(&self, layout: &Layout) -> u32 {
        let [_, along, _, across] = layout.shifts(self.0);
        (self.0 & along).count_ones() + (self.0 & across).count_ones()
    }
}

impl Problem for Board {
    type State = Self;
    const NAME: &str = "cram";
    const ABOUT: &str = include_str!("about/cram.txt");
    const SAMPLE: &str = include_str!("../samples/cram.in");
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows: usize = input.number("the number of rows", 1..=128)?;
        let columns: usize = input.number("the number of columns", 1..=128)?;
        if rows.min(columns).next_power_of_two() * rows.max(columns) > 128 {
            return Err(input
                .error("expected a board within 8 by 16, 4 by 32, 2 by 64 or 1 by 128 squares"));
        }
        input.end_line()?;
        let has_map = input.peek().is_some_and(|word| word.starts_with(['.', '#']));
        let free = if has_map {
            input.grid(rows, columns, Some(".#"))?.positions('.').collect()
        } else {
            Vec::from_iter(0..rows * columns)
        };
        let mut layout = Layout::new(rows, columns);
        layout.floor = free.into_iter().map(|square| 1 << layout.bit(square)).sum();
        let board = Self(layout.floor);
        Ok(Case::new(layout, board))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().grundy()
    }

    fn draw(layout: &Layout, board: &Self) -> String {
        grid(layout.rows, layout.columns, |square| match 1 << layout.bit(square) {
            bit if board.0 & bit != 0 => '.',
            bit if layout.floor & bit != 0 => 'o',
            _ => '#',
        })
    }

    fn name_move(layout: &Layout, _: &Self, Domino(one, other): Domino) -> String {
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
