//! Take a stone or merge two piles (HDU 4111).
//!
//! Only two numbers matter: how many piles have one stone, and how many moves the other piles
//! hold. The solvers search that summary, which all games of a file share.

use crate::text::{scaled, spaced};
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, Problem, Solvers};
use gamesearch::{GameState, Impartial, Move, Moves, Packing, Random, Summarize};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

/// Piles are numbered from 0 here, and from 1 for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    Take(u16),
    /// The second pile goes onto the first.
    Merge(u16, u16),
}

impl Move for Play {}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Take(pile) => write!(f, "take from pile {}", pile + 1),
            Self::Merge(first, second) => write!(f, "merge piles {} and {}", first + 1, second + 1),
        }
    }
}

/// The piles. One that is gone stays as 0, so that the others keep their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piles(SmallVec<[u32; 6]>);

impl GameState for Piles {
    type Rules = ();
    type Move = Play;

    fn moves(&self, _: &(), out: &mut Moves<Play>) {
        let from =
            |first: u16| (first..self.0.len() as u16).filter(|&pile| self.0[usize::from(pile)] > 0);
        out.extend(from(0).map(Play::Take));
        out.extend(
            from(0).flat_map(|first| from(first + 1).map(move |second| Play::Merge(first, second))),
        );
    }

    fn apply(&self, _: &(), play: Play) -> Self {
        let mut piles = SmallVec::from_slice(&self.0);
        match play {
            Play::Take(pile) => piles[usize::from(pile)] -= 1,
            Play::Merge(first, second) => {
                piles[usize::from(first)] += std::mem::take(&mut piles[usize::from(second)])
            }
        }
        Self(piles)
    }

    fn canonical(mut self, _: &()) -> Self {
        self.0.retain(|pile| *pile > 0);
        self.0.sort_unstable();
        self
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Impartial for Piles {}

impl Summarize for Piles {
    type Summary = Tally;

    fn summary(&self, _: &()) -> Tally {
        let ones = self.0.iter().filter(|&&pile| pile == 1).count() as u32;
        let others: u32 = self.0.iter().filter(|&&pile| pile > 1).map(|pile| pile + 1).sum();
        Tally { ones, rest: others.saturating_sub(1) }
    }
}

/// Some piles of one stone, and one pile of `rest` stones, which is never 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tally {
    ones: u32,
    rest: u32,
}

impl Tally {
    fn is_won(self) -> bool {
        match self.rest {
            0 | 2 => !self.ones.is_multiple_of(3),
            _ => self.ones % 2 == 1 || self.rest % 2 == 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TallyPlay {
    TakeOne,
    TakeFromRest,
    MergeWithRest,
    MergeOnes,
}

impl Move for TallyPlay {}

impl fmt::Display for TallyPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl GameState for Tally {
    type Rules = ();
    type Move = TallyPlay;

    fn moves(&self, _: &(), out: &mut Moves<TallyPlay>) {
        let plays = [
            (self.ones > 0, TallyPlay::TakeOne),
            (self.rest > 0, TallyPlay::TakeFromRest),
            (self.ones > 0 && self.rest > 0, TallyPlay::MergeWithRest),
            (self.ones > 1, TallyPlay::MergeOnes),
        ];
        out.extend(plays.into_iter().filter_map(|(legal, play)| legal.then_some(play)));
    }

    fn apply(&self, _: &(), play: TallyPlay) -> Self {
        let Self { ones, rest } = *self;
        let (ones, rest) = match (play, rest) {
            (TallyPlay::TakeOne, _) => (ones - 1, rest),
            (TallyPlay::TakeFromRest, 2) => (ones + 1, 0),
            (TallyPlay::TakeFromRest, _) => (ones, rest - 1),
            (TallyPlay::MergeWithRest, _) => (ones - 1, rest + 1),
            (TallyPlay::MergeOnes, 0) => (ones - 2, 2),
            (TallyPlay::MergeOnes, _) => (ones - 2, rest + 3),
        };
        Self { ones, rest }
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Impartial for Tally {}

impl Problem for Piles {
    type State = Self;
    const NAME: &str = "stones";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/stones.txt");
    const SAMPLE: &str = include_str!("../samples/stones.in");
    const CASES: Cases = Cases::Counted(4000);

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let count: u32 = input.number("the number of piles", 1..=input.cap(50, 200))?;
        input.end_line()?;
        let pile = |pile| {
            input.number(format_args!("pile {pile} of {count}"), 1..=input.cap(1000, 1_000_000))
        };
        let piles = (1..=count).map(pile).collect::<Result<_, _>>()?;
        input.end_line()?;
        Ok(Case::new((), Self(piles)))
    }

    fn solvers() -> Solvers<Self> {
        let formula = |_: &(), piles: &Self| piles.summary(&()).is_won();
        Solvers::impartial()
            .grundy_on_summary()
            .minimax_on_summary()
            .formula(formula)
            .share_tables()
    }

    fn answer(_: &(), _: &Self, answer: &Answer<Play>) -> String {
        let winner = if answer.value().result().is_gt() { "Alice" } else { "Bob" };
        format!("Case #{}: {winner}", answer.case())
    }

    fn draw(_: &(), piles: &Self) -> String {
        let size = |&pile: &u32| if pile == 0 { "-".to_owned() } else { pile.to_string() };
        format!("piles: {}", spaced(piles.0.iter().map(size)))
    }

    /// Mostly ones, with few or no larger piles: that is where parity alone misleads.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let count = random.number(1..=scaled(size * size / 100, 4, 50));
        let largest = [2, 3, scaled(size * size * size / 10_000, 4, 1000)][random.index(3)];
        let larger =
            if random.chance(60) { random.number(0..=2) } else { random.number(0..=count) };
        let mut piles: Vec<u32> = (0..count)
            .map(|pile| if pile < larger { random.number(2..=largest) } else { 1 })
            .collect();
        random.shuffle(&mut piles);
        Some(format!("{count}\n{}\n", spaced(piles)))
    }
}
