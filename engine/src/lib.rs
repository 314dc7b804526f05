//! Exact search for puzzles and games. Write the rules once, and get a proved answer: the
//! shortest solution, who wins, the Grundy value, with moves that replay. Where a limit stops the
//! search the answer is a [`Stop`], never a guess.
//!
//! A puzzle is a [`GameState`] with a goal:
//!
//! ```
#![doc = include_str!("../doc/dial.rs")]
//!
//! match gamesearch::bfs(&(), &[Dial(28)], &Limits::new()).outcome() {
//!     Ok(Some(plan)) => println!("shortest: {:?}", plan.moves()),
//!     Ok(None) => println!("there is no solution"),
//!     Err(stop) => println!("unknown: {stop}"),
//! }
//! ```
//!
//! A game for two says how it is scored, or that it is [`Impartial`]:
//!
//! ```
#![doc = include_str!("../doc/pile.rs")]
//!
//! let nimber = gamesearch::grundy(&(), &Pile(10), &Limits::new()).into_outcome()?;
//! assert_eq!(nimber.winning_move(), Some(2));
//! # Ok::<(), gamesearch::Stop>(())
//! ```
//!
//! The examples of the solvers use this `Dial` and this `Pile`.
//!
//! | your game implements | solvers |
//! |---|---|
//! | [`GameState`] | [`explore`], [`explore_merged`] |
//! | [`Puzzle`] | [`bfs`], [`iddfs`]; for a level's measures, [`measure`], [`measure_merged`] |
//! | and [`Ranked`], [`Reversible`] or [`Fitness`] | [`bfs_ranked`], [`bfs_bidirectional`], [`evolve`] |
//! | `Puzzle` or [`Weighted`] | [`astar`]; for any plan, [`greedy`], [`beam`], [`anytime`] |
//! | those, and perhaps [`Mechanics`] | for a designer's questions, [`solutions`], [`cheapest_solutions`], [`solve_without`] |
//! | [`TwoPlayer`] | [`minimax`], [`dfpn`], [`retrograde`] |
//! | [`Impartial`] | [`grundy`], and those of `TwoPlayer` |
//! | nothing: it is a game of heaps | [`heaps::sequence`] |
//!
//! [`Hints`] searches in slices of time, inside a running game.
//! [`plugin`] turns a game into a problem for the `solve` command, and [`testing`] checks its hooks.
//! A tablebase, from [`table`], holds the value of every state, and can be saved and checked.
//! With a [`Packing`], states are stored as bytes. With a [`WorkDir`], a search can use the disk, and
//! resume from a checkpoint. A solver of your own keeps to [`Limits`] through a [`Meter`].
#![warn(missing_debug_implementations, clippy::missing_errors_doc, clippy::missing_panics_doc)]

mod check;
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod erased;
mod game;
mod graph;
mod hardware;
mod hints;
pub mod input;
mod limits;
pub mod permutations;
mod persist;
pub mod plugin;
mod random;
mod report;
mod search;
mod store;
pub mod table;
pub mod testing;
mod value;
mod view;

pub use game::{
    Encode, Endgames, Fitness, GameState, Impartial, List, Mechanics, Misere, Move, Moves, Packing,
    Plain, PlainScored, Puzzle, Ranked, Retractable, Reversible, Summarize, TwoPlayer, UNREACHABLE,
    Weighted,
};
pub use graph::anytime::anytime;
pub use graph::astar::astar;
pub use graph::beam::beam;
pub use graph::best_first::Guide;
pub use graph::distances::Distances;
pub use graph::greedy::greedy;
pub use graph::measure::{Measures, measure, measure_merged};
pub use graph::retrograde::{Fates, retrograde};
pub use graph::solutions::{Distinct, Solutions, cheapest_solutions, solutions};
pub use graph::without::solve_without;
pub use hints::{Hint, Hints};
pub use limits::{Cancel, Limits, MemoryBudget, Meter, NodeCounter, Reservation};
pub use persist::WorkDir;
pub use random::Random;
pub use report::{Known, Plan, Reason, Report, Stats, Stop};
pub use search::bfs::{bfs, bfs_ranked};
pub use search::bidirectional::bfs_bidirectional;
#[cfg(feature = "cluster")]
pub use search::cluster;
pub use search::dfpn::dfpn;
pub use search::evolve::evolve;
pub use search::explore::{Census, explore, explore_merged, explore_ranked};
pub use search::grundy::{Grundy, Nimber, grundy};
pub use search::heaps;
pub use search::iddfs::iddfs;
pub use search::minimax::{Minimax, Verdict, minimax};
pub use store::Shelf;
pub use value::Fate;
