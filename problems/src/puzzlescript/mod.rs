//! PuzzleScript, a language for grid puzzles, as its reference program plays it at commit 4db08eb.
//!
//! `text` reads a game into a `program`, and `level` compiles that for one level. `play` is the
//! interpreter. `state` stores boards, and this file gives the engine their rules and hooks.

mod drawing;
mod estimate;
mod level;
mod play;
mod problem;
mod program;
mod state;
mod text;

pub use program::Motion;
pub use state::State;

use gamesearch::{Fitness, GameState, List, Mechanics, Move, Moves, Packing, Puzzle};
use play::Outcome;
use program::Commands;
use state::Level;
use std::collections::BTreeSet;
use std::fmt;

impl Move for Motion {}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl State {
    /// The keys that the game takes now. A level whose opening wins or never ends takes none.
    fn keys(&self, level: &Level) -> &'static [Motion] {
        if self.has_won || level.ready().opening != Outcome::Waits { &[] } else { level.keys() }
    }

    /// The names of the objects in each cell, row by row.
    pub fn names<'l>(&self, level: &'l Level) -> Vec<Vec<Vec<&'l str>>> {
        let name = |&object: &u16| &*level.program.vocabulary.objects[usize::from(object)].name;
        let cell = |objects: &Vec<u16>| objects.iter().map(name).collect();
        drawing::rows(level, self).iter().map(|row| row.iter().map(cell).collect()).collect()
    }
}

impl GameState for State {
    type Rules = Level;
    type Move = Motion;

    /// A key after which the turns never end is no move, since no other could follow it.
    fn moves(&self, level: &Level, out: &mut Moves<Motion>) {
        if level.ready().code.commands.has(Commands::AGAIN) {
            level
                .press(self, self.keys(level), &mut |key, _, ends| out.extend(ends.then_some(key)));
        } else {
            out.extend(self.keys(level).iter().copied());
        }
    }

    fn apply(&self, level: &Level, key: Motion) -> Self {
        let mut next = Self::default();
        level.press(self, &[key], &mut |_, state, _| next = state);
        next
    }

    fn children(&self, level: &Level, out: &mut List<(Motion, Self)>) {
        level.press(self, self.keys(level), &mut |key, state, ends| {
            if ends {
                out.push((key, state));
            }
        });
    }

    fn canonical(self, level: &Level) -> Self {
        self.undecorated(&level.ready().code)
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::custom(Self::pack, Self::unpack))
    }
}

impl Puzzle for State {
    fn is_goal(&self, level: &Level) -> bool {
        self.has_won || level.ready().opening == Outcome::Won
    }
}

/// The mechanics are the rules. A move uses those that change the board or give a command in it.
impl Mechanics for State {
    fn mechanics(level: &Level) -> Vec<String> {
        let rules = level.program.rules.iter().flatten().flat_map(|group| &group.rules);
        let lines: BTreeSet<u32> = rules.map(|rule| rule.origin.line).collect();
        lines.iter().map(|line| format!("line {line}")).collect()
    }

    fn uses(&self, level: &Level, key: Motion, rule: &str) -> bool {
        let line = rule.strip_prefix("line ").and_then(|line| line.parse().ok());
        line.is_some_and(|line| {
            level.with_state(self, |machine, ready| machine.uses(&ready.code, key, line))
        })
    }
}

impl Fitness for State {
    fn fitness(&self, level: &Level) -> i64 {
        -(level.with_state(self, |machine, ready| estimate::distance(&ready.code, machine.planes()))
            as i64)
    }
}
