use gamesearch::{GameState, Limits, Moves};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pile(u32);

impl GameState for Pile {
    type Rules = ();
    type Move = u32;

    fn moves(&self, _: &(), _: &mut Moves<u32>) {}

    fn apply(&self, _: &(), _: u32) -> Self {
        Pile(0)
    }
}

impl gamesearch::Weighted for Pile {
    fn is_solved(&self, _: &()) -> bool {
        true
    }

    fn cost(&self, _: &(), mv: u32) -> u32 {
        mv
    }
}

fn main() {
    let _ = gamesearch::bfs(&(), &[Pile(1)], &Limits::new());
}
