//! A position, and the steps that the rules allow from it.

use super::floor::{DIRECTIONS, Direction, Square, Squares, WALL, opposite};
use super::level::Level;
use super::regions::Regions;
use gamesearch::{Move, Moves};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The letters of the directions in LURD notation.
pub(super) const LETTERS: [char; 4] = ['l', 'u', 'r', 'd'];

/// The last step of a move: the square that the keeper enters, and from where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub(super) square: Square,
    pub(super) direction: u8,
    pub(super) is_push: bool,
}

impl Step {
    pub(super) fn push(square: Square, direction: Direction) -> Self {
        Self { square, direction: direction as u8, is_push: true }
    }

    pub(super) fn direction(self) -> Direction {
        self.direction.into()
    }
}

impl Move for Step {}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} onto square {}", letter(*self), self.square)
    }
}

/// The crates and the keeper.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub(super) crates: Squares,
    pub(super) keeper: Square,
}

impl Position {
    pub(super) fn is_free(&self, square: Square) -> bool {
        square != WALL && !self.crates.has(square)
    }

    /// The step from a square in a `direction`, if it is legal.
    pub(super) fn step(&self, level: &Level, from: Square, direction: Direction) -> Option<Step> {
        let square = level.floor.next(from, direction);
        let is_push = self.crates.has(square);
        let filled = if is_push { level.floor.next(square, direction) } else { square };
        self.is_free(filled).then_some(Step { is_push, ..Step::push(square, direction) })
    }

    pub(super) fn pushes(&self, level: &Level, regions: &Regions, out: &mut Moves<Step>) {
        for square in self.crates.iter() {
            let around = level.floor.around(square);
            for direction in DIRECTIONS {
                if regions.keeper_reaches(around[opposite(direction)])
                    && self.is_free(around[direction])
                {
                    out.push(Step::push(square, direction));
                }
            }
        }
    }
}

pub(super) fn letter(step: Step) -> char {
    let letter = LETTERS[step.direction()];
    if step.is_push { letter.to_ascii_uppercase() } else { letter }
}
