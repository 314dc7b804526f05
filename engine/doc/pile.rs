use gamesearch::{GameState, Impartial, Limits, Moves};

/// Players take one to three stones in turn. Whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pile(pub u32);

impl GameState for Pile {
    type Rules = ();
    type Move = u32;

    fn moves(&self, _: &(), out: &mut Moves<u32>) {
        out.extend(1..=self.0.min(3));
    }

    fn apply(&self, _: &(), taken: u32) -> Self {
        Pile(self.0 - taken)
    }
}

impl Impartial for Pile {}
