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

fn main() {
    let _ = gamesearch::bfs(&(), &[Pile(1)], &Limits::new());
    let _ = gamesearch::astar(&(), &[Pile(1)], &Limits::new());
    let _ = gamesearch::minimax(&(), &Pile(1), &Limits::new());
    let _ = gamesearch::grundy(&(), &Pile(1), &Limits::new());
}
