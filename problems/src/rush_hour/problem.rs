//! Rush Hour as a problem: its options, pictures and generator.

use super::board::{self, Car, LETTERS};
use super::{Lot, SIDE, SQUARES, Traffic};
use crate::text::{grid, scaled};
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Colour, OptionSpec, Options, Picture, Problem, Solvers, Square};

impl Problem for Traffic {
    type State = Self;
    const NAME: &str = "rush-hour";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/rush-hour.txt");
    const SAMPLE: &str = include_str!("../../samples/rush-hour.in");
    const CASES: Cases = Cases::UntilEnd;
    const EXACT_LINES: bool = true;
    const OPTIONS: &[OptionSpec] = &[OptionSpec::parsed::<Car>(
        "car",
        "auto",
        "the letter of the car to free; `auto` is the A, X, R or r that lies along the third row",
    )];

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        board::read(input)
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs().astar().iddfs().cluster().mechanics().compare_rules()
    }

    fn draw(lot: &Lot, traffic: &Self) -> String {
        grid(SIDE.into(), SIDE.into(), |square| {
            let holder = traffic
                .vehicles(lot)
                .find(|(vehicle, offset)| vehicle.at(*offset) >> square & 1 == 1);
            holder.map_or(if lot.walls >> square & 1 == 1 { 'x' } else { '.' }, |(vehicle, _)| {
                vehicle.letter.into()
            })
        })
    }

    /// Only the car to free is red, and an arrow shows its way out.
    fn picture(lot: &Lot, traffic: &Self) -> Option<Picture> {
        let others = (0..).map(Colour::nth).filter(|&colour| colour != Colour::Red);
        let colours = [Colour::Red].into_iter().chain(others);
        let look = |symbol: char| {
            let mut painted = lot.vehicles.iter().zip(colours.clone());
            match painted.find(|(vehicle, _)| char::from(vehicle.letter) == symbol) {
                Some((_, colour)) => Square::FLOOR.block(colour).label(symbol),
                None if symbol == '.' => Square::FLOOR,
                None => Square::WALL,
            }
        };
        let drawing = Self::draw(lot, traffic);
        let mut rows: Vec<Vec<Square>> =
            drawing.lines().map(|row| row.chars().map(look).collect()).collect();
        let car = lot.vehicles.first()?;
        rows[car.body.trailing_zeros() as usize / usize::from(SIDE)]
            .push(Square::OUTSIDE.label('→'));
        Some(
            Picture::new(rows).caption(format_args!("car {} must get out", char::from(car.letter))),
        )
    }

    fn generate_with(random: &mut Random, size: u32, options: &Options) -> Option<String> {
        let car = options.get::<Car>("car").0.unwrap_or('A').to_ascii_uppercase();
        let mut board = ['o'; SQUARES];
        board[12 + random.index(2)..][..2].fill(car);
        let mut letters = LETTERS.chars().filter(|letter| ![car, 'O', 'X'].contains(letter));
        for _ in 0..scaled(size, 4, 40) {
            let (length, lane, across) =
                (2 + random.index(3) / 2, random.index(6), random.chance(45));
            let first = random.index(7 - length);
            let squares = (first..first + length)
                .map(|along| if across { lane * 6 + along } else { along * 6 + lane });
            if !(across && lane == 2) && squares.clone().all(|square| board[square] == 'o') {
                let letter = letters.next()?;
                squares.for_each(|square| board[square] = letter);
            }
        }
        Some(grid(1, SQUARES, |square| board[square]))
    }
}
