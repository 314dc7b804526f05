//! A coin on a ring of edges (Luogu P1288).
//!
//! The coin never crosses a zero, so the edges behind the nearest zeros are forgotten. Lowering
//! an edge to 0 leaves the opponent one way to go, so it is tried first.

use crate::text::{scaled, spaced};
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, Problem, Solvers};
use gamesearch::{GameState, Impartial, Move, Moves, Packing, Random};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

type Edges = SmallVec<[u8; 24]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lower {
    edge: u8,
    to: u8,
}

impl Move for Lower {}

impl fmt::Display for Lower {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lower edge {} to {}", self.edge + 1, self.to)
    }
}

/// The coin lies just before the edge with its number. At least one edge is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ring {
    edges: Edges,
    coin: u8,
}

impl Ring {
    fn edges_at_coin(&self) -> [u8; 2] {
        [self.coin, self.coin.checked_sub(1).unwrap_or(self.edges.len() as u8 - 1)]
    }

    /// The non-zero edges ahead of the coin and behind it, the nearest first.
    fn runs(&self) -> [Edges; 2] {
        let (behind, ahead) = self.edges.split_at(self.coin.into());
        let around = ahead.iter().chain(behind).copied();
        [
            around.clone().take_while(|&edge| edge > 0).collect(),
            around.rev().take_while(|&edge| edge > 0).collect(),
        ]
    }
}

impl GameState for Ring {
    type Rules = ();
    type Move = Lower;

    fn moves(&self, _: &(), out: &mut Moves<Lower>) {
        for edge in self.edges_at_coin() {
            out.extend((0..self.edges[usize::from(edge)]).rev().map(|to| Lower { edge, to }));
        }
    }

    fn apply(&self, _: &(), Lower { edge, to }: Lower) -> Self {
        let mut edges = Edges::from_slice(&self.edges);
        edges[usize::from(edge)] = to;
        Self { coin: if edge == self.coin { (edge + 1) % edges.len() as u8 } else { edge }, edges }
    }

    fn candidates(&self, _: &(), out: &mut Moves<Lower>) {
        self.moves(&(), out);
        out.sort_unstable_by_key(|lower| (lower.to, lower.edge));
    }

    fn canonical(self, _: &()) -> Self {
        let mut runs = self.runs();
        runs.sort_unstable();
        let [behind, mut edges] = runs;
        edges.push(0);
        edges.extend(behind.into_iter().rev());
        Self { edges, coin: 0 }
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Impartial for Ring {}

impl Problem for Ring {
    type State = Self;
    const NAME: &str = "ring";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/ring.txt");
    const SAMPLE: &str = include_str!("../samples/ring.in");

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let count: u8 = input.number("the number of edges", 1..=input.cap(20, 100))?;
        input.end_line()?;
        let edge =
            |edge| input.number(format_args!("edge {edge} of {count}"), 0..=input.cap(30, u8::MAX));
        let edges: Edges = (1..=count).map(edge).collect::<Result<_, _>>()?;
        if !edges.contains(&0) {
            return Err(input.error("expected at least one edge of 0, found none"));
        }
        input.end_line()?;
        Ok(Case::new((), Self { edges, coin: 0 }))
    }

    fn solvers() -> Solvers<Self> {
        let formula = |_: &(), ring: &Self| ring.runs().iter().any(|run| run.len() % 2 == 1);
        Solvers::impartial().minimax().grundy().formula(formula)
    }

    fn answer(_: &(), _: &Self, answer: &Answer<Lower>) -> String {
        if answer.value().result().is_gt() { "YES" } else { "NO" }.to_owned()
    }

    fn draw(_: &(), ring: &Self) -> String {
        let node = |index: u8| if index == ring.coin { "(coin)" } else { "o" };
        let edges = (0..).zip(&ring.edges).map(|(index, edge)| format!("{} -{edge}-", node(index)));
        format!("{} {}", spaced(edges), node(0))
    }

    /// Few zeros, so that the runs are long, and each run is even more often than not: one edge
    /// more or less then changes the winner.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let (count, largest) =
            (random.number(1..=scaled(size, 3, 20)) as usize, scaled(size, 2, 30));
        let mut edges: Vec<u32> = (0..count).map(|_| random.number(1..=largest)).collect();
        let mut run = |room: usize| random.index(room) & if random.chance(50) { !1 } else { !0 };
        let ahead = run(count);
        let behind = run(count - ahead);
        (edges[ahead], edges[count - 1 - behind]) = (0, 0);
        Some(format!("{count}\n{}\n", spaced(edges)))
    }
}
