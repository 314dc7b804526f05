//! Connect Four, with the game knowledge of Pascal Pons's solver: never give the opponent a win
//! at once, and try first the moves that make the most threats.
//!
//! A column is a byte, so a mirror image is a byte swap, and the two spare bits keep lines from
//! wrapping round.
//!
//! ```text
//! 5 13 21 29 37 45 53
//! 4 12 20 28 36 44 52
//! 3 11 19 27 35 43 51
//! 2 10 18 26 34 42 50
//! 1  9 17 25 33 41 49
//! 0  8 16 24 32 40 48
//! ```

use crate::text::{grid, scaled};
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, Problem, Solvers};
use gamesearch::{GameState, Moves, Random, TwoPlayer};

const BOTTOM: u64 = 0x0001_0101_0101_0101;
const BOARD: u64 = BOTTOM * 0x3F;
const SQUARES: i32 = 42;
/// Columns are numbered from 1.
const CENTRE_FIRST: [u8; 7] = [4, 3, 5, 2, 6, 1, 7];

/// A position, from the side of the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    mine: u64,
    theirs: u64,
}

#[inline(always)]
fn column_squares(column: u8) -> u64 {
    0x3F << (8 * (column - 1))
}

/// The squares, free or not, that would give these stones four in a line.
#[inline(always)]
fn completions(stones: u64) -> u64 {
    let along = |step: u32| {
        let (two_before, two_after) =
            (stones << step & stones << (2 * step), stones >> step & stones >> (2 * step));
        two_before & (stones << (3 * step) | stones >> step)
            | two_after & (stones >> (3 * step) | stones << step)
    };
    (stones << 1 & stones << 2 & stones << 3 | along(7) | along(8) | along(9)) & BOARD
}

impl Position {
    #[inline(always)]
    fn filled(&self) -> u64 {
        self.mine | self.theirs
    }

    #[inline(always)]
    fn playable(&self) -> u64 {
        (self.filled() + BOTTOM) & BOARD
    }

    #[inline(always)]
    fn is_lost(&self) -> bool {
        completions(self.theirs) & self.theirs != 0
    }

    /// The squares to play after which the opponent cannot win at once.
    #[inline(always)]
    fn safe(&self) -> u64 {
        let threats = completions(self.theirs) & !self.mine;
        let options = match self.playable() & threats {
            0 => self.playable(),
            forced if forced & (forced - 1) == 0 => forced,
            _ => 0,
        };
        options & !(threats >> 1)
    }

    /// The score of a win by the player to move, with their stone after `later` more moves.
    #[inline(always)]
    fn win_score(&self, later: i32) -> i32 {
        (SQUARES + 1 - self.filled().count_ones() as i32 - later) / 2
    }
}

impl GameState for Position {
    /// The columns played before the start, to print with the answer.
    type Rules = String;
    type Move = u8;

    fn moves(&self, _: &String, out: &mut Moves<u8>) {
        if !self.is_lost() {
            out.extend((1..=7).filter(|&column| self.playable() & column_squares(column) != 0));
        }
    }

    #[inline(always)]
    fn apply(&self, _: &String, column: u8) -> Self {
        Self { mine: self.theirs, theirs: self.mine | self.playable() & column_squares(column) }
    }

    #[inline(always)]
    fn candidates(&self, _: &String, out: &mut Moves<u8>) {
        let wins = completions(self.mine) & self.playable();
        let mut options = if self.is_lost() {
            0
        } else if wins != 0 {
            wins
        } else {
            self.safe()
        };
        if options & options.wrapping_sub(1) == 0 {
            out.push_first(usize::from(options != 0), &[options.trailing_zeros() as u8 / 8 + 1]);
            return;
        }
        // Each key is a byte: threats, then nearness to the centre. Its rank among them is its place.
        let (mut keys, mut count) = ([0_u8; 8], 0);
        while options != 0 {
            let (square, index) =
                (options & options.wrapping_neg(), options.trailing_zeros() as usize / 8);
            let threats =
                (completions(self.mine | square) & !self.filled()).count_ones().min(14) as u8;
            keys[index % 8] = (threats + 1) << 3 | [1, 4, 6, 7, 5, 3, 2, 0][index % 8];
            (options, count) = (options ^ square, count + 1);
        }
        let (all, mut sorted) = (u64::from_le_bytes(keys), [0; 8]);
        for column in CENTRE_FIRST {
            const HIGH: u64 = BOTTOM << 7;
            let above =
                ((all | HIGH) - BOTTOM * (u64::from(keys[usize::from(column - 1)]) + 1)) & HIGH;
            sorted[((above >> 7).wrapping_mul(BOTTOM) >> 48) as usize % 8] = column;
        }
        out.push_first(count, &sorted);
    }

    #[inline(always)]
    fn canonical(self, _: &String) -> Self {
        let mirror =
            Self { mine: self.mine.swap_bytes() >> 8, theirs: self.theirs.swap_bytes() >> 8 };
        // The sum is unique to a position: it marks the top of each column above the mover's stones.
        let key = |position: &Self| position.mine + position.filled();
        std::hint::select_unpredictable(key(&mirror) < key(&self), mirror, self)
    }
}

impl TwoPlayer for Position {
    #[inline(always)]
    fn final_score(&self, _: &String) -> i32 {
        if self.is_lost() { -self.win_score(-1) } else { 0 }
    }

    #[inline(always)]
    fn score_bounds(&self, line: &String) -> (i32, i32) {
        let exactly = |score: i32| (score, score);
        if self.is_lost() || self.playable() == 0 {
            exactly(self.final_score(line))
        } else if completions(self.mine) & self.playable() != 0 {
            exactly(self.win_score(0))
        } else if self.safe() == 0 {
            exactly(-self.win_score(1))
        } else {
            (-self.win_score(3), self.win_score(2))
        }
    }
}

impl Problem for Position {
    type State = Self;
    const NAME: &str = "connect-four";
    const ABOUT: &str = include_str!("about/connect-four.txt");
    const SAMPLE: &str = include_str!("../samples/connect-four.in");
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let line = input.word("the columns played, or `-`")?.to_owned();
        let mut position = Self::default();
        for (index, symbol) in line.chars().enumerate().filter(|_| line != "-") {
            let fault = match symbol.to_digit(10).map(|column| column as u8) {
                Some(1..=7) if position.is_lost() => "comes after the game is won",
                Some(column @ 1..=7) if position.playable() & column_squares(column) == 0 => {
                    "is in a full column"
                }
                Some(column @ 1..=7) => {
                    position = position.apply(&line, column);
                    continue;
                }
                _ => "is not a column from 1 to 7",
            };
            return Err(input.error_at(
                index,
                format!("move {}, `{}`, {fault}", index + 1, symbol.escape_debug()),
            ));
        }
        if !input.at_line_end() {
            input.number("a score to ignore", -SQUARES / 2..=SQUARES / 2)?;
            if !input.at_line_end() {
                input.word("")?;
                return Err(input
                    .expected("the end of the line")
                    .with_hint("write the columns with no spaces"));
            }
        }
        input.end_line()?;
        Ok(Case::new(line, position))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().minimax()
    }

    fn answer(line: &String, _: &Self, answer: &Answer<u8>) -> String {
        format!("{line} {}", answer.value())
    }

    fn draw(_: &String, position: &Self) -> String {
        let [mine, theirs] =
            if position.filled().count_ones().is_multiple_of(2) { ['X', 'O'] } else { ['O', 'X'] };
        let board = grid(6, 7, |square| match 1 << (square % 7 * 8 + 5 - square / 7) {
            bit if position.mine & bit != 0 => mine,
            bit if position.theirs & bit != 0 => theirs,
            _ => '.',
        });
        format!("{board}1234567   {mine} to move")
    }

    fn name_move(_: &String, _: &Self, column: u8) -> String {
        format!("column {column}")
    }

    /// A game that nobody has thrown away yet. The larger the size, the emptier the board.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let length = (38 - scaled(size, 2, 26)) as usize;
        loop {
            let (mut position, mut line) = (Self::default(), String::new());
            while line.len() < length {
                let quiet = position.safe() & !completions(position.mine);
                let columns: Vec<u8> =
                    (1..=7).filter(|&column| quiet & column_squares(column) != 0).collect();
                let Some(&column) = columns.get(random.index(columns.len().max(1))) else { break };
                position = position.apply(&line, column);
                line.push(char::from(b'0' + column));
            }
            if line.len() == length {
                return Some(line + "\n");
            }
        }
    }
}
