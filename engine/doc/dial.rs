use gamesearch::{GameState, Limits, Moves, Puzzle};

/// A dial with 100 marks, to be turned to 0 by ones and tens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dial(pub i32);

impl GameState for Dial {
    type Rules = ();
    type Move = i32;

    fn moves(&self, _: &(), out: &mut Moves<i32>) {
        out.extend([1, -1, 10, -10]);
    }

    fn apply(&self, _: &(), turn: i32) -> Self {
        Dial((self.0 + turn).rem_euclid(100))
    }
}

impl Puzzle for Dial {
    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }
}
