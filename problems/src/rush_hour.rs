//! Rush Hour.
//!
//! A vehicle stays in its lane, so a state is one small offset for each, in one word.

use crate::text::{grid, scaled};
use gamesearch::input::{Cases, Grid, InputError, Reader};
use gamesearch::plugin::{Case, Problem, Solvers};
use gamesearch::{Encode, GameState, Move, Moves, Puzzle, Random};
use std::fmt;

const SIDE: u8 = 6;
const SQUARES: usize = 36;
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drive {
    vehicle: u8,
    letter: u8,
    across: bool,
    /// Squares to the right or down.
    by: i8,
}

impl Move for Drive {}

impl fmt::Display for Drive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way =
            [["up", "down"], ["left", "right"]][usize::from(self.across)][usize::from(self.by > 0)];
        write!(f, "{} {way} {}", char::from(self.letter), self.by.abs())
    }
}

struct Vehicle {
    letter: u8,
    /// Its squares at offset 0, a bit each.
    body: u64,
    /// From one square of its lane to the next: 1 or 6.
    step: u8,
    last_offset: u8,
}

impl Vehicle {
    #[inline]
    fn at(&self, offset: u8) -> u64 {
        self.body << (offset * self.step)
    }
}

/// The walls and the vehicles, `A` first.
pub struct Lot {
    walls: u64,
    vehicles: Vec<Vehicle>,
}

/// Three bits for each vehicle's offset along its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Traffic(u64);

impl Traffic {
    #[inline]
    fn vehicles(self, lot: &Lot) -> impl Iterator<Item = (&Vehicle, u8)> {
        lot.vehicles
            .iter()
            .enumerate()
            .map(move |(index, vehicle)| (vehicle, (self.0 >> (3 * index)) as u8 & 7))
    }
}

impl GameState for Traffic {
    type Rules = Lot;
    type Move = Drive;

    #[inline]
    fn moves(&self, lot: &Lot, out: &mut Moves<Drive>) {
        let taken = self
            .vehicles(lot)
            .fold(lot.walls, |taken, (vehicle, offset)| taken | vehicle.at(offset));
        for (index, (vehicle, offset)) in (0..).zip(self.vehicles(lot)) {
            let others = taken ^ vehicle.at(offset);
            let is_free = |&to: &u8| vehicle.at(to) & others == 0;
            let (letter, across) = (vehicle.letter, vehicle.step == 1);
            let drive =
                |to: u8| Drive { vehicle: index, letter, across, by: to as i8 - offset as i8 };
            out.extend((offset + 1..vehicle.last_offset + 1).take_while(is_free).map(drive));
            out.extend((0..offset).rev().take_while(is_free).map(drive));
        }
    }

    #[inline]
    fn apply(&self, _: &Lot, drive: Drive) -> Self {
        Self(self.0.wrapping_add_signed(i64::from(drive.by) << (3 * drive.vehicle)))
    }
}

impl Puzzle for Traffic {
    #[inline]
    fn is_goal(&self, lot: &Lot) -> bool {
        self.0 as u8 & 7 == lot.vehicles[0].last_offset
    }

    /// `A` must move, and so must everything in its way.
    fn lower_bound(&self, lot: &Lot) -> u32 {
        let car = &lot.vehicles[0];
        let way =
            (self.0 as u8 & 7..car.last_offset).fold(0, |way, offset| way | car.at(offset + 1));
        self.vehicles(lot).filter(|(vehicle, offset)| vehicle.at(*offset) & way != 0).count() as u32
    }
}

impl Encode for Traffic {
    const BYTES: usize = 7;

    fn encode(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0.to_le_bytes()[..Self::BYTES]);
    }

    fn decode(bytes: &[u8]) -> Self {
        Self(bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }
}

impl Problem for Traffic {
    type State = Self;
    const NAME: &str = "rush-hour";
    const ABOUT: &str = include_str!("about/rush-hour.txt");
    const SAMPLE: &str = include_str!("../samples/rush-hour.in");
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows =
            if input.peek().is_some_and(|word| word.len() > SQUARES / 2) { 1 } else { SIDE.into() };
        let board = input.grid(rows, SQUARES / rows, Some(&format!("o.x{LETTERS}")))?;
        let mut lot = Lot {
            walls: board.positions('x').map(|square| 1 << square).sum(),
            vehicles: Vec::new(),
        };
        let mut traffic = Self(0);
        if board.positions('A').next().is_none() {
            return Err(board.error_at(0, "expected the car `A` in this grid, found none"));
        }
        for letter in LETTERS.chars().filter(|&letter| board.squares().contains(&letter)) {
            let (vehicle, offset) = read_vehicle(&board, letter)?;
            traffic.0 |= u64::from(offset) << (3 * lot.vehicles.len());
            lot.vehicles.push(vehicle);
        }
        Ok(Case::new(lot, traffic))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs().astar().iddfs().cluster()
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

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let mut board = ['o'; SQUARES];
        board[12 + random.index(2)..][..2].fill('A');
        let mut letters = LETTERS.chars().skip(1).filter(|letter| !"OX".contains(*letter));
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

/// The vehicle with this letter, and its offset.
fn read_vehicle(board: &Grid<'_>, letter: char) -> Result<(Vehicle, u8), InputError> {
    let squares: Vec<u8> = board.positions(letter).map(|square| square as u8).collect();
    let (first, length) = (squares[0], squares.len() as u8);
    let lanes = [(1, first % SIDE), (SIDE, first / SIDE)];
    let fits = |&(step, offset): &(u8, u8)| {
        length > 1
            && offset + length <= SIDE
            && squares.windows(2).all(|pair| pair[1] - pair[0] == step)
    };
    let Some((step, offset)) =
        lanes[..if letter == 'A' { 1 } else { 2 }].iter().copied().find(fits)
    else {
        let lane = if letter == 'A' { "a row" } else { "a row or a column" };
        let error = board.error_at(
            first.into(),
            format!("expected `{letter}` to fill two or more neighbouring squares of {lane}"),
        );
        return Err(if "OX".contains(letter) {
            error.with_hint("an empty square is a small `o`, and a wall a small `x`")
        } else {
            error
        });
    };
    let body = squares.iter().map(|square| 1 << (square - offset * step)).sum();
    Ok((Vehicle { letter: letter as u8, body, step, last_offset: SIDE - length }, offset))
}
