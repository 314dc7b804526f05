//! Rush Hour.
//!
//! A vehicle stays in its lane, so a state is one small offset for each, in one word.

mod board;
mod problem;

use gamesearch::{Encode, GameState, Mechanics, Move, Moves, Puzzle};
use std::fmt;

const SIDE: u8 = 6;
const SQUARES: usize = 36;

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

#[derive(PartialEq)]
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

/// The walls and the vehicles, the car to free first.
#[derive(PartialEq)]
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

    /// The car must move, and so must everything in its way.
    fn lower_bound(&self, lot: &Lot) -> u32 {
        let car = &lot.vehicles[0];
        let way =
            (self.0 as u8 & 7..car.last_offset).fold(0, |way, offset| way | car.at(offset + 1));
        self.vehicles(lot).filter(|(vehicle, offset)| vehicle.at(*offset) & way != 0).count() as u32
    }
}

impl Mechanics for Traffic {
    fn mechanics(lot: &Lot) -> Vec<String> {
        let mut letters: Vec<String> =
            lot.vehicles.iter().map(|vehicle| char::from(vehicle.letter).into()).collect();
        letters.sort();
        letters
    }

    fn uses(&self, _: &Lot, drive: Drive, letter: &str) -> bool {
        letter.as_bytes() == [drive.letter]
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
