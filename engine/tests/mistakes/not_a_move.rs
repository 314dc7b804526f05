use gamesearch::{GameState, Moves};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pile(u32);

struct Take;

impl GameState for Pile {
    type Rules = ();
    type Move = Take;

    fn moves(&self, _: &(), _: &mut Moves<Take>) {}

    fn apply(&self, _: &(), _: Take) -> Self {
        Pile(0)
    }
}

fn main() {
    let _ = gamesearch::plugin::Plugin::new::<Pile>();
}
