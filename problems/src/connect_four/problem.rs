//! Reading, drawing and generating positions.

use super::shape::Size;
use super::{Game, Position, Shape, completions};
use crate::text::{coloured, grid, scaled};
use crate::word::Word;
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{
    Answer, Case, Colour, OptionSpec, Options, Picture, Problem, Solvers, Square, Value,
};

/// Beyond this width a column can have two digits, so commas go between columns.
const WIDEST_IN_DIGITS: u8 = 9;
/// A generator that gets stuck this often aims at a game that is one move shorter.
const TRIES_A_LENGTH: usize = 5000;

impl<H: Shape> Problem for Position<H> {
    type State = Self;
    const NAME: &str = "connect-four";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/connect-four.txt");
    const SAMPLE: &str = include_str!("../../samples/connect-four.in");
    const CASES: Cases = Cases::UntilEnd;
    const EXACT_LINES: bool = true;
    const OPTIONS: &[OptionSpec] =
        &[OptionSpec::parsed::<Size>("size", "7x6", "the width and the height of the board")];

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        const OPENING: &str = "the columns played, or `-`";
        let opening = input.word(OPENING)?;
        if !opening.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            return Err(input.expected(OPENING));
        }
        let size: Size = input.options().get("size");
        let shape = H::new(size).ok_or_else(|| input.error("expected a smaller board"))?;
        let position = play_opening(input, &shape, opening)?;
        let mut score = None;
        if !input.at_line_end() {
            let most = (i32::from(size.width) * i32::from(size.height) + 1) / 2;
            let no_spaces = "write the columns with no spaces";
            let number = input.number("a score", -most..=most);
            score = Some(Value::Score(number.map_err(|error| error.with_hint(no_spaces))?));
            skip_statistics(input, opening).map_err(|error| error.with_hint(no_spaces))?;
        }
        input.end_line()?;
        Ok(Case::new(Game { shape, opening: opening.to_owned() }, position).stating(score))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().minimax().ranked().compare_rules()
    }

    fn answer(game: &Game<H>, _: &Self, answer: &Answer<u8>) -> String {
        format!("{} {}", game.opening, answer.value())
    }

    fn draw(Game { shape, .. }: &Game<H>, position: &Self) -> String {
        let [mine, theirs] =
            if position.filled().count().is_multiple_of(2) { ['X', 'O'] } else { ['O', 'X'] };
        let [width, height, stride] =
            [shape.size().width, shape.size().height, shape.stride()].map(usize::from);
        let bit = |square: usize| 1 << (square % width * stride + height - 1 - square / width);
        let board = grid(height, width, |square| match bit(square) {
            bit if position.mine.wide() & bit != 0 => mine,
            bit if position.theirs.wide() & bit != 0 => theirs,
            _ => '.',
        });
        let columns: String = (1..=width).map(|column| (column % 10).to_string()).collect();
        format!("{board}{columns}   {mine} to move")
    }

    fn picture(game: &Game<H>, position: &Self) -> Option<Picture> {
        let drawing = Self::draw(game, position);
        let (board, turn) = drawing.split_once("   ")?;
        let picture = coloured(board, |symbol| match symbol {
            'X' => Square::FLOOR.disc(Colour::Red).label('X'),
            'O' => Square::FLOOR.disc(Colour::Yellow).label('O'),
            '.' => Square::FLOOR,
            column => Square::OUTSIDE.label(column),
        });
        Some(picture.caption(turn))
    }

    fn name_move(_: &Game<H>, _: &Self, column: u8) -> String {
        format!("column {column}")
    }

    fn generate_with(random: &mut Random, size: u32, options: &Options) -> Option<String> {
        let board: Size = options.get("size");
        // The first form of a problem generates for all of them.
        let shape = super::AnySize::<u128>::new(board)?;
        let free_squares = scaled(size, 2, 26) + 4;
        let length =
            (u32::from(board.width) * u32::from(board.height)).saturating_sub(free_squares);
        let columns = (0..=length as usize).rev().find_map(|length| {
            (0..TRIES_A_LENGTH).find_map(|_| quiet_game(&shape, length, random))
        })?;
        let columns: Vec<String> = columns.iter().map(u8::to_string).collect();
        Some(match &columns[..] {
            [] => "-\n".to_owned(),
            [only] if board.width > WIDEST_IN_DIGITS => format!("{only},\n"),
            _ => columns.join(if board.width > WIDEST_IN_DIGITS { "," } else { "" }) + "\n",
        })
    }
}

/// Reads the numbers that solvers print after a score, such as their nodes and time.
fn skip_statistics(input: &mut Reader<'_>, opening: &str) -> Result<(), InputError> {
    let is_columns = |word: &str| word.bytes().all(|byte| (b'1'..=b'9').contains(&byte));
    // In `4 4 5 5` and `11 12 13` every word is a part of the opening.
    let mut may_be_spaced = opening.len() <= 2;
    let is_strict = input.cap(true, false);
    while !input.at_line_end() {
        let word = input.word("")?;
        may_be_spaced &= word.len() <= opening.len() && is_columns(word);
        let is_number = word.parse::<f64>().is_ok_and(f64::is_finite);
        // No solver counts so many nodes, so this is the next opening, after a lost line break.
        let is_opening = word.len() > 11 && is_columns(word);
        if is_strict || !is_number || is_opening || (may_be_spaced && input.at_line_end()) {
            return Err(input.expected("the end of the line"));
        }
    }
    Ok(())
}

/// The position after `opening`, which `input` has just read.
fn play_opening<H: Shape>(
    input: &Reader<'_>,
    shape: &H,
    opening: &str,
) -> Result<Position<H>, InputError> {
    let width = shape.size().width;
    let mut position = Position::empty();
    let has_commas = width > WIDEST_IN_DIGITS && opening.contains(',');
    if opening.len() == 2 && opening.parse().is_ok_and(|column| (10..=width).contains(&column)) {
        let error = input.expected("columns with commas between them, on a board this wide");
        return Err(error.with_hint(format!("for the one column {opening}, write `{opening},`")));
    }
    let mut rest = if opening == "-" { "" } else { opening };
    let mut number = 0;
    while let Some(first) = rest.chars().next() {
        number += 1;
        let (name, column, after) = if has_commas {
            let (name, after) = rest.split_once(',').unwrap_or((rest, ""));
            (name, name.parse().ok(), after)
        } else {
            let (name, after) = rest.split_at(first.len_utf8());
            (name, first.to_digit(10).map(|digit| digit as u8), after)
        };
        let fault = match column.filter(|column| (1..=width).contains(column)) {
            None => format!("is not a column from 1 to {width}"),
            Some(_) if position.is_lost(shape) => "comes after the game is won".to_owned(),
            Some(column) if !position.has_room(shape, column) => "is in a full column".to_owned(),
            Some(column) => {
                position = position.after(shape, column);
                rest = after;
                continue;
            }
        };
        let name: String = name.chars().take(8).flat_map(char::escape_debug).collect();
        let offset = opening.len() - rest.len();
        let error = input.error_at(offset, format!("move {number}, `{name}`, {fault}"));
        return Err(match column {
            Some(0) => error.with_hint("columns are numbered from 1"),
            Some(column) if column > width => {
                error.with_hint("for another board, pass `--option size=WxH`")
            }
            _ => error,
        });
    }
    Ok(position)
}

/// The columns of a random game of this length that nobody has won or thrown away.
fn quiet_game<H: Shape>(shape: &H, length: usize, random: &mut Random) -> Option<Vec<u8>> {
    let (mut position, mut played) = (Position::<H>::empty(), Vec::new());
    while played.len() < length {
        let quiet = position.safe(shape) & !completions(shape, position.mine);
        let columns: Vec<u8> = (1..=shape.size().width)
            .filter(|&column| !(quiet & shape.column(column)).is_empty())
            .collect();
        let column = *columns.get(random.index(columns.len().max(1)))?;
        position = position.after(shape, column);
        played.push(column);
    }
    Some(played)
}
