//! The searches whose inner loops are compiled for each game's own types.
//!
//! | file or folder | algorithm |
//! |---|---|
//! | `bfs`, `bidirectional`, `explore` | breadth-first search, over the ways to store a layer in `layers/` |
//! | `cluster/` | the same, spread over several processes |
//! | `iddfs/` | iterative deepening, which is IDA* where a puzzle has a heuristic |
//! | `minimax/`, `dfpn/` | alpha-beta and proof-number search |
//! | `grundy/`, `heaps/` | Grundy values of any impartial game, and of games of heaps |
//! | `evolve` | a genetic algorithm, which proves nothing |
//!
//! Each takes a [`Game`](crate::game::Game) and runs under a [`Meter`](crate::Meter). `saved_work`
//! finds the checkpoint of an earlier run, `cycle` detects cycles in depth-first searches, and
//! `found` has the result type of the exact puzzle solvers.

pub(crate) mod bfs;
pub(crate) mod bidirectional;
#[cfg(feature = "cluster")]
pub mod cluster;
mod cycle;
pub(crate) mod dfpn;
pub(crate) mod evolve;
pub(crate) mod explore;
pub(crate) mod found;
pub(crate) mod grundy;
pub mod heaps;
pub(crate) mod iddfs;
pub(crate) mod layers;
pub(crate) mod minimax;
pub(crate) mod saved_work;
