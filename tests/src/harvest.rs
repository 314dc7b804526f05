//! A random game of points. Its positions are scrambled numbers, so a seed gives a whole game tree.

use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Problem, Solvers};
use gamesearch::{Endgames, GameState, List, Moves, Packing, Ranked, TwoPlayer};

const MOST_MOVES: u64 = 32;

/// The rules of one game.
#[derive(PartialEq)]
pub struct Orchard {
    /// Chooses the game.
    pub seed: u64,
    /// The number of places. The fewer there are, the more often positions recur.
    pub places: u64,
    /// The hook that is made wrong, if any.
    pub fault: &'static str,
}

/// A position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Harvest {
    /// Where the players are.
    pub place: u64,
    /// How many moves are left.
    pub left: u32,
    /// The points of the player to move, less those of the other.
    pub lead: i32,
}

impl Harvest {
    fn noise(&self, orchard: &Orchard, salt: u8) -> u64 {
        let mixed = (self.place << 8 | u64::from(salt)) ^ orchard.seed << 40;
        let mixed = mixed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 16
    }
}

impl GameState for Harvest {
    type Rules = Orchard;
    type Move = u8;

    fn moves(&self, orchard: &Orchard, out: &mut Moves<u8>) {
        out.extend((0..=self.noise(orchard, 9) as u8 % 5).filter(|_| self.left > 0));
    }

    fn apply(&self, orchard: &Orchard, mv: u8) -> Self {
        let noise = self.noise(orchard, mv);
        let lead = self.lead + (noise % 7) as i32;
        let lead = if self.moves_again(orchard, mv) { lead } else { -lead };
        Self { place: noise / 64 % orchard.places, left: self.left - 1, lead }
    }

    fn children(&self, orchard: &Orchard, out: &mut List<(u8, Self)>) {
        let mut moves = Moves::new();
        self.moves(orchard, &mut moves);
        moves.retain(|&mv| orchard.fault != "children" || mv < 3);
        out.extend(moves.iter().map(|&mv| (mv, self.apply(orchard, mv))));
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde())
    }
}

impl TwoPlayer for Harvest {
    fn final_score(&self, orchard: &Orchard) -> i32 {
        self.lead + (self.noise(orchard, 8) % 5) as i32 - 2
    }

    fn moves_again(&self, orchard: &Orchard, mv: u8) -> bool {
        self.noise(orchard, mv).is_multiple_of(6)
    }

    fn banked(&self, orchard: &Orchard) -> Option<(Self, i32)> {
        let lead = if orchard.fault == "banked" { -self.lead } else { self.lead };
        // Some positions keep their points, as a hook may.
        (self.lead != 3).then_some((Self { lead: 0, ..*self }, lead))
    }
}

impl Endgames for Harvest {
    fn size(&self, _: &Orchard) -> u32 {
        self.left
    }

    fn of_size(orchard: &Orchard, left: u32) -> impl Iterator<Item = Self> {
        (0..orchard.places).map(move |place| Self { place, left, lead: 0 })
    }
}

impl Ranked for Harvest {
    fn rank_count(orchard: &Orchard) -> u64 {
        (orchard.places * MOST_MOVES) << 16
    }

    fn rank(&self, orchard: &Orchard) -> u64 {
        let lead = u64::from(self.lead as u16);
        (lead * MOST_MOVES + u64::from(self.left)) * orchard.places + self.place
    }

    fn unrank(orchard: &Orchard, rank: u64) -> Self {
        let (place, rest) = (rank % orchard.places, rank / orchard.places);
        Self { place, left: (rest % MOST_MOVES) as u32, lead: ((rest / MOST_MOVES) as i16).into() }
    }
}

impl Problem for Harvest {
    type State = Self;
    const NAME: &str = "harvest";
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let places = input.number("the places", 1..=1 << 30)?;
        let left = input.number("the moves", 0..=31)?;
        let fault = ["", "banked", "children"][input.number("the fault", 0..=2_usize)?];
        Ok(Case::new(Orchard { seed: 1, places, fault }, Self { place: 0, left, lead: 0 }))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().minimax().dfpn().endgames().compare_rules()
    }
}
