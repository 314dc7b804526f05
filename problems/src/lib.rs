//! The puzzles and games that ship with [`gamesearch`].
//!
//! Each holds rules, hooks, parsing and printing, and leaves the search to the engine. Adding one
//! is a new module and a line in [`all`].

mod bits;
mod connect_four;
mod cram;
mod graph;
mod heaps;
mod heroes;
mod kid;
mod marine;
mod puzzlescript;
mod ring;
mod rush_hour;
mod sokoban;
mod stones;
mod text;
mod tiles;
mod word;

use gamesearch::plugin::Plugin;

/// Every built-in problem, for `gamesearch_cli::run`.
pub fn all() -> Vec<Plugin> {
    vec![
        Plugin::new::<marine::Fight>(),
        Plugin::new::<kid::Closed>(),
        Plugin::new::<heroes::Battle>(),
        Plugin::new::<stones::Piles>(),
        Plugin::new::<ring::Ring>(),
        Plugin::new::<tiles::Board<tiles::Nibbles>>().or_else::<tiles::Board<tiles::Bytes>>(),
        Plugin::new::<rush_hour::Traffic>(),
        Plugin::new::<sokoban::Position>(),
        Plugin::new::<puzzlescript::State>(),
        Plugin::new::<connect_four::Position<connect_four::Standard>>()
            .or_else::<connect_four::Position<connect_four::AnySize<u64>>>()
            .or_else::<connect_four::Position<connect_four::AnySize<u128>>>(),
        Plugin::new::<cram::Board<u64, 8>>()
            .or_else::<cram::Board<u64, 4>>()
            .or_else::<cram::Board<u128>>(),
        Plugin::new::<heaps::Heaps>(),
        Plugin::new::<graph::Token>(),
    ]
}

/// The games themselves, for the conformance kit and for the benchmark's other libraries.
/// Not part of the compatibility promise.
#[doc(hidden)]
pub mod rules {
    pub use crate::connect_four::{AnySize, Game, Position as ConnectFour, Shape, Standard};
    pub use crate::cram::Board as Cram;
    pub use crate::graph::Token as Graph;
    pub use crate::heaps::Heaps;
    pub use crate::heroes::Battle as Heroes;
    pub use crate::kid::Closed as Kid;
    pub use crate::marine::Fight as Marine;
    pub use crate::puzzlescript::{Motion, State as PuzzleScript};
    pub use crate::ring::Ring;
    pub use crate::rush_hour::Traffic as RushHour;
    pub use crate::sokoban::Position as Sokoban;
    pub use crate::stones::Piles as Stones;
    pub use crate::tiles::{Board as Tiles, Bytes, Frame, Nibbles, Places};
    pub use crate::word::Word;
}
