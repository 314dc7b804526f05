//! PuzzleScript.

mod published;

use gamesearch::input::InputError;
use gamesearch::plugin::Case;
use gamesearch::{GameState, Limits, Puzzle};
use gamesearch_problems::rules::{Motion, PuzzleScript};

type Level = Case<PuzzleScript>;

fn levels(source: &str) -> Result<Vec<Level>, InputError> {
    Case::read_all::<PuzzleScript>(source)
}

fn key(letter: char) -> Motion {
    [Motion::Up, Motion::Down, Motion::Left, Motion::Right, Motion::Action]["UDLRA".find(letter).unwrap()]
}

/// The state after some `keys`.
fn after(level: &Level, keys: &str) -> PuzzleScript {
    keys.chars()
        .fold(level.starts()[0].clone(), |state, letter| state.apply(level.rules(), key(letter)))
}
