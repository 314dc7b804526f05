//! Cram: players take turns to place dominoes.
//!
//! Regions that do not touch are separate games. Of several dead-end squares beside one square
//! only one can ever be covered, so the others are dropped. What is left is turned and pushed into
//! a corner, so that equal shapes meet in the table.

mod layout;

use crate::bits::bits;
use crate::text::{coloured, grid, scaled};
use crate::word::Word;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Colour, Picture, Problem, Solvers, Square};
use gamesearch::{GameState, Impartial, List, Move, Moves, Packing, Random};
use layout::{ANY_STRIDE, Layout, in_several};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The two squares of a domino, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domino(u8, u8);

impl Move for Domino {}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "squares {} and {}", self.0, self.1)
    }
}

/// The free squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Board<W, const STRIDE: u8 = ANY_STRIDE>(W);

impl<W: Word, const STRIDE: u8> GameState for Board<W, STRIDE> {
    type Rules = Layout<W, STRIDE>;
    type Move = Domino;

    #[inline(always)]
    fn moves(&self, layout: &Layout<W, STRIDE>, out: &mut Moves<Domino>) {
        let [_, along, _, across] = layout.shifts(self.0);
        out.extend(bits((self.0 & along).wide()).map(|bit| Domino(bit, bit + 1)));
        out.extend(bits((self.0 & across).wide()).map(|bit| Domino(bit, bit + layout.stride())));
    }

    #[inline(always)]
    fn apply(&self, _: &Layout<W, STRIDE>, Domino(one, other): Domino) -> Self {
        Self(self.0 & !(W::of(1) << one | W::of(1) << other))
    }

    #[inline(always)]
    fn canonical(self, layout: &Layout<W, STRIDE>) -> Self {
        Self(layout.least_form(self.0))
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl<W: Word, const STRIDE: u8> Impartial for Board<W, STRIDE> {
    #[inline(always)]
    fn components(self, layout: &Layout<W, STRIDE>, out: &mut List<Self>) {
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
    fn difficulty(&self, layout: &Layout<W, STRIDE>) -> u32 {
        let sides = layout.shifts(self.0);
        let count = |set: W| (self.0 & set).wide().count_ones();
        count(self.0) + 2 * (count(sides[0]) + count(sides[2])) + 3 * count(in_several(sides))
    }
}

impl<W: Word, const STRIDE: u8> Problem for Board<W, STRIDE> {
    type State = Self;
    const NAME: &str = "cram";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/cram.txt");
    const SAMPLE: &str = include_str!("../../samples/cram.in");
    const CASES: Cases = Cases::UntilEnd;
    const EXACT_LINES: bool = true;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows: usize = input.number("the number of rows", 1..=128)?;
        let columns: usize = input.number("the number of columns", 1..=128)?;
        let too_large =
            || input.error("expected a board within 8 by 16, 4 by 32, 2 by 64 or 1 by 128 squares");
        let mut layout = Layout::new(rows, columns).ok_or_else(too_large)?;
        input.end_line()?;
        let free = if has_map(input, columns) {
            input.grid(rows, columns, Some(".#"))?.positions('.').collect()
        } else {
            Vec::from_iter(0..rows * columns)
        };
        layout.floor = free.into_iter().map(|square| 1 << layout.bit(square)).sum();
        let board = Self(W::of(layout.floor));
        Ok(Case::new(layout, board))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().grundy().compare_rules()
    }

    fn draw(layout: &Layout<W, STRIDE>, board: &Self) -> String {
        grid(layout.rows, layout.columns, |square| match 1 << layout.bit(square) {
            bit if board.0.wide() & bit != 0 => '.',
            bit if layout.floor & bit != 0 => 'o',
            _ => '#',
        })
    }

    fn picture(layout: &Layout<W, STRIDE>, board: &Self) -> Option<Picture> {
        Some(coloured(&Self::draw(layout, board), |symbol| match symbol {
            '#' => Square::WALL,
            'o' => Square::FLOOR.block(Colour::Teal),
            _ => Square::FLOOR,
        }))
    }

    fn name_move(layout: &Layout<W, STRIDE>, _: &Self, Domino(one, other): Domino) -> String {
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

/// Whether rows of squares come next, perhaps mistyped. A comment begins with `#` too, but stands
/// on a line of its own, and is either mostly text or not as wide as the board.
fn has_map(input: &Reader<'_>, columns: usize) -> bool {
    let text = input.rest().trim_start();
    if !text.starts_with('#') || !input.at_line_end() {
        return text.starts_with(['.', '#']);
    }
    let line = text.lines().next().unwrap_or_default();
    let squares = line.matches(['.', '#']).count();
    let after_marks = line.trim_start_matches('#');
    let others = after_marks.chars().filter(|symbol| !".# \t".contains(*symbol)).count();
    match others {
        0 => {
            after_marks.contains('.')
                || squares.abs_diff(columns) <= 1
                || squares.is_multiple_of(columns)
        }
        _ => after_marks.matches(['.', '#']).count() > others,
    }
}
