//! The traits through which a game gives its rules and hooks, and the wrappers around any game.
//!
//! `state`, `puzzle` and `two_player` define the traits, and `list` the buffer that they fill.
//! `packing` turns states into bytes, and `keys` holds the keys of tablebases. Solvers call a game
//! through `hooked`, which can switch its speed hooks off, and expand states through `successors`.
//! `referee` applies the rules with no
//! hooks. `wrappers` has `Plain` and `Misere`.

mod hooked;
mod keys;
mod list;
mod packing;
mod puzzle;
mod referee;
mod state;
mod successors;
mod two_player;
mod wrappers;

pub(crate) use hooked::{Ban, Game, Pack, itself};
pub(crate) use keys::{KeyList, StateKey};
pub use list::{List, Moves};
pub(crate) use packing::{Packer, is_bulky};
pub use puzzle::{Fitness, Mechanics, Puzzle, Reversible, UNREACHABLE, Weighted};
pub(crate) use referee::{Objective, Referee};
pub(crate) use state::Codec;
pub use state::{Encode, GameState, Move, Packing, Ranked, Retractable};
pub(crate) use successors::Expansion;
pub(crate) use two_player::EndgameHooks;
pub use two_player::{Endgames, Impartial, Summarize, TwoPlayer};
pub use wrappers::Misere;
pub use wrappers::{Plain, PlainScored};
