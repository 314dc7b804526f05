//! A complete plugin with its own `solve` command: Sokoban, in the fewest steps.
//!
//! `cargo run --example sokoban -- play`

use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Case, Plugin, Problem, Solvers};
use gamesearch::{GameState, Moves, Puzzle, UNREACHABLE};
use std::process::ExitCode;

/// A map has up to this many rows and columns. A set of squares is a bit for each.
const SIDE: u32 = 11;
const STEPS: [(&str, i32); 4] =
    [("up", -(SIDE as i32)), ("down", SIDE as i32), ("left", -1), ("right", 1)];

#[derive(Default)]
struct Warehouse {
    rows: Vec<String>,
    floor: u128,
    targets: u128,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Sokoban {
    keeper: u128,
    crates: u128,
}

/// The squares one step on. Nothing wraps round, since the last column is never floor.
fn shifted(squares: u128, way: &str) -> u128 {
    let (_, by) = STEPS.into_iter().find(|step| step.0 == way).unwrap_or_default();
    if by > 0 { squares << by } else { squares >> -by }
}

impl GameState for Sokoban {
    type Rules = Warehouse;
    type Move = &'static str;

    fn moves(&self, map: &Warehouse, out: &mut Moves<&'static str>) {
        for (way, _) in STEPS {
            let next = shifted(self.keeper, way);
            let filled = if next & self.crates == 0 { next } else { shifted(next, way) };
            if filled & map.floor & !self.crates != 0 {
                out.push(way);
            }
        }
    }

    fn apply(&self, _: &Warehouse, way: &'static str) -> Self {
        let keeper = shifted(self.keeper, way);
        Self { keeper, crates: self.crates & !keeper | shifted(self.crates & keeper, way) }
    }
}

impl Puzzle for Sokoban {
    fn is_goal(&self, map: &Warehouse) -> bool {
        self.crates & !map.targets == 0
    }

    /// A stray crate needs a push, and one in a corner can never get it.
    fn lower_bound(&self, map: &Warehouse) -> u32 {
        let free = |one: &str, other: &str| shifted(map.floor, one) & shifted(map.floor, other);
        let (stray, corners) =
            (self.crates & !map.targets, !(free("up", "down") | free("left", "right")));
        if stray & corners == 0 { stray.count_ones() } else { UNREACHABLE }
    }
}

impl Problem for Sokoban {
    type State = Self;
    const NAME: &str = "sokoban";
    const ABOUT: &str = "Push every crate onto a target\n\n`#` wall, `@` keeper, `$` crate, `.` target; `+` and `*` stand on one.";
    const SAMPLE: &str = "  ####\n###  #\n#. $ #\n# .$@#\n######\n";

    /// Spaces are squares here, so it reads lines as they are.
    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let (mut map, mut start) = (Warehouse::default(), Self::default());
        while let Some(line) = input.line() {
            for (column, symbol) in line.trim_end().chars().enumerate() {
                let row = map.rows.len() as u32;
                if !"# @+$*.".contains(symbol) || row >= SIDE || column as u32 >= SIDE - 1 {
                    return Err(input.error_at(
                        column,
                        "expected a square of a map within 11 rows and 10 columns",
                    ));
                }
                let square = |symbols: &str| {
                    u128::from(symbols.contains(symbol)) << (row * SIDE + column as u32)
                };
                (map.floor, map.targets) =
                    (map.floor | square(" @+$*."), map.targets | square("+*."));
                (start.keeper, start.crates) =
                    (start.keeper | square("@+"), start.crates | square("$*"));
            }
            map.rows.extend(Some(line.trim_end().to_owned()).filter(|row| !row.is_empty()));
        }
        if start.keeper.count_ones() != 1 {
            return Err(input.error("expected one keeper `@` in the map"));
        }
        Ok(Case::new(map, start))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().astar().bfs().iddfs()
    }

    fn draw(map: &Warehouse, state: &Self) -> String {
        let symbol = |square: u32| {
            let [floor, target, keeper, held] =
                [map.floor, map.targets, state.keeper, state.crates]
                    .map(|set| set >> square & 1 == 1);
            let pair = if !floor {
                ['#'; 2]
            } else if keeper {
                ['@', '+']
            } else if held {
                ['$', '*']
            } else {
                [' ', '.']
            };
            pair[usize::from(target)]
        };
        (0..)
            .zip(&map.rows)
            .flat_map(|(row, text): (u32, _)| {
                (0..text.len() as u32).map(move |column| symbol(row * SIDE + column)).chain(['\n'])
            })
            .collect()
    }
}

fn main() -> ExitCode {
    gamesearch_cli::run([Plugin::new::<Sokoban>()])
}

#[test]
fn the_rules_and_hooks_are_sound() {
    gamesearch::testing::check::<Sokoban>(&[]).unwrap();
}
