//! Reads a board, and finds the car to free.

use super::{Lot, SIDE, SQUARES, Traffic, Vehicle};
use gamesearch::input::{Grid, InputError, Reader};
use gamesearch::plugin::{Case, Value};
use std::str::FromStr;

pub(super) const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const SYMBOLS: &str = "o.xABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// People write the red car as `r`, also on cards that have a truck called `R`.
const SYMBOLS_AS_KEPT: &str = "o.xrABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The letters that the car to free has on published boards.
const CARS: [char; 4] = ['A', 'X', 'R', 'r'];
/// The row of the exit on the standard board, from 0.
const EXIT_ROW: usize = 2;

/// The letter of the car to free, unless the board is to tell.
pub(super) struct Car(pub(super) Option<char>);

impl FromStr for Car {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<char>() {
            Ok(letter) if letter.is_ascii_alphabetic() => Ok(Self(Some(letter))),
            _ if text == "auto" => Ok(Self(None)),
            _ => Err("expected one letter, or `auto`"),
        }
    }
}

pub(super) fn read(input: &mut Reader<'_>) -> Result<Case<Traffic>, InputError> {
    let stated = read_stated_moves(input)?;
    let board = match stated {
        Some(_) => read_database_board(input)?,
        None => {
            let is_one_word = input.peek().is_some_and(|word| word.len() > SQUARES / 2);
            let rows = if is_one_word { 1 } else { SIDE.into() };
            Board::read(input, rows)?
        }
    };
    let car = choose_car(input, &board)?;
    let walls = board.positions('x').map(|square| 1 << square).sum();
    let mut lot = Lot { walls, vehicles: Vec::new() };
    let mut traffic = Traffic(0);
    let others = LETTERS.chars().chain(['r']).filter(|&letter| letter != car);
    for letter in [car].into_iter().chain(others) {
        if board.has(letter) {
            let (vehicle, offset) = read_vehicle(&board, letter, letter == car)?;
            traffic.0 |= u64::from(offset) << (3 * lot.vehicles.len());
            lot.vehicles.push(vehicle);
        }
    }
    Ok(Case::new(lot, traffic).stating(stated.map(Value::Solved)))
}

/// The number of moves that begins a line of Fogleman's database, if this is such a line.
fn read_stated_moves(input: &mut Reader<'_>) -> Result<Option<u64>, InputError> {
    let is_number = |word: &str| word.len() < 5 && word.bytes().all(|byte| byte.is_ascii_digit());
    if !input.cap(false, true) || !input.peek().is_some_and(is_number) {
        return Ok(None);
    }
    input.number("the number of moves", 0..=9999).map(Some)
}

/// The rest of such a line: the board, and the number of its states.
fn read_database_board<'t>(input: &mut Reader<'t>) -> Result<Board<'t>, InputError> {
    let board = Board::read(input, 1)?;
    if input.at_line_end() {
        return Err(input.error("expected the number of states after this board, on its line"));
    }
    input.number("the number of states", 0..=u64::MAX)?;
    input.end_line()?;
    Ok(board)
}

/// A board as it was written.
struct Board<'t> {
    grid: Grid<'t>,
    /// Whether `r` and `R` are two vehicles. Otherwise they are one, called `R`.
    has_small_r: bool,
}

impl<'t> Board<'t> {
    fn read(input: &mut Reader<'t>, rows: usize) -> Result<Self, InputError> {
        let symbols = input.cap(SYMBOLS, SYMBOLS_AS_KEPT);
        let grid = input.grid(rows, SQUARES / rows, Some(symbols))?;
        let is_vehicle = |letter: char| grid.positions(letter).count() > 1;
        let has_small_r = is_vehicle('r') && is_vehicle('R') && !input.is_from_old_table();
        Ok(Self { grid, has_small_r })
    }

    fn positions(&self, letter: char) -> impl Iterator<Item = usize> {
        let squares = self.grid.squares();
        let name = |symbol: char| if symbol == 'r' && !self.has_small_r { 'R' } else { symbol };
        (0..squares.len()).filter(move |&square| name(squares[square]) == letter)
    }

    fn has(&self, letter: char) -> bool {
        self.positions(letter).next().is_some()
    }

    /// The letters of the vehicles that lie along the row of the exit.
    fn facing_the_exit(&self) -> Vec<char> {
        let is_in_row = |square: usize| square / usize::from(SIDE) == EXIT_ROW;
        let row = &self.grid.squares()[EXIT_ROW * usize::from(SIDE)..][..SIDE.into()];
        let pairs = row.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case(&pair[1]));
        let mut letters: Vec<char> =
            pairs.filter(|pair| !"o.x".contains(pair[0])).map(|pair| self.name(pair[0])).collect();
        letters.dedup();
        letters.retain(|&letter| self.positions(letter).all(is_in_row));
        letters
    }

    /// The vehicle that people mean by a letter.
    fn name(&self, letter: char) -> char {
        if letter == 'r' && self.has_small_r { letter } else { letter.to_ascii_uppercase() }
    }
}

/// The car to free. Fogleman's database calls it `A`. The standard cards call it `X`, others call it
/// `R` or `r`, and most of those have another vehicle called `A`.
fn choose_car(input: &mut Reader<'_>, board: &Board<'_>) -> Result<char, InputError> {
    const OPTION: &str = "name the car to free with `--option car=LETTER`";
    let facing = board.facing_the_exit();
    let usual: Vec<char> = CARS.into_iter().filter(|car| facing.contains(car)).collect();
    let (car, doubt) = match (input.options().get::<Car>("car").0, &usual[..]) {
        (Some(car), _) => (board.name(car), None),
        (_, ['A']) => ('A', None),
        (_, ['A', other, ..]) => ('A', Some(format!("though `{other}` is in the third row too"))),
        _ if input.is_from_old_table() => (if usual.contains(&'X') { 'X' } else { 'A' }, None),
        (_, &[car]) => (car, Some("as it is in the third row and `A` is not".to_owned())),
        _ if facing.is_empty() => ('A', Some("though it is not in the third row".to_owned())),
        _ => {
            let names: Vec<String> = facing.iter().map(|letter| format!("`{letter}`")).collect();
            let message = format!(
                "expected the car to free along the third row, as `A`, `X` or `R`, found {}",
                names.join(" and ")
            );
            let square = board.positions(facing[0]).next().unwrap_or(0);
            return Err(board.grid.error_at(square, message).with_hint(OPTION));
        }
    };
    if !board.has(car) {
        let message = format!("expected the car `{car}` in this grid, found none");
        return Err(board.grid.error_at(0, message).with_hint(OPTION));
    }
    if let Some(doubt) = doubt {
        input.note(format!(
            "`{car}` is taken for the car to free, {doubt}; `--option car=LETTER` names it"
        ));
    }
    Ok(car)
}

/// The vehicle with this letter, and its offset.
fn read_vehicle(
    board: &Board<'_>,
    letter: char,
    is_car: bool,
) -> Result<(Vehicle, u8), InputError> {
    let squares: Vec<u8> = board.positions(letter).map(|square| square as u8).collect();
    let (first, length) = (squares[0], squares.len() as u8);
    let lanes = [(1, first % SIDE), (SIDE, first / SIDE)];
    let fits = |&(step, offset): &(u8, u8)| {
        length > 1
            && offset + length <= SIDE
            && squares.windows(2).all(|pair| pair[1] - pair[0] == step)
    };
    let Some((step, offset)) = lanes[..if is_car { 1 } else { 2 }].iter().copied().find(fits)
    else {
        let lane = if is_car { "a row" } else { "a row or a column" };
        let error = board.grid.error_at(
            first.into(),
            format!("expected `{letter}` to fill two or more neighbouring squares of {lane}"),
        );
        return Err(if "OX".contains(letter) {
            error.with_hint("an empty square is a small `o`, and a wall a small `x`")
        } else if is_car && length > 1 {
            error.with_hint("if another vehicle is the car to free, pass `--option car=LETTER`")
        } else {
            error
        });
    };
    let body = squares.iter().map(|square| 1 << (square - offset * step)).sum();
    Ok((Vehicle { letter: letter as u8, body, step, last_offset: SIDE - length }, offset))
}
