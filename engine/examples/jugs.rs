//! A puzzle: measure four litres with jugs of three and five.

use gamesearch::{GameState, Limits, Moves, Puzzle, Stop, bfs};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Jugs(u8, u8);

impl GameState for Jugs {
    /// What each jug holds when full.
    type Rules = (u8, u8);
    type Move = &'static str;

    fn moves(&self, _: &(u8, u8), out: &mut Moves<&'static str>) {
        out.extend(["fill A", "fill B", "empty A", "empty B", "pour A into B", "pour B into A"]);
    }

    fn apply(&self, &(full_a, full_b): &(u8, u8), step: &'static str) -> Self {
        let Self(a, b) = *self;
        match step {
            "fill A" => Self(full_a, b),
            "fill B" => Self(a, full_b),
            "empty A" => Self(0, b),
            "empty B" => Self(a, 0),
            "pour A into B" => Self((a + b).saturating_sub(full_b), full_b.min(a + b)),
            _ => Self(full_a.min(a + b), (a + b).saturating_sub(full_a)),
        }
    }
}

impl Puzzle for Jugs {
    fn is_goal(&self, _: &(u8, u8)) -> bool {
        self.0 == 4 || self.1 == 4
    }
}

fn main() -> Result<(), Stop> {
    match bfs(&(3, 5), &[Jugs(0, 0)], &Limits::new()).into_outcome()? {
        Some(plan) => println!("{}", plan.moves().join(", ")),
        None => println!("it cannot be done"),
    }
    Ok(())
}
