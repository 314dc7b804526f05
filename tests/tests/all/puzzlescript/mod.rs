//! PuzzleScript.

mod language;
mod published;
mod random;

use gamesearch::input::InputError;
use gamesearch::plugin::Case;
use gamesearch::{GameState, Limits, Puzzle};
use gamesearch_problems::rules::{Motion, PuzzleScript};

type Level = Case<PuzzleScript>;

fn levels(source: &str) -> Result<Vec<Level>, InputError> {
    Case::read_all::<PuzzleScript>(source)
}

fn key(letter: char) -> Motion {
    [Motion::Up, Motion::Down, Motion::Left, Motion::Right, Motion::Action]
        ["UDLRA".find(letter).unwrap()]
}

/// The state after some `keys`.
fn after(level: &Level, keys: &str) -> PuzzleScript {
    keys.chars()
        .fold(level.starts()[0].clone(), |state, letter| state.apply(level.rules(), key(letter)))
}

/// A game with these settings, rules, win conditions and map. Its rules begin on line 29.
pub(crate) fn game(prelude: &str, rules: &str, wins: &str, map: &str) -> String {
    format!(
        "{prelude}
OBJECTS
Background .
black
Player P
blue
Wall #
grey
Crate C
orange
Ball B
red
Goal G
green
Dust D
brown
LEGEND
Thing = Crate or Ball
Mark = Goal or Dust
Solid = Player or Wall or Thing
X = Crate and Goal
SOUNDS
COLLISIONLAYERS
Background
Goal
Dust
Player, Wall, Crate, Ball
RULES
{rules}
WINCONDITIONS
{wins}
LEVELS
{map}
"
    )
}

fn shortest(level: &Level) -> Option<u64> {
    let report = gamesearch::bfs(level.rules(), level.starts(), &Limits::new().threads(1));
    report.into_outcome().unwrap().map(|plan| plan.cost())
}
