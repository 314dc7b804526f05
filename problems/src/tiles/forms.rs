//! The forms in which people write a board.
//!
//! ```text
//! 2 3         3           4 1 3       [[4, 1, 3], [7, x, 6], [5, 2, 8]]
//! 1 2 0       4 1 3       7 _ 6
//! 4 5 3       7 0 6       5 2 8       12 4 1 3 7 0 6 5 2 8 8
//!             5 2 8
//! ```
//!
//! The last is a line of Korf's: a number, the tiles, and the length of a solution. Each form is
//! tried in turn. A board holds every tile once, so hardly any text fits two of them, and then the
//! form with rows and columns counts.

use super::shape::MOST_CELLS;
use gamesearch::input::{InputError, Reader};

pub(super) const SEPARATORS: &str = ",[](){}";
const LONGEST_SIDE: usize = MOST_CELLS.isqrt();

/// A board as it was written.
pub(super) struct Written {
    pub(super) rows: u8,
    pub(super) columns: u8,
    pub(super) tiles: Vec<u8>,
    /// The length of a shortest solution, if the input states it.
    pub(super) length: Option<u64>,
}

#[derive(Clone, Copy)]
enum Form {
    RowsAndColumns,
    OneSize,
    /// No size, and a square with this side.
    Bare(u8),
    /// A line of Korf's, for a square with this side.
    Numbered(u8),
}

pub(super) fn read_board(input: &mut Reader<'_>) -> Result<Written, InputError> {
    let is_lenient = input.cap(false, true);
    input.separate_by(SEPARATORS);
    let start = input.clone();
    let may_be_tile = |word: &str| {
        word.len() == 1 || word.starts_with(|first: char| first.is_ascii_digit() || first == '+')
    };
    let usual_error = match read_form(input, Form::RowsAndColumns) {
        Err(error)
            if is_lenient && start.peek().is_some_and(|word| word != "#" && may_be_tile(word)) =>
        {
            error
        }
        read => return read,
    };
    let words = first_run(start.clone());
    let side = |cells: usize| {
        Some(cells.isqrt() as u8).filter(|&side| side > 1 && usize::from(side).pow(2) == cells)
    };
    let is_size = |cells: usize| {
        let size = |index: usize| words.get(index)?.parse::<usize>().ok();
        size(0).zip(size(1)).is_some_and(|(rows, columns)| rows.checked_mul(columns) == Some(cells))
    };
    let count = words.len();
    // `16 1 3 2 ... 42` begins like a board of 16 by 1, but no tile of that is 42.
    let ends_in_a_tile = || words[count - 1].parse().is_ok_and(|last: usize| last < count - 2);
    let forms = [
        (2..=LONGEST_SIDE).contains(&count).then_some(Form::Bare(count as u8)),
        side(count).map(Form::Bare),
        (count == 1 || side(count.saturating_sub(1)).is_some()).then_some(Form::OneSize),
        side(count.saturating_sub(2))
            .filter(|_| !(is_size(count - 2) && ends_in_a_tile()))
            .map(Form::Numbered),
    ];
    // If no form fits, the error is that of the one that got furthest.
    let (mut furthest, mut error) = (input.clone(), usual_error);
    let is_usual = count == 2 || is_size(count.saturating_sub(2));
    for form in forms.into_iter().flatten() {
        *input = start.clone();
        match read_form(input, form) {
            Ok(written) => return Ok(written),
            Err(other) if !is_usual && input.rest().len() <= furthest.rest().len() => {
                (furthest, error) = (input.clone(), other);
            }
            Err(_) => {}
        }
    }
    *input = furthest;
    Err(error)
}

/// The words up to the end of the line or the next bracket, as far as a case can reach.
fn first_run<'t>(mut input: Reader<'t>) -> Vec<&'t str> {
    let mut words = Vec::new();
    while words.len() <= MOST_CELLS + 2
        && (words.is_empty() || !ends_a_run(&input))
        && let Ok(word) = input.word("")
    {
        words.push(word);
    }
    words
}

/// Whether a line break or a bracket comes before the next word.
fn ends_a_run(input: &Reader<'_>) -> bool {
    let after_gap = input.rest().bytes().find(|byte| !matches!(byte, b' ' | b'\t' | b','));
    matches!(after_gap, None | Some(b'\n' | b'[' | b']' | b'(' | b')' | b'{' | b'}'))
}

fn read_form(input: &mut Reader<'_>, form: Form) -> Result<Written, InputError> {
    let (rows, columns) = match form {
        Form::RowsAndColumns => {
            let rows = input.number("the number of rows", 1..=MOST_CELLS as u8)?;
            (rows, input.number("the number of columns", 1..=MOST_CELLS as u8 / rows)?)
        }
        Form::OneSize => {
            let side = input.number("the side of the board", 1..=LONGEST_SIDE as u8)?;
            (side, side)
        }
        Form::Bare(side) => (side, side),
        Form::Numbered(side) => {
            input.number("the number of the puzzle", 0..=u64::MAX)?;
            (side, side)
        }
    };
    input.end_line()?;
    let tiles = read_grid(input, rows, columns)?;
    let length = match form {
        Form::Numbered(_) => Some(input.number("the length of a solution", 0..=u64::MAX)?),
        _ => None,
    };
    Ok(Written { rows, columns, tiles, length })
}

/// The tiles of a goal, which may repeat the size of its board.
pub(super) fn read_goal(
    input: &mut Reader<'_>,
    rows: u8,
    columns: u8,
) -> Result<Vec<u8>, InputError> {
    let mut ahead = input.clone();
    read_grid(input, rows, columns).or_else(|error| match read_board(&mut ahead) {
        Ok(goal) if (goal.rows, goal.columns) == (rows, columns) && input.cap(false, true) => {
            *input = ahead;
            Ok(goal.tiles)
        }
        _ => Err(error),
    })
}

/// The tiles of a board, a row to a line or to a pair of brackets, or all in one run.
fn read_grid(input: &mut Reader<'_>, rows: u8, columns: u8) -> Result<Vec<u8>, InputError> {
    let cells = rows * columns;
    let mut tiles = Vec::with_capacity(cells.into());
    let mut seen = 0_u64;
    // How many tiles the current run has, and whether an earlier run has ended.
    let (mut run, mut has_rows) = (0, false);
    for cell in 1..=cells {
        // The blank may also have the number of its place in the usual goal.
        let stands_for_blank =
            |word: &str| matches!(word, "x" | "X" | "_" | "-") || word.parse() == Ok(cells);
        let is_blank = input.cap(false, true) && input.peek().is_some_and(stands_for_blank);
        let tile = if is_blank {
            input.word("the blank").map(|_| 0)?
        } else {
            input.number(format_args!("tile {cell} of {cells}"), 0..=cells - 1)?
        };
        if seen >> tile & 1 == 1 {
            let second = if is_blank { "blank".to_owned() } else { tile.to_string() };
            return Err(input.error(format!("expected each tile once, found a second {second}")));
        }
        seen |= 1 << tile;
        tiles.push(tile);
        run += 1;
        if cell == cells || ends_a_run(input) {
            if run != columns && (has_rows || run != cells) {
                return Err(wrong_width(input, run, rows, columns));
            }
            (run, has_rows) = (0, true);
        }
        if cell % columns == 0 {
            input.end_line()?;
        }
    }
    Ok(tiles)
}

fn wrong_width(input: &Reader<'_>, found: u8, rows: u8, columns: u8) -> InputError {
    let error = input.error(format!("expected a row of {columns} tiles, found {found}"));
    error.with_hint(if found == rows {
        format!("rows and columns may be swapped: the rows come first, as in `{columns} {rows}`")
    } else {
        "give each row a line of its own, or put all tiles on one".to_owned()
    })
}
